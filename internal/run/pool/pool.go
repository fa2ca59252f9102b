// Package pool holds the one loop that keeps workers busy. Runs, the self-test and fuzz campaigns all go through it.
package pool

import (
	"context"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"clconform/internal/isolate"
)

// DefaultJobs is how many workers run at once unless the user says.
func DefaultJobs() int { return min(runtime.GOMAXPROCS(0), 8) }

// Next gives the next piece of work for one of the pool's places, counted from 0, or false if there is none for it.
// It is called for different places at the same time.
type Next[Work any] func(place int) (Work, bool)

// Visit does one piece of work. It is called for different workers at the same time.
type Visit[Work any] func(context.Context, *isolate.Worker, Work) error

// Each does all the work on up to jobs workers at once, beside those that hang. The first error ends the others'
// contexts and is returned. So is how the workers have ended.
func Each[Work any](
	ctx context.Context, config isolate.Config, jobs int, next Next[Work], visit Visit[Work],
) (isolate.Ending, error) {
	var (
		mu     sync.Mutex
		ending isolate.Ending
	)
	workers, ctx := errgroup.WithContext(ctx)
	room := isolate.NewRoom(config)
	var hire func(place int)
	hire = func(place int) {
		workers.Go(func() error {
			w := isolate.NewWorker(config)
			if jobs > 1 { // whoever asks for one worker gets no second
				w = room.Seat(func() { hire(place) })
			}
			defer w.Leave()
			for ctx.Err() == nil && !w.Standing() {
				work, ok := next(place)
				if !ok {
					break
				}
				if err := visit(ctx, w, work); err != nil {
					return err
				}
			}
			own := w.End(ctx)
			mu.Lock()
			defer mu.Unlock()
			ending = ending.And(own)
			return ctx.Err()
		})
	}
	for place := range jobs {
		hire(place)
	}
	err := workers.Wait()
	return ending, err
}
