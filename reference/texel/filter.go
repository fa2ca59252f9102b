package texel

import (
	"math"

	"clconform/reference/numeric"
)

// This file computes the acceptable results of the linear filter. A footprint is the texels and weights of one read,
// and slack is how far the device's coordinate may be from the exact one. r.step is the spacing of a normalized
// format's values, and r.subtexel is the precision of a filter weight.

// filterRounding bounds the float rounding of a filter, conversions included, relative to its largest texel.
const filterRounding = 0x1p-20

// nearIdeal is a fast test that accepts most filtered results. It compares with the exact result, and uses a margin
// that filtered also allows.
func (r *Reader) nearIdeal(f *footprint, seen *Color) bool {
	for i, x := range r.blend(f) {
		distance := math.Abs(seen[i] - x)
		if distance <= filterRounding*math.Abs(x) || distance <= r.step[i] && r.layout.source[i] >= 0 && !r.srgb {
			continue
		}
		least, most := x, x
		for _, index := range f.index[:f.n] {
			least, most = min(least, r.colors[index][i]), max(most, r.colors[index][i])
		}
		if !(distance <= r.margin(i, least, most)) { // so that a NaN is refused
			return false
		}
	}
	return true
}

// filtered returns the hull of the exact results at every point that a device may sample instead, widened by the
// rounding of the filter itself.
func (r *Reader) filtered(p, slack *point, base int) (b Bounds) {
	var f footprint
	var e extremes
	inf := math.Inf(1)
	lo, hi := Color{inf, inf, inf, inf}, Color{-inf, -inf, -inf, -inf}
	least, most := lo, hi
	var previous [8]int
	r.findExtremes(&e, p, slack)
	for i := range e.n {
		r.gather(&f, &e.points[i], base)
		result := r.blend(&f)
		enclose(&lo, &hi, &result)
		if i == 0 || f.index != previous {
			for _, index := range f.index[:f.n] {
				enclose(&least, &most, &r.colors[index])
			}
			previous = f.index
		}
	}
	for i := range b {
		margin := r.margin(i, least[i], most[i])
		b[i] = span(lo[i]-margin, hi[i]+margin)
	}
	return b
}

func enclose(lo, hi, c *Color) {
	for i, x := range c {
		lo[i], hi[i] = min(lo[i], x), max(hi[i], x)
	}
}

// margin returns the rounding allowed in filtering one component of texels that range from least to most.
func (r *Reader) margin(component int, least, most float64) float64 {
	largest := max(-least, most)
	margin := filterRounding * largest
	if r.precision.Result == numeric.Binary16 {
		margin += 2*numeric.Binary16.ULP(largest) + numeric.Binary16.MinNormal()
	}
	source := r.layout.source[component]
	if source < 0 && least == most {
		return margin
	}
	// Hardware also rounds the product of the axes' weights, for each texel.
	if r.dims > 1 {
		margin += float64(int(1)<<(r.dims-2)) * r.subtexel * (most - least)
	}
	step := r.step[component]
	switch {
	case r.layout.Type == Float:
		step = numeric.Binary32.MinNormal()
	case r.layout.Type == HalfFloat:
		step = numeric.Binary16.ULP(largest)
	case source >= 0 && r.layout.channels[source].srgb:
		// Scale by the slope of the sRGB curve at the brightest texel. 1.5 is one step, plus the half step of error
		// that decoding may have.
		step *= 1.5 * max(2.28*math.Sqrt(largest), 1/12.92)
	}
	return margin + step*max(1, 256*r.subtexel)
}
