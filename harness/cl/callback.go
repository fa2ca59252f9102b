package cl

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/ebitengine/purego"
)

// Callback is a function that the driver has been asked to call. It only records its calls in [Notes].
type Callback struct {
	// Function and UserData are the arguments that set the callback, such as pfn_notify and user_data.
	Function, UserData Arg

	context *Context
	block   *Block
}

// Notes tell how a [Callback] has been called. Each is the bytes of a cl_int.
type Notes struct {
	Calls     []byte // how many times it has been called
	Status    []byte // the execution status that the latest call was given
	Turn      []byte // the sequence number of the latest call, counted over all callbacks
	Strangers []byte // how many calls named another object than the one that the callback was set on
}

// notes is the callback's user data. The C programs that reproduce a fault have the same struct.
type notes struct {
	calls, status, sequence, wrongObjects atomic.Int32 // reported as Calls, Status, Turn and Strangers of Notes
	object                                Handle       // the object that the callback was set on
}

// The values of a [CallbackArg].
const (
	EventCallback      = iota // func(event, status, user_data)
	DestructorCallback        // func(object, user_data); the callback of a build has this form too
	SVMFreeCallback           // func(queue, count, pointers, user_data); it notes the count as its status
	ContextCallback           // func(text, private_info, size, user_data)
	// NativeKernel is a function for clEnqueueNativeKernel. Its arguments are the three 8-byte words source, target and
	// count. It sets the first count bytes of target to those of source, plus 1.
	NativeKernel
)

var (
	callCount atomic.Int32
	// allNotes is never emptied, because a faulty driver may call back at any time.
	allNotes []*notes

	// The drivers expect no result, but Go makes a callback on Windows only from a function that has one.
	callbacks = sync.OnceValue(func() [5]uintptr {
		onEvent := func(event Handle, status int32, n *notes) uintptr { return n.record(event, status) }
		onDestruction := func(object Handle, n *notes) uintptr { return n.record(object, 0) }
		onFree := func(queue Handle, count int32, _ uintptr, n *notes) uintptr { return n.record(queue, count) }
		onError := func(_, _, _ uintptr, n *notes) uintptr { return n.record(n.object, 0) }
		return [...]uintptr{
			EventCallback:      purego.NewCallback(onEvent),
			DestructorCallback: purego.NewCallback(onDestruction),
			SVMFreeCallback:    purego.NewCallback(onFree),
			ContextCallback:    purego.NewCallback(onError),
			NativeKernel:       purego.NewCallback(nativeKernel),
		}
	})
)

type nativeArguments struct {
	source, target *byte
	count          int
}

func nativeKernel(args *nativeArguments) uintptr {
	target := unsafe.Slice(args.target, args.count)
	for i, b := range unsafe.Slice(args.source, args.count) {
		target[i] = b + 1
	}
	return 0
}

func (n *notes) record(object Handle, status int32) uintptr {
	if object != n.object {
		n.wrongObjects.Add(1)
	}
	n.status.Store(status)
	n.sequence.Store(callCount.Add(1))
	n.calls.Add(1)
	return 0
}

// NewCallback makes a callback of a kind such as [EventCallback], which the driver must call with this object.
func (c *Context) NewCallback(kind uint64, object Handle) *Callback {
	n := new(notes)
	allNotes = append(allNotes, n)
	// The block is Changing because the driver's threads write the notes at any time.
	block := &Block{Bytes: unsafe.Slice((*byte)(unsafe.Pointer(n)), unsafe.Sizeof(*n)), Changing: true}
	// The call that sets the callback stores the object's handle in n.object, so that a reproducer stores its own.
	withObject := *block
	withObject.Links = []Link{{Offset: int(unsafe.Offsetof(n.object)), Handle: object}}
	function := Arg{Kind: CallbackArg, Value: kind}
	return &Callback{Function: function, UserData: Pointer(&withObject), context: c, block: block}
}

// setCallback calls f with the object, then args, and then the callback and its user data.
func (c *Context) setCallback(f Func, kind uint64, object Handle, args ...Arg) (*Callback, error) {
	callback := c.NewCallback(kind, object)
	args = slices.Concat([]Arg{Object(object)}, args, []Arg{callback.Function, callback.UserData})
	return callback, c.call(f, args...)
}

// SetCallback is clSetEventCallback.
func (e *Event) SetCallback(status Execution) (*Callback, error) {
	return e.context.setCallback("clSetEventCallback", EventCallback, e.Handle, Int(status))
}

// SetDestructorCallback is clSetMemObjectDestructorCallback.
func (m *Mem) SetDestructorCallback() (*Callback, error) {
	return m.context.setCallback("clSetMemObjectDestructorCallback", DestructorCallback, m.Handle)
}

// SetDestructorCallback is clSetContextDestructorCallback.
func (c *Context) SetDestructorCallback() (*Callback, error) {
	return c.setCallback("clSetContextDestructorCallback", DestructorCallback, c.Handle)
}

// Await gives the notes as soon as the callback has been called, or else when the time is up.
func (b *Callback) Await(limit time.Duration) Notes {
	n, copied := (*notes)(unsafe.Pointer(&b.block.Bytes[0])), make([]int32, 4)
	// onHost records the wait, so that a reproducer waits too.
	b.context.onHost("await_callback", func(*Call) {
		for end := time.Now().Add(limit); n.calls.Load() == 0 && time.Now().Before(end); {
			time.Sleep(100 * time.Microsecond)
		}
		copy(copied, []int32{n.calls.Load(), n.status.Load(), n.sequence.Load(), n.wrongObjects.Load()})
	}, Data(copied), Pointer(b.block), Int(limit.Milliseconds()))
	field := func(i int) []byte { return Bytes(copied[i : i+1]) }
	return Notes{Calls: field(0), Status: field(1), Turn: field(2), Strangers: field(3)}
}
