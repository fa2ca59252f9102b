// Package cli is clconform's command line. A module with tests of its own gets all of it, for its cases and ours:
//
//	func main() { cli.Main(mysuite.Suite) }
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
	"clconform/internal/isolate/system"
	"clconform/internal/isolate/worker"
	"clconform/internal/released"
	"clconform/internal/run/exit"
	"clconform/internal/text/digest"
	"clconform/internal/text/plain"
)

// version is set by `make`.
var version string

// Main runs the command that os.Args gives, and exits. The extra suites follow clconform's own in every command; their
// cases with the label "bandwidth" are benchmarks too. Call it first in main, since workers are the same program.
func Main(extra ...harness.Suite) {
	a := &app{extra: slices.Concat(extra...)}
	worker.Main(slices.Concat(catalogue.Served(), a.extra))
	os.Exit(int(a.execute(interruptible(), os.Args[1:], os.Stdout, os.Stderr)))
}

// app is what the commands share.
type app struct{ extra harness.Suite }

// suite is every test that `list` shows and `run` runs.
func (a *app) suite() harness.Suite { return slices.Concat(catalogue.Listed(), a.extra) }

// program is the words that start this program again.
func (a *app) program() []string {
	if len(a.extra) == 0 {
		return []string{"clconform"}
	}
	// What `go run` builds lies in a temporary folder or the build cache.
	if info, ok := debug.ReadBuildInfo(); ok && strings.Contains(os.Args[0], "go-build") {
		return []string{"go", "run", info.Path}
	}
	return os.Args[:1]
}

// validate checks the extra suites, and that they take no name of ours.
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
		Short: "Find where an OpenCL driver is wrong, and how fast it moves data",
		Long: `clconform checks an OpenCL driver against the specification and measures its bandwidth.

Exit status: 0 nothing unexpected; 1 an unexpected result; 2 a wrong call or input file;
3 no usable device, nothing but skips, or a fault in the suite; 130 interrupted.`,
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
	if slices.Contains(args, "--bisect") || slices.Contains(args, "--bisect=true") { // not the parsed flag, since the parser may have stopped before it
		return exit.Of(err).ForBisect()
	}
	return exit.Of(err)
}

// release is the version that `make` has set, or else the one that Go has recorded. Go records none under
// -buildvcs=false. The latest release and a digest of the executable then tell one build from another.
var release = sync.OnceValue(func() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	executable, _ := os.ReadFile(system.Self) // without it, the release alone is still true
	return fmt.Sprintf("after-%s+build.%v", released.Latest, digest.Of(string(executable)))
})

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
