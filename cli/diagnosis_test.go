package cli

import (
	"fmt"
	"hash/crc32"
	"strings"
	"testing"

	"clconform/cli/internal/catalogue"
	"clconform/internal/record"
	"clconform/reports"
)

// The goal is under 2 s. Each pair of adjacent segments in a name may trigger a fault, with one of 40 symptoms.
func BenchmarkDiagnoseAFullRun(b *testing.B) {
	column := new(record.Column)
	for _, c := range catalogue.Listed().Cases() {
		row := &record.Row{Result: reports.Result{Name: c.Name, Status: reports.Pass}}
		segments := strings.Split(c.Name, "/")
		for i := 3; i < len(segments); i++ {
			if luck := crc32.ChecksumIEEE([]byte(segments[1] + segments[i-1] + segments[i])); luck%40 == 0 {
				row.Status, row.Cause = reports.Fail, fmt.Sprint("symptom ", luck/40%40)
			}
		}
		column.Rows = append(column.Rows, row)
	}
	for b.Loop() {
		b.ReportMetric(float64(len(column.Faults(record.Troubled))), "faults")
	}
}
