package fuzz

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"clconform/harness"
	"clconform/reports"
)

// ProgramFile is the file of a saved counterexample that [Load] reads.
const ProgramFile = "program.json"

// Counterexample is a program that a driver gets wrong.
type Counterexample struct {
	// Batch is a range of seeds that run together. It normally holds the one seed that failed. If a batch failed and
	// neither of its halves did, it holds that whole batch. Program is nil in that case, and also if the seed never
	// failed again.
	Batch     Batch
	Program   Program // the smallest program that still fails
	Result    reports.Result
	Symptom   string    // what went wrong, such as "hang"
	Frequency Frequency // how often it failed when it was run again
}

// Cause describes the counterexample by its symptom and the shape of its shrunk program, which is a few words on what
// the program does. Counterexamples with the same cause are probably one fault.
func (c Counterexample) Cause() string {
	if c.Program == nil {
		return c.Symptom + ", only in a batch or only sometimes"
	}
	return c.Symptom + " with " + c.Program.Shape()
}

// Flaky reports whether the program passed in some of its runs.
func (c Counterexample) Flaky() bool {
	return c.Program != nil && c.Frequency.Failures < c.Frequency.Runs
}

var unsafeCharacters = regexp.MustCompile(`[^a-z0-9]+`)

// Name returns the cause in the form that results and baselines use: TARGET/SYMPTOM/SHAPE.
func (c Counterexample) Name(target Target) string {
	name, _ := target.Case()
	shape := reports.NoProgram
	if c.Program != nil {
		shape = c.Program.Shape()
	}
	for _, words := range []string{c.Symptom, shape} {
		name += "/" + strings.Trim(unsafeCharacters.ReplaceAllString(strings.ToLower(words), "_"), "_")
	}
	return name
}

// Listing returns the program as text for people to read. It is empty if there is no program.
func (c Counterexample) Listing() (harness.File, error) {
	if c.Program == nil {
		return harness.File{}, nil
	}
	return c.Program.Listing(c.Batch.Mode)
}

// Save writes the report, that text, and the program with its inputs to a folder.
func (c Counterexample) Save(dir, report string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	write := func(name string, content []byte) error { return os.WriteFile(filepath.Join(dir, name), content, 0o666) }
	if err := write("report.txt", []byte(report)); err != nil || c.Program == nil {
		return err
	}
	listing, err := c.Listing()
	if err != nil {
		return err
	}
	saved, err := c.Program.Save()
	if err != nil {
		return err
	}
	return errors.Join(write(listing.Name, listing.Content), write(ProgramFile, saved))
}
