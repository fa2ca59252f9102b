package record

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"clconform/internal/text/pattern"
	"clconform/internal/text/said"
	"clconform/reports"
)

// Cause is a group of results from one suite that have the same status, cause and driver message.
type Cause struct {
	Status reports.Status
	Text   string
	Rows   []*Row
}

// causeOf returns the values that a row is grouped by; message is the driver's own text about the fault. A crash or
// hang after a failure in the same case counts as a consequence of that failure, as when a copy writes to the wrong
// address. The call in which a driver crashed is left out, because the driver's threads can crash during any call.
func causeOf(r *Row) (status reports.Status, cause, message string) {
	switch {
	case r.After != "" && r.Status.Faulty():
		return reports.Fail, r.After, ""
	case r.Status == reports.Crash:
		cause, _, _ = strings.Cut(r.Cause, " in cl")
		return r.Status, cause, r.Said
	}
	return r.Status, r.Cause, r.Said
}

// Causes groups the rows that keep accepts. The most harmful groups come first, and among those the largest.
func (c *Column) Causes(keep func(*Row) bool) []*Cause {
	type key struct {
		status               reports.Status
		suite, text, message string // message is the driver's text, without the parts that vary
	}
	var causes []*Cause
	byKey, keyOfMessage := map[key]*Cause{}, map[string]string{"": ""}
	for _, r := range c.Rows {
		if !keep(r) {
			continue
		}
		status, text, message := causeOf(r)
		if _, known := keyOfMessage[message]; !known {
			keyOfMessage[message] = said.Key(message)
		}
		k := key{status, suiteOf(r.Name), text, keyOfMessage[message]}
		if byKey[k] == nil {
			byKey[k] = &Cause{Status: status, Text: cmp.Or(text, pattern.Group(r.Name))}
			causes = append(causes, byKey[k])
		}
		byKey[k].Rows = append(byKey[k].Rows, r)
	}
	slices.SortFunc(causes, func(a, b *Cause) int { return worstFirst(a.Rows, b.Rows) })
	return causes
}

func suiteOf(name string) string {
	suite, _, _ := strings.Cut(name, "/")
	return suite
}

func worstFirst(a, b []*Row) int {
	return cmp.Or(rankOf(a[0])-rankOf(b[0]), len(b)-len(a), strings.Compare(a[0].Name, b[0].Name))
}

// The order in which results are listed, the worst first.
const (
	rankError = iota
	rankWrongResult
	rankImprecise
	rankCrashOrHang
	rankRefusal
	rankWrongText
	rankWrongAnswer
	rankWarning
	rankSkip
)

var classes = [...]string{
	rankError:       "Errors",
	rankWrongResult: "Wrong results",
	rankImprecise:   "Wrong results for special values, and imprecise ones",
	rankCrashOrHang: "Crashes and hangs",
	rankRefusal:     "Valid calls and programs that are refused",
	rankWrongText:   "Wrong text from printf",
	rankWrongAnswer: "Wrong answers to queries and to invalid calls",
	rankWarning:     "Warnings",
	rankSkip:        "Skips",
}

func died(r *Row) bool { return r.Status == reports.Crash || r.Status == reports.Timeout }

var (
	// invalidInput matches the cases that give the driver input which it must reject.
	invalidInput = regexp.MustCompile(`/(reject|bad_\w+|damaged_\w+|absent)(/|$)`)
	// specialValues matches the cases and causes that concern NaNs, infinities or the last bits of a result.
	specialValues = regexp.MustCompile(`/values=(nan|infinity)|limit on its error|prescribed result`)
)

func rankOf(r *Row) int {
	switch {
	case r.Status == reports.Error:
		return rankError
	case r.Status == reports.Warn:
		return rankWarning
	case !r.Status.Faulty():
		return rankSkip
	case died(r) && invalidInput.MatchString(r.Name), r.Harm == reports.WrongAnswer:
		return rankWrongAnswer
	case died(r) && r.After == "":
		return rankCrashOrHang
	case r.Harm == reports.Refusal:
		return rankRefusal
	case r.Harm == reports.WrongText:
		return rankWrongText
	case specialValues.MatchString(r.Name) || specialValues.MatchString(r.Cause):
		return rankImprecise
	}
	return rankWrongResult
}
