package record

import (
	"fmt"
	"math/rand/v2"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/reports"
)

// measured returns merged runs of 70 benchmarks. Benchmark i varies by i/10 % between runs, but hardly at all within a
// run.
func measured(r *rand.Rand, runs int, slowdown float64) *Set {
	s := new(Set)
	for range runs {
		c := new(Column)
		for i := range 70 {
			seconds := 1 + r.NormFloat64()*float64(i)/1000
			if i == 3 {
				seconds *= slowdown
			}
			c.Rows = append(c.Rows, &Row{Result: reports.Result{
				Kind: reports.KindBench, Name: fmt.Sprint("bandwidth/row", i), Status: reports.Pass, Seconds: seconds,
				Figure: reports.Figure{Bytes: 1e9, GBps: 1 / seconds, Repeats: 9, Spread: 0.001},
			}})
		}
		s.Columns = append(s.Columns, c)
	}
	s.MergeRuns()
	return s
}

func TestMergedRunsRaiseFewFalseAlarms(t *testing.T) {
	g, r := NewWithT(t), rand.New(rand.NewPCG(1, 1))
	alarms := func(runs int, slowdown float64) (count int) {
		for range 100 {
			all, err := Compare(measured(r, runs, 1), measured(r, runs, slowdown), defaults)
			g.Expect(err).To(Succeed())
			g.Expect(all).To(HaveLen(1))
			if all[0].Regressed() {
				count++
			}
		}
		return count
	}
	g.Expect(alarms(1, 1)).To(BeNumerically(">", 90), "single runs")
	g.Expect(alarms(5, 1)).To(BeNumerically("<=", 5))
	g.Expect(alarms(5, 1.05)).To(Equal(100))
}

func TestAFaultInAnyRunSurvivesMerging(t *testing.T) {
	for faulty := range 3 {
		s := new(Set)
		for i := range 3 {
			row := &Row{Result: reports.Result{Kind: reports.KindBench, Name: "a/b", Status: reports.Pass, Seconds: 1}}
			row.Repeats = 3
			if i == faulty {
				row.Status, row.Repeats = reports.Fail, 0
			}
			s.Columns = append(s.Columns, &Column{Rows: []*Row{row}})
		}
		s.MergeRuns()
		NewWithT(t).Expect(s.Columns).To(ConsistOf(HaveField("Rows", ConsistOf(HaveField("Status", reports.Fail)))))
	}
}

func TestArithmeticIsComparedByItsRate(t *testing.T) {
	peak := func(ops int64, seconds float64) reports.Result {
		return reports.Result{Seconds: seconds, Figure: reports.Figure{Bytes: 8, Ops: ops, Repeats: 9}}
	}
	g := NewWithT(t)
	percent := percentFaster(peak(1000, 1), peak(2000, 4))
	g.Expect(percent).To(BeNumerically("~", -50))
	g.Expect(Join([]reports.Result{peak(1000, 1), peak(2000, 2)}).Rounds).To(Equal([]float64{2, 2}))
}
