package record

import (
	"cmp"
	"slices"

	"golang.org/x/perf/benchmath"

	"clconform/reports"
)

// Samples gives the median time of each round of a benchmark, or nil if it has no figure.
func Samples(r reports.Result) []float64 {
	if r.Rounds == nil && r.Repeats > 0 {
		return []float64{r.Seconds}
	}
	return r.Rounds
}

// amount is the work in one repeat of a benchmark, in the unit of its figure, or 0 if the figure is just a time.
func amount(r reports.Result) float64 { return float64(cmp.Or(r.Ops, int64(r.Steps), r.Bytes)) }

// Speed orders the runs of one benchmark, whatever its unit: more is faster. It is 0 for a run that timed no work.
func Speed(r reports.Result) float64 {
	if r.Repeats == 0 || r.Seconds <= 0 || r.ZeroCopy {
		return 0
	}
	return max(amount(r), 1) / r.Seconds
}

// Join makes one figure of several of one benchmark: the last, with the median of all their rounds.
func Join(results []reports.Result) reports.Result {
	joined := results[len(results)-1]
	joined.Rounds, joined.Repeats, joined.Checks = nil, 0, 0
	for _, r := range results {
		for _, seconds := range Samples(r) {
			if amount(r) > 0 && amount(joined) > 0 { // a size follows the device's memory, which may have changed
				seconds *= amount(joined) / amount(r)
			}
			joined.Rounds = append(joined.Rounds, seconds)
		}
		joined.Repeats, joined.Checks = joined.Repeats+r.Repeats, joined.Checks+r.Checks
		joined.Spread, joined.Unsteady = max(joined.Spread, r.Spread), joined.Unsteady || r.Unsteady
	}
	joined.Seconds = benchmath.AssumeNothing.Summary(sampleOf(joined.Rounds), 1-familyAlpha).Center
	if joined.GBps > 0 && joined.Bytes > 0 && joined.Seconds > 0 {
		joined.GBps = float64(joined.Bytes) / joined.Seconds / 1e9
	}
	return joined
}

func sampleOf(values []float64) *benchmath.Sample {
	return benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds)
}

// Pool makes one column of the runs of each device and build. A case has the first fault that any gave, and a
// benchmark the rounds of all.
func (s *Set) Pool() {
	var pooled []*Column
	for _, c := range s.Columns {
		i := slices.IndexFunc(pooled, func(p *Column) bool {
			return p.Device == c.Device && p.Build == c.Build
		})
		if i < 0 {
			pooled = append(pooled, c)
		} else {
			pooled[i].absorb(c)
		}
	}
	s.Columns = pooled
}

func (c *Column) absorb(other *Column) {
	partners, added := pair(c.Rows, other.Rows)
	for i, row := range partners {
		switch own := c.Rows[i]; {
		case row == nil || own.Status.Faulty():
		case own.Repeats > 0 && row.Repeats > 0:
			own.Result = Join([]reports.Result{row.Result, own.Result})
		case row.Status.Faulty() || own.Repeats == 0 && (row.Repeats > 0 || own.Status == reports.Skip):
			c.Rows[i] = row
		}
	}
	c.Rows, c.Runs = append(c.Rows, added...), append(c.Runs, other.Runs...)
	c.Unfinished = c.Unfinished || other.Unfinished
	sortRows(c.Rows)
}
