package kernelwriter

import (
	"fmt"
	"math"
	"math/rand/v2"

	"clconform/ckw"
	"clconform/harness"
	"clconform/internal/launch"
	"clconform/reference/numeric"
	"clconform/reference/tile"
	"clconform/suites/internal/tiledata"
)

// This file tests whole neural-network operators. The kernel writer (package ckw) generates each kernel from tiles,
// which are small matrices whose rows are OpenCL vectors. The output is compared with that of plain Go loops.

// layer is a neural-network operator on tensors of (channel, x, y, batch), written
// twice: with the kernel writer and as plain loops. The data are small whole numbers,
// so every sum is exact in any order, in half as in float.
type layer struct {
	name string
	// shapes gives the dimensions of the two inputs and the output, for a channel count.
	shapes func(channels int) [3][4]int
	// write computes a tile of the output at k.at.
	write func(k kernel, sum ckw.Tile)
	// loops computes one element of the output. Inputs read as NaN outside their bounds.
	loops func(in, second func(at ...int) float64, c, x, y, batch int) float64
}

func (l layer) String() string { return l.name }

// kernel is a layer being written. Each work-item computes tileRows by tileWidth outputs.
type kernel struct {
	*ckw.Writer
	typ        tile.Type
	in, second ckw.Tensor   // the input, and the layer's other operand, such as weights or a bias
	channels   tile.Sampler // handles the partial vector of a tensor that has the output's number of channels
	at         ckw.At       // the position of the work-item's tile in the output
}

const (
	tileRows, tileWidth = 2, 4
	depth               = 12 // the channels that a product sums over
	dilation            = 2
)

func (k kernel) number(x float64) ckw.Tile { return ckw.Scalar(k.Writer, k.typ, x) }

func (k kernel) plus(a, b ckw.Tile) ckw.Tile { return apply(k.Writer, tile.Add, a, b) }

// load reads rows as zero where they lie outside the tensor on the given side.
func (k kernel) load(from ckw.Tensor, s tile.Sampler, side tile.BorderY, height int, at ckw.At) ckw.Tile {
	v := k.Tile("loaded", k.typ, height, tileWidth)
	k.Assign(v, k.number(0))
	s.Y = side
	k.Load(v, from, s, at)
	return v
}

// multiply adds a matrix product to sum: the rows of the first input at the given position, times plane z of the
// weights.
func (k kernel) multiply(sum ckw.Tile, side tile.BorderY, at ckw.At, z ckw.Tile) {
	forLoop(k.Writer, k.in.Component(tile.Dim0), tileWidth, func(c ckw.Tile) {
		at.X = c
		k.MatMul(sum, k.load(k.in, tile.Sampler{Layout: tile.Dim0Dim1xDim21}, side, tileRows, at),
			k.load(k.second, tile.Sampler{}, tile.ClampToBorderMaxOnly, tileWidth, ckw.At{X: c, Y: k.at.X, Z: z}))
	})
}

func orZero(x float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	return x
}

var layers = []layer{
	{
		"add_relu6",
		func(c int) [3][4]int { return [3][4]int{{c, 7, 3, 2}, {c, 1, 3, 1}, {c, 7, 3, 2}} },
		func(k kernel, sum ckw.Tile) {
			bias := k.load(k.second, k.channels, tile.NoBorderY, 1, ckw.At{X: k.at.X, Z: k.at.Z})
			k.Apply(sum, tile.Add, k.load(k.in, k.channels, tile.ClampToBorderMaxOnly, tileRows, k.at), bias)
			k.Apply(sum, tile.Clamp, sum, k.number(0), k.number(6))
		},
		func(in, bias func(...int) float64, c, x, y, n int) float64 {
			return min(max(in(c, x, y, n)+bias(c, 0, y), 0), 6)
		},
	},
	{
		"matmul",
		func(c int) [3][4]int { return [3][4]int{{depth, 9, 1, 2}, {depth, c, 2, 1}, {c, 9, 1, 2}} },
		func(k kernel, sum ckw.Tile) { k.multiply(sum, tile.ClampToBorderMaxOnly, k.at, k.at.Batch) },
		func(a, b func(...int) float64, c, x, _, n int) (sum float64) {
			for i := range depth {
				sum += a(i, x, 0, n) * b(i, c, n)
			}
			return sum
		},
	},
	{
		"depthwise_dilated", // 3x3, padded after the last column
		func(c int) [3][4]int { return [3][4]int{{c, 7, 8, 2}, {c, 3, 3, 1}, {c, 7, 4, 2}} },
		func(k kernel, sum ckw.Tile) {
			forLoop(k.Writer, k.Int(3), 1, func(j ckw.Tile) {
				weights := k.load(k.second, k.channels, tile.NoBorderY, 3, ckw.At{X: k.at.X, Z: j})
				at := k.at
				at.Z, at.Dilation = k.plus(at.Z, apply(k.Writer, tile.Mul, j, k.Int(dilation))), k.Int(dilation)
				for r := range tileRows {
					at.Y = k.plus(k.at.Y, k.Int(r))
					inputs := k.load(k.in, k.channels, tile.ClampToBorderMaxOnly, 3, at)
					products := apply(k.Writer, tile.Mul, inputs, weights)
					for i := range 3 {
						k.Apply(sum.Row(r), tile.Add, sum.Row(r), products.Row(i))
					}
				}
			})
		},
		func(in, weights func(...int) float64, c, x, y, n int) (sum float64) {
			for tap := range 9 {
				sum += orZero(in(c, x+tap%3*dilation, y+tap/3*dilation, n)) * weights(c, tap%3, tap/3)
			}
			return sum
		},
	},
	{
		"convolution_indirect", // 3x3, padded all round
		func(c int) [3][4]int { return [3][4]int{{depth, 5, 4, 2}, {depth, c, 9, 1}, {c, 5, 4, 2}} },
		func(k kernel, sum ckw.Tile) {
			width, height, one := k.in.Component(tile.Dim1), k.in.Component(tile.Dim2), k.Int(1)
			forLoop(k.Writer, k.Int(9), 1, func(tap ckw.Tile) {
				left := k.plus(ckw.Constant(k.Writer, tile.Int32, []int{-1}, []int{0}), k.at.Y)
				x := k.plus(left, apply(k.Writer, tile.Mod, tap, k.Int(3)))
				y := k.plus(apply(k.Writer, tile.Sub, k.at.Z, one), apply(k.Writer, tile.Div, tap, k.Int(3)))
				rows := k.plus(x, apply(k.Writer, tile.Mul, y, width))
				for _, bound := range [][2]ckw.Tile{{x, width}, {y, height}} {
					before := apply(k.Writer, tile.Less, bound[0], k.Int(0))
					after := apply(k.Writer, tile.GreaterEqual, bound[0], bound[1])
					outside := apply(k.Writer, tile.Or, before, after)
					k.Apply(rows, tile.Select, outside, k.Int(-1), rows)
				}
				k.multiply(sum, tile.SkipLessThanZero, ckw.At{Y: rows, Batch: k.at.Batch}, tap)
			})
		},
		func(in, weights func(...int) float64, c, x, y, n int) (sum float64) {
			for tap := range 9 {
				for i := range depth {
					sum += orZero(in(i, x+tap%3-1, y+tap/3-1, n)) * weights(i, c, tap)
				}
			}
			return sum
		},
	},
	pooling("max_pool", tile.Max, -8, 1, math.Max),
	pooling("average_pool", tile.Add, 0, 0.25, func(a, b float64) float64 { return a + b }),
}

// pooling reduces windows of 2x2, at a stride of 2.
func pooling(name string, op tile.Op, start, scale float64, reduce func(a, b float64) float64) layer {
	return layer{
		name,
		func(c int) [3][4]int { return [3][4]int{{c, 10, 6, 2}, {4, 1, 1, 1}, {c, 5, 3, 2}} },
		func(k kernel, sum ckw.Tile) {
			k.Assign(sum, k.number(start))
			two := k.Int(2)
			forLoop(k.Writer, two, 1, func(j ckw.Tile) {
				forLoop(k.Writer, two, 1, func(i ckw.Tile) {
					at := k.at
					at.Y = k.plus(apply(k.Writer, tile.Mul, at.Y, two), i)
					at.Z = k.plus(apply(k.Writer, tile.Mul, at.Z, two), j)
					at.Dilation = two
					k.Apply(sum, op, sum, k.load(k.in, k.channels, tile.ClampToBorderMaxOnly, tileRows, at))
				})
			})
			k.Apply(sum, tile.Mul, sum, k.number(scale))
		},
		func(in, _ func(...int) float64, c, x, y, n int) float64 {
			top := reduce(in(c, 2*x, 2*y, n), in(c, 2*x+1, 2*y, n))
			bottom := reduce(in(c, 2*x, 2*y+1, n), in(c, 2*x+1, 2*y+1, n))
			return scale * reduce(top, bottom)
		},
	}
}

// network is one case.
type network struct {
	layer    layer
	typ      tile.Type
	storage  storage
	channels int
}

// job writes the layer's kernel, and makes its range and its random inputs.
func (n network) job(r *rand.Rand) (launch.Job, error) {
	w, shapes := ckw.New(n.layer.name), n.layer.shapes(n.channels)
	declare := w.Buffer
	if n.storage == image {
		declare = w.Image
	}
	k := kernel{Writer: w, typ: n.typ, in: declare("in", n.typ), second: declare("second", n.typ)}
	out := declare("out", n.typ)
	k.channels = tile.Sampler{X: tile.OverlappingMin, Leftover: n.channels % tileWidth}
	// If the channels do not fill whole tiles, the first tile is the partial one, and the others start earlier.
	overlap := (tileWidth - k.channels.Leftover) % tileWidth
	x := k.plus(apply(w, tile.Mul, id(w, w.GlobalID, 0), w.Int(tileWidth)), w.Int(-overlap))
	plane, planes := id(w, w.GlobalID, 2), out.Component(tile.Dim2)
	k.at = ckw.At{
		X: apply(w, tile.Max, x, w.Int(0)), Y: apply(w, tile.Mul, id(w, w.GlobalID, 1), w.Int(tileRows)),
		Z: apply(w, tile.Mod, plane, planes), Batch: apply(w, tile.Div, plane, planes),
	}
	sum := w.Tile("sum", n.typ, tileRows, tileWidth)
	w.Assign(sum, k.number(0))
	n.layer.write(k, sum)
	k.channels.Y = tile.ClampToBorderMaxOnly
	w.Store(out, sum, k.channels, k.at)

	size := shapes[2]
	tilesAcross, tilesDown := (size[0]+tileWidth-1)/tileWidth, (size[1]+tileRows-1)/tileRows
	l := tile.Launch{Global: [3]int{tilesAcross, tilesDown, size[2] * size[3]}}
	l.Local = [3]int{l.Global[0], l.Global[1], 1}
	for _, shape := range shapes[:2] {
		in := tile.NewTensor(n.typ, shape[:]...)
		for i := range len(in.Data) / n.typ.Size() {
			n.typ.Put(in.Data, i, tiledata.Nearest(n.typ, float64(r.IntN(9)-4)))
		}
		l.Tensors = append(l.Tensors, in)
	}
	l.Tensors = append(l.Tensors, tiledata.Blank(n.typ, size[:]...))
	p, err := w.Program()
	return launch.Job{Program: p, Launch: l}, err
}

// byLoops returns the job's result without the interpreter.
func (n network) byLoops(j launch.Job) *tile.Result {
	reader := func(in tile.Tensor) func(...int) float64 {
		return func(at ...int) float64 {
			for d, c := range at {
				if c < 0 || c >= in.Dims[d] {
					return math.NaN()
				}
			}
			return n.typ.Get(in.Data, in.Index(at...)).Float.Lo
		}
	}
	d := j.Tensors[2].Dims
	values, written := make([]tile.Value, d[0]*d[1]*d[2]*d[3]), make([]bool, d[0]*d[1]*d[2]*d[3])
	for i := range values {
		channel, column, row, batch := i%d[0], i/d[0]%d[1], i/d[0]/d[1]%d[2], i/d[0]/d[1]/d[2]
		x := n.layer.loops(reader(j.Tensors[0]), reader(j.Tensors[1]), channel, column, row, batch)
		values[i].Float, written[i] = numeric.Exactly(x), true
		if x == 0 {
			// Accept a zero of either sign.
			values[i].Float = numeric.Exactly(x).Hull(numeric.Exactly(-x))
		}
	}
	return &tile.Result{Tensors: [][]tile.Value{2: values}, Written: [][]bool{2: written}}
}

// quickChannels has the layers of the quick profile, each with its number of channels. The other layers add only
// operations that cheaper cases check.
var quickChannels = map[string]int{"add_relu6": 20, "matmul": 3, "convolution_indirect": 14}

// quick takes those layers on float, and the cheapest on half too. They use images where the channels allow it.
func (n network) quick() bool {
	return n.channels == quickChannels[n.layer.name] && (n.storage == image) == (n.channels%tileWidth == 0) &&
		(n.typ == tile.Float || n.layer.name == "add_relu6")
}

// operator checks each layer, on buffers and on images.
var operator = harness.Test[network]{
	Name: "kernelwriter/operator",
	Rule: harness.OpenCLC("The OpenCL C Programming Language"),
	// QuickOnly selects the cases of the quick profile.
	Params: harness.Combine(func(n *network) harness.Fields {
		return harness.Fields{
			harness.Vary("", &n.layer, layers...),
			harness.Vary("type", &n.typ, tile.Float, tile.Half),
			harness.Vary("storage", &n.storage, buffer, image),
			harness.Vary("channels", &n.channels, 3, 9, 14, 20),
		}
	}).Where(func(n network) bool { return n.storage == buffer || n.channels%tileWidth == 0 }).
		QuickOnly(network.quick),
	Needs:   func(n network) []harness.Need { return n.storage.needs(n.typ) },
	Program: func(n network) string { return fmt.Sprint("kernelwriter ", n.layer, n.typ, n.storage, n.channels) },
	Run: func(t *harness.T, n network) {
		job := harness.Must(n.job(t.Rand()))
		launch.Compare(t, job, n.byLoops(job), launch.Run(t, job, t.Settings().Build))
	},
}
