package spirv

import (
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness/cl"
)

// The suites compare each of their modules with the output of spirv-as. The tests here need no tool.

func TestAssembleEncodesEachKindOfOperand(t *testing.T) {
	const text = `; a comment
OpMemoryModel Physical{{.AddressBits}} OpenCL
OpEntryPoint Kernel %k "a; b" %big %half ; another comment

%ulong = OpTypeInt 64 0
%float = OpTypeFloat 32
%big = OpConstant %ulong {{.Data}}
%half = OpConstant %float 0.5
%k = OpLoad %float %big
OpStore %k %half Aligned 4
`
	g := NewWithT(t)
	binary, err := Source{Text: text, Version: v12, AddressBits: 32, Data: "0x1122334455667788"}.Assemble()
	g.Expect(err).To(Succeed())
	const k, big, half, ulong, float, bound = 1, 2, 3, 4, 5, 6
	g.Expect(cl.View[uint32](binary)).To(Equal([]uint32{
		0x07230203, 0x00010200, 0, bound, 0,
		3<<16 | 14, 1, 2,
		7<<16 | 15, 6, k, 0x62203b61, 0, big, half,
		4<<16 | 21, ulong, 64, 0,
		3<<16 | 22, float, 32,
		5<<16 | 43, ulong, big, 0x55667788, 0x11223344,
		4<<16 | 43, float, half, 0x3f000000,
		4<<16 | 61, float, k, big,
		5<<16 | 62, k, half, 2, 4,
	}))
}

func TestAssembleSaysWhatIsWrong(t *testing.T) {
	const types = "%uchar = OpTypeInt 8 0\n%float = OpTypeFloat 32\n%double = OpTypeFloat 64\n"
	for line, want := range map[string]string{
		"OpNop":                       "`OpNop`: the assembler does not know the instruction OpNop",
		"OpCapability Geometry":       "does not know Geometry as a capability",
		"OpBranch 5":                  "does not know 5 as an id",
		"OpExtension name":            "does not know name as a string",
		`OpExtension "open`:           `does not know "open as a string`,
		`OpExtension "a\b"`:           "as a string",
		"OpDecorate %uchar SpecId":    "a number is missing",
		"OpReturn %uchar":             "%uchar is one operand too many",
		"OpLabel":                     "the result has no id",
		"%x = OpReturn":               "the instruction has no result",
		"%uchar = OpLabel":            "%uchar is already defined",
		"OpBranch %nowhere":           "never defines %nowhere",
		"%x = OpConstant %uchar 256":  "256 is not an unsigned integer of 8 bits",
		"%x = OpConstant %float one":  "one is not a float",
		"%x = OpConstant %double 1.5": "the type is not declared above as",
		"%x = OpConstant %later 1":    "the type is not declared above as",
		"{{.Unknown}}":                "Unknown",
		"{{if}}":                      "missing value for if",
	} {
		_, err := Source{Text: types + line}.Assemble()
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(want)), line)
	}
}
