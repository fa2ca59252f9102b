package cl

import "fmt"

// Error is a call that the driver refused.
type Error struct {
	Func Func
	Code Code
	// Stray is set if the driver returned an object together with the error code.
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

// Breach is a violation of the specification by a call that returned CL_SUCCESS.
type Breach struct {
	Func                    Func   // empty if it is not known which call did it
	Cause, Seen, Acceptable string // what was violated, what happened, and what is allowed
	Overrun                 *Block // the memory that the call wrote outside of, if that was the violation
}

func (b *Breach) Error() string { return b.Cause + ": " + b.Seen }

// NotExported is the error for a core function that the ICD loader lacks, because it is older than the function.
type NotExported Func

func (f NotExported) Error() string {
	return fmt.Sprintf("there is no %s in the OpenCL loader", Func(f))
}
