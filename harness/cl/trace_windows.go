package cl

import (
	"encoding/binary"
	"fmt"
	"path/filepath"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	crashTrace []byte
	crashing   sync.Mutex // only the first thread to crash goes on

	ntdll               = windows.NewLazySystemDLL("ntdll.dll")
	lookUpFunctionEntry = ntdll.NewProc("RtlLookupFunctionEntry")
	virtualUnwind       = ntdll.NewProc("RtlVirtualUnwind")
	crashFilter         = sync.OnceValue(func() uintptr { return windows.NewCallback(onCrash) })
)

// TraceCrashes makes an exception that nothing handles write a trace to memory, for [ReadTrace], before the process
// ends. The trace's signal is the exception's code. The memory must be zero. Call this once the driver is loaded,
// because a driver may set a filter for exceptions of its own.
func TraceCrashes(memory []byte) {
	crashTrace = memory[:TraceSize]
	filterExceptions()
}

func filterExceptions() {
	_, _, _ = kernel32.NewProc("SetUnhandledExceptionFilter").Call(crashFilter())
}

// exception is Windows's EXCEPTION_POINTERS. The code is the first field of its record.
type exception struct {
	code      *uint32
	registers *registers
}

// noteException writes the frames of a fault that the driver may yet deal with, and lets Windows look for a handler.
func noteException(e *exception) uintptr {
	const systemError = 0xC // the top bits of the code; a C++ exception has others
	if *e.code>>28 == systemError && crashTrace != nil && crashing.TryLock() {
		writeFrames(*e.registers)
		crashing.Unlock()
	}
	return 0
}

// onCrash ends the process with the exception's code as its exit status, as Windows would.
func onCrash(e *exception) uintptr {
	crashing.Lock()
	code := *e.code
	if crashTrace != nil {
		binary.LittleEndian.PutUint32(crashTrace[traceSignalAt:], code)
		writeFrames(*e.registers)
	}
	_ = windows.TerminateProcess(windows.CurrentProcess(), code) // a process may always end itself
	return 0
}

// writeFrames unwinds the stack up to this program's own code. It writes each frame at once, because a damaged stack
// may end the process.
func writeFrames(start registers) {
	r := &start
	if r.pc == 0 { // a call through a null pointer
		r.leaveLeaf()
	}
	clear(crashTrace[traceFramesAt:traceMapsAt])
	var self windows.Handle
	_ = windows.GetModuleHandleEx(0, nil, &self) // it cannot fail for the program itself
	maps := crashTrace[traceMapsAt:traceMapsAt]
	const firstAt = traceFramesAt + 8
	for at := firstAt; at < traceMapsAt; at += 8 {
		module := moduleAt(r.pc)
		if module == self {
			return
		}
		binary.LittleEndian.PutUint64(crashTrace[at:], uint64(r.pc))
		maps = append(maps, mapsLine(module, r.pc)...)
		crashTrace[traceMapsAt+len(maps)] = 0
		var base, data, frame uintptr
		function, _, _ := lookUpFunctionEntry.Call(r.pc, uintptr(unsafe.Pointer(&base)), 0)
		switch {
		case function != 0:
			_, _, _ = virtualUnwind.Call(0, base, r.pc, function, uintptr(unsafe.Pointer(r)),
				uintptr(unsafe.Pointer(&data)), uintptr(unsafe.Pointer(&frame)), 0)
		case at == firstAt && module != 0:
			r.leaveLeaf()
		default:
			return
		}
		if r.pc == 0 {
			return
		}
	}
}

// moduleAt gives 0 for an address that is in no library, such as that of a kernel.
func moduleAt(address uintptr) (module windows.Handle) {
	const flags = windows.GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | windows.GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT
	_, _, _ = kernel32.NewProc("GetModuleHandleExW").Call(flags, address, uintptr(unsafe.Pointer(&module)))
	return module
}

// mapsLine describes a library from its start up to an address, in the format of [Trace.Maps].
func mapsLine(module windows.Handle, address uintptr) string {
	if module == 0 {
		return fmt.Sprintf("%x-%x r-xp 0\n", max(address, 1)-1, address+1)
	}
	path := make([]uint16, 1024)
	_, _ = windows.GetModuleFileName(module, &path[0], uint32(len(path))) // a longer path is cut
	return fmt.Sprintf("%x-%x r-xp 0 %s\n", module, address+1, filepath.ToSlash(windows.UTF16ToString(path)))
}
