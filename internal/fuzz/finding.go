package fuzz

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"clconform/ckw"
	"clconform/harness"
	"clconform/internal/launch"
	"clconform/reference/tile"
	"clconform/reports"
)

// ProgramFile is the file of a saved finding that [Load] reads.
const ProgramFile = "program.json"

// Finding is a program that a driver gets wrong.
type Finding struct {
	Seed uint64
	// Programs is 1, unless a batch from Seed failed and neither half of it did.
	// Then there is no Job.
	Programs int
	Mode     harness.BuildMode
	Job      launch.Job // the smallest that still fails
	Result   reports.Result
}

// Cause is the same for findings that are likely to be one fault: the symptom, and
// what shrinking could not remove. Where that is control flow, the arithmetic left
// only feeds it and does not count.
func (f Finding) Cause() string {
	if f.Job.Program == nil {
		return symptom(f.Result) + ", only in a batch or only sometimes"
	}
	var control, operations []string
	for s := range f.Job.Program.Statements() {
		switch {
		case s.Op.Steers():
			control = append(control, s.Op.String())
		case s.Op.Computes():
			kind := "integer"
			if t := f.Job.Program.TypeOf(s.Args[len(s.Args)-1]); t.IsFloat() {
				kind = t.String()
			}
			operations = append(operations, kind+" "+s.Op.String())
		}
	}
	if len(control) > 0 {
		operations = control
	} else if len(operations) == 0 {
		operations = []string{"moves alone"}
	}
	return symptom(f.Result) + " with " + strings.Join(slices.Compact(slices.Sorted(slices.Values(operations))), ", ")
}

// Source returns the kernel, with its range in a comment; or "" if there is no Job.
func (f Finding) Source() (string, error) {
	if f.Job.Program == nil {
		return "", nil
	}
	k, err := ckw.Emit(f.Job.Program)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("// Global size %v, local size %v, %v.\n%s", f.Job.Global, f.Job.Local, f.Mode, k.Source), nil
}

// Save writes the report, the kernel, and the program with its inputs to a folder.
func (f Finding) Save(dir, report string) error {
	source, err := f.Source()
	program, encoding := json.Marshal(saved{savedFormat, f.Job})
	files := map[string]string{"report.txt": report}
	if source != "" {
		files["kernel.cl"], files[ProgramFile] = source, string(program)+"\n"
	}
	err = errors.Join(err, encoding, os.MkdirAll(dir, 0o777))
	for name, content := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
	}
	return err
}

// Load reads a saved program from a file; see [Decode].
func Load(file string) (launch.Job, error) {
	data, err := readRegular(file)
	if err != nil {
		return launch.Job{}, err
	}
	j, err := Decode(data)
	if err != nil {
		return j, fmt.Errorf("%s is not a program saved by fuzz: %w", file, err)
	}
	return j, nil
}

// savedFormat is the newest version of program.json.
const savedFormat = 1

type saved struct {
	Format int
	launch.Job
}

// Decode reads a saved program, and makes sure that it keeps to the limits and has a defined result.
func Decode(data []byte) (j launch.Job, err error) {
	if err := checkText(data); err != nil {
		return j, err
	}
	var file saved
	err = json.Unmarshal(data, &file)
	switch j = file.Job; {
	case file.Format > savedFormat:
		err = fmt.Errorf("it is of format %d, and this release reads up to %d: upgrade clconform", file.Format, savedFormat)
	case err != nil:
	case j.Program == nil:
		err = errors.New("it holds no program")
	default:
		_, err = runLimited(tile.Device{}, j)
	}
	return j, err
}
