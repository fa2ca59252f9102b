package cli

import (
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/isolate/testdriver"
)

func TestFuzzingThatChecksNothingCannotRun(t *testing.T) {
	// Rusticl has no half, and no room for the work-groups of 35 that both these seeds have.
	u := newUser(t, testdriver.Rusticl)
	u.Expect(u.clconform(3, "fuzz", "--seed", "34", "--programs", "2")).To(ContainSubstring("every program was skipped"))
	out := u.clconform(0, "fuzz", "--seed", "34", "--programs", "3")
	u.Expect(out).To(ContainSubstring("2 of the programs were skipped"))

	halves := filepath.Join(testdriver.Root(), "suites/kernelwriter/regressions/branch_before_barrier_in_loop.json")
	u.Expect(u.clconform(3, "fuzz", "--replay", halves)).To(ContainSubstring("the program was skipped"))
}

func TestReplayRefusesAFileWithoutEnd(t *testing.T) {
	u := newUser(t, testdriver.PoCL)
	u.Expect(u.clconform(2, "fuzz", "--replay", "/dev/zero")).To(ContainSubstring("not a regular file"))
}
