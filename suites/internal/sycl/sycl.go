// Package sycl runs the suites' SYCL programs on the device under test. Their inputs and outputs are byte arrays,
// called blobs. A program keeps running from one case to the next, so that the driver compiles each kernel once.
package sycl

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	host "clconform/internal/sycl"
	"clconform/internal/text/plain"
)

// Label marks the cases that need a SYCL compiler.
const Label = harness.SYCL

// TimeFactor multiplies the time limit of a SYCL case, during which the driver may compile many kernels.
const TimeFactor = 10

// Rule cites a section of the SYCL 2020 specification.
func Rule(section string) harness.Rule { return harness.Rule{Document: "SYCL 2020", Section: section} }

var spirv = harness.Need{Feature: "SPIR-V", Met: func(d *cl.Device) bool {
	return (d.Version >= 210 || d.Has("cl_khr_il_program")) && strings.Contains(d.Text(cl.DeviceILVersion), "SPIR-V")
}}

// Compiler returns the run's compiler. It skips the case if there is none, or the device cannot take its output.
func Compiler(t *harness.T) (compiler *host.Compiler) {
	settings := t.Settings()
	file := cmp.Or(settings.SYCLCompiler, host.DefaultCompiler)
	if _, err := exec.LookPath(file); err != nil && settings.SYCLCompiler == "" {
		t.SkipWithout("SYCL compiler (--sycl-compiler, or icpx on PATH)")
	}
	var err error
	t.AwaitHost(func() { compiler, err = host.Find(file, settings.SYCLFlags) })
	skipIfHostFails(t, err)
	t.Require(spirv)
	return compiler
}

func skipIfHostFails(t *harness.T, err error) {
	if fault, ok := errors.AsType[host.HostFault](err); ok {
		t.SkipWithout(plain.Line(string(fault)))
	}
	harness.Do(err)
}

// Options are the named arguments of a request.
type Options = host.Options

// RunWith is [Run] for a program whose first blob holds options. verify gets only the other blobs.
func RunWith(t *harness.T, program string, options Options, blobs [][]byte, verify func(blobs [][]byte)) {
	run{program: program}.withOptions(t, options, blobs, verify)
}

// Continue is [RunWith] for a request that uses what the case's earlier requests have left in the program.
func Continue(t *harness.T, program string, options Options, blobs [][]byte, verify func(blobs [][]byte)) {
	run{program: program, continues: true}.withOptions(t, options, blobs, verify)
}

func (r run) withOptions(t *harness.T, options Options, blobs [][]byte, verify func(blobs [][]byte)) {
	fault := host.Worker.Fault
	if fault.Before != nil {
		fault.Before(options)
	}
	r.do(t, append([][]byte{options.Blob()}, blobs...), func(after [][]byte) {
		if fault.After != nil {
			fault.After(options, after[1:])
		}
		verify(after[1:])
	})
}

// Builds tells whether the compiler takes a program. If it does not, a case may try a smaller one.
func Builds(t *harness.T, program string) bool {
	compiler := Compiler(t)
	var err error
	t.AwaitHost(func() { _, err = compiler.Build(program) })
	_, refused := errors.AsType[*host.BuildFailure](err)
	return !refused
}

// Takes is [Builds] for a program of many cases. It remembers a refusal for a while, also in other workers.
func Takes(t *harness.T, program string) (takes bool) {
	compiler := Compiler(t)
	t.AwaitHost(func() { takes = compiler.Takes(program) })
	return takes
}

const failsOrDies = "a valid SYCL program fails or dies"

// Run runs a program on the blobs, and passes the blobs as it left them to verify. A reproducer repeats a failed check,
// so the check should either compare harness.Values within those blobs, or have its own C code in a harness.Export. A
// program that does not build, or that dies, fails the case, unless the host is at fault.
func Run(t *harness.T, program string, blobs [][]byte, verify func(blobs [][]byte)) {
	run{program: program}.do(t, blobs, verify)
}

func (r run) do(t *harness.T, blobs [][]byte, verify func(blobs [][]byte)) {
	r.compiler, r.input = Compiler(t), host.Pack(blobs)
	var err error
	// AwaitHost stops the case's clock while the host compiles.
	t.AwaitHost(func() { r.executable, err = r.compiler.Build(r.program) })
	if failure, ok := errors.AsType[*host.BuildFailure](err); ok {
		cause := "a valid SYCL program does not build"
		if failure.Compiled {
			cause = failsOrDies
		}
		r.fail(t, cause, fmt.Sprintf("%v\n%s", failure.Exit, failure.Output))
		return
	}
	skipIfHostFails(t, err)

	status, reply, err := r.askBlamingNoOther(t)
	if death, ok := errors.AsType[*host.Death](err); ok {
		r.fail(t, failsOrDies, death.Error())
		return
	}
	skipIfHostFails(t, err)
	switch status {
	case host.DeviceLacks:
		t.Skip(string(reply))
	case host.HostLacks:
		t.SkipWithout(string(reply))
	case host.Usage:
		panic(string(reply))
	case host.Threw:
		t.Spoil() // the exception may have left the runtime in any state, so the next case gets new processes
		r.fail(t, failsOrDies, "an exception: "+string(reply))
	case host.Done:
		r.output = reply
		t.Exporting(r.export, func() { verify(host.Unpack(reply, blobs)) })
	}
}

// run is one request to a program.
type run struct {
	compiler            *host.Compiler
	program, executable string
	input, output       []byte
	continues           bool // a new process could not serve it
}

func (r run) fail(t *harness.T, cause, seen string) {
	t.Check(harness.Check{
		Cause:  cause,
		Got:    harness.Finding{Seen: strings.TrimSpace(seen), Acceptable: "exit status 0"},
		Export: r.replay(""),
	})
}

// running is the one child of this process. Cases that share a program run one after another, so one is enough.
var running struct {
	child      *host.Child
	executable string
}

func stop() {
	if running.child != nil {
		running.child.Close()
	}
	running.child, running.executable = nil, ""
}

// askBlamingNoOther repeats the request in a new process if the child dies after it has served other requests, since
// one of those may have damaged it.
func (r run) askBlamingNoOther(t *harness.T) (host.Status, []byte, error) {
	isUsed := running.executable == r.executable
	status, reply, first := r.ask(t)
	if _, died := errors.AsType[*host.Death](first); !died || !isUsed || r.continues {
		return status, reply, first
	}
	status, reply, err := r.ask(t)
	if err == nil {
		t.Advise(func() { r.fail(t, "a SYCL program dies, but only after earlier requests", first.Error()) })
	}
	return status, reply, err
}

const errNotListed = host.HostFault("SYCL runtime that lists this device")

// variables hides the other back ends from a program, if the device under test is an OpenCL device.
func variables(t *harness.T, compiler *host.Compiler) []string {
	if t.OnSYCLDevice() {
		return nil
	}
	return []string{compiler.OnlyOpenCL}
}

// deviceIndex finds the device under test among those that a program lists.
func deviceIndex(t *harness.T, devices []host.Device) (int, error) {
	if own := host.Worker.Device; own != nil {
		if own.Index >= len(devices) || devices[own.Index].Name != own.Name {
			return 0, errNotListed
		}
		return own.Index, nil
	}
	if t.OnSYCLDevice() {
		return 0, errNotListed
	}
	i := slices.IndexFunc(devices, func(d host.Device) bool {
		return strings.Contains(d.Name, t.Device().Name) && strings.Contains(d.Driver, t.Device().DriverVersion)
	})
	if i < 0 {
		return 0, errNotListed
	}
	return i, nil
}

// Device describes the device under test as the SYCL runtime sees it.
func Device(t *harness.T) host.Device {
	compiler := Compiler(t)
	var err error
	t.AwaitHost(func() { _, err = compiler.Build(host.Trivial()) })
	skipIfHostFails(t, err)
	var devices []host.Device
	trivial := run{compiler: compiler, program: host.Trivial(), input: host.Pack([][]byte{nil})}
	t.AwaitProcess(trivial.hang, func() { devices, err = compiler.Devices(variables(t, compiler)...) })
	skipIfHostFails(t, err)
	i, err := deviceIndex(t, devices)
	skipIfHostFails(t, err)
	return devices[i]
}

func (r run) ask(t *harness.T) (status host.Status, reply []byte, err error) {
	t.AwaitProcess(r.hang, func() { status, reply, err = r.startAndAsk(t) })
	return status, reply, err
}

func (r run) startAndAsk(t *harness.T) (host.Status, []byte, error) {
	if running.executable != r.executable {
		stop()
		child, err := host.Start(r.executable, variables(t, r.compiler)...)
		if err != nil {
			return 0, nil, err
		}
		running.child, running.executable = child, r.executable
	}
	device, err := deviceIndex(t, running.child.Devices)
	if err != nil {
		return 0, nil, err
	}
	status, reply, err := running.child.Ask(device, r.input)
	if err != nil {
		running.child, running.executable = nil, ""
	}
	return status, reply, err
}
