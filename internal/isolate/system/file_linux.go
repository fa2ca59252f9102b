package system

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// NoWait is the flag with which opening a FIFO does not wait for its other end.
const NoWait = unix.O_NONBLOCK

// MemoryFile makes an empty file that lives in memory alone.
func MemoryFile(name string) (*os.File, error) {
	fd, err := unix.MemfdCreate(name, unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), name), nil
}

// Share maps the start of a file, so that what is stored there outlives this process.
func Share(file *os.File, size int) ([]byte, error) {
	return unix.Mmap(int(file.Fd()), 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
}

// Inherited opens a file that the parent passed on, and keeps it from this process's own children.
func Inherited(fd int, name string) *os.File {
	unix.CloseOnExec(fd)
	return os.NewFile(uintptr(fd), name)
}

// RedirectStdout sends what anything in this process prints, C code too, to a file until restore is called.
func RedirectStdout(file *os.File) (restore func() error, err error) {
	saved, err := unix.Dup(unix.Stdout)
	if err != nil {
		return nil, err
	}
	if err := unix.Dup3(int(file.Fd()), unix.Stdout, 0); err != nil {
		return nil, errors.Join(err, unix.Close(saved))
	}
	return func() error { return errors.Join(unix.Dup3(saved, unix.Stdout, 0), unix.Close(saved)) }, nil
}

// EnableEscapes makes a terminal obey escape sequences, such as colours, and tells whether it does.
func EnableEscapes(*os.File) bool { return true }
