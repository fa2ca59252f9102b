package memory

import (
	"fmt"

	"clconform/reference/lifecycle"
)

// The limits of a sequence. Each is the maximum number of the things in its name.
const (
	MostQueues  = 8
	MostObjects = 32
	MostSteps   = 1024
	MostBytes   = 4 << 20 // of an object, or of a step's host memory
	// MostMoved is the maximum of the bytes in all objects plus the bytes that all steps transfer. Each row of a
	// transfer counts as at least 16 bytes.
	MostMoved = 64 << 20
)

// The two reasons to refuse a sequence.
var (
	// ErrInvalid is for a sequence that is malformed, or that makes an illegal call.
	ErrInvalid = lifecycle.ErrInvalid
	// ErrOpen is for a sequence whose result the specification leaves unspecified, so that correct drivers may differ.
	ErrOpen = lifecycle.ErrUnspecified
)

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...))
}

func unspecified(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrOpen, fmt.Sprintf(format, args...))
}

// within tells whether no number is below least, and their product is small enough to compute with.
func within(numbers [3]int, least int) bool {
	product := 1
	for _, n := range numbers {
		if n < least || n > MostBytes {
			return false
		}
		product *= max(n, 1)
		if product > MostBytes {
			return false
		}
	}
	return true
}

// Sequence is what a host does with one context.
type Sequence struct {
	Queues  []Queue
	Objects []Object
	Steps   []Step
}

// Object gives the zero Object for an ID that names none.
func (s Sequence) Object(id ObjectID) Object {
	if id < 1 || int(id) > len(s.Objects) {
		return Object{}
	}
	return s.Objects[id-1]
}

// Root gives the object whose memory id lies in, and where in it.
func (s Sequence) Root(id ObjectID) (root ObjectID, offset int) {
	for ; s.Object(id).Parent != 0; id = s.Object(id).Parent {
		offset += s.Object(id).Offset
	}
	return id, offset
}

// Queue is a command-queue.
type Queue struct {
	OnPeer     bool `json:",omitzero"` // it belongs to a second device of the context
	OutOfOrder bool `json:",omitzero"`
	Profiling  bool `json:",omitzero"`
}

// Op is what a step does.
type Op string

// The commands.
const (
	Read  Op = "read"  // From an object To the host
	Write Op = "write" // From the host To an object
	Copy  Op = "copy"
	Fill  Op = "fill"
	// Kernel is a copy in which each byte goes through [Mix]. From may be the same as To, and at most one is an image.
	Kernel Op = "kernel"

	MapRead       Op = "map_read"       // the host reads it all
	MapWrite      Op = "map_write"      // the host reads it all, and stores the first half of each row
	MapInvalidate Op = "map_invalidate" // the host stores it all
	Unmap         Op = "unmap"          // the host reads and stores as the map says, and then unmaps

	Migrate       Op = "migrate"
	MigrateToHost Op = "migrate_to_host"
	Discard       Op = "discard" // a migration with CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED
	Free          Op = "free"    // of SVM
	Marker        Op = "marker"
	Barrier       Op = "barrier"

	// WritePipe is a kernel that appends the bytes of From to the pipe To, one byte in each packet.
	WritePipe Op = "write_pipe"
	// ReadPipe is a kernel that moves packets from the pipe From to To, until it has enough or the pipe is empty.
	ReadPipe Op = "read_pipe"

	Signal        Op = "signal"         // signals a binary semaphore
	WaitSemaphore Op = "wait_semaphore" // waits for the semaphore of the Signal in Of

	EnqueueCommandBuffer Op = "enqueue_command_buffer" // the one in Of; it is finalized first, if it is not yet
)

// What the host does itself.
const (
	Flush   Op = "flush"
	Finish  Op = "finish"
	Wait    Op = "wait"    // for the steps in After
	Hold    Op = "hold"    // makes a user event, which later steps may wait for
	Set     Op = "set"     // completes the user event of a Hold
	Pause   Op = "pause"   // flushes every queue and sleeps, so that a faulty driver can start a command early
	Release Op = "release" // releases a memory object, or frees USM

	HostRead  Op = "host_read"  // reads From through its pointer, with no command
	HostWrite Op = "host_write" // writes To through its pointer, with no command

	CreateCommandBuffer  Op = "command_buffer" // for the step's queue
	ReleaseCommandBuffer Op = "release_command_buffer"
	// Update changes the recorded Kernel step in Of. If it has From and To, it replaces all the arguments, with its own
	// key too. It replaces the global size if it has an Extent, and the global offset if it has a GlobalOffset.
	Update Op = "update"

	// CreateDeviceQueue creates a queue on the device. If it asks for the default queue and there is one, it adds a
	// reference to that.
	CreateDeviceQueue  Op = "device_queue"
	ReleaseDeviceQueue Op = "release_device_queue" // releases the reference that the step in Of got
	SetDefaultQueue    Op = "set_default_queue"    // replaces the default queue on the device with the one in Of

	ProgramCall Op = "program" // makes the step's Call on a program, a kernel or the context
)

type opTraits struct {
	command  bool // it goes into a queue
	canBlock bool // it has a blocking form
	maps     bool // it is a map command
	moves    bool // it covers a range of memory
	from, to bool // whether Step.From, or Step.To, is an object
	writes   bool // it changes the object in To
	of       bool // it refers to an earlier step, in Step.Of
}

var ops = map[Op]opTraits{
	Read:          {command: true, moves: true, from: true, canBlock: true},
	Write:         {command: true, moves: true, to: true, writes: true, canBlock: true},
	Copy:          {command: true, moves: true, from: true, to: true, writes: true},
	Fill:          {command: true, moves: true, to: true, writes: true},
	Kernel:        {command: true, moves: true, from: true, to: true, writes: true},
	MapRead:       {command: true, moves: true, to: true, canBlock: true, maps: true},
	MapWrite:      {command: true, moves: true, to: true, canBlock: true, maps: true, writes: true},
	MapInvalidate: {command: true, moves: true, to: true, canBlock: true, maps: true, writes: true},
	Unmap:         {command: true, of: true},
	Migrate:       {command: true, to: true, writes: true},
	MigrateToHost: {command: true, to: true, writes: true},
	Discard:       {command: true, to: true, writes: true},
	Free:          {command: true, to: true, writes: true},
	Marker:        {command: true},
	Barrier:       {command: true},
	Flush:         {},
	Finish:        {},
	Wait:          {},
	Hold:          {},
	Pause:         {},
	Set:           {of: true},
	Release:       {to: true},

	WritePipe:     {command: true, moves: true, from: true, to: true, writes: true},
	ReadPipe:      {command: true, moves: true, from: true, to: true, writes: true},
	Signal:        {command: true},
	WaitSemaphore: {command: true, of: true},
	HostRead:      {moves: true, from: true},
	HostWrite:     {moves: true, to: true, writes: true},
	ProgramCall:   {},

	CreateCommandBuffer:  {},
	EnqueueCommandBuffer: {command: true, of: true},
	ReleaseCommandBuffer: {of: true},
	Update:               {of: true},

	CreateDeviceQueue:  {},
	ReleaseDeviceQueue: {of: true},
	SetDefaultQueue:    {of: true},
}

// IsCommand tells whether the step goes into a queue or a command-buffer.
func (op Op) IsCommand() bool { return ops[op].command }

// CanBlock tells whether the command has a blocking form.
func (op Op) CanBlock() bool { return ops[op].canBlock }

// Maps tells whether the command is a map.
func (op Op) Maps() bool { return ops[op].maps }

// StepID is a positive number that no other step of the sequence has. It is the seed of the step's data.
type StepID int

// Step is a command, or something that the host does.
type Step struct {
	ID    StepID
	Op    Op
	Queue int `json:",omitzero"` // an index into Sequence.Queues

	From, To Place  `json:",omitzero"` // a step with one object has it in To, except that a Read has it in From
	Extent   [3]int `json:",omitzero"` // in texels if a side is an image, else in bytes
	Rect     bool   `json:",omitzero"` // the rectangular form of a buffer's read, write or copy
	Pattern  int    `json:",omitzero"` // the size of a fill's pattern, unless it fills an image
	Of       StepID `json:",omitzero"` // the earlier step that it acts on, such as the map that an Unmap ends

	Placement Placement `json:",omitzero"` // of a read's or write's host memory
	Blocking  bool      `json:",omitzero"`
	Event     bool      `json:",omitzero"` // the command has an event even if no step waits for it
	After     []StepID  `json:",omitzero"` // the wait list: events, or sync-points if the command is recorded

	// Into is a CreateCommandBuffer step. If it is set, the command is recorded there, and is not enqueued.
	Into         StepID `json:",omitzero"`
	Mutable      bool   `json:",omitzero"` // the new command-buffer can be updated
	Reuse        Reuse  `json:",omitzero"` // of the new command-buffer
	GlobalOffset int    `json:",omitzero"` // of an Update; it is added to the origins of both From and To

	// Indirect gives a Kernel step the addresses of its objects as integers, and names them with clSetKernelExecInfo.
	Indirect bool `json:",omitzero"`
	// Using is the ProgramCall step that made the kernel object which a Kernel step launches. The key is then that
	// kernel's argument plus its addend. If Using is 0, the step launches a kernel that is not part of the sequence.
	Using StepID         `json:",omitzero"`
	Call  lifecycle.Call `json:",omitzero"` // of a ProgramCall; the IDs in it are those of steps

	// Children makes a Kernel step a parent, which enqueues other kernels to do its work.
	Children Children `json:",omitzero"`
	// DeviceQueue is the CreateDeviceQueue step whose queue a parent uses. If it is 0, the parent uses the default.
	DeviceQueue StepID `json:",omitzero"`
	Default     bool   `json:",omitzero"` // a CreateDeviceQueue step asks for the default queue
}

// IsEnqueued tells whether the step is a command that goes into a queue, and not into a command-buffer.
func (s Step) IsEnqueued() bool { return s.Op.IsCommand() && s.Into == 0 }

// Place is one side of a transfer. With no object it is host memory, which ends with the last byte that is moved.
type Place struct {
	Object ObjectID `json:",omitzero"`
	Origin [3]int   `json:",omitzero"` // in an image's texels, or else in bytes, rows and slices
	// The pitches of a side that is no image. 0 means no padding.
	RowPitch, SlicePitch int `json:",omitzero"`
}

// Mix is the function that a Kernel step applies to each byte.
func Mix(b, key byte) byte { return 5*b + key }

// Key is the argument of a step's kernel. A kernel on an image adds Size[0] + 3*Size[1] + 7*Size[2] of the image to it.
func (s Step) Key() byte { return byte(2*s.ID + 1) }
