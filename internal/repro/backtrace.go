package repro

import (
	"context"
	_ "embed"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"clconform/internal/text/plain"
)

//go:embed backtrace.gdb
var gdbScript []byte

const (
	// gdbTime is what gdb gets beyond the reproducer's own limit, to read the driver's symbols.
	gdbTime = time.Minute
	// maxBacktrace is in characters. Bug trackers limit the length of a report.
	maxBacktrace = 12000
)

// debug runs the reproducer (the generated C program) of a crash or a hang in gdb, and gives the backtrace. Without gdb
// or cc it gives "".
func (b *Bundle) debug(ctx context.Context, record string) string {
	if _, err := exec.LookPath("gdb"); err != nil || b.Command != "" || b.OnWindows() || deathVerb(b.Result) == "" {
		return ""
	}
	dir, err := b.compile(ctx, record)
	if err != nil || os.WriteFile(filepath.Join(dir, "backtrace.gdb"), gdbScript, 0o666) != nil {
		return ""
	}
	// With $exits set, backtrace.gdb also stops when the driver calls exit.
	exits := "set $exits = 0"
	if callsExit.MatchString(b.Result.Cause) {
		exits = "set $exits = 1"
	}
	ctx, cancel := context.WithTimeout(ctx, time.Duration(b.Seconds)*time.Second+gdbTime)
	defer cancel()
	gdb := b.command(ctx, dir, "gdb", "-nx", "-batch", "-iex", "set auto-load off",
		"-ex", exits, "-x", "backtrace.gdb", "./repro")
	gdb.Env = append(gdb.Env, "DEBUGINFOD_URLS=", "SHELL=/bin/sh") // gdb must not download symbols
	var output tail
	gdb.Stdout, gdb.WaitDelay = &output, time.Second
	_ = gdb.Run() // if it fails, there are no frames
	// backtrace.gdb prints the two marker lines.
	_, frames, _ := strings.Cut(string(output), "\n-- backtrace --\n")
	frames, _, _ = strings.Cut(frames, "\n-- end --\n")
	if !strings.Contains(frames, "#0 ") {
		return ""
	}
	return plain.Cut(strings.TrimSpace(frames), maxBacktrace)
}

// tail keeps the end of what is written to it, since a driver may print without end.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const kept = 1 << 20
	if *t = append(*t, p...); len(*t) > 2*kept {
		*t = (*t)[len(*t)-kept:]
	}
	return len(p), nil
}
