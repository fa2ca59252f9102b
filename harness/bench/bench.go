// Package bench times work on a device: it tunes the launch, repeats until the median is steady, and reports a figure
// only for work whose output was then found right.
package bench

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reports"
)

// Clock is the way a repeat is timed.
type Clock uint8

// The clocks.
const (
	Device  Clock = iota // from the start of its first command to the end of its last, by event timers
	Host                 // by the host's clock, until the queue is empty
	Latency              // from the queueing of its command to the start, by event timers
)

// Work is something to time.
type Work struct {
	Bytes     int // read plus written by one repeat
	Footprint int // the device memory that it touches; if 0, Bytes
	Clock     Clock
	// Floor is a time that no repeat could beat if it moved its bytes. One that does is labelled zero-copy.
	Floor time.Duration

	Space   Space              // the launches to choose from; the zero value offers no choice
	Prepare func()             // optional, and untimed, before each repeat
	Run     func(Launch) error // queues one repeat
	Scrub   func()             // overwrites the output, so that Verify sees only what the timed launch left
	Verify  func(Launch)       // checks the output through the T
}

const (
	timeBudget = 180 * time.Millisecond
	leastTime  = 20 * time.Millisecond // short repeats go on for this long, to meet more than one clock state
	fewest     = 5
	most       = 2000
)

// Measure tunes, times and verifies the work. Outside `clconform bench` it runs it once and verifies that.
func Measure(t *harness.T, w Work) {
	launch := w.Space.start(t)
	if !t.Settings().Bench {
		w.Scrub()
		w.repeat(t, launch)
		w.Verify(launch)
		return
	}
	launch, remember := tune(t, w, launch)
	w.Scrub()
	first := w.repeat(t, launch) // the warm-up
	last := first
	var times []time.Duration
	for !enough(times, time.Since(first.returned)) {
		last = w.repeat(t, launch)
		times = append(times, last.took)
	}
	if w.Clock != Host {
		checkTimer(t, first, last)
	}
	if w.Verify(launch); t.Failed() {
		return
	}
	remember()
	s := summarize(times)
	figure := reports.Figure{Spread: s.spread, Repeats: len(times), Unsteady: !s.steady(), Config: launch.String()}
	switch {
	case s.median < w.Floor:
		figure.ZeroCopy, figure.Unsteady = true, false
	case w.Bytes > 0 && s.median > 0:
		if w.Footprint == 0 {
			w.Footprint = w.Bytes
		}
		figure.Bytes, figure.GBps = int64(w.Bytes), float64(w.Bytes)/float64(s.median.Nanoseconds())
		figure.Cached = w.Clock == Device && w.Footprint < PastCache(t)
	}
	t.Measured(figure, s.median)
}

func enough(times []time.Duration, spent time.Duration) bool {
	switch n := len(times); {
	case n < 3:
		return false
	case n < fewest:
		return spent > 2*timeBudget
	}
	return spent > timeBudget || len(times) == most || spent > leastTime && len(times) > 2*fewest && summarize(times).doubt < steadyDoubt/4
}

// PastCache is a footprint that the device's caches cannot hold. Drivers may report an inner level only, so for a CPU
// the host's last level counts too, and for a GPU the figure grows with its memory.
func PastCache(t *harness.T) int {
	d := t.Device()
	cache := max(d.Int(cl.DeviceGlobalMemCacheSize), 8<<20)
	if d.Kind&cl.DeviceTypeCPU == 0 {
		return 4 * max(cache, d.Int(cl.DeviceGlobalMemSize)/1024)
	}
	text, _ := os.ReadFile("/sys/devices/system/cpu/cpu0/cache/index3/size") // not every host has a third level
	kibibytes, _ := strconv.Atoi(strings.TrimSuffix(string(text), "K\n"))
	return 4 * max(cache, kibibytes<<10)
}

// sample is one repeat, by both clocks.
type sample struct {
	took             time.Duration
	commands         []cl.Timing
	called, returned time.Time
}

func (w Work) repeat(t *harness.T, launch Launch) sample { return harness.Must(w.try(t, launch)) }

func (w Work) try(t *harness.T, launch Launch) (s sample, err error) {
	if w.Prepare != nil {
		w.Prepare()
	}
	harness.Do(t.CL().Finish())
	s.called = time.Now()
	if w.Clock == Host {
		if err = w.Run(launch); err == nil {
			err = t.CL().Finish()
		}
		s.returned = time.Now()
		s.took = s.returned.Sub(s.called)
		return s, err
	}
	s.commands, err = t.CL().Time(func() error { return w.Run(launch) })
	if s.returned = time.Now(); err != nil {
		return s, err
	}
	if s.took = s.commands[len(s.commands)-1].End - s.commands[0].Start; w.Clock == Latency {
		s.took = s.commands[0].Start - s.commands[0].Queued
	}
	return s, nil
}

// CheckTimer holds the device's event timer against the host's clock, around two runs of some commands.
func CheckTimer(t *harness.T, enqueue func() error) {
	w := Work{Run: func(Launch) error { return enqueue() }}
	w.repeat(t, Launch{}) // the first may compile, which would loosen the bounds
	first := w.repeat(t, Launch{})
	time.Sleep(100 * time.Millisecond)
	checkTimer(t, first, w.repeat(t, Launch{}))
}

// checkTimer needs no quiet machine: each device reading was taken between two of the host's, whatever the delays.
func checkTimer(t *harness.T, first, last sample) {
	const drift = 0.01 // far more than two crystals differ by
	tick := time.Duration(t.Device().Int(cl.DeviceProfilingTimerResolution))
	slack := 2*tick + 200*time.Microsecond
	lo := time.Duration(float64(last.called.Sub(first.returned))*(1-drift)) - slack
	hi := time.Duration(float64(last.returned.Sub(first.called))*(1+drift)) + slack
	span := last.commands[len(last.commands)-1].End - first.commands[0].Start
	refuse := func(cause, seen, acceptable string) {
		t.Check(harness.Check{
			Cause: cause, Rule: harness.API("Profiling Operations on Memory Objects and Kernels"),
			Got: harness.Finding{Seen: seen, Acceptable: acceptable},
		})
	}
	switch {
	case span < lo || span > hi:
		refuse("the event timer does not count nanoseconds", fmt.Sprintf("%v between two commands", span),
			fmt.Sprintf("%v to %v, by the host's clock", lo, hi))
	case slices.ContainsFunc(last.commands, func(c cl.Timing) bool { return c.End < c.Start }):
		refuse("a command ends before it starts", fmt.Sprint(last.commands), "start and end in order")
	default:
		t.Right(1)
	}
}

// Fastest is the best of a few runs of some commands, by the host's clock.
func Fastest(t *harness.T, enqueue func() error) time.Duration {
	w := Work{Clock: Host, Run: func(Launch) error { return enqueue() }}
	return min(w.repeat(t, Launch{}).took, w.repeat(t, Launch{}).took, w.repeat(t, Launch{}).took)
}
