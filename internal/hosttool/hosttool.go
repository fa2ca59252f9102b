// Package hosttool runs the host's compilers, which may be broken in any way, and words their failures.
package hosttool

import (
	"cmp"
	"errors"
	"fmt"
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

// Run runs a command, and gives the start of all that it printed.
func Run(cmd *exec.Cmd) (string, error) {
	var output head
	cmd.Stdout, cmd.Stderr = &output, &output
	cmd.WaitDelay = time.Second // for a child of the tool that holds the pipe open
	err := cmd.Run()
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	return string(output.kept), err
}

// complaint matches a line that tells of an error, with the next if it ends in a colon.
var complaint = regexp.MustCompile(`(?i).*(error|invalid|unsupported)(.*:\s*\n)?.*`)

// Complaint says in one line why [Run] failed: the tool's first complaint, or else how it ended.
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
