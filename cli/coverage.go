package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"clconform/cli/internal/catalogue"
	"clconform/harness"
	"clconform/internal/record/render"
)

// coverageFlags are the flags of `coverage`.
type coverageFlags struct {
	format pageFormat
	output string
}

func (a *app) coverageCommand() *cobra.Command {
	var f coverageFlags
	cmd := &cobra.Command{
		Use:     "coverage DIR...",
		Short:   "Show which of a device's extensions and features a run has checked",
		Example: "  clconform coverage results/today",
		Args:    cobra.MinimumNArgs(1),
		RunE:    func(cmd *cobra.Command, dirs []string) error { return f.run(cmd, a.suite(), dirs) },
	}
	registerOutput(cmd, &f.output)
	f.format.register(cmd)
	return cmd
}

func (f *coverageFlags) run(cmd *cobra.Command, suite harness.Suite, dirs []string) error {
	limitMemory(reportMemory)
	set, err := load(cmd, dirs...)
	if err != nil {
		return err
	}
	defer set.Close()
	for _, c := range set.Columns {
		if c.Claims == nil {
			return fmt.Errorf("the results of %s do not list the device's extensions and features, "+
				"because the first release did not save them: run the cases again", c.Title)
		}
	}
	checks := catalogue.Checks(suite.Cases())
	return destination{name: f.output, inputs: set.Files()}.write(cmd, func(w io.Writer) error {
		if f.format == asJSON {
			return render.CoverageAsJSON(w, set.Columns, checks)
		}
		page := f.format.page(w)
		for _, c := range set.Columns {
			page.Coverage(c, checks)
		}
		return page.Flush()
	})
}
