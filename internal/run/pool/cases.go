package pool

import (
	"context"
	"sync"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/run/selection"
)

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

// Cases is [Each] over a list of cases. Those that share a build stay on one worker, and a single worker takes them
// in their order.
func Cases(
	ctx context.Context, config isolate.Config, jobs int, cases []harness.Case, visit Visit[harness.Case],
) (isolate.Ending, error) {
	jobs = min(jobs, len(cases))
	return Each(ctx, config, jobs, newQueue(cases, jobs).next, visit)
}
