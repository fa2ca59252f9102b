package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"clconform/harness"
	"clconform/internal/record/baseline"
	"clconform/internal/record/render"
	"clconform/internal/run"
	"clconform/internal/text/lines"
	"clconform/reports"
)

// This file implements the formats baseline (the known faults) and flakes (the cases whose outcome varies). They update
// the user's file, where the other formats replace it.

func readText(name string) (string, error) {
	raw, err := lines.ReadRegular(name, lines.MaxSize)
	if err != nil {
		return "", err
	}
	return lines.Decode(name, raw)
}

// mayBeBaseline matches generously. A file that it matches by mistake is only refused, but a baseline that it misses
// would be overwritten.
var mayBeBaseline = regexp.MustCompile(
	`(?im)^\W*#|(fail|crash|timeout|warn|skip|pass|flake|missing|improvement)\b`)

// earlierBaseline reads the baseline to update: the one given to --baseline, or else the file that --output would
// replace.
func (f *reportFlags) earlierBaseline(cmd *cobra.Command, expect run.Expectations, report render.Report) (
	earlier *reports.Baseline, text string, err error,
) {
	file := cmp.Or(f.expect.Baseline, destination{name: f.output}.file())
	text, err = readText(file)
	switch {
	case f.expect.Baseline != "":
		return expect.Baseline(), text, err
	case file == "" || errors.Is(err, fs.ErrNotExist):
		return nil, "", nil
	case err != nil:
		return nil, "", fmt.Errorf("--output would replace a file that cannot be read as a baseline: %w", err)
	case !mayBeBaseline.MatchString(text):
		return nil, "", nil // not a baseline, so it is replaced as with any other format
	}
	old, _, err := run.ExpectationFiles{Baseline: file}.Load(nil)
	if err != nil {
		return nil, "", err
	}
	return old.Baseline(), text, judge(cmd, old, report.Columns)
}

func (f *reportFlags) writeBaseline(
	cmd *cobra.Command, report render.Report, suite harness.Suite, expect run.Expectations,
) error {
	output := destination{name: f.output, inputs: slices.Concat(report.Files(), f.expect.Flakes), isBaseline: true}
	file := output.file()
	if what := output.protected(file); file != "" && what != "" {
		return fmt.Errorf("--output would replace %s, which is %s: give another name", file, what)
	}
	options := &report.Baseline
	options.IsFlake = expect.IsFlake
	options.Catalogue = sync.OnceValue(suite.Names)
	var err error
	options.Earlier, options.Text, err = f.earlierBaseline(cmd, expect, report)
	if err != nil {
		return err
	}
	update, err := report.UpdateBaseline()
	if err != nil {
		return err
	}
	if file == "" {
		return output.write(cmd, update.WriteWithRecord)
	}
	// The record is a second file, with the outcome of every case.
	record := output
	record.name = file + reports.RecordSuffix
	_, err = os.Stat(record.name)
	isOurs := sameFile(record.name, options.Earlier.Layout().RecordFile) ||
		strings.HasPrefix(startOf(record.name), baseline.RecordHeading)
	if err == nil && !isOurs {
		return fmt.Errorf("the baseline's record would replace %s, which is not a record: give --output another name",
			record.name)
	}
	// The record is written before the baseline is replaced, so that an error never leaves a baseline without its
	// record.
	return output.write(cmd, func(w io.Writer) error {
		if err := update.Write(w, filepath.Base(record.name)); err != nil {
			return err
		}
		return record.write(cmd, update.WriteRecord)
	})
}

// writeFlakes writes a list of flakes. It keeps the lines of the file that it replaces and of the --flakes files.
func (f *reportFlags) writeFlakes(cmd *cobra.Command, report render.Report, expect run.Expectations) error {
	output := destination{name: f.output, inputs: append(report.Files(), f.expect.Baseline), isFlakes: true}
	files := slices.DeleteFunc(slices.Clone(f.expect.Flakes), func(name string) bool { return name == "" })
	file := output.file()
	_, err := os.Stat(file)
	isAlreadyGiven := slices.ContainsFunc(files, func(name string) bool { return sameFile(name, file) })
	if err == nil && output.protected(file) == "" && !isAlreadyGiven {
		files = slices.Insert(files, 0, file)
		expect, _, err = run.ExpectationFiles{Flakes: files}.Load(nil)
		if err != nil {
			return err
		}
	}
	report.Flakes.Lists = expect.IsFlake
	for _, name := range files {
		text, err := readText(name)
		if err != nil {
			return err
		}
		report.Flakes.Text += strings.TrimSuffix(text, "\n") + "\n"
	}
	return output.write(cmd, func(w io.Writer) error { return report.Write(w, f.format) })
}
