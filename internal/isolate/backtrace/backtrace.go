// Package backtrace names the frames of a crashed process.
package backtrace

import (
	"cmp"
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ianlancetaylor/demangle"

	"clconform/harness/cl"
	"clconform/internal/text/plain"
)

// Frame is one call on the stack.
type Frame struct {
	Library  string // without its folder; empty for code that the driver has compiled
	Address  uint64 // in the library, as addr2line takes it
	Function string // empty if the library has no symbol for it
}

func (f Frame) String() string {
	if f.Library == "" {
		return "code that the driver has compiled"
	}
	place := fmt.Sprintf("%s+%#x", f.Library, f.Address)
	if f.Function == "" {
		return place
	}
	return fmt.Sprintf("%s (%s)", f.Function, place)
}

// mapping is a line of /proc/PID/maps.
type mapping struct {
	start, end, offset uint64
	path               string
}

func parseMaps(text string) (mappings []mapping) {
	for line := range strings.Lines(text) {
		var m mapping
		var permissions string
		if _, err := fmt.Sscanf(line, "%x-%x %s %x", &m.start, &m.end, &permissions, &m.offset); err != nil {
			continue
		}
		if i := strings.IndexByte(line, '/'); i >= 0 {
			m.path = strings.TrimSpace(line[i:])
		}
		mappings = append(mappings, m)
	}
	return mappings
}

// compiledCode matches the files, if any, into which drivers put kernels.
var compiledCode = regexp.MustCompile(`^$|^/memfd:|\(deleted\)$|/kcache/|/tempfile_`)

// Frames lists the frames of a trace, innermost first, up to where our own program has called the driver.
func Frames(trace cl.Trace) (frames []Frame) {
	mappings := parseMaps(trace.Maps)
	self, _ := os.Executable()
	for i, address := range trace.Frames {
		pc := uint64(address)
		if i > 0 {
			pc-- // a return address may lie past the end of its function
		}
		at := slices.IndexFunc(mappings, func(m mapping) bool { return m.start <= pc && pc < m.end })
		if at < 0 || strings.HasPrefix(mappings[at].path, self) {
			break
		}
		m, frame := mappings[at], Frame{}
		if !compiledCode.MatchString(m.path) {
			frame = load(m.path).frame(pc - m.start + m.offset)
		}
		if strings.HasPrefix(frame.Function, "_pocl_kernel_") {
			frame = Frame{}
		}
		frames = append(frames, frame)
	}
	return frames
}

// library is what an ELF file tells of its code.
type library struct {
	name      string
	segments  []elf.ProgHeader
	functions []elf.Symbol // by address
}

var (
	loading   sync.Mutex
	libraries = map[string]*library{} // by path
)

// load gives a library without symbols if the file cannot be read.
func load(path string) *library {
	loading.Lock()
	defer loading.Unlock()
	if l := libraries[path]; l != nil {
		return l
	}
	l := &library{name: plain.Line(filepath.Base(path))}
	libraries[path] = l
	file, err := elf.Open(path)
	if err != nil {
		return l
	}
	defer file.Close()
	for _, program := range file.Progs {
		l.segments = append(l.segments, program.ProgHeader)
	}
	all, _ := file.Symbols() // a stripped library has only the dynamic ones
	dynamic, _ := file.DynamicSymbols()
	l.functions = slices.DeleteFunc(append(all, dynamic...), func(s elf.Symbol) bool {
		return elf.ST_TYPE(s.Info) != elf.STT_FUNC || s.Size == 0
	})
	slices.SortFunc(l.functions, func(a, b elf.Symbol) int { return cmp.Compare(a.Value, b.Value) })
	return l
}

func (l *library) frame(offset uint64) Frame {
	f := Frame{Library: l.name, Address: offset}
	for _, s := range l.segments {
		if s.Type == elf.PT_LOAD && s.Off <= offset && offset < s.Off+s.Filesz {
			f.Address = offset - s.Off + s.Vaddr
		}
	}
	after, _ := slices.BinarySearchFunc(l.functions, f.Address+1, func(s elf.Symbol, address uint64) int {
		return cmp.Compare(s.Value, address)
	})
	if after > 0 && f.Address < l.functions[after-1].Value+l.functions[after-1].Size {
		name := demangle.Filter(l.functions[after-1].Name, demangle.NoParams, demangle.NoTemplateParams)
		f.Function = plain.Line(plain.Cut(name, 120))
	}
	return f
}

// runtimes matches the libraries through which any program copies memory or aborts.
var runtimes = regexp.MustCompile(`^(libc|libm|libpthread|libgcc_s|libstdc\+\+|libc\+\+(abi)?|ld-linux.*)[.-]|` +
	`(?i)^(ntdll|kernel32|kernelbase|ucrtbase|msvcrt|(vcruntime|msvcp)\w+)\.dll$`)

var allocators = regexp.MustCompile(`^(__libc_|_int_)?(c?free|[mc]alloc|realloc|\w*memalign|aligned_alloc)$`)

// InAllocator tells whether the crash was inside the C library's malloc, free or the like.
func InAllocator(frames []Frame) bool {
	for _, f := range frames {
		if !runtimes.MatchString(f.Library) {
			break
		}
		if allocators.MatchString(f.Function) {
			return true
		}
	}
	return false
}

// Top names the innermost frames in the driver, which distinguish one crash from another. It gives "" for a crash in
// compiled code, whose address means nothing.
func Top(frames []Frame) string {
	const nearby = 3 // frames in which to look for a name, since a stripped library has few
	i := slices.IndexFunc(frames, func(f Frame) bool { return !runtimes.MatchString(f.Library) })
	if i < 0 || frames[i].Library == "" {
		return ""
	}
	top := frames[i:min(i+nearby, len(frames))]
	switch named := slices.IndexFunc(top, func(f Frame) bool { return f.Function != "" }); {
	case named < 0:
		return "in " + top[0].String()
	case named > 0:
		return fmt.Sprintf("below %s (%s)", top[named].Function, top[named].Library)
	case len(top) > 1 && top[1].Function != "":
		return fmt.Sprintf("in %s, called from %s (%s)", top[0].Function, top[1].Function, top[0].Library)
	}
	return fmt.Sprintf("in %s (%s)", top[0].Function, top[0].Library)
}
