package sycl

import (
	"encoding/binary"
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"clconform/harness"
)

// compiler stands in for a SYCL compiler: the source is a shell script, which it copies. It counts its runs in a file.
func compiler(t *testing.T) string {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	path := filepath.Join(t.TempDir(), "icpx")
	script := "#!/bin/sh\nprintf x >>\"$0.runs\"\ngrep error program.cpp && exit 1\ncp program.cpp program && chmod +x program\n"
	if err := os.WriteFile(path, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEachProgramIsBuiltOnce(t *testing.T) {
	icpx := compiler(t)
	for range 2 {
		for _, program := range []string{"one", "two"} {
			path, err := build(icpx, program)
			if built, _ := os.ReadFile(path); err != nil || string(built) != program {
				t.Fatalf("%s: built %q, %v", program, built, err)
			}
		}
		if _, err := build(icpx, "an error"); !errors.As(err, new(buildError)) || !strings.Contains(err.Error(), "an error") {
			t.Fatalf("got %v, want the compiler's log", err)
		}
	}
	if runs, _ := os.ReadFile(icpx + ".runs"); len(runs) != 3 {
		t.Errorf("the compiler ran %d times, want 3", len(runs))
	}
}

func TestExportJudgesItsOwnRun(t *testing.T) {
	if _, err := exec.LookPath("cc"); err != nil {
		t.Skip("there is no C compiler")
	}
	icpx := compiler(t)
	for _, c := range []struct {
		program string
		value   float32
		status  int
	}{{"cp $3 $4", 1.5, 0}, {"cp $3 $4", 2.5, 1}, {"exit 3", 1.5, 1}, {"exit 77", 1.5, 2}} {
		r := run{program: "#!/bin/sh\n" + c.program, output: make([]byte, 8)}
		r.input = binary.LittleEndian.AppendUint32(make([]byte, 4), math.Float32bits(c.value))
		x := r.export(harness.Check{Got: harness.Values{Scalar: harness.Float, Seen: r.output[4:], Want: [][]harness.Range{{harness.Bits(7)}, {harness.Between(1, 2)}}}})
		cmd := exec.Command("sh", "-c", x.Command)
		cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "SYCL_COMPILER="+icpx)
		for name, content := range x.Files {
			if err := os.WriteFile(filepath.Join(cmd.Dir, name), content, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if printed, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != c.status {
			t.Errorf("%+v: got %v\n%s", c, cmd.ProcessState, printed)
		}
	}
}
