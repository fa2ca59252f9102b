package fuzz

import (
	"context"
	"regexp"
	"strings"
	"time"

	"clconform/reports"
)

// warningCount is what Clang prints for, say, a comparison that is always true.
var warningCount = regexp.MustCompile(`\d+ warnings? generated\.`)

// hunt looks for the counterexamples in one batch.
type hunt struct {
	campaign *Campaign
	client   client
	named    map[uint64]bool // a seed that is wrong in one mode is not shrunk again for the next
	covered  Summary
	patient  bool // a suspected hang has turned out to be slow, so only the user's limit holds
}

func (h *hunt) allow(programs int) {
	limit := h.campaign.timeout
	if !h.patient {
		limit = h.campaign.patience(programs)
	}
	h.client.worker.SetTimeout(limit)
}

// search checks a batch, reports what is wrong in it, and tells whether anything was.
func (h *hunt) search(ctx context.Context, b Batch) (faulty bool, err error) {
	if b.Count == 0 {
		return false, nil
	}
	h.allow(b.Count)
	began := time.Now()
	a, err := h.client.checkSeeds(ctx, b)
	if err != nil {
		return false, err
	}
	if !a.Status.Faulty() {
		h.campaign.heard(time.Since(began) * batchSize / time.Duration(max(b.Count, batchSize/2)))
		printed := warningCount.ReplaceAllString(h.client.worker.Printed(), "")
		h.covered.add(Summary{Checks: a.Checks, Coverage: a.Coverage, Chatter: strings.TrimSpace(printed)})
		return false, nil
	}
	found := Counterexample{Batch: b, Result: a.Result, Symptom: h.campaign.Target.Symptom(a.Result)}
	if b.Count == 1 {
		return h.name(ctx, found)
	}
	return h.narrow(ctx, found, a)
}

// narrow looks for the program that a batch has failed in: first the one that it names, and else by halves.
func (h *hunt) narrow(ctx context.Context, found Counterexample, a answer) (faulty bool, err error) {
	b, at := found.Batch, found.Batch.position(a.subcase)
	parts := []Batch{b.part(0, b.Count/2), b.part(b.Count/2, b.Count)}
	if at >= 0 {
		if faulty, err = h.insist(ctx, b.part(at, at+1)); err != nil {
			return false, err
		}
	}
	if faulty { // those before it have passed
		h.covered.Checks += a.Checks
		parts = []Batch{b.part(at+1, b.Count)}
	}
	for _, part := range parts {
		again, err := h.search(ctx, part)
		if err != nil {
			return false, err
		}
		faulty = faulty || again
	}
	switch {
	case faulty:
		return true, nil
	case found.Result.Status == reports.Timeout && !h.patient:
		return h.searchPatiently(ctx, b)
	}
	if reruns := h.campaign.Target.Reruns(); at >= 0 && reruns > 0 {
		found.Batch, found.Showed = b.part(at, at+1), Frequency{Runs: 1 + reruns}
	}
	return true, h.campaign.report(found)
}

// insist searches until a fault shows, or the target's reruns are spent.
func (h *hunt) insist(ctx context.Context, b Batch) (faulty bool, err error) {
	covered := h.covered
	for run := 0; run <= h.campaign.Target.Reruns() && !faulty && err == nil; run++ {
		faulty, err = h.search(ctx, b)
		h.covered = covered
	}
	return faulty, err
}

func (h *hunt) searchPatiently(ctx context.Context, b Batch) (faulty bool, err error) {
	h.patient = true
	defer func() { h.patient = false }()
	return h.search(ctx, b)
}

// name shrinks and reports the program of one seed.
func (h *hunt) name(ctx context.Context, found Counterexample) (faulty bool, err error) {
	seed := found.Batch.First
	if h.named[seed] {
		return true, nil
	}
	h.client.worker.SetTimeout(h.campaign.timeout)
	survey, err := h.client.survey(ctx)
	if err != nil {
		return false, err
	}
	if found.Program, err = h.campaign.Target.Generate(survey, found.Batch); err != nil {
		return false, err
	}
	if err := h.shrink(ctx, &found); err != nil {
		return false, err
	}
	if found.Result.Status == reports.Timeout && !h.patient && !h.campaign.knows(found) {
		h.client.worker.SetTimeout(h.campaign.timeout)
		hangs, err := h.shows(ctx, &found, found.Program)
		if err != nil {
			return false, err
		}
		if !hangs {
			return h.searchPatiently(ctx, found.Batch)
		}
	}
	h.named[seed] = true
	return true, h.campaign.report(found)
}

// shrink keeps to candidates that fail in the same way, so that one fault does not turn into another.
func (h *hunt) shrink(ctx context.Context, found *Counterexample) (err error) {
	end := time.Now().Add(h.campaign.Shrink)
	h.allow(1)
	if err := h.count(ctx, found); err != nil {
		return err
	}
	fails := func(candidate Program) (shown bool) {
		if err == nil && time.Now().Before(end) {
			shown, err = h.shows(ctx, found, candidate)
		}
		return shown
	}
	isKnown := func(p Program) bool { return h.campaign.knows(Counterexample{Program: p, Symptom: found.Symptom}) }
	if found.Program = found.Program.Shrink(fails, isKnown); err != nil {
		return err
	}
	return h.count(ctx, found)
}

// shows tells whether a program has found's symptom, in as many runs as that is likely to take. If so, found takes the
// result.
func (h *hunt) shows(ctx context.Context, found *Counterexample, p Program) (bool, error) {
	for range found.Showed.likelyRuns() {
		result, err := h.client.check(ctx, p, found.Batch.Mode)
		if err != nil {
			return false, err
		}
		if result.Status.Faulty() && h.campaign.Target.Symptom(result) == found.Symptom {
			found.Result = result
			return true, nil
		}
	}
	return false, nil
}

func (h *hunt) count(ctx context.Context, found *Counterexample) (err error) {
	_, found.Showed, err = h.client.rerun(ctx, found.Program, found.Batch.Mode, h.campaign.Target.Reruns())
	return err
}
