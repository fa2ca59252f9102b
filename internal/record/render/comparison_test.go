package render

import (
	"strings"
	"testing"

	"clconform/internal/record"
	"clconform/reports"
)

func TestAComparisonNotesDifferentVersionsOfTheSuite(t *testing.T) {
	side := func(version string, gbps float64) *record.Set {
		result := reports.Result{Name: "bandwidth/a", Status: reports.Pass, Figure: reports.Figure{GBps: gbps}}
		column := &record.Column{Runs: []reports.Run{{Version: version}}, Rows: []*record.Row{{Result: result}}}
		return &record.Set{Columns: []*record.Column{column}}
	}
	for version, noted := range map[string]bool{"v1": false, "v2": true} {
		comparisons, err := record.Compare(side("v1", 100), side(version, 50), record.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var text strings.Builder
		page := Markdown(&text)
		page.Comparisons(comparisons, false)
		if err := page.Flush(); err != nil || strings.Contains(text.String(), "different versions") != noted {
			t.Errorf("from v1 to %s: %v, %s", version, err, text.String())
		}
	}
}
