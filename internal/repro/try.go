package repro

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"

	"clconform/internal/isolate/system"
	"clconform/internal/text/plain"
)

// showsFault is the exit status of a reproducer that shows the fault.
const showsFault = 1

// try builds and runs the reproducer, the generated C program. It returns nil only if the program shows the fault.
func (b *Bundle) try(ctx context.Context, record string) error {
	if b.Remote {
		return b.tryOnTarget(record)
	}
	dir, err := b.compile(ctx, record)
	if err != nil {
		return err
	}
	run := b.command(ctx, dir, "./repro") // it has a time limit of its own
	if _ = run.Run(); run.ProcessState == nil || run.ProcessState.ExitCode() != showsFault {
		return ErrNoFault
	}
	return nil
}

// tryOnTarget uses the target's own compiler. The target has written the program, so the host never builds or runs it.
func (b *Bundle) tryOnTarget(record string) error {
	if b.RunOnTarget == nil {
		return errors.New("each try of fewer calls might take the target down")
	}
	dir, err := b.saveTrial(record)
	if err != nil {
		return err
	}
	const doesNotBuild = 125
	build := plain.Shell(append([]string{"cc"}, b.compilerArguments()...)...)
	run := plain.Shell(append(slices.Clone(onlyItsDriver), "./repro")...)
	switch status, err := b.RunOnTarget(fmt.Sprintf("%s || exit %d; %s", build, doesNotBuild, run), dir); {
	case err != nil:
		return fmt.Errorf("fewer calls could not be tried: %w", err)
	case status == doesNotBuild:
		return errors.New("`cc repro.c -lOpenCL` does not work on the target, so fewer calls could not be tried")
	case status != showsFault:
		return ErrNoFault
	}
	return nil
}

// saveTrial saves the reproducer in a new folder within record, the folder of recorded calls.
func (b *Bundle) saveTrial(record string) (dir string, err error) {
	if dir, err = os.MkdirTemp(record, "trial"); err != nil {
		return "", err
	}
	return dir, b.save(dir, record)
}

func (b *Bundle) compilerArguments() []string {
	return append([]string{"-g", "repro.c", "-o", "repro"}, b.linkArguments()...)
}

// compile builds the reproducer on this machine, and gives its folder.
func (b *Bundle) compile(ctx context.Context, record string) (dir string, err error) {
	if b.Remote || b.OnWindows() != (runtime.GOOS == "windows") {
		return "", errors.New("the reproducer is for another system, so fewer calls could not be tried")
	}
	if dir, err = b.saveTrial(record); err != nil {
		return "", err
	}
	compiler := "cc"
	if b.OnWindows() {
		compiler = "gcc"
	}
	if b.command(ctx, dir, compiler, b.compilerArguments()...).Run() != nil {
		return "", fmt.Errorf("`%s repro.c -lOpenCL` does not work here, so fewer calls could not be tried", compiler)
	}
	return dir, nil
}

// onlyItsDriver has the variables with which the ICD loader finds no driver but the one in the reproducer's folder.
var onlyItsDriver = []string{"OCL_ICD_FILENAMES=", "OCL_ICD_VENDORS=" + vendorsFolder + "/"}

// command runs a program in the reproducer's folder as [Bundle.Run] does.
func (b *Bundle) command(ctx context.Context, dir, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	cmd.Env = slices.Concat(b.Environment, onlyItsDriver)
	if b.OnWindows() {
		cmd.Env = append(cmd.Env, b.windowsVariables()...)
	}
	cmd.SysProcAttr = system.OwnGroup()
	cmd.Cancel = func() error {
		system.KillGroup(cmd.Process.Pid)
		return nil
	}
	return cmd
}
