package reports

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"clconform/internal/lines"
	"clconform/internal/pattern"
	"clconform/internal/plain"
)

// BaselineFormat is the newest version of the baseline file. A file says which it is with a line "format,N", and is of
// version 1 if it does not.
const BaselineFormat = 1

// Baseline holds the outcomes that are expected of a driver. A nil Baseline expects no fault.
type Baseline struct {
	entries []*entry
	byText  map[string]*entry
	starred []*entry // longest first
}

type entry struct {
	line    lines.Line
	text    string
	pattern pattern.Pattern
	status  Status
}

var (
	separator   = regexp.MustCompile(`\s*[,;\t|]\s*`)
	namePattern = regexp.MustCompile(`^[^\s"']+$`)
	// deqp-runner's results name an expected failure so.
	statusAliases = map[Status]Status{"expectedfail": Fail}
)

// ReadBaseline reads lines of "name,Status", where a name may be a pattern. Errors begin with file and a line number.
func ReadBaseline(file string, r io.Reader) (*Baseline, error) {
	found, err := lines.Read(file, r)
	if err != nil {
		return nil, err
	}
	b := &Baseline{byText: map[string]*entry{}}
	for i, line := range found {
		fields := append(separator.Split(line.Text, 3), "")
		name, word := lines.Unquote(fields[0]), lines.Unquote(fields[1])
		if first := Status(strings.ToLower(name)); word != "" && (first == "status" || slices.Contains(statuses, first)) {
			name, word = word, name // a spreadsheet's columns the other way round
		}
		status := Status(strings.ToLower(word))
		if alias, ok := statusAliases[status]; ok {
			status = alias
		}
		switch known := slices.Contains(statuses, status) && status != Error; {
		case known && namePattern.MatchString(name):
			if err := b.add(line, pattern.Parse(name), status); err != nil {
				return nil, err
			}
		case strings.EqualFold(name, "format"):
			if word != fmt.Sprint(BaselineFormat) {
				return nil, fmt.Errorf("%v: the baseline is of format %q, and this release reads %d: upgrade clconform", line, plain.Cut(word, 20), BaselineFormat)
			}
		case i > 1 || len(b.entries) > 0 || !lines.IsHeading(name):
			return nil, fmt.Errorf("%v: %q is not a name, a comma and one of Fail, Crash, Timeout, Warn, Skip or Pass", line, plain.Cut(line.Text, 200))
		}
	}
	slices.SortStableFunc(b.starred, func(x, y *entry) int { return len(y.text) - len(x.text) })
	return b, nil
}

func (b *Baseline) add(line lines.Line, p pattern.Pattern, status Status) error {
	e := &entry{line, p.String(), p, status}
	if earlier, ok := b.byText[e.text]; ok {
		if earlier.status != status {
			return fmt.Errorf("%v: %s is %s here and %s on line %d: keep one", line, e.text, status.Title(), earlier.status.Title(), earlier.line.Number)
		}
		return nil
	}
	b.entries, b.byText[e.text] = append(b.entries, e), e
	if len(p) > 1 {
		b.starred = append(b.starred, e)
	}
	return nil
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
	for _, e := range b.starred {
		if best.text == name || len(e.text) <= len(best.text) {
			break
		} else if e.pattern.Matches(name) {
			best = *e
		}
	}
	return best.status, best.status != ""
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
	}
	for _, e := range b.entries {
		if !used[e] && (len(e.pattern) == 1 || !slices.ContainsFunc(names, e.pattern.Matches)) {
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
	Changed                   // a listed case with some other status
	Broken                    // the suite's own error
)

// Unexpected tells whether the verdict makes a run fail.
func (v Verdict) Unexpected() bool { return v >= NewFailure }

// Judge holds a result against the baseline.
func (b *Baseline) Judge(r Result) Verdict {
	expected, listed := b.Expected(r.Name)
	switch clean := r.Status == Pass || r.Status == Skip; {
	case r.Status == Error:
		return Broken
	case r.Status.Faulty() && (!listed || expected == Pass):
		return NewFailure
	case !listed || clean && r.Status == expected:
		return Fine
	case r.Status == expected && !r.Flaky:
		return Known
	case clean && expected != Pass:
		return Fixed
	}
	return Changed
}
