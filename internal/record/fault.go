package record

import (
	"cmp"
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

// Fault is results that are likely to be one fault of the driver's: those of a [Cause] that share a condition, and those
// of other causes under the same condition.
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
	slices.SortStableFunc(faults, func(a, b *Fault) int { return cmp.Or(rank[a.Status()]-rank[b.Status()], len(b.Rows)-len(a.Rows)) })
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
	if f.Condition == nil || f.Passing > 0 {
		return ""
	}
	place, _, _ := strings.Cut(f.Rows[0].Name, "/")
	if !f.Condition.HasParameter() {
		place = strings.Join(f.Groups(), " ")
	}
	return fmt.Sprint(f.Status().Faulty(), place, " ", f.Condition)
}

// Status is that of the first symptom.
func (f *Fault) Status() reports.Status { return f.Rows[0].Status }

// Groups lists the suites and groups of the rows.
func (f *Fault) Groups() (groups []string) {
	for _, r := range f.Rows {
		if group := pattern.Group(r.Name); !slices.Contains(groups, group) {
			groups = append(groups, group)
		}
	}
	return groups
}

// Counts reads "54 fail", or "3 fail, 1 crash".
func (f *Fault) Counts() string {
	var t Tally
	for _, r := range f.Rows {
		t.add(r)
	}
	return t.String()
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
	const enough = 8 // failing cases, and passing ones, for the lack of a condition to mean something
	place := "in " + some(f.Groups(), ", ")
	switch {
	case f.Passing == undiagnosed:
		return place
	case f.Condition == nil && f.Passing == 0:
		return place + ", where no case passes: too few cases to tell when"
	case f.Condition == nil && min(len(f.Rows), f.Passing) < enough:
		return place + ": too few cases to tell when"
	case f.Condition == nil:
		return place + ": nothing in the names parts these from the cases that pass"
	case f.Condition.String() == some(f.Groups(), ""):
		return fmt.Sprintf("%s: %d of %d", place, f.Meeting, f.Meeting+f.Passing)
	}
	text := fmt.Sprintf("%s when %v: %d of %d", place, f.Condition, f.Meeting, f.Meeting+f.Passing)
	if f.Rival != nil {
		text += fmt.Sprintf(" (too few cases to tell that from %v)", f.Rival)
	}
	return text
}
