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
func Load() (Driver, error) { return load(loaderName) }

func newLoader() *loader { return &loader{symbols: map[Func]uintptr{}, signals: takeSignals()} }

func load(name string) (Driver, error) {
	l := newLoader()
	var err error
	if l.library, err = openLibrary(name); err != nil {
		return nil, fmt.Errorf("there is no OpenCL loader (%w): %s", err, loaderAdvice)
	}
	return l, nil
}

// FlushStdio writes out what C code, a kernel's printf included, has left in its stdio buffers.
func FlushStdio() {
	for _, fflush := range cFunctions("fflush") {
		purego.SyscallN(fflush, 0)
	}
}

// Exit ends the process as a C program does, so that the exit handlers of a driver and of its tools run.
func Exit(status int) {
	for _, exit := range cFunctions("exit") {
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
		l.symbols[f], _ = findSymbol(l.library, string(f)) // zero stands for a missing function
		return l.symbols[f]
	}
	if l.symbol(lookUp, 0) == 0 {
		return 0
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
	if c.Threads != nil {
		l.runThreads(c)
		return
	}
	var pins runtime.Pinner
	defer pins.Unpin()
	// The driver writes to copies that lie between guard bytes. restore copies them back and reports an overrun.
	restore := l.copies.substitute(c)
	if bound := l.bind(&pins, c); bound == nil {
		c.Code = codeMissing
	} else {
		l.signals.enterDriver()
		bound.invoke()
		l.signals.leaveDriver()
	}
	c.breach = restore()
	if c.mappedSize != nil && c.Code == Success && c.Result != 0 {
		c.Mapped = unsafe.Slice(*(**byte)(unsafe.Pointer(&c.Result)), max(c.mappedSize(), 0))
	}
}

// boundCall is a call with the address of its function, and its arguments as machine words.
type boundCall struct {
	*Call
	function uintptr
	words    []uintptr
	code     *Code // errcode_ret
}

// bind returns nil if there is no such function.
func (l *loader) bind(pins *runtime.Pinner, c *Call) *boundCall {
	b := &boundCall{Call: c, function: l.symbol(c.Func, c.Platform), words: make([]uintptr, len(c.Args))}
	if b.function == 0 {
		return nil
	}
	for i := range c.Args {
		switch arg := &c.Args[i]; arg.Kind {
		case IntArg, ObjectArg, CreatedArg:
			b.words[i] = uintptr(arg.Value)
		case PointerArg:
			b.words[i] = place(pins, arg.Block)
		case StatusArg:
			b.code = new(codeUnset)
			pins.Pin(b.code)
			b.words[i] = uintptr(unsafe.Pointer(b.code))
		case CallbackArg:
			b.words[i] = callbacks()[arg.Value]
		case EventArg:
			pins.Pin(&arg.Value)
			b.words[i] = uintptr(unsafe.Pointer(&arg.Value))
		}
	}
	return b
}

func (b *boundCall) invoke() {
	result, _, _ := purego.SyscallN(b.function, b.words...)
	switch b.Returns() {
	case ReturnsStatus:
		b.Code = Code(int32(result))
	case ReturnsObject:
		b.Code, b.Result = *b.code, Handle(result)
	case ReturnsPointer:
		b.Result = Handle(result)
	case ReturnsNothing:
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
func Probe(library string) error { return probe(library) }
