package transport

import (
	"os"
	"os/exec"
	"sync/atomic"
	"syscall"
	"time"

	"clconform/harness"
	"clconform/internal/isolate/backtrace"
	"clconform/internal/isolate/system"
	"clconform/internal/isolate/worker"
)

// child is the Connection of [Local].
type child struct {
	options   Options
	variables []string
	cmd       *exec.Cmd
	folder    worker.Folder
	status    worker.StatusFile
	output    *output

	requests, replies pipe
	lifeline          pipe // never written to; the worker ends when it closes
	printed           pipe // the worker's standard output and standard error

	exited chan struct{} // closed when the process has exited
	killed atomic.Bool
}

type pipe struct{ read, write *os.File }

func (c *child) pipes() []*pipe { return []*pipe{&c.requests, &c.replies, &c.lifeline, &c.printed} }

func (c *child) start(library string) (err error) {
	if c.folder, err = newFolder(library); err != nil {
		return err
	}
	if c.status, err = worker.NewStatusFile(); err != nil {
		return err
	}
	for _, p := range c.pipes() {
		if p.read, p.write, err = os.Pipe(); err != nil {
			return err
		}
	}
	printed, err := c.printed.read.SyscallConn()
	if err != nil {
		return err
	}
	if c.cmd, err = c.command(); err != nil {
		return err
	}
	if err := c.cmd.Start(); err != nil {
		return err
	}
	for _, workersEnd := range []*os.File{c.requests.read, c.replies.write, c.lifeline.read, c.printed.write} {
		_ = workersEnd.Close()
	}
	c.output = capture(printed, c.options.KeepOutput, c.options.OnFlood)
	go func() {
		system.AwaitExit(c.cmd.Process.Pid) // without reaping it, so that Kill can still signal its group
		// A process that the driver has started may keep the pipe open.
		_ = c.replies.read.SetReadDeadline(time.Now().Add(100 * time.Millisecond))
		close(c.exited)
	}()
	return nil
}

func (c *child) command() (*exec.Cmd, error) {
	cmd := &exec.Cmd{
		Env:    append(environment(c.folder), c.variables...),
		Stdout: c.printed.write,
		Stderr: c.printed.write,
		// The order is that of the descriptors in worker/connect_linux.go.
		ExtraFiles: []*os.File{c.requests.read, c.replies.write, c.lifeline.read, c.status.File},
	}
	if c.options.Wrap == "" {
		cmd.Path, cmd.Args = system.Self, []string{os.Args[0]}
		cmd.Dir, cmd.SysProcAttr = c.folder.Work(), system.OwnGroup()
		return cmd, nil
	}
	// A wrapper, such as a debugger from --wrap, stays in our process group, so that it may read the terminal.
	self, err := os.Executable()
	cmd.Path, cmd.Args = "/bin/sh", []string{"sh", "-c", "exec " + c.options.Wrap + ` "$0"`, self}
	cmd.Env, cmd.Stdin = append(cmd.Env, worker.WrappedEnv+"=1"), os.Stdin
	if !c.options.KeepOutput {
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	}
	return cmd, err
}

func (c *child) Read(p []byte) (int, error)  { return c.replies.read.Read(p) }
func (c *child) Write(p []byte) (int, error) { return c.requests.write.Write(p) }

func (c *child) Activity() worker.Activity    { return c.status.Activity() }
func (c *child) ProcessorTime() time.Duration { return system.ProcessorTime(c.cmd.Process.Pid) }
func (c *child) IsRunnable() bool             { return system.IsRunnable(c.cmd.Process.Pid) }
func (c *child) Output() Output               { return c.output }

func (c *child) Dumps(since time.Time) ([]harness.File, []string) { return dumps(c.folder, since) }

func (c *child) Kill() {
	if c.killed.CompareAndSwap(false, true) {
		system.KillGroup(c.cmd.Process.Pid)
		_ = c.cmd.Process.Kill() // a wrapper has no group of its own
		_ = c.replies.read.SetReadDeadline(time.Now())
	}
}

func (c *child) Wait() (exit Exit) {
	c.awaitWrapper()
	select { // the pipes close a moment before the process has ended
	case <-c.exited:
	case <-time.After(time.Second):
		exit.StillRan = true
	}
	c.reap()
	c.output.awaitEnd()
	exit.Signal, exit.Status = system.FatalSignal(c.cmd.ProcessState), c.cmd.ProcessState.ExitCode()
	exit.GoCrash = c.status.GoCrash()
	if c.Activity().Signal != "" {
		exit.Frames = backtrace.Frames(c.status.Trace())
	}
	if c.options.Wrap != "" && exit.Signal == "SIGINT" {
		// The supervisor leaves Ctrl-C to the wrapper. This wrapper did not handle it, so the run ends too.
		_ = syscall.Kill(os.Getpid(), syscall.SIGTERM)
	}
	return exit
}

func (c *child) Close() {
	c.awaitWrapper()
	c.reap()
	c.removeFiles()
}

// awaitWrapper lets a wrapped worker end by itself, so that a tool can print its summary and a user can debug.
func (c *child) awaitWrapper() {
	if c.options.Wrap != "" && !c.killed.Load() {
		_ = c.lifeline.write.Close()
		<-c.exited
	}
}

// reap kills the process group and collects the exit status. It gives up on a process that is stuck in the kernel.
func (c *child) reap() {
	c.Kill()
	select {
	case <-c.exited:
		_ = c.cmd.Wait() // the status is in ProcessState
	case <-time.After(5 * time.Second):
	}
}

// removeFiles ignores errors: some of the files are closed already, and after a failed start some do not exist.
func (c *child) removeFiles() {
	for _, p := range c.pipes() {
		_, _ = p.read.Close(), p.write.Close()
	}
	_ = c.status.Close()
	_ = os.RemoveAll(string(c.folder))
}

// temporaryVariable names the folder for temporary files.
const temporaryVariable = "TMPDIR"

// canonicalName is the spelling by which the names of variables are compared.
func canonicalName(variable string) string { return variable }
