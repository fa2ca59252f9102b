package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"clconform/cli/internal/catalogue"
	"clconform/harness"
	"clconform/internal/isolate/remote"
	"clconform/internal/isolate/system"
	"clconform/internal/isolate/worker"
	"clconform/internal/released"
	"clconform/internal/run/exit"
	"clconform/internal/text/digest"
	"clconform/internal/text/plain"
)

// version is set by `make`.
var version string

// Main runs the command that os.Args specifies, and exits. Every command includes the extra suites after clconform's
// own. Their cases with the label "bandwidth" are also benchmarks.
//
// Call Main at the start of main, because each worker process is another instance of the same program.
func Main(extra ...harness.Suite) {
	a := &app{extra: slices.Concat(extra...)}
	remote.Main(release)
	worker.Main(slices.Concat(catalogue.Served(), a.extra))
	os.Exit(int(a.execute(interruptible(), os.Args[1:], os.Stdout, os.Stderr)))
}

// app holds the state that the commands share.
type app struct{ extra harness.Suite }

// suite returns every test that `list` shows and `run` runs.
func (a *app) suite() harness.Suite { return slices.Concat(catalogue.Listed(), a.extra) }

// program returns the command that starts this program again.
func (a *app) program() []string {
	if len(a.extra) == 0 {
		return []string{"clconform"}
	}
	// An executable that `go run` built is in a temporary folder or in the build cache.
	if info, ok := debug.ReadBuildInfo(); ok && strings.Contains(os.Args[0], "go-build") {
		return []string{"go", "run", info.Path}
	}
	return os.Args[:1]
}

// validate checks that the extra suites are valid, and that they do not reuse the name of a built-in case.
func (a *app) validate() error {
	if err := a.extra.Validate(); err != nil {
		return err
	}
	ours := catalogue.Served().Finder()
	for _, c := range a.extra.Cases() {
		if _, taken := ours(c.Name); taken {
			return fmt.Errorf("clconform already has a case named %s: give yours another name", c.Name)
		}
	}
	return nil
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "clconform",
		Short: "Test an OpenCL driver against the specification, and measure its bandwidth",
		Long: `clconform checks an OpenCL driver against the specification and measures its bandwidth.

Exit status:
  0    every result was expected
  1    a result was unexpected
  2    the command line or an input file is wrong
  3    there is no usable device, every case was skipped, or clconform has a bug
  130  the command was interrupted`,
		Example:           "  clconform devices\n  clconform run --out results/today\n  clconform bench",
		Version:           release(),
		SilenceUsage:      true,
		SilenceErrors:     true,
		PersistentPreRunE: func(*cobra.Command, []string) error { return exit.CannotRun.Wrap(a.validate()) },
	}
	if len(a.extra) > 0 {
		root.Use = filepath.Base(os.Args[0])
	}
	root.AddCommand(
		devicesCommand(),
		a.listCommand(),
		a.runCommand(),
		a.benchCommand(),
		a.reportCommand(),
		a.compareCommand(),
		a.coverageCommand(),
		a.reproCommand(),
		captureCommand(),
		expectCommand(),
		a.fuzzCommand(),
		selftestCommand(),
	)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w: see `%s --help`", err, cmd.CommandPath())
	})
	return root
}

func (a *app) execute(ctx context.Context, args []string, stdout, stderr io.Writer) exit.Status {
	root, out := a.root(), &output{name: "standard output", writer: stdout}
	root.SetArgs(args)
	root.SetOut(out)
	root.SetErr(stderr)
	err := out.explain(root.ExecuteContext(ctx))
	if ctx.Err() != nil {
		fmt.Fprintln(stderr, "clconform: interrupted")
		return exit.Interrupted
	}
	if err != nil && err.Error() != "" {
		fmt.Fprintln(stderr, "clconform:", plain.Text(err.Error()))
	}
	// Look at the arguments and not at the parsed flag, because the parser may have stopped before it. Those of capture
	// are an application's.
	if (slices.Contains(args, "--bisect") || slices.Contains(args, "--bisect=true")) && args[0] != "capture" {
		return exit.Of(err).ForBisect()
	}
	return exit.Of(err)
}

// release returns the version that `make` has set, or else the one that Go has recorded. With -buildvcs=false Go
// records none. The version is then the latest release and a digest of the executable, which still distinguishes
// builds.
var release = sync.OnceValue(func() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	executable, _ := os.ReadFile(system.Self) // if this fails, the name of the release is still correct
	return fmt.Sprintf("after-%s+build.%v", released.Latest, digest.Of(string(executable)))
})

// warn prints warnings. If there are many, it prints the first few and counts the rest.
func warn(cmd *cobra.Command, warnings []string) {
	const limit = 20
	for _, warning := range warnings[:min(len(warnings), limit)] {
		cmd.PrintErrln("clconform: warning:", plain.Text(warning))
	}
	if len(warnings) > limit {
		cmd.PrintErrf("clconform: warning: and %d more\n", len(warnings)-limit)
	}
}
