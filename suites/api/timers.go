package hostapi

import (
	_ "embed"
	"time"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/suites/internal/hostcheck"
)

var timers = scenarios("timer", harness.API("Querying Devices"),
	scenario{"one_time_base", needs(hasTimers), func(s fixture) {
		hostBefore := s.hostTime("the first host time")
		deviceFirst, hostFirst := s.bothTimes("the first")
		event := args{"event": s.commandEvent()}
		s.Pause(time.Millisecond) // longer than the resolution of any timer that is of use
		deviceLast, hostLast := s.bothTimes("the last")
		hostAfter := s.hostTime("the last host time")

		const backwards = "a timer runs backwards"
		hostcheck.Ascending(s.t, backwards, hostBefore, hostFirst)
		hostcheck.Ascending(s.t, backwards, hostFirst, hostLast)
		hostcheck.Ascending(s.t, backwards, hostLast, hostAfter)
		hostcheck.Ascending(s.t, backwards, deviceFirst, deviceLast)

		end := hostcheck.Number{Name: "a command's END", Bytes: make([]byte, 8)}
		s.call("clGetEventProfilingInfo", event.and(into(cl.ProfilingCommandEnd, end.Bytes)))
		const otherBase = "the device's timer and the profiling times have different time bases"
		hostcheck.Ascending(s.t, otherBase, deviceFirst, end)
		hostcheck.Ascending(s.t, otherBase, end, deviceLast)
	}},
	// The pause may take longer than it was asked to, so only a lower bound is certain. Half of it allows for the
	// resolution, and is enough to tell nanoseconds from microseconds.
	scenario{"nanoseconds", needs(hasTimers), func(s fixture) {
		const pause = 20 * time.Millisecond
		deviceFirst, hostFirst := s.bothTimes("the first")
		s.Pause(pause)
		deviceLast, hostLast := s.bothTimes("the last")
		checkElapsed(s.t, "the device's timer is too slow", deviceFirst.Bytes, deviceLast.Bytes, pause/2)
		checkElapsed(s.t, "the host's timer is too slow", hostFirst.Bytes, hostLast.Bytes, pause/2)
	}},
)

func (s fixture) hostTime(name string) hostcheck.Number {
	host := hostcheck.Number{Name: name, Bytes: make([]byte, 8)}
	s.call("clGetHostTimer", args{"host_timestamp": cl.Data(host.Bytes)})
	return host
}

func (s fixture) bothTimes(which string) (device, host hostcheck.Number) {
	device = hostcheck.Number{Name: which + " pair's device time", Bytes: make([]byte, 8)}
	host = hostcheck.Number{Name: which + " pair's host time", Bytes: make([]byte, 8)}
	s.call("clGetDeviceAndHostTimer",
		args{"device_timestamp": cl.Data(device.Bytes), "host_timestamp": cl.Data(host.Bytes)})
	return device, host
}

//go:embed elapsed.c.txt
var elapsedJudge string

func checkElapsed(t *harness.T, cause string, first, last []byte, least time.Duration) {
	elapsed := time.Duration(cl.Uint(last) - cl.Uint(first))
	if elapsed >= least {
		t.Right(1)
		return
	}
	t.Check(harness.Check{
		Cause:  cause,
		Got:    harness.Finding{Seen: elapsed.String(), Acceptable: "at least " + least.String()},
		Export: &harness.Export{Judge: elapsedJudge, Data: [][]byte{first, last, cl.Bytes([]time.Duration{least})}},
	})
}
