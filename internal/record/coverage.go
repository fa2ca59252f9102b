package record

import (
	"fmt"

	"clconform/internal/text/plain"
	"clconform/reports"
)

// Checks gives, for each extension and feature that the suite knows, the names of the cases that check it.
type Checks map[string][]string

// Standing is the status of an extension or feature in a run: checked, skipped or not covered.
type Standing string

// The values of Standing.
const (
	Checked    Standing = "checked"
	Skipped    Standing = "skipped"
	NotCovered Standing = "not covered"
)

// Coverage is what a run checked of one extension or feature that the device lists.
type Coverage struct {
	Claim    string   `json:"claim"` // the name of the extension or feature
	Standing Standing `json:"standing"`
	Cases    int      `json:"cases"` // how many cases ran
	Faults   int      `json:"faults"`
	Detail   string   `json:"detail"` // continues the sentence that Standing begins
}

// Coverage gives an entry for each extension and feature that the device lists.
func (c *Column) Coverage(checks Checks) (all []Coverage) {
	if len(c.Claims) == 0 {
		return nil
	}
	rows := make(map[string]*Row, len(c.Rows))
	for _, r := range c.Rows {
		if rows[r.Name] == nil || r.Kind == reports.KindCase {
			rows[r.Name] = r
		}
	}
	for _, claim := range c.Claims {
		all = append(all, cover(claim, checks[claim], rows))
	}
	return all
}

func cover(claim string, names []string, rows map[string]*Row) Coverage {
	c := Coverage{Claim: claim, Standing: Skipped, Detail: "as this run did not select its cases"}
	for _, name := range names {
		switch r := rows[name]; {
		case r == nil:
		case r.Status == reports.Skip || r.Status == reports.Error:
			c.Detail = "because of this: " + plain.Line(r.Cause)
		case r.Status.Faulty():
			c.Cases, c.Faults = c.Cases+1, c.Faults+1
		default:
			c.Cases++
		}
	}
	switch {
	case len(names) == 0:
		c.Standing, c.Detail = NotCovered, "by this suite"+whyNotCovered(claim)
	case c.Cases > 0:
		c.Standing, c.Detail = Checked, "by "+plain.Count(c.Cases, "case")
	}
	if c.Faults > 0 {
		c.Detail += fmt.Sprintf(", %d of them wrong", c.Faults)
	}
	return c
}
