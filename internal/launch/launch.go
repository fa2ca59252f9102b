package launch

import (
	"bytes"
	"fmt"
	"slices"

	"clconform/ckw"
	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/texel"
	"clconform/reference/tile"
)

// Job is a program with one launch of it.
type Job struct {
	Program *tile.Program
	tile.Launch
	// Explain, if set, tells in a failure's message what an element of a tensor was computed from.
	Explain func(tensor, index int) string `json:"-"`
}

// Mode is a way to turn source into a program.
type Mode uint8

// The modes.
const (
	Optimised   Mode = iota
	Unoptimised      // with -cl-opt-disable
	Reloaded         // optimised, then made anew from the program's binary
)

// Modes returns every mode.
func Modes() []Mode { return []Mode{Optimised, Unoptimised, Reloaded} }

func (m Mode) String() string { return [...]string{"optimised", "unoptimised", "reloaded"}[m] }

// Build makes a program, from the worker's cache as far as it can.
func Build(t *harness.T, source string, m Mode) (*cl.Program, error) {
	if m == Unoptimised {
		return t.Program(source, "-cl-opt-disable")
	}
	program, err := t.Program(source, "")
	if err != nil || m == Optimised {
		return program, err
	}
	binary, err := program.Binary()
	if err != nil {
		return nil, err
	}
	return t.CL().BuildBinary(binary, "")
}

// Arguments returns a kernel's arguments, given the shape and the memory of each
// tensor. It does not look at the tensors' Data.
func Arguments(k *ckw.Kernel, tensors []tile.Tensor, memory []*cl.Mem) []cl.KernelArg {
	args := make([]cl.KernelArg, len(k.Arguments))
	for i, a := range k.Arguments {
		if a.Memory {
			args[i] = memory[a.Tensor]
		} else {
			args[i] = cl.Value(int32(tensors[a.Tensor].Component(a.Component)))
		}
	}
	return args
}

func imageBox(n tile.Tensor) cl.Box {
	return cl.Box{Region: [3]int{n.Dims[0] / 4, n.Dims[1] * n.Dims[2] * n.Dims[3] * n.Dims[4], 1}}
}

func upload(t *harness.T, a tile.Argument, n tile.Tensor, stored bool) *cl.Mem {
	if !a.Image {
		return t.Buffer(n.Data)
	}
	format, access := cl.Format{Order: uint32(texel.RGBA), Type: uint32(texel.Float)}, cl.MemReadOnly
	if a.Type == tile.Half {
		format.Type = uint32(texel.HalfFloat)
	}
	if stored {
		access = cl.MemWriteOnly
	}
	size := imageBox(n).Region
	shape := &cl.ImageDesc{Kind: cl.MemObjectImage2D, Width: size[0], Height: size[1]}
	return harness.Must(t.CL().NewImage(access|cl.MemCopyHostPtr, &format, shape, n.Data))
}

// unread fills the host's memory before a read, since zeros may well be the right result.
const unread = 0xa5

// Execute runs a job's kernel, which program holds. It returns the data of each
// tensor that the kernel has a store for, and nil for the others.
func Execute(t *harness.T, program *cl.Program, k *ckw.Kernel, j Job) [][]byte {
	kernel := harness.Must(program.Kernel(k.Name))
	requireGroup(t, kernel, j.Local)
	seen, memory := make([][]byte, len(j.Tensors)), make([]*cl.Mem, len(j.Tensors))
	for s := range j.Program.Statements() {
		if s.Op == tile.Store && seen[s.Tensor] == nil {
			seen[s.Tensor] = bytes.Repeat([]byte{unread}, len(j.Tensors[s.Tensor].Data))
		}
	}
	for _, a := range k.Arguments {
		if i := a.Tensor; a.Memory {
			memory[i] = upload(t, j.Program.Tensors[i], j.Tensors[i], seen[i] != nil)
		}
	}
	harness.Do(kernel.Launch(cl.Range{Global: j.Global[:], Local: j.Local[:]}, Arguments(k, j.Tensors, memory)...))
	for i, data := range seen {
		if data != nil && j.Program.Tensors[i].Image {
			harness.Do(memory[i].ReadImage(imageBox(j.Tensors[i]), 0, 0, data))
		} else if data != nil {
			harness.Do(memory[i].Read(0, data))
		}
	}
	return seen
}

func requireGroup(t *harness.T, kernel *cl.Kernel, local [3]int) {
	limits := cl.View[int](harness.Must(t.Device().Info(cl.DeviceMaxWorkItemSizes)))
	fits := local[0]*local[1]*local[2] <= harness.Must(kernel.WorkGroupInfo(cl.KernelWorkGroupSize))
	if !fits || slices.ContainsFunc([]int{0, 1, 2}, func(d int) bool { return local[d] > limits[d] }) {
		t.Skip(fmt.Sprintf("work-groups of %dx%dx%d for this kernel", local[0], local[1], local[2]))
	}
}
