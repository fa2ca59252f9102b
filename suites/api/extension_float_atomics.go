package hostapi

import (
	_ "embed"
	"fmt"
	"math"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
)

// This file checks the functions of cl_ext_float_atomics.

//go:embed extension_float_atomics.cl
var floatAtomicsSource string

const floatAtomicsExtension = "cl_ext_float_atomics"

type floatType struct {
	name  string
	width int
	// capabilities is the query that tells which functions the device has for the type.
	capabilities cl.Param
	needs        []harness.Need
}

func (f floatType) String() string { return f.name }

var floatTypes = []floatType{
	{"float", 32, cl.DeviceSingleFPAtomicCapabilitiesEXT, nil},
	{"half", 16, cl.DeviceHalfFPAtomicCapabilitiesEXT, needs(harness.Extension("cl_khr_fp16"))},
	// The type atomic_double exists only with both extensions for 64-bit atomics.
	{"double", 64, cl.DeviceDoubleFPAtomicCapabilitiesEXT, needs(harness.Doubles(), has64BitAtomics)},
}

func (f floatAtomicFunctions) String() string { return f.space + "_" + f.operation }

// floatAtomic is a case of the test.
type floatAtomic struct {
	typ       floatType
	functions floatAtomicFunctions
}

func (f floatAtomic) claim() harness.Need {
	need := extensionBits(fmt.Sprintf("the atomic functions %v for %v", f.functions, f.typ), floatAtomicsExtension,
		f.typ.capabilities, f.functions.capability)
	need.Covers = []string{floatAtomicsExtension}
	if feature := f.functions.feature(f.typ.width); feature != "" {
		need.Covers = append(need.Covers, feature)
	}
	return need
}

// options are the same for all the cases of one type and address space, so that they share a build.
func (f floatAtomic) options(d *cl.Device) string {
	options := fmt.Sprintf("%s -D T=%v -D ATOMIC_T=atomic_%[2]v -D WIDTH=%d", d.Language(), f.typ, f.typ.width)
	for _, other := range allFloatAtomicFunctions {
		claimed := other.space == f.functions.space && floatAtomic{f.typ, other}.claim().Met(d)
		options += harness.DefineIf(claimed, "HAS_"+other.operation)
	}
	return options + harness.DefineIf(f.functions.space == "local", "IN_LOCAL")
}

// A work-item has this many inputs and outputs.
const floatInputs, floatOutputs = 3, 5

// floatOperations gives the two functions of each kernel. A quiet NaN loses against a number in min and max.
var floatOperations = map[string][2]func(object, operand float32) float32{
	"add": {func(a, b float32) float32 { return a + b }, func(a, b float32) float32 { return a - b }},
	"min_max": {
		func(a, b float32) float32 { return ignoringNaN(a, b, min(a, b)) },
		func(a, b float32) float32 { return ignoringNaN(a, b, max(a, b)) },
	},
}

func ignoringNaN(object, operand, result float32) float32 {
	if math.IsNaN(float64(operand)) {
		return object
	}
	return result
}

// model gives the outputs of one work-group.
func (f floatAtomic) model(group []float32) (out []float32) {
	if f.functions.operation == "load_store" {
		for in := range slices.Chunk(group, floatInputs) {
			out = append(out, in[0], in[0], in[1], in[2], in[1])
		}
		return out
	}
	operations := floatOperations[f.functions.operation]
	first, second := operations[0], operations[1]
	sharedByFirst, sharedBySecond := group[0], group[0]
	for in := range slices.Chunk(group, floatInputs) {
		sharedByFirst, sharedBySecond = first(sharedByFirst, in[1]), second(sharedBySecond, in[2])
	}
	for in := range slices.Chunk(group, floatInputs) {
		between := first(in[0], in[1])
		out = append(out, in[0], between, second(between, in[2]), sharedByFirst, sharedBySecond)
	}
	return out
}

// inputs are multiples of 1/4 up to 16, so that the sums of a work-group are exact in any order, even in half.
func (f floatAtomic) inputs(t *harness.T, count int) []float32 {
	in := make([]float32, count*floatInputs)
	hasNaN := f.typ.width == 64 || !t.Device().Embedded && f.typ.width == 32 ||
		f.typ.width == 16 && cl.FPConfig(t.Device().Int(cl.DeviceHalfFPConfig))&cl.FPInfNaN != 0
	for i := range in {
		in[i] = float32(t.Rand().IntN(129)-64) / 4
		if isOperand := i%floatInputs > 0; f.functions.operation == "min_max" && hasNaN && isOperand && i%7 == 0 {
			in[i] = float32(math.NaN())
		}
	}
	return in
}

func (f floatAtomic) run(t *harness.T) {
	kernel := t.Kernel(floatAtomicsSource, f.options(t.Device()), f.functions.operation)
	r := inGroups(kernel, 8)
	in := f.inputs(t, r.Global[0])
	var want []float32
	for group := range slices.Chunk(in, r.Local[0]*floatInputs) {
		want = append(want, f.model(group)...)
	}
	out := t.Buffer(t.Random(4 * len(want)))
	objects := atomicObjects(t, f.functions.space, r, 3*f.typ.width/8)
	harness.Do(kernel.Launch(r, out, t.Buffer(cl.Bytes(in)), objects))
	where := func(i int) string { return fmt.Sprintf("out[%d] of work-item %d", i%floatOutputs, i/floatOutputs) }
	t.Equal("a floating-point atomic function gives the wrong value", harness.Float, t.Read(out, 4*len(want)),
		cl.Bytes(want), where)
}

var floatAtomics = harness.Test[floatAtomic]{
	Name: "api/language/float_atomic",
	Rule: extensionRule(floatAtomicsExtension, "Modifications to the OpenCL C Specification"),
	Params: harness.Combine(func(f *floatAtomic) harness.Fields {
		return harness.Fields{
			harness.Vary("type", &f.typ, floatTypes...),
			harness.Vary("functions", &f.functions, allFloatAtomicFunctions...),
		}
	}).QuickOnly(func(f floatAtomic) bool { return f.functions.space == "global" }),
	Needs:   func(f floatAtomic) []harness.Need { return append(needs(f.claim(), hasLanguage2), f.typ.needs...) },
	Program: func(f floatAtomic) string { return "api/language/float_atomic/" + f.typ.name + f.functions.space },
	Run:     func(t *harness.T, f floatAtomic) { f.run(t) },
}
