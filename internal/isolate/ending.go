package isolate

import (
	"cmp"
	"context"
	"errors"
	"time"

	"clconform/harness"
	"clconform/internal/isolate/remote"
	"clconform/internal/isolate/worker"
	"clconform/reports"
)

// A worker is a child process that runs a driver. This file lets it exit as an application does. The exit is "judged"
// if a crash, a hang or a bad status in it counts as a fault of the driver.

// uncheckedExitTimeout is the timeout for the exit of a process, if that exit is not judged.
const uncheckedExitTimeout = 2 * time.Second

var exitRule = harness.API("Contexts")

// Ending tells how some workers have exited.
type Ending struct {
	Judged bool    // false if every process has died in a case, or may have been damaged by one
	Bad    *BadEnd // the first worker that ended badly, if any
}

// And adds another worker's ending.
func (e Ending) And(other Ending) Ending {
	return Ending{Judged: e.Judged || other.Judged, Bad: cmp.Or(e.Bad, other.Bad)}
}

// BadEnd is a worker that crashed, hung or gave a bad status when it was asked to end.
type BadEnd struct {
	Result reports.Result
	// Faultless lists the cases that it had run without a fault, in order.
	Faultless []harness.Case
}

// End lets the child process end as an application does, so that the driver's exit handlers run. It tells how the
// worker's processes have ended so far. The worker can still be used.
func (w *Worker) End(ctx context.Context) Ending {
	w.end(ctx, !w.isRetry)
	return Ending{Judged: w.endJudged, Bad: w.badEnd}
}

func (w *Worker) end(ctx context.Context, judged bool) {
	defer w.Close()
	if w.process == nil || ctx.Err() != nil || len(w.process.ahead) > 0 {
		return
	}
	allowed, began := limit{timeout: w.config.Timeout}, time.Now()
	if !judged || w.badEnd != nil {
		judged, allowed.timeout = false, min(uncheckedExitTimeout, allowed.timeout)
	}
	w.process.Output().Reset()
	err := exchange(ctx, w.process, worker.Job{End: true}, new(worker.Reply), allowed)
	w.endJudged = w.endJudged || judged && !errors.Is(err, remote.ErrLost)
	if d, died := errors.AsType[*death](err); judged && died && d.status != reports.Pass {
		result := w.resultOf(d, harness.Case{Name: reports.ExitName, Rule: exitRule}, began)
		result.Extra = true
		w.badEnd = &BadEnd{Result: result, Faultless: w.faultless}
	}
}

// Close kills the child process. The worker can still be used.
func (w *Worker) Close() {
	if w.process != nil {
		w.process.Close()
		w.process = nil
	}
}
