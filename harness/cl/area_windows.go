package cl

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// area is memory between two inaccessible ranges of pages.
type area struct{ whole, usable []byte }

// inaccessibleSize is the size of each inaccessible range.
const inaccessibleSize = 1 << 20

func (a *area) allocate(size int) error {
	page := os.Getpagesize()
	size = (size + page - 1) / page * page
	start, err := windows.VirtualAlloc(0, uintptr(size+2*inaccessibleSize), windows.MEM_RESERVE, windows.PAGE_NOACCESS)
	if err != nil {
		return err
	}
	a.whole = unsafe.Slice(pointerTo[byte](start), size+2*inaccessibleSize)
	a.usable = a.whole[inaccessibleSize:][:size]
	if size > 0 {
		_, err = windows.VirtualAlloc(Address(a.usable), uintptr(size), windows.MEM_COMMIT, windows.PAGE_READWRITE)
	}
	return err
}

// protect makes the area read-only.
func (a *area) protect() error {
	if len(a.usable) == 0 {
		return nil
	}
	return windows.VirtualProtect(Address(a.usable), uintptr(len(a.usable)), windows.PAGE_READONLY, new(uint32))
}

func (a *area) free() {
	if a.whole != nil {
		_ = windows.VirtualFree(Address(a.whole), 0, windows.MEM_RELEASE) // it fails only for other memory
	}
	*a = area{}
}
