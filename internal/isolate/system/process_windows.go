package system

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// withProcess does nothing if the process has gone.
func withProcess(pid int, access uint32, use func(windows.Handle)) {
	if process, err := windows.OpenProcess(access, false, uint32(pid)); err == nil {
		use(process)
		_ = windows.CloseHandle(process)
	}
}

// ProcessorTime is what a process has used.
func ProcessorTime(pid int) (total time.Duration) {
	var created, ended, kernel, user windows.Filetime
	withProcess(pid, windows.PROCESS_QUERY_LIMITED_INFORMATION, func(process windows.Handle) {
		_ = windows.GetProcessTimes(process, &created, &ended, &kernel, &user) // or they stay zero
	})
	for _, t := range []windows.Filetime{kernel, user} {
		total += time.Duration(int64(t.HighDateTime)<<32|int64(t.LowDateTime)) * 100 * time.Nanosecond
	}
	return total
}

// thread is SYSTEM_THREAD_INFORMATION.
type thread struct {
	_     [68]byte
	state uint32
	_     uint64
}

// IsRunnable tells whether any thread of a process wants a processor, as on a machine that is too busy to give it one.
func IsRunnable(pid int) bool {
	const ready, running, standby, deferredReady = 1, 2, 3, 7
	wantsProcessor := func(t thread) bool {
		return t.state == ready || t.state == running || t.state == standby || t.state == deferredReady
	}
	list := processes()
	for at := 0; at < len(list); {
		process := (*windows.SYSTEM_PROCESS_INFORMATION)(unsafe.Pointer(&list[at]))
		if process.UniqueProcessID == uintptr(pid) {
			first := (*thread)(unsafe.Add(unsafe.Pointer(process), unsafe.Sizeof(*process)))
			return slices.ContainsFunc(unsafe.Slice(first, process.NumberOfThreads), wantsProcessor)
		}
		at += cmp.Or(int(process.NextEntryOffset), len(list))
	}
	return false
}

// processes describes all processes, each followed by its threads. It gives nil if the system does not tell.
func processes() []byte {
	for size := uint32(256 << 10); ; size *= 2 {
		list := make([]byte, size)
		err := windows.NtQuerySystemInformation(windows.SystemProcessInformation, unsafe.Pointer(&list[0]), size, nil)
		if err == nil {
			return list
		}
		if !errors.Is(err, windows.STATUS_INFO_LENGTH_MISMATCH) {
			return nil
		}
	}
}

var getMemoryCounters = kernel32.NewProc("K32GetProcessMemoryInfo")

// Resident is how many bytes of memory this process holds, or 0 if the system does not tell.
func Resident() int {
	var counters struct { // PROCESS_MEMORY_COUNTERS
		_, _          uint32
		_, workingSet uintptr
		_             [6]uintptr
	}
	self := uintptr(windows.CurrentProcess())
	_, _, _ = getMemoryCounters.Call(self, uintptr(unsafe.Pointer(&counters)), unsafe.Sizeof(counters))
	return int(counters.workingSet)
}

// Self is a path to this very program. Windows lets nobody overwrite it while it runs.
var Self, _ = os.Executable()

// OwnGroup keeps Ctrl-C from a child, and from any process that its driver starts.
func OwnGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
}

// MakeFIFO fails, because Windows has no named pipes in folders.
func MakeFIFO(string) error { return errors.ErrUnsupported }

// KillGroup kills a process. Its children end with it only if it has put them in a [Job].
func KillGroup(pid int) {
	withProcess(pid, windows.PROCESS_TERMINATE, func(process windows.Handle) {
		_ = windows.TerminateProcess(process, 1) // it fails only if the process has ended
	})
}

// KillTree is [KillGroup] on Windows.
func KillTree(pid int) { KillGroup(pid) }

// AwaitExit waits for a child without collecting its exit status.
func AwaitExit(pid int) {
	withProcess(pid, windows.SYNCHRONIZE, func(process windows.Handle) {
		_, _ = windows.WaitForSingleObject(process, windows.INFINITE)
	})
}

// Job holds a process and all that it starts. Windows kills them when the job is closed, or this process ends.
type Job struct{ handle windows.Handle }

// NewJob puts a child into a job of its own.
func NewJob(pid int) (Job, error) {
	handle, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return Job{}, err
	}
	limits := new(windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION)
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
		windows.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
	ok, _, err := kernel32.NewProc("SetInformationJobObject").Call(uintptr(handle),
		windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(limits)), unsafe.Sizeof(*limits))
	if ok != 0 {
		err = os.ErrProcessDone
		withProcess(pid, windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, func(process windows.Handle) {
			err = windows.AssignProcessToJobObject(handle, process)
		})
	}
	if err != nil {
		return Job{}, errors.Join(fmt.Errorf("cannot put it in a job object: %w", err), windows.CloseHandle(handle))
	}
	return Job{handle}, nil
}

// Close kills the job's processes. Call it only once.
func (j Job) Close() {
	_ = windows.TerminateJobObject(j.handle, 1) // neither call fails for a job of ours
	_ = windows.CloseHandle(j.handle)
}

// signals gives, for the code of an exception, the signal that the same fault causes on Linux. So a crash has one
// description on all systems.
var signals = map[windows.NTStatus]string{
	windows.STATUS_ACCESS_VIOLATION:       "SIGSEGV",
	windows.STATUS_STACK_OVERFLOW:         "SIGSEGV",
	windows.STATUS_IN_PAGE_ERROR:          "SIGBUS",
	windows.STATUS_DATATYPE_MISALIGNMENT:  "SIGBUS",
	windows.STATUS_ILLEGAL_INSTRUCTION:    "SIGILL",
	windows.STATUS_PRIVILEGED_INSTRUCTION: "SIGILL",
	windows.STATUS_INTEGER_DIVIDE_BY_ZERO: "SIGFPE",
	windows.STATUS_INTEGER_OVERFLOW:       "SIGFPE",
	windows.STATUS_BREAKPOINT:             "SIGTRAP",
	windows.STATUS_STACK_BUFFER_OVERRUN:   "SIGABRT", // also from abort()
	windows.STATUS_HEAP_CORRUPTION:        "SIGABRT",
	windows.STATUS_CONTROL_C_EXIT:         "SIGINT",
	0xE06D7363:                            "SIGABRT", // a C++ exception
}

// FatalSignal names the exception that a process died of, as [SignalName] does, or gives "".
func FatalSignal(state *os.ProcessState) string {
	if state == nil {
		return ""
	}
	// The code of an exception has its top bit set. So has a small negative argument of exit.
	if code := int32(state.ExitCode()); code < -1<<16 {
		return SignalName(state.ExitCode())
	}
	return ""
}

// SignalName returns a name such as "SIGSEGV" for the code of an exception.
func SignalName(code int) string {
	return cmp.Or(signals[windows.NTStatus(code)], fmt.Sprintf("exception 0x%08X", uint32(code)))
}
