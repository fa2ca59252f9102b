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
	"time"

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
	os.Exit(int(execute(interruptible(), os.Args[1:], os.Stdout, os.Stderr)))
}

// grace is how long a command has to wind up after a signal.
const grace = 700 * time.Millisecond

// interruptible gives a context that a signal ends. A command that has not wound up soon after is ended where it is,
// since it may be waiting for a pipe or deep in a computation. More signals change nothing: a terminal that closes sends two.
func interruptible() context.Context {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, _ := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, func() {
		time.Sleep(grace)
		os.Exit(int(exit.Interrupted))
	})
	return ctx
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
	out := &output{name: "standard output", writer: stdout}
	root.SetOut(out)
	root.SetErr(stderr)
	err := out.explain(root.ExecuteContext(ctx))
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
