package cli

import (
	"context"
	"os"
	"os/exec"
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

// runInOurPlace runs an application that gets the signals which are meant for us, and returns its exit status as a
// shell does. A terminal sends Ctrl-C and Ctrl-\ to the application by itself.
func runInOurPlace(application *exec.Cmd) (exit.Status, error) {
	signals := make(chan os.Signal, 4)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) {
			signal.Reset(s)
			signal.Notify(signals, s)
		}
	}
	if err := application.Start(); err != nil {
		return 0, err
	}
	go func() {
		for s := range signals {
			if s == syscall.SIGTERM || s == syscall.SIGHUP {
				_ = application.Process.Signal(s) // it fails only if the application has ended
			}
		}
	}()
	_ = application.Wait() // the status is in ProcessState
	if status, ok := application.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return exit.Status(128 + status.Signal()), nil
	}
	return exit.Status(application.ProcessState.ExitCode()), nil
}

// catchSIGPIPE turns a closed output pipe into a write error. If the signal killed the process, a resumed run would
// blame the cases that were running.
func catchSIGPIPE() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }
