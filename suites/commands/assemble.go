package commands

import (
	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/spirv"
)

// Numbers from the SPIR-V specification.
const (
	opMemoryModel       = 14
	opEntryPoint        = 15
	opCapability        = 17
	opTypeVoid          = 19
	opTypeBool          = 20
	opTypeInt           = 21
	opTypeFloat         = 22
	opTypePointer       = 32
	opTypeFunction      = 33
	opConstant          = 43
	opSpecConstantTrue  = 48
	opSpecConstantFalse = 49
	opSpecConstant      = 50
	opFunction          = 54
	opFunctionParameter = 55
	opFunctionEnd       = 56
	opStore             = 62
	opDecorate          = 71
	opSelect            = 169
	opLabel             = 248
	opReturn            = 253

	capabilityAddresses, capabilityKernel            = 4, 6
	capabilityInt64, capabilityInt16, capabilityInt8 = 11, 22, 39

	kernelExecution, openCLMemory, crossWorkgroup, decorationSpecID = 6, 2, 5, 1
)

// constant is a type that a specialisation constant can have.
type constant struct {
	name       string
	scalar     harness.Scalar // the type that the kernel stores; a boolean is stored as a uint
	capability uint32         // the SPIR-V capability that the type needs, if any
	boolean    bool
}

func (c constant) String() string { return c.name }

var (
	uintConstant  = constant{name: "uint", scalar: harness.Uint32}
	constantTypes = []constant{
		{name: "bool", scalar: harness.Uint32, boolean: true},
		{name: "uchar", scalar: harness.Uint8, capability: capabilityInt8},
		{name: "ushort", scalar: harness.Uint16, capability: capabilityInt16},
		uintConstant,
		{name: "ulong", scalar: harness.Uint64, capability: capabilityInt64},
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

// assemble writes a SPIR-V module by hand, so that no compiler is needed. Its kernel k stores two constants, one
// through each of its arguments.
func assemble(target spirv.Target, version spirv.Version, c constant, specialisable bool) []byte {
	const ( // the ids; those in pairs are for the two constants
		void, value, boolean, pointer, signature, kernel, label = 1, 2, 3, 4, 5, 6, 7
		constants, parameters, choices, selected, bound         = 8, 10, 12, 14, 16
	)
	words := []uint32{spirv.Magic, uint32(version), 0, bound, 0}
	emit := func(opcode uint32, operands ...uint32) {
		words = append(append(words, uint32(1+len(operands))<<16|opcode), operands...)
	}

	for _, capability := range []uint32{capabilityAddresses, capabilityKernel, c.capability} {
		if capability != 0 {
			emit(opCapability, capability)
		}
	}
	emit(opMemoryModel, uint32(target.AddressBits/32), openCLMemory)
	emit(opEntryPoint, kernelExecution, kernel, 'k')
	for i, id := range specIDs {
		if specialisable {
			emit(opDecorate, constants+uint32(i), decorationSpecID, uint32(id))
		}
	}

	emit(opTypeVoid, void)
	if bits := uint32(8 * c.scalar.Size()); c.scalar == harness.Float {
		emit(opTypeFloat, value, bits)
	} else {
		emit(opTypeInt, value, bits, 0)
	}
	emit(opTypePointer, pointer, crossWorkgroup, value)
	emit(opTypeFunction, signature, void, pointer, pointer)
	if c.boolean {
		emit(opTypeBool, boolean)
		emit(opSpecConstantFalse, boolean, constants)
		emit(opSpecConstantTrue, boolean, constants+1)
		emit(opConstant, value, choices, 0)
		emit(opConstant, value, choices+1, 1)
	} else {
		opcode := uint32(opConstant)
		if specialisable {
			opcode = opSpecConstant
		}
		for i, bits := range c.defaults() {
			literal := []uint32{uint32(bits), uint32(bits >> 32)}[:max(c.scalar.Size()/4, 1)]
			emit(opcode, append([]uint32{value, constants + uint32(i)}, literal...)...)
		}
	}

	emit(opFunction, void, kernel, 0, signature)
	emit(opFunctionParameter, pointer, parameters)
	emit(opFunctionParameter, pointer, parameters+1)
	emit(opLabel, label)
	for i := range uint32(len(specIDs)) {
		stored := constants + i
		if c.boolean {
			stored = selected + i
			emit(opSelect, value, stored, constants+i, choices+1, choices)
		}
		emit(opStore, parameters+i, stored)
	}
	emit(opReturn)
	emit(opFunctionEnd)
	return cl.Bytes(words)
}
