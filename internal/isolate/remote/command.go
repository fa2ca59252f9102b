package remote

import (
	"context"
	"encoding/csv"
	"os/exec"
	"runtime"
	"strings"
)

// userCommand runs a command line that the user has given, with more arguments. It stays in our process group, so that
// it can ask for a password.
func userCommand(ctx context.Context, line string, more ...string) *exec.Cmd {
	line = strings.TrimSpace(line)
	if runtime.GOOS != "windows" {
		if len(more) > 0 {
			line += ` "$@"`
		}
		return exec.CommandContext(ctx, "sh", append([]string{"-c", line, "sh"}, more...)...)
	}
	// cmd.exe cannot pass on an argument of several lines. So the line is only split at spaces outside double quotes.
	fields := csv.NewReader(strings.NewReader(line))
	fields.Comma, fields.TrimLeadingSpace = ' ', true
	words, err := fields.Read()
	if err != nil {
		words = []string{line}
	}
	return exec.CommandContext(ctx, words[0], append(words[1:], more...)...)
}
