// Package cl binds OpenCL at run time, without cgo or headers.
//
// Every OpenCL call is described by a [Call] and passes through one [Driver]. A decorator of that interface sees the
// whole conversation with the device: the reproducer recorder and the fault injector are both made that way.
//
// The objects of this package are not safe for concurrent use. Only 64-bit little-endian Linux is supported.
package cl

import (
	"encoding/binary"
	"fmt"
	"slices"
	"unsafe"
)

// Func is the C name of an OpenCL entry point.
type Func string

// Handle is an OpenCL object as the driver knows it.
type Handle uintptr

// Driver carries out calls.
type Driver interface {
	// Do makes the call and fills in its results.
	Do(*Call)
}

// DriverFunc makes a function a Driver.
type DriverFunc func(*Call)

// Do calls f.
func (f DriverFunc) Do(c *Call) { f(c) }

// Call is one OpenCL call. Args follow the C prototype.
type Call struct {
	Func Func
	Args []Arg
	// Platform is set for an extension function, which is looked up on that platform.
	Platform Handle

	Code   Code   // the status, whether returned or stored through errcode_ret
	Result Handle // the object or pointer that the function returned
	Mapped []byte // the memory that a map call exposed

	mappedSize func() int
	breach     *Breach
	act        func(*Call) // if set, the call is something that the host does, and this does it
}

// Return says what a function returns.
type Return uint8

// The kinds of function.
const (
	ReturnsStatus  Return = iota
	ReturnsObject         // or a mapping, with the status in errcode_ret
	ReturnsPointer        // and no status at all; NULL is an answer, not an error
	ReturnsNothing
)

// unusualReturns lists the functions that have no status.
var unusualReturns = map[Func]Return{
	"clSVMAlloc":                    ReturnsPointer,
	"clSVMAllocARM":                 ReturnsPointer,
	"clGetExtensionFunctionAddress": ReturnsPointer,
	lookUp:                          ReturnsPointer,
	"clSVMFree":                     ReturnsNothing,
	"clSVMFreeARM":                  ReturnsNothing,
	"fenced":                        ReturnsPointer,
	"protect":                       ReturnsNothing,
	"memcpy":                        ReturnsNothing,
	"usleep":                        ReturnsNothing,
	"await_callback":                ReturnsNothing,
}

// Returns tells what the call's function returns.
func (c *Call) Returns() Return {
	if slices.ContainsFunc(c.Args, func(a Arg) bool { return a.Kind == StatusArg }) {
		return ReturnsObject
	}
	return unusualReturns[c.Func]
}

// ArgKind says how an argument is passed.
type ArgKind uint8

// The kinds of argument.
const (
	IntArg      ArgKind = iota // Value is the number
	ObjectArg                  // Value is a Handle; for an unmap, Block holds what the host wrote through the mapping
	PointerArg                 // the address of Block, or NULL if that is nil
	StatusArg                  // errcode_ret
	EventArg                   // a cl_event*; the call stores the event in Value
	CallbackArg                // a function that keeps Notes; Value is EventCallback or DestructorCallback
)

// Arg is one argument of a Call.
type Arg struct {
	Kind  ArgKind
	Value uint64
	Block *Block
}

// Block is host memory that a call reads or writes.
type Block struct {
	Bytes []byte
	Links []Link // pointers and handles inside Bytes, stored there just before the call
	Text  bool   // Bytes is a C string, with its terminator
	// Changing is set if the driver may write to Bytes at any time, and the host never does.
	Changing bool

	guarded bool // Bytes has guards of its own
}

// Link is a pointer-sized field of a Block: the address of another Block or, if that is nil, a Handle.
type Link struct {
	Offset int
	Block  *Block
	Handle Handle
}

// Integer is any type that is passed in an integer register.
type Integer interface {
	~int | ~int32 | ~uint32 | ~int64 | ~uint64
}

// Number is any type that host and device store alike.
type Number interface {
	~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~int | ~float32 | ~float64
}

// Int is an integer argument.
func Int[T Integer](v T) Arg { return Arg{Kind: IntArg, Value: uint64(v)} }

// Object is a handle argument.
func Object(h Handle) Arg { return Arg{Kind: ObjectArg, Value: uint64(h)} }

// Pointer is the address of b, or NULL.
func Pointer(b *Block) Arg { return Arg{Kind: PointerArg, Block: b} }

// Data is the address of the slice, or NULL for an empty one.
func Data[T Number](s []T) Arg {
	if len(s) == 0 {
		return null
	}
	return Pointer(&Block{Bytes: Bytes(s)})
}

// Text is a C string.
func Text(s string) *Block { return &Block{Bytes: append([]byte(s), 0), Text: true} }

// Pointers is a C array of the links; their offsets are filled in.
func Pointers(links ...Link) *Block {
	for i := range links {
		links[i].Offset = 8 * i
	}
	return &Block{Bytes: make([]byte, 8*len(links)), Links: links}
}

var (
	null   = Pointer(nil)
	status = Arg{Kind: StatusArg}
)

// Bytes views the memory of s as bytes, without copying.
func Bytes[T Number](s []T) []byte {
	var zero T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(zero)))
}

// View views b as numbers, without copying. Bytes left over are not in the view.
func View[T Number](b []byte) []T {
	var zero T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/int(unsafe.Sizeof(zero)))
}

// Address tells where b starts in memory.
func Address(b []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(b))) }

// Aligned allocates size bytes that start at a multiple of align.
func Aligned(size, align int) []byte {
	b := make([]byte, size+align)
	skip := (align - int(Address(b)%uintptr(align))) % align
	return b[skip : skip+size : skip+size]
}

// Uint reads a query's answer of up to eight bytes as a number.
func Uint(b []byte) uint64 {
	var word [8]byte
	copy(word[:], b)
	return binary.LittleEndian.Uint64(word[:])
}

// Error is a call that the driver refused.
type Error struct {
	Func Func
	Code Code
	// Stray tells that the driver returned an object along with its error.
	Stray bool
	// Log is the build log of a program that did not build.
	Log string
}

func (e *Error) Error() string {
	text := fmt.Sprintf("%s: %v", e.Func, e.Code)
	switch {
	case e.Code == Success:
		text += " with a NULL result"
	case e.Stray:
		text += " with a result that is not NULL"
	}
	if e.Log != "" {
		text += "\n" + e.Log
	}
	return text
}

// Breach is a rule that the driver broke although its status was good.
type Breach struct {
	Func                    Func // empty if it is not known which call did it
	Cause, Seen, Acceptable string
	Overrun                 *Block // the memory that the call wrote outside of, if that was the breach
}

func (b *Breach) Error() string { return b.Cause + ": " + b.Seen }

// invoke makes the call and turns its status into an error.
func invoke(d Driver, c *Call) error {
	d.Do(c)
	switch {
	case c.Code == codeMissing:
		return fmt.Errorf("%s is not offered by the OpenCL loader or the platform: update them", c.Func)
	case c.breach != nil:
		return c.breach
	case c.Code != Success || c.Returns() == ReturnsObject && c.Result == 0:
		return &Error{Func: c.Func, Code: c.Code, Stray: c.Result != 0}
	}
	return nil
}

// query makes the pair of calls that every clGet*Info function takes: one for the size, one for the value.
func query(d Driver, f Func, head ...Arg) ([]byte, error) {
	head = head[:len(head):len(head)]
	size := make([]int, 1)
	if err := invoke(d, &Call{Func: f, Args: append(head, Int(0), null, Data(size))}); err != nil || size[0] == 0 {
		return nil, err
	}
	const limit = 64 << 20
	if size[0] < 0 || size[0] > limit {
		return nil, &Error{Func: f, Code: InvalidValue, Log: fmt.Sprintf("the driver gave %d as the answer's size", size[0])}
	}
	value := make([]byte, size[0])
	return value, invoke(d, &Call{Func: f, Args: append(head, Int(size[0]), Data(value), null)})
}
