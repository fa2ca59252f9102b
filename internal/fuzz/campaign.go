package fuzz

import (
	"cmp"
	"context"
	"sync"
	"time"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/run/pool"
)

// batchSize is the number of programs that a worker is given at once.
const batchSize = 16

// leastPatience is the time that any request has before it is suspected of hanging.
const leastPatience = 2 * time.Second

// Campaign runs the random programs of consecutive seeds.
type Campaign struct {
	Target    Target
	Generator int                 // its version
	Without   []string            // the features to leave out
	Seed      uint64              // of the first program
	Programs  int                 // how many, or 0 to run for Duration
	Duration  time.Duration       // after which no more batches start
	Modes     []harness.BuildMode // each program is built in each
	Settings  harness.Settings    // for the compiler
	Shrink    time.Duration       // the most to spend on one counterexample
	// Found is given each counterexample, one at a time.
	Found func(Counterexample) error

	end     time.Time
	timeout time.Duration // the user's

	mu      sync.Mutex
	started int // programs
	summary Summary
	causes  map[string]bool
	slowest time.Duration // of the answers so far
}

// Summary is what a campaign has covered.
type Summary struct {
	Programs int
	Checks   int64
	Coverage
	// Chatter is the first thing that the driver printed while its results were right,
	// such as a simulator's diagnostic.
	Chatter string
	Ending  isolate.Ending // of the workers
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
	c.end, c.timeout, c.causes = time.Now().Add(c.Duration), config.Timeout, map[string]bool{}
	ending, err := pool.Each(ctx, config, jobs, c.next, c.visit)
	c.summary.Ending = ending
	return c.summary, err
}

// next hands out the seeds in their order. The batch has no mode yet.
func (c *Campaign) next(int) (Batch, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	b := Batch{Generator: c.Generator, Without: c.Without, First: c.Seed + uint64(c.started)}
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
	h := &hunt{campaign: c, client: client{c.Target, c.Settings, w}, named: map[uint64]bool{}}
	covered := Summary{Programs: b.Count}
	for _, b.Mode = range c.Modes {
		h.covered = Summary{}
		if _, err := h.search(ctx, b); err != nil {
			return err
		}
		covered.Checks += h.covered.Checks
		covered.Chatter = cmp.Or(covered.Chatter, h.covered.Chatter)
		// Every mode has the same programs, which count once.
		covered.Skipped = max(covered.Skipped, h.covered.Skipped)
		if h.covered.Sharp.Whole > covered.Sharp.Whole {
			covered.Sharp = h.covered.Sharp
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
	c.causes[found.Cause()] = true
	return c.Found(found)
}

// knows tells whether a counterexample's cause has been reported.
func (c *Campaign) knows(found Counterexample) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.causes[found.Cause()]
}

// heard notes how long a batch took that did not hang.
func (c *Campaign) heard(took time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.slowest = max(c.slowest, took)
}

// patience is the time after which so many programs are suspected of hanging. Only the user's limit confirms that.
func (c *Campaign) patience(programs int) time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.slowest == 0 {
		return c.timeout
	}
	return min(c.timeout, leastPatience+2*c.slowest*time.Duration(programs+1)/batchSize).Round(time.Millisecond)
}
