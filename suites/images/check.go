package images

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/numeric"
	"clconform/reference/texel"
	"clconform/suites/internal/climage"
)

// This file compares what a kernel or a command read or wrote with the model in reference/texel. t.Right counts an
// acceptable value, t.Wrong and t.WrongBy report a wrong one, and inside t.Advise a wrong one is only a warning.

// coarseBits is the lowest subtexel precision that gives only a warning. The reference model expects 8 bits.
const coarseBits = 6

// readChecker compares the colours that a kernel read from one image through one sampler with the reference model.
type readChecker struct {
	*texel.Reader
	image     texel.Image
	sampler   texel.Sampler
	precision texel.Precision
	// onlyWarns, if set, gives the cause of a warning for a colour that the model refuses, or "" if that is a failure.
	onlyWarns func(texel.Coord, texel.Color) string
}

// samplerless is how a read without a sampler is specified to behave.
var samplerless = texel.Sampler{Filter: texel.Nearest, Address: texel.AddressNone}

func (p params) readChecker(t *harness.T, m texel.Image, s texel.Sampler) readChecker {
	precision := texel.FullProfile()
	if p.color == half {
		precision.Result = numeric.Binary16
	}
	if d := t.Device(); d != nil && d.Embedded {
		precision.ReadULPs = 2
	}
	reader := harness.Must(texel.NewReader(m, s, precision))
	return readChecker{Reader: reader, image: m, sampler: s, precision: precision}
}

// checkColors checks the colours that a kernel read at the coordinates. Each colour passes, gives a warning because the
// sampler is less precise than usual, or fails.
func (checker readChecker) checkColors(t *harness.T, at []texel.Coord, seen []byte) {
	class, bits := checker.image.Format.Type.Class(), cl.View[uint32](seen)
	var coarse *texel.Reader
	failedBefore := t.Failed()
	for i, c := range at {
		color := colorOf(class, bits[4*i:])
		if checker.Accepts(c, color) {
			t.Right(1)
			continue
		}
		if coarse == nil {
			loose := checker.precision
			loose.SubtexelBits = coarseBits
			coarse = harness.Must(texel.NewReader(checker.image, checker.sampler, loose))
		}
		raw := seen[colorSize*i:][:colorSize]
		warn := func(cause string) {
			t.Advise(func() { t.Wrong(func() harness.Check { return checker.explain(cause, c, raw) }) })
		}
		switch {
		case coarse.Accepts(c, color):
			warn("the sampler keeps fewer than 8 bits of a coordinate or weight")
		case !checker.sampler.Exact() && checker.far(c):
			// The specification gives such a sampler no precision, and so no range.
			warn("the sampler loses a coordinate far outside the image")
		case checker.onlyWarns != nil && checker.onlyWarns(c, color) != "":
			warn(checker.onlyWarns(c, color))
		default:
			cause := checker.cause(c)
			t.WrongBy(cause, func() harness.Check { return checker.explain(cause, c, raw) })
		}
	}
	if !failedBefore && t.Failed() && t.Settings().Pictures {
		checker.draw(at, bits).attach(t)
	}
}

// far reports whether a coordinate lies further outside the image than any that nearbyCoordinates returns.
func (checker readChecker) far(at texel.Coord) bool {
	for axis, n := range checker.image.Size[:checker.image.Shape.Dims()] {
		texels := math.Abs(float64(at[axis]))
		if checker.sampler.Normalized {
			texels *= float64(n)
		}
		if texels > float64(3*n+2) {
			return true
		}
	}
	return false
}

// touchesBorder looks at the taps, the texels that a read involves. The border has no Raw bytes.
func (checker readChecker) touchesBorder(at texel.Coord) bool {
	return slices.ContainsFunc(checker.Taps(at), func(tap texel.Tap) bool { return tap.Raw == nil })
}

// cause names the kind of failure.
func (checker readChecker) cause(at texel.Coord) string {
	switch {
	case checker.touchesBorder(at):
		return "wrong colour at the border"
	case checker.sampler.Filter == texel.Linear:
		return "wrong filtered colour"
	}
	return "wrong colour read"
}

func (checker readChecker) explain(cause string, at texel.Coord, seen []byte) harness.Check {
	var where strings.Builder
	fmt.Fprintf(&where, "coordinate %.9g of a %v image", at[:checker.image.Shape.Axes()], checker.image)
	for _, tap := range checker.Taps(at) {
		fmt.Fprintf(&where, "\n%v", tap)
	}
	got := harness.Values{Scalar: harness.Float, Seen: seen}
	switch checker.image.Format.Type.Class() {
	case texel.Signed:
		got.Scalar = harness.Int32
	case texel.Unsigned:
		got.Scalar = harness.Uint32
	}
	for _, bounds := range checker.Acceptable(at) {
		got.Want = append(got.Want, ranges(bounds[:]))
	}
	return harness.Check{Cause: cause, Where: where.String(), Got: got}
}

func ranges(intervals []numeric.Interval) []harness.Range {
	all := make([]harness.Range, len(intervals))
	for i, v := range intervals {
		all[i] = harness.Range{Lo: v.Lo, Hi: v.Hi, NaN: v.NaN}
	}
	return all
}

// checkWrites checks that the texels at the indices hold the colours, and that no other texel changed. A wrong texel is
// only a warning if onlyWarns (which may be nil) returns true, or, before OpenCL 3.1, if only its NaNs are wrong.
func checkWrites(
	t *harness.T, before texel.Image, seen view, indices []int, colors []texel.Color,
	onlyWarns func(texel.Color, []byte) bool,
) {
	const cause = "wrong texel stored"
	f, failedBefore := before.Format, t.Failed()
	want := before
	want.Data = bytes.Clone(before.Data)
	written := make([]bool, before.Len())
	for i, index := range indices {
		written[index] = true
		raw := seen.texel(before.Position(index))
		if f.AcceptsWrite(colors[i], raw) {
			t.Right(1)
			copy(want.Texel(index), raw)
			continue
		}
		f.Encode(want.Texel(index), colors[i])
		wrong := func() harness.Check {
			got := harness.Values{Scalar: climage.WordScalar(f.Type), Seen: raw}
			for _, words := range f.Write(colors[i]) {
				got.Want = append(got.Want, ranges(words))
			}
			where := fmt.Sprintf("colour %.10g written to texel %v of a %v image, over the bytes % x",
				colors[i], before.Position(index), before, before.Texel(index))
			return harness.Check{Cause: cause, Where: where, Got: got}
		}
		onlyNaN := (t.OnSYCLDevice() || t.Device().Version < 310) && f.AcceptsWriteBesideNaN(colors[i], raw)
		if onlyNaN || onlyWarns != nil && onlyWarns(colors[i], raw) {
			t.Advise(func() { t.Wrong(wrong) })
		} else {
			t.WrongBy(cause, wrong)
		}
	}
	compareTexels(t, "a texel that was not written changed", "", want, seen, written)
	if !failedBefore && t.Failed() && t.Settings().Pictures {
		drawTexels(want, seen).attach(t)
	}
}

// checkTexels checks that seen holds the image, bit for bit. command describes the command under test for the message.
func checkTexels(t *harness.T, cause, command string, want texel.Image, seen view) {
	failedBefore := t.Failed()
	compareTexels(t, cause, command, want, seen, make([]bool, want.Len()))
	if !failedBefore && t.Failed() && t.Settings().Pictures {
		drawTexels(want, seen).attach(t)
	}
}

// compareTexels compares texels bit for bit, except those marked in skip and the padding bits of the others.
func compareTexels(t *harness.T, cause, command string, want texel.Image, seen view, skip []bool) {
	padding := want.Format.Padding()
	for index := range want.Len() {
		if skip[index] {
			continue
		}
		raw, expected := seen.texel(want.Position(index)), want.Texel(index)
		var differs byte
		for i, b := range raw {
			differs |= (b ^ expected[i]) &^ padding[i]
		}
		if differs == 0 {
			t.Right(1)
			continue
		}
		t.WrongBy(cause, func() harness.Check {
			bits := make([]harness.Range, len(raw))
			for i := range bits {
				bits[i] = harness.Bits(uint64(expected[i]))
				if padding[i] == 0xff {
					bits[i] = harness.Between(0, 255)
				} else if padding[i] != 0 {
					bits[i].Mask = uint64(^padding[i])
				}
			}
			where := fmt.Sprintf("texel %v of a %v image\n%s", want.Position(index), want, command)
			return harness.Check{
				Cause: cause, Where: strings.TrimSpace(where),
				Got: harness.Values{Scalar: harness.Uint8, Seen: raw, Want: [][]harness.Range{bits}},
			}
		})
	}
}

// checkGaps checks that a command left unchanged the bytes of host memory or of a buffer around a region of texels.
func checkGaps(t *harness.T, before, seen []byte, offset int, box view, region [3]int) {
	want := bytes.Clone(before)
	view{want[offset:], box.stride}.copyFrom(view{seen[offset:], box.stride}, region)
	t.Equal("bytes outside the region changed", harness.Uint8, seen, want, func(i int) string {
		return fmt.Sprintf("byte %d, around a region of %v texels that starts at byte %d with strides of %v bytes",
			i, region, offset, box.stride)
	})
}
