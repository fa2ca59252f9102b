package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"clconform/harness"
	"clconform/internal/run/exit"
	"clconform/internal/text/plain"
	"clconform/internal/userfile"
	"clconform/internal/userfile/piglit"
	"clconform/internal/userfile/referee"
)

// expectFlags are the flags of `expect`.
type expectFlags struct {
	devices  deviceFlags
	settings harness.Settings
}

func expectCommand() *cobra.Command {
	var f expectFlags
	cmd := &cobra.Command{
		Use:   "expect PATH...",
		Short: "Give your tests the expected values that a trusted driver computes",
		Long: `Runs each test that has no arg_out on a driver that you trust, and adds the results to the test's file.
A result that another correct driver need not give is left out.`,
		Example: `  clconform expect launches --driver /etc/OpenCL/vendors/pocl.icd
  clconform run --files launches`,
		Args: cobra.MinimumNArgs(1),
		RunE: f.run,
	}
	f.devices.register(cmd)
	registerCompiler(cmd, &f.settings)
	return cmd
}

func (f *expectFlags) run(cmd *cobra.Command, paths []string) error {
	suite, err := filePaths(paths).addTo(nil, f.settings)
	if err != nil {
		return err
	}
	config, err := f.devices.worker(cmd)
	if err != nil {
		return err
	}
	trusted := referee.Trusting(config)
	defer trusted.Close()
	added := map[string]map[int][]piglit.Argument{} // by the file, and by the line before which they go
	var status error
	tests, out := 0, cmd.OutOrStdout()
	for _, c := range suite.Cases() {
		job := userfile.Decode(c.File.Input())
		if job.Problem != "" {
			fmt.Fprintln(out, plain.Line(job.Problem))
			status = exit.Usage
		}
		if job.Test == nil || len(job.Test.Out) > 0 {
			continue
		}
		expected, note, err := trusted.Expect(cmd.Context(), c, job, f.settings)
		if why, isUnfit := errors.AsType[referee.Unfit](err); isUnfit {
			fmt.Fprintf(out, "%s: no expected values: %s\n", c.Name, plain.Text(string(why)))
			continue
		} else if err != nil {
			return exit.CannotRun.Wrap(err)
		} else if note != "" {
			fmt.Fprintf(out, "%s: some results have no expected values: %s\n", c.Name, note)
		}
		if err := userfile.SaveOutputs(job.Test, expected); err != nil {
			return exit.CannotRun.Wrap(err)
		}
		if added[job.Test.File] == nil {
			added[job.Test.File] = map[int][]piglit.Argument{}
		}
		added[job.Test.File][job.Test.In[0].Line] = expected
		tests++
	}
	for _, file := range slices.Sorted(maps.Keys(added)) {
		if err := piglit.AddOutputs(file, added[file]); err != nil {
			return err
		}
	}
	fmt.Fprintf(out, "added expected values from %s to %s\n", plain.Line(trusted.Name()), plain.Count(tests, "test"))
	return status
}
