package spirv

import (
	_ "embed"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

// clang is a compiler and its llvm-spirv, which translates LLVM bitcode to SPIR-V.
type clang struct {
	compiler, translator string
	version              int // the LLVM version, or 0 if the file names do not include it
}

const oldestClang, newestClang = 14, 40

// findClang prefers programs with a version in their names, because both must come from the same LLVM version.
func findClang() (clang, error) {
	var candidates []clang
	for v := newestClang; v >= oldestClang; v-- {
		candidates = append(candidates, clang{fmt.Sprint("clang-", v), fmt.Sprint("llvm-spirv-", v), v})
	}
	for _, c := range append(candidates, clang{"clang", "llvm-spirv", 0}) {
		translator, err := exec.LookPath(c.translator)
		if err != nil {
			continue
		}
		if compiler, err := exec.LookPath(c.compiler); err == nil {
			return clang{compiler, translator, c.version}, nil
		}
	}
	return clang{}, errors.New("install clang and llvm-spirv of one version, and spirv-val " +
		"(on Debian 12: apt-get install clang-15 llvm-spirv-15 spirv-tools), or give --spirv-compiler")
}

//go:embed intel.h
var intelHeader []byte

// The intermediate files between the source and the module.
const headerFile, textFile, bitcodeFile = "intel.h", "kernel.ll", "kernel.bc"

func (c clang) compile(s scratch, j Job) ([]byte, error) {
	confinement, err := s.inputs.confine(c.compiler, s.dir)
	if err != nil {
		return nil, err
	}
	// The full header is slow to parse, so try without it first. Only it declares the functions of some extensions.
	args := slices.Concat(confinement, c.arguments(j))
	text, err := s.produce(textFile, c.compiler, args...)
	if err != nil {
		if err := s.write(headerFile, intelHeader); err != nil {
			return nil, err
		}
		args = append(args, "-cl-no-stdinc", "-include", "opencl-c.h", "-include", headerFile)
		text, err = s.produce(textFile, c.compiler, args...)
		if err != nil {
			return nil, err
		}
	}
	if err := s.write(textFile, freeze.ReplaceAll(text, []byte("= or $1 $2, zeroinitializer"))); err != nil {
		return nil, err
	}
	args = append(c.common(j), "-c", "-Xclang", "-disable-llvm-passes", textFile, "-o", bitcodeFile)
	if _, err := s.produce(bitcodeFile, c.compiler, args...); err != nil {
		return nil, err
	}
	return c.translate(s, j)
}

func (c clang) translate(s scratch, j Job) ([]byte, error) {
	// Every supported translator knows SPIR-V 1.4, and OpenCL C needs no later version.
	version := j.Target.newest(NewVersion(1, 4))
	args := []string{bitcodeFile, "-o", moduleFile, fmt.Sprint("--spirv-max-version=", version)}
	if j.Target.Allowed != nil {
		args = append(args, "--spirv-ext=+"+strings.Join(j.Target.Allowed, ",+"))
	}
	return s.produce(moduleFile, c.translator, args...)
}

// freeze matches an instruction that older translators reject. It can be replaced, because it only has an effect on
// undefined values.
var freeze = regexp.MustCompile(`= freeze (i\d+|<\d+ x i\d+>) ([^,\n]+)`)

func (c clang) common(j Job) []string {
	args := []string{"-emit-llvm", "-w", "-target", "spir64"}
	if j.Target.AddressBits == 32 {
		args[len(args)-1] = "spir"
	}
	if c.version == 15 { // its translator reads only typed pointers
		args = append(args, "-Xclang", "-no-opaque-pointers")
	}
	return args
}

func (c clang) arguments(j Job) []string {
	args := slices.Concat(c.common(j), j.Arguments(), []string{"-S", sourceFile, "-o", textFile})
	// These optimisations produce code that SPIR-V cannot express: vector reductions, and a selection among samplers.
	args = append(args, "-fno-vectorize", "-fno-slp-vectorize", "-mllvm", "-sink-common-insts=false")
	if i := slices.Index(args, "-cl-std=CL3.1"); i >= 0 { // a kernel means the same in 3.0, given the features
		args[i] = "-cl-std=CL3.0"
	}
	args = append(args, "-Xclang", "-cl-ext=-all,+"+strings.Join(j.Target.Extensions, ",+"))
	for _, name := range j.Target.Extensions {
		if !strings.HasPrefix(name, "__") { // clang defines only the macros that it knows
			args = append(args, "-D"+name+"=1")
		}
	}
	return args
}
