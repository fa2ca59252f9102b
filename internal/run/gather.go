package run

import (
	"fmt"
	"strings"

	"clconform/harness"
	"clconform/internal/record"
	"clconform/reports"
)

// gatherer fills a column with the results of the selected cases.
type gatherer struct {
	column  *record.Column
	expect  Expectations
	pending map[string]bool
	told    map[story]bool
}

// story is what results have in common when the closing table needs the message of only one of them.
type story struct {
	status             reports.Status
	verdict            reports.Verdict
	suite, cause, said string
}

func newGatherer(column *record.Column, cases []harness.Case, expect Expectations) *gatherer {
	g := &gatherer{column: column, expect: expect, pending: make(map[string]bool, len(cases)), told: map[story]bool{}}
	for _, c := range cases {
		g.pending[c.Name] = true
	}
	return g
}

// resume takes an earlier result. A folder that recorded no selection may hold results from outside this one, and
// they count in the verdict like the others.
func (g *gatherer) resume(r reports.Result) error {
	if r.Deselected() && !g.expect.skips.match(r.Name) {
		return fmt.Errorf("it was run with a --skips file that lists %s: use the same, or give --out another folder", r.Name)
	}
	g.add(g.expect.Row(r))
	return nil
}

func (g *gatherer) add(row record.Row) {
	delete(g.pending, row.Name)
	suite, _, _ := strings.Cut(row.Name, "/")
	s := story{row.Status, row.Verdict, suite, row.Cause, row.Said}
	if g.told[s] && row.Cause != reports.BadFile {
		row.Message = ""
	}
	g.told[s] = true
	g.column.Rows = append(g.column.Rows, &row)
}
