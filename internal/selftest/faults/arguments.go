package faults

import (
	"slices"
	"strings"

	"clconform/harness/cl"
	"clconform/internal/api/prototype"
)

// These helpers read and change the arguments of a call on its way to the driver.

// compilerOptions gives the options of a call that compiles, or nil.
func compilerOptions(call *cl.Call) *cl.Arg {
	if c, ok := prototype.As[prototype.BuildProgram](call); ok {
		return c.Options
	}
	if c, ok := prototype.As[prototype.CompileProgram](call); ok {
		return c.Options
	}
	return nil
}

func isNull(pointer *cl.Arg) bool { return pointer.Block == nil }

// view gives the array that an argument points to, or nil for NULL.
func view[T cl.Number](pointer *cl.Arg) []T {
	if isNull(pointer) {
		return nil
	}
	return cl.View[T](pointer.Block.Bytes)
}

// edit gives a call its own copy of the array that an argument points to, so that the caller's stays as it is.
// For NULL it gives an array of zeros, which the call does not use.
func edit[T cl.Number](pointer *cl.Arg) []T {
	if isNull(pointer) {
		return make([]T, 16)
	}
	block := *pointer.Block
	block.Bytes = slices.Clone(block.Bytes)
	*pointer = cl.Pointer(&block)
	return view[T](pointer)
}

// text gives the C string that an argument points to, or "" for NULL.
func text(pointer *cl.Arg) string {
	return strings.TrimSuffix(string(view[byte](pointer)), "\x00")
}

// firstPointer gives the first pointer or handle in the memory that an argument points to, or NULL if there is none.
func firstPointer(pointer *cl.Arg) *cl.Arg {
	if isNull(pointer) || len(pointer.Block.Links) == 0 {
		return new(cl.Pointer(nil))
	}
	link := pointer.Block.Links[0]
	if link.Block == nil {
		return new(cl.Object(link.Handle))
	}
	return new(cl.Pointer(link.Block))
}
