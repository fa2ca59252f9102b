package record

import (
	"cmp"
	"slices"

	"golang.org/x/perf/benchmath"

	"clconform/reports"
)

// A benchmark is timed in rounds, and each round takes the median of many repeats. This file combines rounds and runs.

// Samples returns the median time of each round of a benchmark, or nil if it has no figure.
func Samples(r reports.Result) []float64 {
	if r.Rounds == nil && r.Repeats > 0 {
		return []float64{r.Seconds}
	}
	return r.Rounds
}

// amount returns the work in one repeat of a benchmark, in the unit of its figure. It returns 0 if the figure is only a
// time.
func amount(r reports.Result) float64 { return float64(cmp.Or(r.Ops, int64(r.Steps), r.Bytes)) }

// Speed returns a number for ranking the runs of one benchmark, whatever its unit. Higher is faster. It is 0 for a run
// that timed no work.
func Speed(r reports.Result) float64 {
	if r.Repeats == 0 || r.Seconds <= 0 || r.ZeroCopy {
		return 0
	}
	return max(amount(r), 1) / r.Seconds
}

// Join combines several results of one benchmark. It returns the last result, with the median time of all their rounds.
func Join(results []reports.Result) reports.Result {
	joined := results[len(results)-1]
	joined.Rounds, joined.Repeats, joined.Checks = nil, 0, 0
	for _, r := range results {
		for _, seconds := range Samples(r) {
			// The size of a benchmark depends on the device's memory, which may have changed between runs.
			if amount(r) > 0 && amount(joined) > 0 {
				seconds *= amount(joined) / amount(r)
			}
			joined.Rounds = append(joined.Rounds, seconds)
		}
		joined.Repeats += r.Repeats
		joined.Checks += r.Checks
		joined.Spread = max(joined.Spread, r.Spread)
		joined.Unsteady = joined.Unsteady || r.Unsteady
	}
	// The centre of this summary is the median.
	joined.Seconds = benchmath.AssumeNothing.Summary(sampleOf(joined.Rounds), 1-falseAlarmRate).Center
	if joined.GBps > 0 && joined.Bytes > 0 && joined.Seconds > 0 {
		joined.GBps = float64(joined.Bytes) / joined.Seconds / 1e9
	}
	return joined
}

func sampleOf(values []float64) *benchmath.Sample {
	return benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds)
}

// MergeRuns merges all the runs of each device and build into one column. A case gets the first fault that any run had.
// A benchmark gets the rounds of all the runs.
func (s *Set) MergeRuns() {
	var merged []*Column
	for _, c := range s.Columns {
		i := slices.IndexFunc(merged, func(p *Column) bool {
			return p.Device == c.Device && p.Build == c.Build
		})
		if i < 0 {
			merged = append(merged, c)
		} else {
			merged[i].merge(c)
		}
	}
	s.Columns = merged
}

func (c *Column) merge(other *Column) {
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
	c.Rows = append(c.Rows, added...)
	c.Runs = append(c.Runs, other.Runs...)
	c.Unfinished = c.Unfinished || other.Unfinished
	sortRows(c.Rows)
}
