package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"clconform/internal/run/exit"
)

// gracePeriod is how long a command has to finish after a signal.
const gracePeriod = 700 * time.Millisecond

// interruptible returns a context that a signal cancels. If the command does not finish within the grace period, the
// process exits, because the command may be blocked on a pipe or busy with a long computation. Further signals are
// ignored, because a terminal sends two when it closes.
func interruptible() context.Context {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // nohup ignores it
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, _ := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, func() {
		time.Sleep(gracePeriod)
		os.Exit(int(exit.Interrupted))
	})
	return ctx
}

// leaveInterruptsToWrapper prevents Ctrl-C at a debugger's prompt from ending the run. If the signal kills the wrapper,
// the run still ends.
func leaveInterruptsToWrapper() {
	signal.Reset(os.Interrupt)
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
}

// catchSIGPIPE turns a closed output pipe into a write error. If the signal killed the process, a resumed run would
// blame the cases that were running.
func catchSIGPIPE() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }
