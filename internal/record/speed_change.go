package record

import (
	"math"
	"slices"

	"golang.org/x/perf/benchmath"

	"clconform/reports"
)

// This file decides whether a benchmark's speed has changed between two runs, the old and the new side. Each side has
// one or more rounds, and each round gives the median time of many repeats.

const (
	minSamples     = 3    // the rounds that each side needs for a statistical test
	falseAlarmRate = 0.05 // the probability of any false alarm among all the benchmarks
	// largeGap is a difference, in percent, between the closest rounds of the two sides that is too large to be noise.
	largeGap = 25
)

// Threshold holds the percentages by which a figure must change before the change is reported.
type Threshold struct {
	// Tested applies if there are enough rounds for a statistical test, and Untested if there are not.
	Tested, Untested float64
	// Without a test, the change of a benchmark that includes work on the host is uncertain up to these percentages.
	// Other work on the host can slow a transfer, and the core on which a thread wakes can halve the speed of a launch.
	Transfer, Launch float64
}

// SpeedChange describes how a benchmark's figure has changed.
type SpeedChange struct {
	// Percent is how much faster the benchmark became. Noise is how much of that the spread within a round could
	// explain.
	Percent, Noise float64
	// PValue is the probability of such a difference between the rounds if nothing changed. It is NaN if there are too
	// few rounds for a test.
	PValue float64

	// gap is the difference, in percent, between the closest rounds of the two sides. It is negative if the sides
	// overlap. scatter is the sum of the ranges of the two sides.
	gap, scatter        float64
	hostBound, isLaunch bool // the time includes host work; the benchmark moves no bytes
}

// Tested reports whether both sides have enough rounds for a statistical test.
func (m SpeedChange) Tested() bool { return !math.IsNaN(m.PValue) }

func measureSpeedChange(old, now reports.Result) SpeedChange {
	m := SpeedChange{
		Percent: percentFaster(old, now), Noise: 100 * (old.Spread + now.Spread), PValue: math.NaN(),
		hostBound: old.HostBound || now.HostBound, isLaunch: now.Bytes == 0,
	}
	a, b := logarithms(old), logarithms(now)
	if min(len(a), len(b)) < minSamples {
		return m
	}
	test := benchmath.AssumeNormal.Compare(sampleOf(a), sampleOf(b)) // Welch's t-test
	m.PValue = test.P
	if test.Warnings != nil { // neither side varies at all
		m.PValue = 0
	}
	a, b = withoutSlowest(a), withoutSlowest(b)
	percent := func(logarithm float64) float64 { return 100 * math.Expm1(logarithm) }
	m.gap = percent(max(b[0]-a[len(a)-1], a[0]-b[len(b)-1]))
	m.scatter = percent(a[len(a)-1] - a[0] + b[len(b)-1] - b[0])
	return m
}

// percentFaster returns how much faster now is than old, in percent. It compares rates if both results have one, and
// times otherwise.
func percentFaster(old, now reports.Result) float64 {
	switch {
	case old.GBps > 0 && now.GBps > 0:
		return 100 * (now.GBps/old.GBps - 1)
	case amount(old) > 0 && amount(now) > 0 && now.Seconds > 0:
		return 100 * (old.Seconds/now.Seconds*amount(now)/amount(old) - 1)
	case old.Repeats > 0 && now.Repeats > 0 && now.Seconds > 0 && !(old.ZeroCopy && now.ZeroCopy):
		return 100 * (old.Seconds/now.Seconds - 1)
	}
	return 0
}

// logarithms returns the sorted logarithms of each round's time per unit of work.
func logarithms(r reports.Result) []float64 {
	if len(r.Rounds) == 0 || slices.Min(r.Rounds) <= 0 {
		return nil
	}
	values := make([]float64, len(r.Rounds))
	for i, seconds := range r.Rounds {
		values[i] = math.Log(seconds / max(amount(r), 1))
	}
	slices.Sort(values)
	return values
}

// withoutSlowest drops the slowest fifth of the rounds. Other work on the machine can only slow a round down, and with
// more rounds it is more likely to have affected one.
func withoutSlowest(sorted []float64) []float64 { return sorted[:len(sorted)-len(sorted)/5] }

type certainty int

const (
	unchanged certainty = iota
	uncertain
	changed
)

// certainty classifies the change. If a change would be reported with one round on each side, more rounds never make it
// count as unchanged.
func (m SpeedChange) certainty(t Threshold, alpha float64) certainty {
	size, oneRound := math.Abs(m.Percent), max(t.Untested, m.Noise)
	switch {
	case m.Tested() && size > t.Tested && m.PValue < alpha:
		return changed
	case size <= oneRound:
		return unchanged
	case m.Tested() && m.gap > t.Untested && m.gap > min(2*m.scatter, largeGap):
		return changed // the test has little power with few rounds, but here every round agrees
	case m.Tested(), m.hostBound && size <= t.hostLimit(m):
		return uncertain
	}
	return changed
}

func (t Threshold) hostLimit(m SpeedChange) float64 {
	if m.isLaunch {
		return t.Launch
	}
	return t.Transfer
}
