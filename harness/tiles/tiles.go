// Package tiles tests a device with generated kernels. Package ckw, the kernel writer, generates OpenCL C from
// operations on tiles, which are small matrices of variables. A test writes its kernel and chooses its inputs. The
// interpreter of package tile runs the same operations on the host, and supplies the expected results.
package tiles

import (
	"fmt"
	"slices"

	"clconform/ckw"
	"clconform/harness"
	launcher "clconform/internal/launch"
	"clconform/reference/tile"
)

// Check builds the writer's kernel in the run's mode, and launches it once. It then compares each output tensor with
// the interpreter's, including the elements that no work-item stores. It does not check what the kernel prints.
//
// The launch gives the tensors in the order in which the writer declared them. Their data is not changed.
//
// Check skips the case or subcase if the device lacks a type or the image support that the kernel uses, or if the
// work-group, local memory, arguments or tensors exceed the device's limits.
//
// The result is an error in the suite, and not a fault of the device, if the writer was misused, if the kernel stores
// nothing, if the launch does not match the kernel, or if the result is undefined.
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
