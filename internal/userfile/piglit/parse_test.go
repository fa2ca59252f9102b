package piglit

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"clconform/internal/userfile/csource"
)

const head = "[config]\nkernel_name: k\n[program source]\nk\n[test] # its only one\n"

func read(t *testing.T, text string) (*File, error) {
	path := filepath.Join(t.TempDir(), "t.program_test")
	NewWithT(t).Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	return Read(new(csource.Reader), path, false)
}

func TestABadFileIsNamedWithItsLine(t *testing.T) {
	const image = " image_type 2d image_width 1 image_height 1 image_channel_order rgba image_channel_data_type float"
	for text, want := range map[string]string{
		"":                                    "1: there is no [config]",
		"[config]\n":                          "1: there is no program",
		"name: x":                             "1: name stands in no [config]",
		"[config]\n[setup]":                   "2: the sections are",
		"[config]\n\nwhat":                    `3: "what" is neither`,
		"[config]\ndevice_regex: (":           "2: error parsing regexp",
		"[config]\nprogram_source_file: x.cl": "2: open",
		"[config]\nprogram_source_file: /dev/zero": "2: /dev/zero is not a regular file",
		"[config]\nexpect_build_fail: 1\n[test]":   "3: a [test] needs",
		"[config]\n[program source]\n[test]":       "3: the test has no kernel_name",
		head + "[program source]":                  "6: the file has a program already",
		"[config]\n[program source]":               "2: the program is empty",
		"[config]\narg_in: 0 int 1":                "2: arg_in needs a [test]",
		head + "global_size: 4 2":                  "5: global_size has several dimensions",
		head + "arg_in: 0 sampler normalized_coords 0 addressing_mode repeat filter_mode linear": "6: only normalized",
		head + "size: 3":                                                 `6: "size" is no key`,
		head + "dimensions: 4":                                           "6: dimensions is 1, 2 or 3",
		head + "dimensions: 2\nglobal_size: 4":                           "5: global_size and local_size need",
		head + "arg_in: 0 int5 1":                                        `6: "int5" is not a type`,
		head + "arg_in: 0 int 1.5":                                       `6: "1.5" is not an integer`,
		head + "arg_in: 0 int 1\narg_in: 0 int 1":                        "7: argument 0 has an arg_in already",
		head + "arg_in: 0 int 1 tolerance 1":                             `6: "tolerance" does not belong`,
		head + "arg_out: 0 int 1":                                        "6: an arg_out is a buffer or an image",
		head + "arg_out: 0 buffer int[1] 1 tolerance 1 ulp":              "6: only a floating-point type",
		head + "arg_in: 0 buffer int[1] 1\narg_out: 0 buffer int[2] 1 1": "7: argument 0 is on line 6 too",
		head + "arg_in: 0 buffer long16[20000000] random":                "5: the test's arguments pass the limit",
		head + "arg_in: 0 image float 1" + image:                         "6: a texel of",

		"[config]\nformat_version: 3":                                "2: the file has format 3",
		head + "arg_in: 0 buffer int[1] file Missing.bin":            "6: stat",
		head + "arg_in: 0 buffer int[1] file t.program_test":         "6: the argument has 4 bytes, and",
		head + "arg_in: 0 alias 1":                                   "6: the test has no buffer, image or SVM 1",
		head + "arg_in: heap int 1":                                  "6: only memory with a content can have a name",
		head + "arg_in: buffer int[1] 1":                             "6: an argument begins with its index",
		head + "arg_in: m svm int[1] 1\narg_in: 0 alias m offset 4":  "7: the alias ends after the 4 bytes",
		head + "arg_in: 0 image float4 random image_depth 2" + image: "6: an image of type 2d has no image_depth",
		head + "arg_out: 0 buffer int[1] file x members float4":      "6: members needs a list",

		head + "arg_in: 0 buffer int[3] 1 \\\n 2":      "6: the argument holds 3 values, and the line has 2",
		head + "arg_in: 0 buffer int[1] repeat":        "6: the argument holds 1 value, and the line has 0",
		head + "arg_in: 0 sampler normalized_coords 1": "6: addressing_mode and its value are missing",
	} {
		NewWithT(t).Expect(read(t, text)).Error().To(MatchError(ContainSubstring("t.program_test:"+want)), text)
	}
	huge := head + strings.Repeat("\n", csource.MaxFileBytes)
	NewWithT(t).Expect(read(t, huge)).Error().To(MatchError(ContainSubstring("exceeds the limit of 4 MiB")))
}

func TestNothingIsIgnoredOrMisread(t *testing.T) {
	const sampler = "arg_in: 0 sampler normalized_coords 1 addressing_mode none filter_mode linear"
	for text, want := range map[string]string{
		"arg_out: 0 buffer uchar[1] 300":                             `6: "300" is out of the range of uchar`,
		"arg_in: 0 char -129":                                        "out of the range of char",
		"arg_in: 0 uint -1":                                          "out of the range of uint",
		"arg_in: 0 int 0x100000000":                                  "out of the range of int",
		"arg_in: 0 long -9223372036854775809":                        "out of the range of long",
		"arg_in: 0 half 70000":                                       "out of the range of half",
		"arg_in: 0 float 1e39":                                       "out of the range of float",
		"arg_in: 0 double 1e999":                                     "out of the range of double",
		"arg_in: 0 buffer char[1] 300\narg_out: 1 buffer char[1] 44": "6: \"300\" is out of the range",
		"arg_in: 0 char 300\narg_out: 1 buffer char[1] 300":          "6: \"300\" is out of the range",
		"arg_in: 0 int --1":                                          "is not an integer",
		"arg_in: 0 int 1_000":                                        "is not an integer",
		"arg_in: 0 int 1f":                                           "is not an integer",
		"arg_in: 0 float +-nan":                                      "is not a number",
		"arg_in: 0 float 1.5ff":                                      "is not a number",
		"arg_in: 0 buffer int[2] repeat 1 2 3":                       "holds 2 values, and the line has 3",
		"arg_out: 0 buffer int[1] 1 tolerance 0.5":                   "is not a whole number",
		"arg_out: 0 buffer float[1] 1 tolerance inf":                 "is not a finite number",
		sampler + " filter_mode nearest":                             "filter_mode is given twice",
		"global_size: 1\nglobal_size: 2":                             "7: global_size is on line 6 already",
		"name: a\nname: b":                                           "7: name is on line 6 already",
		"kernel_name: k k":                                           "is not the name of a kernel",
		"expect_test_fail: true":                                     "no arg_out for expect_test_fail",
		"local_size: 1 2":                                            "local_size has several dimensions",
		"global_offset: 0 1 0":                                       "global_offset has several dimensions",
		"dimensions: 1\nglobal_size: 4 4":                            "has 2 numbers, and dimensions is 1",
		"global_size: 4294967297":                                    "the limit of global_size",
		"dimensions: 3\nglobal_size: 65536 65536 2":                  "the limit of 4294967296 work-items",
	} {
		NewWithT(t).Expect(read(t, head+text)).Error().To(MatchError(ContainSubstring(want)), text)
	}
	for text, want := range map[string]string{
		"build_options: -w\nbuild_options: -g":        "3: build_options is on line 2 already",
		"build_options: -D":                           "the option -D has no value",
		`build_options: -I "a`:                        "is not closed",
		"clc_version_min: 2":                          "is not a version",
		"clc_version_min: 20\nclc_version_max: 12":    "is above clc_version_max",
		"require_device_extensions: cl_a and cl_b":    `"and" is not the name of an extension`,
		"require_platform_extensions: cl_a;cl_b":      "is not the name of an extension",
		"require_device_features: cl_khr_fp64":        "is not the name of a feature",
		"global_size: 4":                              "2: there is no [test] for global_size",
		"[program source]\n[tset]\narg_in: 0 int 1\n": "4: an argument stands in the program",
	} {
		text = "[config]\n" + text + "\n[program source]\nk"
		NewWithT(t).Expect(read(t, text)).Error().To(MatchError(ContainSubstring(want)), text)
	}
}

func TestWhatPiglitsOwnFilesRelyOn(t *testing.T) {
	g := NewWithT(t)
	f, err := read(t, `[config]
		kernel_name: k
		require_device_features: int64, __opencl_c_fp64
		require_device_extensions: cl_khr_fp64,cl_khr_fp16
		[test]
		arg_in: 0 buffer char[2] 300 0xdead
		arg_out: 1 buffer char[1] 0xdead
		[test]
		dimensions: 1
		global_offset: 9 8 7
		[test]
		dimensions: 3
		global_size: 1048576 1048576 1048576
		local_size: 1048576 1048576 1048576
		[program source]
		k`)
	g.Expect(err).To(Succeed())
	g.Expect(f.DeviceFeatures).To(Equal([]string{"__opencl_c_int64", "__opencl_c_fp64"}))
	g.Expect(f.DeviceExtensions).To(Equal([]string{"cl_khr_fp64", "cl_khr_fp16"}))
	g.Expect(f.Tests[0]).To(And(HaveField("Wraps", true), HaveField("In", ConsistOf(
		HaveField("Values", []uint64{44, 0xad})))))
	g.Expect(f.Tests[1]).To(And(HaveField("HasUnusedSizes", true), HaveField("Range.Offset", []int{9})))
}

func TestMisplacedTestsInASourceAreAnError(t *testing.T) {
	const first = "/*! Doxygen's. */\n/*!\n[config]\nkernel_name: k\n[test]\n!*/\n"
	for text, want := range map[string]string{
		"/*!\n[config]\n*/":                  "between /*! and !*/",
		"// [config]\n// [test]":             "between /*! and !*/",
		first + "/*!\n[test]\n*/":            "between /*! and !*/",
		first + "/*\n * [test]\n!*/":         "between /*! and !*/",
		first + "// arg_in: 0 int 1":         "between /*! and !*/",
		first + "/*!\n[config]\n!*/":         "a [config] section already",
		first + "/*!\n[tset]\n!*/":           "the sections are",
		first + "/*! global_size: 2 !*/":     "stands in no [config] or [test]",
		first + "/*! [test]\n what !*/":      `"what" is neither`,
		first + "/*![program source]\nk!*/ ": "has a program already",
	} {
		NewWithT(t).Expect(newParser("t").parse(text, true)).To(MatchError(ContainSubstring(want)), text)
	}
	g, p := NewWithT(t), newParser("t")
	g.Expect(p.parse(first+"/*! Mind this! !*/ char *s = \"/*!\";\n/*!\n[test]\n!*/", true)).To(Succeed())
	g.Expect(p.Tests).To(ConsistOf(HaveField("Line", 5), HaveField("Line", 9)))
}

func TestEncodingLineEndingsAndLetterCaseDoNotMatter(t *testing.T) {
	g := NewWithT(t)
	content, err := os.ReadFile("../../../suites/files/testdata/arguments.program_test")
	g.Expect(err).To(Succeed())
	configuration, _, _ := strings.Cut(string(content), "[program source]")
	meaning := func(text string) string {
		f, err := read(t, text+"[Program Source]\n##")
		g.Expect(err).To(Succeed())
		for i := range f.Tests {
			f.Tests[i].Line, f.Tests[i].Place, f.Tests[i].File = 0, "", ""
			for _, list := range [][]Argument{f.Tests[i].In, f.Tests[i].Out} {
				for j := range list {
					list[j].Line = 0
				}
			}
		}
		f.Path, f.OptionsPlace, f.LinesBefore = "", "", 0
		return strings.ToLower(fmt.Sprint(f.Program, f.Tests))
	}
	for _, text := range []string{
		"\ufeff" + configuration, strings.ReplaceAll(configuration, "\n", "\r\n"),
		strings.ReplaceAll(configuration, "\n", "\n\n"), strings.ToUpper(configuration),
	} {
		g.Expect(meaning(text)).To(Equal(meaning(configuration)))
	}
}

func TestWhatAnArgumentAccepts(t *testing.T) {
	single := func(x float64) uint64 { return uint64(math.Float32bits(float32(x))) }
	for _, c := range []struct {
		line           string
		accepts, fails uint64
	}{
		{"char[1] -1", 0xff, 0x7f},
		{"char[1] 0xff tolerance 2", 1, 2},
		{"ushort[1] 010", 8, 10},
		{"long[1] 0x7ffffffffffffffe tolerance 1", math.MaxInt64, 1 << 63},
		{"ulong[1] 0xfffffffffffffff0 tolerance 1", 0xffffffffffffffef, 0xffffffffffffffee},
		{"float[1] 0", single(math.Copysign(0, -1)), 1},
		{"float[1] 0x1.8 tolerance 2 ulp", single(1.5) + 2, single(1.5) + 3},
		{"float[1] 10 tolerance 0.5", single(9.5), single(9.4)},
		{"float[1] -nan tolerance 1e30", single(math.NaN()), single(0)},
		{"float[1] infinity tolerance 4 ulp", single(math.Inf(1)), single(math.MaxFloat32)},
		{"float[1] 2 tolerance 3", single(0), single(6)},
		{"float[1] 1.5f", single(1.5), single(1.5) + 1},
		{"float[1] -.5E1F", single(-5), single(5)},
		{"float[1] 0x1p3f", single(8), single(1)},
		{"float[1] 0x1f", single(31), single(1)},
		{"double[1] 0.1f", math.Float64bits(float64(float32(0.1))), math.Float64bits(0.1)},
		{"half[1] 0.5h", 0x3800, 0x3801},
		{"uint[1] 7u", 7, 8},
		{"ulong[1] 0xffUL", 0xff, 0xf},
		{"long[1] -9223372036854775808LL", 1 << 63, 0},
		{"half[1] 0.1", 0x2e66, 0x2e67},
		{"double[1] 0.1", math.Float64bits(0.1), math.Float64bits(float64(float32(0.1)))},
	} {
		g := NewWithT(t)
		a, err := parseArgument("0 buffer "+c.line, true)
		g.Expect(err).To(Succeed())
		g.Expect(a.Evidence(binary.LittleEndian.AppendUint64(nil, c.accepts), 0).Holds()).To(BeTrue(), c.line)
		g.Expect(a.Evidence(binary.LittleEndian.AppendUint64(nil, c.fails), 0).Holds()).To(BeFalse(), c.line)
		g.Expect(a.Evidence(a.WrongContent(), 0).Holds()).To(BeFalse(), c.line)
	}
}

// whatParsesIsUsable holds for any text: it is refused with a line, or each test accepts the values that it lists.
func whatParsesIsUsable(g *WithT, text string, isSource bool) {
	p := newParser("t")
	if err := p.parse(text, isSource); err != nil {
		g.Expect(err).To(BeAssignableToTypeOf(new(lineError)))
		return
	}
	for _, test := range p.Tests {
		for _, a := range test.Out {
			if a.Bytes() <= 1<<12 {
				g.Expect(a.Evidence(a.Content(nil), a.Components()-1).Holds()).To(BeTrue(), "%+v", a)
			}
		}
	}
}

func TestAnyWordsParseOrAreRefused(t *testing.T) {
	word := rapid.SampledFrom(strings.Fields(`buffer image sampler half3[2] long[1] float4 uchar[0] repeat random NULL
		tolerance ulp 0 -1 1e999 nan 0x 0x1p-3 99999999999999999999 image_type 2d image_width \ # [test] :`))
	rapid.Check(t, func(t *rapid.T) {
		line := strings.Join(rapid.SliceOfN(word, 0, 8).Draw(t, "words"), " ")
		whatParsesIsUsable(NewWithT(t), head+"arg_out: 0 buffer "+line, false)
		whatParsesIsUsable(NewWithT(t), head+"arg_in: 0 "+line, false)
	})
}

func FuzzParse(f *testing.F) {
	for _, name := range []string{"scale.cl", "arguments.program_test", "images/mirror.program_test"} {
		content, err := os.ReadFile("../../../suites/files/testdata/" + name)
		NewWithT(f).Expect(err).To(Succeed())
		f.Add(string(content), strings.HasSuffix(name, ".cl"))
	}
	f.Fuzz(func(t *testing.T, text string, isSource bool) { whatParsesIsUsable(NewWithT(t), text, isSource) })
}
