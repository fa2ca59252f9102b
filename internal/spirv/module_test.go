package spirv

import (
	"fmt"
	"os"
	"path/filepath"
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
	target        = Target{Versions: []Version{v10, v12}, OpenCL: 300, AddressBits: 64, Lacking: []capability{{11, "Int64"}}, WeakFences: true}
)

func TestAModuleThatTheDeviceNeedNotTakeIsRefused(t *testing.T) {
	imported := op(opDecorate, 5, linkageAttributes, 'f', linkageImport)
	for want, binary := range map[string][]byte{
		"not SPIR-V":            []byte("kernel void k() {}      "),
		"cut short":             assembled(v10, op(opFunction, 1, 5, 0, 2))[:28],
		"made SPIR-V 1.3":       assembled(v13),
		"capability Int64":      assembled(v10, op(opCapability, 11)),
		"left f untranslated":   assembled(v10, imported, op(opFunction, 1, 5, 0, 2)),
		"images or samplers at": assembled(v10, op(opTypeSampler, 3), op(opPhi, 3, 9, 7, 20, 8, 21)),
	} {
		NewWithT(t).Expect(target.fit(binary)).To(MatchError(ContainSubstring(want)))
	}
	// An imported variable is a built-in, such as the global id.
	NewWithT(t).Expect(target.fit(assembled(v12, imported, op(opFunction, 1, 6, 0, 2)))).To(Succeed())
}

func TestMendingOrdersBlocksAndTidiesPhis(t *testing.T) {
	const opReturn = 253
	function := op(opFunction, 1, 2, 0, 3)
	choose := op(opSwitch, 50, 12, 11, 0, 12, 5, 0, 12) // its literals have two words, and one looks like a label
	mended, err := target.mend(assembled(v10, function,
		op(opLabel, 10), choose,
		op(opLabel, 11), op(opReturn),
		op(opLabel, 13), op(opBranch, 11), // unreachable
		op(opLabel, 12), op(opPhi, 4, 40, 41, 10, 42, 12, 41, 10), op(opLoopMerge, 11, 12, 0), op(opBranchConditional, 51, 12, 11),
	))
	g := NewWithT(t)
	g.Expect(err).To(Succeed())
	g.Expect(cl.View[uint32](mended)).To(Equal(cl.View[uint32](assembled(v10, function,
		op(opLabel, 10), choose,
		op(opLabel, 12), op(opPhi, 4, 40, 41, 10, 42, 12), op(opBranchConditional, 51, 12, 11),
		op(opLabel, 11), op(opReturn),
		op(opLabel, 13), op(opBranch, 11),
	))))
}

func TestAnEntryPointListsTheConstantsFromVersion14(t *testing.T) {
	const kernel, name, workgroup = 6, 'k', 4
	variables := []instruction{op(opVariable, 1, 7, uniformConstant), op(opVariable, 1, name, uniformConstant), op(opVariable, 1, 9, workgroup)}
	for version, want := range map[Version][]uint32{v10: {kernel, 2, name, 7}, NewVersion(1, 4): {kernel, 2, name, 7, name}} {
		mended, err := target.mend(assembled(version, append([]instruction{op(opEntryPoint, kernel, 2, name, 7)}, variables...)...))
		NewWithT(t).Expect(err).To(Succeed())
		m, _ := parse(mended)
		NewWithT(t).Expect(m.instructions[0].operands).To(Equal(want))
	}
}

func TestBarriersAreNoStrongerThanTheDeviceTakes(t *testing.T) {
	const opStore = 62
	strong, other := op(opConstant, 1, 7, 0x110), op(opStore, 9, 7)
	mended, err := target.mend(assembled(v10, strong, op(opControlBarrier, 2, 2, 7), other))
	g := NewWithT(t)
	g.Expect(err).To(Succeed())
	m, _ := parse(mended)
	g.Expect(m.header[3]).To(BeEquivalentTo(101), "the bound on ids")
	g.Expect(m.instructions[:4]).To(Equal([]instruction{strong, op(opConstant, 1, 100, 0x108), op(opControlBarrier, 2, 2, 100), other}))
}

func TestMendingAnyInstructionsGivesAWholeModule(t *testing.T) {
	opcodes := []uint32{opLabel, opPhi, opBranch, opBranchConditional, opSwitch, opFunction, opFunctionEnd, opDecorate, opControlBarrier, opConstant}
	one := rapid.Custom(func(t *rapid.T) instruction {
		operands := rapid.SliceOfN(rapid.Uint32Range(0, 5), 0, 8).Draw(t, "operands")
		return op(rapid.SampledFrom(opcodes).Draw(t, "opcode"), operands...)
	})
	rapid.Check(t, func(t *rapid.T) {
		mended, err := target.mend(assembled(v10, rapid.SliceOf(one).Draw(t, "instructions")...))
		if err == nil {
			err = target.fit(mended)
		}
		if err != nil {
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
		NewWithT(t).Expect(fmt.Sprint(Job{Target: target, Options: options, Optimise: true}.Arguments())).To(Equal(want))
	}
}

func TestTheCacheIsBounded(t *testing.T) {
	dir := t.TempDir()
	for i := range perFolder + 5 {
		entry(filepath.Join(dir, fmt.Sprint(i))).write(assembled(v10))
	}
	NewWithT(t).Expect(os.ReadDir(dir)).To(HaveLen(perFolder))
}
