// Package hosttool runs the host's compilers, which may be broken in any way, and words their failures.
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

// mostOutput bounds what is kept of a tool's output, which may have no end.
const mostOutput = 64 << 10

// head keeps the start of what is written to it.
type head struct{ kept []byte }

func (h *head) Write(p []byte) (int, error) {
	h.kept = append(h.kept, p[:min(len(p), mostOutput-len(h.kept))]...)
	return len(p), nil
}

// Tool is one call of a program.
type Tool struct {
	Path  string
	Args  []string
	Dir   string
	Env   []string // added to this process's
	Limit time.Duration
}

// Run calls the program, and gives the start of all that it printed.
func (t Tool) Run() (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), t.Limit)
	defer cancel()
	var output head
	cmd := exec.CommandContext(ctx, t.Path, t.Args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = t.Dir, append(os.Environ(), t.Env...), &output, &output
	cmd.WaitDelay = time.Second // for a child of the tool that holds the pipe open
	err := cmd.Run()
	switch {
	case errors.Is(err, exec.ErrWaitDelay):
		err = nil
	case err != nil && ctx.Err() != nil:
		err = fmt.Errorf("no answer within %v", t.Limit)
	}
	return string(output.kept), err
}

// complaint matches a line that tells of an error, with the next if it ends in a colon.
var complaint = regexp.MustCompile(`(?i).*(error|invalid|unsupported)(.*:\s*\n)?.*`)

// Complaint says in one line why [Tool.Run] failed: the tool's first complaint, or else how it ended.
func Complaint(output string, err error) string {
	const mostLetters = 300
	said := strings.Join(strings.Fields(cmp.Or(complaint.FindString(output), output)), " ")
	said = plain.Line(plain.Cut(said, mostLetters))
	exit, _ := errors.AsType[*exec.ExitError](err)
	switch {
	case said == "":
		return err.Error()
	case exit != nil && exit.Exited():
		return said
	}
	return fmt.Sprintf("%v: %s", err, said)
}
