package sequences

import (
	"slices"

	"clconform/harness/cl"
	"clconform/internal/spirv"
	"clconform/reference/lifecycle"
)

// This file assembles the SPIR-V module of a sequence's programs from IL, so that no compiler is needed on the host.

// Numbers from the SPIR-V specification.
const (
	opMemoryModel, opEntryPoint, opCapability                          = 14, 15, 17
	opTypeVoid, opTypeInt, opTypeVector, opTypePointer, opTypeFunction = 19, 21, 23, 32, 33
	opConstant, opSpecConstant, opVariable                             = 43, 50, 59
	opFunction, opFunctionParameter, opFunctionEnd, opLabel, opReturn  = 54, 55, 56, 248, 253
	opLoad, opStore, opPtrAccessChain, opDecorate, opCompositeExtract  = 61, 62, 67, 71, 81
	opUConvert, opIAdd, opIMul                                         = 113, 128, 132

	capabilityAddresses, capabilityKernel, capabilityInt64, capabilityInt8 = 4, 6, 11, 39
	decorationSpecID, decorationBuiltIn, globalInvocationID                = 1, 11, 28
	kernelExecution, openCLMemory, inputStorage, crossWorkgroupStorage     = 6, 2, 1, 5
)

// variantSpecID is the id of the specialisation constant that holds the module's variant.
const variantSpecID = 1

// specialisableVersion gives the lowest version of SPIR-V that the device takes and in which a kernel may have
// specialisation constants. If there is none, it gives the lowest version that the device takes.
func specialisableVersion(target spirv.Target) (version spirv.Version, ok bool) {
	i := slices.IndexFunc(target.Versions, func(v spirv.Version) bool { return v >= spirv.NewVersion(1, 1) })
	return target.Versions[max(i, 0)], i >= 0
}

// assembler collects the words of a module.
type assembler struct {
	words  []uint32
	lastID uint32
}

func (a *assembler) newID() uint32 {
	a.lastID++
	return a.lastID
}

func (a *assembler) emit(opcode uint32, operands ...uint32) {
	a.words = append(append(a.words, uint32(1+len(operands))<<16|opcode), operands...)
}

// declare emits an instruction that has a result but no type, and returns the result's id.
func (a *assembler) declare(opcode uint32, operands ...uint32) uint32 {
	id := a.newID()
	a.emit(opcode, append([]uint32{id}, operands...)...)
	return id
}

// compute emits an instruction that has a result of a type, and returns the result's id.
func (a *assembler) compute(opcode, resultType uint32, operands ...uint32) uint32 {
	id := a.newID()
	a.emit(opcode, append([]uint32{resultType, id}, operands...)...)
	return id
}

// assembleModule writes a module with the kernel "first" of program_kernels.cl. That kernel computes
// to[to_offset + i] = 5 * from[from_offset + i] + key + variant, where variant is 0 unless it is specialised.
func assembleModule(target spirv.Target, specialisable bool) []byte {
	version, _ := specialisableVersion(target)
	a := new(assembler)
	kernel, globalID, variant := a.newID(), a.newID(), a.newID()

	capabilities := []uint32{capabilityAddresses, capabilityKernel, capabilityInt8}
	if target.AddressBits == 64 {
		capabilities = append(capabilities, capabilityInt64)
	}
	for _, capability := range capabilities {
		a.emit(opCapability, capability)
	}
	a.emit(opMemoryModel, uint32(target.AddressBits/32), openCLMemory)
	name := make([]uint32, len(lifecycle.First)/4+1) // with a terminator, and padded to whole words
	copy(cl.Bytes(name), lifecycle.First)
	a.emit(opEntryPoint, slices.Concat([]uint32{kernelExecution, kernel}, name, []uint32{globalID})...)
	a.emit(opDecorate, globalID, decorationBuiltIn, globalInvocationID)
	variantOpcode := uint32(opConstant)
	if specialisable {
		variantOpcode = opSpecConstant
		a.emit(opDecorate, variant, decorationSpecID, variantSpecID)
	}

	void, int8Type, int32Type := a.declare(opTypeVoid), a.declare(opTypeInt, 8, 0), a.declare(opTypeInt, 32, 0)
	sizeType := int32Type
	if target.AddressBits == 64 {
		sizeType = a.declare(opTypeInt, 64, 0)
	}
	vector, pointer := a.declare(opTypeVector, sizeType, 3), a.declare(opTypePointer, crossWorkgroupStorage, int8Type)
	signature := a.declare(opTypeFunction, void, int32Type, pointer, int32Type, pointer, int32Type)
	five := a.compute(opConstant, int32Type, 5)
	a.emit(variantOpcode, int32Type, variant, 0)
	a.emit(opVariable, a.declare(opTypePointer, inputStorage, vector), globalID, inputStorage)

	a.emit(opFunction, void, kernel, 0, signature)
	key := a.compute(opFunctionParameter, int32Type)
	to, toOffset := a.compute(opFunctionParameter, pointer), a.compute(opFunctionParameter, int32Type)
	from, fromOffset := a.compute(opFunctionParameter, pointer), a.compute(opFunctionParameter, int32Type)
	a.declare(opLabel)
	i := a.compute(opCompositeExtract, sizeType, a.compute(opLoad, vector, globalID), 0)
	if sizeType != int32Type {
		i = a.compute(opUConvert, int32Type, i)
	}
	source := a.compute(opPtrAccessChain, pointer, from, a.compute(opIAdd, int32Type, fromOffset, i))
	destination := a.compute(opPtrAccessChain, pointer, to, a.compute(opIAdd, int32Type, toOffset, i))
	value := a.compute(opUConvert, int32Type, a.compute(opLoad, int8Type, source))
	value = a.compute(opIMul, int32Type, five, value)
	value = a.compute(opIAdd, int32Type, value, a.compute(opIAdd, int32Type, key, variant))
	a.emit(opStore, destination, a.compute(opUConvert, int8Type, value))
	a.emit(opReturn)
	a.emit(opFunctionEnd)
	return cl.Bytes(append([]uint32{spirv.Magic, uint32(version), 0, a.lastID + 1, 0}, a.words...))
}
