package images

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"

	"clconform/harness"
	"clconform/reference/texel"
)

// A dot is one checked colour, at a place in a picture.
type dot struct {
	x, y           int
	expected, seen texel.Color
	wrong          bool
}

// A picture shows where a case went wrong. It is attached to the result as three PNG files: the expected colours, the
// colours seen, and a map of the wrong ones.
type picture []dot

// draw places each read at its first two coordinates, with four dots per texel along each axis. Coordinates far outside
// the image are drawn at the margin.
// Ideal is the colour that exact arithmetic would give.
func (checker readChecker) draw(at []texel.Coord, bits []uint32) picture {
	dots := make(picture, len(at))
	for i, c := range at {
		var place [2]int
		for axis := range min(2, checker.image.Shape.Axes()) {
			u, n := float64(c[axis]), float64(checker.image.Size[axis])
			if checker.sampler.Normalized && axis < checker.image.Shape.Dims() {
				u *= n
			}
			place[axis] = int(math.Floor(4 * min(max(u, -n-1), 2*n+1)))
			if checker.sampler == samplerless {
				place[axis] /= 4
			}
		}
		seen := colorOf(checker.image.Format.Type.Class(), bits[4*i:])
		dots[i] = dot{place[0], place[1], checker.Ideal(c), seen, !checker.Accepts(c, seen)}
	}
	return dots
}

// drawTexels places the slices of an image one below the other.
func drawTexels(want texel.Image, seen view) picture {
	dots := make(picture, want.Len())
	for i := range dots {
		at := want.Position(i)
		raw := seen.texel(at)
		dots[i] = dot{
			x:        at[0],
			y:        at[1] + at[2]*(want.Size[1]+1),
			expected: want.Format.Decode(want.Texel(i)),
			seen:     want.Format.Decode(raw),
			wrong:    !bytes.Equal(raw, want.Texel(i)),
		}
	}
	return dots
}

func (p picture) attach(t *harness.T) {
	shade := p.palette()
	t.Attach("expected.png", p.render(func(d dot) color.Color { return shade(d.expected) }))
	t.Attach("seen.png", p.render(func(d dot) color.Color { return shade(d.seen) }))
	t.Attach("difference.png", p.render(func(d dot) color.Color {
		if d.wrong {
			return color.NRGBA{R: 255, A: 255}
		}
		return color.Gray{Y: 64}
	}))
}

// palette scales the expected values to the range of a PNG colour. A low alpha is drawn darker instead of transparent,
// so that it is visible on any background.
func (p picture) palette() func(texel.Color) color.Color {
	lo, hi := 0.0, 1.0
	for _, d := range p {
		for _, x := range d.expected {
			if math.Abs(x) <= math.MaxUint32 {
				lo, hi = min(lo, x), max(hi, x)
			}
		}
	}
	level := func(x float64) float64 {
		if math.IsNaN(x) {
			return 1
		}
		return min(max((x-lo)/(hi-lo), 0), 1)
	}
	return func(c texel.Color) color.Color {
		channel := func(i int) uint8 { return uint8((31 + 224*level(c[i])) * (1 + level(c[3])) / 2) }
		return color.NRGBA{channel(0), channel(1), channel(2), 255}
	}
}

// render fits the dots into a square of 512 pixels. Wrong ones are painted last, so that none is hidden.
func (p picture) render(paint func(dot) color.Color) []byte {
	var bounds image.Rectangle
	for _, d := range p {
		bounds = bounds.Union(image.Rect(d.x, d.y, d.x+1, d.y+1))
	}
	scale := 512 / float64(max(bounds.Dx(), bounds.Dy()))
	pixel := func(n int) int { return int(float64(n) * scale) }
	side := int(math.Ceil(scale))
	canvas := image.NewNRGBA(image.Rect(0, 0, pixel(bounds.Dx()-1)+side, pixel(bounds.Dy()-1)+side))
	for _, wrong := range []bool{false, true} {
		for _, d := range p {
			if d.wrong == wrong {
				x, y := pixel(d.x-bounds.Min.X), pixel(d.y-bounds.Min.Y)
				draw.Draw(canvas, image.Rect(x, y, x+side, y+side), image.NewUniform(paint(d)), image.Point{}, draw.Src)
			}
		}
	}
	var file bytes.Buffer
	harness.Do(png.Encode(&file, canvas))
	return file.Bytes()
}
