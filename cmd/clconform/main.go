// Command clconform checks OpenCL drivers against the specification and measures their bandwidth.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"clconform/internal/catalogue"
	"clconform/internal/exit"
	"clconform/internal/plain"
	"clconform/internal/worker"
)

// version is set by `make`.
var version string

func main() {
	worker.Main(catalogue.Served())
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends us at once
	os.Exit(int(execute(ctx, os.Args[1:], os.Stdout, os.Stderr)))
}

func execute(ctx context.Context, args []string, stdout, stderr io.Writer) exit.Status {
	root := &cobra.Command{
		Use:   "clconform",
		Short: "Find where an OpenCL driver is wrong, and how fast it moves data",
		Long: `clconform checks an OpenCL driver against the specification and measures its bandwidth.

Exit status: 0 nothing unexpected; 1 an unexpected result; 2 a wrong call or input file;
3 no usable device, nothing but skips, or a fault in the suite; 130 interrupted.`,
		Example:       "  clconform devices\n  clconform run --out results/today\n  clconform bench",
		Version:       release(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(
		devicesCommand(),
		listCommand(),
		runCommand(),
		benchCommand(),
		reportCommand(),
		compareCommand(),
		reproCommand(),
		fuzzCommand(),
		selftestCommand(),
	)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w: see `%s --help`", err, cmd.CommandPath())
	})
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if ctx.Err() != nil {
		fmt.Fprintln(stderr, "clconform: interrupted")
		return exit.Interrupted
	} else if err != nil && err.Error() != "" {
		fmt.Fprintln(stderr, "clconform:", plain.Text(err.Error()))
	}
	return exit.Of(err)
}

func release() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// warn prints diagnostics, the first few if there are many.
func warn(cmd *cobra.Command, warnings []string) {
	const most = 20
	for _, warning := range warnings[:min(len(warnings), most)] {
		cmd.PrintErrln("clconform: warning:", plain.Text(warning))
	}
	if len(warnings) > most {
		cmd.PrintErrf("clconform: warning: and %d more\n", len(warnings)-most)
	}
}
