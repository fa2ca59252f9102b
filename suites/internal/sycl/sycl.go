// Package sycl builds the suites' SYCL programs with the user's compiler, and runs them as children on the device under
// test. child.hpp.txt is the other end.
package sycl

import (
	"cmp"
	"encoding/binary"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
)

// Label marks the cases that need a SYCL compiler.
const Label harness.Label = "sycl"

// Patience is for a test whose first case waits for the compiler.
const Patience = 10

// lacking is the exit status of a program that needs what the device does not have.
const lacking = 77

var spirv = harness.Need{Feature: "SPIR-V", Met: func(d *cl.Device) bool {
	return (d.Version >= 210 || d.Has("cl_khr_il_program")) && strings.Contains(d.Text(cl.DeviceILVersion), "SPIR-V")
}}

// Compiler gives the compiler's path. It skips the case if there is none, or the device cannot take its output.
func Compiler(t *harness.T) string {
	path, err := exec.LookPath(cmp.Or(t.Settings().SYCLCompiler, "icpx"))
	if err != nil && t.Settings().SYCLCompiler == "" {
		t.SkipWithout("SYCL compiler (--sycl-compiler, or icpx on PATH)")
	}
	harness.Do(err)
	t.Require(spirv)
	return harness.Must(filepath.Abs(path))
}

// Run has a program change the blobs, and gives them to judge as it left them. A check that judge fails is exported
// with the program; it must be of Values among those blobs, or have a Judge. A program that does not build, or dies,
// fails the case.
func Run(t *harness.T, program string, blobs [][]byte, judge func(blobs [][]byte)) {
	r := run{program: program, device: t.Device()}
	for _, blob := range blobs {
		r.input = append(binary.LittleEndian.AppendUint64(r.input, uint64(len(blob))), blob...)
		r.input = append(r.input, make([]byte, -len(blob)&7)...)
	}
	fail := func(cause, seen string) {
		t.Check(harness.Check{Cause: cause, Got: harness.Finding{Seen: strings.TrimSpace(seen), Acceptable: "exit status 0"}, Export: r.replay("")})
	}
	executable, err := build(Compiler(t), program)
	if refusal, ok := errors.AsType[buildError](err); ok {
		fail("a valid SYCL program does not build", refusal.log)
		return
	}
	harness.Do(err)

	dir := harness.Must(os.MkdirTemp("", "clconform-sycl-"))
	defer os.RemoveAll(dir)
	harness.Do(os.WriteFile(filepath.Join(dir, "input"), r.input, 0o600))
	cmd := exec.Command(executable, r.device.Name, r.device.DriverVersion, "input", "output")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "ONEAPI_DEVICE_SELECTOR=opencl:*")
	printed, err := cmd.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		text := strings.TrimSpace(string(printed))
		if exit.ExitCode() == lacking {
			t.Skip(text[strings.LastIndexByte(text, '\n')+1:])
		}
		fail("a valid SYCL program fails or dies", exit.Error()+"\n"+text)
		return
	}
	harness.Do(err)

	r.output = harness.Must(os.ReadFile(filepath.Join(dir, "output")))
	if len(r.output) != len(r.input) {
		fail("a valid SYCL program fails or dies", "its output is not of the size of its input")
		return
	}
	after, at := make([][]byte, len(blobs)), 0
	for i, blob := range blobs {
		after[i] = r.output[at+8:][:len(blob)]
		at += 8 + (len(blob)+7)&^7
	}
	t.Exporting(r.export, func() { judge(after) })
}

type run struct {
	program       string
	device        *cl.Device
	input, output []byte
}
