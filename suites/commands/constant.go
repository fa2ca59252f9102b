package commands

import (
	_ "embed"
	"fmt"
	"math"

	"clconform/harness"
	"clconform/internal/spirv"
)

// This file has a SPIR-V module whose kernel stores two constants. It is hand-written, so that no compiler is needed.

//go:embed constant.spvasm
var constantText string

// constant is a type that a specialisation constant can have.
type constant struct {
	name       string
	scalar     harness.Scalar // the type that the kernel stores; a boolean is stored as a uint
	capability string         // the SPIR-V capability that the type needs, if any
	boolean    bool
}

func (c constant) String() string { return c.name }

var (
	uintConstant  = constant{name: "uint", scalar: harness.Uint32}
	constantTypes = []constant{
		{name: "bool", scalar: harness.Uint32, boolean: true},
		{name: "uchar", scalar: harness.Uint8, capability: "Int8"},
		{name: "ushort", scalar: harness.Uint16, capability: "Int16"},
		uintConstant,
		{name: "ulong", scalar: harness.Uint64, capability: "Int64"},
		{name: "float", scalar: harness.Float},
	}
)

// specIDs are the specialisation ids of the module's two constants.
var specIDs = [2]int{7, 300}

// defaults are the bits of the two constants in the module. As floats they are normal numbers.
func (c constant) defaults() [2]uint64 {
	if c.boolean {
		return [2]uint64{0, 1}
	}
	shift := 64 - 8*c.scalar.Size()
	return [2]uint64{0x4142434445464748 >> shift, 0x3132333435363738 >> shift}
}

// source gives the module for constants of this type.
func (c constant) source(target spirv.Target, version spirv.Version, specialisable bool) spirv.Source {
	data := struct {
		Capability, Type       string
		Boolean, Specialisable bool
		SpecIDs                [2]int
		Defaults               [2]string
	}{Capability: c.capability, Boolean: c.boolean, Specialisable: specialisable, SpecIDs: specIDs}

	data.Type = fmt.Sprintf("OpTypeInt %d 0", 8*c.scalar.Size())
	if c.scalar == harness.Float {
		data.Type = "OpTypeFloat 32"
	}
	for i, bits := range c.defaults() {
		data.Defaults[i] = c.literal(bits)
	}
	return spirv.Source{Text: constantText, Version: version, AddressBits: target.AddressBits, Data: data}
}

// literal writes the value that has these bits, exactly.
func (c constant) literal(bits uint64) string {
	if c.scalar == harness.Float {
		return fmt.Sprintf("%x", math.Float32frombits(uint32(bits)))
	}
	return fmt.Sprintf("%#x", bits)
}

// plainModule is the module with two uint constants that cannot be specialised.
func plainModule(target spirv.Target, version spirv.Version) []byte {
	return harness.Must(uintConstant.source(target, version, false).Assemble())
}
