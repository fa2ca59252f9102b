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

// batchSize is the number of programs that a worker process is given at once, unless the target has its own.
const batchSize = 16

// minHangLimit is the shortest time after which a request is suspected of hanging.
const minHangLimit = 2 * time.Second

// Campaign is one run of the fuzzer. It runs the random programs of consecutive seeds.
type Campaign struct {
	Target    Target
	Generator int                 // the version of the generator
	Without   []string            // the features to leave out
	Seed      uint64              // the seed of the first program
	Programs  int                 // the number of programs, or 0 to run for Duration
	Duration  time.Duration       // no batch starts after this time
	Modes     []harness.BuildMode // each program is built in every one of these modes
	Settings  harness.Settings    // the compiler's options
	Shrink    time.Duration       // the time limit for shrinking one counterexample
	// Found is called with each counterexample (a program that the driver gets wrong), never concurrently.
	Found func(Counterexample) error

	end     time.Time
	timeout time.Duration // the value of --timeout

	mu      sync.Mutex
	started int // the number of programs handed out
	summary Summary
	causes  map[string]bool // the causes of the counterexamples reported so far
	slowest time.Duration   // the longest time that a batch has taken without hanging
}

// Summary is what a campaign has covered.
type Summary struct {
	Programs int
	Checks   int64
	Coverage
	// DriverOutput is the first text that the driver printed while its results were correct, such as a simulator's
	// diagnostic.
	DriverOutput string
	Ending       isolate.Ending // how the workers exited
}

func (s *Summary) add(other Summary) {
	s.Programs += other.Programs
	s.Checks += other.Checks
	s.Skipped += other.Skipped
	// Precise is the share of the results that are known precisely enough to reveal an error.
	s.Precise.Add(other.Precise)
	s.DriverOutput = cmp.Or(s.DriverOutput, other.DriverOutput)
}

// Run runs the campaign on up to jobs workers at once. After an error, the summary covers the batches that finished.
func (c *Campaign) Run(ctx context.Context, config isolate.Config, jobs int) (Summary, error) {
	c.end, c.timeout, c.causes = time.Now().Add(c.Duration), config.Timeout, map[string]bool{}
	ending, err := pool.Each(ctx, config, jobs, c.next, c.checkBatch)
	c.summary.Ending = ending
	return c.summary, err
}

func (c *Campaign) batchSize() int {
	if target, isSYCL := c.Target.(SYCLTarget); isSYCL {
		return target.BuildSize()
	}
	return batchSize
}

// next hands out the seeds in their order. The batch has no mode yet.
func (c *Campaign) next(int) (Batch, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	b := Batch{Generator: c.Generator, Without: c.Without, First: c.Seed + uint64(c.started)}
	switch {
	case c.Programs > 0:
		b.Count = min(c.batchSize(), c.Programs-c.started)
	case c.started == 0 || time.Now().Before(c.end):
		b.Count = c.batchSize()
	}
	c.started += b.Count
	if _, isSYCL := c.Target.(SYCLTarget); isSYCL {
		b.Built = Seeds{b.First, b.Count}
	}
	return b, b.Count > 0
}

// checkBatch checks the programs of a batch in each of the campaign's build modes.
func (c *Campaign) checkBatch(ctx context.Context, w *isolate.Worker, b Batch) error {
	s := &searcher{campaign: c, client: client{c.Target, c.Settings, w}, reported: map[uint64]bool{}}
	covered := Summary{Programs: b.Count}
	for _, mode := range c.Modes {
		b.Mode = mode
		s.covered = Summary{}
		if _, err := s.search(ctx, b); err != nil {
			return err
		}
		covered.Checks += s.covered.Checks
		covered.DriverOutput = cmp.Or(covered.DriverOutput, s.covered.DriverOutput)
		// Every mode runs the same programs, so each program counts once.
		covered.Skipped = max(covered.Skipped, s.covered.Skipped)
		if s.covered.Precise.Whole > covered.Precise.Whole {
			covered.Precise = s.covered.Precise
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

// isKnown reports whether a counterexample's cause has already been reported.
func (c *Campaign) isKnown(found Counterexample) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.causes[found.Cause()]
}

// recordDuration records the time of a batch that did not hang.
func (c *Campaign) recordDuration(took time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.slowest = max(c.slowest, took)
}

// hangLimit returns the time after which a request with this many programs is suspected of hanging. A hang is confirmed
// only when the user's timeout expires.
func (c *Campaign) hangLimit(programs int) time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.slowest == 0 {
		return c.timeout
	}
	limit := minHangLimit + 2*c.slowest*time.Duration(programs+1)/time.Duration(c.batchSize())
	return min(c.timeout, limit).Round(time.Millisecond)
}
