package system

import (
	"fmt"
	"runtime"
	"strings"
	"unsafe"

	"golang.org/x/sys/cpu"
	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

var kernel32 = windows.NewLazySystemDLL("kernel32.dll")

// Memory is the size of the host's memory in bytes.
func Memory() (int, error) {
	var status struct { // MEMORYSTATUSEX
		length, _ uint32
		physical  uint64
		_         [6]uint64
	}
	status.length = uint32(unsafe.Sizeof(status))
	if ok, _, err := kernel32.NewProc("GlobalMemoryStatusEx").Call(uintptr(unsafe.Pointer(&status))); ok == 0 {
		return 0, err
	}
	return int(status.physical), nil
}

// LastCache is the size in bytes of the processor's third cache level, or 0 if it has none.
func LastCache() int {
	const relationCache = 2
	var entries [1024]struct { // SYSTEM_LOGICAL_PROCESSOR_INFORMATION
		_           uintptr
		relation, _ uint32
		level       uint8
		size        uint32
		_           uint64
	}
	length := uint32(unsafe.Sizeof(entries))
	describe := kernel32.NewProc("GetLogicalProcessorInformation")
	_, _, _ = describe.Call(uintptr(unsafe.Pointer(&entries)), uintptr(unsafe.Pointer(&length))) // or they stay zero
	for _, entry := range entries {
		if entry.relation == relationCache && entry.level == 3 {
			return int(entry.size)
		}
	}
	return 0
}

// Processor describes the host's processor in one line: its model, the threads that this process may use, and its
// widest vector feature.
func Processor() string {
	var parts []string
	const path = `HARDWARE\DESCRIPTION\System\CentralProcessor\0`
	if key, err := registry.OpenKey(registry.LOCAL_MACHINE, path, registry.QUERY_VALUE); err == nil {
		defer key.Close()
		for _, value := range []string{"ProcessorNameString", "Identifier"} {
			if text, _, err := key.GetStringValue(value); err == nil {
				parts = append(parts, strings.TrimSpace(text))
			}
		}
	}
	parts = append(parts, runtime.GOARCH, fmt.Sprint("threads ", runtime.NumCPU()))
	switch {
	case cpu.X86.HasAVX512F:
		parts = append(parts, "avx512f")
	case cpu.X86.HasAVX2:
		parts = append(parts, "avx2")
	case cpu.X86.HasAVX:
		parts = append(parts, "avx")
	}
	return strings.Join(parts, ", ")
}
