package transport

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"clconform/harness"
	"clconform/internal/isolate/backtrace"
	"clconform/internal/isolate/system"
	"clconform/internal/isolate/worker"
)

// temporaryVariable names the folder for temporary files.
const temporaryVariable = "TMP"

// canonicalName is the spelling by which the names of variables are compared.
func canonicalName(variable string) string { return strings.ToUpper(variable) }

// child is the Connection of [Local].
type child struct {
	options   Options
	variables []string
	cmd       *exec.Cmd
	folder    worker.Folder
	status    worker.StatusFile
	output    output

	requests, replies pipe

	exited   chan struct{} // closed when the process has exited
	closeJob func()        // kills the process and its children
}

type pipe struct{ read, write *os.File }

func (c *child) start(library string) (err error) {
	if c.options.Wrap != "" {
		return system.NeedLinux("--wrap")
	}
	if c.folder, err = newFolder(library); err != nil {
		return err
	}
	if c.status, err = worker.NewStatusFile(); err != nil {
		return err
	}
	if err := c.output.open(c.folder, c.options); err != nil {
		return err
	}
	for _, p := range []*pipe{&c.requests, &c.replies} {
		if p.read, p.write, err = os.Pipe(); err != nil {
			return err
		}
	}
	if err := c.startProcess(library); err != nil {
		return err
	}
	// The worker loads no driver until it is asked to, so it has started no process yet.
	job, err := system.NewJob(c.cmd.Process.Pid)
	if err != nil {
		_, _ = c.cmd.Process.Kill(), c.cmd.Wait()
		return err
	}
	c.closeJob = sync.OnceFunc(job.Close)
	go c.output.watch(c.options.OnFlood)
	go func() {
		_ = c.cmd.Wait() // the status is in ProcessState
		c.closeJob()     // a process that the driver has started may keep the pipe open
		close(c.exited)
	}()
	return nil
}

func (c *child) startProcess(library string) error {
	// Reading moves a file's position on Windows, and Go's crash report must go to the end.
	status, err := system.Reopen(c.status.File)
	if err != nil {
		return err
	}
	attributes, handles := new(syscall.SysProcAttr), ""
	// The order is that of worker.HandlesEnv.
	for _, workersEnd := range []*os.File{c.requests.read, c.replies.write, status} {
		defer workersEnd.Close()
		err = errors.Join(err, system.Inheritable(workersEnd))
		handle := syscall.Handle(workersEnd.Fd())
		attributes.AdditionalInheritedHandles = append(attributes.AdditionalInheritedHandles, handle)
		handles += fmt.Sprint(handle, " ")
	}
	if err != nil {
		return err
	}
	c.cmd = &exec.Cmd{
		Path:        system.Self,
		Args:        []string{os.Args[0]},
		Dir:         c.folder.Work(),
		Env:         slices.Concat(environment(c.folder), showOnly(library), c.variables),
		Stdout:      c.output.stdout.writer,
		Stderr:      c.output.stderr.writer,
		SysProcAttr: attributes,
	}
	c.cmd.Env = append(c.cmd.Env, worker.HandlesEnv+"="+handles)
	return c.cmd.Start()
}

func (c *child) Read(p []byte) (int, error)  { return c.replies.read.Read(p) }
func (c *child) Write(p []byte) (int, error) { return c.requests.write.Write(p) }

func (c *child) Activity() worker.Activity    { return c.status.Activity() }
func (c *child) ProcessorTime() time.Duration { return system.ProcessorTime(c.cmd.Process.Pid) }
func (c *child) IsRunnable() bool             { return system.IsRunnable(c.cmd.Process.Pid) }
func (c *child) Output() Output               { return &c.output }

func (c *child) Dumps(since time.Time) ([]harness.File, []string) { return dumps(c.folder, since) }

func (c *child) Kill() {
	c.closeJob()
	// A process that is stuck in the kernel keeps its ends of the pipes open. Closing ours cancels a read or a write.
	go c.replies.read.Close()
	go c.requests.write.Close()
}

func (c *child) Wait() (exit Exit) {
	// The pipes close a moment before the process has ended.
	exit.StillRan, exit.Status = !c.endsWithin(time.Second), -1
	if c.reap() {
		exit.Signal, exit.Status = system.FatalSignal(c.cmd.ProcessState), int(int32(c.cmd.ProcessState.ExitCode()))
	}
	exit.GoCrash = c.status.GoCrash()
	if exit.Signal = cmp.Or(c.Activity().Signal, exit.Signal); exit.Signal != "" {
		exit.Frames = backtrace.Frames(c.status.Trace())
	}
	return exit
}

func (c *child) Close() {
	c.reap()
	c.removeFiles()
}

// reap kills the process, and tells whether it has ended. It gives up on a process that is stuck in the kernel.
func (c *child) reap() bool {
	c.Kill()
	return c.endsWithin(5 * time.Second)
}

func (c *child) endsWithin(limit time.Duration) bool {
	select {
	case <-c.exited:
		return true
	case <-time.After(limit):
		return false
	}
}

// removeFiles ignores errors: some of the files are closed already, and after a failed start some do not exist.
func (c *child) removeFiles() {
	for _, p := range []pipe{c.requests, c.replies} {
		_, _ = p.read.Close(), p.write.Close()
	}
	_ = c.status.Close()
	c.output.close()
	_ = os.RemoveAll(string(c.folder))
}
