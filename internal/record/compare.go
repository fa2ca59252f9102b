package record

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"clconform/internal/text/plain"
	"clconform/reports"
)

// Change is one result in two runs. Either row may be nil.
type Change struct {
	Old, New *Row
	// Percent is how much faster a benchmark became, and Noise how much of that chance could explain.
	Percent, Noise float64
	// Chance takes the place of Noise where both sides have enough rounds for a test. Otherwise it is NaN.
	Chance float64
}

// Comparison is what differs between two columns.
type Comparison struct {
	Old, New *Column

	Broke    []Change // a fault where there was a pass or a warning
	Lost     []Change // a pass that is skipped now, or missing
	Unlocked []Change // a fault in a feature that the device did not claim before
	Fresh    []Change // a fault in a case that did not run before, for another reason
	Fixes    []Change // a fault or warning that passes now
	Others   []Change // any other change of status
	Slower   []Change
	Faster   []Change
	Unsure   []Change // a host-bound figure that moved, with too few rounds to lay that on the driver
	// Added counts the cases that are new and no faults, and those that were skipped and pass now.
	Same, Added int
	Untested    int // figures with too few rounds for a test

	threshold Threshold
	alpha     float64 // for one row
}

// Regressed tells whether anything got worse, or is newly wrong.
func (c *Comparison) Regressed() bool {
	return len(c.Broke)+len(c.Lost)+len(c.Unlocked)+len(c.Fresh)+len(c.Slower) > 0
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
func (c *Comparison) After(changes []Change) []*Fault {
	return faultsAmong(c.New, changes, func(change Change) *Row { return change.New })
}

// Before groups changes by what their cases gave before.
func (c *Comparison) Before(changes []Change) []*Fault {
	return faultsAmong(c.Old, changes, func(change Change) *Row { return change.Old })
}

func faultsAmong(c *Column, changes []Change, side func(Change) *Row) []*Fault {
	if len(changes) == 0 {
		return nil
	}
	rows := make(map[*Row]bool, len(changes))
	for _, change := range changes {
		rows[side(change)] = true
	}
	return c.Faults(func(r *Row) bool { return rows[r] })
}

// Threshold is the percentage by which a figure must move to have changed, however sure that is.
type Threshold struct {
	Tested, Untested float64
	// An untested figure that is host-bound is in doubt up to these: the host's other work can show in a transfer, and
	// where it wakes a thread can halve the speed of a launch.
	Transfer, Launch float64
}

func (t Threshold) inDoubt(change Change) bool {
	most := t.Transfer
	if change.New.Bytes == 0 {
		most = t.Launch
	}
	return math.IsNaN(change.Chance) && (change.Old.HostBound || change.New.HostBound) && math.Abs(change.Percent) <= most
}

// Compare pairs the columns of two sets, by device name or else in order, and compares each pair.
func Compare(old, now *Set, threshold Threshold) ([]*Comparison, error) {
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
		comparisons[i] = compare(o, partner[o], threshold)
	}
	for _, n := range now.Columns {
		if !taken[n] { // all its faults are new
			comparisons = append(comparisons, compare(&Column{Title: "no such device"}, n, threshold))
		}
	}
	return comparisons, nil
}

func compare(old, now *Column, threshold Threshold) *Comparison {
	figures, _ := now.Benchmarks()
	c := &Comparison{Old: old, New: now, threshold: threshold, alpha: familyAlpha / float64(max(len(figures), 1))}
	partners, added := pair(old.Rows, now.Rows)
	for i, o := range old.Rows {
		c.add(Change{Old: o, New: partners[i]})
	}
	for _, n := range added {
		c.add(Change{New: n})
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

func (c *Comparison) add(change Change) {
	bad := func(s reports.Status) bool { return s.Faulty() || s == reports.Error }
	switch old, now := change.Statuses(); {
	case old == now:
		c.addFigure(change)
	case bad(now) && (old == reports.Pass || old == reports.Warn):
		c.Broke = append(c.Broke, change)
	case bad(now) && old == reports.Skip && strings.HasPrefix(cmp.Or(change.Old.Cause, reports.NotClaimed), reports.NotClaimed):
		c.Unlocked = append(c.Unlocked, change)
	case bad(now) && !bad(old), now.Faulty() && !old.Faulty():
		c.Fresh = append(c.Fresh, change)
	case old == reports.Pass && (change.New == nil || now == reports.Skip && !change.New.Outgrown()):
		c.Lost = append(c.Lost, change)
	case change.Old == nil || old == reports.Skip && now == reports.Pass:
		c.Added++
	case now == reports.Pass:
		c.Fixes = append(c.Fixes, change)
	default:
		c.Others = append(c.Others, change)
	}
}

func (c *Comparison) addFigure(change Change) {
	change.Percent, change.Noise = movement(change.Old.Result, change.New.Result)
	change.Chance = chance(change.Old.Result, change.New.Result)
	moved := change.Chance < c.alpha && math.Abs(change.Percent) > c.threshold.Tested
	if math.IsNaN(change.Chance) {
		moved = math.Abs(change.Percent) > max(c.threshold.Untested, change.Noise)
		if change.Old.Repeats > 0 && change.New.Repeats > 0 {
			c.Untested++
		}
	}
	switch {
	case !moved:
		c.Same++
	case c.threshold.inDoubt(change):
		c.Unsure = append(c.Unsure, change)
	case change.Percent < 0:
		c.Slower = append(c.Slower, change)
	default:
		c.Faster = append(c.Faster, change)
	}
}

// movement compares rates, or else times. The noise is the sum of the two spreads.
func movement(old, now reports.Result) (percent, noise float64) {
	switch {
	case old.GBps > 0 && now.GBps > 0:
		percent = 100 * (now.GBps/old.GBps - 1)
	case amount(old) > 0 && amount(now) > 0 && now.Seconds > 0:
		percent = 100 * (old.Seconds/now.Seconds*amount(now)/amount(old) - 1)
	case old.Repeats > 0 && now.Repeats > 0 && now.Seconds > 0 && !(old.ZeroCopy && now.ZeroCopy):
		percent = 100 * (old.Seconds/now.Seconds - 1)
	}
	return percent, 100 * (old.Spread + now.Spread)
}
