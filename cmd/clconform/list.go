package main

import (
	"bufio"
	"strings"

	"github.com/spf13/cobra"

	"clconform/internal/catalogue"
	"clconform/internal/selection"
)

func listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list [PATTERN...]",
		Short:   "List the names of cases",
		Example: "  clconform list images/sample\n  clconform list --profile full '*/type=half_float'",
	}
	query := registerQuery(cmd)
	labels := cmd.Flags().Bool("labels", false, "show each case's labels")
	cmd.RunE = func(cmd *cobra.Command, patterns []string) error {
		query.Patterns = patterns
		selected, err := query.Select(catalogue.Listed().Cases())
		warn(cmd, selected.Warnings)
		if err != nil {
			return err
		}
		out := bufio.NewWriter(cmd.OutOrStdout())
		for _, c := range selected.Cases {
			out.WriteString(c.Name)
			if *labels {
				out.WriteString("\t" + strings.Join(selection.Labels(c), " "))
			}
			out.WriteString("\n")
		}
		return out.Flush()
	}
	return cmd
}
