package supervisor

import (
	"context"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"clconform/harness"
	"clconform/internal/selection"
)

// DefaultJobs is how many workers run at once unless the user says.
func DefaultJobs() int { return min(runtime.GOMAXPROCS(0), 8) }

// worthSharing is the fewest cases for which a second worker repeats a build rather than stand idle.
const worthSharing = 16

// queue hands out cases so that those with one program stay on one worker.
type queue struct {
	mu      sync.Mutex
	waiting [][]harness.Case
	held    [][]harness.Case // by worker
}

func newQueue(cases []harness.Case, jobs int) *queue {
	q := &queue{held: make([][]harness.Case, jobs)}
	if jobs == 1 { // a replayed list keeps its order
		q.held[0] = cases
		return q
	}
	q.waiting = selection.Batches(cases)
	return q
}

func (q *queue) next(worker int) (c harness.Case, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	mine := &q.held[worker]
	if len(*mine) == 0 && len(q.waiting) > 0 {
		*mine, q.waiting = q.waiting[0], q.waiting[1:]
	}
	for i := 0; len(*mine) == 0 && i < len(q.held); i++ {
		if theirs := q.held[i]; len(theirs) >= 2*worthSharing {
			q.held[i], *mine = theirs[:len(theirs)/2], theirs[len(theirs)/2:]
		}
	}
	if len(*mine) == 0 {
		return c, false
	}
	c, *mine = (*mine)[0], (*mine)[1:]
	return c, true
}

// Each calls visit for every case, on up to jobs workers at once; a single worker takes the cases in their order.
// The first error ends the others' contexts and is returned.
func Each(ctx context.Context, config Config, jobs int, cases []harness.Case, visit func(context.Context, *Worker, harness.Case) error) error {
	jobs = min(jobs, len(cases))
	q, room := newQueue(cases, jobs), newRoom(config.Timeout)
	workers, ctx := errgroup.WithContext(ctx)
	var hire func(place int)
	hire = func(place int) {
		workers.Go(func() error {
			w := NewWorker(config)
			if jobs > 1 {
				w.seat = &seat{room: room, refill: func() { hire(place) }}
			}
			defer w.seat.leave()
			defer w.Close()
			for ctx.Err() == nil && !w.seat.isVacated() {
				c, ok := q.next(place)
				if !ok {
					break
				}
				if err := visit(ctx, w, c); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	for place := range jobs {
		hire(place)
	}
	return workers.Wait()
}
