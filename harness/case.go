package harness

import "fmt"

// Rule cites what a case checks.
type Rule struct{ Document, Section string }

// API cites a section of the OpenCL API specification.
func API(section string) Rule { return Rule{"OpenCL API", section} }

// OpenCLC cites a section of the OpenCL C specification.
func OpenCLC(section string) Rule { return Rule{"OpenCL C", section} }

func (r Rule) String() string { return fmt.Sprintf("%s, %q", r.Document, r.Section) }

// Label marks cases for selection. Every case also has its suite's name as a label.
type Label string

// Case is one named check of one rule.
type Case struct {
	Name   string
	Rule   Rule
	Labels []Label
	Needs  []Need
	// Covers names the extensions and OpenCL C features that the case checks, besides those of its Needs.
	Covers []string
	// Quick is set if the case is in the quick profile, the short selection that runs by default.
	Quick bool
	// QuickInBench is set for a benchmark that `clconform bench` measures by default, although it is not Quick. That
	// suits one whose figure matters, but whose output shows nothing that cheaper cases do not.
	QuickInBench bool
	// OnRequest is set if the case is in no profile. Only a pattern that begins with the case's suite and group selects
	// it, in either profile.
	OnRequest bool
	// Program is any text that is the same for cases that share a build. They run in the same worker process.
	Program string
	// Batched is set if the case's program contains the code of other cases too; together they are a batch. Such a case
	// must obey [Settings.Alone] and [Settings.Together]. If the driver crashes on the shared program, the batch fails,
	// and a case fails only if the driver also crashes on that case alone.
	Batched bool
	// Patience multiplies the time limit, if it is above 1.
	Patience int
	// Limits is how many time limits the whole case may take, if it is above 1. No single call may take more than one.
	Limits int
	// ImplementationDefined is set if the specification does not say what the case's call does. Anything that goes
	// wrong is then a warning, even a crash or a hang.
	ImplementationDefined bool
	// InvalidCall is set if the case makes a call that a driver must refuse. If the driver crashes in a build, the
	// reproducer then does not demand that the build succeeds.
	InvalidCall bool
	Run         func(*T)
	// File replaces Run in a case that was read from a user's file.
	File *FromFile
}

// FromFile describes a case that is not compiled into the worker process. The worker runs another test under the case's
// name.
type FromFile struct {
	Path  string        // the file, as the case's result names it
	Test  string        // the name of the test that the worker runs
	Input func() []byte // the [Settings.Input] of that test
}

func (c Case) name() string        { return c.Name }
func (c Case) caseNames() []string { return []string{c.Name} }
func (c Case) expand(bool) []Case  { return []Case{c} }
