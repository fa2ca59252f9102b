package isolate

import (
	"os"
	"os/exec"
	"syscall"

	"clconform/internal/isolate/worker"
)

// wrap turns the command of a worker into that of its wrapper, which stays in our process group so that it may read
// the terminal.
func (p *process) wrap(cmd *exec.Cmd) error {
	self, err := os.Executable()
	cmd.Path, cmd.Args = "/bin/sh", []string{"sh", "-c", "exec " + p.Wrap + ` "$0"`, self}
	cmd.Dir, cmd.SysProcAttr, cmd.Stdin = "", nil, os.Stdin
	cmd.Env = append(cmd.Env, worker.WrappedEnv+"=1")
	if !p.KeepOutput {
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	}
	return err
}

// awaitWrapper lets the worker end by itself, so that a tool can print its summary and a user can look around.
func (p *process) awaitWrapper() {
	if p.Wrap != "" && p.verdict.Load() == nil {
		_ = p.lifeline.Close()
		<-p.exited
	}
}

// passOnInterrupt ends the run if the wrapper has died of Ctrl-C, which we leave to it.
func (p *process) passOnInterrupt() {
	if self, err := os.FindProcess(os.Getpid()); err == nil && p.Wrap != "" && p.signal() == "SIGINT" {
		_ = self.Signal(syscall.SIGTERM)
	}
}
