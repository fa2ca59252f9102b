package fuzz

import (
	"cmp"
	"context"
	"crypto/sha256"
	"slices"
	"time"

	"clconform/harness"
	"clconform/reports"
)

// This file shrinks the programs of a target whose builds take seconds. One build for each candidate would allow only a
// few steps. So it works in rounds: it builds many candidates together, and goes on from the smallest that fails.

const (
	roundSize = 24 // the most candidates in one build
	// listSize is the most candidates from which a round is chosen. A large program has thousands, and the shrinker
	// interprets each. It makes the boldest changes first.
	listSize = 8 * roundSize
)

// candidate is a program that a round may try.
type candidate struct {
	Program
	saved []byte
	text  int // the length of its listing
}

func candidateOf(p Program) (candidate, error) {
	listing, err := p.Listing(harness.Optimised)
	if err != nil {
		return candidate{}, err
	}
	saved, err := p.Save()
	return candidate{p, saved, len(listing.Content)}, err
}

func compareSizes(a, b candidate) int { return cmp.Or(a.text-b.text, len(a.saved)-len(b.saved)) }

// listIsFull is the panic value that stops a shrinker.
type listIsFull struct{}

// smallerThan lists the first untried, smaller programs that the shrinker would try if none of them failed. They are
// sorted by size.
func smallerThan(best candidate, isTried func(candidate) bool, isKnown func(Program) bool) (smaller []candidate) {
	defer func() {
		if value := recover(); value != nil && value != (listIsFull{}) {
			panic(value)
		}
		slices.SortStableFunc(smaller, compareSizes)
	}()
	best.Shrink(func(p Program) bool {
		if c, err := candidateOf(p); err == nil && compareSizes(c, best) < 0 && !isTried(c) {
			smaller = append(smaller, c)
		}
		if len(smaller) == listSize {
			panic(listIsFull{})
		}
		return false
	}, isKnown)
	return smaller
}

// spread picks up to count of the candidates, evenly from the smallest to the largest. The smallest would gain most,
// but are the least likely to fail.
func spread(candidates []candidate, count int) (picked []candidate) {
	count = min(count, len(candidates))
	for i := range count {
		picked = append(picked, candidates[i*len(candidates)/count])
	}
	return picked
}

// shrinkInRounds returns the smallest program for which fails is true, of those that it finds before the end. fails
// gets a candidate, and the saved programs of its round.
func shrinkInRounds(p Program, end time.Time, fails func(Program, [][]byte) bool, isKnown func(Program) bool) Program {
	best, err := candidateOf(p)
	if err != nil {
		return p
	}
	tried := map[[sha256.Size]byte]bool{}
	isTried := func(c candidate) bool { return tried[sha256.Sum256(c.saved)] }
	for time.Now().Before(end) {
		round := spread(smallerThan(best, isTried, isKnown), roundSize)
		if len(round) == 0 {
			break
		}
		var build [][]byte
		for _, c := range round {
			build = append(build, c.saved)
		}
		for _, c := range round {
			tried[sha256.Sum256(c.saved)] = true
			if fails(c.Program, build) {
				best = c
				break
			}
		}
	}
	return best.Program
}

// shrink shrinks a program in the way that suits the target. It gives fails a function that checks a candidate.
func (c client) shrink(
	ctx context.Context, p Program, mode harness.BuildMode, end time.Time,
	fails func(check func() (reports.Result, error)) bool, isKnown func(Program) bool,
) Program {
	failsAmong := func(candidate Program, build [][]byte) bool {
		return fails(func() (reports.Result, error) { return c.checkAmong(ctx, candidate, build, mode) })
	}
	if _, isSYCL := c.target.(SYCLTarget); isSYCL {
		return shrinkInRounds(p, end, failsAmong, isKnown)
	}
	failsInTime := func(candidate Program) bool { return time.Now().Before(end) && failsAmong(candidate, nil) }
	return p.Shrink(failsInTime, isKnown)
}
