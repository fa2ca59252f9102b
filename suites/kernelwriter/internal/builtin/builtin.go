// Package builtin is a table with a row (a [Function]) for each form of the built-in functions that we test: its
// signature, the inputs that suit it, and a model that computes its acceptable results. It calls no driver.
package builtin

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	"clconform/harness"
	"clconform/reference/lanes"
	"clconform/reference/tile"
	"clconform/suites/internal/ctype"
)

// Section is the part of the specification that defines a function.
type Section string

// The sections.
const (
	Integer    Section = "Integer Functions"
	Maths      Section = "Math Functions"
	Common     Section = "Common Functions"
	Geometric  Section = "Geometric Functions"
	Relational Section = "Relational Functions"
	Memory     Section = "Vector Data Load and Store Functions"
	Vectors    Section = "Miscellaneous Vector Functions"
)

// Form distinguishes the overloads of a function that have the same type and width.
type Form string

// The forms that several functions share. The forms of a function that takes a pointer are its address spaces.
const (
	Plain         Form = "plain"
	ScalarOperand Form = "scalar"
	Global        Form = "global"
	Local         Form = "local"
	Private       Form = "private"
	Constant      Form = "constant"
	Generic       Form = "generic"
)

// Shape is the way in which a function is called.
type Shape uint8

// The shapes. A window is the array that a load or store accesses, with spare elements around the accessed ones.
const (
	ByValue    Shape = iota // the result is the return value
	WithOutput              // the last argument points to a second result
	Load                    // the arguments are a window, the pointer's index in it and the offset
	Store                   // as Load, but a fourth argument is the data, and the result is the window
)

// Function is one form of a built-in function.
type Function struct {
	Name    string
	Suffix  string // the end of a store's name, such as "_rte"
	Section Section
	Form    Form
	Shape   Shape
	Types   []harness.Scalar
	Widths  []int // the vector widths; 1 is a scalar
	// the device features that it needs besides its types; with any, the newest OpenCL C is used
	Needs     []harness.Need
	Arguments []Operand
	Results   []Result // what it returns, and then what it stores through a pointer

	limits  limits    // the largest allowed errors, in ULPs
	flushes bool      // it may flush subnormals on any device
	edges   []float64 // edge values in addition to those of the type
	// the range in which a third of the random operands lie; -2 to 2 if unset
	span            [2]float64
	adjustArguments func(*rand.Rand, Call, []lanes.Value)  // changes the arguments of each random call
	inputs          func(*rand.Rand, Call) [][]lanes.Value // replaces the usual inputs
}

// Title is the function's name without a width.
func (f *Function) Title() string { return f.Name + f.Suffix }

// Result is a type, and the model that says what each component may be.
type Result struct {
	Operand
	model model
}

// model computes the acceptable values of each component of a result.
type model func(e evaluation, args []lanes.Value) []Acceptable

// Call is a function on one type.
type Call struct {
	*Function
	Type ctype.Type
}

// Callee is the name to call.
func (c Call) Callee() string {
	if c.Section == Memory && c.Type.Count > 1 {
		return fmt.Sprint(c.Name, c.Type.Count, c.Suffix)
	}
	return c.Title()
}

// Expect gives, for each of the results, what each component may be.
func (c Call) Expect(d tile.Device, args []lanes.Value) [][]Acceptable {
	results := make([][]Acceptable, len(c.Results))
	for i, r := range c.Results {
		results[i] = r.model(evaluation{Call: c, device: d, result: r.Of(c)}, args)
	}
	return results
}

// evaluation is what a model knows beside the arguments.
type evaluation struct {
	Call
	device tile.Device
	result ctype.Type
}

// All lists every form of every function.
var All = sync.OnceValue(func() []Function {
	sections := map[Section][]Function{
		Integer: integerFunctions(), Maths: mathsFunctions(), Common: commonFunctions(),
		Geometric:  geometricFunctions(),
		Relational: relationalFunctions(), Memory: memoryFunctions(), Vectors: vectorFunctions(),
	}
	var all []Function
	for _, section := range []Section{Integer, Maths, Common, Geometric, Relational, Memory, Vectors} {
		for _, f := range sections[section] {
			f.Section = section
			if f.Form == "" {
				f.Form = Plain
			}
			if f.Widths == nil {
				f.Widths = everyWidth
			}
			all = append(all, f)
		}
	}
	return all
})

// withScalars adds to f the form in which the arguments with the given indices are scalars.
func withScalars(f Function, arguments ...int) []Function {
	form := f
	form.Form, form.Widths, form.Arguments = ScalarOperand, vectorWidths, slices.Clone(f.Arguments)
	for _, i := range arguments {
		form.Arguments[i] = form.Arguments[i].scalar()
	}
	return []Function{f, form}
}

// inSpaces returns a form of f for each writable address space, and for the others that are given.
func inSpaces(f Function, others ...Form) (forms []Function) {
	for _, space := range append([]Form{Private, Global, Local, Generic}, others...) {
		form := f
		form.Form = space
		if space == Generic {
			form.Needs = []harness.Need{harness.GenericSpace()}
		}
		forms = append(forms, form)
	}
	return forms
}
