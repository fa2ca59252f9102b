package isolate

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"clconform/harness/cl"
	"clconform/internal/isolate/backtrace"
	"clconform/internal/isolate/system"
	"clconform/internal/isolate/worker"
	"clconform/internal/text/plain"
	"clconform/internal/text/said"
	"clconform/reports"
)

// process is one life of a worker.
type process struct {
	Debug
	cmd      *exec.Cmd
	home     worker.Home
	requests *gob.Encoder
	replies  *gob.Decoder
	replyEnd *os.File
	box      worker.BlackBox
	output   *output
	exited   chan struct{}
	verdict  atomic.Pointer[death] // why we killed it
	lifeline *os.File
	cleanup  []func() error
	stop     func()
}

// death is how a process ended during an exchange.
type death struct {
	status  reports.Status
	cause   string
	note    string  // a sentence on how it was judged
	call    cl.Func // the one under way, if any
	subcase string
	refused string // what had failed in the case before
	output  string
	build   string // the one under way, if any
	frames  []backtrace.Frame
	said    string // see [reports.Result.Said]
}

func (d *death) Error() string {
	text := d.cause
	if d.note != "" {
		text += "\n" + d.note
	}
	if d.subcase != "" {
		text += "\nsubcase: " + d.subcase
	}
	if d.refused != "" {
		text += "\nbefore that: " + d.refused
	}
	if d.output != "" {
		text += "\noutput: " + strings.ReplaceAll(d.output, "\n", "\n  ")
	}
	const mostFrames = 12
	if len(d.frames) > 0 {
		text += "\nbacktrace:"
	}
	for i, frame := range d.frames[:min(len(d.frames), mostFrames)] {
		text += fmt.Sprintf("\n  #%d %v", i, frame)
	}
	return plain.Text(text)
}

// start runs a worker and waits until it is ready. If there is an error, no process is left.
func start(ctx context.Context, request worker.Start, timeout time.Duration, debug Debug) (*process, worker.Ready, error) {
	var ready worker.Ready
	p := &process{Debug: debug, exited: make(chan struct{})}
	p.stop = sync.OnceFunc(p.end)
	err := p.spawn(request.Library)
	if err != nil {
		err = fmt.Errorf("cannot start a worker: %w", err)
	} else if err = exchange(ctx, p, request, &ready, limit{timeout: timeout}); err == nil && ready.Problem != "" {
		err = errors.New(plain.Text(ready.Problem))
	}
	if err != nil {
		p.stop()
		return nil, ready, err
	}
	return p, ready, nil
}

func (p *process) spawn(library string) (err error) {
	if p.home, err = newHome(library); err != nil {
		return err
	}
	p.cleanup = append(p.cleanup, func() error { return os.RemoveAll(string(p.home)) })
	if p.box, err = worker.NewBlackBox(); err != nil {
		return err
	}
	p.cleanup = append(p.cleanup, p.box.Close)
	var read, write [4]*os.File
	const requests, replies, lifeline, printed = 0, 1, 2, 3
	for i := range read {
		if read[i], write[i], err = os.Pipe(); err != nil {
			return err
		}
		p.cleanup = append(p.cleanup, read[i].Close, write[i].Close)
	}
	printing, err := read[printed].SyscallConn()
	if err != nil {
		return err
	}
	cmd := &exec.Cmd{
		Path:        system.Self,
		Args:        []string{os.Args[0]},
		Env:         environment(p.home),
		Dir:         p.home.Work(),
		Stdout:      write[printed],
		Stderr:      write[printed],
		ExtraFiles:  []*os.File{read[requests], write[replies], read[lifeline], p.box.File},
		SysProcAttr: system.OwnGroup(),
	}
	if p.Wrap != "" {
		if err := p.wrap(cmd); err != nil {
			return err
		}
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	for _, theirs := range []*os.File{read[requests], write[replies], read[lifeline], write[printed]} {
		_ = theirs.Close()
	}
	p.cmd, p.requests, p.replies, p.replyEnd = cmd, gob.NewEncoder(write[requests]), gob.NewDecoder(read[replies]), read[replies]
	p.lifeline = write[lifeline]
	p.output = capture(printing, p.KeepOutput, func() {
		p.kill(&death{status: reports.Crash, cause: fmt.Sprintf("the driver printed over %d MiB", floodLimit>>20)})
	})
	go func() {
		system.AwaitExit(cmd.Process.Pid) // reap must still be able to signal its group
		// A child of the driver's may hold the pipe open.
		_ = p.replyEnd.SetReadDeadline(time.Now().Add(100 * time.Millisecond))
		close(p.exited)
	}()
	return nil
}

func (p *process) kill(why *death) {
	if p.verdict.CompareAndSwap(nil, why) {
		system.KillGroup(p.cmd.Process.Pid)
		_ = p.cmd.Process.Kill() // a wrapper leads no group
		_ = p.replyEnd.SetReadDeadline(time.Now())
	}
}

// reap kills the process group and collects the worker, unless it is stuck in the kernel beyond killing.
func (p *process) reap() {
	p.kill(new(death))
	select {
	case <-p.exited:
		_ = p.cmd.Wait() // the status is in ProcessState
	case <-time.After(5 * time.Second):
	}
}

func (p *process) end() {
	if p.cmd != nil {
		p.awaitWrapper()
		p.reap()
	}
	for _, clean := range p.cleanup {
		_ = clean()
	}
}

// exchange sends a request and waits for its reply. Its error is the context's, or a *death.
func exchange[Request, Reply any](ctx context.Context, p *process, request Request, reply *Reply, l limit) error {
	p.output.reset()
	watchdog := watch(p, l)
	unwatch := context.AfterFunc(ctx, func() { p.kill(new(death)) })
	err := p.requests.Encode(request)
	if err == nil {
		err = p.replies.Decode(reply)
	}
	watchdog.stop(err == nil)
	unwatch()
	switch {
	case err == nil && p.verdict.Load() == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	}
	d := p.autopsy()
	p.passOnInterrupt()
	if p.wasAskedToEnd() {
		select { // a signal to all processes reaches us a moment later, and then this is no crash
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(500 * time.Millisecond):
		}
	}
	return d
}

// signal names the one that the reaped process died of, or gives "".
func (p *process) signal() string { return system.FatalSignal(p.cmd.ProcessState) }

func (p *process) wasAskedToEnd() bool {
	return slices.Contains([]string{"SIGHUP", "SIGINT", "SIGTERM"}, p.signal())
}

func (p *process) autopsy() *death {
	p.awaitWrapper()
	select { // the pipes close a moment before the status is there
	case <-p.exited:
	case <-time.After(time.Second):
		p.kill(&death{status: reports.Crash, cause: "the driver closed or garbled the worker's pipes"})
	}
	p.reap()
	d := *p.verdict.Load()
	last := p.box.Activity()
	d.call, d.build, d.subcase, d.refused = cl.Func(last.Call), last.Build, last.Subcase, last.Refused
	printed, goCrash := p.output.final(), p.box.GoCrash()
	d.output = lastLines(printed)
	if last.Signal != 0 {
		d.frames = backtrace.Frames(p.box.Trace())
	}
	if d.status != reports.Timeout {
		d.said = p.wordsOnDeath(printed, last.Signal, d.frames)
	}
	switch {
	case d.status != "":
	case goCrash != "" && last.Call == "":
		d.status, d.cause, d.output = reports.Error, "a fault in the suite itself", goCrash
	case p.signal() != "":
		d.status, d.cause = reports.Crash, "the worker died of "+p.signal()
	case last.Call == worker.InExit:
		d.status, d.cause = p.judgeExitStatus()
		return &d
	case p.Wrap != "":
		d.status, d.cause = reports.Crash, fmt.Sprintf("the worker ended, and its wrapper gave status %d", p.cmd.ProcessState.ExitCode())
	default:
		d.status, d.cause = reports.Crash, fmt.Sprintf("the driver called exit(%d)", p.cmd.ProcessState.ExitCode())
	}
	if last.Call != "" {
		d.cause += " in " + last.Call
	}
	return &d
}

// wordsOnDeath gives the text of an abort, or else the top frames.
func (p *process) wordsOnDeath(printed string, signal int, frames []backtrace.Frame) string {
	isDeliberate := p.signal() == "SIGABRT" || p.signal() == ""
	if words := said.AtDeath(printed, isDeliberate); words != "" {
		return words
	}
	if backtrace.InAllocator(frames) {
		return said.HeapDamage + ": " + system.SignalName(signal) + " in the allocator"
	}
	if top := backtrace.Top(frames); top != "" {
		return system.SignalName(signal) + " " + top
	}
	return ""
}

func (d *death) building() bool {
	return d.call == "clBuildProgram" || d.call == "clCompileProgram" || d.call == "clLinkProgram"
}

// judgeExitStatus is for a worker that was asked to end, and got as far as its exit handlers.
func (p *process) judgeExitStatus() (status reports.Status, cause string) {
	switch code := p.cmd.ProcessState.ExitCode(); {
	case code == 0:
		return reports.Pass, ""
	case p.Wrap != "":
		return reports.Fail, fmt.Sprintf("the --wrap command ended with status %d", code)
	default:
		return reports.Fail, fmt.Sprintf("an exit handler changed the exit status to %d", code)
	}
}
