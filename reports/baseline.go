package reports

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"clconform/internal/text/lines"
	"clconform/internal/text/memento"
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
	sieve   *pattern.Sieve // of starred

	memento  memento.Memento
	warnings []string
}

type entry struct {
	line    lines.Line
	text    string
	pattern pattern.Pattern
	status  Status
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
	if b == nil {
		return "", false
	}
	var best entry
	for e := range b.prefixes(name) {
		best = *e
		break
	}
	if best.text == name {
		return best.status, true
	}
	first := len(b.starred)
	for i := range b.candidates(name) {
		if e := b.starred[i]; i < first && len(e.text) > len(best.text) && e.pattern.Matches(name) {
			first = i
		}
	}
	if first < len(b.starred) {
		best = *b.starred[first]
	}
	return best.status, best.status != ""
}

// candidates yields the indices of the starred entries that may select the name.
func (b *Baseline) candidates(name string) iter.Seq[int] {
	if b.sieve == nil {
		return slices.Values([]int(nil))
	}
	return b.sieve.Candidates(name)
}

// Uncatalogued tells whether a name or a pattern is for the findings of `clconform fuzz` or a user's files, which no
// catalogue lists.
func Uncatalogued(text string) bool {
	text = strings.ToLower(text)
	return strings.Contains(text, "/fuzz/") || strings.HasPrefix(strings.TrimPrefix(text, "^"), "files/")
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

// Verdict is how a result stands to what was expected.
type Verdict uint8

// The verdicts. Those from NewFailure on are unexpected.
const (
	Fine       Verdict = iota // no fault, and none expected
	Known                     // as the baseline says, or a listed flake
	NewFailure                // a fault that is not listed
	Fixed                     // a listed case that passes or is skipped
	Changed                   // a listed case with some other status or symptom, or one that has lost what it ran before
	Broken                    // the suite's own error
)

// Unexpected tells whether the verdict makes a run fail.
func (v Verdict) Unexpected() bool { return v >= NewFailure }

// Judge holds a result against the baseline. The result is taken to be of the baseline's seed: see [Baseline.For].
func (b *Baseline) Judge(r Result) Verdict {
	verdict, _ := b.Explain(r)
	return verdict
}

// Explain is Judge that also says, for the verdict Changed, what has changed.
func (b *Baseline) Explain(r Result) (verdict Verdict, change string) {
	expected, listed := b.Expected(r.Name)
	then, twin := b.recorded(r.Name, r.Kind == KindBench), b.recorded(r.Name, r.Kind != KindBench)
	if then.Ran && !then.Faulty && twin.Faulty && expected.Faulty() {
		expected, listed = "", false // the entry is for the benchmark, or the check, of the same name
	}
	clean := r.Status == Pass || r.Status == Skip
	switch {
	case r.Status == Error:
		return Broken, ""
	case r.Status.Faulty() && (!listed || expected == Pass):
		return NewFailure, ""
	case r.Status == Skip && expected != Skip && then.Ran && !r.Outgrown():
		return Changed, "it ran when the baseline was made"
	case listed && r.Status != expected && clean && expected != Pass:
		return Fixed, ""
	case listed && r.Status != expected:
		return Changed, "the baseline lists it as " + expected.Title()
	case listed && r.Flaky && !clean:
		return Changed, "a second try disagreed"
	}
	change = then.Change(memento.Case{Subcases: r.Subcases, Symptom: r.Symptom, Wrong: r.Wrong})
	switch {
	case change != "":
		return Changed, change
	case !listed || clean:
		return Fine, ""
	}
	return Known, ""
}

func (b *Baseline) recorded(name string, bench bool) memento.Case {
	if b == nil {
		return memento.Case{}
	}
	return b.memento.Case(name, bench)
}

// For fits the baseline to a run's seed and device, and says how these differ from the ones that it was made with.
// Symptoms depend on the data, so under another seed only statuses are compared.
func (b *Baseline) For(seed uint64, device Device) (fitted *Baseline, differences []string) {
	if b == nil {
		return nil, nil
	}
	fitted = new(*b)
	then := b.memento
	if now := device.Platform + " " + device.Driver; differs(then.Driver, now) {
		differences = append(differences, fmt.Sprintf("the baseline was made with the driver %s, and this is %s", then.Driver, now))
	}
	if differs(then.Device, device.Name) {
		differences = append(differences, fmt.Sprintf("the baseline was made on the device %s, and this is %s", then.Device, device.Name))
	}
	if then.Seed != nil && *then.Seed != seed {
		fitted.memento.OtherSeed = true
		differences = append(differences, fmt.Sprintf("the baseline was made with seed %d, so a new fault inside a listed case goes unseen", *then.Seed))
	}
	return fitted, differences
}

// differs ignores what saving a file may change. What was not recorded does not differ.
func differs(then, now string) bool {
	return then != "" && !strings.EqualFold(then, strings.Join(strings.Fields(now), " "))
}
