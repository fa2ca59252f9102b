package launch

import (
	"bytes"

	"clconform/ckw"
	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/texel"
	"clconform/reference/tile"
)

// Job is a generated kernel with one launch of it. The kernel's data are tensors, most in a buffer or an image.
type Job struct {
	Program *tile.Program
	tile.Launch
	Style ckw.Style `json:",omitzero"` // how the kernel's source is spelled
	// SYCL, if set, makes it a SYCL kernel that gets its tensors in this way.
	SYCL *ckw.Memory `json:",omitzero"`
	// Explain, if set, tells in a failure's message what an element of a tensor was computed from.
	Explain func(tensor, index int) string `json:"-"`
}

// Emit returns the job's kernel as OpenCL C, or as SYCL.
func (j Job) Emit() (*ckw.Kernel, error) {
	if j.SYCL != nil {
		return j.Style.EmitSYCL(j.Program, *j.SYCL)
	}
	return j.Style.Emit(j.Program)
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

// imageBox gives the 2D image that holds a tensor. Four elements along x form one RGBA texel, and the other dimensions
// are stacked as rows.
func imageBox(n tile.Tensor) cl.Box {
	return cl.Box{Region: [3]int{n.Dims[0] / 4, n.Dims[1] * n.Dims[2] * n.Dims[3] * n.Dims[4], 1}}
}

func upload(t *harness.T, a tile.Argument, n tile.Tensor, isOutput bool) *cl.Mem {
	if !a.Image {
		return t.Buffer(n.Data)
	}
	format, access := cl.Format{Order: uint32(texel.RGBA), Type: uint32(texel.Float)}, cl.MemReadOnly
	if a.Type == tile.Half {
		format.Type = uint32(texel.HalfFloat)
	}
	if isOutput {
		access = cl.MemWriteOnly
	}
	size := imageBox(n).Region
	shape := &cl.ImageDesc{Kind: cl.MemObjectImage2D, Width: size[0], Height: size[1]}
	return harness.Must(t.CL().NewImage(access|cl.MemCopyHostPtr, &format, shape, n.Data))
}

// unread fills the host's memory before a read, since zeros may well be the right result.
const unread = 0xa5

// Execute runs a job's kernel, which program holds. It returns the data of each
// tensor that the kernel can change, and nil for the others.
func Execute(t *harness.T, program *cl.Program, k *ckw.Kernel, j Job) [][]byte {
	kernel := harness.Must(program.Kernel(k.Name))
	t.RequireGroup(kernel, j.Local[:]...)
	seen, memory := make([][]byte, len(j.Tensors)), make([]*cl.Mem, len(j.Tensors))
	for i, isOutput := range j.Program.Outputs() {
		if isOutput {
			seen[i] = bytes.Repeat([]byte{unread}, len(j.Tensors[i].Data))
		}
	}
	args := Arguments(k, j.Tensors, memory)
	for number, a := range k.Arguments {
		i, passed := a.Tensor, j.Program.PassedAs(a.Tensor)
		switch {
		case !a.Memory:
		case passed != nil && passed.Space == tile.PrivateSpace:
			args[number] = cl.Value(j.Tensors[i].Data...)
		case passed != nil && passed.Space == tile.LocalSpace:
			args[number] = cl.Local(len(j.Tensors[i].Data))
		default:
			memory[i] = upload(t, j.Program.Tensors[i], j.Tensors[i], seen[i] != nil)
			args[number] = memory[i]
		}
	}
	r := cl.Range{Global: j.Global[:], Local: j.Local[:]}
	if j.Program.Offset != [3]int{} {
		r.Offset = j.Program.Offset[:]
	}
	harness.Do(kernel.Launch(r, args...))
	for i, data := range seen {
		if data != nil && j.Program.Tensors[i].Image {
			harness.Do(memory[i].ReadImage(imageBox(j.Tensors[i]), 0, 0, data))
		} else if data != nil {
			harness.Do(memory[i].Read(0, data))
		}
	}
	return seen
}
