package spirv

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"clconform/harness/cl"
)

func op(opcode uint32, operands ...uint32) instruction { return instruction{opcode, operands} }

func assembled(v Version, instructions ...instruction) []byte {
	return module{[]uint32{Magic, uint32(v), 0, 100, 0}, append(instructions, op(opFunctionEnd))}.bytes()
}

var (
	v10, v12, v13 = NewVersion(1, 0), NewVersion(1, 2), NewVersion(1, 3)
	target        = Target{
		Versions: []Version{v10, v12}, OpenCL: 300, AddressBits: 64, Lacking: []uint32{11},
		WeakFences: true, DeviceScope: true,
	}
)

func parsed(v Version, instructions ...instruction) *module {
	m, _ := parse(assembled(v, instructions...))
	return &m
}

func TestAModuleThatTheDeviceDoesNotSupportIsRefused(t *testing.T) {
	imported := op(opDecorate, 5, linkageAttributes, 'f', linkageImport)
	for want, binary := range map[string][]byte{
		"not SPIR-V":            []byte("kernel void k() {}      "),
		"cut short":             assembled(v10, op(opFunction, 1, 5, 0, 2))[:28],
		"made SPIR-V 1.3":       assembled(v13),
		"capability Int64":      assembled(v10, op(opCapability, 11)),
		"capability 49":         assembled(v10, op(opCapability, 49)),
		"the extension X":       assembled(v10, op(opExtension, 'X')),
		"not Physical64":        assembled(v10, op(opMemoryModel, physical32, memoryModelOpenCL)),
		"Physical64 OpenCL":     assembled(v10, op(opMemoryModel, physical64, 1)),
		"not a kernel":          assembled(v10, op(opEntryPoint, 5, 2, 'k')),
		"signed integer":        assembled(v10, op(opTypeInt, 3, 32, 1)),
		"an image type":         assembled(v10, op(opTypeImage, 3, 2, 1, 0, 0, 0, 1, 0, 0)),
		"needs SPIR-V 1.5":      assembled(v10, op(opGroupNonUniformBroadcast, 1, 9, 3, 7, 8)),
		"left f untranslated":   assembled(v10, imported, op(opFunction, 1, 5, 0, 2)),
		"images or samplers at": assembled(v10, op(opTypeSampler, 3), op(opPhi, 3, 9, 7, 20, 8, 21)),
	} {
		NewWithT(t).Expect(target.validate(binary)).To(MatchError(ContainSubstring(want)))
	}
	// An imported variable is a built-in, such as the global id.
	NewWithT(t).Expect(target.validate(assembled(v12, imported, op(opFunction, 1, 6, 0, 2)))).To(Succeed())
}

func TestFixOrdersBlocksAndRemovesRepeatedPhiParents(t *testing.T) {
	const opReturn = 253
	function := op(opFunction, 1, 2, 0, 3)
	choose := op(opSwitch, 50, 12, 11, 0, 12, 5, 0, 12) // its literals have two words, and one looks like a label
	m := parsed(v10, function,
		op(opLabel, 10), choose,
		op(opLabel, 11), op(opReturn),
		op(opLabel, 13), op(opBranch, 11), // unreachable
		op(opLabel, 12), op(opPhi, 4, 40, 41, 10, 42, 12, 41, 10),
		op(opLoopMerge, 11, 12, 0), op(opBranchConditional, 51, 12, 11),
	)
	m.fix()
	NewWithT(t).Expect(cl.View[uint32](m.bytes())).To(Equal(cl.View[uint32](assembled(v10, function,
		op(opLabel, 10), choose,
		op(opLabel, 12), op(opPhi, 4, 40, 41, 10, 42, 12), op(opBranchConditional, 51, 12, 11),
		op(opLabel, 11), op(opReturn),
		op(opLabel, 13), op(opBranch, 11),
	))))
}

func TestAnEntryPointListsTheConstantsFromVersion14(t *testing.T) {
	const kernel, name, workgroup = 6, 'k', 4
	variables := []instruction{
		op(opVariable, 1, 7, uniformConstant),
		op(opVariable, 1, name, uniformConstant),
		op(opVariable, 1, 9, workgroup),
	}
	operands := map[Version][]uint32{v10: {kernel, 2, name, 7}, NewVersion(1, 4): {kernel, 2, name, 7, name}}
	for version, want := range operands {
		m := parsed(version, append([]instruction{op(opEntryPoint, kernel, 2, name, 7)}, variables...)...)
		m.fix()
		NewWithT(t).Expect(m.instructions[0].operands).To(Equal(want))
	}
}

func TestBarriersAreNoStrongerThanTheDeviceSupports(t *testing.T) {
	const opStore = 62
	strong, other := op(opConstant, 1, 7, 0x110), op(opStore, 9, 7)
	m := parsed(v10, strong, op(opControlBarrier, 2, 2, 7), other)
	target.conform(m)
	g := NewWithT(t)
	g.Expect(m.header[3]).To(BeEquivalentTo(101), "the bound on ids")
	g.Expect(m.instructions[:4]).
		To(Equal([]instruction{strong, op(opConstant, 1, 100, 0x108), op(opControlBarrier, 2, 2, 100), other}))
}

func TestFencesAreSequentiallyConsistentBeforeOpenCL2(t *testing.T) {
	m := parsed(v10, op(opConstant, 1, 7, 0x208), op(opMemoryBarrier, 2, 7))
	Target{OpenCL: 120}.conform(m)
	want := []instruction{op(opConstant, 1, 100, 0x210), op(opMemoryBarrier, 2, 100)}
	NewWithT(t).Expect(m.instructions[1:3]).To(Equal(want))
}

func TestAtomicsInGlobalMemoryHaveTheDevicesScope(t *testing.T) {
	const opParameter, workgroup, narrow, wide = 55, 4, 7, 100
	for _, c := range []struct {
		target        Target
		global, local uint32
	}{
		{Target{OpenCL: 300, DeviceScope: true}, wide, narrow},
		{Target{OpenCL: 300}, narrow, narrow},
		{Target{OpenCL: 120, DeviceScope: true}, wide, wide},
	} {
		m := parsed(v10, op(opConstant, 1, narrow, scopeWorkgroup),
			op(opTypePointer, 10, crossWorkgroup, 1), op(opTypePointer, 11, workgroup, 1),
			op(opParameter, 10, 20), op(opParameter, 11, 21),
			op(opAtomicXor, 1, 30, 20, narrow, 8, 9), op(opAtomicXor, 1, 31, 21, narrow, 8, 9))
		c.target.conform(m)
		atomics := m.instructions[len(m.instructions)-3:]
		NewWithT(t).Expect([]uint32{atomics[0].operand(3), atomics[1].operand(3)}).
			To(Equal([]uint32{c.global, c.local}))
	}
}

func TestNoDecorationIsRepeated(t *testing.T) {
	const noSignedWrap, noUnsignedWrap = 4469, 4470
	once := []instruction{
		op(opDecorate, 5, noSignedWrap), op(opDecorate, 5, noUnsignedWrap), op(opDecorate, 6, noSignedWrap),
	}
	m := parsed(v10, slices.Concat(once, once)...)
	target.conform(m)
	NewWithT(t).Expect(m).To(Equal(parsed(v10, once...)))
}

func TestTheValidatorUsesOpenCLRulesWhereItCan(t *testing.T) {
	const kernel, float16 = 6, 9
	g := NewWithT(t)
	g.Expect(parsed(v12, op(opCapability, kernel)).validatorEnvironment()).To(Equal("opencl2.2"))
	g.Expect(parsed(v13, op(opCapability, kernel)).validatorEnvironment()).To(Equal("spv1.3"))
	g.Expect(parsed(v10, op(opCapability, float16)).validatorEnvironment()).To(Equal("spv1.0"))
}

func TestFixingAnyInstructionsGivesAValidModule(t *testing.T) {
	opcodes := []uint32{
		opLabel, opPhi, opBranch, opBranchConditional, opSwitch, opFunction, opFunctionEnd,
		opDecorate, opControlBarrier, opConstant, opTypePointer, opAtomicXor,
	}
	one := rapid.Custom(func(t *rapid.T) instruction {
		operands := rapid.SliceOfN(rapid.Uint32Range(0, 5), 0, 8).Draw(t, "operands")
		return op(rapid.SampledFrom(opcodes).Draw(t, "opcode"), operands...)
	})
	rapid.Check(t, func(t *rapid.T) {
		m := parsed(v10, rapid.SliceOf(one).Draw(t, "instructions")...)
		m.fix()
		target.conform(m)
		if err := target.validate(m.bytes()); err != nil {
			t.Fatal(err)
		}
	})
}

func TestAFrontEndGetsOnlyTheOptionsThatAreItsOwn(t *testing.T) {
	for options, want := range map[string]string{
		"":                                       "[-O2 -cl-std=CL1.2 -D__OPENCL_VERSION__=300]",
		"-g -D A=1 -cl-std=CL3.0 -cl-x-Dy -DB":   "[-O2 -cl-std=CL3.0 -D__OPENCL_VERSION__=300 -DA=1 -DB]",
		"-cl-opt-disable -I /x -cl-vendor-flag ": "[-O0 -cl-std=CL1.2 -D__OPENCL_VERSION__=300 -I/x]",
	} {
		NewWithT(t).Expect(fmt.Sprint(Job{Target: target, Options: options, Optimise: true}.Arguments())).
			To(Equal(want))
	}
}

func TestTheCacheIsBounded(t *testing.T) {
	dir := t.TempDir()
	for i := range maxPerFolder + 5 {
		cacheEntry(filepath.Join(dir, fmt.Sprint(i))).write(assembled(v10))
	}
	NewWithT(t).Expect(os.ReadDir(dir)).To(HaveLen(maxPerFolder))
}
