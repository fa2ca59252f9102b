package kernelwriter

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"clconform/ckw"
	"clconform/harness"
	"clconform/internal/launch"
	"clconform/reference/tile"
	"clconform/suites/internal/tiledata"
)

// This file tests loads and stores of tiles, which are small matrices whose rows are OpenCL vectors. The kernel writer
// (package ckw) generates the kernels, and the interpreter in package tile computes the expected tensors.

type (
	// storage is where a tensor lies.
	storage uint8
	// addressing selects the rows of a tile: consecutive rows, rows at a fixed step, or rows from a list.
	addressing uint8
	// layout says whether y and z are separate dimensions of the tensor, or one.
	layout tile.Layout
	// border says what happens to rows outside the tensor.
	border tile.BorderY
)

const (
	buffer storage = iota
	image
)

const (
	plain addressing = iota
	dilated
	indirect
)

func (s storage) String() string    { return [...]string{"buffer", "image"}[s] }
func (a addressing) String() string { return [...]string{"plain", "dilated", "indirect"}[a] }
func (l layout) String() string     { return [...]string{"dim0_dim1_dim2", "dim0_dim1xdim2_1"}[l] }
func (b border) String() string     { return [...]string{"none", "clamp_max", "skip_negative"}[b] }

func (s storage) needs(t tile.Type) []harness.Need {
	if s == image {
		return append(launch.Needs(t), harness.Images())
	}
	return launch.Needs(t)
}

// tensorConfig describes the tensor under test, and the width of the vectors that access it.
type tensorConfig struct {
	storage storage
	typ     tile.Type
	width   int
	layout  layout
	border  border
}

// move is one load or store of a tile.
type move struct {
	op       tile.Op
	rows     addressing
	leftover int // the width of a partial vector at the edge of the tensor, or 0
}

// transfer is one case.
type transfer struct {
	tensorConfig
	move
}

// A case moves tiles of moveHeight rows, enough of them to cover moveRows rows.
const (
	moveHeight = 2
	moveRows   = 8
	moveBlocks = 3 // the number of blocks along x
)

// quickConfigs covers each layout, each border and each width but 16, which is slow to build and which the cases of
// vload and vstore have. The numbers are the width, the tile.Layout and the tile.BorderY.
var quickConfigs = []tensorConfig{
	{buffer, tile.Int32, 1, 1, 2},
	{buffer, tile.Int64, 2, 0, 2},
	{buffer, tile.Uint16, 3, 0, 0},
	{buffer, tile.Half, 8, 0, 1},
	{image, tile.Float, 4, 1, 1},
	{image, tile.Half, 4, 0, 2},
}

// exists limits the number of cases. For buffers, each pair of type and width uses one of the six combinations of
// layout and border, in rotation. Images use all six.
func (s tensorConfig) exists() bool {
	if s.storage == image {
		return s.width == 4 && (s.typ == tile.Half || s.typ == tile.Float)
	}
	return (int(s.typ)+slices.Index(tile.Widths(), s.width))%6 == 3*int(s.layout)+int(s.border)
}

// wide reports whether the vector has so many leftover widths that each kind of move needs a kernel of its own. Some
// compilers take minutes for all of them together.
func (s tensorConfig) wide() bool { return s.width > 4 }

// quickTransfers has a load and a store of each type that quickConfigs lacks.
var quickTransfers = func() (transfers bundle[transfer]) {
	for _, typ := range []tile.Type{tile.Int8, tile.Uint8, tile.Int16, tile.Uint32, tile.Uint64, tile.Double} {
		scalars := tensorConfig{buffer, typ, 1, layout(typ % 6 / 3), border(typ % 3)} // see exists
		transfers = append(transfers, transfer{scalars, move{op: tile.Load}}, transfer{scalars, move{op: tile.Store}})
	}
	return transfers
}()

func (p transfer) quick() bool {
	if quickTransfers.has(p) {
		return true
	}
	// A wide case has a kernel of its own, so take only one addressing for each width and direction.
	rotation := (p.width/8 + int(p.op-tile.Load)) % 3
	return slices.Contains(quickConfigs, p.tensorConfig) && (!p.wide() || int(p.rows) == rotation)
}

func (p transfer) program() string {
	if quickTransfers.has(p) {
		return "kernelwriter memory bundle"
	}
	if p.wide() {
		return fmt.Sprint("kernelwriter memory ", p.tensorConfig, p.op, p.rows)
	}
	return fmt.Sprint("kernelwriter memory ", p.tensorConfig)
}

// family returns the accesses that share p's kernel, in which an argument selects one of them. Each work-item moves one
// tile between the tensor under test and its own place in a tensor without gaps.
func (p transfer) family() family[move] {
	s := p.tensorConfig
	f := family[move]{name: p.program(), tensors: []tile.Argument{
		{Name: "places", Type: tile.Int32}, {Name: "dense", Type: s.typ},
		{Name: "from", Type: s.typ, Image: s.storage == image}, {Name: "to", Type: s.typ, Image: s.storage == image},
	}}
	for _, op := range []tile.Op{tile.Load, tile.Store} {
		for _, rows := range []addressing{plain, dilated, indirect} {
			for leftover := range s.leftovers() {
				if !s.wide() || op == p.op && rows == p.rows {
					f.members = append(f.members, move{op, rows, leftover})
				}
			}
		}
	}
	f.write = func(w *ckw.Writer, tensors []ckw.Tensor, c choice[move]) {
		ownPlace := ckw.At{Z: id(w, w.GlobalID, 0)}
		place := load(w, tensors[0], tile.Int32, moveHeight, 4, ownPlace)
		v := load(w, tensors[1], s.typ, moveHeight, s.width, ownPlace)
		c.each(func(m move) {
			at := ckw.At{X: place.At(0, 0), Y: place.At(0, 1), Z: place.At(0, 2), Batch: place.At(0, 3)}
			switch m.rows {
			case dilated:
				at.Dilation = apply(w, tile.Sub, place.At(1, 1), at.Y)
			case indirect:
				at.Y = place.View(0, 1, moveHeight, 1)
			}
			sampler := tile.Sampler{Layout: tile.Layout(s.layout), Y: tile.BorderY(s.border), Leftover: m.leftover}
			if m.leftover > 0 {
				sampler.X = tile.OverlappingMin
			}
			if m.op == tile.Load {
				w.Load(v, tensors[2], sampler, at)
			} else {
				w.Store(tensors[3], v, sampler, at)
			}
		})
		store(w, tensors[1], v, ownPlace)
	}
	return f
}

// runner returns a function that runs a move in the build that p shares.
func (p transfer) runner(t *harness.T) func(move, launch.Job) [][]byte {
	if !quickTransfers.has(p) {
		return p.family().runner(t)
	}
	kernelOf := func(p transfer) *tile.Program { return p.family().ownKernel(p.move) }
	run := quickTransfers.runner(t, p, t.Settings().Build, kernelOf)
	return func(_ move, j launch.Job) [][]byte { return run(j) } // a scalar has no leftover, so there is one move
}

// leftovers returns how many values move.leftover can take.
func (s tensorConfig) leftovers() int {
	if s.storage == image {
		return 1
	}
	return s.width
}

// guarded returns a tensor with gaps before it, after it, and between its rows and planes.
func (s tensorConfig) guarded(r *rand.Rand, dims ...int) tile.Tensor {
	if s.storage == image {
		dims[0] += 4 // a column of texels that no access reaches
		return tiledata.Filled(r, s.typ, dims...)
	}
	n, size := tile.NewTensor(s.typ, dims...), s.typ.Size()
	n.Strides[1] = (dims[0] + s.width + 1) * size
	n.Strides[2] = dims[1] * n.Strides[1]
	if tile.Layout(s.layout) == tile.Dim0Dim1Dim2 {
		n.Strides[2] += 2*n.Strides[1] + size
	}
	n.Strides[3] = dims[2]*n.Strides[2] + 2*n.Strides[1] + size
	n.Offset = 3*n.Strides[1] + size
	n.Data = make([]byte, n.Offset+dims[3]*n.Strides[3])
	return tiledata.Fill(r, s.typ, n)
}

// job returns the launch and the data for one move. The tensor "places" has (x, y, z, batch) for each row.
func (s tensorConfig) job(r *rand.Rand, m move) launch.Job {
	// With a border, two of the rows lie outside the tensor.
	first, height := 0, moveRows
	if tile.BorderY(s.border) != tile.NoBorderY {
		height -= 2
	}
	if tile.BorderY(s.border) == tile.SkipLessThanZero {
		first = -2
	}
	// A partial vector comes first in its row, so the later vectors start shift elements earlier.
	shift := (s.width - m.leftover) % s.width
	dims, planes := []int{moveBlocks*s.width - shift, height, 2, 2}, 2
	if tile.Layout(s.layout) == tile.Dim0Dim1xDim21 {
		dims[1], planes = height/2, 1
	}
	var places []tile.Value
	for n := range moveBlocks * planes * 2 {
		x, z, batch := max(0, n%moveBlocks*s.width-shift), n/moveBlocks%planes, n/moveBlocks/planes
		rowOrders := [...][]int{
			plain:    {0, 1, 2, 3, 4, 5, 6, 7},
			dilated:  {0, 3, 1, 4, 2, 6, 7, 5},
			indirect: r.Perm(moveRows),
		}
		for _, y := range rowOrders[m.rows] {
			for _, c := range []int{x, first + y, z, batch} {
				places = append(places, tile.Value{Int: uint64(c)})
			}
		}
	}
	items := len(places) / 4 / moveHeight
	return linearJob(items, 12,
		tensorOf(tile.Int32, places, 4, moveHeight, items),
		tiledata.Filled(r, s.typ, s.width, moveHeight, items),
		s.guarded(r, slices.Clone(dims)...),
		s.guarded(r, dims...))
}

// access checks loads and stores of tiles, from buffers and images, including at the borders of a tensor.
var access = harness.Test[transfer]{
	Name: "kernelwriter/memory",
	Rule: harness.OpenCLC("Vector Data Load and Store Functions; Image Read and Write Functions"),
	Params: harness.Combine(func(p *transfer) harness.Fields {
		return harness.Fields{
			harness.Vary("", &p.op, tile.Load, tile.Store),
			harness.Vary("storage", &p.storage, buffer, image),
			harness.Vary("type", &p.typ, tile.Types()[1:]...),
			harness.Vary("width", &p.width, tile.Widths()...),
			harness.Vary("layout", &p.layout, 0, 1),
			harness.Vary("border", &p.border, 0, 1, 2),
			harness.Vary("rows", &p.rows, plain, dilated, indirect),
		}
	}).Where(transfer.exists).QuickOnly(transfer.quick),
	Needs: func(p transfer) []harness.Need { return p.storage.needs(p.typ) },
	Covers: func(p transfer) []string {
		if p.op == tile.Store && p.storage == buffer && p.typ.Size() == 1 {
			return []string{"cl_khr_byte_addressable_store"}
		}
		return nil
	},
	Limits:  timeFactor,
	Program: transfer.program,
	Run: func(t *harness.T, p transfer) {
		f, run := p.family(), p.runner(t)
		for p.leftover = range p.leftovers() {
			t.Sub(fmt.Sprint("leftover=", p.leftover), func() {
				j := f.withOwnKernel(p.move, p.job(t.Rand(), p.move))
				launch.Compare(t, j, launch.Expect(t, j), run(p.move, j))
			})
		}
	},
}
