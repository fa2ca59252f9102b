package run

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/text/pattern"
	"clconform/internal/text/plain"
	"clconform/reports"
)

// These limit the retries in a new worker, which takes about a second to start and must build the program again.
const (
	maxRetriesPerDevice = 20
	maxRetriesPerCause  = 3
)

// budget counts the retries that were made in new workers.
type budget struct {
	spent   int // the cost of the retries so far; see maxRetriesPerDevice
	byCause map[string]int
}

// cost weighs a fault by how long it takes to observe.
func cost(status reports.Status) int {
	if status == reports.Timeout {
		return 4
	}
	return 1
}

func causeOf(result reports.Result) string { return cmp.Or(result.Cause, pattern.Group(result.Name)) }

// spendRetry takes one retry in a new worker from the budget. It returns false if none is left.
func (r *Runner) spendRetry(result reports.Result) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	b := &r.budget
	if b.byCause == nil {
		b.byCause = map[string]int{}
	}
	if b.spent >= maxRetriesPerDevice || b.byCause[causeOf(result)] >= maxRetriesPerCause {
		return false
	}
	b.spent += cost(result.Status)
	b.byCause[causeOf(result)]++
	return true
}

// refundRetry returns a retry to the budget of a cause that did not repeat. Such a cause is worth more retries.
func (r *Runner) refundRetry(result reports.Result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.budget.byCause[causeOf(result)]--
}

// try runs a case once more on a worker.
type try func(*isolate.Worker) (harness.Outcome, error)

// tryAgain runs a case once more. A failed member of a batch first gets a kernel of its own, which builds much sooner.
// It needs the batch's kernel only if it does not fail there as it did before.
func (r *Runner) tryAgain(
	ctx context.Context, w *isolate.Worker, c harness.Case, before reports.Result,
) (harness.Outcome, error) {
	if c.Batched && before.Status == reports.Fail {
		alone := r.Settings
		alone.Alone = true
		outcome, err := r.judge(ctx, w, c, alone)
		if err != nil || outcome.Result.Status == reports.Fail && outcome.Result.Symptom == before.Symptom {
			return outcome, err
		}
	}
	return r.judge(ctx, w, c, r.Settings)
}

// retry runs a case again if its verdict may be random. A retry on the same worker is cheap, so every warning gets one,
// and so does a known fault of the baseline that changed or disappeared, if the worker survived it. A result that is
// still unexpected is then retried in a new worker. Nothing is retried under --wrap, where the user may be debugging.
func (r *Runner) retry(ctx context.Context, w *isolate.Worker, first *harness.Outcome, again try) error {
	result := &first.Result
	if r.Worker.Wrap != "" || !result.Outcome().Ran() || result.SecondTry != "" {
		return nil
	}
	expected, _ := r.Expect.baseline.Expected(result.Name)
	needsRetry := func() bool {
		row := r.Expect.Row(*result)
		return row.Verdict.Unexpected() && row.MayBeFlake(*result) && (result.Status.Faulty() || expected.Faulty())
	}
	history := w.History()
	listedFaultChanged := expected.Faulty() && !died(result.Status) && needsRetry()
	if result.Status == reports.Warn || listedFaultChanged {
		second, err := again(w)
		if err != nil {
			return err
		}
		r.combine(first, second, "on a second try")
	}
	if result.Flaky || !needsRetry() || !r.spendRetry(*result) {
		return nil
	}
	return r.retryInNewWorker(ctx, w, first, again, history)
}

// retryInNewWorker retries a case in a new worker. If the two tries disagree, it saves the list of cases that the first
// worker had run, because they may be the cause.
func (r *Runner) retryInNewWorker(
	ctx context.Context, w *isolate.Worker, first *harness.Outcome, again try, history []string,
) error {
	result, fresh := &first.Result, w.NewRetryWorker()
	defer fresh.End(ctx)
	if result.Status == reports.Timeout {
		fresh.ShortenTimeoutAfter(w) // the call that hung gets a shorter timeout
	}
	second, err := again(fresh)
	if err != nil {
		if ctx.Err() == nil {
			result.Message += "\nafterwards: " + plain.Line(err.Error())
		}
		return err
	}
	before := *result
	r.combine(first, second, "in a new worker")
	if !result.Flaky {
		return nil
	}
	r.refundRetry(before)
	return r.saveHistory(result, history)
}

// combine merges two tries into one result. If they disagree, the result is flaky. If only one try is a fault, that
// fault is the result. If both are, the first is the result, with one exception: the second is the result if it is the
// known fault, unless only the first try crashed or hung.
func (r *Runner) combine(first *harness.Outcome, second harness.Outcome, where string) {
	a, b := first.Result, second.Result
	isKnown := r.Expect.Row(b).Verdict == reports.Known && (!died(a.Status) || died(b.Status))
	if b.Status.Faulty() && (!a.Status.Faulty() || isKnown) {
		*first = second
		first.Result.Flaky, first.Result.SecondTry = true, a.Status
		first.Result.Message += fmt.Sprintf("\nflaky: this appeared %s; the first try gave %s", where, describe(a))
		return
	}
	first.Result.SecondTry = b.Status
	if a.Status != b.Status {
		first.Result.Flaky = true
		first.Result.Message += fmt.Sprintf("\nflaky: %s %s", b.Status, where)
	}
}

func describe(result reports.Result) string {
	return plain.Line(strings.TrimSuffix(fmt.Sprintf("%s: %s", result.Status, result.Cause), ": "))
}

func (r *Runner) saveHistory(result *reports.Result, history []string) error {
	result.Message += fmt.Sprintf("\nthe first worker had run %s", plain.Count(len(history), "case"))
	if r.Folder == nil {
		result.Message += " (--out saves their list)"
		return nil
	}
	path, err := r.Folder.Save(r.Worker.Device.ID, result.Name, "cases.txt", []byte(strings.Join(history, "\n")+"\n"))
	result.Files = append(result.Files, path)
	result.Message += ", which --cases replays from " + path
	return err
}
