package record

import (
	"fmt"
	"slices"
	"strings"

	"clconform/internal/record/diagnose"
	"clconform/internal/text/pattern"
	"clconform/internal/text/plain"
	"clconform/reports"
)

// mostDiagnosed bounds the causes whose conditions are looked for, the largest first.
const mostDiagnosed = 300

// Fault is the results of a [Cause] that share a condition, and those of other causes under the same condition.
type Fault struct {
	Symptoms []string
	Rows     []*Row
	// Condition is nil if none was found. See [diagnose.Part] for it and the other fields.
	Condition, Rival diagnose.Condition
	Meeting, Passing int
}

// Faults groups the rows that keep accepts, in the order of [Column.Causes].
func (c *Column) Faults(keep func(*Row) bool) (faults []*Fault) {
	causes := c.Causes(keep)
	var passing diagnose.Passing
	for i := 0; len(causes) > 0 && i < len(c.Rows); i++ {
		if c.Rows[i].Status == reports.Pass {
			passing.Add(c.Rows[i].Name)
		}
	}
	byCondition := map[string]*Fault{}
	for i, cause := range causes {
		for _, f := range cause.split(&passing, i < mostDiagnosed) {
			if twin := byCondition[f.identity()]; twin != nil {
				twin.Symptoms, twin.Rows = append(twin.Symptoms, cause.Text), append(twin.Rows, f.Rows...)
				twin.Meeting += f.Meeting
				continue
			}
			if faults = append(faults, f); f.identity() != "" {
				byCondition[f.identity()] = f
			}
		}
	}
	slices.SortStableFunc(faults, func(a, b *Fault) int { return worstFirst(a.Rows, b.Rows) })
	return faults
}

func (c *Cause) split(passing *diagnose.Passing, diagnosed bool) (faults []*Fault) {
	if !diagnosed || !c.Status.Faulty() && c.Status != reports.Warn {
		return []*Fault{{Symptoms: []string{c.Text}, Rows: c.Rows, Passing: undiagnosed}}
	}
	names := make([]string, len(c.Rows))
	for i, r := range c.Rows {
		names[i] = r.Name
	}
	for _, part := range passing.Split(names) {
		f := &Fault{Symptoms: []string{c.Text}, Condition: part.Condition, Rival: part.Rival, Meeting: part.Meeting, Passing: part.Passing}
		for _, i := range part.Failing {
			f.Rows = append(f.Rows, c.Rows[i])
		}
		faults = append(faults, f)
	}
	return faults
}

const undiagnosed = -1

// identity is the same for faults that are to be joined, and empty for one that stands alone.
func (f *Fault) identity() string {
	if f.Condition == nil || f.Passing > 0 || f.words() != "" {
		return ""
	}
	place, _, _ := strings.Cut(f.Rows[0].Name, "/")
	if !f.Condition.HasParameter() {
		place = strings.Join(f.Groups(), " ")
	}
	return fmt.Sprint(f.Rows[0].Status.Faulty(), place, " ", f.Condition)
}

// words are the driver's, if it said anything.
func (f *Fault) words() string {
	_, _, words := causeOf(f.Rows[0])
	return words
}

// Groups lists the suites and groups of the rows.
func (f *Fault) Groups() []string { return groupsOf(f.Rows) }

func groupsOf(rows []*Row) (groups []string) {
	for _, r := range rows {
		if group := pattern.Group(r.Name); !slices.Contains(groups, group) {
			groups = append(groups, group)
		}
	}
	return groups
}

// Symptom puts the first few symptoms on one line.
func (f *Fault) Symptom() string { return plain.Line(plain.Cut(some(f.Symptoms, "; "), 160)) }

func some(items []string, separator string) string {
	const most = 3
	if len(items) > most+1 {
		items = append(items[:most:most], fmt.Sprintf("and %d more", len(items)-most))
	}
	return strings.Join(items, separator)
}

// Diagnosis says where and when the fault shows, on one line.
func (f *Fault) Diagnosis() string {
	place := "in " + some(f.Groups(), ", ")
	switch {
	case f.Condition == nil:
		return place
	case f.Condition.String() == some(f.Groups(), ""):
		return fmt.Sprintf("%s: %d of %d", place, f.Meeting, f.Meeting+f.Passing)
	}
	text := fmt.Sprintf("%s when %v: %d of %d", place, f.Condition, f.Meeting, f.Meeting+f.Passing)
	if f.Rival != nil {
		text += fmt.Sprintf(" (%v fits as well)", f.Rival)
	}
	return text
}
