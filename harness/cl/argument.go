package cl

import (
	"encoding/binary"
	"unsafe"
)

// ArgKind says how an argument is passed.
type ArgKind uint8

// The kinds of argument.
const (
	IntArg      ArgKind = iota // Value is the number
	ObjectArg                  // Value is a Handle; for an unmap, Block holds what the host wrote through the mapping
	PointerArg                 // the address of Block, or NULL if that is nil
	StatusArg                  // errcode_ret
	EventArg                   // a cl_event*; the call stores the event in Value
	CallbackArg                // a function; Value is one of [EventCallback] and the constants after it
	CreatedArg                 // see [Created]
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
	// Changing is set if the driver may write to Bytes at any time, and the host never does. The recorder of
	// reproducers then does not copy the changes.
	Changing bool

	guarded bool // Bytes already lies between guard bytes, which reveal an overrun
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
	null = Pointer(nil)
	// errcodeRet stands for the errcode_ret parameter. The status arrives in [Call.Code].
	errcodeRet = Arg{Kind: StatusArg}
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
