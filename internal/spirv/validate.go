package spirv

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// validate returns an error if a module is incomplete, or if the target is not required to accept it. It follows the
// "Validation Rules" of the OpenCL SPIR-V environment. Those depend on device queries that cannot be passed to
// spirv-val.
func (t Target) validate(binary []byte) error {
	m, err := parse(binary)
	if err != nil {
		return err
	}
	if !slices.Contains(t.Versions, m.version()) {
		return fmt.Errorf("the front end made SPIR-V %v, which the device does not support", m.version())
	}
	for _, in := range m.instructions {
		if err := t.validateInstruction(in); err != nil {
			return err
		}
	}
	return cmp.Or(m.checkTranslated(), m.checkNoOpaqueSelection(), m.checkBroadcastLanes())
}

func (t Target) validateInstruction(in instruction) error {
	switch in.opcode {
	case opCapability:
		return t.validateCapability(in.operand(0))
	case opExtension:
		if name := text(in.operands); !slices.Contains(t.Allowed, name) {
			return fmt.Errorf("the front end uses the extension %s, which the device does not claim", name)
		}
	case opMemoryModel:
		addressing := uint32(physical64)
		if t.AddressBits == 32 {
			addressing = physical32
		}
		if in.operand(0) != addressing || in.operand(1) != memoryModelOpenCL {
			return fmt.Errorf("the module's memory model is not Physical%d OpenCL", t.AddressBits)
		}
	case opEntryPoint:
		if in.operand(0) != executionModelKernel {
			return errors.New("an entry point of the module is not a kernel")
		}
	case opTypeInt:
		if signedness := in.operand(2); signedness != 0 {
			return errors.New("the module has a signed integer type, which OpenCL does not allow")
		}
	case opTypeImage:
		if !isOpenCLImage(in) {
			return errors.New("the module has an image type that OpenCL does not allow")
		}
	}
	return nil
}

func (t Target) validateCapability(number uint32) error {
	c, known := findCapability(number)
	switch {
	case !known && number < firstExtensionCapability:
		return fmt.Errorf("the front end uses the capability %d, which is not one of OpenCL's", number)
	case slices.Contains(t.Lacking, number):
		return fmt.Errorf("the front end uses the capability %s, which the device does not claim", c.name)
	}
	return nil
}

// isOpenCLImage reports whether OpenCL allows an OpTypeImage. Its operands are the id, the sampled type, and then those
// that are named below.
func isOpenCLImage(in instruction) bool {
	const dim2D, withAccessQualifier = 1, 9
	dim, arrayed, sampled, format := in.operand(2), in.operand(4), in.operand(6), in.operand(7)
	return len(in.operands) == withAccessQualifier && sampled == 0 && format == 0 && (arrayed == 0 || dim <= dim2D)
}

// checkTranslated rejects a built-in function that the translator did not know and left as an imported function.
func (m module) checkTranslated() error {
	imports := map[uint32]string{}
	for _, in := range m.instructions {
		isLinkage := in.opcode == opDecorate && len(in.operands) > 3 && in.operand(1) == linkageAttributes
		if isLinkage && in.operand(len(in.operands)-1) == linkageImport {
			imports[in.operand(0)] = text(in.operands[2:])
		}
		if name, imported := imports[in.operand(1)]; imported && in.opcode == opFunction {
			return fmt.Errorf("the front end left %s untranslated", name)
		}
	}
	return nil
}

// checkNoOpaqueSelection rejects a selection among images or samplers, which SPIR-V's "Universal Validation Rules"
// forbid.
func (m module) checkNoOpaqueSelection() error {
	opaque := map[uint32]bool{}
	for _, in := range m.instructions {
		switch in.opcode {
		case opTypeImage, opTypeSampler, opTypeSampledImage:
			opaque[in.operand(0)] = true
		case opPhi, opSelect:
			if opaque[in.operand(0)] {
				return errors.New("the front end chooses among images or samplers at run time")
			}
		}
	}
	return nil
}

// checkBroadcastLanes rejects an OpGroupNonUniformBroadcast whose lane is not a constant, which is invalid before
// SPIR-V 1.5. Older versions of spirv-val do not check that.
func (m module) checkBroadcastLanes() error {
	const lane = 4
	constant := map[uint32]bool{}
	for _, in := range m.instructions {
		switch in.opcode {
		case opConstant, opConstantNull:
			constant[in.operand(1)] = true
		case opGroupNonUniformBroadcast:
			if m.version() < NewVersion(1, 5) && !constant[in.operand(lane)] {
				return errors.New("the front end broadcasts from a lane that is not constant, which needs SPIR-V 1.5")
			}
		}
	}
	return nil
}

// validatorEnvironment returns the --target-env for spirv-val. Its newest OpenCL environment is 2.2, which rejects
// SPIR-V 1.3 and everything that extensions allow. For such a module, spirv-val checks only the rules of SPIR-V, and
// [Target.validate] checks those of OpenCL.
func (m module) validatorEnvironment() string {
	usesExtension := slices.ContainsFunc(m.instructions, func(in instruction) bool {
		c, known := findCapability(in.operand(0))
		return in.opcode == opCapability && (!known || c.byExtension)
	})
	if usesExtension || m.version() > NewVersion(1, 2) {
		return fmt.Sprint("spv", m.version())
	}
	return "opencl2.2"
}
