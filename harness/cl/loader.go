package cl

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"runtime"
	"unsafe"

	"github.com/ebitengine/purego"
)

const (
	codeUnset   Code = math.MaxInt32     // errcode_ret before the call
	codeMissing Code = math.MaxInt32 - 1 // there is no such function
)

const lookUp Func = "clGetExtensionFunctionAddressForPlatform"

// loader is the Driver that calls the real ICD loader.
type loader struct {
	library uintptr          // the handle of the loaded library
	symbols map[Func]uintptr // the address of each function
	signals *signals
	copies  guardedCopies
}

// Load opens the system's ICD loader. A driver can crash, so call it only in a child process.
func Load() (Driver, error) { return load("libOpenCL.so.1") }

func load(name string) (Driver, error) {
	l := &loader{symbols: map[Func]uintptr{}, signals: takeSignals()}
	var err error
	if l.library, err = purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_GLOBAL); err != nil {
		const advice = "install one, such as Debian's ocl-icd-libopencl1"
		return nil, fmt.Errorf("there is no OpenCL loader (%w): %s", err, advice)
	}
	return l, nil
}

// FlushStdio writes out what C code, a kernel's printf included, has left in its stdio buffers.
func FlushStdio() {
	if fflush, err := purego.Dlsym(purego.RTLD_DEFAULT, "fflush"); err == nil {
		purego.SyscallN(fflush, 0)
	}
}

// Exit ends the process as a C program does, so that the exit handlers of a driver and of its tools run.
func Exit(status int) {
	if exit, err := purego.Dlsym(purego.RTLD_DEFAULT, "exit"); err == nil {
		takeSignals().enterDriver()
		purego.SyscallN(exit, uintptr(status))
	}
	os.Exit(status)
}

func (l *loader) symbol(f Func, platform Handle) uintptr {
	if address, ok := l.symbols[f]; ok && platform == 0 {
		return address
	}
	if platform == 0 {
		l.symbols[f], _ = purego.Dlsym(l.library, string(f)) // zero stands for a missing function
		return l.symbols[f]
	}
	name := Text(string(f))
	address, _, _ := purego.SyscallN(l.symbol(lookUp, 0),
		uintptr(platform), uintptr(unsafe.Pointer(&name.Bytes[0])))
	return address
}

func (l *loader) Do(c *Call) {
	if c.RunOnHost() {
		return
	}
	function := l.symbol(c.Func, c.Platform)
	if function == 0 {
		c.Code = codeMissing
		return
	}
	var pins runtime.Pinner
	defer pins.Unpin()
	// The driver writes to copies that lie between guard bytes. restore copies them back and reports an overrun.
	restore := l.copies.substitute(c)
	var code *Code
	words := make([]uintptr, len(c.Args))
	for i := range c.Args {
		switch arg := &c.Args[i]; arg.Kind {
		case IntArg, ObjectArg:
			words[i] = uintptr(arg.Value)
		case PointerArg:
			words[i] = place(&pins, arg.Block)
		case StatusArg:
			code = new(codeUnset)
			pins.Pin(code)
			words[i] = uintptr(unsafe.Pointer(code))
		case CallbackArg:
			words[i] = callbacks()[arg.Value]
		case EventArg:
			pins.Pin(&arg.Value)
			words[i] = uintptr(unsafe.Pointer(&arg.Value))
		}
	}
	l.signals.enterDriver()
	result, _, _ := purego.SyscallN(function, words...)
	l.signals.leaveDriver()
	c.breach = restore()
	switch c.Returns() {
	case ReturnsStatus:
		c.Code = Code(int32(result))
	case ReturnsObject:
		c.Code, c.Result = *code, Handle(result)
	case ReturnsPointer:
		c.Result = Handle(result)
	case ReturnsNothing:
	}
	if c.mappedSize != nil && c.Code == Success && result != 0 {
		c.Mapped = unsafe.Slice(*(**byte)(unsafe.Pointer(&result)), max(c.mappedSize(), 0))
	}
}

// place pins b and all that it points to, writes the pointers and handles of b.Links into b, and gives b's address.
func place(pins *runtime.Pinner, b *Block) uintptr {
	if b == nil || len(b.Bytes) == 0 {
		return 0
	}
	pins.Pin(&b.Bytes[0])
	for _, link := range b.Links {
		word := uintptr(link.Handle)
		if link.Block != nil {
			word = place(pins, link.Block)
		}
		binary.LittleEndian.PutUint64(b.Bytes[link.Offset:], uint64(word))
	}
	return Address(b.Bytes)
}

// Probe tells why a driver's library does not load, which the ICD loader does not report. It returns nil
// if the library loads.
func Probe(library string) error {
	_, err := purego.Dlopen(library, purego.RTLD_LAZY|purego.RTLD_LOCAL)
	return err
}
