package rounding

import (
	"math"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/userfile/piglit"
	"clconform/reference/texel"
)

func of(s harness.Scalar, precision int) piglit.Trust {
	return piglit.Trust{Members: []piglit.Member{{Scalar: s, Count: 1}}, Precision: precision}
}

func floats(x ...float32) []byte  { return cl.Bytes(x) }
func doubles(x ...float64) []byte { return cl.Bytes(x) }
func ints(x ...int32) []byte      { return cl.Bytes(x) }

func TestThePolicy(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	float, double, exact := of(harness.Float, floatBits), of(harness.Double, doubleBits), of(harness.Float, Exact)
	padded := piglit.Trust{Members: []piglit.Member{
		{Scalar: harness.Float, Count: 3}, {Scalar: harness.Uint8, Count: 4, IsPadding: true},
	}}
	for name, c := range map[string]struct {
		trust              piglit.Trust
		before, want, seen []byte
		near, far          int
	}{
		"at the limit":        {float, nil, floats(1), floats(1 + 0x1p-10), 1, 0},
		"past the limit":      {float, nil, floats(1), floats(1 + 0x1p-9), 0, 1},
		"no arithmetic":       {exact, nil, floats(1), floats(1 + 0x1p-23), 0, 1},
		"another NaN":         {exact, nil, floats(nan), floats(-nan), 0, 0},
		"NaN for a number":    {float, nil, floats(1, nan), floats(nan, 1), 0, 2},
		"a lost infinity":     {float, nil, floats(inf), floats(math.MaxFloat32), 0, 1},
		"a flushed subnormal": {float, nil, floats(0x1p-130), floats(0), 1, 0},
		"cancellation":        {float, nil, floats(8, 8, 0x1p-20), floats(8, 8, 0x1p-8), 1, 0},
		"large values that the kernel has not written": {
			float, floats(1e9, 1e9, 0), floats(1e9, 1e9, 1), floats(1e9, 1e9, 2), 0, 1,
		},
		"doubles":             {double, nil, doubles(1, 1), doubles(1+0x1p-41, 1+0x1p-30), 1, 1},
		"floats from doubles": {of(harness.Float, doubleBits), nil, floats(1), floats(1 + 0x1p-23), 1, 0},
		"padding":             {padded, nil, floats(1, 2, 3, 4, 5), floats(1, 2, 3, 0, 0), 0, 1},
		"one integer of four": {of(harness.Int32, floatBits), nil, ints(0, 2, 3, 4), ints(-1, 2, 3, 4), 1, 0},
		"half the integers":   {of(harness.Int32, floatBits), nil, ints(1, 2, 3, 4), ints(2, 3, 3, 4), 0, 2},
		"an integer off by 2": {of(harness.Int32, floatBits), nil, ints(1, 2, 3, 4), ints(3, 2, 3, 4), 0, 1},
		"floats as bytes":     {of(harness.Uint8, floatBits), nil, floats(1), floats(1 + 0x1p-20), 1, 0},
		"integers as bytes":   {of(harness.Uint8, floatBits), nil, ints(1000), ints(1008), 0, 1},
		"doubles as bytes":    {of(harness.Uint8, doubleBits), nil, doubles(1.1), doubles(1.1 + 0x1p-50), 1, 0},
		"two floats as bytes": {of(harness.Uint8, floatBits), nil, floats(1, 1), floats(256, 1), 0, 1},
		"pixels, one like a float": {
			of(harness.Uint8, floatBits), nil, ints(0x3c000009, 0x78000009), ints(0x3c000063, 0x78000009), 0, 1,
		},
		"cancellation in bytes": {of(harness.Uint8, floatBits), nil, floats(8, 8, 0), floats(8, 8, 0x1p-9), 1, 0},
		"a cut element":         {float, nil, append(floats(1), 7), append(floats(1), 9), 0, 1},
	} {
		d := Compare(piglit.Argument{Trust: c.trust}, c.before, c.want, c.seen)
		g := NewWithT(t)
		g.Expect([]int{d.Near.Count, d.Far.Count}).To(Equal([]int{c.near, c.far}), name)
		for _, tally := range []Tally{d.Near, d.Far} {
			g.Expect(tally.Count == 0 || !tally.First.Holds()).To(BeTrue(), "%s: a reproducer would pass", name)
		}
	}
}

func TestNormalizedTexelsAreFractions(t *testing.T) {
	shorts := func(x ...uint16) []byte { return cl.Bytes(x) }
	for name, c := range map[string]struct {
		order      texel.Order
		typ        texel.Type
		trust      piglit.Trust
		want, seen []byte
		far        int
	}{
		"ties":        {texel.RG, texel.UnormInt8, of(harness.Uint8, floatBits), []byte{1, 2}, []byte{2, 3}, 0},
		"two steps":   {texel.RG, texel.UnormInt8, of(harness.Uint8, floatBits), []byte{1, 2}, []byte{3, 2}, 1},
		"signed":      {texel.RG, texel.SnormInt8, of(harness.Int8, floatBits), []byte{1, 2}, []byte{2, 4}, 1},
		"no rounding": {texel.RG, texel.UnormInt8, of(harness.Uint8, Exact), []byte{1, 2}, []byte{2, 3}, 2},
		"integers":    {texel.RG, texel.UnsignedInt8, of(harness.Uint8, floatBits), []byte{1, 2}, []byte{2, 3}, 2},
		"a filter":    {texel.R, texel.UnormInt16, of(harness.Uint16, Approximate), shorts(9, 9), shorts(300, 3000), 1},
		"packed": {
			texel.RGB, texel.UnormShort565, of(harness.Uint16, floatBits), shorts(0, 0), shorts(0x821, 0x40), 1,
		},
	} {
		out := piglit.Argument{Trust: c.trust, Format: texel.Format{Order: c.order, Type: c.typ}}
		NewWithT(t).Expect(Compare(out, nil, c.want, c.seen).Far.Count).To(Equal(c.far), name)
	}
}

func TestANudgeIsNearAndKeepsWholeNumbers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.Float32().Draw(t, "x")
		trust, input := of(harness.Float, floatBits), floats(x, 0.3, 17)
		nudged := Nudge(trust, input)
		d := Compare(piglit.Argument{Trust: trust}, nil, input, nudged)
		g := NewWithT(t)
		g.Expect(d.Far.Count).To(BeZero())
		g.Expect(d.Near.Count).NotTo(BeZero())
		g.Expect(nudged[8:]).To(Equal(input[8:]))
		g.Expect(Nudge(of(harness.Float, doubleBits), input)).To(Equal(input))
	})
}
