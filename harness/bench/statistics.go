package bench

import (
	"math"
	"slices"
	"time"
)

// steadyUncertainty is the largest uncertainty with which a median counts as steady.
const steadyUncertainty = 0.02

type summary struct {
	median      time.Duration
	spread      float64 // the interquartile range, divided by the median
	uncertainty float64 // half the median's 95 % confidence interval, divided by the median
}

func (s summary) steady() bool { return s.uncertainty <= steadyUncertainty }

func summarize(times []time.Duration) summary {
	sorted := slices.Sorted(slices.Values(times))
	quantile := func(q float64) float64 {
		whole, part := math.Modf(q * float64(len(sorted)-1))
		below, above := sorted[int(whole)], sorted[min(int(whole)+1, len(sorted)-1)]
		return float64(below) + part*float64(above-below)
	}
	s := summary{median: time.Duration(quantile(0.5))}
	if s.median > 0 {
		s.spread = (quantile(0.75) - quantile(0.25)) / float64(s.median)
		s.uncertainty = 1.57 * s.spread / math.Sqrt(float64(len(times))) // the usual estimate, as in a notched box plot
	}
	return s
}
