package record

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"clconform/reports"
)

func TestCasesSortByNameAndBenchmarksFollowInTheirOrder(t *testing.T) {
	row := func(kind reports.Kind, name string) *Row { return &Row{Result: reports.Result{Kind: kind, Name: name}} }
	var cases []*Row
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(20_000) {
		names := []string{"twins", fmt.Sprint("images/sample/", i), fmt.Sprint(i % 999)}
		cases = append(cases, row(reports.KindCase, names[i%len(names)]))
	}
	benchmarks := []*Row{row(reports.KindBench, "b"), row(reports.KindBench, "a")}
	rows := slices.Concat(benchmarks, cases)
	sortRows(rows)
	slices.SortStableFunc(cases, func(a, b *Row) int { return strings.Compare(a.Name, b.Name) })
	if !slices.Equal(rows, slices.Concat(cases, benchmarks)) {
		t.Error("the order is not that of a stable sort")
	}
}
