package record

import (
	"slices"
	"strings"

	"clconform/reports"
)

// An extra result is a fault that belongs to no case: one of a batch (a kernel that several cases share), or one at the
// exit of a worker process. It exists only if there is a fault. See [reports.Result.Extra].

// scopeOf returns the prefix of the names of all the cases that an extra result may depend on.
func scopeOf(name string) (prefix string, isExtra bool) {
	group, _, isBatch := strings.Cut(name, reports.BatchSegment)
	if isBatch && !strings.HasPrefix(name, "files/") {
		return group + "/", true
	}
	return "", name == reports.ExitName
}

// FixedExtras lists the batches, and the exit, that have a fault in a baseline's record of earlier outcomes, but no
// result on this column's device. It lists one only if the run included every case that the fault may depend on.
func (c *Column) FixedExtras(record *reports.Record) (extras []string) {
	for name := range record.Cases() {
		if _, isExtra := scopeOf(name); isExtra && record.Outcome(reports.KindCase, name).Status.Faulty() {
			extras = append(extras, name)
		}
	}
	if extras == nil || c.Unfinished {
		return nil
	}
	tried := map[string]bool{}
	for _, r := range c.Rows {
		if r.Extra || r.Kind == reports.KindCase && !r.Deselected() {
			tried[r.Name] = true
		}
	}
	slices.Sort(extras)
	return slices.DeleteFunc(extras, func(name string) bool { return tried[name] || !coversScope(name, record, tried) })
}

func coversScope(extra string, record *reports.Record, tried map[string]bool) (covers bool) {
	prefix, _ := scopeOf(extra)
	for name := range record.Cases() {
		if !strings.HasPrefix(name, prefix) || reports.Uncatalogued(name) {
			continue
		}
		if !tried[name] {
			return false
		}
		covers = true
	}
	return covers
}

// mergeExtras keeps one extra result of each name, because several shards may report the same one. It prefers a fault.
// The rows must be sorted.
func (c *Column) mergeExtras() {
	merged := c.Rows[:0]
	for _, r := range c.Rows {
		last := len(merged) - 1
		switch {
		case last < 0 || !r.Extra || r.Name != merged[last].Name:
			merged = append(merged, r)
		case !merged[last].Status.Faulty():
			merged[last] = r
		}
	}
	c.Rows = merged
}
