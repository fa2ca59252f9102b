package capture

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"clconform/internal/text/plain"
)

// SummaryFile lists what was left out.
const SummaryFile = "capture.txt"

// Summary says what was captured.
type Summary struct {
	WasLoaded bool // the loader has loaded the layer
	Tests     int
	Kernels   int
	Bytes     int      // of input data
	Binaries  int      // how many of the tests have no source or module
	LeftOut   []string // a kernel and a reason on each line
}

func (s *Summary) leaveOut(kernel, reason string) {
	if line := plain.Line(kernel + ": " + reason); !slices.Contains(s.LeftOut, line) {
		s.LeftOut = append(s.LeftOut, line)
	}
}

func (s Summary) String() string {
	return fmt.Sprintf("%s of %s, with %.1f MiB of data",
		plain.Count(s.Tests, "test"), plain.Count(s.Kernels, "kernel"), float64(s.Bytes)/(1<<20))
}

// Warnings are about a capture that is not what the user will expect.
func (s Summary) Warnings() (warnings []string) {
	if !s.WasLoaded {
		warnings = append(warnings, "the layer was never loaded: the application has not used OpenCL, "+
			"or its ICD loader does not support OPENCL_LAYERS")
	}
	if s.Binaries > 0 {
		warnings = append(warnings, fmt.Sprintf("the program of %s is a binary, which only this driver runs: "+
			"if the application caches its programs, empty that cache and capture again",
			plain.Count(s.Binaries, "test")))
	}
	return warnings
}

func (c *Capture) writeSummary() error {
	lines := []string{
		"This folder holds an application's own kernels and data. Share it only as you would share those.",
		fmt.Sprintf("It has %v.", c.Summary),
		fmt.Sprintf("The limits were --launches %d and --size %d.", c.limits.Launches, c.limits.Bytes>>20),
	}
	lines = append(lines, c.Warnings()...)
	if len(c.LeftOut) > 0 {
		lines = append(append(lines, "", "Left out:"), slices.Sorted(slices.Values(c.LeftOut))...)
	}
	return os.WriteFile(filepath.Join(c.dir, SummaryFile), []byte(strings.Join(lines, "\n")+"\n"), 0o666)
}
