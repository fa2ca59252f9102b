package hostapi

import (
	"bytes"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/spirv"
)

// This file has the functions for programs in an intermediate language (IL). The cases commands/build/module and
// commands/build/constant run such programs.

var ilFunctions = slices.Concat(
	section(harness.API("Creating Program Objects"),
		function{
			name: "clCreateProgramWithIL", needs: needs(hasSPIRV), valid: fixture.givingModule,
			errors: append(slices.Clone(badModules), lacking(hasIL, func(s fixture) args {
				source := moduleSource("constant", spirv.NewVersion(1, 0), s.Device.Int(cl.DeviceAddressBits))
				return givingIL(harness.Must(source.Assemble()))
			}, cl.InvalidOperation)),
		},
		function{
			name: "clCreateProgramWithILKHR", needs: needs(hasSPIRV), valid: fixture.givingModule, errors: badModules,
		},
	),
	section(harness.API("Setting SPIR-V Specialization Constants"), function{
		name: "clSetProgramSpecializationConstant", needs: needs(hasSpecConstants, hasCompiler),
		valid: specialisingModule, errors: badConstants,
	}),
)

var (
	hasSPIRV = harness.TakesSPIRV()
	// hasIL is also met by a device whose only IL is not SPIR-V.
	hasIL = harness.Need{Feature: "an intermediate language", Met: func(d *cl.Device) bool {
		return d.Version >= 210 && strings.TrimSpace(d.Text(cl.DeviceILVersion)) != ""
	}}
	hasSpecConstants = harness.Need{Feature: "SPIR-V 1.1 or later", Met: func(d *cl.Device) bool {
		if !hasSPIRV.Met(d) {
			return false
		}
		_, ok := spirv.TargetOf(d).SpecialisableVersion()
		return ok
	}}
)

func givingIL(il []byte) args { return args{"il": cl.Data(il), "length": cl.Int(len(il))} }

func (s fixture) givingModule() args { return givingIL(s.module("constant")) }

var badModules = append(nulls("il"),
	bad("no_length", withInt("length", 0), cl.InvalidValue),
	bad("not_a_module", fixed(givingIL(bytes.Repeat([]byte{0xc3, 0x5a, 0x00, 0x81}, 64))), cl.InvalidValue),
)

// specID is the id of the specialisation constant in modules/constant.spvasm, which has 4 bytes.
const specID = 7

func specialising(program *cl.Program) args {
	return args{
		"program": cl.Object(program.Handle), "spec_id": cl.Int(specID), "spec_size": cl.Int(4),
		"spec_value": hostBytes(8), // enough for a size that is too large
	}
}

func specialisingModule(s fixture) args {
	target := spirv.TargetOf(s.Device)
	version, _ := target.SpecialisableVersion()
	module := harness.Must(moduleSource("constant", version, target.AddressBits).Assemble())
	return specialising(harness.Must(s.IL(module)))
}

func specialisingSource(s fixture) args { return specialising(harness.Must(s.Source(emptyKernel))) }

var badConstants = append(nulls("spec_value"),
	bad("unknown_id", withInt("spec_id", specID+1), cl.InvalidSpecID),
	group("wrong_size",
		bad("zero", withInt("spec_size", 0), cl.InvalidValue),
		bad("too_small", withInt("spec_size", 2), cl.InvalidValue),
		bad("too_large", withInt("spec_size", 8), cl.InvalidValue),
	),
	bad("program_from_source", specialisingSource, cl.InvalidProgram),
	// Such a device has no program from IL, so the call breaks two rules.
	lacking(hasIL, specialisingSource, cl.InvalidOperation, cl.InvalidProgram),
	badCall{
		name: "without_a_compiler", absent: &hasCompiler, needs: needs(hasSpecConstants), change: specialisingModule,
		want: []cl.Code{cl.CompilerNotAvailable},
	},
)
