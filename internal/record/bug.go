package record

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"clconform/internal/record/diagnose"
	"clconform/internal/text/pattern"
	"clconform/internal/text/plain"
	"clconform/internal/text/said"
	"clconform/reports"
)

// A [Fault] is a set of failing results (rows) that share a condition: the parameters with which they fail. This file
// merges faults into bugs. A symptom here is the short text that says what went wrong.

// Bug is a group of faults that probably need one fix in the driver. It is one line of a summary.
type Bug struct {
	Faults []*Fault // the worst first
	Rows   []*Row
}

// Bugs groups the rows that keep accepts into bugs, the worst first. Each fault has some keys, and faults that share a
// key are one bug.
func (c *Column) Bugs(keep func(*Row) bool) (bugs []*Bug) {
	faults := c.Faults(keep)
	// Faults with a condition come first, so that the others can join their bugs.
	slices.SortStableFunc(faults, func(a, b *Fault) int { return min(len(b.Condition), 1) - min(len(a.Condition), 1) })
	byKey := map[string]*Bug{}
	for _, f := range faults {
		ownKeys, lookupOnly := f.addCorruptionKeys(f.bugKeys())
		var bug *Bug
		for _, key := range slices.Concat(ownKeys, lookupOnly) {
			bug = cmp.Or(bug, byKey[key])
		}
		if bug == nil {
			bug = new(Bug)
			bugs = append(bugs, bug)
		}
		bug.Faults = append(bug.Faults, f)
		for _, key := range ownKeys {
			byKey[key] = cmp.Or(byKey[key], bug)
		}
	}
	for _, bug := range bugs {
		slices.SortStableFunc(bug.Faults, func(a, b *Fault) int { return worstFirst(a.Rows, b.Rows) })
		for _, f := range bug.Faults {
			bug.Rows = append(bug.Rows, f.Rows...)
		}
	}
	slices.SortStableFunc(bugs, func(a, b *Bug) int { return worstFirst(a.Rows, b.Rows) })
	return bugs
}

// commonParameters are the parameters that unrelated faults often share.
var commonParameters = []string{
	"", "type", "width", "order", "from", "to", "form", "build", "setting", "group", "host", "batch",
}

func bugKey(parts ...string) string { return strings.Join(parts, "\x00") }

// bugKeys returns the keys by which a fault joins a bug. The fault joins the first bug that has any of them. It then
// adds its own keys to that bug, but not the lookupOnly keys.
func (f *Fault) bugKeys() (ownKeys, lookupOnly []string) {
	first := f.Rows[0]
	switch {
	case f.driverMessage() != "":
		return []string{bugKey("words", string(first.Status), said.Key(f.driverMessage()))}, nil
	// A valid call was rejected (a Refusal), and the symptom names the call and its error code.
	case first.Harm == reports.Refusal && strings.HasPrefix(f.Symptoms[0], "cl"):
		return []string{bugKey("words", f.Symptoms[0])}, nil
	case f.Passing == undiagnosed:
		return nil, nil
	}
	// The remaining keys apply only within one suite, and among faults with the same effect on an application.
	scope := bugKey(suiteOf(first.Name), fmt.Sprint(max(rankOf(first), rankImprecise)))
	var symptomKeys []string
	for _, group := range f.Groups() {
		for _, symptom := range f.Symptoms {
			symptomKeys = append(symptomKeys, bugKey(scope, group, symptom))
		}
	}
	if f.Condition != nil {
		return slices.Concat(f.conditionKeys(scope), symptomKeys), nil
	}
	return f.nameKeys(scope, symptomKeys)
}

// addCorruptionKeys groups the faults that one memory corruption can cause: a failure after which the driver crashed,
// and an isolated crash in the same group.
func (f *Fault) addCorruptionKeys(ownKeys, lookupOnly []string) ([]string, []string) {
	for _, r := range f.Rows {
		// After is the cause of a check that had failed before the crash.
		if r.After != "" {
			ownKeys = append(ownKeys, bugKey("damage", suiteOf(r.Name), r.After),
				bugKey("damage", pattern.Group(r.Name)))
		}
	}
	first := f.Rows[0]
	if died(first) && (len(f.Rows) == 1 || strings.HasPrefix(f.driverMessage(), said.HeapDamage)) {
		lookupOnly = append(lookupOnly, bugKey("damage", pattern.Group(first.Name)))
	}
	return ownKeys, lookupOnly
}

// conditionKeys returns a key for each value of the condition's last distinctive term. Negated terms and common
// parameters are not distinctive.
func (f *Fault) conditionKeys(scope string) (keys []string) {
	for _, term := range slices.Backward(f.Condition) {
		isOnlyWord := term.Key == "" && len(f.Condition) == 1
		if term.Negated || slices.Contains(commonParameters, term.Key) && !isOnlyWord {
			continue
		}
		for _, value := range term.Values {
			keys = append(keys, bugKey(scope, strings.TrimPrefix(term.Key+"="+value, "=")))
		}
		break
	}
	return keys
}

// nameKeys returns the keys of a fault without a condition. If the fault has only a few cases, it may belong to a fault
// whose condition matches a segment of its name. It may also be one symptom that appears in several functions for the
// same type.
func (f *Fault) nameKeys(scope string, symptomKeys []string) (ownKeys, lookupOnly []string) {
	const few = 3
	if len(f.Rows) > few {
		return nil, symptomKeys
	}
	segments, symptom := strings.Split(f.Rows[0].Name, "/"), f.Symptoms[0]
	for _, segment := range segments {
		lookupOnly = append(lookupOnly, bugKey(scope, segment))
		if function, isTheSubject := strings.CutPrefix(symptom, segment+" "); isTheSubject {
			symptom = function
		} else if strings.HasPrefix(segment, "type=") && symptom != f.Symptoms[0] {
			ownKeys = []string{bugKey(scope, symptom, segment)}
		}
	}
	return ownKeys, append(symptomKeys, lookupOnly...)
}

// Status returns the status of the worst fault.
func (b *Bug) Status() reports.Status { return b.Rows[0].Status }

// Class is the heading under which a summary lists the bug, such as "Wrong results".
func (b *Bug) Class() string { return classes[rankOf(b.Rows[0])] }

// Counts returns a text such as "54 fail" or "3 fail, 1 crash".
func (b *Bug) Counts() string {
	var t Tally
	for _, r := range b.Rows {
		t.add(r)
	}
	return t.String()
}

// Symptom joins the first few symptoms on one line. It uses the driver's own message where there is one.
func (b *Bug) Symptom() string {
	var symptoms []string
	for _, f := range b.Faults {
		texts := f.Symptoms
		if words := f.driverMessage(); words != "" && f.Rows[0].Status == reports.Fail {
			texts = []string{texts[0] + `: "` + words + `"`}
		} else if words != "" {
			texts = []string{words}
		} else if signal, ok := strings.CutPrefix(texts[0], "the worker died of "); ok {
			texts = slices.Concat([]string{signal}, texts[1:])
		}
		for _, text := range texts {
			if !slices.Contains(symptoms, text) {
				symptoms = append(symptoms, text)
			}
		}
	}
	return plain.Line(plain.Cut(joinFirstFew(symptoms, "; "), 300))
}

// Condition describes the parameters with which the bug appears. It is empty if they are not known. A condition that is
// only a test's name counts as a word, and the words are joined into one list.
func (b *Bug) Condition() string {
	const maxWords = 16
	var words, conditions []string
	for _, f := range b.Faults {
		switch c := f.Condition; {
		case c == nil || slices.Contains(conditions, c.String()):
		case len(c) == 1 && !c.HasParameter():
			words = append(words, c.String())
		default:
			conditions = append(conditions, c.String())
		}
	}
	slices.Sort(words)
	words = slices.Compact(words)
	if len(words) > maxWords {
		words = append(words[:maxWords], "...")
	}
	if words != nil {
		conditions = slices.Insert(conditions, 0, diagnose.Term{Values: words}.String())
	}
	return joinFirstFew(conditions, ", or ")
}

// Diagnosis says on one line in which groups, and under which condition, the bug appears.
func (b *Bug) Diagnosis() string {
	if len(b.Faults) == 1 {
		return b.Faults[0].Diagnosis()
	}
	text, explained := "in "+joinFirstFew(groupsOf(b.Rows), ", "), 0
	for _, f := range b.Faults {
		if f.Condition != nil {
			explained += len(f.Rows)
		}
	}
	switch {
	case explained == len(b.Rows):
		return text + " when " + b.Condition()
	case explained > 0:
		return fmt.Sprintf("%s; %d of them when %s", text, explained, b.Condition())
	}
	return text
}

// Examples returns the name of one case of the bug. If the bug has only a few cases and no condition, it returns them
// all.
func (b *Bug) Examples() (names []string) {
	const few = 3
	if len(b.Rows) > few || b.Condition() != "" {
		return []string{b.Rows[0].Name}
	}
	for _, r := range b.Rows {
		names = append(names, r.Name)
	}
	return names
}
