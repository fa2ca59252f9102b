package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"clconform/internal/run/exit"
)

// grace is how long a command has to wind up after a signal.
const grace = 700 * time.Millisecond

// interruptible gives a context that a signal ends. A command that has not wound up soon after is ended where it is,
// since it may be waiting for a pipe or deep in a computation. More signals change nothing: a terminal that closes sends two.
func interruptible() context.Context {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, _ := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, func() {
		time.Sleep(grace)
		os.Exit(int(exit.Interrupted))
	})
	return ctx
}

// leaveInterruptsToWrapper keeps Ctrl-C at a debugger's prompt from ending the run. A wrapper that dies of it still does.
func leaveInterruptsToWrapper() {
	signal.Reset(os.Interrupt)
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
}

// outliveReader turns a reader that has gone away into an error in writing. To die of it would count against the
// cases that were running.
func outliveReader() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }
