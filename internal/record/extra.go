package record

import (
	"slices"
	"strings"

	"clconform/reports"
)

// A batch, and the exit of a worker, have a result only if something is wrong with them; see [reports.Result.Extra].

// scopeOf gives the prefix of the names of all the cases that such a result may depend on.
func scopeOf(name string) (prefix string, isExtra bool) {
	if group, _, isBatch := strings.Cut(name, reports.BatchSegment); isBatch && !strings.HasPrefix(name, "files/") {
		return group + "/", true
	}
	return "", name == reports.ExitName
}

// FixedExtras lists the batches, and the exit, that are faulty in a baseline's record and have no result here, provided
// that the run had all the cases that the fault may have depended on.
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
		tried[r.Name] = tried[r.Name] || r.Extra || r.Kind == reports.KindCase && !r.Deselected()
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

// mergeExtras leaves one result of each such name, though several shards may have one. The rows are sorted.
func (c *Column) mergeExtras() {
	kept := c.Rows[:0]
	for _, r := range c.Rows {
		last := len(kept) - 1
		switch {
		case last < 0 || !r.Extra || r.Name != kept[last].Name:
			kept = append(kept, r)
		case !kept[last].Status.Faulty():
			kept[last] = r
		}
	}
	c.Rows = kept
}
