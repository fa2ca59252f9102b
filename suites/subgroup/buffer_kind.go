package subgroup

import (
	"fmt"

	"clconform/harness"
	"clconform/harness/cl"
)

// This file makes the sub-buffers, and the buffers on host memory, that the tests of sub-group loads and stores use.

// bufferKind is the kind of buffer that a load or store accesses. The zero value is one that the driver allocates.
type bufferKind string

const (
	subBuffer     bufferKind = "sub_buffer"
	hostPointer   bufferKind = "host_pointer"
	hostSubBuffer bufferKind = "sub_buffer_of_host_pointer"
)

var (
	bufferKinds    = []bufferKind{subBuffer, hostPointer, hostSubBuffer}
	bufferKindRule = harness.Rule{Document: "cl_intel_subgroups", Section: "Restrictions"}
)

func (kind bufferKind) onHost() bool { return kind == hostPointer || kind == hostSubBuffer }

// placedBuffer is a buffer, which may be a sub-buffer in the middle of its parent.
type placedBuffer struct {
	buffer, parent *cl.Mem
	origin         int    // the offset of buffer in parent, in bytes
	before         []byte // the initial content of the whole parent
}

// newBuffer creates a buffer that holds data, with no more alignment than required. Below the size of a page, a host
// pointer is an odd multiple of align, and a sub-buffer's origin is the smallest that both align and the device allow.
func (kind bufferKind) newBuffer(t *harness.T, data []byte, align int) placedBuffer {
	b := placedBuffer{before: data}
	if kind == subBuffer || kind == hostSubBuffer {
		b.origin = max(align, t.Device().Int(cl.DeviceMemBaseAddrAlign)/8)
		b.before = t.Random(len(data) + 2*b.origin)
		copy(b.before[b.origin:], data)
	}
	if kind.onHost() {
		// HostMemory places memory at an offset from the start of a page, so it cannot give a larger alignment. The
		// text of Skip follows the words "the device does not claim".
		if align > pageSize {
			t.Skip("that a host pointer needs no more alignment than a page's")
		}
		host := t.CL().HostMemory(len(b.before), align%pageSize)
		copy(host, b.before)
		b.parent = harness.Must(t.CL().NewBuffer(cl.MemReadWrite|cl.MemUseHostPtr, len(host), host))
	} else {
		b.parent = t.Buffer(b.before)
	}
	b.buffer = b.parent
	if b.origin != 0 {
		part := cl.Region(b.origin, len(data))
		b.buffer = harness.Must(b.parent.SubBuffer(cl.MemReadWrite, cl.BufferCreateTypeRegion, part))
	}
	return b
}

const pageSize = 4096

// read fetches the buffer, and checks that the rest of its parent has not changed.
func (b placedBuffer) read(t *harness.T) []byte {
	all := t.Read(b.parent, len(b.before))
	end := len(all) - b.origin
	if b.origin != 0 {
		for _, start := range []int{0, end} {
			seen, want := all[start:][:b.origin], b.before[start:][:b.origin]
			t.Equal("bytes outside the sub-buffer changed", harness.Uint8, seen, want, func(i int) string {
				return fmt.Sprintf("byte %d of the parent, whose bytes %d to %d are the sub-buffer",
					start+i, b.origin, end-1)
			})
		}
	}
	return all[b.origin:end]
}
