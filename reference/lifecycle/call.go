// Package lifecycle models OpenCL's programs, kernels and context, from their creation to their last release. For each
// [Call], the [Model] says which error is due, what a query must answer and what a kernel then computes. It refuses a
// call whose result the specification leaves unspecified.
//
// All programs are made from the few tiny sources that [Source] lists. Each build has a variant number, which changes
// what the kernels compute, and which kernels exist. So a launch shows from which build its code came.
package lifecycle

import (
	"errors"
	"fmt"
	"slices"
)

// ID is a positive number that names a call. It also names the program or kernel that the call creates.
type ID int

// Op is the OpenCL function that a call makes.
type Op string

// The calls that create a program.
const (
	FromSource  Op = "from_source"
	FromIL      Op = "from_il"     // from a SPIR-V module that has only the kernel [First]
	FromBinary  Op = "from_binary" // from the binary that the program Of has at that time
	Link        Op = "link"        // clLinkProgram, for an executable
	LinkLibrary Op = "link_library"
)

// The calls on the program Of.
const (
	Build          Op = "build"
	Compile        Op = "compile"
	Specialise     Op = "specialise" // sets the variant of a program from IL, for its later builds
	CreateKernel   Op = "create_kernel"
	CreateKernels  Op = "create_kernels" // clCreateKernelsInProgram; all but the kernel Name are released at once
	QueryProgram   Op = "query_program"
	RetainProgram  Op = "retain_program"
	ReleaseProgram Op = "release_program"
)

// The calls on the kernel Of.
const (
	SetArgument   Op = "set_argument" // sets the kernel's first argument to the call's ID
	Clone         Op = "clone"
	QueryKernel   Op = "query_kernel"
	RetainKernel  Op = "retain_kernel"
	ReleaseKernel Op = "release_kernel"
)

// The calls that take neither a program nor a kernel.
const (
	UnloadCompiler Op = "unload_compiler"
	RetainContext  Op = "retain_context"
	ReleaseContext Op = "release_context"
)

// CreatesProgram tells whether the call returns a new program.
func (op Op) CreatesProgram() bool {
	return slices.Contains([]Op{FromSource, FromIL, FromBinary, Link, LinkLibrary}, op)
}

// Releases tells whether the call releases an object.
func (op Op) Releases() bool {
	return slices.Contains([]Op{ReleaseProgram, ReleaseKernel, ReleaseContext, CreateKernels}, op)
}

// Source is the OpenCL C of a program.
type Source string

// The sources.
const (
	Kernels  Source = "kernels"  // kernels that call a function which they do not define
	Function Source = "function" // only that function
	Whole    Source = "whole"    // both
)

// The names of the kernels.
const (
	First  = "first"
	Second = "second"
	Odd    = "odd" // it exists only if the kernels were compiled with an odd variant
)

// KernelNames lists the names of all kernels.
var KernelNames = []string{First, Second, Odd}

// Variants is the number of variants. They count from 0.
const Variants = 4

// Query is what a query asks for.
type Query string

// The queries of a program.
const (
	BuildStatus  Query = "build_status"
	BuildOptions Query = "build_options"
	BuildLog     Query = "build_log" // it is specified only before the first build, when it is empty
	BinaryType   Query = "binary_type"
	BinarySize   Query = "binary_size"
	SourceText   Query = "source"
	IL           Query = "il"
	KernelCount  Query = "num_kernels"
	Names        Query = "kernel_names"
	Devices      Query = "devices"
	Context      Query = "context" // a kernel has this query too
)

// The queries of a kernel.
const (
	FunctionName  Query = "function_name"
	ArgumentCount Query = "num_args"
	OwnProgram    Query = "program"
)

// The queries of each kind of object.
var (
	ProgramQueries = []Query{
		BuildStatus, BuildOptions, BuildLog, BinaryType, BinarySize, SourceText, IL, KernelCount, Names, Devices,
		Context,
	}
	KernelQueries = []Query{FunctionName, ArgumentCount, OwnProgram, Context}
)

// Call is one OpenCL call.
type Call struct {
	Op     Op
	Of     ID   `json:",omitzero"` // the program or kernel
	Inputs []ID `json:",omitzero"` // of a link

	Source  Source `json:",omitzero"` // of FromSource
	Variant int    `json:",omitzero"` // of Specialise, or of a Build or Compile of source
	Broken  bool   `json:",omitzero"` // the options of a Build or Compile turn on an #error in the source
	Notify  bool   `json:",omitzero"` // a Build or Compile has a callback
	Name    string `json:",omitzero"` // of the kernel to create
	Query   Query  `json:",omitzero"`
}

// The two reasons to refuse a call.
var (
	// ErrInvalid is for a call that is malformed, or that is illegal in a way that the model does not cover.
	ErrInvalid = errors.New("invalid")
	// ErrUnspecified is for a call whose result may differ between correct drivers.
	ErrUnspecified = errors.New("the specification leaves the result unspecified")
)

func invalid(reason string) error     { return fmt.Errorf("%w: %s", ErrInvalid, reason) }
func unspecified(reason string) error { return fmt.Errorf("%w: %s", ErrUnspecified, reason) }

// checkFields refuses a call that has a field which its operation does not use.
func (c Call) checkFields() error {
	builds := c.Op == Build || c.Op == Compile
	switch {
	case c.Variant < 0 || c.Variant >= Variants || c.Variant != 0 && !builds && c.Op != Specialise:
		return invalid("it cannot have this variant")
	case (c.Broken || c.Notify) && !builds:
		return invalid("only a build or a compilation can be broken or have a callback")
	case (c.Op == FromSource) != slices.Contains([]Source{Kernels, Function, Whole}, c.Source):
		return invalid("it cannot have this source")
	case (c.Op == CreateKernel || c.Op == CreateKernels) != slices.Contains(KernelNames, c.Name):
		return invalid("it cannot have this kernel name")
	case (c.Op == Link || c.Op == LinkLibrary) != (len(c.Inputs) > 0):
		return invalid("a link needs inputs, and other calls take none")
	case c.Op == QueryProgram && !slices.Contains(ProgramQueries, c.Query):
		return invalid("a program has no such query")
	case c.Op == QueryKernel && !slices.Contains(KernelQueries, c.Query):
		return invalid("a kernel has no such query")
	}
	return nil
}
