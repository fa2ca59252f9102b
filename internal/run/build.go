package run

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/isolate/worker"
	"clconform/internal/run/exit"
	"clconform/internal/spirv"
	"clconform/internal/text/plain"
	"clconform/reports"
)

const maxOptionBytes = 4096

// forbiddenOptions are the build options with which a correct driver would fail cases.
var forbiddenOptions = []struct {
	names *regexp.Regexp
	why   string
}{
	{
		anyOf(`-cl-single-precision-constant
			-Ofast -ffast-math -funsafe-math-optimizations -ffinite-math-only -fno-signed-zeros -freciprocal-math
			-fassociative-math -fapprox-func -fno-honor-.* -ffp-contract=fast.* -ffp-model=(fast|aggressive)
			-fdenormal-fp-math.* --?use_fast_math`),
		"changes the arithmetic in a way that the expected values do not allow for",
	},
	{anyOf(`-cl-std=CL1\.[01] -cl-std=CL[Cc]\+\+.*`), "selects a language that the kernels are not written in"},
	{anyOf(`-cl-uniform-work-group-size`), "forbids launches that some cases make"},
	{anyOf(`-Werror.*`), "turns warnings into errors, and a compiler is allowed to warn about anything"},
	{anyOf(`-create-library -enable-link-options`), "is only for the linker"},
}

func anyOf(expressions string) *regexp.Regexp {
	return regexp.MustCompile(`^(` + strings.Join(strings.Fields(expressions), "|") + `)$`)
}

// BuildOptions normalises the spacing of a user's build options. It rejects any option that would make the verdicts
// wrong.
func BuildOptions(text string) (string, error) {
	if len(text) > maxOptionBytes {
		return "", fmt.Errorf("the limit is %d bytes", maxOptionBytes)
	}
	options := strings.Fields(text)
	for _, option := range options {
		if strings.ContainsFunc(option, unicode.IsControl) {
			return "", fmt.Errorf("%q has a control character", option)
		}
		for _, forbidden := range forbiddenOptions {
			if forbidden.names.MatchString(strings.Trim(option, `"'`)) {
				return "", fmt.Errorf("%s %s: leave it out", option, forbidden.why)
			}
		}
	}
	return strings.Join(options, " "), nil
}

// BuildOf describes how the settings build programs, in the form that a results file records.
func BuildOf(s harness.Settings) reports.Build {
	b := reports.Build{Options: s.BuildOptions}
	if s.Build != harness.Optimised {
		b.Mode = s.Build.String()
	}
	if s.SPIRVCompiler != "" {
		b.FrontEnd = filepath.Base(s.SPIRVCompiler)
	}
	return b
}

// CompilerFlags returns the command-line flags that select the settings' build options and front end, the compiler from
// OpenCL C to SPIR-V.
func CompilerFlags(s harness.Settings) (words []string) {
	if s.BuildOptions != "" {
		words = append(words, "--build-options", s.BuildOptions)
	}
	if s.SPIRVCompiler != "" {
		words = append(words, "--spirv-compiler", s.SPIRVCompiler)
	}
	return words
}

// SYCLFlags returns the flags that choose the SYCL compiler.
func SYCLFlags(s harness.Settings) (words []string) {
	if s.SYCLCompiler != "" {
		words = append(words, "--sycl-compiler", s.SYCLCompiler)
	}
	if s.SYCLFlags != "" {
		words = append(words, "--sycl-flags", s.SYCLFlags)
	}
	return words
}

// TryBuild builds one small kernel with the front end and the options that the user asked for. If they do not work at
// all, the user gets one error, and not a failure of the driver in every case. The error carries the exit status.
func TryBuild(ctx context.Context, config isolate.Config, s harness.Settings, notes io.Writer) error {
	if s.BuildOptions == "" && !s.Build.NeedsFrontEnd() {
		return nil
	}
	try := func(s harness.Settings) (reports.Result, error) {
		w := isolate.NewWorker(config)
		defer w.Close()
		outcome, err := w.Run(ctx, harness.Case{Name: worker.Trial}, s)
		return outcome.Result, exit.CannotRun.Wrap(err)
	}
	result, err := try(s)
	switch {
	case err != nil:
		return err
	case result.HostLacks != "":
		return exit.CannotRun.Wrap(errors.New(result.Cause))
	case result.Status == reports.Skip:
		fmt.Fprintf(notes, "clconform: note: %s, so every case with a kernel is skipped\n",
			plain.Line(result.Cause))
	case result.Status == reports.Fail && s.BuildOptions != "":
		options := s.BuildOptions
		s.BuildOptions = ""
		if without, err := try(s); err != nil || without.Status != reports.Pass {
			return err
		}
		return exit.Usage.Wrap(
			fmt.Errorf("--build-options: the driver builds nothing with %q: %s", options, result.Message))
	}
	if frontEnd, err := spirv.Find(s.SPIRVCompiler); s.Build.NeedsFrontEnd() && err == nil && !frontEnd.Validates() {
		fmt.Fprintln(notes, "clconform: note: there is no spirv-val on PATH, "+
			"so a bug in the front end may be reported as a fault of the driver")
	}
	return nil
}
