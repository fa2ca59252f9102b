package record

import (
	"fmt"
	"slices"

	"clconform/internal/text/plain"
	"clconform/reports"
)

// Change is one result in two runs. Either row may be nil.
type Change struct {
	Old, New    *Row
	Detail      string      // from the [reports.Judgement]
	SpeedChange SpeedChange // set for a benchmark
}

// Comparison is what differs between two columns, each the results of one device.
type Comparison struct {
	Old, New *Column

	// Changes lists the results by how they changed. Results that are the same, added or deselected are only counted.
	Changes                 map[reports.Change][]Change
	Same, Added, Deselected int // how many cases are unchanged, are new, or were left out of the new run

	Slower, Faster []Change
	Uncertain      []Change // the benchmark's speed changed, but the change may be noise
	Untested       int      // the number of figures with too few rounds for a statistical test

	options Options
	alpha   float64 // the accepted probability of a false alarm for one benchmark
}

// Options say how to compare.
type Options struct {
	Threshold Threshold
	// IsFlake, if set, reports whether a case's outcome may vary.
	IsFlake func(name string) bool
	// Selected, if set, reports whether a run selected a case. It is called only for unfinished runs.
	Selected func(run reports.Run, name string) bool
}

// Regressed reports whether anything got worse, or is newly wrong.
func (c *Comparison) Regressed() bool {
	for change := range c.Changes {
		if change.Worse() {
			return true
		}
	}
	return len(c.Slower) > 0
}

// OtherSeed reports whether the runs have different seeds. Their data then differs, so only statuses are compared.
func (c *Comparison) OtherSeed() bool {
	return len(c.Old.Runs) > 0 && len(c.New.Runs) > 0 && c.Old.Seed() != c.New.Seed() && !c.New.IsCampaign()
}

// Conclusive reports whether the new run could test everything that it selected.
func (c *Comparison) Conclusive() bool {
	return len(c.Changes[reports.HostSkipped])+len(c.Changes[reports.Errored]) == 0
}

// Claims returns the extensions and features that only the new device claims, and those that only the old one claimed.
// Both are empty unless both runs recorded their claims.
func (c *Comparison) Claims() (gained, lost []string) {
	if c.Old.Claims == nil || c.New.Claims == nil {
		return nil, nil
	}
	only := func(these, others []string) []string {
		return slices.DeleteFunc(slices.Clone(these), func(claim string) bool { return slices.Contains(others, claim) })
	}
	return only(c.New.Claims, c.Old.Claims), only(c.Old.Claims, c.New.Claims)
}

// BugsAfter groups changes by the new results of their cases.
func (c *Comparison) BugsAfter(changes []Change) []*Bug {
	return bugsAmong(c.New, changes, func(change Change) *Row { return change.New })
}

// BugsBefore groups changes by the old results of their cases.
func (c *Comparison) BugsBefore(changes []Change) []*Bug {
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

// Compare pairs the columns of two sets by device, and compares each pair.
func Compare(old, now *Set, options Options) ([]*Comparison, error) {
	if len(old.Columns) != len(now.Columns) && (len(old.Columns) == 0 || len(now.Columns) == 0) {
		return nil, fmt.Errorf("one run has %s and the other %d",
			plain.Count(len(old.Columns), "device"), len(now.Columns))
	}
	// The closest matches are paired first. The devices that remain are paired in order.
	criteria := []func(a, b reports.Device) bool{
		reports.Device.Same,
		func(a, b reports.Device) bool { return a.Name == b.Name && a.Platform == b.Platform },
		func(a, b reports.Device) bool { return a.Platform == b.Platform },
		func(_, _ reports.Device) bool { return true },
	}
	newColumnOf, taken := map[*Column]*Column{}, map[*Column]bool{}
	for _, matches := range criteria {
		for _, o := range old.Columns {
			for _, n := range now.Columns {
				if newColumnOf[o] == nil && !taken[n] && matches(o.Device, n.Device) {
					newColumnOf[o], taken[n] = n, true
				}
			}
		}
	}
	comparisons := make([]*Comparison, len(old.Columns))
	for i, o := range old.Columns {
		if newColumnOf[o] == nil { // all its results count as lost
			newColumnOf[o] = &Column{Title: "no such device"}
		}
		comparisons[i] = compare(o, newColumnOf[o], options)
	}
	for _, n := range now.Columns {
		if !taken[n] { // all its faults count as new
			comparisons = append(comparisons, compare(&Column{Title: "no such device"}, n, options))
		}
	}
	return comparisons, nil
}

func compare(old, now *Column, options Options) *Comparison {
	figures, _ := now.Benchmarks()
	c := &Comparison{
		Old: old, New: now, Changes: map[reports.Change][]Change{},
		options: options, alpha: falseAlarmRate / float64(max(len(figures), 1)),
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
		// An extra result is a fault that belongs to no case. A missing one is not always a fix. The fuzzer may simply
		// not have found the cause again, and a run may have left out the cases that trigger the fault.
		if !old.IsCampaign() && c.Deselected == 0 && !now.Unfinished {
			c.add(reports.Improved, Change{Old: o})
		}
	}
	for _, n := range added {
		c.judge(nil, n)
	}
	return c
}

// pair finds, for each old row, the new row with the same kind and name, or nil. It also returns the new rows that have
// no old one.
func pair(old, now []*Row) (partners, added []*Row) {
	type key struct {
		kind reports.Kind
		name string
	}
	// Loaded cases are sorted by name, so one pass over both lists pairs them. A large map is slow, so only the rows
	// that this pass skips go into one.
	partners, skipped := make([]*Row, len(old)), []*Row{}
	for i, o := range old {
		for len(now) > 0 && now[0].Name < o.Name {
			skipped, now = append(skipped, now[0]), now[1:]
		}
		if len(now) > 0 && now[0].Name == o.Name && now[0].Kind == o.Kind {
			partners[i], now = now[0], now[1:]
		}
	}
	skipped = append(skipped, now...)
	unpaired := make(map[key]*Row, len(skipped))
	for _, n := range skipped {
		unpaired[key{n.Kind, n.Name}] = n
	}
	for i, o := range old {
		if partners[i] == nil {
			partners[i] = unpaired[key{o.Kind, o.Name}]
			delete(unpaired, key{o.Kind, o.Name})
		}
	}
	return partners, slices.DeleteFunc(skipped, func(n *Row) bool { return unpaired[key{n.Kind, n.Name}] == nil })
}

func (r *Row) status() reports.Status {
	if r == nil {
		return "missing"
	}
	return r.Status
}

// Statuses returns the old and the new status, either of which may be "missing".
func (c Change) Statuses() (old, now reports.Status) { return c.Old.status(), c.New.status() }

// Name returns the name of the case.
func (c Change) Name() string {
	if c.Old != nil {
		return c.Old.Name
	}
	return c.New.Name
}

func (c *Comparison) judge(old, now *Row) {
	j := reports.Compare(c.outcome(old, now), now.Result)
	if j.Change.Worse() && c.options.IsFlake != nil && j.MayBeFlake(now.Result) && c.options.IsFlake(now.Name) {
		j.Change = reports.Other
	}
	change := Change{Old: old, New: now, Detail: j.Detail}
	if j.Change == reports.Same && old != nil {
		c.addFigure(change)
	} else {
		c.add(j.Change, change)
	}
}

// outcome returns the outcome that a new row is compared with.
func (c *Comparison) outcome(old, now *Row) (outcome reports.Outcome) {
	// A skip that the host or the user caused says nothing about what the device claimed.
	wasNotTried := old != nil && (old.HostLacks != "" && old.Status == reports.Skip || old.Deselected())
	switch {
	case wasNotTried && now.Status.Faulty():
		return outcome
	case old != nil && c.OtherSeed() && !old.Extra:
		return reports.Outcome{Status: old.Status}
	case old != nil:
		return old.Outcome()
	case !now.Extra:
		return outcome
	}
	_, outcome = reports.FindEquivalent(now.Result, func(yield func(string, reports.Outcome) bool) {
		for _, other := range c.Old.Rows {
			if !yield(other.Name, other.Outcome()) {
				return
			}
		}
	})
	return outcome
}

// addMissing handles a result that only the old run has. It counts as lost only if the new run selected the case.
func (c *Comparison) addMissing(old *Row) {
	selects := func(run reports.Run) bool {
		switch {
		case run.Bench != (old.Kind == reports.KindBench):
			return false
		case c.New.Unfinished:
			return c.options.Selected == nil || c.options.Selected(run, old.Name)
		}
		// If the run recorded no selection, only its profile and shard can show that it selected fewer cases.
		isLikeThisRun := func(then reports.Run) bool { return then.Profile == run.Profile && then.Shard == run.Shard }
		return run.Selection == nil && run.Cases == 0 && slices.ContainsFunc(c.Old.Runs, isLikeThisRun)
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
	change.SpeedChange = measureSpeedChange(change.Old.Result, change.New.Result)
	if change.Old.Repeats > 0 && change.New.Repeats > 0 && !change.SpeedChange.Tested() {
		c.Untested++
	}
	switch certainty := change.SpeedChange.certainty(c.options.Threshold, c.alpha); {
	case certainty == unchanged:
		c.Same++
	case certainty == uncertain, c.options.IsFlake != nil && c.options.IsFlake(change.Name()):
		c.Uncertain = append(c.Uncertain, change)
	case change.SpeedChange.Percent < 0:
		c.Slower = append(c.Slower, change)
	default:
		c.Faster = append(c.Faster, change)
	}
}
