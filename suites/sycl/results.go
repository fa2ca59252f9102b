package sycl

import (
	"fmt"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/lanes"
	"clconform/reference/numeric"
	"clconform/reference/tile"
	"clconform/suites/internal/builtin"
	"clconform/suites/internal/sycl"
)

// This file runs the calls of a built-in function, and judges their results.

// The words of the struct Facts in builtin.cpp.txt.
const (
	declaredWord = iota
	openCLWord
	embeddedWord
	halvesWord
	floatsWord
	factWords
)

const (
	// slotSize is the number of bytes that each component has in a blob.
	slotSize = 8
	// halfLimit is the error in ULP that the OpenCL back end allows a maths function of halves.
	halfLimit = 8192
)

var precisionRule = harness.Rule{Document: "SYCL 2020", Section: "Precision of built-in math functions"}

// arithmeticOf decodes what the function `properties` of builtin.cpp.txt returns.
func arithmeticOf(properties uint32) tile.Arithmetic {
	const denorm, infNaN, roundToNearest = 1, 2, 4
	a := tile.Arithmetic{Flush: properties&denorm == 0, Finite: properties&infNaN == 0}
	if properties&roundToNearest == 0 {
		a.Rounding = numeric.TowardZero
	}
	return a
}

func (c call) uses(s harness.Scalar) bool {
	return c.Type.Scalar == s || c.Results[0].Of(c.Call).Scalar == s
}

// deviceOf describes the device's arithmetic for the types of the call.
func (c call) deviceOf(facts []uint32) (d builtin.Device) {
	d.Embedded = facts[embeddedWord] != 0
	if c.uses(harness.Float) {
		d.Float = arithmeticOf(facts[floatsWord])
	}
	if c.uses(harness.Half) {
		d.Half = arithmeticOf(facts[halvesWord])
	}
	return d
}

func checkBuiltin(t *harness.T, c call) {
	sycl.Compiler(t)
	samples := c.Samples(builtin.Device{}, c.Inputs(t.Rand()))
	var arguments []uint64
	slots := 0
	for _, s := range samples {
		for _, value := range s.Args {
			arguments = append(arguments, value...)
		}
		slots += len(slices.Concat(s.Want...))
	}
	options := sycl.Options{
		"kernel": c.kernel(), "function": c.function(), "calls": len(samples),
		"half": c.uses(harness.Half), "double": c.uses(harness.Double),
	}
	blobs := [][]byte{make([]byte, 4*factWords), cl.Bytes(arguments), t.Random(slotSize * slots)}
	sycl.RunWith(t, c.source(t), options, blobs, func(after [][]byte) {
		where := func(int) string { return "whether there is " + c.callee() + " for these types" }
		declared := after[0][4*declaredWord:][:4]
		if t.Equal("a built-in function is not declared", harness.Uint32, declared, cl.Bytes([]uint32{1}), where) {
			c.checkResults(t, cl.View[uint32](after[0]), samples, after[2])
		}
	})
}

// outcome is one component of one result.
type outcome struct {
	args              []lanes.Value
	result, component int
	want              builtin.Acceptable
	seen              []byte
}

func (c call) checkResults(t *harness.T, facts []uint32, samples []builtin.Sample, results []byte) {
	device := c.deviceOf(facts)
	for _, s := range samples {
		if device != (builtin.Device{}) {
			s.Want = c.Expect(device, s.Args)
		}
		for result, components := range s.Want {
			scalar := c.Results[result].Of(c.Call).Scalar
			for component, want := range components {
				o := outcome{s.Args, result, component, want, results[:scalar.Size()]}
				results = results[slotSize:]
				switch {
				case !want.Judges():
				case want.Evidence(scalar, o.seen).Holds():
					t.Right(1)
				default:
					c.report(t, device, facts[openCLWord] != 0, o)
				}
			}
		}
	}
}

// report makes a result that OpenCL does not accept a failure or a warning. SYCL leaves the precision and the edge
// cases to each back end, and specifies only the one for OpenCL.
func (c call) report(t *harness.T, device builtin.Device, isOpenCL bool, o outcome) {
	scalar, kind := c.Results[o.result].Of(c.Call).Scalar, o.want.RuleKind
	cause, rule, fails := "wrong result from "+c.Title(), sycl.Rule(c.topic.rule), true
	switch {
	case kind == builtin.Policy:
		cause, fails = c.Title()+" gives an unusual result where the specification defines none", false
	case kind == builtin.Exact && c.Limit(device) == 0: // an exact result of an approximate function is an edge case
	case !isOpenCL:
		cause, fails = c.Title()+" is less precise than on the OpenCL back end", false
	case kind != builtin.Approximate:
		cause, rule = c.Title()+" does not give a prescribed result", precisionRule
	default:
		cause, rule = c.Title()+" exceeds the limit on its error", precisionRule
		if scalar == harness.Half && c.Section == builtin.Maths {
			loose := c.WithHalfLimit(halfLimit).Expect(device, o.args)[o.result][o.component]
			if loose.Holds(scalar, cl.Uint(o.seen)) {
				cause, fails = c.Title()+" of a half is less precise than in OpenCL C", false
			} else {
				o.want = loose
			}
		}
	}
	wrong := func() {
		t.WrongBy(cause, func() harness.Check {
			return harness.Check{Cause: cause, Rule: rule, Where: c.describe(o), Got: o.want.Evidence(scalar, o.seen)}
		})
	}
	if fails {
		wrong()
	} else {
		t.Advise(wrong)
	}
}

func (c call) describe(o outcome) string {
	texts := make([]string, len(o.args))
	for i, value := range o.args {
		texts[i] = c.Arguments[i].Of(c.Call).Format(value)
		if len(value) > 1 {
			texts[i] = "{" + texts[i] + "}"
		}
	}
	text := c.callee() + "(" + strings.Join(texts, ", ") + ")"
	if o.result == 1 {
		text = "what " + text + " stores"
	}
	if c.Results[o.result].Of(c.Call).Count > 1 {
		text += fmt.Sprint(", in component ", o.component)
	}
	return text
}
