package hostapi

import (
	_ "embed"
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
)

// This file checks program-scope variables, the kernel clock, and Intel's hint for the vector length.

var (
	//go:embed extension_variables.cl
	variablesSource string
	//go:embed extension_clock.cl
	clockSource string
	//go:embed extension_hint.cl
	hintSource string
)

// variablesAfter is what the kernel read_all gives, after some additions and some earlier launches of read_all.
func variablesAfter(added, reads uint32) []uint32 {
	values := []uint32{11, 0, 12, 13, 14, 15, 0, 16, 20, 21, 23, 24, 0, 25, 26}
	for i := range values {
		values[i] += added
	}
	const inConstant, calls = 10, 14
	values[inConstant], values[calls] = 23, 26+reads
	return values
}

func (s fixture) checkVariables(cause string, program *cl.Program, want []uint32) {
	out := s.t.Buffer(s.t.Random(4 * len(want)))
	harness.Do(harness.Must(program.Kernel("read_all")).Launch(items(1), out))
	s.checkWords(cause, out, want...)
}

// The variables keep their values for as long as their program lives. So the case makes programs of its own, and has no
// subcases, which a reproducer would run alone.
var programVariables = harness.Test[struct{}]{
	Name:  "api/language/program_variables",
	Rule:  harness.OpenCLC("Address Space Qualifiers"),
	Needs: harness.Always[struct{}](harness.LanguageFeature("__opencl_c_program_scope_global_variables")),
	Run: func(t *harness.T, _ struct{}) {
		s := newFixture(t)
		program := s.built(variablesSource, s.Device.Language())
		kernel := func(name string) *cl.Kernel { return harness.Must(program.Kernel(name)) }
		s.checkVariables("a program-scope variable has the wrong initial value", program, variablesAfter(0, 0))
		harness.Do(kernel("add_to_all").Launch(items(1), uintArg(40)))
		harness.Do(kernel("add_to_all").Launch(items(1), uintArg(60)))
		s.checkVariables("a program-scope variable loses its value between kernels", program, variablesAfter(100, 1))

		second := s.reloaded(program)
		harness.Do(second.Build(s.Device.Language()))
		s.checkVariables("a second program does not get variables of its own", second, variablesAfter(0, 0))
		s.checkVariables("a second program changes the variables of the first", program, variablesAfter(100, 2))

		const count = 8192
		data, out := t.Random(4*count), t.Buffer(make([]byte, 4*count))
		harness.Do(kernel("write_large").Launch(items(count), t.Buffer(data)))
		harness.Do(kernel("read_large").Launch(items(count), out))
		s.checkWords("work-groups do not share a program-scope array", out, cl.View[uint32](data)...)
	},
}

const clockExtension = "cl_khr_kernel_clock"

var kernelClocks = harness.Test[clockScope]{
	Name:   "api/language/clock",
	Rule:   harness.OpenCLC("Kernel Clock Functions"),
	Params: harness.Each("scope", clockScopes...).QuickOnly(func(c clockScope) bool { return c.name == "sub_group" }),
	Needs: func(c clockScope) []harness.Need {
		return needs(harness.LongIntegers(), extensionBits("a kernel clock with the scope "+c.name, clockExtension,
			cl.DeviceKernelClockCapabilitiesKHR, c.capability))
	},
	Covers: func(c clockScope) []string { return []string{clockExtension, c.feature()} },
	Run: func(t *harness.T, c clockScope) {
		s := newFixture(t)
		options := fmt.Sprintf("%s -D READ=clock_read_%v -D READ_HILO=clock_read_hilo_%[2]v", s.Device.Language(), c)
		ordered, advanced := s.words(0, 0), s.words(0)
		harness.Do(t.Kernel(clockSource, options, "sample").Launch(items(1), ordered, advanced))
		s.checkWords("a later sample of a clock is earlier", ordered, 1, 1)
		// The specification gives the clock no least rate.
		t.Advise(func() { s.checkWords("a clock does not advance", advanced, 1) })
	},
}

const hintExtension = "cl_intel_vec_len_hint"

// The extension has no specification. The case demands only that a hint is accepted and changes no result.
var vectorLengthHints = harness.Test[int]{
	Name:   "api/language/vector_length_hint",
	Rule:   harness.OpenCLC("Optional Attribute Qualifiers"),
	Params: harness.Each("length", 1, 4, 8, 16).QuickOnly(func(length int) bool { return length == 4 }),
	Needs:  harness.Always[int](harness.Extension(hintExtension)),
	Run: func(t *harness.T, length int) {
		const count, first = 37, 5 // no multiple of any length
		s, terms := newFixture(t), cl.View[uint32](t.Random(4*count))
		data := s.words(slices.Concat(make([]uint32, count), terms)...)
		kernel := t.Kernel(hintSource, fmt.Sprint("-D LENGTH=", length), "hinted")
		harness.Do(kernel.Launch(items(count), data, uintArg(first)))
		sums := []uint32{first}
		for i, term := range terms[:count-1] {
			sums = append(sums, sums[i]+term)
		}
		s.checkWords("a hint for the vector length changes a result", data, sums...)
	},
}
