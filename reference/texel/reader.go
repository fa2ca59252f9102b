package texel

import (
	"fmt"
	"math"
	"slices"
)

// Coord is the coordinate of a read. An array's layer follows the other axes, and what the shape does not use is
// ignored.
type Coord [3]float32

// Reader judges the reads of one image through one sampler. A sampler-less read is one with Nearest and AddressNone. It
// is safe for concurrent use.
type Reader struct {
	image     Image
	layout    *layout
	sampler   Sampler
	precision Precision
	dims      int
	srgb      bool
	stride    [3]int  // the distance between neighbours along each axis, in texels
	subtexel  float64 // the precision of a coordinate, in texels: 2^-SubtexelBits
	// colors holds the exact colour of every texel and, last, the border.
	colors []Color
	// step is the spacing of a normalized format's values, for each component.
	step Color
}

// NewReader decodes the image. It fails if the specification does not define the format, or reading it through the
// sampler.
func NewReader(m Image, s Sampler, p Precision) (*Reader, error) {
	switch {
	case !m.Format.Valid():
		return nil, fmt.Errorf("texel: the specification does not define the format %v", m.Format)
	case !s.Defined(m.Format):
		return nil, fmt.Errorf("texel: reading %v through the sampler %+v is undefined", m.Format, s)
	case slices.Min(m.Size[:]) < 1 || len(m.Data) != m.Len()*m.Format.Size():
		return nil, fmt.Errorf("texel: %d bytes do not make the image %v", len(m.Data), m)
	case p.SubtexelBits < 2:
		return nil, fmt.Errorf("texel: a precision needs at least 2 subtexel bits, not %d", p.SubtexelBits)
	}
	l := m.Format.layout()
	r := &Reader{
		image: m, layout: l, sampler: s, precision: p, dims: m.Shape.Dims(), srgb: m.Format.Order.SRGB(),
		stride:   [3]int{1, m.Size[0], m.Size[0] * m.Size[1]},
		subtexel: math.Ldexp(1, -p.SubtexelBits),
		colors:   make([]Color, m.Len()+1),
	}
	for i := range m.Len() {
		r.colors[i] = l.decode(m.Data[i*l.size:])
	}
	r.colors[m.Len()] = m.Format.Order.border()
	for i, source := range l.source {
		if l.normalized() {
			_, hi := l.limits(&l.channels[max(source, 0)])
			r.step[i] = 1 / hi
		}
	}
	return r, nil
}

// point is a position on the unbounded grid of texels. For the linear filter it is shifted by half a texel, so that its
// fraction is the weight.
type point [3]float64

// coordinateULPs is the float rounding allowed in scaling and wrapping a coordinate.
const coordinateULPs = 2

// locate returns the exact point of a read, the slack (how far a device may deviate from that point along each axis),
// and the index of the layer's first texel.
func (r *Reader) locate(at Coord) (p, slack point, base int) {
	for axis := range r.dims {
		n, u := float64(r.image.Size[axis]), float64(at[axis])
		if r.sampler.Normalized {
			u *= n
		}
		magnitude := math.Abs(u)
		switch {
		case r.sampler.Address.Wraps():
			if magnitude < n { // a small negative coordinate wraps to a large one
				magnitude = n
			}
		case u < -2:
			u, magnitude = -2, 0
		case u > n+2:
			u, magnitude = n+2, 0
		}
		if !r.sampler.Exact() {
			slack[axis] = r.subtexel + coordinateULPs*0x1p-23*magnitude
		}
		if p[axis] = u; r.sampler.Filter == Linear {
			p[axis] -= 0.5
		}
	}
	if r.image.Shape.Layered() {
		layer := min(max(math.RoundToEven(float64(at[r.dims])), 0), float64(r.image.Size[r.dims]-1))
		base = int(layer) * r.stride[r.dims]
	}
	return p, slack, base
}

// footprint is the texels that one point reads, as indices into colors.
type footprint struct {
	n      int // how many entries of index and weight are used
	index  [8]int
	weight [8]float64
}

// gather fills f with the texels at p. It serves every shape and filter.
func (r *Reader) gather(f *footprint, p *point, base int) {
	border := len(r.colors) - 1
	f.n, f.index[0], f.weight[0] = 1, base, 1
	for axis := range r.dims {
		floor := math.Floor(p[axis])
		first := r.offset(int(floor), axis)
		if r.sampler.Filter == Nearest {
			f.index[0] = min(f.index[0]+first, border)
			continue
		}
		second, fraction := r.offset(int(floor)+1, axis), p[axis]-floor
		for i := range f.n {
			f.index[f.n+i], f.weight[f.n+i] = min(f.index[i]+second, border), f.weight[i]*fraction
			f.index[i], f.weight[i] = min(f.index[i]+first, border), f.weight[i]*(1-fraction)
		}
		f.n *= 2
	}
}

// offset returns what grid index i adds to a texel's index: beyond the image, enough to reach the border.
func (r *Reader) offset(i, axis int) int {
	if i = r.sampler.Address.place(i, r.image.Size[axis]); i == outside {
		return len(r.colors)
	}
	return i * r.stride[axis]
}

func (r *Reader) blend(f *footprint) Color {
	var red, green, blue, alpha float64
	for i := range f.n {
		c, w := &r.colors[f.index[i]], f.weight[i]
		red, green, blue, alpha = red+w*c[0], green+w*c[1], blue+w*c[2], alpha+w*c[3]
	}
	return Color{red, green, blue, alpha}
}

// extremes lists the points at which a result can be extreme when a device deviates from p: the ends of each axis's
// range, and the texel boundary between them, where the filter's slope changes.
type extremes struct {
	n      int // how many of the points are used
	points [27]point
}

// findExtremes fills e with the extreme points within slack of p.
func (r *Reader) findExtremes(e *extremes, p, slack *point) {
	e.n = 1
	for axis := range r.dims {
		lo, hi := p[axis]-slack[axis], p[axis]+slack[axis]
		stops, count := [3]float64{lo, hi, math.Floor(hi)}, 1
		if r.sampler.Filter == Linear {
			count++
		}
		if lo < stops[2] {
			count++
		}
		for stop := count - 1; stop >= 0; stop-- {
			for i := range e.n {
				e.points[stop*e.n+i] = e.points[i]
				e.points[stop*e.n+i][axis] = stops[stop]
			}
		}
		e.n *= count
	}
}

// Defined reports whether the read has a bounded result. A read has none at a NaN or infinite coordinate; when it may
// touch a texel outside the image with AddressNone, or the border of the order CL_sRGB; when it may filter a NaN or an
// infinity; or when a wrapped coordinate is too large to name a texel. The other methods must be given defined reads
// only.
func (r *Reader) Defined(at Coord) bool {
	for _, x := range at[:r.image.Shape.Axes()] {
		// x - x is a NaN for a NaN and for an infinity.
		if math.IsNaN(float64(x - x)) {
			return false
		}
	}
	p, slack, base := r.locate(at)
	for axis := range r.dims {
		first, last := math.Floor(p[axis]-slack[axis]), math.Floor(p[axis]+slack[axis])
		if r.sampler.Filter == Linear {
			last++
		}
		noBorder := r.sampler.Address == AddressNone || r.sampler.Address == Clamp && r.layout.Order == SRGB
		if slack[axis] >= 0.5 || noBorder && (first < 0 || last >= float64(r.image.Size[axis])) {
			return false
		}
	}
	if r.sampler.Filter == Nearest || r.layout.class != Floating {
		return true
	}
	var f footprint
	var e extremes
	r.findExtremes(&e, &p, &slack)
	for i := range e.n {
		r.gather(&f, &e.points[i], base)
		if c := r.blend(&f); math.IsNaN((c[0] + c[1] + c[2] + c[3]) * 0) {
			return false
		}
	}
	return true
}

// Ideal returns the result of the specification's formulas in exact arithmetic.
func (r *Reader) Ideal(at Coord) Color {
	var f footprint
	p, _, base := r.locate(at)
	r.gather(&f, &p, base)
	if f.n == 1 {
		return r.colors[f.index[0]]
	}
	return r.blend(&f)
}

// Accepts reports whether a conforming device may return seen. It agrees with Acceptable and does not allocate.
func (r *Reader) Accepts(at Coord, seen Color) bool {
	var f footprint
	p, slack, base := r.locate(at)
	r.gather(&f, &p, base)
	if r.sampler.Filter == Linear {
		return r.nearIdeal(&f, &seen) || r.filtered(&p, &slack, base).Contains(seen)
	}
	if r.converts(f.index[0], &seen) {
		return true
	}
	var e extremes
	r.findExtremes(&e, &p, &slack)
	for i := range e.n {
		if r.gather(&f, &e.points[i], base); r.converts(f.index[0], &seen) {
			return true
		}
	}
	return false
}

// converts reports whether reading the texel unfiltered may give seen.
func (r *Reader) converts(index int, seen *Color) bool {
	for i, x := range &r.colors[index] {
		rounded := seen[i] == x || seen[i] == float64(float32(x)) && !r.layout.class.Integer()
		if !rounded && !r.layout.read(x, i, r.precision).contains(seen[i]) {
			return false
		}
	}
	return true
}

// Acceptable lists the results that a conforming device may return: a result is acceptable if any one of the bounds
// contains it.
func (r *Reader) Acceptable(at Coord) []Bounds {
	p, slack, base := r.locate(at)
	if r.sampler.Filter == Linear {
		return []Bounds{r.filtered(&p, &slack, base)}
	}
	var e extremes
	var all []Bounds
	r.findExtremes(&e, &p, &slack)
	for _, q := range append([]point{p}, e.points[:e.n]...) {
		var f footprint
		var components [4]allowed
		r.gather(&f, &q, base)
		for i, x := range r.colors[f.index[0]] {
			components[i] = r.layout.read(x, i, r.precision)
		}
		for _, bounds := range expand(components[:]) {
			if !slices.Contains(all, Bounds(bounds)) {
				all = append(all, Bounds(bounds))
			}
		}
	}
	return all
}

// Tap is one texel that a read involves.
type Tap struct {
	// Position and Raw are zero for the border.
	Position [3]int
	Raw      []byte // the texel's bytes in the image
	Color    Color
	Weight   float64
}

// String describes the tap with its weight, colour and bytes.
func (t Tap) String() string {
	if t.Raw == nil {
		return fmt.Sprintf("%.6g * border %.7g", t.Weight, t.Color)
	}
	return fmt.Sprintf("%.6g * texel %v %.10g (bytes % x)", t.Weight, t.Position, t.Color, t.Raw)
}

// Taps returns the texels that a read at a coordinate involves, with the weights that Ideal gives them.
func (r *Reader) Taps(at Coord) []Tap {
	var f footprint
	p, _, base := r.locate(at)
	r.gather(&f, &p, base)
	taps := make([]Tap, f.n)
	for i, index := range f.index[:f.n] {
		taps[i] = Tap{Color: r.colors[index], Weight: f.weight[i]}
		if index < r.image.Len() {
			taps[i].Position, taps[i].Raw = r.image.Position(index), r.image.Texel(index)
		}
	}
	return taps
}
