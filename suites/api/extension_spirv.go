package hostapi

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
)

// This file checks the extensions that let a SPIR-V module use further instructions or functions. Each module has a
// kernel k, which changes the numbers in a buffer.

var has64BitAddresses = harness.Need{Feature: "64-bit addresses", Met: func(d *cl.Device) bool {
	return d.Int(cl.DeviceAddressBits) == 64
}}

// moduleInput is above 3, as some modules assume, and small enough that nothing overflows.
const moduleInput = 1000

func (s fixture) checkModule(program *cl.Program, count int, want uint32) {
	data := s.words(slices.Repeat([]uint32{moduleInput}, count)...)
	harness.Do(harness.Must(program.Kernel("k")).Launch(items(count), data))
	s.checkWords("wrong result from a module that uses an extension", data, slices.Repeat([]uint32{want}, count)...)
}

// A moduleCase runs some work-items of a program that is linked from modules.
type moduleCase struct {
	name, extension string
	modules         []string
	items           int
	want            uint32
}

func (m moduleCase) String() string { return m.name }

func (m moduleCase) run(s fixture) {
	var programs []*cl.Program
	for _, name := range m.modules {
		programs = append(programs, harness.Must(s.IL(s.module(name))))
	}
	if len(programs) == 1 {
		harness.Do(programs[0].Build(""))
		s.checkModule(programs[0], m.items, m.want)
		return
	}
	for _, program := range programs {
		harness.Do(program.Compile(""))
	}
	s.checkModule(harness.Must(s.Link("", programs...)), m.items, m.want)
}

var spirvExtensions = harness.Test[moduleCase]{
	Name: "api/language/spirv",
	Rule: harness.API("Creating Program Objects"),
	Params: harness.Each("",
		moduleCase{
			"link_once", "cl_khr_spirv_linkonce_odr", []string{"link_once_kernel", "link_once_function"}, 1,
			(3 + 9) * moduleInput,
		},
		moduleCase{"no_wrap", "cl_khr_spirv_no_integer_wrap_decoration", []string{"no_wrap"}, 1, (moduleInput + 3) * 3},
		moduleCase{"expect_assume", "cl_khr_expect_assume", []string{"expect_assume"}, 1, moduleInput + 3},
		moduleCase{"shuffle", "cl_intel_spirv_subgroups", []string{"shuffle"}, 64, moduleInput + 1},
		moduleCase{"assertion", "cl_intel_devicelib_assert", []string{"assertion"}, 1, moduleInput + 3},
	).QuickOnly(func(m moduleCase) bool { return m.name == "link_once" }),
	Needs: func(m moduleCase) []harness.Need {
		return needs(harness.Extension(m.extension), hasSPIRV, hasCompiler, has64BitAddresses)
	},
	Run: func(t *harness.T, m moduleCase) { m.run(newFixture(t)) },
}
