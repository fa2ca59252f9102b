package hostapi

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
)

// This file runs each command that moves data on nothing, on one element, and on enough for a driver to take another
// path. The destination has a margin on each side, which must not change.

type extent string

const (
	zero  extent = "zero"
	one   extent = "one"
	large extent = "large"
)

// An area is rows of bytes. The command moves all rows but the first and the last, which are the margins.
type area struct{ rowBytes, rows int }

func (a area) size() int  { return a.rowBytes * a.rows }
func (a area) total() int { return a.rowBytes * (a.rows + 2) }

// A storage makes one side of a transfer. It returns the command's argument, and a way to read all the bytes. It
// does not keep content.
type storage func(s fixture, a area, content []byte) (arg cl.Arg, read func() []byte)

func hostStorage(_ fixture, a area, content []byte) (cl.Arg, func() []byte) {
	content = slices.Clone(content)
	return cl.Data(content[a.rowBytes:]), func() []byte { return content }
}

func bufferStorage(s fixture, _ area, content []byte) (cl.Arg, func() []byte) {
	buffer := s.t.Buffer(content)
	return cl.Object(buffer.Handle), func() []byte { return s.t.Read(buffer, len(content)) }
}

func imageStorage(s fixture, a area, content []byte) (cl.Arg, func() []byte) {
	desc := &cl.ImageDesc{Kind: cl.MemObjectImage2D, Width: a.rowBytes / 4, Height: a.rows + 2}
	image := harness.Must(s.NewImage(copiedFlags, &rgba8, desc, content))
	return cl.Object(image.Handle), func() []byte {
		seen := make([]byte, len(content))
		harness.Do(image.ReadImage(cl.Box{Region: [3]int{desc.Width, desc.Height, 1}}, 0, 0, seen))
		return seen
	}
}

func svmStorage(s fixture, a area, content []byte) (cl.Arg, func() []byte) {
	svm := harness.Must(s.NewSVM(len(content))).Bytes
	harness.Do(s.CopySVM(svm, content))
	return cl.Data(svm[a.rowBytes:]), func() []byte {
		seen := make([]byte, len(content))
		harness.Do(s.CopySVM(seen, svm))
		return seen
	}
}

// A transfer is a command, with the storage on its two sides.
type transfer struct {
	name     string // if the function has several rows
	function cl.Func
	from, to storage // from is nil for a fill, whose source is fillValue
	args     func(a area, from, to cl.Arg) args
}

func (tr transfer) String() string { return cmp.Or(tr.name, function{name: tr.function}.String()) }

const fillValue = 0x5b

// inRows tells whether the command has a region, which may not be empty.
func (tr transfer) inRows() bool { return prototypeOf(tr.function).Index("region") >= 0 }

// copiesHostMemoryAsSVM tells whether a function for SVM is given ordinary memory of the host.
func (tr transfer) copiesHostMemoryAsSVM() bool { return strings.HasSuffix(tr.name, "_host") }

func (tr transfer) elementSize() int {
	if strings.Contains(string(tr.function), "Image") {
		return 4
	}
	return 1
}

// prepare makes the two sides, with random content. It gives the command's arguments, and the check of its target.
func (tr transfer) prepare(s fixture, a area) (given args, checkTarget func()) {
	want, from := s.t.Random(a.total()), null
	to, read := tr.to(s, a, want)
	moved := want[a.rowBytes:][:a.size()]
	if tr.from == nil {
		filledRow := bytes.Repeat([]byte{fillValue}, a.rowBytes)
		for row := range slices.Chunk(moved, a.rowBytes) {
			copy(row, filledRow)
		}
	} else {
		source := s.t.Random(a.total())
		from, _ = tr.from(s, a, source)
		copy(moved, source[a.rowBytes:])
	}
	return tr.args(a, from, to), func() {
		checkBytes(s.t, "a command stores the wrong bytes", read(), want)
		if s.t.Failed() {
			s.t.Spoil() // use a new process: the command may have written outside its target
		}
	}
}

func (a area) linear(offsets ...string) args {
	given := args{"size": cl.Int(a.size())}
	for _, offset := range offsets {
		given[offset] = cl.Int(a.rowBytes)
	}
	return given
}

func (a area) region(elementSize int, origins ...string) args {
	given := args{"region": sizes(a.rowBytes/elementSize, a.rows, 1)}
	for _, name := range origins {
		given[name] = sizes(0, 1, 0)
	}
	return given
}

func svmCopy(a area, from, to cl.Arg) args {
	return a.linear().and(args{"src_ptr": from, "dst_ptr": to})
}

var oneByte = args{"pattern": cl.Data([]byte{fillValue}), "pattern_size": cl.Int(1)}

var transfers = []transfer{
	{"", "clEnqueueReadBuffer", bufferStorage, hostStorage, func(a area, from, to cl.Arg) args {
		return a.linear("offset").and(args{"buffer": from, "ptr": to})
	}},
	{"", "clEnqueueWriteBuffer", hostStorage, bufferStorage, func(a area, from, to cl.Arg) args {
		return a.linear("offset").and(args{"buffer": to, "ptr": from})
	}},
	{"", "clEnqueueCopyBuffer", bufferStorage, bufferStorage, func(a area, from, to cl.Arg) args {
		return a.linear("src_offset", "dst_offset").and(args{"src_buffer": from, "dst_buffer": to})
	}},
	{"", "clEnqueueFillBuffer", nil, bufferStorage, func(a area, _, to cl.Arg) args {
		return a.linear("offset").and(oneByte).and(args{"buffer": to})
	}},
	{"", "clEnqueueReadBufferRect", bufferStorage, hostStorage, func(a area, from, to cl.Arg) args {
		return a.region(1, "buffer_origin").and(args{"buffer": from, "ptr": to, "host_origin": origin})
	}},
	{"", "clEnqueueWriteBufferRect", hostStorage, bufferStorage, func(a area, from, to cl.Arg) args {
		return a.region(1, "buffer_origin").and(args{"buffer": to, "ptr": from, "host_origin": origin})
	}},
	{"", "clEnqueueCopyBufferRect", bufferStorage, bufferStorage, func(a area, from, to cl.Arg) args {
		return a.region(1, "src_origin", "dst_origin").and(args{"src_buffer": from, "dst_buffer": to})
	}},
	{"", "clEnqueueReadImage", imageStorage, hostStorage, func(a area, from, to cl.Arg) args {
		return a.region(4, "origin").and(args{"image": from, "ptr": to})
	}},
	{"", "clEnqueueWriteImage", hostStorage, imageStorage, func(a area, from, to cl.Arg) args {
		return a.region(4, "origin").and(args{"image": to, "ptr": from})
	}},
	{"", "clEnqueueCopyImage", imageStorage, imageStorage, func(a area, from, to cl.Arg) args {
		return a.region(4, "src_origin", "dst_origin").and(args{"src_image": from, "dst_image": to})
	}},
	{"", "clEnqueueFillImage", nil, imageStorage, func(a area, _, to cl.Arg) args {
		return a.region(4,
			"origin").and(args{"image": to, "fill_color": cl.Data(slices.Repeat([]uint32{fillValue}, 4))})
	}},
	{"", "clEnqueueCopyImageToBuffer", imageStorage, bufferStorage, func(a area, from, to cl.Arg) args {
		return a.region(4,
			"src_origin").and(args{"src_image": from, "dst_buffer": to, "dst_offset": cl.Int(a.rowBytes)})
	}},
	{"", "clEnqueueCopyBufferToImage", bufferStorage, imageStorage, func(a area, from, to cl.Arg) args {
		return a.region(4,
			"dst_origin").and(args{"src_buffer": from, "dst_image": to, "src_offset": cl.Int(a.rowBytes)})
	}},
	{"", "clEnqueueSVMMemcpy", svmStorage, svmStorage, svmCopy},
	{"enqueue_svm_memcpy_from_host", "clEnqueueSVMMemcpy", hostStorage, svmStorage, svmCopy},
	{"enqueue_svm_memcpy_to_host", "clEnqueueSVMMemcpy", svmStorage, hostStorage, svmCopy},
	{"", "clEnqueueSVMMemFill", nil, svmStorage, func(a area, _, to cl.Arg) args {
		return a.linear().and(oneByte).and(args{"svm_ptr": to})
	}},
}

// areaOf gives the rows of a command. A large one has 32 MiB and a little more, unless the device's limits are lower.
func (s fixture) areaOf(e extent, elementSize int) area {
	switch e {
	case zero:
		return area{elementSize, 0}
	case one:
		return area{elementSize, 1}
	}
	const copies = 6 // of the data: the two sides, their host memory, the result and the expected bytes
	a := area{rowBytes: 8192 - elementSize, rows: 4103}
	limit := min(s.Device.Int(cl.DeviceMaxMemAllocSize), s.t.MemoryLimit()/copies)
	a.rows = min(a.rows, limit/a.rowBytes-2)
	if elementSize > 1 {
		a.rows = min(a.rows, s.Device.Int(cl.DeviceImage2DMaxHeight)-2)
	}
	return a
}

// sizesProgram keeps the transfers and mappings on one worker. They need no build, but much of a large one's time goes
// into memory that a process touches for the first time.
const sizesProgram = "api/size"

type sized struct {
	transfer transfer
	extent   extent
}

var transferSizes = harness.Test[sized]{
	Name: "api/size/transfer",
	Rule: harness.API("Reading, Writing and Copying Buffer Objects"),
	Params: harness.Combine(func(p *sized) harness.Fields {
		return harness.Fields{
			harness.Vary("", &p.transfer, transfers...), harness.Vary("size", &p.extent, zero, one, large),
		}
	}).Where(func(p sized) bool { return p.extent != zero || !p.transfer.inRows() }),
	Program: func(sized) string { return sizesProgram },
	Needs: func(p sized) []harness.Need {
		features := functionNamed(p.transfer.function).allNeeds()
		if p.extent == zero { // some earlier texts list a size of 0 as an error
			features = append(features, harness.OpenCL(300))
		}
		return features
	},
	Run: func(t *harness.T, p sized) {
		s, f := newFixture(t), functionNamed(p.transfer.function)
		given, checkTarget := p.transfer.prepare(s, s.areaOf(p.extent, p.transfer.elementSize()))
		event := s.call(f.name, given.and(args{"event": wantEvent})).event
		harness.Do(s.Wait(event))
		f.checkCompleted(s, event)
		checkTarget()
	},
}
