// Package testdriver gives tests the real drivers that `make drivers` installs.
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

	"clconform/internal/isolate"
	"clconform/internal/spirv"
)

// Name is a pattern for a driver's file in .drivers/icd.
type Name string

// The test drivers.
const (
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

// File is the driver's .icd file. Without it the test is skipped, or in CI fails. It also puts into the environment
// what the driver's baseline holds for, or skips the test if that is another processor.
func File(t testing.TB, name Name) string {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(Root(), ".drivers/icd", string(name)+".icd"))
	if len(files) == 0 && os.Getenv("CI") != "" {
		t.Fatalf("the driver %s is missing", name)
	} else if len(files) == 0 {
		t.Skipf("the driver %s is not installed: see `make drivers`", name)
	}
	if why := pin()[name]; why != "" {
		t.Skipf("the driver %s is untested: %s", name, why)
	}
	return files[0]
}

// FrontEnd skips a test that needs clang, llvm-spirv and spirv-val where they are missing, or under CI fails it.
func FrontEnd(t testing.TB) {
	t.Helper()
	if f, err := spirv.Find(""); err == nil && f.Validates() {
		return
	} else if os.Getenv("CI") != "" {
		t.Fatalf("the SPIR-V tools are missing: %v", err)
	}
	t.Skip("the SPIR-V tools are not installed: see `make drivers`")
}

// pin sets the variables of every baseline that holds, and tells for each other driver why its does not.
var pin = sync.OnceValue(func() map[Name]string {
	reasons := map[Name]string{}
	for _, name := range []Name{PoCL3, PoCL7, Intel, Rusticl} {
		script, baseline := filepath.Join(Root(), "scripts/holds.sh"), filepath.Join(Root(), "baselines", string(name)+".csv")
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
