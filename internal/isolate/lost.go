package isolate

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"clconform/harness"
	"clconform/internal/isolate/remote"
	"clconform/reports"
)

// A remote target may be lost because of a case, of another worker's case, or of the network. So each case that was
// running is tried again with no other beside it. Only a case in which the target is lost again is blamed.

// LostTarget is the cause of such a case.
const LostTarget = "the target was lost twice while this case was running"

// maxLostStarts is how often a target may be lost in a row while a worker starts.
const maxLostStarts = 3

// retries lets a second try have a target to itself. It is nil for this machine.
type retries struct {
	target  sync.RWMutex
	pending atomic.Int32
}

func (r *retries) arePending() bool { return r != nil && r.pending.Load() > 0 }

// try runs a case in the worker's process. The death is nil unless the case has crashed or hung.
func (w *Worker) try(
	ctx context.Context, c harness.Case, settings harness.Settings, allowed limit,
) (harness.Outcome, *death, error) {
	r := w.config.Device.retries
	if r == nil {
		return w.tryOnce(ctx, c, settings, allowed, nil)
	}
	lostAgain := &death{status: reports.Crash, cause: LostTarget}
	if w.config.Record != "" { // a record holds one try, of a case that has failed before
		lostAgain.note = "The record has the calls that reached the host in time, and may lack the last ones."
		return w.tryOnce(ctx, c, settings, allowed, lostAgain)
	}
	r.target.RLock()
	outcome, d, err := w.tryOnce(ctx, c, settings, allowed, nil)
	r.target.RUnlock()
	if !errors.Is(err, remote.ErrLost) {
		return outcome, d, err
	}
	// The target may have been lost in a job that was sent ahead. Those now go one by one, to show which it is.
	w.cautious = 1 + MaxAhead
	r.pending.Add(1)
	defer r.pending.Add(-1)
	r.target.Lock()
	defer r.target.Unlock()
	outcome, d, err = w.tryOnce(ctx, c, settings, allowed, lostAgain)
	if d == lostAgain {
		outcome.Result.SecondTry = outcome.Result.Status
	}
	return outcome, d, err
}
