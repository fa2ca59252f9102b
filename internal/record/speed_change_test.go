package record

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/reports"
)

// noisy returns one run of 80 benchmarks. Each round takes factor seconds, with some random noise.
func noisy(r *rand.Rand, rounds int, noise, factor float64, hostBound bool) *Set {
	c := new(Column)
	for i := range 80 {
		var results []reports.Result
		for range rounds {
			seconds := factor * math.Exp(noise*r.NormFloat64())
			results = append(results, reports.Result{
				Kind: reports.KindBench, Name: fmt.Sprint("bandwidth/row", i), Status: reports.Pass, Seconds: seconds,
				Figure: reports.Figure{Bytes: 1e9, GBps: 1 / seconds, Repeats: 9, Spread: 0.01, HostBound: hostBound},
			})
		}
		c.Rows = append(c.Rows, &Row{Result: Join(results)})
	}
	return &Set{Columns: []*Column{c}}
}

func TestMoreRoundsHideNothingAndRaiseNoAlarm(t *testing.T) {
	const comparisons, rows = 50, 50 * 80
	for _, c := range []struct {
		rounds        int
		noise, factor float64
		hostBound     bool
		caught        float64 // the least share of the rows
	}{
		{rounds: 3, noise: 0.1, factor: 2, caught: 0.98},
		{rounds: 5, noise: 0.1, factor: 2, caught: 0.99},
		{rounds: 3, noise: 0.005, factor: 1.1, caught: 0.98},
		{rounds: 5, noise: 0.05, factor: 1.5, hostBound: true, caught: 0.99},
	} {
		g, r := NewWithT(t), rand.New(rand.NewPCG(1, 1))
		against := func(factor float64) *Comparison {
			old, now := noisy(r, c.rounds, c.noise, 1, c.hostBound), noisy(r, c.rounds, c.noise, factor, c.hostBound)
			all, err := Compare(old, now, defaults)
			g.Expect(err).To(Succeed())
			return all[0]
		}
		slower, alarms := 0, 0
		for range comparisons {
			slowed := against(c.factor)
			slower += len(slowed.Slower)
			g.Expect(slowed.Same).To(BeZero(), "%+v: what is not slower is in doubt", c)
			if against(1).Regressed() {
				alarms++
			}
		}
		g.Expect(slower).To(BeNumerically(">=", c.caught*rows), "%+v", c)
		g.Expect(alarms).To(BeNumerically("<=", comparisons/10), "%+v", c)
	}
}
