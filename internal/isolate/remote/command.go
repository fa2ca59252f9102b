package remote

import (
	"context"
	"encoding/csv"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"clconform/internal/isolate/system"
)

// userCommand runs a command line that the user has given, with more arguments. It stays in our process group, so that
// it can ask for a password.
func userCommand(ctx context.Context, line string, more ...string) *exec.Cmd {
	words := commandWords(strings.TrimSpace(line), more)
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.WaitDelay = 200 * time.Millisecond // the command may leave a process that keeps its output open
	cmd.Cancel = func() error {
		system.KillTree(cmd.Process.Pid) // ssh is a child of the shell, and may wait for a dead network for minutes
		return nil
	}
	return cmd
}

func commandWords(line string, more []string) []string {
	if runtime.GOOS != "windows" {
		if len(more) > 0 {
			line += ` "$@"`
		}
		return append([]string{"sh", "-c", line, "sh"}, more...)
	}
	// cmd.exe cannot pass on an argument of several lines. So the line is only split at spaces outside double quotes.
	fields := csv.NewReader(strings.NewReader(line))
	fields.Comma, fields.TrimLeadingSpace = ' ', true
	words, err := fields.Read()
	if err != nil {
		words = []string{line}
	}
	return append(words, more...)
}
