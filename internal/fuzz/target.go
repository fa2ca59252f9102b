// Package fuzz runs a campaign of random programs on a device, names those that a driver gets wrong, and shrinks them.
// What a program is, it leaves to a [Target].
package fuzz

import (
	"fmt"
	"strings"

	"clconform/harness"
	"clconform/reports"
)

// Target is a kind of random program, such as kernels. The methods that take a [harness.T] run in a worker, where the
// driver may crash. The others run in the campaign's process, several at once.
type Target interface {
	// Name is what `fuzz --target` calls it.
	Name() string
	// Case gives the name and the rule of the unlisted case through which workers are asked; see [Served].
	Case() (name string, rule harness.Rule)
	// NewestGenerator is the generator's latest version. They count from 1, and a released one never changes.
	NewestGenerator() int
	// Reruns is how often a failing program is run again, to tell how often its failure shows. It is 0 for programs
	// that a driver treats the same each time.
	Reruns() int
	// Features lists what a campaign may leave out of its programs.
	Features() []string

	// Survey encodes what Generate must know of the device.
	Survey(t *harness.T) []byte
	// Generate returns the program that CheckSeeds runs for a batch's first seed on the surveyed device.
	Generate(survey []byte, b Batch) (Program, error)
	// Owns tells whether a saved program is of this kind, or is meant to be.
	Owns(saved []byte) bool
	// Decode reads what [Program.Save] wrote in any release. The data comes from a user, and may be anything.
	Decode(saved []byte) (Program, error)

	// CheckSeeds generates the programs of a batch and checks each as its [Subcase].
	CheckSeeds(t *harness.T, b Batch) Coverage
	// CheckSaved checks one program, as [Program.Save] has just written it.
	CheckSaved(t *harness.T, saved []byte, mode harness.BuildMode)
	// Symptom is the part of a failure's cause that must stay the same while its program shrinks.
	Symptom(failure reports.Result) string
}

// Symptom is a failure's cause without the call that the driver died in, since its own threads may die during any.
func Symptom(failure reports.Result) string {
	switch failure.Status {
	case reports.Timeout:
		return "hang"
	case reports.Crash:
		how, _, _ := strings.Cut(failure.Cause, " in ")
		return strings.Replace(how, "the worker died of", "crash by", 1)
	}
	return failure.Cause
}

// Program is one program of a [Target], with its inputs.
type Program interface {
	// Shrink returns the smallest program that it can find for which fails holds. It may stop early, once all that
	// makes up its shape has proved needed and isKnown holds.
	Shrink(fails, isKnown func(Program) bool) Program
	// Shape names what the program does in a few words. Shrunk programs of one shape are likely to show one fault.
	Shape() string
	// Listing is the program for people to read.
	Listing(mode harness.BuildMode) (harness.File, error)
	// Save is the program for [Target.Decode] to read.
	Save() ([]byte, error)
}

// Batch is the programs of consecutive seeds, built in one way.
type Batch struct {
	Generator int
	Without   []string // some of the target's features
	First     uint64
	Count     int
	Mode      harness.BuildMode
	// UntilFault lets the target leave out the programs after the first that fails.
	UntilFault bool
}

// Subcase is the name under which a target checks the program of a seed.
func Subcase(seed uint64) string { return fmt.Sprint("seed", seed) }

// part returns the programs from one position up to another.
func (b Batch) part(from, to int) Batch {
	b.First, b.Count = b.First+uint64(from), to-from
	return b
}

// position finds the program of a subcase, or is -1.
func (b Batch) position(subcase string) int {
	for i := range b.Count {
		if Subcase(b.First+uint64(i)) == subcase {
			return i
		}
	}
	return -1
}

// Coverage tells how much of a batch was put to the test.
type Coverage struct {
	Skipped int   // programs for which the device has no room
	Sharp   Share // of the results, those that could show an error
}

// Share is a part of a whole.
type Share struct {
	Part, Whole int
	Meaning     string // completes "97 % of ..."
}

// Percent is 0 for a share of nothing.
func (s Share) Percent() float64 { return 100 * float64(s.Part) / float64(max(s.Whole, 1)) }

// Add takes in another share of the same meaning.
func (s *Share) Add(other Share) {
	s.Part += other.Part
	s.Whole += other.Whole
	if other.Meaning != "" {
		s.Meaning = other.Meaning
	}
}

// BatchNumbers counts that many batches from 0.
func BatchNumbers(batches int) []int {
	numbers := make([]int, batches)
	for n := range numbers {
		numbers[n] = n
	}
	return numbers
}
