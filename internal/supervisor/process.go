package supervisor

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"clconform/internal/plain"
	"clconform/internal/worker"
	"clconform/reports"
)

// process is one life of a worker.
type process struct {
	cmd      *exec.Cmd
	requests *gob.Encoder
	replies  *gob.Decoder
	replyEnd *os.File
	box      worker.BlackBox
	output   *output
	exited   chan struct{}
	verdict  atomic.Pointer[death] // why we killed it
	cleanup  []func() error
	stop     func()
}

// death is how a process ended during an exchange.
type death struct {
	status  reports.Status
	cause   string
	subcase string
	output  string
}

func (d *death) Error() string {
	text := d.cause
	if d.subcase != "" {
		text += "\nsubcase: " + d.subcase
	}
	if d.output != "" {
		text += "\noutput: " + strings.ReplaceAll(d.output, "\n", "\n  ")
	}
	return plain.Text(text)
}

// start runs a worker and waits until it is ready. If there is an error, no process is left.
func start(ctx context.Context, request worker.Start, timeout time.Duration) (*process, worker.Ready, error) {
	var ready worker.Ready
	p := &process{exited: make(chan struct{})}
	p.stop = sync.OnceFunc(p.end)
	err := p.spawn(request.Library)
	if err != nil {
		err = fmt.Errorf("cannot start a worker: %w", err)
	} else if err = exchange(ctx, p, request, &ready, timeout); err == nil && ready.Problem != "" {
		err = errors.New(plain.Text(ready.Problem))
	}
	if err != nil {
		p.stop()
		return nil, ready, err
	}
	return p, ready, nil
}

func (p *process) spawn(library string) error {
	// Drivers can be fatal to each other, so the loader is shown a folder that lists this one alone.
	vendors, err := os.MkdirTemp("", "clconform-icd-")
	if err != nil {
		return err
	}
	p.cleanup = append(p.cleanup, func() error { return os.RemoveAll(vendors) })
	if err := os.WriteFile(filepath.Join(vendors, worker.ICDFile), []byte(library+"\n"), 0o600); err != nil {
		return err
	}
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
	cmd := &exec.Cmd{
		Path: "/proc/self/exe", // still this very program after a rebuild or an upgrade
		Args: []string{os.Args[0]},
		Env: append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "OCL_ICD_FILENAMES=") }),
			worker.Env+"=1", "OCL_ICD_VENDORS="+vendors+"/"),
		Stdout:      write[printed],
		Stderr:      write[printed],
		ExtraFiles:  []*os.File{read[requests], write[replies], read[lifeline], p.box.File},
		SysProcAttr: &syscall.SysProcAttr{Setpgid: true},
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	for _, theirs := range []*os.File{read[requests], write[replies], read[lifeline], write[printed]} {
		_ = theirs.Close()
	}
	p.cmd, p.requests, p.replies, p.replyEnd = cmd, gob.NewEncoder(write[requests]), gob.NewDecoder(read[replies]), read[replies]
	p.output = capture(read[printed], func() {
		p.kill(&death{status: reports.Crash, cause: fmt.Sprintf("the driver printed over %d MiB", floodLimit>>20)})
	})
	go func() {
		// Wait without reaping, so that the group's number stays ours until end has signalled it.
		for errors.Is(unix.Waitid(unix.P_PID, cmd.Process.Pid, new(unix.Siginfo), unix.WEXITED|unix.WNOWAIT, nil), unix.EINTR) {
			continue
		}
		// A child of the driver's may hold the pipe open.
		_ = p.replyEnd.SetReadDeadline(time.Now().Add(100 * time.Millisecond))
		close(p.exited)
	}()
	return nil
}

func (p *process) kill(why *death) {
	if p.verdict.CompareAndSwap(nil, why) {
		_ = unix.Kill(-p.cmd.Process.Pid, unix.SIGKILL)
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
		p.reap()
	}
	for _, clean := range p.cleanup {
		_ = clean()
	}
}

// exchange sends a request and waits for its reply. Its error is the context's, or a *death.
func exchange[Request, Reply any](ctx context.Context, p *process, request Request, reply *Reply, timeout time.Duration) error {
	p.output.reset()
	timer := time.AfterFunc(timeout, func() {
		p.kill(&death{status: reports.Timeout, cause: fmt.Sprintf("no answer within %v", timeout)})
	})
	unwatch := context.AfterFunc(ctx, func() { p.kill(new(death)) })
	err := p.requests.Encode(request)
	if err == nil {
		err = p.replies.Decode(reply)
	}
	timer.Stop()
	unwatch()
	switch {
	case err == nil && p.verdict.Load() == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return p.autopsy()
}

func (p *process) autopsy() *death {
	select { // the pipes close a moment before the status is there
	case <-p.exited:
	case <-time.After(time.Second):
		p.kill(&death{status: reports.Crash, cause: "the driver closed or garbled the worker's pipes"})
	}
	p.reap()
	d := *p.verdict.Load()
	call, subcase, goCrash := p.box.Last()
	d.subcase, d.output = subcase, p.output.tail()
	if d.status == "" {
		d.status, d.cause = reports.Crash, fmt.Sprintf("the driver called exit(%d)", p.cmd.ProcessState.ExitCode())
		if p.cmd.ProcessState != nil {
			if status, ok := p.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
				d.cause = "the worker died of " + unix.SignalName(status.Signal())
			}
		}
		if goCrash != "" && call == "" {
			d.status, d.cause, d.output = reports.Error, "a fault in the suite itself", goCrash
		}
	}
	if call != "" {
		d.cause += " in " + call
	}
	return &d
}
