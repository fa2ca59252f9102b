package cl

import (
	"testing"
	"unsafe"

	"clconform/internal/api"

	. "github.com/onsi/gomega"
)

// writeAt stores a byte near some memory, as a driver with a wrong offset would.
func writeAt(memory []byte, offset int) { *(*byte)(unsafe.Add(unsafe.Pointer(&memory[0]), offset)) = 7 }

func readCall(blocking int, into []byte) *Call {
	args := []Arg{Object(1), Object(2), Int(blocking), Int(0), Int(len(into)), Data(into), Int(0), null, null}
	return &Call{Func: "clEnqueueReadBuffer", Args: args}
}

func TestAWriteOutsideTheMemoryOfACallIsABreach(t *testing.T) {
	var copies guardedCopies
	for offset, want := range map[int]string{-1: "from offset -1 on", 0: "", 15: "", 16: "from offset 16 on"} {
		g, memory := NewWithT(t), make([]byte, 16)
		call := readCall(1, memory)
		restore := copies.substitute(call)
		given := call.Arg("ptr").Block.Bytes
		g.Expect(Address(given) % pageSize).To(Equal(Address(memory) % pageSize))
		writeAt(given, offset)
		if breach := restore(); want == "" {
			g.Expect(breach).To(BeNil())
			g.Expect(memory[offset]).To(BeEquivalentTo(7))
		} else {
			g.Expect(breach).To(HaveField("Seen", ContainSubstring(want)))
		}
	}
}

func TestOnlyFinishedOutputsAreCopied(t *testing.T) {
	g, memory := NewWithT(t), make([]byte, 16)
	g.Expect(readCall(1, memory).outputs()).To(HaveLen(1))
	g.Expect(readCall(0, memory).outputs()).To(BeEmpty(), "the driver fills it after the call has returned")

	write := readCall(1, memory)
	write.Func = "clEnqueueWriteBuffer"
	g.Expect(write.outputs()).To(BeEmpty())

	toSVM := []Arg{Object(1), Int(1), Data(memory), Data(memory), Int(16), Int(0), null, null}
	g.Expect((&Call{Func: "clEnqueueSVMMemcpy", Args: toSVM}).outputs()).To(BeEmpty())

	unknownQuery := &Call{Func: "clGetWidgetInfoACME", Args: []Arg{Object(1), Data(memory)}}
	g.Expect(unknownQuery.outputs()).To(HaveLen(1))
}

func TestAWriteOutsideHostMemoryIsFoundWhenItsScopeEnds(t *testing.T) {
	g, c := NewWithT(t), &Context{tracker: new(tracker)}
	release := c.Scope()
	memory := c.HostMemory(100, 3)
	g.Expect(Address(memory) % pageSize).To(BeEquivalentTo(3))
	writeAt(memory, 100)
	g.Expect(release()).To(MatchError(ContainSubstring("writes outside the host memory")))
}

func TestStructsHaveTheLayoutOfTheHeaders(t *testing.T) {
	g, layout := NewWithT(t), api.StructNamed("cl_image_desc")
	desc := ImageDesc{
		Kind: 1, Width: 2, Height: 3, Depth: 4, ArraySize: 5, RowPitch: 6, SlicePitch: 7, MipLevels: 8, Samples: 9,
		Buffer: &Mem{&object{Handle: 10}},
	}
	block := desc.Block()
	g.Expect(block.Bytes).To(HaveLen(layout.Size))
	g.Expect(block.Links).To(ConsistOf(Link{Offset: layout.Offset("buffer"), Handle: 10}))
	for i, field := range layout.Fields[:9] {
		g.Expect(Uint(block.Bytes[field.Offset:][:field.Size])).To(BeEquivalentTo(i+1), field.Name)
	}
}
