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

// maxDiagnosed limits the number of causes for which conditions are searched, in the order of [Column.Causes].
const maxDiagnosed = 300

// Fault is a set of results (rows) that fail under one condition on their parameters, such as "type=half". It starts as
// a part of one [Cause]. Other causes with the same condition are merged into it.
type Fault struct {
	Symptoms []string // the text of each cause
	Rows     []*Row
	// Condition is nil if none was found. Alternative, if set, is another condition that fits as well.
	Condition, Alternative diagnose.Condition
	// Matching and Passing count the failing and the passing cases that match the condition.
	Matching, Passing int
}

// Faults groups the rows that keep accepts, in the order of [Column.Causes].
func (c *Column) Faults(keep func(*Row) bool) (faults []*Fault) {
	causes := c.Causes(keep)
	if len(causes) == 0 {
		return nil
	}
	var passing diagnose.Passing
	for _, r := range c.Rows {
		if r.Status == reports.Pass {
			passing.Add(r.Name)
		}
	}
	byCondition := map[string]*Fault{}
	for i, cause := range causes {
		for _, f := range cause.split(&passing, i < maxDiagnosed) {
			if same := byCondition[f.mergeKey()]; same != nil {
				same.Symptoms = append(same.Symptoms, cause.Text)
				same.Rows = append(same.Rows, f.Rows...)
				same.Matching += f.Matching
				continue
			}
			faults = append(faults, f)
			if f.mergeKey() != "" {
				byCondition[f.mergeKey()] = f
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
		f := &Fault{
			Symptoms:    []string{c.Text},
			Condition:   part.Condition,
			Alternative: part.Alternative,
			Matching:    part.Matching,
			Passing:     part.Passing,
		}
		for _, i := range part.Failing {
			f.Rows = append(f.Rows, c.Rows[i])
		}
		faults = append(faults, f)
	}
	return faults
}

// undiagnosed is the value of [Fault.Passing] if no condition was searched for.
const undiagnosed = -1

// mergeKey returns the same text for faults that should be merged, and "" for a fault that stays separate.
func (f *Fault) mergeKey() string {
	if f.Condition == nil || f.Passing > 0 || f.driverMessage() != "" {
		return ""
	}
	place, _, _ := strings.Cut(f.Rows[0].Name, "/")
	if !f.Condition.HasParameter() {
		place = strings.Join(f.Groups(), " ")
	}
	return fmt.Sprint(f.Rows[0].Status.Faulty(), place, " ", f.Condition)
}

// driverMessage returns the driver's own message about the fault, if there is one.
func (f *Fault) driverMessage() string {
	_, _, message := causeOf(f.Rows[0])
	return message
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

// Symptom joins the first few symptoms on one line.
func (f *Fault) Symptom() string { return plain.Line(plain.Cut(joinFirstFew(f.Symptoms, "; "), 160)) }

func joinFirstFew(items []string, separator string) string {
	const most = 3
	if len(items) > most+1 {
		items = append(items[:most:most], fmt.Sprintf("and %d more", len(items)-most))
	}
	return strings.Join(items, separator)
}

// Diagnosis says on one line in which groups, and under which condition, the fault appears.
func (f *Fault) Diagnosis() string {
	place := "in " + joinFirstFew(f.Groups(), ", ")
	switch {
	case f.Condition == nil:
		return place
	case f.Condition.String() == joinFirstFew(f.Groups(), ""):
		return fmt.Sprintf("%s: %d of %d", place, f.Matching, f.Matching+f.Passing)
	}
	text := fmt.Sprintf("%s when %v: %d of %d", place, f.Condition, f.Matching, f.Matching+f.Passing)
	if f.Alternative != nil {
		text += fmt.Sprintf(" (%v fits as well)", f.Alternative)
	}
	return text
}
