package pool

import (
	"context"
	"slices"
	"sync"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/run/selection"
)

// minCasesToMove is the fewest cases that an idle worker takes from a busy one. For fewer, repeating the build costs
// more than it saves.
const minCasesToMove = 16

// queue hands out cases so that those with one program stay on one worker.
//
// Each worker begins in its own part of the list. The cases that keep the host's cores busy with builds then run beside
// those that wait for the driver, which may make only one context at a time.
type queue struct {
	mu       sync.Mutex
	waiting  [][]program      // for each worker, the programs that it will take next
	assigned [][]harness.Case // the cases assigned to each worker
}

// program is the cases that share a build.
type program = []harness.Case

func newQueue(cases []harness.Case, jobs int) *queue {
	q := &queue{waiting: make([][]program, jobs), assigned: make([][]harness.Case, jobs)}
	if jobs == 1 { // a replayed list keeps its order
		q.assigned[0] = cases
		return q
	}
	programs := selection.ByProgram(cases)
	for worker := range jobs {
		q.waiting[worker] = programs[worker*len(programs)/jobs : (worker+1)*len(programs)/jobs]
	}
	return q
}

// assignProgram gives a worker its next program, and tells whether one was left. A worker that has finished its part
// takes the second half of the longest part.
func (q *queue) assignProgram(worker int) bool {
	if len(q.waiting[worker]) == 0 {
		longest := 0
		for other, programs := range q.waiting {
			if len(programs) > len(q.waiting[longest]) {
				longest = other
			}
		}
		theirs := q.waiting[longest]
		if len(theirs) == 0 {
			return false
		}
		q.waiting[longest], q.waiting[worker] = theirs[:len(theirs)/2], theirs[len(theirs)/2:]
	}
	q.assigned[worker] = slices.Concat(q.assigned[worker], q.waiting[worker][0])
	q.waiting[worker] = q.waiting[worker][1:]
	return true
}

func (q *queue) next(worker int) (c harness.Case, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	mine := &q.assigned[worker]
	if len(*mine) == 0 {
		q.assignProgram(worker)
	}
	// If no program is waiting, take half of another worker's cases.
	for i := 0; len(*mine) == 0 && i < len(q.assigned); i++ {
		if theirs := q.assigned[i]; len(theirs) >= 2*minCasesToMove {
			q.assigned[i], *mine = theirs[:len(theirs)/2], theirs[len(theirs)/2:]
		}
	}
	if len(*mine) == 0 {
		return c, false
	}
	c, *mine = (*mine)[0], (*mine)[1:]
	return c, true
}

// upcoming gives the cases that next will give a worker. They are too few for another worker to take.
func (q *queue) upcoming(worker int) []harness.Case {
	const count = min(isolate.MaxAhead, minCasesToMove)
	q.mu.Lock()
	defer q.mu.Unlock()
	mine := &q.assigned[worker]
	for len(*mine) < count {
		if !q.assignProgram(worker) {
			break
		}
	}
	return (*mine)[:min(len(*mine), count)]
}

// Cases calls [Each] for a list of cases. Cases that share a build stay on one worker. A single worker runs the cases
// in their order.
func Cases(
	ctx context.Context, config isolate.Config, jobs int, cases []harness.Case, visit Visit[harness.Case],
) (isolate.Ending, error) {
	jobs = min(jobs, len(cases))
	q := newQueue(cases, jobs)
	if config.Device.Remote == nil {
		return Each(ctx, config, jobs, q.next, visit)
	}
	next := func(worker int) ([]harness.Case, bool) {
		c, ok := q.next(worker)
		return append([]harness.Case{c}, q.upcoming(worker)...), ok
	}
	return Each(ctx, config, jobs, next, func(ctx context.Context, w *isolate.Worker, cases []harness.Case) error {
		w.Upcoming = cases[1:]
		return visit(ctx, w, cases[0])
	})
}
