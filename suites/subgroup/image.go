package subgroup

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/lanes"
	"clconform/reference/texel"
	"clconform/suites/internal/subgroups"
)

//go:embed image.cl
var imageSource string

// place is where the blocks lie in the image. The first ones touch the edges from inside.
type place string

const (
	inside    place = "inside"    // x is a multiple of four and of the element's size
	unaligned place = "unaligned" // x is any byte, or for a write any multiple of four
	pastSide  place = "past_side" // blocks hang over the left and right edges, or lie beyond them
	pastEnd   place = "past_end"  // the same at the top and the bottom
)

type backing string

const (
	plain  backing = "plain"
	buffer backing = "buffer"
)

// format is an image format with texels of at most four bytes.
type format struct{ texel.Format }

func (f format) String() string { return fmt.Sprintf("%v_%v", f.Order, f.Type) }

var formats = []format{
	{texel.Format{Order: texel.R, Type: texel.UnsignedInt8}},
	{texel.Format{Order: texel.R, Type: texel.UnsignedInt16}},
	{texel.Format{Order: texel.R, Type: texel.UnsignedInt32}},
	{texel.Format{Order: texel.RGBA, Type: texel.UnormInt8}},
}

type imageMove struct {
	move
	place   place
	format  format
	backing backing
}

func imageTests() harness.Suite {
	var suite harness.Suite
	for _, d := range []direction{load, store} {
		complete := func(m imageMove) imageMove { m.direction, m.route = d, subgroups.Block; return m }
		quick := func(m imageMove) bool {
			return m.size == 16 && m.perLane < 16 && m.element == u32 && (m.place == inside || m.place == unaligned)
		}
		edge := func(m imageMove) bool {
			return m.element == u32 && m.perLane == 4 && m.backing == plain && m.format == formats[3]
		}
		suite = append(suite, harness.Test[imageMove]{
			Name: "subgroup/image/" + string(d), Rule: blockRule,
			Params: harness.Cross(
				harness.Over("type", func(m *imageMove) *element { return &m.element }, integers...),
				harness.Over("size", func(m *imageMove) *subgroups.Size { return &m.size }, sizes[1:]...),
				harness.Over("at", func(m *imageMove) *place { return &m.place }, inside, unaligned, pastSide, pastEnd),
				harness.Over("format", func(m *imageMove) *format { return &m.format }, formats...),
				harness.Over("rows", func(m *imageMove) *int { return &m.perLane }, 1, 2, 4, 8, 16),
				harness.Over("backing", func(m *imageMove) *backing { return &m.backing }, plain, buffer),
			).Where(func(m imageMove) bool { return complete(m).defined() }).QuickAmong(quick).QuickAlso(edge),
			Needs:   func(m imageMove) []harness.Need { return complete(m).needs() },
			Program: func(m imageMove) string { return fmt.Sprint("image.cl ", m.size, complete(m).options()) },
			Run:     func(t *harness.T, m imageMove) { complete(m).run(t) },
		})
	}
	return suite
}

// defined leaves out access past an edge unless texels have four bytes. For a read past the side, the extensions do
// not say which part of the edge texel an element of another size takes. Only one sub-group size is crossed with all.
func (m imageMove) defined() bool {
	switch {
	case m.perLane == 16 && m.element.size() > 2:
		return false
	case m.size != 16 && (m.place != inside || m.backing != plain || m.format != formats[0]):
		return false
	case m.place == unaligned:
		return m.direction == load || m.element == u64
	case m.place == pastSide && m.direction == load && m.element != u32:
		return false
	}
	return m.place == inside || m.format.Size() == 4 && (m.perLane == 1 || m.perLane == 4)
}

func (m imageMove) needs() []harness.Need {
	needs := append(m.move.needs(), harness.Images())
	if m.backing == buffer {
		needs = append(needs, harness.Need{Feature: "2D images from buffers", Met: func(d *cl.Device) bool {
			return d.Has("cl_khr_image2d_from_buffer") || d.Version >= 200 && d.Version < 300
		}})
	}
	return needs
}

// arrange sizes an image and gives each sub-group a block of its own, so that no two write the same byte.
func (m imageMove) arrange(r *rand.Rand, count int) (image lanes.Image, coords []int32) {
	span, rows, unit := int(m.size)*m.element.size(), m.perLane, max(4, m.element.size())
	image = lanes.Image{Width: count*span + 24, Height: count*rows + 3}
	lastX, lastY := image.Width-span, image.Height-rows
	for i := range count {
		x, y := unit*r.IntN(lastX/unit), i*rows+i/(count-1)*3
		switch {
		case m.place == unaligned && m.direction == load:
			x += 1 + i%3
		case m.place == unaligned:
			x = x&^7 + 4
		case m.place == inside && i < 2:
			x = i * lastX
		case m.place == pastSide:
			over := []int{unit, span - unit, span + 5*unit}[i/2%3]
			x = []int{-over, lastX + over}[i%2]
		case m.place == pastEnd:
			over := []int{1, max(rows-1, 1), rows + 5}[i/2%3]
			x, y = i*span+8, []int{-over, lastY + over}[i%2]
		}
		coords = append(coords, int32(x), int32(y))
	}
	return image, coords
}

func (m imageMove) run(t *harness.T) {
	const count = 6 // sub-groups
	flags := cl.MemReadOnly
	if m.direction == store {
		flags = cl.MemWriteOnly
	}
	f := cl.Format{Order: uint32(m.format.Order), Type: uint32(m.format.Type)}
	if !slices.Contains(harness.Must(t.CL().ImageFormats(flags, cl.MemObjectImage2D)), f) {
		t.Skip("the image format " + m.format.String())
	}
	k, items := m.route.Kernel(t, m.size, imageSource, m.options(), "move"), count*int(m.size)
	t.RequireGroup(k, items)

	x := transfer{direction: m.direction, access: lanes.Access{Size: m.element.size(), PerLane: m.perLane}}
	x.image, x.coords = m.arrange(t.Rand(), count)
	desc := cl.ImageDesc{Kind: cl.MemObjectImage2D, Width: x.image.Width / m.format.Size(), Height: x.image.Height}
	x.image.Pitch = x.image.Width
	if m.backing == buffer {
		unit := max(64, t.Device().Int(cl.DeviceImagePitchAlignment)*m.format.Size())
		x.image.Pitch = (x.image.Width/unit + 1) * unit
	}
	x.memory, x.held = t.Random(x.image.Pitch*x.image.Height), t.Random(items*m.perLane*m.element.size())
	host := x.memory
	if m.backing == buffer {
		desc.Buffer, desc.RowPitch, host = t.Buffer(x.memory), x.image.Pitch, nil
	} else {
		flags |= cl.MemCopyHostPtr
	}
	image, ids, held := harness.Must(t.CL().NewImage(flags, &f, &desc, host)), t.Buffer(blank(items)), t.Buffer(x.held)
	oneGroup := cl.Range{Global: []int{items}, Local: []int{items}}
	harness.Do(k.Launch(oneGroup, ids, image, held, cl.Value(uint32(m.perLane)), t.Buffer(cl.Bytes(x.coords))))

	x.layout = readLayout(t.Read(ids, items*itemSize), items)
	x.layout.hasSize(t, m.size)
	if t.Failed() {
		return
	}
	switch {
	case m.direction == load:
		x.seen = t.Read(held, len(x.held))
	case m.backing == buffer:
		x.seen = t.Read(desc.Buffer, len(x.memory))
	default:
		x.seen = make([]byte, len(x.memory))
		harness.Do(image.ReadImage(cl.Box{Region: [3]int{desc.Width, desc.Height, 1}}, 0, 0, x.seen))
	}
	x.check(t)
	if t.Failed() && m.direction == store {
		t.Spoil() // a stray write may have left the image
	}
}
