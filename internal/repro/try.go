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
)

// try builds and runs the reproducer, the generated C program. It returns nil only if the program shows the fault.
func (b *Bundle) try(ctx context.Context, record string) error {
	dir, err := b.compile(ctx, record)
	if err != nil {
		return err
	}
	run := b.command(ctx, dir, "./repro") // it has a time limit of its own
	const fault = 1                       // the exit status of a reproducer that shows the fault
	if _ = run.Run(); run.ProcessState == nil || run.ProcessState.ExitCode() != fault {
		return ErrNoFault
	}
	return nil
}

// compile builds the reproducer in a new folder within record, the folder of recorded calls.
func (b *Bundle) compile(ctx context.Context, record string) (dir string, err error) {
	if b.Remote {
		return "", errors.New("the driver is on a remote target, where fewer calls could not be tried")
	}
	if dir, err = os.MkdirTemp(record, "trial"); err != nil {
		return "", err
	}
	if err := b.save(dir, record); err != nil {
		return "", err
	}
	if b.OnWindows() != (runtime.GOOS == "windows") {
		return "", errors.New("the reproducer is for another system, so fewer calls could not be tried")
	}
	compiler := "cc"
	if b.OnWindows() {
		compiler = "gcc"
	}
	arguments := append([]string{"-g", "repro.c", "-o", "repro"}, b.linkArguments()...)
	if b.command(ctx, dir, compiler, arguments...).Run() != nil {
		return "", fmt.Errorf("`%s repro.c -lOpenCL` does not work here, so fewer calls could not be tried", compiler)
	}
	return dir, nil
}

// command runs a program in the reproducer's folder as [Bundle.Run] does.
func (b *Bundle) command(ctx context.Context, dir, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	cmd.Env = append(slices.Clone(b.Environment), "OCL_ICD_FILENAMES=", "OCL_ICD_VENDORS="+vendorsFolder+"/")
	if b.OnWindows() {
		cmd.Env = append(cmd.Env, b.windowsDriver()...)
	}
	cmd.SysProcAttr = system.OwnGroup()
	cmd.Cancel = func() error {
		system.KillGroup(cmd.Process.Pid)
		return nil
	}
	return cmd
}
