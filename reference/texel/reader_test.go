package texel_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	. "clconform/reference/texel"
)

// accepts asks both the fast path and the list, which must agree.
func accepts(t rapid.TB, r *Reader, at Coord, seen Color) bool {
	t.Helper()
	listed := slices.ContainsFunc(r.Acceptable(at), func(b Bounds) bool { return b.Contains(seen) })
	if listed != r.Accepts(at, seen) {
		t.Fatalf("%v at %v: listed is %v, unlike accepted", seen, at, listed)
	}
	return listed
}

func noise(f Format, shape Shape, size [3]int, seed uint64) Image {
	m, random := NewImage(f, shape, size), rand.New(rand.NewPCG(seed, 0))
	for i := range m.Len() {
		f.Encode(m.Texel(i), Color{random.Float64(), random.Float64(), random.Float64(), random.Float64()})
	}
	return m
}

func reader(t rapid.TB, m Image, s Sampler) *Reader {
	t.Helper()
	r, err := NewReader(m, s, FullProfile())
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func rat(x float64) *big.Rat { return new(big.Rat).SetFloat64(x) }

func floor(x *big.Rat) int { return int(new(big.Int).Div(x.Num(), x.Denom()).Int64()) }

// twinAxis follows the specification's formulas to the letter, in rationals.
func twinAxis(s Sampler, coord float32, n int) (i0, i1 int, a *big.Rat) {
	u := rat(float64(coord))
	if s.Address == Repeat {
		u.Sub(u, rat(float64(floor(u))))
	}
	if s.Address == MirroredRepeat {
		u.Abs(u.Sub(u, rat(2*math.RoundToEven(0.5*float64(coord)))))
	}
	if s.Normalized {
		u.Mul(u, rat(float64(n)))
	}
	if s.Filter == Linear {
		u.Sub(u, rat(0.5))
	}
	i0, i1, a = floor(u), floor(u)+1, u.Sub(u, rat(float64(floor(u))))
	if s.Filter == Nearest {
		a = rat(0)
	}
	switch s.Address {
	case Repeat:
		return (i0 + n) % n, i1 % n, a
	case MirroredRepeat, ClampToEdge:
		return min(max(i0, 0), n-1), min(max(i1, 0), n-1), a
	default:
		return i0, i1, a
	}
}

// twin samples exactly. weigh stands for the device's treatment of a weight.
func twin(m Image, s Sampler, at Coord, weigh func(*big.Rat) *big.Rat) (result Color) {
	sum := [4]*big.Rat{rat(0), rat(0), rat(0), rat(0)}
	for corner := range 1 << m.Shape.Dims() {
		var position [3]int
		weight, inside := rat(1), true
		for axis := range m.Shape.Dims() {
			i, i1, a := twinAxis(s, at[axis], m.Size[axis])
			if a = weigh(a); corner>>axis&1 == 1 {
				i = i1
			} else {
				a.Sub(rat(1), a)
			}
			weight.Mul(weight, a)
			position[axis], inside = i, inside && i >= 0 && i < m.Size[axis]
		}
		if axis := m.Shape.Dims(); m.Shape.Layered() {
			position[axis] = min(max(int(math.RoundToEven(float64(at[axis]))), 0), m.Size[axis]-1)
		}
		for i := range sum {
			if inside { // the formats used here have a border of zeros
				sum[i].Add(sum[i], new(big.Rat).Mul(weight, rat(m.Format.Decode(m.Texel(m.Index(position)))[i])))
			}
		}
	}
	for i := range sum {
		result[i], _ = sum[i].Float64()
	}
	return result
}

func keep(a *big.Rat) *big.Rat { return a }

func quantize(bits int, bias float64) func(*big.Rat) *big.Rat {
	return func(a *big.Rat) *big.Rat {
		a.Mul(a, rat(math.Ldexp(1, bits)))
		return rat(math.Ldexp(float64(floor(a.Add(a, rat(bias)))), -bits))
	}
}

func TestAgreesWithTheExactTwin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := rapid.SampledFrom(
			[]Format{format(RGBA, Float), format(BGRA, UnormInt8), format(RA, HalfFloat), format(SRGBA, UnormInt8)},
		).Draw(t, "format")
		s := Sampler{
			Filter:  rapid.SampledFrom([]Filter{Nearest, Linear}).Draw(t, "filter"),
			Address: AddressNone + Address(rapid.IntRange(0, 4).Draw(t, "address")),
		}
		s.Normalized = s.Address.Wraps() || rapid.Bool().Draw(t, "normalized")
		shape := rapid.SampledFrom([]Shape{Image1D, Image2D, Image3D, Array1D, Array2D}).Draw(t, "shape")
		m := noise(f, shape, [3]int(rapid.SliceOfN(rapid.IntRange(1, 6), 3, 3).Draw(t, "size")), 1)
		r, random := reader(t, m, s), rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		for range 20 {
			var at Coord
			for axis := range at {
				at[axis] = float32(random.IntN(80)-24)/4 + float32(random.IntN(2))*random.Float32()
				if s.Normalized && axis < shape.Dims() {
					at[axis] /= float32(m.Size[axis])
				}
			}
			if !r.Defined(at) {
				continue
			}
			want := twin(m, s, at, keep)
			// On a seam the mirror's formula and the tiling name the texels either side.
			for i, x := range r.Ideal(at) {
				if math.Abs(x-want[i]) > 1e-12 && (s.Address != MirroredRepeat || s.Filter != Nearest) {
					t.Fatalf("at %v: the ideal result is %v, want %v", at, r.Ideal(at), want)
				}
			}
			for _, weigh := range []func(*big.Rat) *big.Rat{keep, quantize(8, 0), quantize(8, 0.5)} {
				seen := twin(m, s, at, weigh)
				for i := range seen {
					seen[i] = float64(float32(seen[i]))
				}
				if !accepts(t, r, at, seen) {
					t.Fatalf("at %v: %v is refused; acceptable: %v", at, seen, r.Acceptable(at))
				}
			}
		}
	})
}

func TestWrongSamplersAreRefused(t *testing.T) {
	m, s := noise(format(RGBA, UnormInt8), Image2D, [3]int{7, 5}, 2), Sampler{Filter: Linear, Address: ClampToEdge}
	for name, c := range map[string]struct {
		shift float32
		weigh func(*big.Rat) *big.Rat
		least int
	}{
		"wrong neighbour":  {1, keep, 198},
		"lost half texel":  {0.5, keep, 198},
		"swapped weights":  {0, func(a *big.Rat) *big.Rat { return a.Sub(rat(1), a) }, 195},
		"four-bit weights": {0, quantize(4, 0), 140},
	} {
		r, random, refused := reader(t, m, s), rand.New(rand.NewPCG(3, 0)), 0
		for range 200 {
			at := Coord{0.5 + 5*random.Float32(), 0.5 + 4*random.Float32()}
			if !accepts(t, r, at, twin(m, s, Coord{at[0] + c.shift, at[1]}, c.weigh)) {
				refused++
			}
		}
		if refused < c.least {
			t.Errorf("%s: refused at %d points of 200, want %d", name, refused, c.least)
		}
	}
}

func TestNearestAtABoundary(t *testing.T) {
	m := Image{
		Format: format(R, UnsignedInt8),
		Shape:  Array1D,
		Size:   [3]int{4, 3, 1},
		Data:   []byte{0, 1, 2, 3, 10, 11, 12, 13, 20, 21, 22, 23},
	}
	exact := Sampler{Filter: Nearest, Address: ClampToEdge}
	scaled := Sampler{Filter: Nearest, Address: Repeat, Normalized: true}
	for _, c := range []struct {
		sampler Sampler
		at      Coord
		want    []byte
	}{
		{exact, Coord{math.Nextafter32(2, 0)}, []byte{1}},
		{exact, Coord{2, 0.5}, []byte{2}},
		{exact, Coord{1e30, 1.5}, []byte{23}},
		{scaled, Coord{0.5, 9}, []byte{21, 22}},
		{scaled, Coord{0.502, -9}, []byte{2}},
		{scaled, Coord{-3, 0.75}, []byte{10, 13}},
	} {
		for _, texel := range m.Data {
			got := accepts(t, reader(t, m, c.sampler), c.at, Color{float64(texel), 0, 0, 1})
			if got != slices.Contains(c.want, texel) {
				t.Errorf("%+v at %v: texel %d accepted is %v", c.sampler, c.at, texel, got)
			}
		}
	}
}

func TestUndefinedReads(t *testing.T) {
	m := noise(format(R, Float), Image1D, [3]int{4}, 1)
	m.Format.Encode(m.Texel(3), Color{math.Inf(1)})
	none := Sampler{Filter: Linear, Address: AddressNone}
	repeat := Sampler{Filter: Nearest, Address: Repeat, Normalized: true}
	for _, c := range []struct {
		sampler Sampler
		x       float32
		want    bool
	}{
		{none, 1, true}, {none, 0.25, false}, {none, 3, false}, {fetch, 3.5, true}, {fetch, 4, false},
		{repeat, 100, true}, {repeat, 1e9, false}, {repeat, float32(math.NaN()), false},
	} {
		if got := reader(t, m, c.sampler).Defined(Coord{c.x}); got != c.want {
			t.Errorf("%+v at %v: defined is %v", c.sampler, c.x, got)
		}
	}
}

func TestNewReaderNamesTheCause(t *testing.T) {
	good := NewImage(format(R, SignedInt8), Image1D, [3]int{2})
	short, unknown := good, good
	short.Data, unknown.Format.Order = nil, 7
	for want, c := range map[string]struct {
		image     Image
		sampler   Sampler
		precision Precision
	}{
		"0 bytes":         {short, fetch, FullProfile()},
		"0x7 signed_int8": {unknown, fetch, FullProfile()},
		"Filter:linear":   {good, Sampler{Filter: Linear, Address: Clamp}, FullProfile()},
		"Address:repeat":  {good, Sampler{Filter: Nearest, Address: Repeat}, FullProfile()},
		"subtexel bits":   {good, fetch, Precision{}},
	} {
		if _, err := NewReader(c.image, c.sampler, c.precision); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestAcceptsDoesNotAllocate(t *testing.T) {
	for _, filter := range []Filter{Nearest, Linear} {
		r := reader(t,
			noise(format(RGBA, UnormInt8), Image3D, [3]int{3, 3, 3}, 1), Sampler{Filter: filter, Address: Clamp})
		if n := testing.AllocsPerRun(10, func() { r.Accepts(Coord{1.5, 1.5, 1}, Color{9}) }); n != 0 {
			t.Errorf("%v: %v allocations", filter, n)
		}
	}
}

// BenchmarkLinear2D judges the results of a device that filters in floats, and
// of one with 8-bit weights. The goal is 5 million samples a second.
func BenchmarkLinear2D(b *testing.B) {
	m := noise(format(RGBA, UnormInt8), Image2D, [3]int{61, 47}, 1)
	s := Sampler{Filter: Linear, Address: Repeat, Normalized: true}
	for name, weigh := range map[string]func(*big.Rat) *big.Rat{"float": keep, "8-bit": quantize(8, 0.5)} {
		r, random := reader(b, m, s), rand.New(rand.NewPCG(1, 0))
		var at [4096]Coord
		var seen [4096]Color
		for i := range at {
			at[i] = Coord{3*random.Float32() - 1, 3*random.Float32() - 1}
			seen[i] = twin(m, s, at[i], weigh)
		}
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				if !r.Accepts(at[i%len(at)], seen[i%len(at)]) {
					b.Fatal("a right result is refused")
				}
			}
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds()/1e6, "Msamples/s")
		})
	}
}

func ExampleReader() {
	m := Image{Format: Format{Order: R, Type: UnormInt8}, Shape: Image1D, Size: [3]int{2, 1, 1}, Data: []byte{0, 255}}
	r, err := NewReader(m, Sampler{Filter: Linear, Address: ClampToEdge}, FullProfile())
	if err != nil {
		panic(err)
	}
	at := Coord{0.75}
	fmt.Println(r.Taps(at)[1])
	fmt.Println(r.Accepts(at, Color{0.251, 0, 0, 1}), r.Accepts(at, Color{0.75, 0, 0, 1}))
	// Output:
	// 0.25 * texel [1 0 0] [1 0 0 1] (bytes ff)
	// true false
}
