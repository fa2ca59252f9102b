package fuzz

import (
	"context"
	"regexp"
	"strings"
	"time"

	"clconform/reports"
)

// warningCount matches the line that Clang prints after harmless warnings, such as a comparison that is always true.
var warningCount = regexp.MustCompile(`\d+ warnings? generated\.`)

// searcher looks for the programs that the driver gets wrong (counterexamples) in one batch of consecutive seeds.
type searcher struct {
	campaign    *Campaign
	client      client
	reported    map[uint64]bool // the seeds already reported, so that the next mode does not shrink them again
	covered     Summary         // what has been checked so far
	fullTimeout bool            // a suspected hang was only slow, so the user's timeout applies
}

// setTimeout sets the worker's time limit for a request with this many programs.
func (s *searcher) setTimeout(programs int) {
	limit := s.campaign.timeout
	if !s.fullTimeout {
		limit = s.campaign.hangLimit(programs)
	}
	s.client.worker.SetTimeout(limit)
}

// search checks a batch and reports its counterexamples. It returns whether there were any.
func (s *searcher) search(ctx context.Context, b Batch) (faulty bool, err error) {
	if b.Count == 0 {
		return false, nil
	}
	s.setTimeout(b.Count)
	began := time.Now()
	a, err := s.client.checkSeeds(ctx, b)
	if err != nil {
		return false, err
	}
	if !a.Status.Faulty() {
		// Scale the time to that of a full batch. A small batch counts as half of one, so that it is at most doubled.
		full := s.campaign.batchSize()
		s.campaign.recordDuration(time.Since(began) * time.Duration(full) / time.Duration(max(b.Count, full/2)))
		printed := warningCount.ReplaceAllString(s.client.worker.Printed(), "")
		s.covered.add(Summary{Checks: a.Checks, Coverage: a.Coverage, DriverOutput: strings.TrimSpace(printed)})
		return false, nil
	}
	found := Counterexample{Batch: b, Result: a.Result, Symptom: s.campaign.Target.Symptom(a.Result)}
	if b.Count == 1 {
		return s.shrinkAndReport(ctx, found)
	}
	return s.findInBatch(ctx, found, a)
}

// findInBatch finds the programs that made a batch fail. It first tries the program that the failure names. If that one
// passes, it searches each half of the batch.
func (s *searcher) findInBatch(ctx context.Context, found Counterexample, a answer) (faulty bool, err error) {
	b, at := found.Batch, found.Batch.position(a.subcase)
	parts := []Batch{b.part(0, b.Count/2), b.part(b.Count/2, b.Count)}
	if at >= 0 {
		faulty, err = s.searchRepeatedly(ctx, b.part(at, at+1))
		if err != nil {
			return false, err
		}
	}
	if faulty { // the programs before it passed
		s.covered.Checks += a.Checks
		parts = []Batch{b.part(at+1, b.Count)}
	}
	for _, part := range parts {
		again, err := s.search(ctx, part)
		if err != nil {
			return false, err
		}
		faulty = faulty || again
	}
	switch {
	case faulty:
		return true, nil
	case found.Result.Status == reports.Timeout && !s.fullTimeout:
		return s.searchWithFullTimeout(ctx, b)
	}
	if reruns := s.campaign.Target.Reruns(); at >= 0 && reruns > 0 {
		found.Batch, found.Frequency = b.part(at, at+1), Frequency{Runs: 1 + reruns}
	}
	return true, s.campaign.report(found)
}

// searchRepeatedly repeats a search until it finds a fault or has used all the target's reruns.
func (s *searcher) searchRepeatedly(ctx context.Context, b Batch) (faulty bool, err error) {
	covered := s.covered
	for run := 0; run <= s.campaign.Target.Reruns() && !faulty && err == nil; run++ {
		faulty, err = s.search(ctx, b)
		s.covered = covered
	}
	return faulty, err
}

func (s *searcher) searchWithFullTimeout(ctx context.Context, b Batch) (faulty bool, err error) {
	s.fullTimeout = true
	defer func() { s.fullTimeout = false }()
	return s.search(ctx, b)
}

// shrinkAndReport shrinks and reports the program of one seed.
func (s *searcher) shrinkAndReport(ctx context.Context, found Counterexample) (faulty bool, err error) {
	seed := found.Batch.First
	if s.reported[seed] {
		return true, nil
	}
	s.client.worker.SetTimeout(s.campaign.timeout)
	survey, err := s.client.survey(ctx) // the device's answers that the generator needs
	if err != nil {
		return false, err
	}
	found.Program, err = s.campaign.Target.Generate(survey, found.Batch)
	if err != nil {
		return false, err
	}
	if err := s.shrink(ctx, &found); err != nil {
		return false, err
	}
	if found.Result.Status == reports.Timeout && !s.fullTimeout && !s.campaign.isKnown(found) {
		s.client.worker.SetTimeout(s.campaign.timeout)
		hangs, err := s.reproduces(&found, func() (reports.Result, error) {
			return s.client.check(ctx, found.Program, found.Batch.Mode)
		})
		if err != nil {
			return false, err
		}
		if !hangs {
			return s.searchWithFullTimeout(ctx, found.Batch)
		}
	}
	s.reported[seed] = true
	return true, s.campaign.report(found)
}

// shrink accepts only candidates that fail in the same way, so that one fault does not turn into another.
func (s *searcher) shrink(ctx context.Context, found *Counterexample) (err error) {
	end := time.Now().Add(s.campaign.Shrink)
	s.setTimeout(1)
	if err := s.measureFrequency(ctx, found); err != nil {
		return err
	}
	fails := func(check func() (reports.Result, error)) (shown bool) {
		if err == nil {
			shown, err = s.reproduces(found, check)
		}
		return shown
	}
	isKnown := func(p Program) bool { return s.campaign.isKnown(Counterexample{Program: p, Symptom: found.Symptom}) }
	// Each call of fails may set err.
	found.Program = s.client.shrink(ctx, found.Program, found.Batch.Mode, end, fails, isKnown)
	if err != nil {
		return err
	}
	return s.measureFrequency(ctx, found)
}

// reproduces reports whether a check shows the counterexample's symptom, in as many runs as that is likely to need. If
// so, it stores the result in the counterexample.
func (s *searcher) reproduces(found *Counterexample, check func() (reports.Result, error)) (bool, error) {
	for range found.Frequency.likelyRuns() {
		result, err := check()
		if err != nil {
			return false, err
		}
		if result.Status.Faulty() && s.campaign.Target.Symptom(result) == found.Symptom {
			found.Result = result
			return true, nil
		}
	}
	return false, nil
}

func (s *searcher) measureFrequency(ctx context.Context, found *Counterexample) (err error) {
	_, found.Frequency, err = s.client.rerun(ctx, found.Program, found.Batch.Mode, s.campaign.Target.Reruns())
	return err
}
