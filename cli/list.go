package cli

import (
	"bufio"
	"strings"

	"github.com/spf13/cobra"

	"clconform/harness"
	"clconform/internal/run/selection"
)

// listFlags are the flags of `list`.
type listFlags struct {
	query  selection.Query
	files  filePaths
	labels bool // show each case's labels
}

func (a *app) listCommand() *cobra.Command {
	var f listFlags
	cmd := &cobra.Command{
		Use:               "list [PATTERN...]",
		Short:             "List the names of cases",
		Example:           "  clconform list images/sample\n  clconform list --profile full '*/type=half_float'",
		ValidArgsFunction: a.completeNames,
		RunE:              func(cmd *cobra.Command, patterns []string) error { return f.run(cmd, a.suite(), patterns) },
	}
	registerQuery(cmd, &f.query)
	f.files.register(cmd)
	cmd.Flags().BoolVar(&f.labels, "labels", false, "show each case's labels")
	return cmd
}

func (f *listFlags) run(cmd *cobra.Command, suite harness.Suite, patterns []string) error {
	f.files.setPatterns(&f.query, patterns)
	suite, err := f.files.addTo(suite, harness.Settings{})
	if err != nil {
		return err
	}
	selected, err := f.query.Select(f.query.Relevant(suite).Cases())
	warn(cmd, selected.Warnings)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(cmd.OutOrStdout())
	for _, c := range selected.Cases {
		out.WriteString(c.Name)
		if f.labels {
			out.WriteString("\t" + strings.Join(selection.Labels(c), " "))
		}
		out.WriteString("\n")
	}
	return out.Flush()
}
