// Package builtin is a table with a row (a [Function]) for each form of the built-in functions that we test: its
// signature, the inputs that suit it, and a model that computes its acceptable results. It calls no driver.
package builtin

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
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

	Operators   Section = "Operators"
	Conversions Section = "Explicit Conversions"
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

	// expression, if set, is the code of an operator on $a, $b and $c, whose type is $T.
	expression string
	conversion tile.Conversion // the suffixes of a conversion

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
	if (c.Section == Memory || c.Section == Conversions) && c.Type.Count > 1 {
		return fmt.Sprint(c.Name, c.Type.Count, c.Suffix)
	}
	return c.Title()
}

// Code returns the call, or the operator's expression, with the given arguments.
func (c Call) Code(args ...string) string {
	if c.expression == "" {
		return c.Callee() + "(" + strings.Join(args, ", ") + ")"
	}
	names := []string{"$T", c.Type.String()}
	for i, arg := range args {
		names = append(names, "$"+"abc"[i:i+1], arg)
	}
	return strings.NewReplacer(names...).Replace(c.expression)
}

// Device is what the acceptable results depend on: the device's arithmetic and version, and the build options.
type Device struct {
	tile.Device
	// LacksUnsafeLimits is set if no limits hold with -cl-unsafe-math-optimizations, as in OpenCL C 1.x.
	LacksUnsafeLimits bool
	// MaySaturateNaNFreely is set before OpenCL 3.1, where a saturated conversion of NaN only "should" give 0.
	MaySaturateNaNFreely bool
}

// Expect gives, for each of the results, what each component may be.
func (c Call) Expect(d Device, args []lanes.Value) [][]Acceptable {
	if d.Relaxed != 0 {
		return c.expectRelaxed(d, args)
	}
	return c.evaluate(d, args)
}

func (c Call) evaluate(d Device, args []lanes.Value) [][]Acceptable {
	results := make([][]Acceptable, len(c.Results))
	for i, r := range c.Results {
		if row := c.unsafeRow(d, i); row != nil {
			r.model = reals(row.model)
		}
		results[i] = r.model(evaluation{Call: c, device: d, result: r.Of(c)}, args)
	}
	return results
}

// evaluation is what a model knows beside the arguments.
type evaluation struct {
	Call
	device Device
	result ctype.Type
}

// All lists every form of every function.
var All = sync.OnceValue(func() []Function {
	return slices.Concat(
		inSection(Integer, integerFunctions()), inSection(Maths, mathsFunctions()),
		inSection(Common, commonFunctions()), inSection(Geometric, geometricFunctions()),
		inSection(Relational, relationalFunctions()), inSection(Memory, memoryFunctions()),
		inSection(Vectors, vectorFunctions()),
	)
})

// inSection sets the rows' section, and the fields that they leave to their defaults.
func inSection(section Section, rows []Function) []Function {
	for i := range rows {
		f := &rows[i]
		f.Section = section
		if f.Form == "" {
			f.Form = Plain
		}
		if f.Widths == nil {
			f.Widths = everyWidth
		}
	}
	return rows
}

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
