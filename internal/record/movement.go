package record

import (
	"math"
	"slices"

	"golang.org/x/perf/benchmath"

	"clconform/reports"
)

const (
	leastSamples = 3    // on each side, for a test
	familyAlpha  = 0.05 // the chance of any alarm among all the rows of a driver that has not changed
	// largeGap is a percentage between the nearest rounds of the two sides that no noise explains.
	largeGap = 25
)

// Threshold is the percentage by which a figure must move to have changed, however sure that is.
type Threshold struct {
	Tested, Untested float64
	// An untested figure that is host-bound is in doubt up to these: the host's other work can show in a transfer, and
	// where it wakes a thread can halve the speed of a launch.
	Transfer, Launch float64
}

// Movement is how a benchmark's figure has moved.
type Movement struct {
	// Percent is how much faster it became, and Noise how much of that the spread within a round could explain.
	Percent, Noise float64
	// Chance is how likely chance alone makes the rounds differ so. It is NaN if there are too few for a test.
	Chance float64

	// gap is the percentage between the nearest rounds of the two sides, negative if the sides overlap. scatter is the
	// sum of the ranges of the two sides.
	gap, scatter        float64
	hostBound, isLaunch bool
}

// Tested tells whether both sides have rounds enough for a test.
func (m Movement) Tested() bool { return !math.IsNaN(m.Chance) }

func measureMovement(old, now reports.Result) Movement {
	m := Movement{
		Percent: percentFaster(old, now), Noise: 100 * (old.Spread + now.Spread), Chance: math.NaN(),
		hostBound: old.HostBound || now.HostBound, isLaunch: now.Bytes == 0,
	}
	a, b := logarithms(old), logarithms(now)
	if min(len(a), len(b)) < leastSamples {
		return m
	}
	test := benchmath.AssumeNormal.Compare(sampleOf(a), sampleOf(b)) // Welch's
	m.Chance = test.P
	if test.Warnings != nil { // neither side varies at all
		m.Chance = 0
	}
	a, b = withoutSlowest(a), withoutSlowest(b)
	percent := func(logarithm float64) float64 { return 100 * math.Expm1(logarithm) }
	m.gap = percent(max(b[0]-a[len(a)-1], a[0]-b[len(b)-1]))
	m.scatter = percent(a[len(a)-1] - a[0] + b[len(b)-1] - b[0])
	return m
}

// percentFaster compares rates, or else times.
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

// logarithms gives those of each round's time for a unit of work, sorted.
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

// withoutSlowest drops one round in five. The machine's other work only ever slows a round down, and the more rounds
// there are, the likelier it has struck one.
func withoutSlowest(sorted []float64) []float64 { return sorted[:len(sorted)-len(sorted)/5] }

type certainty int

const (
	unmoved certainty = iota
	inDoubt
	moved
)

// certainty never gives unmoved for a figure that one round a side would show to have moved.
func (m Movement) certainty(t Threshold, alpha float64) certainty {
	size, oneRound := math.Abs(m.Percent), max(t.Untested, m.Noise)
	switch {
	case m.Tested() && size > t.Tested && m.Chance < alpha:
		return moved
	case size <= oneRound:
		return unmoved
	case m.Tested() && m.gap > t.Untested && m.gap > min(2*m.scatter, largeGap):
		return moved // the test has little power with few rounds, but here every round agrees
	case m.Tested(), m.hostBound && size <= t.hostLimit(m):
		return inDoubt
	}
	return moved
}

func (t Threshold) hostLimit(m Movement) float64 {
	if m.isLaunch {
		return t.Launch
	}
	return t.Transfer
}
