package shrink

import (
	"bufio"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"clconform/internal/hosttool"
	"clconform/internal/isolate/system"
	"clconform/internal/spirv"
	"clconform/internal/userfile"
	"clconform/internal/userfile/assembly"
	"clconform/internal/userfile/csource"
)

// This file runs C-Vise on the source. C-Vise's test is a script that only asks this process, whose workers have the
// drivers loaded already.

const cviseProgram, sourceFile = "cvise", "kernel.cl"

//go:embed ask.sh
var askScript []byte

// passes are those of C-Vise's own that suit OpenCL C. They remove statements first, which makes every later try cheap.
//
//go:embed passes.json
var passes []byte

//go:embed formatting.json
var formatting []byte

// clangArguments returns a job's options for clang, which finds the job's headers below dir.
func (s *shrinker) clangArguments(j userfile.Job, dir string) (arguments []string) {
	options, _ := csource.ParseOptions(s.Settings.BuildOptions + " " + j.Source.Options) // both were parsed before
	arguments = append([]string{"-cl-std=CL3.0"}, csource.ForClang(options)...)
	if j.KeepsLanguage {
		arguments[0] = "-cl-std=CL1.2"
	}
	for _, folder := range j.Source.Headers.Search {
		arguments = append(arguments, "-I", filepath.Join(dir, j.Source.Headers.Folder(), folder))
	}
	return slices.DeleteFunc(arguments, func(a string) bool { return a == "-w" || a == "-Werror" })
}

// preprocess puts the headers and the macros into the source, where C-Vise can remove them.
func (s *shrinker) preprocess() {
	dir, err := os.MkdirTemp("", "clconform-headers-")
	if err != nil {
		return
	}
	defer os.RemoveAll(dir)
	j := s.current()
	if _, err := j.Source.Headers.WriteIn(dir); err != nil {
		return
	}
	expanded, _ := spirv.Preprocess(j.Source.Source, s.clangArguments(j, dir)) // "" is refused below
	options, _ := csource.ParseOptions(j.Source.Options)
	var kept []string
	for _, o := range options {
		if o.Value == "" {
			kept = append(kept, o.Text)
		}
	}
	j.Source = csource.Program{Source: expanded, Options: strings.Join(kept, " ")}
	if _, isValid := s.parameters(j, ""); isValid {
		s.try(j)
	}
}

// parameters returns the names of the kernel's parameters, and whether clang finds the source valid.
func (s *shrinker) parameters(j userfile.Job, dir string) (names []string, isValid bool) {
	clang, _ := spirv.InspectStrictly(j.Source.Source, s.clangArguments(j, dir)) // an error leaves it empty
	if !clang.Compiles || len(clang.Undefined) > 0 {
		return nil, false
	}
	if j.Test == nil {
		return nil, true
	}
	declared, exists := clang.Kernels[j.Test.Kernel]
	parameters := assembly.Parameters(clang.Assembly, j.Test.Kernel)
	for i := range declared {
		names = append(names, parameters[i].Name)
	}
	return names, exists
}

func (s *shrinker) runCVise(passes []byte) error {
	dir, err := os.MkdirTemp("", "clconform-cvise-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	first := s.current()
	if _, err := first.Source.Headers.WriteIn(dir); err != nil {
		return err
	}
	firstNames, isValid := s.parameters(first, dir)
	if !isValid {
		return errors.New("clang is not installed, refuses the source, or finds undefined behaviour in it")
	}
	return serveCVise(s.ctx, dir, passes, first.Source.Source, func(source string) bool {
		j := first
		j.Source.Source = source
		names, isValid := s.parameters(j, dir)
		if isValid && j.Test != nil {
			j.Test, isValid = rebound(first.Test, firstNames, names)
		}
		return isValid && s.try(j)
	})
}

// serveCVise runs C-Vise in dir until it ends or the context does, and answers its questions.
func serveCVise(ctx context.Context, dir string, passes []byte, source string, isInteresting func(string) bool) error {
	fifo := filepath.Join(dir, "questions")
	err := errors.Join(system.MakeFIFO(fifo), os.WriteFile(filepath.Join(dir, "ask.sh"), askScript, 0o700),
		os.WriteFile(filepath.Join(dir, "passes.json"), passes, 0o600),
		os.WriteFile(filepath.Join(dir, sourceFile), []byte(source), 0o600))
	if err != nil {
		return err
	}
	questions, err := os.OpenFile(fifo, os.O_RDWR, 0) // with a writer of our own, it does not end after each question
	if err != nil {
		return err
	}
	defer questions.Close()
	var output strings.Builder
	cvise := exec.CommandContext(ctx, cviseProgram, "--n", "1", "--tidy", "--skip-key-off",
		"--skip-interestingness-test-check", "--pass-group-file", "passes.json", "./ask.sh", sourceFile)
	cvise.Dir, cvise.Env = dir, append(os.Environ(), "QUESTIONS="+fifo, "TMPDIR="+dir)
	cvise.Stdout, cvise.Stderr, cvise.SysProcAttr, cvise.WaitDelay = &output, &output, system.OwnGroup(), time.Second
	if err := cvise.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() {
		system.AwaitExit(cvise.Process.Pid)
		system.KillGroup(cvise.Process.Pid)
		ended <- cvise.Wait()
		_ = questions.SetReadDeadline(time.Now())
	}()
	for folders := bufio.NewScanner(questions); folders.Scan(); {
		answer(folders.Text(), isInteresting)
	}
	if err := <-ended; err != nil {
		return fmt.Errorf("C-Vise fails: %s", hosttool.Complaint(output.String(), err))
	}
	return nil
}

// answer ignores errors, since C-Vise removes the folder of a question that it no longer needs.
func answer(folder string, isInteresting func(source string) bool) {
	reply, err := os.OpenFile(filepath.Join(folder, "answer"), os.O_RDWR, 0)
	if err != nil {
		return
	}
	defer reply.Close()
	source, err := os.ReadFile(filepath.Join(folder, sourceFile))
	fmt.Fprintln(reply, err == nil && isInteresting(string(source)))
}
