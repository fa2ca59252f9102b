// Package testdriver gives tests their drivers: the fake one, and the real ones that `make drivers` installs.
//
// A test that needs a real driver or a tool fails if that is missing. CLCONFORM_TEST_NEEDS can change this:
//
//	all         Fail the test. This is the default.
//	none        Skip every such test. `make test-fast` sets this.
//	installed   Skip a test if what it needs is missing. `make test` sets this outside CI, and lists those tests.
package testdriver

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"clconform/internal/fakedriver"
	"clconform/internal/isolate"
	"clconform/internal/isolate/worker"
	"clconform/internal/spirv"
)

// Name is a pattern for a driver's file in .drivers/icd.
type Name string

// The test drivers.
const (
	Fake     Name = "fake"   // see package fakedriver
	PoCL     Name = "pocl-*" // the first is the system's
	PoCL3    Name = "pocl-3.1"
	PoCL7    Name = "pocl-7.1"
	Intel    Name = "intel-2026.2"
	Rusticl  Name = "rusticl-22.3"
	Oclgrind Name = "oclgrind-*"
)

// Root is the module's folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(file, "../../../..")
}

// fakeLibrary stands for the fake driver wherever a library is named.
const fakeLibrary = "clconform-fake-driver"

func init() { worker.Register(fakeLibrary, fakedriver.FromEnvironment) }

const needsVariable = "CLCONFORM_TEST_NEEDS"

// Slow marks a test that needs something slow, such as the build of a release. `make test-fast` skips it.
func Slow(t testing.TB, needs string) {
	t.Helper()
	if os.Getenv(needsVariable) == "none" {
		t.Skipf("it needs %s", needs)
	}
}

// Require ends the test if something that it needs is missing.
func Require(t testing.TB, what string, installed bool) {
	t.Helper()
	Slow(t, what)
	switch {
	case installed:
	case os.Getenv(needsVariable) == "installed":
		t.Skipf("%s is missing", what)
	default:
		t.Fatalf("%s is missing: `make drivers` installs the drivers and tools, and `make test-fast` needs none", what)
	}
}

// File is the driver's .icd file. For a real driver it also sets the environment variables that the driver's baseline
// (its file of known faults) was made with, and skips the test if the baseline is for another processor.
func File(t testing.TB, name Name) string {
	t.Helper()
	if name == Fake {
		return filepath.Join(Root(), "internal/isolate/testdriver/testdata/fake.icd")
	}
	files, _ := filepath.Glob(filepath.Join(Root(), ".drivers/icd", string(name)+".icd"))
	Require(t, "the driver "+string(name), len(files) > 0)
	if why := applyBaselineSettings()[name]; why != "" {
		t.Skipf("the driver %s is untested: %s", name, why)
	}
	return files[0]
}

// FrontEnd marks a test that needs clang, llvm-spirv and spirv-val.
func FrontEnd(t testing.TB) {
	t.Helper()
	const tools = "the SPIR-V tool chain"
	Slow(t, tools)
	f, err := spirv.Find("")
	Require(t, tools, err == nil && f.Validates())
}

// applyBaselineSettings sets the variables of every baseline that applies to this machine. For the other drivers it
// gives the reason.
var applyBaselineSettings = sync.OnceValue(func() map[Name]string {
	reasons := map[Name]string{}
	for _, name := range []Name{PoCL3, PoCL7, Intel, Rusticl} {
		script := filepath.Join(Root(), "scripts/holds.sh")
		baseline := filepath.Join(Root(), "baselines", string(name)+".csv")
		out, err := exec.Command(script, baseline).Output()
		if _, refused := errors.AsType[*exec.ExitError](err); refused {
			reasons[name] = strings.TrimSpace(string(out))
			continue
		} else if err != nil {
			panic(err)
		}
		for variable := range strings.FieldsSeq(string(out)) {
			key, value, _ := strings.Cut(variable, "=")
			_ = os.Setenv(key, value) // the key is not empty
		}
	}
	return reasons
})

// Config is for the driver's first device. The test's TestMain must serve as a worker.
func Config(t testing.TB, name Name) isolate.Config {
	t.Helper()
	inventory, err := isolate.Survey(t.Context(), File(t, name), isolate.DefaultTimeout)
	if err != nil {
		t.Fatal(err, inventory.Broken, inventory.Notes)
	}
	return isolate.Config{Device: inventory.Devices[0], Timeout: isolate.DefaultTimeout}
}

// Worker runs cases on the driver until the test ends.
func Worker(t testing.TB, name Name) *isolate.Worker {
	t.Helper()
	w := isolate.NewWorker(Config(t, name))
	t.Cleanup(w.Close)
	return w
}
