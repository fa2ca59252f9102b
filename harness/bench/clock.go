package bench

import (
	"fmt"
	"math"
	"slices"
	"time"

	"clconform/harness"
	"clconform/harness/cl"
)

// This file checks the times that a driver reports through events against the host's clock.

// CheckTimer runs some commands twice, and compares the time between them by the device's event timer with that by the
// host's clock.
func CheckTimer(t *harness.T, enqueue func() error) {
	w := Work{Run: func(Launch) error { return enqueue() }}
	w.repeat(t, Launch{}) // the first may compile, which would loosen the bounds
	first := w.repeat(t, Launch{})
	time.Sleep(100 * time.Millisecond)
	w.checkTimer(t, []sample{first, w.repeat(t, Launch{})})
}

// checkTimer compares the device's time from the first sample to the last with the host's. It works on a busy machine
// too: each of the device's readings was taken between two of the host's, whatever the delays.
func (w Work) checkTimer(t *harness.T, samples []sample) {
	first, last := samples[0], samples[len(samples)-1]
	const drift = 0.01 // far more than two hardware clocks differ by
	timer := w.queue(t).Timer()
	slack := 2*timer.Tick + 200*time.Microsecond
	lo := time.Duration(float64(last.called.Sub(first.returned))*(1-drift)) - slack
	hi := time.Duration(float64(last.returned.Sub(first.called))*(1+drift)) + slack
	span := last.commands[len(last.commands)-1].End - first.commands[0].Start
	backwards := slices.IndexFunc(samples, func(s sample) bool {
		return slices.ContainsFunc(s.commands, func(c cl.Timing) bool { return c.End < c.Start })
	})
	fail := func(cause, seen, acceptable string) {
		t.Check(harness.Check{Cause: cause, Rule: timer.Rule, Got: harness.Finding{Seen: seen, Acceptable: acceptable}})
	}
	switch {
	case span < lo || span > hi:
		fail("the event timer does not count nanoseconds", fmt.Sprintf("%v between two commands", span),
			fmt.Sprintf("%v to %v, by the host's clock", lo, hi))
	case backwards >= 0:
		fail("a command ends before it starts", fmt.Sprint(samples[backwards].commands), "start and end in order")
	default:
		t.Right(1)
	}
}

// extraRepeats is how many more repeats are tried before a time is rejected, in case the machine was busy.
const extraRepeats = 30

// confirmedByHost tells whether the host's clock agrees with the median time, and reports a failure or a warning if
// not. A busy machine can only make the host wait longer, so the median is compared with the host's shortest wait.
func (w Work) confirmedByHost(t *harness.T, launch Launch, samples []sample) bool {
	median := summarize(each(samples, sample.time)).median
	h := hostTimes{claimed: median, waited: math.MaxInt64, untilChecked: math.MaxInt64}
	for _, s := range samples {
		h.add(s)
	}
	if h.plausible() {
		return true
	}
	last := samples[len(samples)-1]
	// Time the check twice, in case the machine was busy during one of them.
	h.checking = min(timed(last.check), timed(last.check))
	if h.plausible() {
		return !t.Failed()
	}
	h.launching = time.Duration(max(len(last.commands), 1)) * w.roundTrip(t)
	for i := 0; i < extraRepeats && !h.plausible() && !t.Failed(); i++ {
		s := w.checked(t, launch)
		h.add(s)
		h.checking = min(h.checking, timed(s.check))
	}
	if !h.plausible() {
		w.reportMismatch(t, h, samples)
	}
	return h.plausible() && !t.Failed()
}

// hostTimes holds the median time that the benchmark is about to report, and the shortest times that the host measured.
type hostTimes struct {
	claimed      time.Duration // the median time that is about to be reported
	waited       time.Duration // from before the first call until the queue was empty
	untilChecked time.Duration // from before the first call until the output had been checked
	checking     time.Duration // a second check of the output, when no work can be left; 0 until measured
	launching    time.Duration // the same number of commands that do nothing; 0 until measured
}

func (h *hostTimes) add(s sample) {
	waited := s.returned.Sub(s.called)
	h.waited, h.untilChecked = min(h.waited, waited), min(h.untilChecked, waited+s.checking)
}

// allowance is the longest that the host may wait for commands that take the time d.
func (h *hostTimes) allowance(d time.Duration) time.Duration {
	return d + d/4 + 4*h.launching + 200*time.Microsecond
}

// checkAllowance is the longest that a repeat and its check may take. The first check may find a colder cache than the
// second, so it gets the time of one more repeat.
func (h *hostTimes) checkAllowance() time.Duration {
	return h.allowance(h.claimed+h.checking) + h.claimed
}

func (h *hostTimes) plausible() bool {
	return h.waited <= h.allowance(h.claimed) && h.untilChecked <= h.checkAllowance()
}

// reportMismatch reports times that are not plausible. It only warns if a conforming driver could cause them.
func (w Work) reportMismatch(t *harness.T, h hostTimes, samples []sample) {
	timer := w.queue(t).Timer()
	check := harness.Check{
		Cause: "commands take longer than their event times say", Rule: timer.Rule,
		Where: fmt.Sprintf("the fastest of %d repeats, whose median time is %v", len(samples)+extraRepeats, h.claimed),
		Got: harness.Finding{
			Seen:       fmt.Sprintf("%v by the host's clock", h.waited),
			Acceptable: fmt.Sprintf("up to %v", h.allowance(h.claimed)),
		},
	}
	certain := !timer.Approximate
	switch {
	case h.waited <= h.allowance(h.claimed):
		check.Cause, check.Rule = "work is delayed until its output is used", timer.FinishRule
		check.Got = harness.Finding{
			Seen:       fmt.Sprintf("%v until the output was checked; a check takes %v", h.untilChecked, h.checking),
			Acceptable: fmt.Sprintf("up to %v", h.checkAllowance()),
		}
		// A benchmark has a Witness if it has a fast way to check its output. In other benchmarks, a conforming driver
		// may transfer the data during the first check.
		certain = w.Witness != nil && w.Clock == Device
	case h.waited <= h.allowance(summarize(each(samples, sample.sinceQueued)).median):
		check.Cause = "much of a command's time passes before its reported start"
		certain = false
	}
	if certain {
		t.Check(check)
	} else {
		t.Advise(func() { t.Check(check) }) // only a warning
	}
}

func (s sample) sinceQueued() time.Duration {
	return s.commands[len(s.commands)-1].End - s.commands[0].Queued
}

// roundTrip is how long the host usually waits for a kernel that does almost nothing.
func (w Work) roundTrip(t *harness.T) time.Duration {
	enqueue := w.queue(t).Idle()
	idle := Work{Clock: Host, Queue: w.Queue, Run: func(Launch) error { return enqueue() }}
	times := make([]time.Duration, 9)
	for i := range times {
		times[i] = idle.repeat(t, Launch{}).took
	}
	return summarize(times).median
}
