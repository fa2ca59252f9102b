// Package pool distributes work among worker processes. Runs, the self-test and the fuzzer all use it.
package pool

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"clconform/internal/isolate"
)

// DefaultJobs returns the default number of workers that run at once.
func DefaultJobs() int { return JobsFor(isolate.Target{}) }

// JobsFor is [DefaultJobs] for the machine of a device.
func JobsFor(device isolate.Target) int { return min(device.Cores(), 8) }

// Next returns the next piece of work for a slot of the pool, or false if there is none. Slots count from 0. It is
// called concurrently for different slots.
type Next[Work any] func(slot int) (Work, bool)

// Visit does one piece of work. It is called concurrently for different workers.
type Visit[Work any] func(context.Context, *isolate.Worker, Work) error

// Each does all the work on up to jobs workers at once. If a worker blocks in a driver call, Each starts another and
// lets the first run until its timeout. The first error cancels the other workers. Each returns that error, and how the
// workers exited.
func Each[Work any](
	ctx context.Context, config isolate.Config, jobs int, next Next[Work], visit Visit[Work],
) (isolate.Ending, error) {
	var (
		mu     sync.Mutex
		ending isolate.Ending
	)
	workers, ctx := errgroup.WithContext(ctx)
	slots := isolate.NewPool(config)
	var start func(slot int)
	start = func(slot int) {
		workers.Go(func() error {
			w := isolate.NewWorker(config)
			if jobs > 1 { // with -j 1, a second worker never starts
				w = slots.NewWorker(func() { start(slot) })
			}
			defer w.LeavePool()
			for ctx.Err() == nil && !w.Replaced() {
				work, ok := next(slot)
				if !ok {
					break
				}
				if err := visit(ctx, w, work); err != nil {
					return err
				}
			}
			ownEnding := w.End(ctx)
			mu.Lock()
			defer mu.Unlock()
			ending = ending.And(ownEnding)
			return ctx.Err()
		})
	}
	for slot := range jobs {
		start(slot)
	}
	err := workers.Wait()
	return ending, err
}
