// Package spirv compiles OpenCL C to SPIR-V on the host, and caches the modules on disk. The compiler, called the front
// end, is clang with llvm-spirv, or a program that the user names. The package also assembles hand-written modules; see
// [Source].
package spirv

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"clconform/harness/cl"
)

// Version is a SPIR-V version, encoded as in a module's header.
type Version uint32

// NewVersion returns major.minor.
func NewVersion(major, minor int) Version { return Version(major<<16 | minor<<8) }

func (v Version) String() string { return fmt.Sprintf("%d.%d", v>>16, v>>8&0xff) }

// Magic is a module's first word.
const Magic = 0x07230203

// Numbers from the SPIR-V specification.
const (
	headerWords, versionWord, boundWord = 5, 1, 3

	opExtension, opMemoryModel, opEntryPoint       = 10, 14, 15
	opCapability, opConstant, opVariable           = 17, 43, 59
	opTypeInt, opTypeFloat, opTypePointer          = 21, 22, 32
	opTypeImage, opTypeSampler, opTypeSampledImage = 25, 26, 27
	opFunction, opFunctionEnd                      = 54, 56
	opConstantNull, opDecorate                     = 46, 71
	opSelect, opPhi                                = 169, 245
	opControlBarrier, opMemoryBarrier              = 224, 225
	opAtomicExchange, opAtomicXor                  = 229, 242 // the first and the last that update a value
	opLoopMerge, opLabel                           = 246, 248
	opBranch, opBranchConditional, opSwitch        = 249, 250, 251
	opGroupNonUniformBroadcast                     = 337

	physical32, physical64, memoryModelOpenCL = 1, 2, 2
	executionModelKernel                      = 6
	linkageAttributes, linkageImport          = 41, 1
	uniformConstant, crossWorkgroup           = 0, 5 // storage classes
	scopeDevice, scopeWorkgroup               = 1, 2

	acquireRelease, sequentiallyConsistent, anyOrder = 0x8, 0x10, 0x1e // bits of the memory semantics
)

type instruction struct {
	opcode   uint32
	operands []uint32
}

// operand returns operand i. If it is missing, operand returns 0, which is not a valid id.
func (in instruction) operand(i int) uint32 {
	if i < 0 || i >= len(in.operands) {
		return 0
	}
	return in.operands[i]
}

type module struct {
	header       []uint32
	instructions []instruction
}

func parse(binary []byte) (m module, err error) {
	words := cl.View[uint32](binary)
	if len(words) < headerWords || len(binary)%4 != 0 || words[0] != Magic {
		return m, errors.New("the front end's output is not SPIR-V")
	}
	m.header, words = words[:headerWords], words[headerWords:]
	for len(words) > 0 {
		length := int(words[0] >> 16)
		if length == 0 || length > len(words) {
			break
		}
		m.instructions = append(m.instructions, instruction{words[0] & 0xffff, words[1:length]})
		words = words[length:]
	}
	if len(words) > 0 || m.instructions == nil || m.instructions[len(m.instructions)-1].opcode != opFunctionEnd {
		return m, errors.New("the front end's module is cut short")
	}
	return m, nil
}

func (m module) bytes() []byte {
	words := slices.Clone(m.header)
	for _, in := range m.instructions {
		words = append(append(words, uint32(1+len(in.operands))<<16|in.opcode), in.operands...)
	}
	return cl.Bytes(words)
}

func (m module) version() Version { return Version(m.header[versionWord]) }

// text reads the string that the operands begin with.
func text(operands []uint32) string {
	s, _, _ := bytes.Cut(cl.Bytes(operands), []byte{0})
	return string(s)
}
