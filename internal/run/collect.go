package run

import (
	"fmt"
	"strings"

	"clconform/harness"
	"clconform/internal/record"
	"clconform/reports"
)

// collector gathers the results of the selected cases on one device. A column holds those results.
type collector struct {
	column     *record.Column
	expect     Expectations
	pending    map[string]bool // the selected cases that have no result yet
	hasMessage map[messageKey]bool
}

// messageKey groups similar results. The summary needs the message of only one result in each group, so the others are
// dropped to save memory.
type messageKey struct {
	status             reports.Status
	verdict            reports.Verdict
	suite, cause, said string // said is the driver's own message
}

func newCollector(column *record.Column, cases []harness.Case, expect Expectations) *collector {
	g := &collector{
		column:     column,
		expect:     expect,
		pending:    make(map[string]bool, len(cases)),
		hasMessage: map[messageKey]bool{},
	}
	for _, c := range cases {
		g.pending[c.Name] = true
	}
	return g
}

// resume adds a result that an earlier run saved. A folder that recorded no selection may contain results outside the
// current selection. They count towards the verdict like the others.
func (g *collector) resume(r reports.Result) error {
	if r.Deselected() && !g.expect.skips.match(r.Name) {
		return fmt.Errorf("it was run with a --skips file that lists %s: use the same, or give --out another folder",
			r.Name)
	}
	g.add(g.expect.Row(r))
	return nil
}

func (g *collector) add(row record.Row) {
	delete(g.pending, row.Name)
	suite, _, _ := strings.Cut(row.Name, "/")
	key := messageKey{row.Status, row.Verdict, suite, row.Cause, row.Said}
	if g.hasMessage[key] && row.Cause != reports.BadFile {
		row.Message = ""
	}
	g.hasMessage[key] = true
	g.column.Rows = append(g.column.Rows, &row)
}
