// Package sycl builds the suites' SYCL programs with the user's compiler, and runs them as child processes on the
// device under test. Their inputs and outputs are byte arrays, called blobs. child.hpp.txt is the child's side of this.
package sycl

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/text/plain"
)

// Label marks the cases that need a SYCL compiler.
const Label harness.Label = "sycl"

// TimeFactor multiplies the time limit of a SYCL case, whose kernels the driver compiles again in each new process.
const TimeFactor = 10

// The exit statuses of child.hpp.txt. If something is lacking, the last line printed names it.
const (
	statusUsage       = 64
	statusDeviceLacks = 77
	statusHostLacks   = 78
)

var spirv = harness.Need{Feature: "SPIR-V", Met: func(d *cl.Device) bool {
	return (d.Version >= 210 || d.Has("cl_khr_il_program")) && strings.Contains(d.Text(cl.DeviceILVersion), "SPIR-V")
}}

// Compiler returns the compiler's path. It skips the case if there is none, or the device cannot take its output.
func Compiler(t *harness.T) string {
	path, err := exec.LookPath(cmp.Or(t.Settings().SYCLCompiler, "icpx"))
	if err != nil && t.Settings().SYCLCompiler == "" {
		t.SkipWithout("SYCL compiler (--sycl-compiler, or icpx on PATH)")
	}
	if err != nil {
		t.SkipWithout("SYCL compiler: " + err.Error())
	}
	t.Require(spirv)
	return harness.Must(filepath.Abs(path))
}

const failsOrDies = "a valid SYCL program fails or dies"

// Run runs a program on the blobs, and passes the blobs as it left them to verify. A reproducer repeats a failed check,
// so the check must either compare harness.Values within those blobs, or have its own C code in a harness.Export. A
// program that does not build, or that dies, fails the case, unless the host is at fault.
func Run(t *harness.T, program string, blobs [][]byte, verify func(blobs [][]byte)) {
	r := run{program: program, device: t.Device()}
	// In the input file, each blob follows its 8-byte length, and is padded to a multiple of 8 bytes.
	for _, blob := range blobs {
		r.input = append(binary.LittleEndian.AppendUint64(r.input, uint64(len(blob))), blob...)
		r.input = append(r.input, make([]byte, -len(blob)&7)...)
	}
	fail := func(cause, seen string) {
		t.Check(harness.Check{
			Cause:  cause,
			Got:    harness.Finding{Seen: strings.TrimSpace(seen), Acceptable: "exit status 0"},
			Export: r.replay(""),
		})
	}
	executable, err := r.build(t)
	if failure, ok := errors.AsType[*toolFailure](err); ok {
		cause := failsOrDies
		if failure.step == compiling {
			cause = "a valid SYCL program does not build"
		}
		fail(cause, fmt.Sprintf("%v\n%s", failure.exitError, failure.output))
		return
	}
	skipIfHostFails(t, err)

	printed, err := r.execute(executable)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		lacking := printed[strings.LastIndexByte(printed, '\n')+1:]
		switch exit.ExitCode() {
		case statusDeviceLacks:
			t.Skip(lacking)
		case statusHostLacks:
			t.SkipWithout(lacking)
		}
		fail(failsOrDies, exit.Error()+"\n"+printed)
		return
	}
	skipIfHostFails(t, err)

	if len(r.output) != len(r.input) {
		fail(failsOrDies, "its output is not of the size of its input")
		return
	}
	after, at := make([][]byte, len(blobs)), 0
	for i, blob := range blobs {
		after[i] = r.output[at+8:][:len(blob)]
		at += 8 + (len(blob)+7)&^7
	}
	t.Exporting(r.export, func() { verify(after) })
}

type run struct {
	program       string
	device        *cl.Device
	input, output []byte
}

func skipIfHostFails(t *harness.T, err error) {
	if fault, ok := errors.AsType[hostFault](err); ok {
		t.SkipWithout(plain.Line(string(fault)))
	}
	harness.Do(err)
}

func (r *run) build(t *harness.T) (executable string, err error) {
	compiler := Compiler(t)
	// AwaitHost stops the case's clock while the host compiles.
	t.AwaitHost(func() { executable, err = build(compiler, r.program) })
	return executable, err
}

// execute sets the run's output, and gives what the program printed. The error is an [*exec.ExitError]
// or a [hostFault].
func (r *run) execute(executable string) (string, error) {
	dir, err := os.MkdirTemp("", "clconform-sycl-")
	if err != nil {
		return "", noFolder(err)
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, "input"), r.input, 0o600); err != nil {
		return "", noFolder(err)
	}
	cmd := exec.Command(executable, r.device.Name, r.device.DriverVersion, "input", "output")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "ONEAPI_DEVICE_SELECTOR=opencl:*")
	printed, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return "", hostFault("way to start a SYCL program: " + err.Error())
	}
	r.output, _ = os.ReadFile(filepath.Join(dir, "output")) // the caller reports a missing file as too short
	return strings.TrimSpace(string(printed)), err
}
