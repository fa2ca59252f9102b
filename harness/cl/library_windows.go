package cl

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

const (
	loaderName   = "OpenCL.dll"
	loaderAdvice = "install a driver, which brings one, or put Khronos's OpenCL.dll beside this program"
)

func openLibrary(name string) (uintptr, error) {
	var flags uintptr
	if filepath.IsAbs(name) {
		flags = windows.LOAD_WITH_ALTERED_SEARCH_PATH // it finds the libraries that lie beside it
	}
	library, err := windows.LoadLibraryEx(name, 0, flags)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", name, err)
	}
	if strings.EqualFold(filepath.Base(name), loaderName) {
		err = hideDrivers(library)
	}
	return uintptr(library), err
}

func openDriver(name string) (uintptr, error) { return openLibrary(name) }

func findSymbol(library uintptr, name string) (uintptr, error) {
	return windows.GetProcAddress(windows.Handle(library), name)
}

func probe(library string) error {
	wasLoaded := loadedModule(library) != 0
	if _, err := openLibrary(library); err != nil {
		return err
	}
	if !wasLoaded && windows.GetCurrentProcessToken().IsElevated() {
		return errors.New("for an administrator, the ICD loader takes only drivers that are in the registry")
	}
	return nil
}

// loadedModule gives 0 unless the process has loaded the library.
func loadedModule(name string) (module windows.Handle) {
	if wide, err := windows.UTF16PtrFromString(name); err == nil {
		_ = windows.GetModuleHandleEx(windows.GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT, wide, &module)
	}
	return module
}

// cFunctions gives the address of a function in each C library that the process has loaded.
func cFunctions(name string) (addresses []uintptr) {
	for _, library := range []string{"ucrtbase.dll", "ucrtbased.dll", "msvcrt.dll"} {
		if module := loadedModule(library); module != 0 {
			if address, err := windows.GetProcAddress(module, name); err == nil {
				addresses = append(addresses, address)
			}
		}
	}
	return addresses
}

func stringAt(text *byte) string { return windows.BytePtrToString(text) }

// pointerTo converts an address outside Go's heap.
func pointerTo[T any](address uintptr) *T { return *(**T)(unsafe.Pointer(&address)) }
