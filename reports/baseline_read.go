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

// baselineStatuses maps each status that a baseline may contain, to its meaning. The format is that of Mesa's
// deqp-runner, so its statuses are included.
var baselineStatuses = map[string]Status{
	"pass": Pass, "fail": Fail, "crash": Crash, "timeout": Timeout, "warn": Warn, "skip": Skip, "expectedfail": Fail,
}

// foreignStatuses are the other statuses of deqp-runner. They describe how a run went and not what to expect, so their
// lines are ignored.
var foreignStatuses = []string{"flake", "knownflake", "missing", "unexpectedpass", "unexpectedimprovement"}

func isStatus(word string) bool {
	word, _, _ = strings.Cut(strings.ToLower(word), "(") // as in UnexpectedImprovement(Pass)
	return baselineStatuses[word] != "" || slices.Contains(foreignStatuses, word)
}

// ReadBaseline reads lines of the form "name,Status", where the name may be a pattern. They list a driver's known
// faults. Errors begin with the file name and a line number. Lines that belong to another tool are ignored: see
// [Baseline.Warnings]. If the baseline names a record file (see [Record]), that file is read from the same folder.
func ReadBaseline(file string, r io.Reader) (*Baseline, error) {
	found, comments, err := lines.ReadWithComments(file, r)
	if err != nil {
		return nil, err
	}
	b := &Baseline{file: file, byText: map[string]*entry{}, record: &Record{unnamed: map[digest.Digest]Outcome{}}}
	for i, line := range found {
		mayBeHeading := i <= 1 && len(b.entries) == 0 // a "format" line may come before the heading
		if err := b.read(line, mayBeHeading); err != nil {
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
		return errors.New("the line starts with a status: " +
			"put the name in the first column and the status in the second")
	}
	status := baselineStatuses[strings.ToLower(word)]
	// A test name of another suite may contain spaces and separators.
	isForeign := isStatus(word) || !strings.Contains(name, "/") && slices.ContainsFunc(fields[1:], isStatus)
	switch {
	case status != "" && namePattern.MatchString(name):
		p := pattern.Parse(name)
		return b.add(&entry{line, p.String(), p, status, strings.EqualFold(word, "ExpectedFail")})
	case strings.EqualFold(name, "format") && word != fmt.Sprint(BaselineFormat):
		return fmt.Errorf("the baseline has format %q, and this release reads format %d: upgrade clconform",
			plain.Cut(word, 20), BaselineFormat)
	case strings.EqualFold(name, "format"), mayBeHeading && lines.IsHeading(name):
		return nil
	case isForeign && name != "":
		ignored := Entry{Line: line.Number, Pattern: strings.ToLower(name)}
		b.layout.Ignored = append(b.layout.Ignored, ignored)
		b.warnings = append(b.warnings, fmt.Sprintf("%v: %q is ignored, because its name or status is another tool's",
			line, plain.Cut(line.Text, 200)))
		return nil
	}
	return fmt.Errorf("%q is not a name, a comma and one of Fail, Crash, Timeout, Warn, Skip or Pass",
		plain.Cut(line.Text, 200))
}

func (b *Baseline) add(e *entry) error {
	status := e.status
	b.listed = append(b.listed, Entry{e.line.Number, e.text, status, e.coversCrash})
	earlier, listed := b.byText[e.text]
	switch {
	case listed && earlier.status == status:
		return nil
	case listed && !strings.ContainsAny(e.text, "/*") && strings.ContainsAny(e.text, ".@"):
		return nil // dEQP and piglit have tests whose names differ only in letter case
	case listed:
		return fmt.Errorf("%s is %s here and %s on line %d: keep one",
			e.text, status.Title(), earlier.status.Title(), earlier.line.Number)
	}
	b.entries = append(b.entries, e)
	b.byText[e.text] = e
	if len(e.pattern) > 1 {
		b.starred = append(b.starred, e)
	} else if isFinding(e.text) && status.Faulty() {
		b.findings = append(b.findings, e.text)
	}
	return nil
}
