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

// Bug is the faults that are likely to need one fix in the driver. It is one line of a summary.
type Bug struct {
	Faults []*Fault // the worst first
	Rows   []*Row
}

// Bugs groups the rows that keep accepts, the worst first.
func (c *Column) Bugs(keep func(*Row) bool) (bugs []*Bug) {
	faults := c.Faults(keep)
	// Those with a condition come first, so that the others can join them.
	slices.SortStableFunc(faults, func(a, b *Fault) int { return min(len(b.Condition), 1) - min(len(a.Condition), 1) })
	byTrait := map[string]*Bug{}
	for _, f := range faults {
		own, borrowed := f.traits()
		own, borrowed = f.addDamageTraits(own, borrowed)
		var bug *Bug
		for _, trait := range slices.Concat(own, borrowed) {
			bug = cmp.Or(bug, byTrait[trait])
		}
		if bug == nil {
			bug = new(Bug)
			bugs = append(bugs, bug)
		}
		bug.Faults = append(bug.Faults, f)
		for _, trait := range own {
			byTrait[trait] = cmp.Or(byTrait[trait], bug)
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

// commonKeys are the parameters that unrelated faults often share.
var commonKeys = []string{"", "type", "width", "order", "from", "to", "form", "build", "setting", "group", "host", "batch"}

func trait(parts ...string) string { return strings.Join(parts, "\x00") }

// traits lists what makes a fault the same bug as another. It joins the bug that has one of these, and gives that bug its
// own ones.
func (f *Fault) traits() (own, borrowed []string) {
	first := f.Rows[0]
	switch {
	case f.words() != "":
		return []string{trait("words", string(first.Status), said.Key(f.words()))}, nil
	case first.Harm == reports.Refusal && strings.HasPrefix(f.Symptoms[0], "cl"): // it names a call and its code
		return []string{trait("words", f.Symptoms[0])}, nil
	case f.Passing == undiagnosed:
		return nil, nil
	}
	// The other traits hold only within a suite, and among faults that do the same harm.
	kind := trait(suiteOf(first.Name), fmt.Sprint(max(rankOf(first), rankImprecise)))
	var places []string
	for _, group := range f.Groups() {
		for _, symptom := range f.Symptoms {
			places = append(places, trait(kind, group, symptom))
		}
	}
	if f.Condition != nil {
		return slices.Concat(f.conditionTraits(kind), places), nil
	}
	return f.nameTraits(kind, places)
}

// addDamageTraits joins the showings of a fault that damages memory: a failure that the driver has died after, and a lone
// death in the same group.
func (f *Fault) addDamageTraits(own, borrowed []string) ([]string, []string) {
	for _, r := range f.Rows {
		if r.After != "" {
			own = append(own, trait("damage", suiteOf(r.Name), r.After), trait("damage", pattern.Group(r.Name)))
		}
	}
	if first := f.Rows[0]; died(first) && (len(f.Rows) == 1 || strings.HasPrefix(f.words(), said.HeapDamage)) {
		borrowed = append(borrowed, trait("damage", pattern.Group(first.Name)))
	}
	return own, borrowed
}

// conditionTraits is the values of the condition's last telling parameter, or else the words of the names.
func (f *Fault) conditionTraits(kind string) (traits []string) {
	for _, term := range slices.Backward(f.Condition) {
		isOnlyWord := term.Key == "" && len(f.Condition) == 1
		if term.Negated || slices.Contains(commonKeys, term.Key) && !isOnlyWord {
			continue
		}
		for _, value := range term.Values {
			traits = append(traits, trait(kind, strings.TrimPrefix(term.Key+"="+value, "=")))
		}
		break
	}
	return traits
}

// nameTraits is for a fault of too few cases to have a condition. It may be a further case of one that has. It may also
// be one symptom in several functions of one type.
func (f *Fault) nameTraits(kind string, places []string) (own, borrowed []string) {
	const few = 3
	if len(f.Rows) > few {
		return nil, places
	}
	segments, symptom := strings.Split(f.Rows[0].Name, "/"), f.Symptoms[0]
	for _, segment := range segments {
		borrowed = append(borrowed, trait(kind, segment))
		if function, isTheSubject := strings.CutPrefix(symptom, segment+" "); isTheSubject {
			symptom = function
		} else if strings.HasPrefix(segment, "type=") && symptom != f.Symptoms[0] {
			own = []string{trait(kind, symptom, segment)}
		}
	}
	return own, append(places, borrowed...)
}

// Status is that of the worst fault.
func (b *Bug) Status() reports.Status { return b.Rows[0].Status }

// Class is the heading under which a summary lists the bug.
func (b *Bug) Class() string { return classes[rankOf(b.Rows[0])] }

// Counts reads "54 fail", or "3 fail, 1 crash".
func (b *Bug) Counts() string {
	var t Tally
	for _, r := range b.Rows {
		t.add(r)
	}
	return t.String()
}

// Symptom puts the first few symptoms on one line, in the driver's words where it had any.
func (b *Bug) Symptom() string {
	var symptoms []string
	for _, f := range b.Faults {
		texts := f.Symptoms
		if words := f.words(); words != "" && f.Rows[0].Status == reports.Fail {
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
	return plain.Line(plain.Cut(some(symptoms, "; "), 300))
}

// Condition is when the bug shows, as far as that is known.
func (b *Bug) Condition() string {
	const mostWords = 16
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
	if words = slices.Compact(words); len(words) > mostWords {
		words = append(words[:mostWords], "...")
	}
	if words != nil {
		conditions = slices.Insert(conditions, 0, diagnose.Term{Values: words}.String())
	}
	return some(conditions, ", or ")
}

// Diagnosis says where and when the bug shows, on one line.
func (b *Bug) Diagnosis() string {
	if len(b.Faults) == 1 {
		return b.Faults[0].Diagnosis()
	}
	text, explained := "in "+some(groupsOf(b.Rows), ", "), 0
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

// Examples names one case of the bug, or all of a few whose names are all that tells them apart.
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
