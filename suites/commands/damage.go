package commands

import (
	"bytes"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/spirv"
)

var createRule = harness.API("Creating Program Objects")

// damage is a way to corrupt a program binary or a SPIR-V module. The driver must return an error and must not crash.
type damage string

const (
	empty   damage = "empty"
	garbage damage = "garbage"
	halved  damage = "halved"
)

var damages = harness.Each("", empty, garbage, halved)

func (d damage) apply(whole []byte) []byte {
	switch d {
	case empty:
		return whole[:0]
	case garbage:
		return bytes.Repeat([]byte{0xc3, 0x5a, 0x00, 0x81}, 256)
	}
	return whole[:len(whole)/2]
}

var damagedBinary = harness.Test[damage]{
	Name:   "commands/build/damaged_binary",
	Rule:   createRule,
	Params: damages,
	Needs:  harness.Always[damage](harness.Compiler()),
	Run: func(t *harness.T, d damage) {
		var whole []byte
		if d == halved {
			whole = harness.Must(harness.Must(t.CL().Build(callerSource+scaledSource+offsetSource, "")).Binary())
			t.Spoil() // use a new process: a driver may read or write beyond the truncated binary
		}
		// 1 is no valid status, so it shows if the driver does not set binary_status.
		status := []cl.Code{1}
		program, err := t.CL().Binary(d.apply(whole), status)
		const cause = "a damaged binary does not give the specified error"
		switch {
		case d == empty:
			t.Code(cause, "", err, cl.InvalidValue)
		case err == nil && d == garbage: // the error may also come from clBuildProgram
			t.Code(cause, "", program.Build(""), cl.InvalidBinary, cl.BuildProgramFailure)
		case err == nil: // the specification does not say that a binary needs its second half
			// Advise makes a failure only a warning.
			t.Advise(func() {
				t.Code("a binary that is cut in half is accepted", "", program.Build(""), cl.InvalidBinary,
					cl.BuildProgramFailure)
			})
		case t.Code(cause, "", err, cl.InvalidBinary) && d == garbage:
			t.Equal("wrong binary_status", harness.Int32, cl.Bytes(status), cl.Bytes([]cl.Code{cl.InvalidBinary}),
				func(int) string { return "" })
		}
	},
}

var damagedModule = harness.Test[damage]{
	Name:   "commands/build/damaged_module",
	Rule:   createRule,
	Params: damages,
	Needs:  harness.Always[damage](harness.TakesSPIRV()),
	Run: func(t *harness.T, d damage) {
		target := spirv.TargetOf(t.Device())
		if d == halved {
			t.Spoil()
		}
		program, err := t.CL().IL(d.apply(plainModule(target, target.Versions[0])))
		const cause = "a damaged module does not give the specified error"
		t.Code(cause, "", err, cl.InvalidValue)
		if err == nil && d == halved { // a driver that looks at the header alone must at least survive the build
			t.Code(cause, "", program.Build(""))
		}
	},
}
