package images

import (
	"math"
	"math/rand/v2"

	"clconform/harness"
	"clconform/reference/texel"
)

// This file chooses the coordinates at which the sampler tests read an image.

// A coordinateLister lists the coordinates to try along one axis of n texels, in the sampler's own units.
type coordinateLister func(r *rand.Rand, p params, n int) []float32

// coordinate turns a position in texels into what the kernel passes.
// p is the case's parameters, and p.coords is the kind of coordinate: normalized, unnormalized or integer.
func (p params) coordinate(u float64, n int) float32 {
	switch p.coords {
	case normalized:
		return float32(u / float64(n))
	case integer:
		return float32(math.Floor(u))
	default:
		return float32(u)
	}
}

// nearbyCoordinates lists coordinates around the image's edges, the points where it wraps, and random texels: at each
// quarter of a texel, and one ULP on either side of a texel's edge and centre.
func nearbyCoordinates(r *rand.Rand, p params, n int) []float32 {
	texels := []int{-2 * n, -n - 1, -n, -2, -1, 0, 1, n - 2, n - 1, n, n + 1, 2*n - 1, 2 * n, 3 * n}
	for range min(n, 12) {
		texels = append(texels, r.IntN(n), r.IntN(3*n)-n)
	}
	var all []float32
	for _, i := range texels {
		all = append(all, p.coordinate(float64(i), n))
		if p.coords == integer {
			continue
		}
		for _, offset := range []float64{0.25, 0.5, 0.75, r.Float64(), r.Float64()} {
			all = append(all, p.coordinate(float64(i)+offset, n))
		}
		for _, offset := range []float64{0, 0.5} {
			if x := p.coordinate(float64(i)+offset, n); x != 0 {
				all = append(all, math.Nextafter32(x, 0), math.Nextafter32(x, 2*x))
			} else { // the neighbours of zero are subnormal, and may be flushed
				all = append(all, -0x1p-126, 0x1p-126, -0x1p-30)
			}
		}
	}
	return all
}

// distantCoordinates lists coordinates far outside the image, but within the range of the int that the specification's
// formulas convert to.
func distantCoordinates(r *rand.Rand, p params, n int) []float32 {
	var all []float32
	for exponent := 6; exponent < 30; exponent++ {
		for _, u := range []float64{math.Ldexp(1, exponent), math.Ldexp(1+r.Float64(), exponent)} {
			all = append(all, p.coordinate(u, n), p.coordinate(-u, n))
		}
	}
	return all
}

// layers lists layer coordinates on, between and beyond the layers of an image array.
func layers(_ *rand.Rand, p params, n int) []float32 {
	all := []float32{-1e6, -256, 65536, 1e6}
	for i := -2; i <= n+1; i++ {
		x := float32(i) + 0.5
		all = append(all, float32(i))
		if p.coords != integer {
			all = append(all, x-0.25, x, x+0.25, math.Nextafter32(x, 0), math.Nextafter32(x, 2*x))
		}
	}
	return all
}

// coordinatesToRead uses each listed coordinate on each axis from first up to end, while the other axes stay inside the
// image. It then adds random combinations of the listed coordinates, to reach the corners.
func (p params) coordinatesToRead(r *rand.Rand, m texel.Image, lister coordinateLister, first, end int) []texel.Coord {
	inside := func() (at texel.Coord) {
		for axis, n := range m.Size[:m.Shape.Dims()] {
			at[axis] = p.coordinate(0.25+r.Float64()*(float64(n)-0.5), n)
		}
		if axis := m.Shape.Dims(); m.Shape.Layered() {
			at[axis] = float32(r.IntN(m.Size[axis]))
		}
		return at
	}
	var all []texel.Coord
	var lists [3][]float32
	for axis := first; axis < end; axis++ {
		lists[axis] = lister(r, p, m.Size[axis])
		for _, x := range lists[axis] {
			at := inside()
			at[axis] = x
			all = append(all, at)
		}
	}
	for range 128 {
		at := inside()
		all = append(all, at)
		for axis := first; axis < end; axis++ {
			at[axis] = harness.OneOf(r, lists[axis]...)
		}
		all = append(all, at)
	}
	return all
}
