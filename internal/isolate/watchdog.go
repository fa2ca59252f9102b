package isolate

import (
	"fmt"
	"sync"
	"time"

	"clconform/harness/cl"
	"clconform/internal/isolate/system"
	"clconform/internal/isolate/worker"
	"clconform/reports"
)

const (
	tick = 50 * time.Millisecond
	// longestTick is the most that one tick counts for. A longer gap means that we were suspended, perhaps with the
	// worker, and that time is not the driver's.
	longestTick = 5 * tick
)

// limit is the time that a worker has for one exchange.
type limit struct {
	timeout time.Duration
	inAll   int          // if above 1, timeout is for each call, and so many of them for the whole exchange
	hungIn  cl.Func      // a call that has hung before, and now gets only a part of timeout
	seat    *seat        // nil for a worker that keeps nobody waiting
	known   *knownDeaths // a build that has hung before gets only a part of timeout
}

// retryShare is the part of the time limit that another try gets of what has hung.
const retryShare = 4

// watchdog kills a process that outlasts its limit, and tells its seat when it sits idle in a call.
type watchdog struct {
	limit
	process *process

	mu        sync.Mutex
	timer     *time.Timer // nil once stopped
	looked    time.Time
	spent     time.Duration
	reprieves int64

	serial  uint64        // of the latest call
	inCall  time.Duration // since that began
	inTrace time.Duration // since a crash
	// stuck is the part of inCall that the process has spent asleep or on a processor, and not waiting for one. It is
	// counted only in a call that has hung before.
	stuck, used time.Duration

	call     uint64        // the serial of the call last seen
	idle     time.Duration // how long it has been under way with next to no work done
	idleFrom time.Duration // the processor time at the start of that
}

func watch(p *process, l limit) *watchdog {
	w := &watchdog{limit: l, process: p, looked: time.Now(), reprieves: l.seat.reprieves()}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer = time.AfterFunc(min(tick, l.timeout), w.look)
	return w
}

// stop ends the watch. answered tells whether the worker has replied.
func (w *watchdog) stop(answered bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer.Stop()
	w.timer = nil
	w.seat.finished(answered, w.spent)
}

func (w *watchdog) look() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.timer == nil {
		return
	}
	step := min(time.Since(w.looked), longestTick)
	w.looked = time.Now()
	activity := w.process.box.Activity()
	if activity.Serial != w.serial {
		w.serial, w.inCall, w.stuck, w.used = activity.Serial, 0, 0, 0
	}
	if activity.Call != worker.InFrontEnd && w.process.Wrap == "" {
		w.spent, w.inCall = w.spent+step, w.inCall+step
	}
	if activity.Signal != 0 && w.process.Wrap == "" {
		w.inTrace += step
	}
	if now := w.seat.reprieves(); now != w.reprieves {
		w.reprieves, w.spent, w.inCall, w.stuck = now, 0, 0, 0
	}
	if activity.Call != "" && (cl.Func(activity.Call) == w.hungIn || w.known.hasHung(activity.Build)) {
		w.countStuck(step)
	}
	if why := w.overdue(activity); why != nil {
		w.process.kill(why)
		return
	}
	if w.seat.isHeld() {
		w.lookForIdleness(step)
	}
	w.timer.Reset(tick)
}

// countStuck leaves out the time that a busy machine has kept the process waiting.
func (w *watchdog) countStuck(step time.Duration) {
	pid := w.process.cmd.Process.Pid
	used := system.ProcessorTime(pid)
	switch {
	case !system.IsRunnable(pid):
		w.stuck += step
	case w.used > 0:
		w.stuck += min(used-w.used, step)
	}
	w.used = used
}

// overdue gives the reason to kill the process, if there is one.
func (w *watchdog) overdue(activity worker.Activity) *death {
	const traceLimit = 2 * time.Second // an unwinder may need a lock that the crashed code holds
	hang := &death{status: reports.Timeout, cause: fmt.Sprintf("no answer within %v", w.timeout)}
	switch {
	case activity.Signal != 0 && w.inTrace < traceLimit:
		return nil
	case activity.Signal != 0:
		return &death{status: reports.Crash, cause: "the worker died of " + system.SignalName(activity.Signal)}
	case w.inCall >= w.timeout || w.spent >= w.timeout*time.Duration(max(w.inAll, 1)):
		return hang
	case w.stuck >= w.timeout/retryShare:
		hang.note = "That call had hung for the whole limit before, so this try had a quarter of it."
		return hang
	}
	return nil
}

func (w *watchdog) lookForIdleness(step time.Duration) {
	pid, activity := w.process.cmd.Process.Pid, w.process.box.Activity()
	used := system.ProcessorTime(pid)
	w.idle += step
	// A driver that polls uses a little time, and the system counts it in steps of 10 ms.
	busy := used-w.idleFrom > w.idle/10+10*time.Millisecond
	if activity.Call == "" || activity.Serial != w.call || busy {
		w.call, w.idle, w.idleFrom = activity.Serial, 0, used
	} else if w.idle >= w.seat.patience() && !system.IsRunnable(pid) {
		w.seat.vacate()
	}
}
