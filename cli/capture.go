package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/spf13/cobra"

	"clconform/internal/capture"
	"clconform/internal/isolate/system"
	"clconform/internal/run/exit"
	"clconform/internal/text/plain"
)

// captureFlags are the flags of `capture`.
type captureFlags struct {
	out            string
	launches, size int
}

func captureCommand() *cobra.Command {
	var f captureFlags
	cmd := &cobra.Command{
		Use:   "capture --out DIR -- PROGRAM [ARGUMENT...]",
		Short: "Run an application, and save its kernel launches as tests",
		Long: `Runs an unchanged application, and saves each distinct kernel launch as a file that --files runs.
The folder then holds the application's kernels and data. The exit status is the application's.`,
		Example: `  clconform capture --out launches -- ./my-application input.dat
  clconform run --files launches --reference /etc/OpenCL/vendors/pocl.icd`,
		Args: cobra.MinimumNArgs(1),
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	flags.StringVar(&f.out, "out", "", "the new or empty `folder` to write to")
	flags.IntVar(&f.launches, "launches", 8, "save at most `N` launches of each kernel")
	flags.IntVar(&f.size, "size", 1024, "save at most this many `MiB` of data")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	return cmd
}

func (f *captureFlags) run(cmd *cobra.Command, words []string) error {
	if err := system.NeedLinux("capture"); err != nil {
		return err
	}
	const most = 1 << 20
	if min(f.launches, f.size) < 1 || max(f.launches, f.size) > most {
		return fmt.Errorf("--launches and --size need a number from 1 to %d", most)
	}
	application := exec.Command(words[0], words[1:]...)
	if _, err := exec.LookPath(words[0]); err != nil {
		return fmt.Errorf("cannot run the application: %w", err)
	}
	if err := makeEmptyFolder(f.out); err != nil {
		return err
	}
	c, err := capture.Prepare(f.out, capture.Limits{Launches: f.launches, Bytes: f.size << 20})
	if err != nil {
		return exit.CannotRun.Wrap(err)
	}
	application.Env = append(os.Environ(), c.Variables()...)
	application.Stdin, application.Stdout, application.Stderr = os.Stdin, os.Stdout, os.Stderr
	ended := make(chan struct{})
	var status exit.Status
	var runErr error
	go func() {
		defer close(ended)
		status, runErr = runInOurPlace(application)
	}()
	if err := errors.Join(c.Collect(ended), runErr); err != nil {
		return exit.CannotRun.Wrap(err)
	}
	warn(cmd, c.Warnings())
	cmd.PrintErrf("clconform: captured %v, in %s\n", c.Summary, plain.Line(f.out))
	if len(c.LeftOut) > 0 {
		list := filepath.Join(f.out, capture.SummaryFile)
		cmd.PrintErrln("clconform: some launches were left out: see", plain.Line(list))
	}
	if status == exit.OK {
		return nil
	}
	return status
}
