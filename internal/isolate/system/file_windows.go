package system

import (
	"bytes"
	"crypto/rand"
	"io"
	"os"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/windows"
)

// NoWait is the flag with which opening a FIFO does not wait for its other end. No folder on Windows has a FIFO.
const NoWait = 0

// MemoryFile makes an empty file that Windows keeps in memory if it can, and removes when its last handle is closed.
func MemoryFile(name string) (*os.File, error) {
	path := filepath.Join(os.TempDir(), "clconform-"+name+"-"+rand.Text())
	return openShared(path, windows.CREATE_NEW, windows.FILE_ATTRIBUTE_TEMPORARY|windows.FILE_FLAG_DELETE_ON_CLOSE)
}

// Reopen opens a [MemoryFile] again. The new handle has a position of its own, which is at the end.
func Reopen(file *os.File) (*os.File, error) {
	again, err := openShared(file.Name(), windows.OPEN_EXISTING, 0)
	if err == nil {
		_, err = again.Seek(0, io.SeekEnd)
	}
	return again, err
}

func openShared(path string, disposition, attributes uint32) (*os.File, error) {
	const access = windows.GENERIC_READ | windows.GENERIC_WRITE
	const sharing = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	wide, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, err
	}
	handle, err := windows.CreateFile(wide, access, sharing, nil, disposition, attributes, 0)
	if err != nil {
		return nil, &os.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(handle), path), nil
}

// Share maps the start of a file, so that what is stored there outlives this process.
func Share(file *os.File, size int) ([]byte, error) {
	mapping, err := windows.CreateFileMapping(windows.Handle(file.Fd()), nil, windows.PAGE_READWRITE, 0, 0, nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = windows.CloseHandle(mapping) }() // the view keeps it
	address, err := windows.MapViewOfFile(mapping, windows.FILE_MAP_WRITE, 0, 0, uintptr(size))
	if err != nil {
		return nil, err
	}
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), size), nil
}

// Inheritable allows a file to be passed on to a child.
func Inheritable(file *os.File) error {
	const flag = windows.HANDLE_FLAG_INHERIT
	return windows.SetHandleInformation(windows.Handle(file.Fd()), flag, flag)
}

// Inherited opens a file that the parent passed on, and keeps it from this process's own children.
func Inherited(handle int, name string) *os.File {
	windows.CloseOnExec(windows.Handle(handle))
	return os.NewFile(uintptr(handle), name)
}

// RedirectStdout gives a file what anything in this process prints, C code too, until restore is called.
//
// A driver that has a C library of its own keeps the handle that it found when it was loaded. So standard output is not
// replaced. In a worker it is a file, and restore copies what has been added to that.
func RedirectStdout(file *os.File) (restore func() error, err error) {
	before, err := os.Stdout.Stat()
	if err != nil {
		return nil, err
	}
	return func() error {
		printed, err := io.ReadAll(io.NewSectionReader(os.Stdout, before.Size(), 64<<20))
		if err == nil {
			_, err = file.Write(FromTextMode(printed))
		}
		return err
	}, nil
}

// FromTextMode removes the carriage return that Windows's C libraries write before each line feed.
func FromTextMode(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }

// EnableEscapes makes a terminal obey escape sequences, such as colours, and tells whether it does.
func EnableEscapes(terminal *os.File) bool {
	var mode uint32
	console := windows.Handle(terminal.Fd())
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
