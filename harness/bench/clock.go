package bench

import (
	_ "embed"
	"fmt"
	"math"
	"slices"
	"time"

	"clconform/harness"
	"clconform/harness/cl"
)

var (
	timerRule  = harness.API("Profiling Operations on Memory Objects and Kernels")
	finishRule = harness.API("Flush and Finish")
)

// CheckTimer holds the device's event timer against the host's clock, around two runs of some commands.
func CheckTimer(t *harness.T, enqueue func() error) {
	w := Work{Run: func(Launch) error { return enqueue() }}
	w.repeat(t, Launch{}) // the first may compile, which would loosen the bounds
	first := w.repeat(t, Launch{})
	time.Sleep(100 * time.Millisecond)
	checkTimer(t, []sample{first, w.repeat(t, Launch{})})
}

// checkTimer needs no quiet machine: each device reading was taken between two of the host's, whatever the delays.
func checkTimer(t *harness.T, samples []sample) {
	first, last := samples[0], samples[len(samples)-1]
	const drift = 0.01 // far more than two crystals differ by
	tick := time.Duration(t.Device().Int(cl.DeviceProfilingTimerResolution))
	slack := 2*tick + 200*time.Microsecond
	lo := time.Duration(float64(last.called.Sub(first.returned))*(1-drift)) - slack
	hi := time.Duration(float64(last.returned.Sub(first.called))*(1+drift)) + slack
	span := last.commands[len(last.commands)-1].End - first.commands[0].Start
	backwards := slices.IndexFunc(samples, func(s sample) bool {
		return slices.ContainsFunc(s.commands, func(c cl.Timing) bool { return c.End < c.Start })
	})
	refuse := func(cause, seen, acceptable string) {
		t.Check(harness.Check{Cause: cause, Rule: timerRule, Got: harness.Finding{Seen: seen, Acceptable: acceptable}})
	}
	switch {
	case span < lo || span > hi:
		refuse("the event timer does not count nanoseconds", fmt.Sprintf("%v between two commands", span),
			fmt.Sprintf("%v to %v, by the host's clock", lo, hi))
	case backwards >= 0:
		refuse("a command ends before it starts", fmt.Sprint(samples[backwards].commands), "start and end in order")
	default:
		t.Right(1)
	}
}

// retrials is how many more repeats a doubted time gets, to find a quiet moment.
const retrials = 30

// borneOut tells whether the host's clock bears out the median time, and says why if not. A busy machine can only
// lengthen what the host sees, so one repeat that was quick enough is proof, and only the quickest is held against it.
func (w Work) borneOut(t *harness.T, launch Launch, samples []sample) bool {
	a := account{claimed: summarize(each(samples, sample.time)).median, waited: math.MaxInt64, settled: math.MaxInt64}
	for _, s := range samples {
		a.add(s)
	}
	if a.balances() {
		return true
	}
	last := samples[len(samples)-1]
	a.checking = min(timed(last.check), timed(last.check))
	if a.balances() {
		return !t.Failed()
	}
	a.launching = time.Duration(max(len(last.commands), 1)) * roundTrip(t)
	for i := 0; i < retrials && !a.balances() && !t.Failed(); i++ {
		s := w.checked(t, launch)
		a.add(s)
		a.checking = min(a.checking, timed(s.check))
	}
	if !a.balances() {
		w.object(t, a, samples)
	}
	return a.balances() && !t.Failed()
}

// account sets the time that a figure claims against the least that the host saw.
type account struct {
	claimed   time.Duration
	waited    time.Duration // from before the first call until the queue was empty
	settled   time.Duration // and on until the output had been checked
	checking  time.Duration // for checking an output a second time, when no work can be left; 0 until measured
	launching time.Duration // for as many commands that do nothing; 0 until measured
}

func (a *account) add(s sample) {
	waited := s.returned.Sub(s.called)
	a.waited, a.settled = min(a.waited, waited), min(a.settled, waited+s.checking)
}

// allowance is the longest that the host may wait for commands that take some time.
func (a *account) allowance(d time.Duration) time.Duration {
	return d + d/4 + 4*a.launching + 200*time.Microsecond
}

// checkAllowance lets the first check meet a colder cache than the second, at the cost of up to one more repeat.
func (a *account) checkAllowance() time.Duration {
	return a.allowance(a.claimed+a.checking) + a.claimed
}

func (a *account) balances() bool {
	return a.waited <= a.allowance(a.claimed) && a.settled <= a.checkAllowance()
}

// object reports an account that does not balance: as a warning if a conforming driver could be the reason.
func (w Work) object(t *harness.T, a account, samples []sample) {
	check := harness.Check{
		Cause: "commands take longer than their event times say", Rule: timerRule,
		Where: fmt.Sprintf("the quickest of %d repeats, whose median time is %v", len(samples)+retrials, a.claimed),
		Got: harness.Finding{
			Seen:       fmt.Sprintf("%v by the host's clock", a.waited),
			Acceptable: fmt.Sprintf("up to %v", a.allowance(a.claimed)),
		},
	}
	certain := true
	switch {
	case a.waited <= a.allowance(a.claimed):
		check.Cause, check.Rule = "work is put off until its output is used", finishRule
		check.Got = harness.Finding{
			Seen:       fmt.Sprintf("%v until the output was checked, where a check takes %v", a.settled, a.checking),
			Acceptable: fmt.Sprintf("up to %v", a.checkAllowance()),
		}
		certain = w.Witness != nil && w.Clock == Device // else the first check may rightly have had to fetch the data
	case a.waited <= a.allowance(summarize(each(samples, sample.sinceQueued)).median):
		check.Cause, certain = "much of a command's time passes before it is said to start", false
	}
	if certain {
		t.Check(check)
	} else {
		t.Advise(func() { t.Check(check) })
	}
}

func (s sample) sinceQueued() time.Duration {
	return s.commands[len(s.commands)-1].End - s.commands[0].Queued
}

//go:embed idle.cl
var idleSource string

// roundTrip is how long the host usually waits for a kernel that does next to nothing.
func roundTrip(t *harness.T) time.Duration {
	kernel, out := t.Kernel(idleSource, "", "idle"), t.Buffer(make([]byte, 4))
	idle := Work{Clock: Host, Run: func(Launch) error { return kernel.Launch(cl.Range{Global: []int{1}}, out) }}
	times := make([]time.Duration, 9)
	for i := range times {
		times[i] = idle.repeat(t, Launch{}).took
	}
	return summarize(times).median
}
