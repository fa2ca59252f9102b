package piglit

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
)

const head = "[config]\nkernel_name: k\n[program source]\nk\n[test] # its only one\n"

func read(t *testing.T, text string) (*File, error) {
	path := filepath.Join(t.TempDir(), "t.program_test")
	NewWithT(t).Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	return Read(path, false)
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
		head + "kernel_name: other":                `5: the program has no kernel "other"`,
		head + "global_size: 4 2":                  "5: global_size has several dimensions",
		head + "arg_in: 0 sampler normalized_coords 0 addressing_mode repeat filter_mode linear": "6: only normalized",
		head + "size: 3":                                                 `6: "size" is no key`,
		head + "dimensions: 4":                                           "6: dimensions is 1, 2 or 3",
		head + "dimensions: 2\nglobal_size: 4":                           "5: global_size and local_size need",
		head + "arg_in: 0 int5 1":                                        `6: "int5" is not a type`,
		head + "arg_in: 0 buffer int[3] 1 \\\n 2":                        "6: the argument holds 3 values, and the line has 2",
		head + "arg_in: 0 buffer int[1] repeat":                          "6: the argument holds 1 value, and the line has 0",
		head + "arg_in: 0 int 1.5":                                       `6: "1.5" is not an integer`,
		head + "arg_in: 0 int 1\narg_in: 0 int 1":                        "7: argument 0 has an arg_in already",
		head + "arg_in: 0 int 1 tolerance 1":                             `6: "tolerance" does not belong`,
		head + "arg_out: 0 int 1":                                        "6: an arg_out is a buffer or an image",
		head + "arg_out: 0 buffer int[1] 1 tolerance 1 ulp":              "6: only a floating-point type",
		head + "arg_in: 0 buffer int[1] 1\narg_out: 0 buffer int[2] 1 1": "7: argument 0 is on line 6 too",
		head + "arg_in: 0 buffer long16[20000000] random":                "5: the test's arguments pass the limit",
		head + "arg_in: 0 image float 1" + image:                         "6: a texel of",
		head + "arg_in: 0 sampler normalized_coords 1":                   "6: addressing_mode and its value are missing",
	} {
		NewWithT(t).Expect(read(t, text)).Error().To(MatchError(ContainSubstring("t.program_test:"+want)), text)
	}
	NewWithT(t).Expect(read(t, head+strings.Repeat("\n", mostFileBytes))).Error().To(MatchError(ContainSubstring("exceeds the limit of 4 MiB")))
}

func TestASourceCannotLoseItsTestsInSilence(t *testing.T) {
	g := NewWithT(t)
	_, err := parse("/*!\n[config]\n*/", true)
	g.Expect(err).To(MatchError(ContainSubstring("between /*! and !*/")))
	p, err := parse("/*! Doxygen's. */\n/*!\n[config]\nkernel_name: k\n[test]\n!*/", true)
	g.Expect(err).To(Succeed())
	g.Expect(p.Tests).To(ConsistOf(HaveField("Line", 5)))
}

func TestHeadersBecomePartOfTheSource(t *testing.T) {
	g, dir := NewWithT(t), filepath.Join(t.TempDir(), "my kernels")
	g.Expect(os.MkdirAll(filepath.Join(dir, "my headers"), 0o700)).To(Succeed())
	for name, text := range map[string]string{
		"a.h": "#pragma once\nA\n#include <b.h>", "my headers/b.h": "B\n#include \"b.h\"",
		"bomb.h": strings.Repeat("#include \"big.h\"\n", 20), "big.h": strings.Repeat("x", 1<<20),
	} {
		g.Expect(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)).To(Succeed())
	}
	source, options, err := include("#include \"a.h\"\n#include \"a.h\"\nC", `-D X -I "my headers"`, dir)
	g.Expect(err).To(Succeed())
	g.Expect(regexp.MustCompile(`#line \d+|\s`).ReplaceAllString(source, "") + options).To(Equal("ABC-D X"))
	_, options, _ = include("#include NAME", "", dir)
	g.Expect(options).To(HaveSuffix(`/my kernels"`))
	_, _, err = include(`#include "bomb.h"`, "", dir)
	g.Expect(err).To(MatchError(ContainSubstring("exceeds the limit")))
}

func TestAnEditorChangesNothing(t *testing.T) {
	g := NewWithT(t)
	content, err := os.ReadFile("../../testdata/arguments.program_test")
	g.Expect(err).To(Succeed())
	configuration, _, _ := strings.Cut(string(content), "[program source]")
	meaning := func(text string) string {
		f, err := read(t, text+"[Program Source]\n##")
		g.Expect(err).To(Succeed())
		for i := range f.Tests {
			f.Tests[i].Line, f.Tests[i].Place = 0, ""
			for _, list := range [][]Argument{f.Tests[i].In, f.Tests[i].Out} {
				for j := range list {
					list[j].Line = 0
				}
			}
		}
		return strings.ToLower(fmt.Sprint(f))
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
		{"half[1] 0.1", 0x2e66, 0x2e67},
		{"double[1] 0.1", math.Float64bits(0.1), math.Float64bits(float64(float32(0.1)))},
	} {
		g := NewWithT(t)
		a, err := parseArgument("0 buffer "+c.line, true)
		g.Expect(err).To(Succeed())
		g.Expect(a.Evidence(binary.LittleEndian.AppendUint64(nil, c.accepts), 0).Holds()).To(BeTrue(), c.line)
		g.Expect(a.Evidence(binary.LittleEndian.AppendUint64(nil, c.fails), 0).Holds()).To(BeFalse(), c.line)
		g.Expect(a.Evidence(a.Unlike().Content(nil), 0).Holds()).To(BeFalse(), c.line)
	}
}

// whatParsesIsUsable holds for any text: it is refused with a line, or each test accepts the values that it lists.
func whatParsesIsUsable(g *WithT, text string, isSource bool) {
	p, err := parse(text, isSource)
	if err != nil {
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
	word := rapid.SampledFrom(strings.Fields(`buffer image sampler half3[2] long[1] float4 uchar[0] repeat random NULL tolerance ulp
		0 -1 1e999 nan 0x 0x1p-3 99999999999999999999 image_type 2d image_width \ # [test] :`))
	rapid.Check(t, func(t *rapid.T) {
		line := strings.Join(rapid.SliceOfN(word, 0, 8).Draw(t, "words"), " ")
		whatParsesIsUsable(NewWithT(t), head+"arg_out: 0 buffer "+line, false)
		whatParsesIsUsable(NewWithT(t), head+"arg_in: 0 "+line, false)
	})
}

func FuzzParse(f *testing.F) {
	for _, name := range []string{"scale.cl", "arguments.program_test", "images/mirror.program_test"} {
		content, err := os.ReadFile("../../testdata/" + name)
		NewWithT(f).Expect(err).To(Succeed())
		f.Add(string(content), strings.HasSuffix(name, ".cl"))
	}
	f.Fuzz(func(t *testing.T, text string, isSource bool) { whatParsesIsUsable(NewWithT(t), text, isSource) })
}
