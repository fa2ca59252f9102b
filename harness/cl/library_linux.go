package cl

import (
	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

func openLibrary(name string) (uintptr, error) {
	return purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_GLOBAL)
}

// openDriver binds lazily, as an ICD loader does, so a driver may refer to functions that are absent.
func openDriver(name string) (uintptr, error) {
	return purego.Dlopen(name, purego.RTLD_LAZY|purego.RTLD_GLOBAL)
}

func findSymbol(library uintptr, name string) (uintptr, error) { return purego.Dlsym(library, name) }

func probe(library string) error {
	_, err := purego.Dlopen(library, purego.RTLD_LAZY|purego.RTLD_LOCAL)
	return err
}

// cFunctions gives the address of a function in each C library that the process has loaded.
func cFunctions(name string) []uintptr {
	if address, err := purego.Dlsym(purego.RTLD_DEFAULT, name); err == nil {
		return []uintptr{address}
	}
	return nil
}

func stringAt(text *byte) string { return unix.BytePtrToString(text) }
