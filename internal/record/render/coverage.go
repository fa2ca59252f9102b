package render

import (
	"encoding/json"
	"fmt"
	"io"

	"clconform/internal/record"
	"clconform/reports"
)

// Coverage lists the extensions and features that a device claims: first those that were checked, last those that the
// suite does not cover.
func (p *Page) Coverage(c *record.Column, checks record.Checks) {
	all, count := c.Coverage(checks), map[record.Standing]int{}
	var rows [][]string
	for _, standing := range []record.Standing{record.Checked, record.Skipped, record.NotCovered} {
		for _, claim := range all {
			if claim.Standing == standing {
				count[standing]++
				rows = append(rows, []string{claim.Claim, fmt.Sprint(standing, " ", claim.Detail)})
			}
		}
	}
	p.Heading(c.Heading())
	p.Text(fmt.Sprintf("Of its claims: %d checked, %d skipped, %d not covered by this suite",
		count[record.Checked], count[record.Skipped], count[record.NotCovered]))
	if len(rows) > 0 {
		p.Table([]string{"claim", "standing"}, rows)
	}
}

// CoverageAsJSON writes a list with an entry for each device.
func CoverageAsJSON(w io.Writer, columns []*record.Column, checks record.Checks) error {
	type device struct {
		Device reports.Device    `json:"device"`
		SYCL   string            `json:"sycl,omitempty"`
		Claims []record.Coverage `json:"claims"`
	}
	devices := []device{}
	for _, c := range columns {
		claims := append([]record.Coverage{}, c.Coverage(checks)...)
		devices = append(devices, device{c.Device, c.SYCLCompiler(), claims})
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", " ")
	return encoder.Encode(devices)
}
