package tensor_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"clconform/reference/tensor"
)

func Example() {
	d := tensor.New(tensor.FP32, 2, 3).Padded(1)
	g, _ := d.Geometry()
	fmt.Println(d)
	fmt.Println(slices.Collect(g.Indices()), g.SpanBytes, g.Size)
	// Output:
	// fp32[2 3] pitched, leading_dims [1], leading_strides [4]
	// [0 1 2 4 5 6] 28 32
}

func change(d tensor.Descriptor, f func(*tensor.Descriptor)) tensor.Descriptor {
	f(&d)
	return d
}

func TestDefects(t *testing.T) {
	base := tensor.New(tensor.FP32, 2, 3, 4)
	for want, d := range map[tensor.Defect]tensor.Descriptor{
		tensor.RankTooHigh:      change(base, func(d *tensor.Descriptor) { d.Rank = 21 }),
		tensor.RankZero:         tensor.New(tensor.FP32),
		tensor.UnknownDType:     tensor.New(19, 2),
		tensor.ZeroExtent:       tensor.New(tensor.FP32, 2, 0),
		tensor.UnknownProperty:  base.With(4),
		tensor.RepeatedProperty: base.With(1, 2, 1),
		tensor.Unterminated:     base.With(slices.Repeat([]tensor.Property{1}, 16)...),
		tensor.UnknownLayout:    change(base, func(d *tensor.Descriptor) { d.Layout = 4 }),
		tensor.MissingLayout:    change(base, func(d *tensor.Descriptor) { d.NullLayout = true }),
		tensor.OpaqueWithLayout: change(base, func(d *tensor.Descriptor) { d.Layout = tensor.Opaque }),
		tensor.UnknownML:        base.As(9),
		tensor.MLOfOtherRank:    base.As(tensor.NC),
		tensor.DimOutOfRange:    base.InOrder(0, 3),
		tensor.DimRepeated:      base.InOrder(1, 1),
		tensor.ZeroStride:       change(base.Padded(), func(d *tensor.Descriptor) { d.Strides[1] = 0 }),
		tensor.StrideTooSmall:   change(base.Padded(), func(d *tensor.Descriptor) { d.Strides[1]-- }),
		tensor.Overflow:         tensor.New(tensor.FP32, 1<<31, 1<<31),
	} {
		if err := d.Validate(); !errors.Is(err, want) {
			t.Errorf("%v: got %v, want %v", d, err, want)
		}
	}
	junk := change(base.With(1), func(d *tensor.Descriptor) { d.Leading[2], d.Shape[3], d.Properties[2] = 99, 0, 77 })
	NewWithT(t).Expect(junk.Validate()).To(Succeed())
}

func TestMLSteps(t *testing.T) {
	for m, want := range map[tensor.MLType][]uint64{
		tensor.C: {1}, tensor.NC: {3, 1}, tensor.CN: {1, 2},
		tensor.HW: {3, 1}, tensor.WH: {1, 2}, tensor.CHW: {15, 5, 1},
		tensor.NCHW: {105, 35, 7, 1}, tensor.NHWC: {105, 1, 21, 3},
	} {
		g, err := tensor.New(tensor.Int8, []uint64{2, 3, 5, 7}[:m.Rank()]...).As(m).Geometry()
		if err != nil || !slices.Equal(g.Steps, want) {
			t.Errorf("%v: steps %v (%v), want %v", m, g.Steps, err, want)
		}
	}
}

func TestElementSizes(t *testing.T) {
	var got []uint64
	for _, dtype := range tensor.DTypes() {
		g, _ := tensor.New(dtype, 3).Geometry()
		got = append(got, g.SpanBytes)
	}
	NewWithT(t).Expect(got).To(Equal([]uint64{2, 3, 6, 12, 24, 2, 3, 6, 12, 24, 3, 3, 6, 12, 24, 6, 24, 48}))
}

func TestValidLayoutsKeepElementsApartAndTheSpanIsTight(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shape := rapid.SliceOfN(rapid.Uint64Range(1, 4), 1, 5).Draw(t, "shape")
		order := rapid.Permutation([]int{0, 1, 2, 3, 4}[:len(shape)]).Draw(t, "order")
		d := tensor.New(tensor.Int8, shape...).InOrder(order...)
		if rapid.Bool().Draw(t, "pitched") {
			d = d.Padded(rapid.SliceOfN(rapid.Uint64Range(0, 3), 4, 4).Draw(t, "pad")...)
			d.Strides[rapid.IntRange(0, 3).Draw(t, "level")] -= rapid.Uint64Range(0, 1).Draw(t, "less")
		}
		g, err := d.Geometry()
		if err != nil {
			return
		}
		elements := uint64(1)
		for _, extent := range shape {
			elements *= extent
		}
		indices := slices.Compact(slices.Sorted(g.Indices()))
		if uint64(len(indices)) != elements || indices[0] != 0 || indices[len(indices)-1]+1 != g.Span ||
			g.Span > g.Size {
			t.Fatalf("%v: indices %v, span %d, size %d", d, indices, g.Span, g.Size)
		}
	})
}

func TestSizesNeverWrap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		exact, shape := big.NewInt(16), rapid.SliceOfN(rapid.Uint64Min(1), 1, tensor.MaxRank).Draw(t, "shape")
		for _, extent := range shape {
			exact.Mul(exact, new(big.Int).SetUint64(extent))
		}
		g, err := tensor.New(tensor.Complex128, shape...).Geometry()
		if errors.Is(err, tensor.Overflow) == exact.IsUint64() || err == nil && g.Size != exact.Uint64() {
			t.Fatalf("size %d (%v), want %v", g.Size, err, exact)
		}
	})
}

func TestViews(t *testing.T) {
	d := tensor.New(tensor.FP32, 2, 8).Padded(16) // 128 bytes from its first element to its last
	for _, c := range []struct {
		view tensor.View
		want error
	}{
		{tensor.View{Origin: 128, Descriptor: d}, nil},
		{tensor.View{Origin: 192, Descriptor: d}, tensor.PastTheEnd},
		{tensor.View{Origin: math.MaxUint64 - 63, Descriptor: d}, tensor.PastTheEnd},
		{tensor.View{Origin: 32, Descriptor: d}, tensor.Misaligned},
		{tensor.View{Descriptor: d.Hidden()}, tensor.OpaqueView},
	} {
		if err := c.view.Fits(256, 64); !errors.Is(err, c.want) {
			t.Errorf("origin %d: got %v, want %v", c.view.Origin, err, c.want)
		}
	}
}

func TestPackFollowsTheHeader(t *testing.T) {
	g, le := NewWithT(t), binary.LittleEndian
	d := tensor.New(tensor.FP16, 5, 6, 7).InOrder(1, 2).Padded(1, 1).With(tensor.MutableLayout)
	desc, layout := d.Pack()
	g.Expect(desc).To(HaveLen(312))
	g.Expect([]uint32{le.Uint32(desc), le.Uint32(desc[4:]), le.Uint32(desc[304:])}).To(Equal([]uint32{3, 13, 2}))
	g.Expect(
		[]uint64{le.Uint64(desc[8:]), le.Uint64(desc[136:]), le.Uint64(desc[152:]), le.Uint64(desc[296:])},
	).To(Equal([]uint64{3, 5, 7, 0}))
	g.Expect(layout).To(HaveLen(240))
	g.Expect(
		[]uint64{uint64(le.Uint32(layout[4:])), le.Uint64(layout[80:]), le.Uint64(layout[88:])},
	).To(Equal([]uint64{2, 7, 50}))
	for size, d := range map[int]tensor.Descriptor{80: tensor.New(tensor.FP16, 5), 4: d.As(tensor.CHW), 0: d.Hidden()} {
		_, layout := d.Pack()
		g.Expect(layout).To(HaveLen(size))
	}
}
