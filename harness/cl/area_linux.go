package cl

import (
	"os"

	"golang.org/x/sys/unix"
)

// area is memory between two inaccessible ranges of pages.
type area struct{ whole, usable []byte }

// inaccessibleSize is the size of each inaccessible range.
const inaccessibleSize = 1 << 20

func (a *area) allocate(size int) (err error) {
	page := os.Getpagesize()
	size = (size + page - 1) / page * page
	a.whole, err = unix.Mmap(-1, 0, size+2*inaccessibleSize, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return err
	}
	a.usable = a.whole[inaccessibleSize:][:size]
	return unix.Mprotect(a.usable, unix.PROT_READ|unix.PROT_WRITE)
}

// protect makes the area read-only.
func (a *area) protect() error { return unix.Mprotect(a.usable, unix.PROT_READ) }

func (a *area) free() {
	if a.whole != nil {
		_ = unix.Munmap(a.whole) // it fails only for memory that Mmap did not give
	}
	*a = area{}
}
