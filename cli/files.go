package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"clconform/harness"
	"clconform/internal/run/selection"
	"clconform/suites/files"
)

// filePaths is the value of --files.
type filePaths []string

func (p *filePaths) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar((*[]string)(p), "files", nil,
		"a `path` to tests of your own: a .cl or .program_test file, a program that fuzz saved, or a folder of them")
}

// addTo returns the suite with the cases from the files added.
func (p filePaths) addTo(suite harness.Suite, settings harness.Settings) (harness.Suite, error) {
	if len(p) == 0 {
		return suite, nil
	}
	loaded, err := files.LoadFor(settings, p...)
	if err != nil {
		return nil, fmt.Errorf("--files: %w", err)
	}
	return slices.Concat(suite, loaded), nil
}

// setPatterns sets a query's patterns. If the user gave files but no pattern and no --cases, it selects only the files'
// cases.
func (p filePaths) setPatterns(q *selection.Query, patterns []string) {
	q.Patterns = patterns
	if len(p) > 0 && len(patterns) == 0 && q.Cases == "" {
		q.Patterns = []string{"files"}
	}
}
