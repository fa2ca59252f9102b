package cl

import (
	"debug/pe"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// On Windows, the ICD loader loads every installed driver, and no setting prevents that. So the functions with which it
// loads a library are replaced, in its import table, by ones that fail for the drivers that are not under test. The
// loader passes over a driver that does not load. Only this process's copy of the table changes.

var hiddenDrivers []string

// HideDrivers keeps the ICD loader from loading these libraries. Call it before [Load].
func HideDrivers(libraries []string) { hiddenDrivers = libraries }

var kernel32 = windows.NewLazySystemDLL("kernel32.dll")

// replacements has a function for each of those with which a version of Khronos's loader loads a driver.
var replacements = sync.OnceValue(func() map[string]uintptr {
	loadLibrary := kernel32.NewProc("LoadLibraryExA").Addr()
	load := func(name *byte, file, flags uintptr) uintptr {
		isNamed := func(driver string) bool { return strings.EqualFold(driver, filepath.Clean(fromCodePage(name))) }
		if slices.ContainsFunc(hiddenDrivers, isNamed) {
			return 0
		}
		library, _, _ := syscall.SyscallN(loadLibrary, uintptr(unsafe.Pointer(name)), file, flags)
		return library
	}
	return map[string]uintptr{
		"LoadLibraryExA": windows.NewCallback(load),
		"LoadLibraryA":   windows.NewCallback(func(name *byte) uintptr { return load(name, 0, 0) }),
	}
})

// fromCodePage decodes a C string that is in the system's code page.
func fromCodePage(text *byte) string {
	const systemCodePage, upToNul = 0, -1
	wide := make([]uint16, len(stringAt(text))+1)
	_, _ = windows.MultiByteToWideChar(systemCodePage, 0, text, upToNul, &wide[0], int32(len(wide))) // "" if it fails
	return windows.UTF16ToString(wide)
}

// importDescriptor is IMAGE_IMPORT_DESCRIPTOR. Its addresses are relative to the start of the library.
type importDescriptor struct{ names, _, _, library, functions uint32 }

func hideDrivers(loader windows.Handle) error {
	if len(hiddenDrivers) == 0 {
		return nil
	}
	const headerOffsetAt, signatureSize, hintSize, byOrdinal = 0x3c, 4, 2, 1 << 63
	base := uintptr(loader)
	fileHeader := base + uintptr(*pointerTo[uint32](base + headerOffsetAt)) + signatureSize
	header := pointerTo[pe.OptionalHeader64](fileHeader + unsafe.Sizeof(pe.FileHeader{}))
	imports := header.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_IMPORT]
	count := uintptr(imports.Size) / unsafe.Sizeof(importDescriptor{})
	for _, from := range unsafe.Slice(pointerTo[importDescriptor](base+uintptr(imports.VirtualAddress)), count) {
		if from.library == 0 {
			break
		}
		for offset := uintptr(0); from.names != 0; offset += 8 {
			name := *pointerTo[uintptr](base + uintptr(from.names) + offset)
			if name == 0 {
				break
			}
			if name&byOrdinal != 0 {
				continue
			}
			if function, ok := replacements()[stringAt(pointerTo[byte](base+name+hintSize))]; ok {
				if err := overwrite(base+uintptr(from.functions)+offset, function); err != nil {
					return fmt.Errorf("cannot hide the other drivers from it: %w", err)
				}
			}
		}
	}
	return nil
}

// overwrite stores a word in memory that is read-only.
func overwrite(address, word uintptr) error {
	var protection uint32
	if err := windows.VirtualProtect(address, 8, windows.PAGE_READWRITE, &protection); err != nil {
		return err
	}
	*pointerTo[uintptr](address) = word
	return windows.VirtualProtect(address, 8, protection, &protection)
}
