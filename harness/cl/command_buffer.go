package cl

import (
	"fmt"
	"slices"
	"strings"
)

// CommandBuffer is a cl_command_buffer_khr. Its calls have the prototypes of cl_khr_command_buffer 0.9.5 and later.
type CommandBuffer struct {
	*object
	queue *Queue // the queue that it was created with
}

// NewCommandBuffer is clCreateCommandBufferKHR. flags is the value of CL_COMMAND_BUFFER_FLAGS_KHR.
func (q *Queue) NewCommandBuffer(flags uint64) (*CommandBuffer, error) {
	const flagsProperty = 0x1293 // CL_COMMAND_BUFFER_FLAGS_KHR
	properties := null
	if flags != 0 {
		properties = Data([]uint64{flagsProperty, flags, 0})
	}
	o, err := q.context.create("clReleaseCommandBufferKHR", &Call{
		Func: "clCreateCommandBufferKHR",
		Args: []Arg{Int(1), Pointer(Pointers(Link{Handle: q.Handle})), properties},
	})
	if err != nil {
		return nil, err
	}
	return &CommandBuffer{o, q}, nil
}

// Recorded is a command in a command-buffer.
type Recorded struct {
	syncPoint []byte   // the driver stores a cl_sync_point_khr here
	handle    []uint64 // the driver stores a cl_mutable_command_khr here; nil if none was asked for
}

// Handle is the cl_mutable_command_khr of a command that was recorded as mutable.
func (r *Recorded) Handle() Handle { return Handle(r.handle[0]) }

// recording is the state of one call to CommandBuffer.Record.
type recording struct {
	buffer  *CommandBuffer
	after   []*Recorded
	command *Recorded
}

const syncPointSize = 4

// Record calls enqueue, which makes one copy, fill, barrier or kernel launch by any method of this package. That
// command is recorded, and not queued. It waits for the sync-points of the commands in after. Only a launch can be
// mutable.
func (b *CommandBuffer) Record(after []*Recorded, mutable bool, enqueue func() error) (*Recorded, error) {
	command := &Recorded{syncPoint: make([]byte, syncPointSize)}
	if mutable {
		command.handle = make([]uint64, 1)
	}
	b.context.recording = &recording{b, after, command}
	defer func() { b.context.recording = nil }()
	return command, enqueue()
}

// record makes the clCommand call that corresponds to a clEnqueue call. Both take the same arguments of their own.
func (r *recording) record(call *Call) error {
	c := r.buffer.context
	f := Func(strings.Replace(string(call.Func), "clEnqueue", "clCommand", 1) + "KHR")
	if f.prototype().Name == "" {
		return fmt.Errorf("%s cannot be recorded in a command-buffer", call.Func)
	}
	own := call.Args
	if f == "clCommandSVMMemcpyKHR" {
		own = own[1:] // it has no parameter blocking_copy
	}
	// With HostCopy, a reproducer uses the sync-points of its own run. The first copy shows it the whole list.
	waitList := make([]byte, syncPointSize*len(r.after))
	if len(waitList) > syncPointSize {
		c.HostCopy(waitList, make([]byte, len(waitList)))
	}
	for i, earlier := range r.after {
		c.HostCopy(waitList[syncPointSize*i:], earlier.syncPoint)
	}
	head := []Arg{Object(r.buffer.Handle), Object(0), null}
	tail := []Arg{Int(len(r.after)), Data(waitList), Data(r.command.syncPoint), Data(r.command.handle)}
	return c.call(f, slices.Concat(head, own, tail)...)
}

// Finalize is clFinalizeCommandBufferKHR.
func (b *CommandBuffer) Finalize() error {
	return b.context.call("clFinalizeCommandBufferKHR", Object(b.Handle))
}

// Enqueue is clEnqueueCommandBufferKHR. It names the queue only if that is not the command-buffer's own. The event is
// nil unless way asks for one.
func (b *CommandBuffer) Enqueue(q *Queue, way Way) (*Event, error) {
	queues := []Arg{Int(0), null}
	if q != b.queue {
		queues = []Arg{Int(1), Pointer(Pointers(Link{Handle: q.Handle}))}
	}
	call := &Call{Func: "clEnqueueCommandBufferKHR", Args: slices.Concat(queues, []Arg{Object(b.Handle)}, way.events())}
	if err := b.context.Do(call); err != nil {
		return nil, err
	}
	s := &submission{Way: way, queue: q}
	err := s.queued(call, Handle(call.Arg("event").Value))
	return s.event, err
}
