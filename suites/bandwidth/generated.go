package bandwidth

import (
	_ "embed"

	"clconform/ckw"
	"clconform/harness"
	"clconform/harness/bench"
	"clconform/harness/cl"
	"clconform/internal/launch"
	"clconform/reference/tile"
)

//go:embed generated.cl
var byHandSource string

type (
	author        string
	generatedCase struct {
		op     operation
		author author
	}
)

const (
	opClampSum operation = "clamp_sum"

	byWriter author = "ckw"
	byHand   author = "hand"
)

// ceiling is the upper limit of the kernel clamp_sum.
const ceiling = 0xc000_0000

// write generates the kernels of generated.cl with the kernel writer. The output is its first argument.
func write(op operation) (*ckw.Kernel, error) {
	w := ckw.New(string(op))
	out, a := w.Buffer("out", tile.Uint32), w.Buffer("a", tile.Uint32)
	y, v := w.Tile("y", tile.Int32, 1, 1), w.Tile("v", tile.Uint32, 1, 4)
	w.GlobalID(y, 0)
	w.Load(v, a, tile.Sampler{}, ckw.At{Y: y})
	if op == opClampSum {
		u := w.Tile("u", tile.Uint32, 1, 4)
		w.Load(u, w.Buffer("b", tile.Uint32), tile.Sampler{}, ckw.At{Y: y})
		w.Apply(v, tile.Add, v, u)
		w.Apply(v, tile.Min, v, ckw.Scalar(w, tile.Uint32, ceiling))
	}
	w.Store(out, v, tile.Sampler{}, ckw.At{Y: y})
	return w.Emit()
}

// generated compares the speed of kernels from the kernel writer (package ckw) with that of equal kernels written by
// hand.
var generated = harness.Test[generatedCase]{
	Name: "bandwidth/generated",
	Rule: kernelRule,
	Params: harness.Combine(func(p *generatedCase) harness.Fields {
		return harness.Fields{
			harness.Vary("", &p.op, opCopy, opClampSum),
			harness.Vary("by", &p.author, byWriter, byHand),
		}
	}),
	Run: func(t *harness.T, p generatedCase) {
		size := min(bufferSize(t, footprint(t), 2), 1<<30) // the writer's offsets are ints
		a := newRandomData(t)
		want, memory := a, []*cl.Mem{newBuffer(t, size), a.upload(t, size)}
		if p.op == opClampSum {
			b := newRandomData(t)
			want = a.combine(b, func(x, y uint32) uint32 { return min(x+y, ceiling) })
			memory = append(memory, b.upload(t, size))
		}
		source, name, args := byHandSource, string(p.op), make([]cl.KernelArg, len(memory))
		for i, buffer := range memory {
			args[i] = buffer
		}
		if p.author == byWriter {
			k := harness.Must(write(p.op))
			rows := tile.Tensor{Dims: [5]int{4, size / 16, 1, 1, 1}, Strides: [5]int{4, 16, size, size, size}}
			source, name, args = k.Source, k.Name, launch.Arguments(k, []tile.Tensor{rows, rows, rows}, memory)
		}
		kernel := t.Kernel(source, "", name)
		bench.Measure(t, withOutputCheck(t, bench.Work{
			Bytes: len(memory) * size,
			Space: bench.Space{
				Key: source, Default: bench.Launch{Local: []int{256}}, Extent: []int{size / 16},
				Kernel: singleKernel(kernel),
			},
			Run: func(l bench.Launch) error {
				return kernel.Launch(cl.Range{Global: []int{size / 16}, Local: l.Local}, args...)
			},
		}, memory[0], size, want.stream))
	},
}
