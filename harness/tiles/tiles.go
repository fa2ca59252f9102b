// Package tiles tests a device with kernels from package ckw. A test writes its kernel and chooses its inputs; the
// interpreter of package tile supplies the expected results.
package tiles

import (
	"fmt"
	"slices"

	"clconform/ckw"
	"clconform/harness"
	launcher "clconform/internal/launch"
	"clconform/reference/tile"
)

// Check builds the writer's kernel in the run's mode, launches it once, and holds every tensor that it stores to
// against the interpreter's, the elements that no work-item stores included. What the kernel prints is not judged.
//
// The launch gives the tensors in the order in which the writer declared them. Their data is not changed.
//
// Check skips the case, or the subcase, if the device lacks one of the kernel's types, images, or the room for its
// work-group, local memory, arguments or tensors. These are errors of the suite, and no fault of the device: a mistake
// in the writer, a kernel that stores nothing, a launch that does not suit the kernel, and one without a defined result.
func Check(t *harness.T, w *ckw.Writer, launch tile.Launch) {
	program, err := w.Program()
	if err != nil {
		harness.Do(fmt.Errorf("the test's kernel is written wrongly: %w", err))
	}
	if err := launch.Check(program); err != nil {
		harness.Do(fmt.Errorf("the test's launch does not suit its kernel: %w", err))
	}
	if !slices.Contains(program.Outputs(), true) {
		harness.Do(fmt.Errorf("the test's kernel %s stores to no tensor, so there is nothing to judge", program.Name))
	}
	launcher.Check(t, launcher.Job{Program: program, Launch: launch}, t.Settings().Build)
}
