package supervisor

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// stat gives the fields of a /proc stat file that follow the command's name, or nil.
func stat(file string) []string {
	text, _ := os.ReadFile(file)
	return strings.Fields(string(text[strings.LastIndexByte(string(text), ')')+1:]))
}

// processorTime is what a process and the children that it has waited for have used.
func processorTime(pid int) (total time.Duration) {
	const first, count = 11, 4 // utime, stime, cutime and cstime
	const clockTick = 10 * time.Millisecond
	fields := stat(fmt.Sprintf("/proc/%d/stat", pid))
	if len(fields) < first+count {
		return 0
	}
	for _, field := range fields[first:][:count] {
		ticks, _ := strconv.Atoi(field)
		total += time.Duration(ticks) * clockTick
	}
	return total
}

// isRunnable tells whether any thread of a process wants a processor, as on a machine that is too busy to give it one.
func isRunnable(pid int) bool {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/stat", pid))
	for _, thread := range threads {
		if fields := stat(thread); len(fields) > 0 && fields[0] == "R" {
			return true
		}
	}
	return false
}
