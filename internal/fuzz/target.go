// Package fuzz runs a campaign of random programs on a device, finds the programs that the driver gets wrong, and
// shrinks them. A [Target] defines what a program is.
package fuzz

import (
	"fmt"
	"strings"

	"clconform/harness"
	"clconform/reports"
)

// Target is a kind of random program, such as kernels. The methods that take a [harness.T] run in a worker process,
// where the driver may crash. The others run in the campaign's process, several at once.
type Target interface {
	// Name is what `fuzz --target` calls it.
	Name() string
	// Case returns the name and the rule of the hidden case that carries requests to workers. See [Served].
	Case() (name string, rule harness.Rule)
	// NewestGenerator returns the latest version of the generator. Versions count from 1, and a released version never
	// changes.
	NewestGenerator() int
	// Reruns returns how many times a failing program is run again to measure how often it fails. It is 0 for programs
	// whose results are deterministic.
	Reruns() int
	// Features lists what a campaign may leave out of its programs.
	Features() []string

	// Survey queries the device, and encodes the answers that Generate needs.
	Survey(t *harness.T) []byte
	// Generate returns the program that CheckSeeds runs for a batch's first seed on the surveyed device.
	Generate(survey []byte, b Batch) (Program, error)
	// Owns reports whether saved data claims to be a program of this target. The data may still be invalid.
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

// SYCLTarget is a [Target] whose programs a SYCL compiler builds. They can run on a SYCL device. A build takes seconds
// however small it is, so they share builds wherever they can.
type SYCLTarget interface {
	Target
	// BuildSize returns how many random programs share a build.
	BuildSize() int
	// CheckAmong is CheckSaved for a program that shares its build with other saved programs.
	CheckAmong(t *harness.T, saved []byte, build [][]byte)
}

// Symptom returns a failure's cause without the call in which the driver crashed. The driver's own threads can crash
// during any call.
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
	// Shrink returns the smallest program that it can find for which fails returns true. It may stop early, once every
	// part of the shape has proved necessary and isKnown returns true.
	Shrink(fails, isKnown func(Program) bool) Program
	// Shape names what the program does in a few words. Shrunk programs of one shape are likely to show one fault.
	Shape() string
	// Listing returns the program as text for people to read, such as a kernel's source.
	Listing(mode harness.BuildMode) (harness.File, error)
	// Save encodes the program for [Target.Decode].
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
	// Built, if set, is a larger range of seeds whose build a target may use for the batch.
	Built Seeds
}

// Seeds is a range of consecutive seeds.
type Seeds struct {
	First uint64
	Count int
}

// Subcase is the name under which a target checks the program of a seed.
func Subcase(seed uint64) string { return fmt.Sprint("seed", seed) }

// part returns the programs from position from up to, but not including, position to.
func (b Batch) part(from, to int) Batch {
	b.First, b.Count = b.First+uint64(from), to-from
	return b
}

// position returns the position of a subcase's program in the batch, or -1.
func (b Batch) position(subcase string) int {
	for i := range b.Count {
		if Subcase(b.First+uint64(i)) == subcase {
			return i
		}
	}
	return -1
}

// Coverage describes how much of a batch was really tested.
type Coverage struct {
	Skipped int   // the programs that exceed the device's limits
	Precise Share // the share of the results that are precise enough to reveal an error
}

// Share is a part of a whole.
type Share struct {
	Part, Whole int
	Meaning     string // the text that follows "97 % of" in the summary
}

// Percent returns the share as a percentage, or 0 if Whole is 0.
func (s Share) Percent() float64 { return 100 * float64(s.Part) / float64(max(s.Whole, 1)) }

// Add adds another share with the same meaning.
func (s *Share) Add(other Share) {
	s.Part += other.Part
	s.Whole += other.Whole
	if other.Meaning != "" {
		s.Meaning = other.Meaning
	}
}

// BatchNumbers returns the numbers from 0 to batches-1.
func BatchNumbers(batches int) []int {
	numbers := make([]int, batches)
	for n := range numbers {
		numbers[n] = n
	}
	return numbers
}
