package cli

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/run/exit"
	"clconform/internal/run/selection"
	"clconform/internal/userfile/referee"
	"clconform/suites/files"
)

// filePaths is the value of --files.
type filePaths []string

func (p *filePaths) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar((*[]string)(p), "files", nil,
		"a `path` to tests of your own: a .cl or .program_test file, a program that fuzz saved, or a folder of them")
}

// referenceDriver is the value of --reference.
type referenceDriver string

func (d *referenceDriver) register(cmd *cobra.Command) {
	cmd.Flags().StringVar((*string)(d), "reference", "",
		"an .icd `file` or driver library that gives the expected values of your tests that have none")
}

// open returns a referee, which has no reference if the flag is not given.
func (d referenceDriver) open(cmd *cobra.Command, files filePaths, timeout time.Duration) (*referee.Referee, error) {
	if d != "" && len(files) == 0 {
		return nil, errors.New("--reference judges only tests of your own: give them with --files")
	}
	r, err := referee.New(cmd.Context(), string(d), timeout)
	switch {
	case errors.Is(err, isolate.ErrDriverFile):
		return nil, fmt.Errorf("--reference: %w", err)
	case err != nil:
		return nil, exit.CannotRun.Wrap(fmt.Errorf("--reference: %w", err))
	case d != "" && !r.Oclgrind.IsInstalled():
		warn(cmd, []string{"Oclgrind is not installed, so a kernel's own mistake may count as the driver's"})
	}
	return r, nil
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
