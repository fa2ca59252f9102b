// Package api is the table of the OpenCL API: its functions with their parameters, its constants and its structs.
//
// The table is generated from one release of Khronos's headers (see [HeadersRelease]) and from additions.h, which
// declares what those headers lack. The same command writes the constants of the packages cl and constants, and the
// types of package prototype:
//
//	OPENCL_HEADERS=path/to/OpenCL-Headers go generate ./internal/api
package api

//go:generate go run ./generate -headers $OPENCL_HEADERS

import (
	"slices"
	"strings"
	"sync"
)

// Type is a C type, such as "cl_mem_flags" or "const size_t *".
type Type string

// The headers give these two sets of constants no type of their own.
const (
	Status          Type = "status code"
	ExecutionStatus Type = "execution status"
)

// IsOutput tells whether a function may write through a parameter of this type.
func (t Type) IsOutput() bool {
	return strings.HasSuffix(string(t), "*") && !strings.HasPrefix(string(t), "const ")
}

// IsBitfield tells whether the constants of this type are flags that can be combined.
func (t Type) IsBitfield() bool { return slices.Contains(bitfields, t) }

// Origin says which version or extension defines a function or a constant. Exactly one of the fields is set.
type Origin struct {
	Since     int // the OpenCL version without its dot: 120 is 1.2
	Extension string
}

// Function is a prototype.
type Function struct {
	Name       string
	Returns    Type
	Origin     Origin
	Parameters []Parameter
}

// Parameter is one of a function's parameters. A callback has the type "callback".
type Parameter struct {
	Type Type
	Name string
}

// Functions lists all functions in the order of the headers. The caller must not change the list.
func Functions() []Function { return functions }

var functionsByName = sync.OnceValue(func() map[string]Function {
	byName := make(map[string]Function, len(functions))
	for _, f := range functions {
		byName[f.Name] = f
	}
	return byName
})

// FunctionNamed looks a function up. A vendor's own function may be unknown; the result is then the zero Function.
func FunctionNamed(name string) (f Function, known bool) {
	f, known = functionsByName()[name]
	return f, known
}

// Index gives the position of the parameter with this name, or -1.
func (f Function) Index(parameter string) int {
	return slices.IndexFunc(f.Parameters, func(p Parameter) bool { return p.Name == parameter })
}

// BlockingParameter gives the name of the parameter that makes a command block, such as "blocking_read".
// It is empty if the function has none.
func (f Function) BlockingParameter() string {
	for _, p := range f.Parameters {
		if strings.HasPrefix(p.Name, "blocking") {
			return p.Name
		}
	}
	return ""
}

// Struct is the layout of a C struct on a 64-bit host.
type Struct struct {
	Name   Type
	Size   int
	Fields []Field
}

// Field is a member of a struct.
type Field struct {
	Type   Type // of one element, if the field is an array
	Name   string
	Offset int
	Size   int // of one element
	Length int // of an array, or 0
}

// Structs lists all structs. The caller must not change the list.
func Structs() []Struct { return structs }

// StructNamed gives the struct with this name. It panics if there is none, so use it only with a literal.
func StructNamed(name Type) Struct {
	for _, s := range structs {
		if s.Name == name {
			return s
		}
	}
	panic("the table of the API has no struct " + name)
}

// Offset gives the position of a field in bytes. It panics if there is none, so use it only with a literal.
func (s Struct) Offset(field string) int {
	for _, f := range s.Fields {
		if f.Name == field {
			return f.Offset
		}
	}
	panic(string(s.Name) + " has no field " + field)
}
