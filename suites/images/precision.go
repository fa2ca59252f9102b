package images

import (
	"fmt"
	"math"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/numeric"
	"clconform/reference/texel"
)

// precisionTests measures two properties that the specification leaves to the device, and notes them in the results:
// the precision of filter weights, and how floats are rounded to half.
func precisionTests() harness.Suite {
	return declare(test{
		Name: "precision/weights", Rule: harness.OpenCLC("Addressing and Filter Modes"),
		Program: programName("sample.cl"),
		Params:  cross(only2D, formats([]texel.Order{texel.RGBA}, texel.UnormInt8, texel.Float)), Run: measureWeights,
	}, test{
		Name:    "precision/half_rounding",
		Rule:    harness.OpenCLC("Conversion Rules for Half-Precision Floating-Point Channel Data Type"),
		Program: programName("access.cl"), Params: cross(only2D), Run: measureHalfRounding,
	})
}

// measureWeights samples at many points between a texel of zeros and a texel of ones, so that each result is the filter
// weight itself.
func measureWeights(t *harness.T, p params) {
	const bits = 12
	p.filter, p.address, p.coords = texel.Linear, texel.ClampToEdge, unnormalized
	p.requireFormat(t)
	m := texel.NewImage(p.format, p.shape, [3]int{2, 1})
	p.format.Encode(m.Texel(1), texel.Color{1, 1, 1, 1})
	at := make([]texel.Coord, 1<<bits+1)
	for i := range at {
		at[i] = texel.Coord{0.5 + float32(i)/(1<<bits), 0.5}
	}
	kernel, args := p.samplerAsArgument(t)
	seen := readAt(t, kernel, upload(t, m, readOnly), at, args...)
	p.readChecker(t, m, p.sampler()).checkColors(t, at, seen)

	levels, worst := map[float32]bool{}, 0.0
	for i := range at {
		weight := cl.View[float32](seen)[4*i]
		levels[weight] = true
		worst = max(worst, math.Abs(float64(weight-(at[i][0]-0.5))))
	}
	fact := fmt.Sprintf("%.0f bits", math.Log2(float64(max(len(levels)-1, 1))))
	if len(levels) == len(at) {
		fact += " or more"
	}
	t.Note(fmt.Sprint("filter weights, ", p.format.Type),
		fmt.Sprintf("%s (%d levels, largest error %.2g)", fact, len(levels), worst))
}

// measureHalfRounding writes one texel of a half image, and notes the rounding mode and whether subnormals are kept.
func measureHalfRounding(t *harness.T, p params) {
	p.format = texel.Format{Order: texel.RGBA, Type: texel.HalfFloat}
	p = p.forWriting(t)
	p.requireFormat(t)
	// Rounding to nearest takes the first two components away from zero. The third is subnormal.
	color := texel.Color{1 + 0x3p-12, -1 - 0x3p-11, 0x1p-20, 1}
	m := p.randomImage(t, [3]int{1, 1})
	image := upload(t, m, p.access)
	p.store(t, m, image, []int{0}, []texel.Color{color})
	seen := download(image, m)
	checkWrites(t, m, viewOf(seen), []int{0}, []texel.Color{color}, nil)

	stored, rounding, subnormals := p.format.Decode(seen.Data), "mixed rounding", "kept"
	modes := map[numeric.Rounding]string{numeric.NearestEven: "to nearest even", numeric.TowardZero: "toward zero"}
	for mode, name := range modes {
		if stored[0] == numeric.Binary16.Round(color[0], mode) && stored[1] == numeric.Binary16.Round(color[1], mode) {
			rounding = name
		}
	}
	if stored[2] == 0 {
		subnormals = "flushed"
	}
	t.Note("float to half in images", fmt.Sprintf("%s, subnormals %s", rounding, subnormals))
}
