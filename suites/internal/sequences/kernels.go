package sequences

import (
	_ "embed"
	"errors"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/memory"
)

// This file launches the kernel steps of a sequence. Each kernel copies bytes or texels, and changes them by a key that
// is particular to the step.

var (
	// Bytes is the source of the kernel "move", which transforms each byte as [memory.Mix] does.
	//
	//go:embed bytes.cl
	Bytes string
	//go:embed texels.cl
	texels string
)

// kernelName tells which kernel a step runs. All the steps that name the same one share its cl_kernel.
type kernelName struct {
	function string
	context  *cl.Context
}

func (p *executor) kernelOf(step memory.Step) *cl.Kernel {
	name, source, options := kernelName{"move", p.contextOf(step)}, Bytes, ""
	if from := p.Object(step.From.Object).Kind; from.IsImage() {
		name.function, source, options = "load_"+string(from), texels, p.claims.texelOptions()
	}
	if to := p.Object(step.To.Object).Kind; to.IsImage() {
		name.function, source, options = "store_"+string(to), texels, p.claims.texelOptions()
	}
	if p.kernels[name] == nil {
		program := harness.Must(p.t.ProgramIn(name.context, source, options))
		p.kernels[name] = harness.Must(program.Kernel(name.function))
	}
	return p.kernels[name]
}

func (c Claims) texelOptions() (options string) {
	if c.Has[writesArrays] {
		options += " -D WRITES_ARRAYS"
	}
	if c.Has[writes3D] {
		options += " -D WRITES_3D"
	}
	return options
}

// launch enqueues a kernel and then changes its arguments, which must not affect the enqueued command.
func (p *executor) launch(step memory.Step) error {
	// Always use the same work-group size, because some drivers compile a kernel again for each.
	r := cl.Range{Global: step.Extent[:], Local: []int{1, 1, 1}}
	// The kernels take the buffer first and the image second, whichever of them is the source.
	first, second := step.To, step.From
	if p.Object(first.Object).Kind.IsImage() {
		first, second = second, first
	}
	args := []cl.KernelArg{
		cl.Value(uint32(step.Key())),
		p.objects[first.Object].argument(), cl.Value(int32(first.Origin[0])),
		p.objects[second.Object].argument(),
	}
	x, y, z := int32(second.Origin[0]), int32(second.Origin[1]), int32(second.Origin[2])
	if image := p.Object(second.Object); image.Kind.IsImage() {
		args = append(args, cl.Value(x, y, z, 0), cl.Value(int32(image.Unit()/4)))
	} else {
		args = append(args, cl.Value(x))
	}
	kernel := p.kernelOf(step)
	if err := kernel.Launch(r, args...); err != nil {
		return err
	}
	const key, buffer, offset = 0, 1, 2 // the indices of the kernel's arguments
	return errors.Join(
		kernel.SetArg(key, cl.Value(uint32(step.Key()+1))),
		kernel.SetArg(buffer, p.unusedBuffer),
		kernel.SetArg(offset, cl.Value[int32](0)),
	)
}

// prepareKernels builds all the kernels before any command waits for a user event.
func (p *executor) prepareKernels() {
	const unusedBufferSize = 4096
	for _, step := range p.Steps {
		if step.Op == memory.Kernel {
			p.kernelOf(step)
		}
	}
	if len(p.kernels) > 0 {
		p.unusedBuffer = harness.Must(p.context.NewBuffer(cl.MemReadWrite, unusedBufferSize, nil))
	}
}
