package sequences

import (
	"encoding/binary"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api"
	"clconform/internal/api/constants"
	"clconform/reference/memory"
)

// This file has the calls for a sequence's command-buffers: it creates them, records their commands, and updates their
// kernels.

type commandBuffer struct {
	*cl.CommandBuffer
	isFinalized bool
}

func (p *executor) createCommandBuffer(step memory.Step) {
	// Objects are released newest first, and a command-buffer need not keep its objects alive. So they must be older.
	for _, other := range p.Steps {
		if other.Into == step.ID || other.Op == memory.Update {
			p.make(other.From.Object)
			p.make(other.To.Object)
		}
	}
	var flags uint64
	if step.Mutable {
		flags |= constants.CommandBufferMutableKHR
	}
	if step.Reuse == memory.Simultaneous {
		flags |= constants.CommandBufferSimultaneousUseKHR
	}
	created := harness.Must(p.queues[step.Queue].NewCommandBuffer(flags))
	p.commandBuffers[step.ID] = &commandBuffer{CommandBuffer: created}
}

// finalized gives a command-buffer, and finalizes it if that has not been done yet.
func (p *executor) finalized(id memory.StepID) *commandBuffer {
	buffer := p.commandBuffers[id]
	if !buffer.isFinalized {
		harness.Do(buffer.Finalize())
		buffer.isFinalized = true
	}
	return buffer
}

func (p *executor) record(step memory.Step, result memory.Result) {
	var after []*cl.Recorded
	for _, id := range step.After {
		after = append(after, p.commands[id].recorded)
	}
	c := &command{host: slices.Clone(result.Give)}
	mutable := step.Op == memory.Kernel && p.Step(step.Into).Mutable
	c.recorded = harness.Must(p.commandBuffers[step.Into].Record(after, mutable, func() error {
		return p.enqueue(step, c)
	}))
	p.commands[step.ID] = c
	p.reuse(c.host, memory.Aligned) // the driver must have copied the pattern of a fill
}

// structArray is an array of C structs, which is filled field by field.
type structArray struct {
	cl.Block
	layout api.Struct
}

func newStructArray(name api.Type) *structArray { return &structArray{layout: api.StructNamed(name)} }

// grow adds an element of zeros. The other methods set the fields of that element.
func (s *structArray) grow() { s.Bytes = append(s.Bytes, make([]byte, s.layout.Size)...) }

func (s *structArray) length() int { return len(s.Bytes) / s.layout.Size }

func (s *structArray) offset(field string) int {
	return len(s.Bytes) - s.layout.Size + s.layout.Offset(field)
}

// setNumber writes four bytes, which on a little-endian host sets a size_t too.
func (s *structArray) setNumber(field string, n int) {
	binary.LittleEndian.PutUint32(s.Bytes[s.offset(field):], uint32(n))
}

func (s *structArray) setLink(field string, link cl.Link) {
	link.Offset = s.offset(field)
	s.Links = append(s.Links, link)
}

func linkTo[T cl.Number](values ...T) cl.Link { return cl.Link{Block: cl.Data(values).Block} }

// update calls clUpdateMutableCommandsKHR for one kernel.
func (p *executor) update(step memory.Step) {
	buffer := p.finalized(p.Step(step.Of).Into)
	config := newStructArray("cl_mutable_dispatch_config_khr")
	config.grow()
	config.setLink("command", cl.Link{Handle: p.commands[step.Of].recorded.Handle()})
	config.setNumber("work_dim", len(step.Extent))
	if step.To.Object != 0 {
		p.setUpdatedArguments(config, step)
	}
	if step.Extent != [3]int{} {
		config.setLink("global_work_size", linkTo(step.Extent[:]...))
	}
	if step.GlobalOffset != 0 {
		config.setLink("global_work_offset", linkTo(step.GlobalOffset, 0, 0))
	}
	types := cl.Data([]uint32{constants.StructureTypeMutableDispatchConfigKHR})
	configs := cl.Pointer(cl.Pointers(cl.Link{Block: &config.Block}))
	harness.Do(p.call("clUpdateMutableCommandsKHR", cl.Object(buffer.Handle), cl.Int(1), types, configs))
}

func (p *executor) setUpdatedArguments(config *structArray, step memory.Step) {
	values, pointers := newStructArray("cl_mutable_dispatch_arg_khr"), newStructArray("cl_mutable_dispatch_arg_khr")
	add := func(list *structArray, index, size int, value cl.Link) {
		list.grow()
		list.setNumber("arg_index", index)
		list.setNumber("arg_size", size)
		list.setLink("arg_value", value)
	}
	add(values, keyArgument, 4, linkTo(uint32(step.Key())))
	for _, argument := range bufferArguments(step) {
		if o := p.objects[argument.place.Object]; o.mem == nil {
			add(pointers, argument.index, 0, cl.Link{Handle: o.address})
		} else {
			add(values, argument.index, 8, cl.Link{Block: cl.Pointers(cl.Link{Handle: o.mem.Handle})})
		}
		add(values, argument.index+1, 4, linkTo(int32(argument.place.Origin[0])))
	}
	config.setNumber("num_args", values.length())
	config.setLink("arg_list", cl.Link{Block: &values.Block})
	if pointers.length() > 0 {
		config.setNumber("num_svm_args", pointers.length())
		config.setLink("arg_svm_list", cl.Link{Block: &pointers.Block})
	}
}
