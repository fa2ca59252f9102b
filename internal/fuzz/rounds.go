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

// roundSize is the most candidates in one build.
const roundSize = 24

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

// smallerThan lists the smaller programs that the shrinker would try if none of them failed, the smallest first.
func smallerThan(best candidate, isKnown func(Program) bool) (smaller []candidate) {
	best.Shrink(func(p Program) bool {
		if c, err := candidateOf(p); err == nil && compareSizes(c, best) < 0 {
			smaller = append(smaller, c)
		}
		return false
	}, isKnown)
	slices.SortStableFunc(smaller, compareSizes)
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
	for untried := smallerThan(best, isKnown); len(untried) > 0 && time.Now().Before(end); {
		round := spread(untried, roundSize)
		var build [][]byte
		for _, c := range round {
			build = append(build, c.saved)
		}
		for _, c := range round {
			tried[sha256.Sum256(c.saved)] = true
			if fails(c.Program, build) {
				best, untried = c, smallerThan(c, isKnown)
				break
			}
		}
		untried = slices.DeleteFunc(untried, isTried)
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
	return p.Shrink(func(candidate Program) bool { return time.Now().Before(end) && failsAmong(candidate, nil) }, isKnown)
}
