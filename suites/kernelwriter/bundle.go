package kernelwriter

import (
	"slices"
	"strconv"

	"clconform/harness"
	"clconform/internal/launch"
	"clconform/reference/tile"
)

// A bundle is some cases that each have a small kernel, and share one build. It lets the quick profile try every type.
// The members of a [family] cannot differ in their type, because they share a kernel and its arguments.
type bundle[P comparable] []P

func (b bundle[P]) has(p P) bool { return slices.Contains(b, p) }

// runner returns a function that runs a job of one member. kernelOf gives the kernel of any member, which must be the
// same in each of their cases.
func (b bundle[P]) runner(
	t *harness.T, member P, build harness.BuildMode, kernelOf func(P) *tile.Program,
) func(launch.Job) [][]byte {
	kernels := make([]*tile.Program, len(b))
	for i, m := range b {
		kernels[i] = kernelOf(m)
		kernels[i].Name += strconv.Itoa(i)
	}
	return launch.Among(t, kernels[slices.Index(b, member)], kernels, build)
}

// check runs one member in the run's build mode, and compares its output with the interpreter's.
func (b bundle[P]) check(t *harness.T, member P, kernelOf func(P) *tile.Program, j launch.Job) {
	j.Program = kernelOf(member)
	seen := b.runner(t, member, t.Settings().Build, kernelOf)(j)
	launch.Compare(t, j, launch.Expect(t, j), seen)
}

// numberTypes lists the types other than bool.
var numberTypes = tile.Types()[tile.Int8:]
