package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"clconform/harness"
	"clconform/internal/run"
	"clconform/internal/text/plain"
)

// reproFlags are those of `repro`.
type reproFlags struct {
	devices  deviceFlags
	settings harness.Settings
	out      string
}

func (a *app) reproCommand() *cobra.Command {
	var f reproFlags
	cmd := &cobra.Command{
		Use:   "repro CASE --out DIR",
		Short: "Export a failing case as a stand-alone C program, with a bug report",
		Example: `  clconform repro images/sample/2d/order=rgba/type=float/filter=linear/address=clamp/coords=normalized --out bug
  cd bug && cc repro.c -lOpenCL && OCL_ICD_VENDORS="$PWD/vendors/" ./a.out`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeNames,
		RunE:              func(cmd *cobra.Command, args []string) error { return f.run(cmd, a, args[0]) },
	}
	f.devices.register(cmd)
	registerSeed(cmd, &f.settings)
	registerBuild(cmd, &f.settings)
	registerSYCL(cmd, &f.settings)
	cmd.Flags().StringVar(&f.out, "out", "", "the new or empty `folder` to write to")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	return cmd
}

func (f *reproFlags) run(cmd *cobra.Command, a *app, name string) error {
	c, found := a.suite().Finder()(strings.ToLower(name))
	if !found {
		return fmt.Errorf("%q is not the whole name of a case: copy one from a report or from `clconform list`", name)
	}
	config, err := f.devices.worker(cmd)
	if err != nil {
		return err
	}
	if err := run.TryBuild(cmd.Context(), config, f.settings, cmd.ErrOrStderr()); err != nil {
		return err
	}
	if err := emptyFolder(f.out); err != nil {
		return err
	}
	runner := run.Runner{Worker: config, Settings: f.settings, Program: a.program()}
	bundle, err := runner.Reproduce(cmd.Context(), c, f.out, release())
	if err != nil {
		return err
	}
	if !bundle.Judges() {
		warn(cmd, []string{"this kind of check cannot be put into C: the program replays the calls, and report.md tells what to look for"})
	}
	out := cmd.OutOrStdout()
	fmt.Fprintf(out, "%s: %s\n", bundle.Result.Status, plain.Line(bundle.Result.Cause))
	fmt.Fprintln(out, "The bug report is report.md. To see the fault:")
	fmt.Fprintf(out, "  %s && %s\n", plain.Line(plain.Shell("cd", f.out)), bundle.Run())
	return nil
}
