package fuzz

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"clconform/harness"
	"clconform/internal/launch"
	"clconform/reports"
)

// batchSize is the number of programs that share a build.
const batchSize = 16

// warningCount is what Clang prints for, say, a comparison that is always true.
var warningCount = regexp.MustCompile(`\d+ warnings? generated\.`)

// Worker runs cases in a process of its own, so that a crash is only an outcome.
type Worker interface {
	Run(context.Context, harness.Case, harness.Settings) (harness.Outcome, error)
	Printed() string
}

// Campaign runs the random programs of consecutive seeds.
type Campaign struct {
	Seed     uint64              // of the first program
	Programs int                 // how many, or 0 to run for Duration
	Duration time.Duration       // after which no more batches start
	Modes    []harness.BuildMode // each program is built in each
	Shrink   time.Duration       // the most to spend on one finding
	// Found is given each finding, one at a time.
	Found func(Finding) error

	mu      sync.Mutex
	started int
	summary Summary
}

// Summary is what a campaign has covered.
type Summary struct {
	Programs int
	Skipped  int // of those, because the device has no room for them
	Checks   int64
	Bite     Bite
	// Chatter is the first thing that the driver printed while its results were right,
	// such as a simulator's diagnostic.
	Chatter string
}

// Run keeps the workers busy until the campaign is over. After an error the summary
// covers the batches that were finished.
func (c *Campaign) Run(ctx context.Context, workers ...Worker) (Summary, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	end := time.Now().Add(c.Duration)
	var group sync.WaitGroup
	for _, w := range workers {
		group.Go(func() {
			for first, count := c.next(end); count > 0 && ctx.Err() == nil; first, count = c.next(end) {
				if err := c.batch(ctx, w, first, count); err != nil {
					cancel(err)
				}
			}
		})
	}
	group.Wait()
	return c.summary, context.Cause(ctx)
}

func (c *Campaign) next(end time.Time) (first uint64, count int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	first, count = c.Seed+uint64(c.started), min(batchSize, c.Programs-c.started)
	if c.Programs == 0 && (c.started == 0 || time.Now().Before(end)) {
		count = batchSize
	}
	c.started += max(count, 0)
	return first, count
}

// ask sends a request. A fault of our own is an error.
func ask(ctx context.Context, w Worker, r request) (reports.Result, reply, error) {
	var answer reply
	input, err := json.Marshal(r)
	if err != nil {
		return reports.Result{}, answer, err
	}
	outcome, err := w.Run(ctx, harness.Case{Name: Served.Name, Rule: Served.Rule}, harness.Settings{Input: input})
	replied := slices.IndexFunc(outcome.Files, func(f harness.File) bool { return f.Name == replyFile })
	switch status := outcome.Result.Status; {
	case err != nil:
	case status == reports.Error:
		err = errors.New(outcome.Result.Message)
	case status == reports.Skip:
		answer.Skipped = r.Count
	case replied >= 0:
		err = json.Unmarshal(outcome.Files[replied].Content, &answer)
	}
	return outcome.Result, answer, err
}

// Replay checks one saved program.
func Replay(ctx context.Context, w Worker, j launch.Job, m harness.BuildMode) (reports.Result, error) {
	result, _, err := ask(ctx, w, request{Job: &j, Mode: m})
	return result, err
}

func (c *Campaign) batch(ctx context.Context, w Worker, first uint64, count int) error {
	var total Summary
	known := map[uint64]bool{} // a program that is wrong in one build is not shrunk again for the next
	for _, m := range c.Modes {
		r := request{First: first, Count: count, Mode: m}
		result, answer, err := ask(ctx, w, r)
		if err == nil && result.Status.Faulty() {
			err = c.split(ctx, w, r, result, known)
		} else if total.Chatter == "" {
			total.Chatter = strings.TrimSpace(warningCount.ReplaceAllString(w.Printed(), ""))
		}
		if err != nil {
			return err
		}
		total.Skipped = max(total.Skipped, answer.Skipped)
		if total.Checks += result.Checks; answer.Bite.Floats > 0 {
			total.Bite = answer.Bite
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	s := &c.summary
	s.Programs, s.Skipped, s.Checks = s.Programs+count, s.Skipped+total.Skipped, s.Checks+total.Checks
	s.Bite = Bite{s.Bite.Floats + total.Bite.Floats, s.Bite.Sharp + total.Bite.Sharp}
	if s.Chatter == "" {
		s.Chatter = total.Chatter
	}
	return nil
}

// split halves a request that has failed until it names the programs at fault.
func (c *Campaign) split(ctx context.Context, w Worker, r request, failure reports.Result, known map[uint64]bool) error {
	f := Finding{Seed: r.First, Programs: r.Count, Mode: r.Mode, Result: failure}
	if r.Count == 1 {
		if known[r.First] {
			return nil
		}
		known[r.First] = true
		if err := c.shrink(ctx, w, &f); err != nil {
			return err
		}
		return c.report(f)
	}
	low, high, repeated := r, r, false
	low.Count = r.Count / 2
	high.First, high.Count = r.First+uint64(low.Count), r.Count-low.Count
	for _, half := range []request{low, high} {
		result, _, err := ask(ctx, w, half)
		if err == nil && result.Status.Faulty() {
			repeated, err = true, c.split(ctx, w, half, result, known)
		}
		if err != nil {
			return err
		}
	}
	if repeated {
		return nil
	}
	return c.report(f)
}

func (c *Campaign) report(f Finding) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.Found(f)
}

// shrink keeps to candidates that fail in the same way, so that one fault does not turn into another.
func (c *Campaign) shrink(ctx context.Context, w Worker, f *Finding) error {
	result, answer, err := ask(ctx, w, request{})
	if err == nil && result.Status != reports.Pass {
		err = fmt.Errorf("the driver cannot be queried: %s", result.Message)
	}
	if err != nil {
		return err
	}
	job, _, err := Generate(answer.Target, f.Seed, Size)
	if err != nil {
		return err
	}
	end, kind := time.Now().Add(c.Shrink), symptom(f.Result)
	f.Job = Shrink(answer.Target.Model, job, func(j launch.Job) bool {
		if err != nil || !time.Now().Before(end) {
			return false
		}
		result, err = Replay(ctx, w, j, f.Mode)
		if err != nil || !result.Status.Faulty() || symptom(result) != kind {
			return false
		}
		f.Result = result
		return true
	})
	return err
}

// symptom is a failure's cause without the type of the value, which shrinking may change.
func symptom(r reports.Result) string {
	if strings.HasPrefix(r.Cause, "wrong ") || r.Cause == launch.StrayStore {
		return "wrong result"
	}
	return r.Cause
}
