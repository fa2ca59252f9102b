// Package bench measures how long work takes on a device.
//
// A benchmark is a harness test that describes its work in a [Work], and passes that to [Measure]. Under `clconform
// bench`, Measure first tunes the work-group size within the work's [Space]. It then repeats the work until the median
// time is steady, and reports a bandwidth, a rate of operations or a latency. Under `clconform run` it only runs the
// work once and checks the output.
//
// A figure (the measured number) is reported only if the output of every timed repeat was correct, and if the host's
// clock agrees with the device's event times.
package bench

import (
	"cmp"
	"time"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reports"
)

// Clock is the way a repeat, which is one run of the work, is timed.
type Clock uint8

// The clocks.
const (
	Device  Clock = iota // from the start of its first command to the end of its last, by event timers
	Host                 // by the host's clock, until the queue is empty
	Latency              // from the queueing of its command to the start, by event timers
)

// Work is something to time.
type Work struct {
	Bytes     int // the bytes that one repeat reads, plus those that it writes
	Footprint int // the device memory that it touches; if 0, Bytes
	Clock     Clock
	Queue     Queue // if nil, the work uses the case's OpenCL queue
	// Floor is the least time in which a repeat could move its bytes. A faster result is labelled zero-copy: the driver
	// has moved no data.
	Floor time.Duration

	Space   Space              // the launches to choose from; the zero value offers no choice
	Prepare func()             // optional; runs before each repeat, and is not timed
	Run     func(Launch) error // queues one repeat
	Scrub   func()             // overwrites the output, so that Verify sees only what the next repeat leaves
	Verify  func(Launch)       // checks the output through the T; it may be called twice for one repeat

	// Witness, if set, is a faster replacement for Scrub and Verify, for work whose output is slow to check. It writes
	// wrong values into all of the output, and returns a check that the next repeat has replaced them. Verify is then
	// called only for the last repeat.
	Witness func(Launch) (check func())

	// If one of these is set, the figure is a rate of operations or a latency, and not a bandwidth.
	Ops   int64 // arithmetic operations in one repeat
	Steps int   // dependent steps in one repeat, whose latency is wanted
}

// DefaultRowTime is how long a benchmark is repeated at most, unless [harness.Settings.RowTime] is set.
const DefaultRowTime = 180 * time.Millisecond

const (
	// Even steady repeats continue for 1/minTimeDivisor of the benchmark's time (see DefaultRowTime), since the
	// device's clock speed may change.
	minTimeDivisor = 9
	minRepeats     = 5
	maxRepeats     = 2000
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
	samples := w.series(t, launch)
	if t.Failed() {
		return
	}
	s := summarize(each(samples, sample.time))
	if w.Clock != Latency && s.median >= w.Floor && !w.confirmedByHost(t, launch, samples) {
		return
	}
	remember()
	figure := reports.Figure{
		Spread:    s.spread,
		Repeats:   len(samples),
		Unsteady:  !s.steady(),
		HostBound: w.Clock != Device,
		Config:    launch.String(),
	}
	switch {
	case s.median < w.Floor:
		figure.ZeroCopy, figure.Unsteady = true, false
	case w.Ops > 0 || w.Steps > 0:
		figure.Bytes, figure.Ops, figure.Steps = int64(w.Bytes), w.Ops, w.Steps
	case w.Bytes > 0 && s.median > 0:
		if w.Footprint == 0 {
			w.Footprint = w.Bytes
		}
		figure.Bytes, figure.GBps = int64(w.Bytes), float64(w.Bytes)/float64(s.median.Nanoseconds())
		figure.Cached = w.Clock == Device && w.Footprint < w.queue(t).Memory().PastCache()
	}
	t.Measured(figure, s.median)
}

// series runs the repeats from which the figure is computed. It gives none if one of them fails its check.
func (w Work) series(t *harness.T, launch Launch) (samples []sample) {
	if t.Failed() {
		return nil
	}
	if w.Witness == nil {
		w.Scrub()
	}
	warmUp, budget := w.repeat(t, launch), cmp.Or(t.Settings().RowTime, DefaultRowTime)
	for !t.Failed() && !enough(each(samples, sample.time), time.Since(warmUp.returned), budget) {
		samples = append(samples, w.checked(t, launch))
	}
	if t.Failed() {
		return nil
	}
	if w.Clock != Host {
		w.checkTimer(t, append([]sample{warmUp}, samples...))
	}
	if w.Witness != nil {
		w.Verify(launch)
	}
	return samples
}

// enough tells whether to stop repeating.
func enough(times []time.Duration, spent, budget time.Duration) bool {
	switch n := len(times); {
	case n < 3:
		return false
	case n < minRepeats:
		return spent > 2*budget
	}
	if spent > budget || len(times) == maxRepeats {
		return true
	}
	mayStopEarly := spent > budget/minTimeDivisor && len(times) > 2*minRepeats
	return mayStopEarly && summarize(times).uncertainty < steadyUncertainty/4
}

// sample is one repeat, timed by the host's clock and by its events.
type sample struct {
	took             time.Duration // by the work's Clock
	commands         []cl.Timing   // the events' times, for each command
	called, returned time.Time     // the host's clock before and after the repeat

	check    func()        // checks its output; valid until the next repeat
	checking time.Duration // how long the check took
}

func (s sample) time() time.Duration { return s.took }

func each(samples []sample, measure func(sample) time.Duration) []time.Duration {
	times := make([]time.Duration, len(samples))
	for i, s := range samples {
		times[i] = measure(s)
	}
	return times
}

// checked runs a repeat and checks it. The output is overwritten first, so that an earlier repeat cannot satisfy the
// check.
func (w Work) checked(t *harness.T, launch Launch) sample {
	check := func() { w.Verify(launch) }
	if w.Witness != nil {
		check = w.Witness(launch)
	} else {
		w.Scrub()
	}
	s := w.repeat(t, launch)
	s.check, s.checking = check, timed(check)
	return s
}

func timed(run func()) time.Duration {
	began := time.Now()
	run()
	return time.Since(began)
}

func (w Work) repeat(t *harness.T, launch Launch) sample { return harness.Must(w.try(t, launch)) }

func (w Work) try(t *harness.T, launch Launch) (s sample, err error) {
	if w.Prepare != nil {
		w.Prepare()
	}
	queue := w.queue(t)
	harness.Do(queue.Finish())
	s.called = time.Now()
	if w.Clock == Host {
		err = w.Run(launch)
		if err == nil {
			err = queue.Finish()
		}
		s.returned = time.Now()
		s.took = s.returned.Sub(s.called)
		return s, err
	}
	s.commands, err = queue.Time(func() error { return w.Run(launch) })
	s.returned = time.Now()
	if err != nil {
		return s, err
	}
	if w.Clock == Latency {
		s.took = s.commands[0].Start - s.commands[0].Queued
	} else {
		s.took = s.commands[len(s.commands)-1].End - s.commands[0].Start
	}
	return s, nil
}

// Fastest runs some commands three times, and gives the shortest time by the host's clock.
func Fastest(t *harness.T, enqueue func() error) time.Duration {
	w := Work{Clock: Host, Run: func(Launch) error { return enqueue() }}
	return min(w.repeat(t, Launch{}).took, w.repeat(t, Launch{}).took, w.repeat(t, Launch{}).took)
}
