// Package userfile has what the supervisor and a worker exchange about a test from a user's file. The packages below it
// read such files, judge their results against a reference, and shrink them.
package userfile

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/internal/userfile/csource"
	"clconform/internal/userfile/piglit"
)

// Job is everything that a worker needs to run a case, so that it never reads a user's file. Only one of these is set:
// Problem (why the file is invalid), Saved (a program that the fuzzer saved) and Program (a piglit file).
type Job struct {
	Problem string
	Saved   []byte
	*piglit.Program
	Source csource.Program // empty for a binary
	Test   *piglit.Test    // nil if the program is only to be built
	// IsIncluded means that the file was found by searching a folder, has no /*! !*/ comment with piglit's
	// configuration, and is included by another file.
	IsIncluded bool

	Observe  bool // attach an [Observation] to the outcome
	Describe bool // it also has the kernel's [Description]
	// Unguarded leaves out the guard bytes after each buffer, so that a simulator sees where the buffer ends.
	Unguarded bool
}

// WrongResult is the cause of a failure in which an arg_out has other values.
const WrongResult = "wrong result"

// Observation is what a launch has left.
type Observation struct {
	Results      map[string][]byte // the content of each argument that is memory, by its name
	Random       map[string][]byte // the content that each random arg_in had
	SubGroupSize int               // 0 if the device does not tell
	Description
}

// Description is what a comparison of results must know of a kernel.
type Description struct {
	Members   map[string][]piglit.Member // of each argument that has a content, by its name
	Precision int                        // see [piglit.Trust]
	// UsesSubGroups means that the result may depend on the size of a sub-group.
	UsesSubGroups bool
	// HidesIDs means that the result may depend on a work-item's ids by other ways than the work-item functions.
	HidesIDs bool
	// HidesOrder means that the result may depend on the order of atomic operations, and that there is no source in
	// which to change that order.
	HidesOrder bool
}

const observationFile = "observation"

// Attach adds the observation to the outcome of a case.
func (o Observation) Attach(t *harness.T) { t.Attach(observationFile, encode(o)) }

// TakeObservation removes the observation from an outcome. It returns nil if the launch did not end.
func TakeObservation(outcome *harness.Outcome) *Observation {
	i := slices.IndexFunc(outcome.Files, func(f harness.File) bool { return f.Name == observationFile })
	if i < 0 {
		return nil
	}
	o := decode[Observation](outcome.Files[i].Content)
	outcome.Files = slices.Delete(outcome.Files, i, i+1)
	return &o
}

// Encode gives the input of the case that runs the job.
func (j Job) Encode() []byte { return encode(j) }

// Decode is the inverse of [Job.Encode].
func Decode(input []byte) Job { return decode[Job](input) }

// In returns a case from a file that runs this job in place of its own.
func (j Job) In(c harness.Case) harness.Case {
	file := *c.File
	file.Input, c.File = j.Encode, &file
	return c
}

// Place returns the user's file and line for a line of the source, or of one of its headers. file is "" for the source,
// and line is 0 if it is unknown.
func (j Job) Place(file string, line int) string {
	switch origin := j.Source.Origins[j.Source.Headers.Path(file)]; {
	case line == 0:
		return j.Path
	case file == "":
		return fmt.Sprintf("%s:%d", j.Path, j.LinesBefore+line)
	case origin != "":
		return fmt.Sprintf("%s: in %s:%d", j.Path, origin, line)
	}
	return fmt.Sprintf("%s: in %s:%d", j.Path, file, line)
}

func encode[T Job | Observation](message T) []byte {
	var b bytes.Buffer
	harness.Do(gob.NewEncoder(&b).Encode(message))
	return b.Bytes()
}

func decode[T Job | Observation](encoded []byte) (message T) {
	harness.Do(gob.NewDecoder(bytes.NewReader(encoded)).Decode(&message))
	return message
}
