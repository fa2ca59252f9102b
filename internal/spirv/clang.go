package spirv

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

// clang is a compiler and the translator that reads its bitcode.
type clang struct {
	compiler, translator string
	version              int // of LLVM, or 0 if their names do not tell
}

const oldestClang, newestClang = 14, 40

// findClang prefers a pair that is named for its version, since the two must be of one.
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

func (c clang) compile(run runner, j Job) error {
	const bitcodeFile = "kernel.bc"
	args := c.arguments(j, bitcodeFile)
	// The whole header is slow to parse, and only it declares some extensions' functions.
	if run(c.compiler, args...) != nil {
		if err := run(c.compiler, append(args, "-cl-no-stdinc", "-include", "opencl-c.h")...); err != nil {
			return err
		}
	}
	// Every translator that we take knows SPIR-V 1.4, and OpenCL C needs nothing later.
	args = []string{bitcodeFile, "-o", moduleFile, fmt.Sprint("--spirv-max-version=", j.Target.newest(NewVersion(1, 4)))}
	if allowed := j.Target.allowed(); allowed != nil {
		args = append(args, "--spirv-ext=+"+strings.Join(allowed, ",+"))
	}
	return run(c.translator, args...)
}

func (c clang) arguments(j Job, output string) []string {
	triple := "spir64"
	if j.Target.AddressBits == 32 {
		triple = "spir"
	}
	args := slices.Concat([]string{"-c", "-emit-llvm", "-w", "-target", triple, sourceFile, "-o", output}, j.Arguments())
	if i := slices.Index(args, "-cl-std=CL3.1"); i >= 0 { // a kernel means the same in 3.0, given the features
		args[i] = "-cl-std=CL3.0"
	}
	if c.version == 15 { // its translator reads only typed pointers
		args = append(args, "-Xclang", "-no-opaque-pointers")
	}
	args = append(args, "-Xclang", "-cl-ext=-all,+"+strings.Join(j.Target.Extensions, ",+"))
	for _, name := range j.Target.Extensions {
		if !strings.HasPrefix(name, "__") { // clang defines only the macros that it knows
			args = append(args, "-D"+name+"=1")
		}
	}
	return args
}
