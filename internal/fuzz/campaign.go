package fuzz

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"sync"
	"time"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/run/pool"
	"clconform/reports"
)

// batchSize is the number of programs that a worker is given at once.
const batchSize = 16

// warningCount is what Clang prints for, say, a comparison that is always true.
var warningCount = regexp.MustCompile(`\d+ warnings? generated\.`)

// Campaign runs the random programs of consecutive seeds.
type Campaign struct {
	Target    Target
	Generator int                 // its version
	Seed      uint64              // of the first program
	Programs  int                 // how many, or 0 to run for Duration
	Duration  time.Duration       // after which no more batches start
	Modes     []harness.BuildMode // each program is built in each
	Settings  harness.Settings    // for the compiler
	Shrink    time.Duration       // the most to spend on one counterexample
	// Found is given each counterexample, one at a time.
	Found func(Counterexample) error

	end time.Time

	mu      sync.Mutex
	started int // programs
	summary Summary
}

// Summary is what a campaign has covered.
type Summary struct {
	Programs int
	Checks   int64
	Coverage
	// Chatter is the first thing that the driver printed while its results were right,
	// such as a simulator's diagnostic.
	Chatter string
}

func (s *Summary) add(other Summary) {
	s.Programs += other.Programs
	s.Checks += other.Checks
	s.Skipped += other.Skipped
	s.Sharp.Add(other.Sharp)
	s.Chatter = cmp.Or(s.Chatter, other.Chatter)
}

// Run runs the campaign on so many workers at once. After an error the summary covers the batches that were finished.
func (c *Campaign) Run(ctx context.Context, config isolate.Config, jobs int) (Summary, error) {
	c.end = time.Now().Add(c.Duration)
	err := pool.Each(ctx, config, jobs, c.next, c.visit)
	return c.summary, err
}

// next hands out the seeds in their order. The batch has no mode yet.
func (c *Campaign) next(int) (Batch, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	b := Batch{Generator: c.Generator, First: c.Seed + uint64(c.started)}
	switch {
	case c.Programs > 0:
		b.Count = min(batchSize, c.Programs-c.started)
	case c.started == 0 || time.Now().Before(c.end):
		b.Count = batchSize
	}
	c.started += b.Count
	return b, b.Count > 0
}

// visit checks a batch in every mode.
func (c *Campaign) visit(ctx context.Context, w *isolate.Worker, b Batch) error {
	h := hunt{campaign: c, client: client{c.Target, c.Settings, w}, named: map[uint64]bool{}}
	covered := Summary{Programs: b.Count}
	for _, b.Mode = range c.Modes {
		result, coverage, err := h.client.checkSeeds(ctx, b)
		if err != nil {
			return err
		}
		covered.Checks += result.Checks
		// Every mode has the same programs, which count once.
		covered.Skipped = max(covered.Skipped, coverage.Skipped)
		if coverage.Sharp.Whole > 0 {
			covered.Sharp = coverage.Sharp
		}
		if !result.Status.Faulty() {
			printed := warningCount.ReplaceAllString(w.Printed(), "")
			covered.Chatter = cmp.Or(covered.Chatter, strings.TrimSpace(printed))
			continue
		}
		if err := h.split(ctx, b, result); err != nil {
			return err
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.summary.add(covered)
	return nil
}

func (c *Campaign) report(found Counterexample) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.Found(found)
}

// hunt looks for the counterexamples in one batch.
type hunt struct {
	campaign *Campaign
	client   client
	named    map[uint64]bool // a seed that is wrong in one mode is not shrunk again for the next
}

// split halves a batch that has failed until it names the programs at fault.
func (h hunt) split(ctx context.Context, b Batch, failure reports.Result) error {
	found := Counterexample{Batch: b, Result: failure, Symptom: h.campaign.Target.Symptom(failure)}
	if b.Count == 1 {
		return h.name(ctx, found)
	}
	repeated := false
	for _, half := range b.halves() {
		result, _, err := h.client.checkSeeds(ctx, half)
		if err != nil {
			return err
		}
		if !result.Status.Faulty() {
			continue
		}
		repeated = true
		if err := h.split(ctx, half, result); err != nil {
			return err
		}
	}
	if repeated {
		return nil
	}
	return h.campaign.report(found)
}

// name shrinks and reports the program of one seed.
func (h hunt) name(ctx context.Context, found Counterexample) error {
	seed := found.Batch.First
	if h.named[seed] {
		return nil
	}
	h.named[seed] = true
	survey, err := h.client.survey(ctx)
	if err != nil {
		return err
	}
	found.Program, err = h.campaign.Target.Generate(survey, found.Batch.Generator, seed)
	if err != nil {
		return err
	}
	if err := h.shrink(ctx, &found); err != nil {
		return err
	}
	return h.campaign.report(found)
}

// shrink keeps to candidates that fail in the same way, so that one fault does not turn into another.
func (h hunt) shrink(ctx context.Context, found *Counterexample) (err error) {
	end := time.Now().Add(h.campaign.Shrink)
	found.Program = found.Program.Shrink(func(candidate Program) bool {
		if err != nil || !time.Now().Before(end) {
			return false
		}
		var result reports.Result
		result, err = h.client.check(ctx, candidate, found.Batch.Mode)
		if err != nil || !result.Status.Faulty() || h.campaign.Target.Symptom(result) != found.Symptom {
			return false
		}
		found.Result = result
		return true
	})
	return err
}
