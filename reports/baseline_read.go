package reports

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"clconform/internal/text/digest"
	"clconform/internal/text/lines"
	"clconform/internal/text/pattern"
	"clconform/internal/text/plain"
)

var (
	separator   = regexp.MustCompile(`\s*[,;\t|]\s*`)
	namePattern = regexp.MustCompile(`^[^\s"']+$`)
)

// baselineStatuses gives the meaning of each status that a baseline may hold, deqp-runner's among them.
var baselineStatuses = map[string]Status{
	"pass": Pass, "fail": Fail, "crash": Crash, "timeout": Timeout, "warn": Warn, "skip": Skip, "expectedfail": Fail,
}

// foreignStatuses are deqp-runner's others. They tell how a run went and not what to expect, so their lines are passed over.
var foreignStatuses = []string{"flake", "knownflake", "missing", "unexpectedpass", "unexpectedimprovement"}

func isStatus(word string) bool {
	word, _, _ = strings.Cut(strings.ToLower(word), "(") // as in UnexpectedImprovement(Pass)
	return baselineStatuses[word] != "" || slices.Contains(foreignStatuses, word)
}

// ReadBaseline reads lines of "name,Status", where a name may be a pattern. Errors begin with file and a line number.
// Lines that are another tool's are passed over: see [Baseline.Warnings]. If the baseline names a record, that is read
// from the folder of file.
func ReadBaseline(file string, r io.Reader) (*Baseline, error) {
	found, comments, err := lines.ReadWithComments(file, r)
	if err != nil {
		return nil, err
	}
	b := &Baseline{file: file, byText: map[string]*entry{}, record: &Record{unnamed: map[digest.Digest]Outcome{}}}
	for i, line := range found {
		if err := b.read(line, i <= 1 && len(b.entries) == 0); err != nil {
			return nil, fmt.Errorf("%v: %w", line, err)
		}
	}
	record := recordReader{Record: b.record}
	if err := record.readComments(comments); err != nil {
		return nil, err
	}
	b.layout.RecordFile, b.layout.RecordLines = record.file, record.lines
	slices.SortStableFunc(b.starred, func(x, y *entry) int { return len(y.text) - len(x.text) })
	parts := make([][]string, len(b.starred))
	for i, e := range b.starred {
		parts[i] = e.pattern
	}
	b.index = pattern.NewIndex(parts)
	return b, nil
}

func (b *Baseline) read(line lines.Line, mayBeHeading bool) error {
	fields := append(separator.Split(line.Text, -1), "")
	for i := range fields {
		fields[i] = lines.Unquote(fields[i])
	}
	name, word := fields[0], fields[1]
	if strings.EqualFold(name, "status") || isStatus(name) {
		return errors.New("the line starts with a status: put the name in the first column and the status in the second")
	}
	status := baselineStatuses[strings.ToLower(word)]
	// Another suite's name may hold spaces, and separators too.
	isForeign := isStatus(word) || !strings.Contains(name, "/") && slices.ContainsFunc(fields[1:], isStatus)
	switch {
	case status != "" && namePattern.MatchString(name):
		p := pattern.Parse(name)
		return b.add(&entry{line, p.String(), p, status, strings.EqualFold(word, "ExpectedFail")})
	case strings.EqualFold(name, "format") && word != fmt.Sprint(BaselineFormat):
		return fmt.Errorf("the baseline is of format %q, and this release reads %d: upgrade clconform", plain.Cut(word, 20), BaselineFormat)
	case strings.EqualFold(name, "format"), mayBeHeading && lines.IsHeading(name):
		return nil
	case isForeign && name != "":
		b.layout.PassedOver = append(b.layout.PassedOver, Entry{Line: line.Number, Pattern: strings.ToLower(name)})
		b.warnings = append(b.warnings, fmt.Sprintf("%v: %q has a name or status that is not ours, and is passed over", line, plain.Cut(line.Text, 200)))
		return nil
	}
	return fmt.Errorf("%q is not a name, a comma and one of Fail, Crash, Timeout, Warn, Skip or Pass", plain.Cut(line.Text, 200))
}

func (b *Baseline) add(e *entry) error {
	status := e.status
	b.listed = append(b.listed, Entry{e.line.Number, e.text, status, e.coversCrash})
	earlier, listed := b.byText[e.text]
	switch {
	case listed && earlier.status == status:
		return nil
	case listed && !strings.ContainsAny(e.text, "/*") && strings.ContainsAny(e.text, ".@"):
		return nil // two tests of dEQP's or piglit's, whose names differ only in letter case
	case listed:
		return fmt.Errorf("%s is %s here and %s on line %d: keep one", e.text, status.Title(), earlier.status.Title(), earlier.line.Number)
	}
	b.entries, b.byText[e.text] = append(b.entries, e), e
	if len(e.pattern) > 1 {
		b.starred = append(b.starred, e)
	} else if isFinding(e.text) && status.Faulty() {
		b.findings = append(b.findings, e.text)
	}
	return nil
}
