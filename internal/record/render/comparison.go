package render

import (
	"fmt"

	"clconform/internal/record"
)

// Comparison shows what changed. Unless all is set, each list is cut to what the page has room for.
func (p *Page) Comparison(c *record.Comparison, all bool) {
	p.Heading(fmt.Sprintf("From %s to %s", c.Old.Title, c.New.Title))
	if len(c.New.Rows) > 0 {
		before, after := *c.Old, *c.New
		before.Title, after.Title = "old", "new"
		p.sideBySide([]*record.Column{&before, &after})
	}
	list := func(title string, changes []record.Change, describe func(record.Change) string) {
		items, limit := make([]string, len(changes)), p.room(10)
		for i, change := range changes {
			items[i] = describe(change) + ": " + change.Name()
		}
		if all {
			limit = len(items)
		}
		p.List(fmt.Sprintf("%s (%d)", title, len(items)), items, limit)
	}
	status := func(change record.Change) string {
		old, now := change.Statuses()
		return fmt.Sprintf("%s to %s", old, now)
	}
	figure := func(change record.Change) string {
		text := fmt.Sprintf("%.1f to %.1f GB/s", change.Old.GBps, change.New.GBps)
		if change.Old.GBps == 0 || change.New.GBps == 0 {
			text = fmt.Sprintf("%.1f to %.1f us", 1e6*change.Old.Seconds, 1e6*change.New.Seconds)
		}
		return fmt.Sprintf("%s (%+.1f%%, noise %.1f%%)", text, change.Percent, change.Noise)
	}
	list("Regressions", c.Regressions, status)
	list("Slower", c.Slower, figure)
	list("Fixes", c.Fixes, status)
	list("Faster", c.Faster, figure)
	list("Other changes", c.Others, status)
	p.Verdict(!c.Regressed(), fmt.Sprintf("%d regressions, %d slower, %d fixes, %d faster, %d other changes, %d new, %d the same",
		len(c.Regressions), len(c.Slower), len(c.Fixes), len(c.Faster), len(c.Others), c.Added, c.Same))
}
