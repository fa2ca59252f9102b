package record

import (
	"fmt"
	"slices"

	"clconform/internal/text/plain"
	"clconform/reports"
)

// Change is one result in two runs. Either row may be nil.
type Change struct {
	Old, New *Row
	Detail   string   // of its [reports.Judgement]
	Movement Movement // of a benchmark
}

// Comparison is what differs between two columns.
type Comparison struct {
	Old, New *Column

	// Changes lists the results by their judgement. Those that are the same, added or deselected are only counted.
	Changes                 map[reports.Change][]Change
	Same, Added, Deselected int

	Slower, Faster []Change
	Unsure         []Change // a figure that moved, but not beyond doubt
	Untested       int      // figures with too few rounds for a test

	options Options
	alpha   float64 // for one row
}

// Options say how to compare.
type Options struct {
	Threshold Threshold
	// IsFlake, if set, tells whether a case's outcome may vary.
	IsFlake func(name string) bool
	// Selected, if set, tells whether a run has selected a case. It is asked only about unfinished runs.
	Selected func(run reports.Run, name string) bool
}

// Regressed tells whether anything got worse, or is newly wrong.
func (c *Comparison) Regressed() bool {
	for change := range c.Changes {
		if change.Worse() {
			return true
		}
	}
	return len(c.Slower) > 0
}

// OtherSeed tells whether the two runs had other data, so that only their statuses can be compared.
func (c *Comparison) OtherSeed() bool {
	return len(c.Old.Runs) > 0 && len(c.New.Runs) > 0 && c.Old.Seed() != c.New.Seed() && !c.New.IsCampaign()
}

// Conclusive tells whether the new run could try all that it was meant to.
func (c *Comparison) Conclusive() bool {
	return len(c.Changes[reports.HostSkipped])+len(c.Changes[reports.Errored]) == 0
}

// Claims gives the extensions and features that only the new device claims, and those that only the old one did. Both
// are empty unless both runs recorded them.
func (c *Comparison) Claims() (gained, lost []string) {
	if c.Old.Claims == nil || c.New.Claims == nil {
		return nil, nil
	}
	only := func(these, others []string) []string {
		return slices.DeleteFunc(slices.Clone(these), func(claim string) bool { return slices.Contains(others, claim) })
	}
	return only(c.New.Claims, c.Old.Claims), only(c.Old.Claims, c.New.Claims)
}

// After groups changes by what their cases give now.
func (c *Comparison) After(changes []Change) []*Bug {
	return bugsAmong(c.New, changes, func(change Change) *Row { return change.New })
}

// Before groups changes by what their cases gave before.
func (c *Comparison) Before(changes []Change) []*Bug {
	return bugsAmong(c.Old, changes, func(change Change) *Row { return change.Old })
}

func bugsAmong(c *Column, changes []Change, side func(Change) *Row) []*Bug {
	if len(changes) == 0 {
		return nil
	}
	rows := make(map[*Row]bool, len(changes))
	for _, change := range changes {
		rows[side(change)] = true
	}
	return c.Bugs(func(r *Row) bool { return rows[r] })
}

// Compare pairs the columns of two sets, by device name or else in order, and compares each pair.
func Compare(old, now *Set, options Options) ([]*Comparison, error) {
	if len(old.Columns) != len(now.Columns) && (len(old.Columns) == 0 || len(now.Columns) == 0) {
		return nil, fmt.Errorf("one run has %s and the other %d", plain.Count(len(old.Columns), "device"), len(now.Columns))
	}
	partner, taken := map[*Column]*Column{}, map[*Column]bool{}
	for _, alike := range []func(a, b reports.Device) bool{
		reports.Device.Same,
		func(a, b reports.Device) bool { return a.Name == b.Name && a.Platform == b.Platform },
		func(a, b reports.Device) bool { return a.Platform == b.Platform },
		func(_, _ reports.Device) bool { return true },
	} {
		for _, o := range old.Columns {
			for _, n := range now.Columns {
				if partner[o] == nil && !taken[n] && alike(o.Device, n.Device) {
					partner[o], taken[n] = n, true
				}
			}
		}
	}
	comparisons := make([]*Comparison, len(old.Columns))
	for i, o := range old.Columns {
		if partner[o] == nil { // all its passes went missing
			partner[o] = &Column{Title: "no such device"}
		}
		comparisons[i] = compare(o, partner[o], options)
	}
	for _, n := range now.Columns {
		if !taken[n] { // all its faults are new
			comparisons = append(comparisons, compare(&Column{Title: "no such device"}, n, options))
		}
	}
	return comparisons, nil
}

func compare(old, now *Column, options Options) *Comparison {
	figures, _ := now.Benchmarks()
	c := &Comparison{
		Old: old, New: now, Changes: map[reports.Change][]Change{},
		options: options, alpha: familyAlpha / float64(max(len(figures), 1)),
	}
	partners, added := pair(old.Rows, now.Rows)
	var extras []*Row
	for i, o := range old.Rows {
		switch {
		case partners[i] != nil:
			c.judge(o, partners[i])
		case o.Extra:
			extras = append(extras, o)
		default:
			c.addMissing(o)
		}
	}
	for _, o := range extras {
		// A campaign may just not have met a cause, and a run may have left out the cases that showed a fault.
		if !old.IsCampaign() && c.Deselected == 0 && !now.Unfinished {
			c.add(reports.Improved, Change{Old: o})
		}
	}
	for _, n := range added {
		c.judge(nil, n)
	}
	return c
}

// pair gives each old row the new one of its kind and name, or nil, and lists the new rows that are left.
func pair(old, now []*Row) (partners, added []*Row) {
	type key struct {
		kind reports.Kind
		name string
	}
	// Loaded cases are in the order of their names, so a walk along both sides pairs them. A map, which is slow when
	// large, takes what the walk passes over.
	partners, passed := make([]*Row, len(old)), []*Row{}
	for i, o := range old {
		for len(now) > 0 && now[0].Name < o.Name {
			passed, now = append(passed, now[0]), now[1:]
		}
		if len(now) > 0 && now[0].Name == o.Name && now[0].Kind == o.Kind {
			partners[i], now = now[0], now[1:]
		}
	}
	passed = append(passed, now...)
	unpaired := make(map[key]*Row, len(passed))
	for _, n := range passed {
		unpaired[key{n.Kind, n.Name}] = n
	}
	for i, o := range old {
		if partners[i] == nil {
			partners[i] = unpaired[key{o.Kind, o.Name}]
			delete(unpaired, key{o.Kind, o.Name})
		}
	}
	return partners, slices.DeleteFunc(passed, func(n *Row) bool { return unpaired[key{n.Kind, n.Name}] == nil })
}

func (r *Row) status() reports.Status {
	if r == nil {
		return "missing"
	}
	return r.Status
}

// Statuses gives the old and the new status, either of which may be "missing".
func (c Change) Statuses() (old, now reports.Status) { return c.Old.status(), c.New.status() }

// Name is the case's.
func (c Change) Name() string {
	if c.Old != nil {
		return c.Old.Name
	}
	return c.New.Name
}

func (c *Comparison) judge(old, now *Row) {
	j := reports.Compare(c.outcome(old, now), now.Result)
	if j.Change.Worse() && c.options.IsFlake != nil && j.MayBeChance(now.Result) && c.options.IsFlake(now.Name) {
		j.Change = reports.Other
	}
	change := Change{Old: old, New: now, Detail: j.Detail}
	if j.Change == reports.Same && old != nil {
		c.addFigure(change)
	} else {
		c.add(j.Change, change)
	}
}

// outcome gives what a new row is to be judged against.
func (c *Comparison) outcome(old, now *Row) (outcome reports.Outcome) {
	switch {
	case old != nil && (old.HostLacks != "" && old.Status == reports.Skip || old.Deselected()) && now.Status.Faulty():
		return outcome // that skip told nothing of the device's claims
	case old != nil && c.OtherSeed() && !old.Extra:
		return reports.Outcome{Status: old.Status}
	case old != nil:
		return old.Outcome()
	case !now.Extra:
		return outcome
	}
	_, outcome = reports.StandIn(now.Result, func(yield func(string, reports.Outcome) bool) {
		for _, other := range c.Old.Rows {
			if !yield(other.Name, other.Outcome()) {
				return
			}
		}
	})
	return outcome
}

// addMissing takes a result that only the old run has. It is lost only if the new one should have had it.
func (c *Comparison) addMissing(old *Row) {
	selects := func(run reports.Run) bool {
		switch {
		case run.Bench != (old.Kind == reports.KindBench):
			return false
		case c.New.Unfinished:
			return c.options.Selected == nil || c.options.Selected(run, old.Name)
		}
		// Without a recorded selection, only the profile and the shard can tell that a run was a smaller one.
		return run.Selection == nil && run.Cases == 0 && slices.ContainsFunc(c.Old.Runs, func(then reports.Run) bool {
			return then.Profile == run.Profile && then.Shard == run.Shard
		})
	}
	switch {
	case len(c.New.Runs) > 0 && !slices.ContainsFunc(c.New.Runs, selects):
		c.Deselected++
	case old.Outcome().Ran():
		c.add(reports.Lost, Change{Old: old})
	default:
		c.add(reports.Other, Change{Old: old})
	}
}

func (c *Comparison) add(kind reports.Change, change Change) {
	switch kind {
	case reports.Same:
		c.Same++
	case reports.Added:
		c.Added++
	case reports.Deselected:
		c.Deselected++
	default:
		c.Changes[kind] = append(c.Changes[kind], change)
	}
}

func (c *Comparison) addFigure(change Change) {
	change.Movement = measureMovement(change.Old.Result, change.New.Result)
	if change.Old.Repeats > 0 && change.New.Repeats > 0 && !change.Movement.Tested() {
		c.Untested++
	}
	switch certainty := change.Movement.certainty(c.options.Threshold, c.alpha); {
	case certainty == unmoved:
		c.Same++
	case certainty == inDoubt, c.options.IsFlake != nil && c.options.IsFlake(change.Name()):
		c.Unsure = append(c.Unsure, change)
	case change.Movement.Percent < 0:
		c.Slower = append(c.Slower, change)
	default:
		c.Faster = append(c.Faster, change)
	}
}
