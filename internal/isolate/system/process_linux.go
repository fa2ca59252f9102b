package system

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// stat gives the fields of a /proc stat file that follow the command's name, or nil.
func stat(file string) []string {
	text, _ := os.ReadFile(file)
	return strings.Fields(string(text[strings.LastIndexByte(string(text), ')')+1:]))
}

// ProcessorTime is what a process and the children that it has waited for have used.
func ProcessorTime(pid int) (total time.Duration) {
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

// IsRunnable tells whether any thread of a process wants a processor, as on a machine that is too busy to give it one.
func IsRunnable(pid int) bool {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/stat", pid))
	for _, thread := range threads {
		if fields := stat(thread); len(fields) > 0 && fields[0] == "R" {
			return true
		}
	}
	return false
}

// Resident is how many bytes of memory this process holds, or 0 if the system does not tell.
func Resident() int {
	var size, pages int
	text, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(text), &size, &pages)
	return pages * os.Getpagesize()
}

// Self is a path to this very program, even after a rebuild or an upgrade.
const Self = "/proc/self/exe"

// OwnGroup puts a child into a new process group, together with any process that its driver starts.
func OwnGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// MakeFIFO creates a named pipe.
func MakeFIFO(name string) error { return unix.Mkfifo(name, 0o600) }

// KillGroup kills the group that a process leads.
func KillGroup(pid int) {
	_ = unix.Kill(-pid, unix.SIGKILL) // it fails only if they are gone
}

// KillTree kills a child that shares our process group, and its descendants in that group. Those that have left the
// group, as a daemon does, go on.
func KillTree(pid int) {
	const parentField, groupField = 1, 2
	children := map[int][]int{}
	files, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range files {
		if fields := stat(file); len(fields) > groupField && fields[groupField] == strconv.Itoa(unix.Getpgrp()) {
			child, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			parent, _ := strconv.Atoi(fields[parentField])
			children[parent] = append(children[parent], child)
		}
	}
	for waiting := []int{pid}; len(waiting) > 0; {
		_ = unix.Kill(waiting[0], unix.SIGKILL) // it fails only if the process is gone
		waiting = append(waiting[1:], children[waiting[0]]...)
	}
}

// AwaitExit waits for a child without reaping it, so that its group's number is not yet given to another.
func AwaitExit(pid int) {
	for errors.Is(unix.Waitid(unix.P_PID, pid, new(unix.Siginfo), unix.WEXITED|unix.WNOWAIT, nil), unix.EINTR) {
		continue
	}
}

// FatalSignal names the signal that a process died of, as in "SIGSEGV", or gives "".
func FatalSignal(state *os.ProcessState) string {
	if state == nil {
		return ""
	}
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return SignalName(int(status.Signal()))
	}
	return ""
}

// SignalName returns a name such as "SIGSEGV".
func SignalName(number int) string {
	return cmp.Or(unix.SignalName(unix.Signal(number)), unix.Signal(number).String())
}
