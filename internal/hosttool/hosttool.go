// Package hosttool runs the host's compilers and describes their failures. It assumes that a compiler can crash, hang
// or print without end.
package hosttool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"clconform/internal/text/plain"
)

// maxOutput is how many bytes of a tool's output are saved.
const maxOutput = 64 << 10

// limitedBuffer keeps the start of what is written to it.
type limitedBuffer struct{ data []byte }

func (h *limitedBuffer) Write(p []byte) (int, error) {
	h.data = append(h.data, p[:min(len(p), maxOutput-len(h.data))]...)
	return len(p), nil
}

// Tool is one call of a program.
type Tool struct {
	Path  string
	Args  []string
	Dir   string
	Env   []string // variables to add to this process's environment
	Limit time.Duration
}

// Run runs the program and returns the start of its combined output.
func (t Tool) Run() (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), t.Limit)
	defer cancel()
	var output limitedBuffer
	cmd := exec.CommandContext(ctx, t.Path, t.Args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = t.Dir, append(os.Environ(), t.Env...), &output, &output
	cmd.WaitDelay = time.Second // a child of the tool may keep the pipe open
	err := cmd.Run()
	switch {
	case errors.Is(err, exec.ErrWaitDelay):
		err = nil
	case err != nil && ctx.Err() != nil:
		err = fmt.Errorf("no answer within %v", t.Limit)
	}
	return string(output.data), err
}

// errorLine matches a line that reports an error. If that line ends in a colon, it also matches the next line.
var errorLine = regexp.MustCompile(`(?i).*(error|invalid|unsupported)(.*:\s*\n)?.*`)

// Complaint says in one line why [Tool.Run] failed. It uses the tool's first error message, or else its exit status.
func Complaint(output string, err error) string {
	const maxLength = 300
	message := strings.Join(strings.Fields(cmp.Or(errorLine.FindString(output), output)), " ")
	message = plain.Line(plain.Cut(message, maxLength))
	exit, _ := errors.AsType[*exec.ExitError](err)
	switch {
	case message == "":
		return err.Error()
	case exit != nil && exit.Exited():
		return message
	}
	return fmt.Sprintf("%v: %s", err, message)
}
