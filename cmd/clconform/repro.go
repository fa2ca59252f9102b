package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"clconform/internal/catalogue"
	"clconform/internal/plain"
	"clconform/internal/runner"
)

func reproCommand() *cobra.Command {
	var (
		devices deviceFlags
		r       runner.Runner
		out     string
	)
	cmd := &cobra.Command{
		Use:   "repro CASE --out DIR",
		Short: "Export a failing case as a stand-alone C program, with a bug report",
		Example: `  clconform repro images/sample/2d/order=rgba/type=float/filter=linear/address=clamp/coords=normalized --out bug
  cd bug && cc repro.c -lOpenCL && ./a.out`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeNames,
		RunE: func(cmd *cobra.Command, args []string) error {
			c, ok := catalogue.Listed().Finder()(strings.ToLower(args[0]))
			if !ok {
				return fmt.Errorf("%q is not the whole name of a case: copy one from a report or from `clconform list`", args[0])
			}
			config, target, err := devices.worker(cmd)
			if err != nil {
				return err
			}
			if err := emptyFolder(out); err != nil {
				return err
			}
			r.Worker, r.Flags = config, target.Flags
			bundle, err := r.Reproduce(cmd.Context(), c, out, release())
			if err != nil {
				return err
			}
			if !bundle.Judges() {
				warn(cmd, []string{"this kind of check cannot be put into C: the program replays the calls, and report.md tells what to look for"})
			}
			fmt.Fprintf(cmd.OutOrStdout(), "%s: %s\nThe bug report is report.md. To see the fault:\n  %s && %s\n",
				bundle.Result.Status, plain.Line(bundle.Result.Cause), plain.Line(plain.Shell("cd", out)), bundle.Run())
			return nil
		},
	}
	devices.register(cmd)
	registerSYCL(cmd, &r.Settings)
	cmd.Flags().Uint64Var(&r.Settings.Seed, "seed", 1, "the seed of the case's data")
	cmd.Flags().StringVar(&out, "out", "", "the new or empty `folder` to write to")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	return cmd
}
