package isolate

import (
	"context"
	"errors"
	"time"

	"clconform/harness"
	"clconform/internal/isolate/worker"
	"clconform/reports"
)

// unjudgedEnd is the time that a process has to end in, if nothing depends on how it does.
const unjudgedEnd = 2 * time.Second

var exitRule = harness.API("Contexts")

// BadEnd is a worker that crashed, hung or gave a bad status when it was asked to end.
type BadEnd struct {
	Result reports.Result
	// Sound lists the cases that it had run without a fault, in order.
	Sound []harness.Case
	// AfterFault is set if it had also run one with a fault, which may have damaged its memory.
	AfterFault bool
}

// End lets the child process end as an application does, so that the driver's exit handlers run. It gives the first bad
// end among the worker's processes since the last call, or nil. The worker can still be used.
func (w *Worker) End(ctx context.Context) *BadEnd {
	w.end(ctx, !w.isTwin)
	bad := w.badEnd
	w.badEnd = nil
	return bad
}

func (w *Worker) end(ctx context.Context, judged bool) {
	defer w.Close()
	if w.process == nil || ctx.Err() != nil {
		return
	}
	allowed, began := limit{timeout: w.config.Timeout, share: w.share}, time.Now()
	if !judged || w.badEnd != nil {
		judged, allowed.timeout = false, min(unjudgedEnd, allowed.timeout)
	}
	err := exchange(ctx, w.process, worker.Job{End: true}, new(harness.Outcome), allowed)
	if d, died := errors.AsType[*death](err); judged && died && d.status != reports.Pass {
		result := w.resultOf(d, harness.Case{Name: reports.ExitName, Rule: exitRule}, began)
		result.Extra = true
		w.badEnd = &BadEnd{Result: result, Sound: w.sound, AfterFault: len(w.sound) < len(w.history)}
	}
}

// Close kills the child process. The worker can still be used.
func (w *Worker) Close() {
	if w.process != nil {
		w.process.stop()
		w.process = nil
	}
}
