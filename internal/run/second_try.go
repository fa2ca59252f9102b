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

// A fresh worker takes a second or so to start, and must build its program again.
const (
	freshTriesPerDevice = 20
	freshTriesPerCause  = 3
)

// budget counts the second tries that fresh workers have made.
type budget struct {
	spent   int
	byCause map[string]int
}

// cost weighs a fault by the time that it takes to see.
func cost(status reports.Status) int {
	if status == reports.Timeout {
		return 4
	}
	return 1
}

func causeOf(result reports.Result) string { return cmp.Or(result.Cause, pattern.Group(result.Name)) }

func (r *Runner) spendFreshTry(result reports.Result) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	b := &r.budget
	if b.byCause == nil {
		b.byCause = map[string]int{}
	}
	if b.spent >= freshTriesPerDevice || b.byCause[causeOf(result)] >= freshTriesPerCause {
		return false
	}
	b.spent += cost(result.Status)
	b.byCause[causeOf(result)]++
	return true
}

// refundFreshTry is for a cause that does not repeat, and so is worth more tries.
func (r *Runner) refundFreshTry(result reports.Result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.budget.byCause[causeOf(result)]--
}

// try makes one more try of a result on a worker.
type try func(*isolate.Worker) (harness.Outcome, error)

// tryAgain tries a case again if chance may have decided its verdict. The same worker, which costs next to nothing,
// takes every warning and every listed fault that showed differently or not at all. A fresh one takes what is
// unexpected even then.
func (r *Runner) tryAgain(ctx context.Context, w *isolate.Worker, first *harness.Outcome, again try) error {
	result := &first.Result
	if r.Worker.Wrap != "" || !result.Outcome().Ran() || result.SecondTry != "" {
		return nil
	}
	expected, _ := r.Expect.baseline.Expected(result.Name)
	inDoubt := func() bool {
		row := r.Expect.Row(*result)
		return row.Verdict.Unexpected() && row.MayBeChance(*result) && (result.Status.Faulty() || expected.Faulty())
	}
	history := w.History()
	if result.Status == reports.Warn || expected.Faulty() && !died(result.Status) && inDoubt() {
		second, err := again(w)
		if err != nil {
			return err
		}
		r.combine(first, second, "on a second try")
	}
	if result.Flaky || !inDoubt() || !r.spendFreshTry(*result) {
		return nil
	}
	return r.tryInFreshWorker(ctx, w, first, again, history)
}

// tryInFreshWorker also saves the cases that the first worker had run, which may be the cause if the two disagree.
func (r *Runner) tryInFreshWorker(
	ctx context.Context, w *isolate.Worker, first *harness.Outcome, again try, history []string,
) error {
	result, fresh := &first.Result, w.Twin()
	defer fresh.End(ctx)
	if result.Status == reports.Timeout {
		fresh.Hurry(w)
	}
	second, err := again(fresh)
	if err != nil {
		if ctx.Err() == nil {
			result.Message += "\nafterwards: " + plain.Line(err.Error())
		}
		return err
	}
	before := *result
	if r.combine(first, second, "in a fresh worker"); !result.Flaky {
		return nil
	}
	r.refundFreshTry(before)
	return r.saveHistory(result, history)
}

// combine makes one result of two tries. If they disagree it is flaky, and is the fault of the two. Of two faults it is
// the first, unless the second is the known one and the first was no new crash or hang.
func (r *Runner) combine(first *harness.Outcome, second harness.Outcome, where string) {
	a, b := first.Result, second.Result
	isKnown := r.Expect.Row(b).Verdict == reports.Known && (!died(a.Status) || died(b.Status))
	if b.Status.Faulty() && (!a.Status.Faulty() || isKnown) {
		*first = second
		first.Result.Flaky, first.Result.SecondTry = true, a.Status
		first.Result.Message += fmt.Sprintf("\nflaky: this showed %s; the first gave %s", where, describe(a))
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
