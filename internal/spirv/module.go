// Package spirv turns OpenCL C into SPIR-V with a front end outside the driver, and keeps the modules on disk.
package spirv

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"clconform/harness/cl"
)

// Version is that of SPIR-V, as a module's header holds it.
type Version uint32

// NewVersion gives major.minor.
func NewVersion(major, minor int) Version { return Version(major<<16 | minor<<8) }

func (v Version) String() string { return fmt.Sprintf("%d.%d", v>>16, v>>8&0xff) }

// Magic is a module's first word.
const Magic = 0x07230203

// Numbers from the SPIR-V specification.
const (
	headerWords = 5

	opEntryPoint, opVariable                       = 15, 59
	opCapability, opConstant                       = 17, 43
	opControlBarrier, opMemoryBarrier              = 224, 225
	opTypeImage, opTypeSampler, opTypeSampledImage = 25, 26, 27
	opFunction, opFunctionEnd                      = 54, 56
	opDecorate                                     = 71
	opSelect, opPhi                                = 169, 245
	opLoopMerge, opLabel                           = 246, 248
	opBranch, opBranchConditional, opSwitch        = 249, 250, 251

	linkageAttributes, linkageImport = 41, 1
	uniformConstant                  = 0 // a storage class
)

type instruction struct {
	opcode   uint32
	operands []uint32
}

// operand gives 0, which is no id, for one that is missing.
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

// fit refuses a module that is not whole, or that the target need not take although spirv-val would.
func (t Target) fit(binary []byte) error {
	m, err := parse(binary)
	if err != nil {
		return err
	}
	if v := Version(m.header[1]); !slices.Contains(t.Versions, v) {
		return fmt.Errorf("the front end made SPIR-V %v, which the device does not take", v)
	}
	imports, opaque := map[uint32][]byte{}, map[uint32]bool{}
	for _, in := range m.instructions {
		switch in.opcode {
		case opCapability:
			for _, lacked := range t.Lacking {
				if in.operand(0) == lacked.number {
					return fmt.Errorf("the front end uses the capability %s, which the device need not take", lacked.name)
				}
			}
		case opDecorate:
			if len(in.operands) > 3 && in.operands[1] == linkageAttributes && in.operand(len(in.operands)-1) == linkageImport {
				imports[in.operands[0]], _, _ = bytes.Cut(cl.Bytes(in.operands[2:]), []byte{0})
			}
		case opFunction: // a translator leaves a built-in that it does not know as a function from elsewhere
			if name := imports[in.operand(1)]; name != nil {
				return fmt.Errorf("the front end left %s untranslated", name)
			}
		case opTypeImage, opTypeSampler, opTypeSampledImage:
			opaque[in.operand(0)] = true
		case opPhi, opSelect: // SPIR-V, "Universal Validation Rules"
			if opaque[in.operand(0)] {
				return errors.New("the front end chooses among images or samplers at run time")
			}
		}
	}
	return nil
}
