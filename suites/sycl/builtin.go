package sycl

import (
	"fmt"
	"slices"
	"sync"

	"clconform/harness"
	"clconform/reference/numeric"
	"clconform/suites/internal/builtin"
	"clconform/suites/internal/ctype"
	"clconform/suites/internal/sycl"
)

// This file lists the cases of sycl/builtin. The functions, their inputs and their models are those of package builtin.

// topic is a section of the table, and one test.
type topic struct {
	name    string
	section builtin.Section
	rule    string
}

var topics = []topic{
	{"maths", builtin.Maths, "Math functions"},
	{"common", builtin.Common, "Common functions"},
	{"geometric", builtin.Geometric, "Geometric functions"},
	{"relational", builtin.Relational, "Relational functions"},
	{"integer", builtin.Integer, "Integer functions"},
	{"convert", builtin.Conversions, "Rounding modes"},
}

// class is the C++ class template that holds the components of a value.
type class string

const (
	scalarClass class = "scalar"
	vecClass    class = "vec"
	marrayClass class = "marray"
)

type container struct {
	class class
	count int
}

func (c container) String() string {
	if c.class == scalarClass {
		return string(c.class)
	}
	return fmt.Sprint(c.class, c.count)
}

// hasBools tells whether the function's truth values are bools. A scalar's any and all test its sign, as in OpenCL.
func (c container) hasBools(f *builtin.Function) bool {
	return c.class == marrayClass || c.class == scalarClass && f.Name == "select"
}

// widths gives each type one vec and one marray, because every width would take too long to build.
var widths = []struct {
	scalar      harness.Scalar
	vec, marray int
}{
	{harness.Float, 4, 3}, {harness.Double, 3, 4}, {harness.Half, 2, 3},
	{harness.Int8, 16, 2}, {harness.Uint8, 3, 4}, {harness.Int16, 8, 3}, {harness.Uint16, 2, 2},
	{harness.Int32, 4, 3}, {harness.Uint32, 8, 2}, {harness.Int64, 2, 2}, {harness.Uint64, 3, 3},
}

// call is one case: a function on one type.
type call struct {
	builtin.Call
	topic     topic
	container container
	quick     bool
}

func (c call) String() string {
	return fmt.Sprintf("%s/type=%v/in=%v", c.function(), c.Type.Scalar, c.container)
}

var allCalls = sync.OnceValue(func() (calls []call) {
	for _, t := range topics {
		for i, f := range slices.Concat(builtin.InSYCL(), conversions()) {
			if f.Section != t.section {
				continue
			}
			own := callsOf(f, t)
			chooseQuick(own, i)
			calls = append(calls, own...)
		}
	}
	return calls
})

// quickTypes are few, because the driver takes up to a second to compile the kernel of each.
var quickTypes = []string{
	"float scalar", "float vec4", "double marray4", "int vec4", "uchar marray4", "long scalar",
}

// chooseQuick marks one call of a function. Neighbouring functions have different turns, and so different types.
func chooseQuick(calls []call, turn int) {
	var candidates []*call
	for i, c := range calls {
		if slices.Contains(quickTypes, fmt.Sprintf("%v %v", c.Type.Scalar, c.container)) {
			candidates = append(candidates, &calls[i])
		}
	}
	candidates[turn%len(candidates)].quick = true
}

// alsoQuick has the cases that have found a fault, and any and all of vectors, because on a scalar the two agree.
var alsoQuick = []string{
	"pown/type=float/in=scalar", "fract/type=half/in=vec2", "step/type=float/in=vec4",
	"length/type=half/in=scalar", "normalize/type=float/in=vec4",
	"mad_sat/type=int/in=vec4", "mad_sat/type=long/in=vec2",
	"any/type=int/in=vec4", "all/type=int/in=vec4",
	"convert_int/type=float/in=vec4", "convert_float_rtp/type=int/in=vec4",
}

// conversions has each target type with each rounding mode.
func conversions() (rows []builtin.Function) {
	for _, to := range widths {
		rows = append(rows, builtin.Convert(to.scalar, nil))
		for mode := range numeric.TowardNegative + 1 {
			rows = append(rows, builtin.Convert(to.scalar, &mode))
		}
	}
	return rows
}

func callsOf(f builtin.Function, t topic) (calls []call) {
	for _, w := range widths {
		for _, in := range []container{{scalarClass, 1}, {vecClass, w.vec}, {marrayClass, w.marray}} {
			c := call{Call: builtin.Call{Function: &f, Type: ctype.Vector(w.scalar, in.count)}, topic: t, container: in}
			if in.hasBools(&f) {
				withBools := f.WithBools()
				c.Function = &withBools
			}
			if slices.Contains(f.Types, w.scalar) && slices.Contains(f.Widths, in.count) && c.isTested() {
				calls = append(calls, c)
			}
		}
	}
	return calls
}

// isTested leaves out the overloads that SYCL lacks, and the rounding modes between integers, which change nothing.
func (c call) isTested() bool {
	if c.Section == builtin.Conversions {
		rounds := c.Type.Floating() || c.Results[0].Of(c.Call).Floating()
		return c.container.class == vecClass && (rounds || c.Suffix == "")
	}
	return c.Form != "unsigned" || c.container.class == vecClass
}

func builtinTests() (suite harness.Suite) {
	for _, t := range topics {
		calls := func() []call {
			return slices.DeleteFunc(slices.Clone(allCalls()), func(c call) bool { return c.topic != t })
		}
		suite = append(suite, harness.Test[call]{
			Name: "sycl/builtin/" + t.name, Rule: sycl.Rule(t.rule), Patience: sycl.TimeFactor,
			Params: harness.Combine(func(c *call) harness.Fields {
				return harness.Fields{harness.Expand("", c, calls)}
			}).QuickOnly(func(c call) bool { return c.quick || slices.Contains(alsoQuick, c.String()) }),
			Program: call.program,
			Run:     checkBuiltin,
		})
	}
	return suite
}
