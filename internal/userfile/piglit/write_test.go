package piglit

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
)

func TestAnArgumentIsWrittenAsItWasRead(t *testing.T) {
	for _, line := range []string{
		"0 buffer float3[2] repeat 1.5 -Inf",
		"heap svm uchar[8] file \"My Data/a.bin\" address 0x1000",
		"1 alias heap offset 4 size 2",
		"2 local int[7]",
		"3 struct ushort[3] 0x1 0x2 0xffff",
		"4 sampler normalized_coords true addressing_mode repeat filter_mode linear",
		"5 image uchar file \"a\" image_type 2d_array image_width 2 image_height 3 image_array_size 4 " +
			"image_channel_order rg image_channel_data_type half_float",
	} {
		a, err := parseArgument(line, false)
		NewWithT(t).Expect(a.String(), err).To(Equal(line))
	}
	const trusted = "0 buffer uchar[16] file \"a\" members float[3],padding[4] precision 10 outliers 2"
	a, err := parseArgument(trusted, true)
	NewWithT(t).Expect(a.String(), err).To(Equal(trusted))
}

func TestANoBreakSpaceEndsAWord(t *testing.T) {
	a, err := parseArgument("0\u00a0int\u20030x7", false)
	NewWithT(t).Expect(a.String(), err).To(Equal("0 int 0x7"))
}

func TestAValueOfAnySizeKeepsItsBits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bits := rapid.SliceOfN(rapid.Byte(), 1, 40).Draw(t, "bits")
		a, err := parseArgument(Argument{Name: "0"}.WithBits(bits).String(), false)
		NewWithT(t).Expect(a.Content(nil), err).To(Equal(bits))
	})
}

func TestOutputsAreAddedWithTheFilesOwnLineEndings(t *testing.T) {
	g, file := NewWithT(t), filepath.Join(t.TempDir(), "t.program_test")
	out, _ := parseArgument("0 buffer int[1] 0x7", true)
	g.Expect(os.WriteFile(file, []byte("\ufeff[test]\r\narg_in: 1 int 1\r\n"), 0o600)).To(Succeed())
	g.Expect(AddOutputs(file, map[int][]Argument{2: {out}})).To(Succeed())
	g.Expect(os.ReadFile(file)).
		To(BeEquivalentTo("\ufeff[test]\r\narg_out: 0 buffer int[1] 0x7\r\narg_in: 1 int 1\r\n"))
	g.Expect(AddOutputs(file, map[int][]Argument{9: {out}})).To(MatchError(ContainSubstring("cannot be changed")))
}
