package sequences

import (
	_ "embed"
	"errors"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/memory"
)

// This file launches the kernel steps of a sequence. Each kernel copies bytes or texels. All but those of pipes change
// them by a key, a number that is particular to the step.

var (
	// Bytes is the source of the kernel "move", which transforms each byte as [memory.Mix] does.
	//
	//go:embed bytes.cl
	Bytes string
	//go:embed texels.cl
	texels string
	//go:embed indirect.cl
	indirectSource string
	//go:embed pipes.cl
	pipesSource string
)

// The indices of the arguments of "move". The offset into each buffer is the argument after that buffer.
const (
	keyArgument, targetArgument, sourceArgument = 0, 1, 3
	argumentCount                               = 5
)

// placeArgument is a buffer argument, together with the offset that follows it.
type placeArgument struct {
	index int
	place memory.Place
}

func bufferArguments(step memory.Step) []placeArgument {
	return []placeArgument{{targetArgument, step.To}, {sourceArgument, step.From}}
}

func (p *executor) setPlace(kernel *cl.Kernel, a placeArgument) {
	harness.Do(p.setMemory(kernel, a.index, a.place.Object))
	harness.Do(kernel.SetArg(a.index+1, cl.Value(int32(a.place.Origin[0]))))
}

// rangeOf always gives the same work-group size, because some drivers compile a kernel again for each.
func rangeOf(step memory.Step) cl.Range {
	return cl.Range{Global: step.Extent[:], Local: []int{1, 1, 1}}
}

// programOf builds a source once. A program in a sequence's own context must not outlive the sequence, so it does not
// go into the harness's cache.
func (p *executor) programOf(context *cl.Context, source, options string) *cl.Program {
	if !p.ownsContext {
		return harness.Must(p.t.ProgramIn(context, source, options))
	}
	if p.ownPrograms[source] == nil {
		p.ownPrograms[source] = harness.Must(context.Build(source, p.t.BuildOptions(options)))
	}
	return p.ownPrograms[source]
}

// kernelName tells which kernel a step runs. All the steps that name the same one share its cl_kernel.
type kernelName struct {
	function string
	context  *cl.Context
}

func (p *executor) kernelOf(step memory.Step) *cl.Kernel {
	name, source, options := kernelName{"move", p.contextOf(step)}, Bytes, ""
	switch from, to := p.Object(step.From.Object).Kind, p.Object(step.To.Object).Kind; {
	case step.Children != memory.NoChildren:
		name.function, source, options = parentFunction(step), parentsSource, p.context.Device.Language()
	case from.IsImage():
		name.function, source, options = "load_"+string(from), texels, p.claims.texelOptions()
	case to.IsImage():
		name.function, source, options = "store_"+string(to), texels, p.claims.texelOptions()
	case from == memory.Pipe:
		name.function, source, options = "read_packets", pipesSource, p.context.Device.Language()
	case to == memory.Pipe:
		name.function, source, options = "write_packets", pipesSource, p.context.Device.Language()
	}
	if p.kernels[name] == nil {
		p.kernels[name] = harness.Must(p.programOf(name.context, source, options).Kernel(name.function))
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
	// The kernels take the buffer first and the image second, whichever of them is the source.
	first, second := step.To, step.From
	if p.Object(first.Object).Kind.IsImage() {
		first, second = second, first
	}
	kernel := p.kernelOf(step)
	harness.Do(kernel.SetArg(keyArgument, cl.Value(uint32(step.Key()))))
	p.setPlace(kernel, placeArgument{targetArgument, first})
	if image := p.Object(second.Object); image.Kind.IsImage() {
		x, y, z := int32(second.Origin[0]), int32(second.Origin[1]), int32(second.Origin[2])
		harness.Do(p.setMemory(kernel, sourceArgument, second.Object))
		harness.Do(kernel.SetArg(sourceArgument+1, cl.Value(x, y, z, 0)))
		harness.Do(kernel.SetArg(sourceArgument+2, cl.Value(int32(image.Unit()/4)))) // the size of a channel
	} else {
		p.setPlace(kernel, placeArgument{sourceArgument, second})
	}
	if err := kernel.Launch(rangeOf(step)); err != nil {
		return err
	}
	return errors.Join(
		kernel.SetArg(keyArgument, cl.Value(uint32(step.Key()+1))),
		kernel.SetArg(targetArgument, p.unusedBuffer),
		kernel.SetArg(targetArgument+1, cl.Value[int32](0)),
	)
}

// launchOnPipe launches a kernel of pipes.cl.
func (p *executor) launchOnPipe(step memory.Step) error {
	const pipeArgument, bufferArgument, countArgument = 0, 1, 3
	pipe, buffer := step.To, step.From
	if step.Op == memory.ReadPipe {
		pipe, buffer = buffer, pipe
	}
	kernel := p.kernelOf(step)
	harness.Do(p.setMemory(kernel, pipeArgument, pipe.Object))
	p.setPlace(kernel, placeArgument{bufferArgument, buffer})
	harness.Do(kernel.SetArg(countArgument, cl.Value(int32(step.Extent[0]))))
	return kernel.Launch(cl.Range{Global: []int{1}, Local: []int{1}})
}

// prepareKernels builds all the kernels before any command waits for a user event.
func (p *executor) prepareKernels() {
	const unusedBufferSize = 4096
	for _, step := range p.Steps {
		switch {
		case step.Indirect:
			p.programOf(p.context, indirectSource, "")
		case step.Op == memory.Kernel && step.Using == 0, step.Op == memory.WritePipe, step.Op == memory.ReadPipe:
			p.kernelOf(step)
		}
	}
	if len(p.kernels) > 0 {
		p.unusedBuffer = harness.Must(p.context.NewBuffer(cl.MemReadWrite, unusedBufferSize, nil))
	}
}
