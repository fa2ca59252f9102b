package reports

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"clconform/internal/text/lines"
	"clconform/internal/text/pattern"
)

// BaselineFormat is the newest version of the baseline file. A file states its version with a line "format,N". A file
// without that line has version 1.
const BaselineFormat = 1

// Baseline holds the outcomes that are expected of a driver. A nil Baseline expects no fault.
type Baseline struct {
	listed  []Entry
	entries []*entry
	byText  map[string]*entry
	starred []*entry       // the entries that contain a *, longest first
	index   *pattern.Index // finds the starred entries that may match a name

	findings []string // the entries that name a fault which the fuzzer has found

	file      string
	record    *Record
	otherSeed bool // the run has a different seed from the record
	layout    Layout
	warnings  []string
}

type entry struct {
	line    lines.Line
	text    string
	pattern pattern.Pattern
	status  Status
	// coversCrash is set for the status ExpectedFail, which accepts a failure or a crash. It comes from Mesa's
	// deqp-runner, whose file format a baseline has.
	coversCrash bool
}

// Layout describes the lines of a baseline that are not entries. A program that rewrites the file needs it.
type Layout struct {
	RecordFile  string // the path of the record, if it is a separate file
	RecordLines []int  // the line numbers of the comments that name or contain the record
	// Ignored lists the lines that have a name and a status that clconform does not use, such as deqp-runner's Flake.
	Ignored []Entry
}

// Layout describes the lines of the file that are not entries.
func (b *Baseline) Layout() Layout {
	if b == nil {
		return Layout{}
	}
	return b.layout
}

// Record returns the baseline's record: the outcome of every case in the runs that the baseline was made from. It is
// not a copy, so changes to it affect the baseline.
func (b *Baseline) Record() *Record {
	if b == nil {
		return new(Record)
	}
	return b.record
}

// Warnings describes the lines that were ignored.
func (b *Baseline) Warnings() []string {
	if b == nil {
		return nil
	}
	return b.warnings
}

// Entry is a line of a baseline that lists a name or a pattern.
type Entry struct {
	Line    int
	Pattern string // in lower case
	Status  Status
	// CoversCrash is set for deqp-runner's ExpectedFail, which stands for Fail and for Crash.
	CoversCrash bool
}

// Entries returns the entries in the order of the file, including duplicates.
func (b *Baseline) Entries() []Entry {
	if b == nil {
		return nil
	}
	return slices.Clone(b.listed)
}

// prefixes yields the entries without a star that select the name, longest first.
func (b *Baseline) prefixes(name string) iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '/') {
			if e, ok := b.byText[name[:end]]; ok && !yield(e) {
				return
			}
		}
	}
}

// Expected returns the status that the baseline lists for a case. An entry with the exact name takes precedence over a
// pattern, and a longer pattern over a shorter one.
func (b *Baseline) Expected(name string) (status Status, listed bool) {
	if e := b.entryFor(name); e != nil {
		return e.status, true
	}
	return "", false
}

func (b *Baseline) entryFor(name string) (best *entry) {
	if b == nil {
		return nil
	}
	length := 0
	for e := range b.prefixes(name) {
		best, length = e, len(e.text)
		break
	}
	if length == len(name) {
		return best
	}
	first := len(b.starred)
	for i := range b.candidates(name) {
		if e := b.starred[i]; i < first && len(e.text) > length && e.pattern.Matches(name) {
			first = i
		}
	}
	if first < len(b.starred) {
		return b.starred[first]
	}
	return best
}

// candidates yields the indices of the starred entries that may select the name.
func (b *Baseline) candidates(name string) iter.Seq[int] {
	if b.index == nil {
		return slices.Values([]int(nil))
	}
	return b.index.Candidates(name)
}

// Uncatalogued reports whether a name or pattern refers to results that `clconform list` does not show: findings of
// `clconform fuzz`, cases from a user's files, batches (kernels that several cases share), and [ExitName].
func Uncatalogued(text string) bool {
	text = strings.Trim(strings.ToLower(text), "^$")
	return isFinding(text) ||
		strings.HasPrefix(text, "files/") ||
		strings.Contains(text, BatchSegment) ||
		text == ExitName
}

// Unmatched returns a warning for each entry that matches none of the names.
func (b *Baseline) Unmatched(names []string) (warnings []string) {
	if b == nil {
		return nil
	}
	used := map[*entry]bool{}
	for _, name := range names {
		for e := range b.prefixes(name) {
			used[e] = true
		}
		for i := range b.candidates(name) {
			if e := b.starred[i]; e.pattern.Matches(name) {
				used[e] = true
			}
		}
	}
	isFile := func(name string) bool { return strings.HasPrefix(name, "files/") }
	hasFiles := slices.ContainsFunc(names, isFile)
	for _, e := range b.entries {
		if !used[e] && (!Uncatalogued(e.text) || hasFiles && isFile(e.text)) {
			warnings = append(warnings, fmt.Sprintf("%v: %s matches no case", e.line, e.text))
		}
	}
	return warnings
}
