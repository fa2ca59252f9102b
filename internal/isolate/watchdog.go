package isolate

import (
	"fmt"
	"sync"
	"time"

	"clconform/harness/cl"
	"clconform/internal/isolate/worker"
	"clconform/reports"
)

const (
	tick = 50 * time.Millisecond
	// longestTick is the most time that one tick adds. A longer gap means that this process was suspended, perhaps
	// together with the worker. That time is not counted against the driver.
	longestTick = 5 * tick
)

// limit is the time that a worker (the child process that runs a driver) has for one exchange: a request and its reply.
type limit struct {
	timeout time.Duration
	// timeouts, if above 1, makes timeout the limit of each call. The whole exchange may take this many timeouts.
	timeouts int
	hungIn   cl.Func      // a call that has hung before; it now gets a shorter timeout
	known    *knownFaults // the builds that have hung before; they get a shorter timeout too
	slot     *slot        // nil for a worker outside any pool
}

// retryDivisor shortens the timeout of a call that has hung before.
const retryDivisor = 4

// watchdog kills a process at its timeout, and lets the pool start another worker in its slot when it is blocked in a
// call.
type watchdog struct {
	limit
	process *process

	mu       sync.Mutex
	timer    *time.Timer // nil once stopped
	lastTick time.Time
	restarts int64 // the pool's count at the last tick

	inExchange time.Duration // the time spent on the current request
	serial     uint64        // the number of the latest OpenCL call
	inCall     time.Duration // the time since that call began
	sinceCrash time.Duration // while the crash handler writes its trace

	// stuck is inCall without the time that the process has waited for a processor. It is counted only in a call
	// that has hung before.
	stuck         time.Duration
	processorTime time.Duration // at the last tick that counted stuck

	idleSerial    uint64        // of the call that idle is about
	idle          time.Duration // how long that call has used almost no processor time
	idleStartedAt time.Duration // the processor time when idle was 0
}

func watch(p *process, l limit) *watchdog {
	w := &watchdog{limit: l, process: p, lastTick: time.Now(), restarts: l.slot.restarts()}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer = time.AfterFunc(min(tick, l.timeout), w.onTick)
	return w
}

// stop ends the watch. answered tells whether the worker has replied.
func (w *watchdog) stop(answered bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer.Stop()
	w.timer = nil
	w.slot.exchangeEnded(answered, w.inExchange)
}

func (w *watchdog) onTick() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.timer == nil {
		return
	}
	step := min(time.Since(w.lastTick), longestTick)
	w.lastTick = time.Now()
	if w.advance(step) {
		w.timer.Reset(tick)
	}
}

// advance counts a step of time. It returns false if it has killed the process.
func (w *watchdog) advance(step time.Duration) bool {
	activity := w.process.Activity()
	if activity.Serial != w.serial {
		w.serial, w.inCall, w.stuck, w.processorTime = activity.Serial, 0, 0, 0
	}
	// Time does not count while a compiler on the host runs, or under a --wrap command such as a debugger.
	if activity.Call != worker.InFrontEnd && !w.process.wrapped {
		w.inExchange += step
		w.inCall += step
	}
	if activity.Signal != "" && !w.process.wrapped {
		w.sinceCrash += step
	}
	if restarts := w.slot.restarts(); restarts != w.restarts {
		w.restarts, w.inExchange, w.inCall, w.stuck = restarts, 0, 0, 0
	}
	if activity.Call != "" && (cl.Func(activity.Call) == w.hungIn || w.known.hasHung(activity.Build)) {
		w.countStuck(step)
	}
	if reason := w.reasonToKill(activity); reason != nil {
		w.process.killFor(reason)
		return false
	}
	if w.slot.isHeld() {
		w.releaseIfBlocked(activity, step)
	}
	return true
}

// countStuck leaves out the time that a busy machine has kept the process waiting.
func (w *watchdog) countStuck(step time.Duration) {
	used := w.process.ProcessorTime()
	switch {
	case !w.process.IsRunnable():
		w.stuck += step
	case w.processorTime > 0:
		w.stuck += min(used-w.processorTime, step)
	}
	w.processorTime = used
}

// reasonToKill is nil while the process may go on.
func (w *watchdog) reasonToKill(activity worker.Activity) *death {
	const traceLimit = 2 * time.Second // the unwinder may wait for a lock that the crashed code holds
	hang := &death{status: reports.Timeout, cause: fmt.Sprintf("no answer within %v", w.timeout)}
	switch {
	case activity.Signal != "" && w.sinceCrash < traceLimit:
		return nil
	case activity.Signal != "":
		return &death{status: reports.Crash, cause: "the worker died of " + activity.Signal}
	case w.inCall >= w.timeout || w.inExchange >= w.timeout*time.Duration(max(w.timeouts, 1)):
		return hang
	case w.stuck >= w.timeout/retryDivisor:
		hang.note = "That call had hung for the whole timeout before, so this try had a quarter of the timeout."
		return hang
	}
	return nil
}

func (w *watchdog) releaseIfBlocked(activity worker.Activity, step time.Duration) {
	used := w.process.ProcessorTime()
	w.idle += step
	// A driver that polls uses a little processor time, and the system counts that in steps of 10 ms.
	busy := used-w.idleStartedAt > w.idle/10+10*time.Millisecond
	if activity.Call == "" || activity.Serial != w.idleSerial || busy {
		w.idleSerial, w.idle, w.idleStartedAt = activity.Serial, 0, used
	} else if w.idle >= w.slot.idleLimit() && !w.process.IsRunnable() {
		w.slot.release()
	}
}
