package commands

import (
	"errors"
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/spirv"
)

// This file tests programs from SPIR-V modules, and their specialisation constants. Each module has a kernel that
// stores two constants of one type, and the stored values are checked.

// skipIfNoCompiler returns err, but skips the case if the error is CL_COMPILER_NOT_AVAILABLE and the device has no
// compiler. Such a device may return that code even for a SPIR-V module.
func skipIfNoCompiler(t *harness.T, err error) error {
	if refused, ok := errors.AsType[*cl.Error](err); ok && refused.Code == cl.CompilerNotAvailable {
		t.Require(harness.Compiler())
	}
	return err
}

// checkConstants builds and runs a program from [constant.source].
func (c constant) checkConstants(t *harness.T, program *cl.Program, want [2]uint64, cause string) {
	harness.Do(skipIfNoCompiler(t, program.Build(t.BuildOptions(""))))
	size := c.scalar.Size()
	outs := []*cl.Mem{t.Buffer(slices.Repeat([]byte{0xa5}, size)), t.Buffer(slices.Repeat([]byte{0xa5}, size))}
	harness.Do(harness.Must(program.Kernel("k")).Launch(cl.Range{Global: []int{1}}, outs[0], outs[1]))
	for i, out := range outs {
		t.Equal(cause, c.scalar, t.Read(out, size), cl.Bytes(want[i : i+1])[:size], func(int) string {
			return fmt.Sprint("constant ", i+1, " of 2")
		})
	}
}

// modules runs a minimal SPIR-V module in each version that the device lists.
var modules = harness.Test[struct{}]{
	Name:  "commands/build/module",
	Rule:  createRule,
	Needs: harness.Always[struct{}](harness.TakesSPIRV()),
	Run: func(t *harness.T, _ struct{}) {
		target := spirv.TargetOf(t.Device())
		for _, version := range target.Versions {
			t.Sub(fmt.Sprint("SPIR-V ", version), func() {
				program := harness.Must(t.CL().IL(plainModule(target, version)))
				uintConstant.checkConstants(t, program, uintConstant.defaults(), "wrong result from a module")
			})
		}
	},
}

var (
	constantRule = harness.API("Setting SPIR-V Specialization Constants")
	specialising = []harness.Need{harness.OpenCL(220), harness.TakesSPIRV()}
)

func (c constant) program(t *harness.T) *cl.Program {
	target := spirv.TargetOf(t.Device())
	version, ok := target.SpecialisableVersion()
	if !ok {
		t.Skip("SPIR-V 1.1 or later")
	}
	return harness.Must(t.CL().IL(harness.Must(c.source(target, version, true).Assemble())))
}

// other returns a value for constant i that differs from its default, and what the kernel must then store.
func (c constant) other(i int) (given []byte, stored uint64) {
	if c.boolean { // any byte but 0 is true
		return []byte{byte(2 - 2*i)}, uint64(1 - i)
	}
	stored = c.defaults()[i] ^ 0x8f0e0d0c0b0a0908>>(64-8*c.scalar.Size())
	return cl.Bytes([]uint64{stored})[:c.scalar.Size()], stored
}

var specConstants = harness.Test[constant]{
	Name:   "commands/build/constant",
	Rule:   constantRule,
	Params: harness.Each("type", constantTypes...),
	Needs: func(c constant) []harness.Need {
		if c.scalar == harness.Uint64 {
			return append(slices.Clip(specialising), harness.LongIntegers())
		}
		return specialising
	},
	Run: func(t *harness.T, c constant) {
		// The constant that is not set must keep its default, and a second value must override the first.
		for i, id := range specIDs {
			t.Sub(fmt.Sprint("id ", id), func() {
				program, want := c.program(t), c.defaults()
				given, stored := c.other(i)
				want[i] = stored
				harness.Do(skipIfNoCompiler(t, program.Specialise(id, slices.Repeat([]byte{byte(i)}, len(given)))))
				harness.Do(program.Specialise(id, given))
				c.checkConstants(t, program, want, "a specialisation constant has the wrong value")
			})
		}
	},
}

var badConstant = harness.Test[named[failingCall]]{
	Name: "commands/build/bad_constant",
	Rule: constantRule,
	Params: rows([]named[failingCall]{
		{"unknown_id", failingCall{code: cl.InvalidSpecID, call: func(t *harness.T) error {
			return skipIfNoCompiler(t, uintConstant.program(t).Specialise(specIDs[0]+1, make([]byte, 4)))
		}}},
		{"wrong_size", failingCall{code: cl.InvalidValue, call: func(t *harness.T) error {
			return skipIfNoCompiler(t, uintConstant.program(t).Specialise(specIDs[0], make([]byte, 2)))
		}}},
		{"program_from_source", failingCall{code: cl.InvalidProgram, call: func(t *harness.T) error {
			t.Require(harness.Compiler())
			return harness.Must(t.CL().Source(offsetSource)).Specialise(specIDs[0], make([]byte, 4))
		}}},
	}...),
	Needs: harness.Always[named[failingCall]](specialising...),
	Run: func(t *harness.T, row named[failingCall]) {
		row.value.check(t, "a bad specialisation constant does not give the specified error")
	},
}
