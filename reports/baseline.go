package reports

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"clconform/internal/text/lines"
	"clconform/internal/text/pattern"
)

// BaselineFormat is the newest version of the baseline file. A file says which it is with a line "format,N", and is of
// version 1 if it does not.
const BaselineFormat = 1

// Baseline holds the outcomes that are expected of a driver. A nil Baseline expects no fault.
type Baseline struct {
	listed  []Entry
	entries []*entry
	byText  map[string]*entry
	starred []*entry       // longest first
	index   *pattern.Index // of starred

	findings []string // the entries that name a cause of the fuzzer's

	file      string
	record    *Record
	otherSeed bool // the run's is not the record's
	layout    Layout
	warnings  []string
}

type entry struct {
	line    lines.Line
	text    string
	pattern pattern.Pattern
	status  Status
	// coversCrash is set for deqp-runner's ExpectedFail.
	coversCrash bool
}

// Layout tells what the lines of a baseline are, beside its entries, for a program that rewrites it.
type Layout struct {
	RecordFile  string // if the record has a file of its own
	RecordLines []int  // the comments that name the record, or hold it
	// PassedOver lists the lines that have a name but no status of ours, such as deqp-runner's Flake.
	PassedOver []Entry
}

// Layout describes the file.
func (b *Baseline) Layout() Layout {
	if b == nil {
		return Layout{}
	}
	return b.layout
}

// Record is the baseline's own, not a copy.
func (b *Baseline) Record() *Record {
	if b == nil {
		return new(Record)
	}
	return b.record
}

// Warnings describes the lines that were passed over.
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

// Entries lists them in the file's order, a repeated one as often as it stands there.
func (b *Baseline) Entries() []Entry {
	if b == nil {
		return nil
	}
	return slices.Clone(b.listed)
}

// prefixes yields the entries without a star that select the name, longest first.
func (b *Baseline) prefixes(name string) func(func(*entry) bool) {
	return func(yield func(*entry) bool) {
		for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '/') {
			if e, ok := b.byText[name[:end]]; ok && !yield(e) {
				return
			}
		}
	}
}

// Expected gives the status that is listed for a case. Its exact name beats a pattern, and a longer pattern a shorter.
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

// Uncatalogued tells whether a name or a pattern is for results that no catalogue lists: the findings of `clconform
// fuzz`, a user's files, batches, and [ExitName].
func Uncatalogued(text string) bool {
	text = strings.Trim(strings.ToLower(text), "^$")
	return isFinding(text) || strings.HasPrefix(text, "files/") || strings.Contains(text, BatchSegment) || text == ExitName
}

// Unmatched describes the entries that select none of the names.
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
