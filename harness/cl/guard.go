package cl

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
)

// Host memory that a driver fills lies between two guards, which are filled with a known byte. Memory from
// [Context.HostMemory] and [Context.PinnedMemory] has its own guards. For other memory, the driver gets a guarded copy
// during the call.
const (
	guardSize = 64 << 10
	guardByte = 0xcb
	pageSize  = 4096
)

var intactGuard = bytes.Repeat([]byte{guardByte}, guardSize)

// guarded is memory with a guard at each end.
type guarded struct {
	whole []byte
	width int // of each guard
}

func guard(whole []byte, width int) guarded {
	copy(whole, intactGuard[:width])
	copy(whole[len(whole)-width:], intactGuard)
	return guarded{whole, width}
}

func (g guarded) inner() []byte {
	end := len(g.whole) - g.width
	return g.whole[g.width:end:end]
}

// contains tells whether b lies between the guards.
func (g guarded) contains(b []byte) bool {
	offset := int(Address(b) - Address(g.inner()))
	return offset >= 0 && offset+len(b) <= len(g.inner())
}

// breach describes a write to a guard. It is nil if both guards are intact.
func (g guarded) breach() *Breach {
	size := len(g.inner())
	for _, start := range []int{g.width + size, 0} {
		zone := g.whole[start:][:g.width]
		if bytes.Equal(zone, intactGuard[:g.width]) {
			continue
		}
		first := start - g.width + slices.IndexFunc(zone, func(b byte) bool { return b != guardByte })
		changed := g.width - bytes.Count(zone, intactGuard[:1])
		return &Breach{
			Cause:      "the driver writes outside the host memory that it was given",
			Seen:       fmt.Sprintf("%d bytes changed, from offset %d on", changed, first),
			Acceptable: fmt.Sprintf("changes at offsets 0 to %d alone", size-1),
		}
	}
	return nil
}

// HostMemory allocates guarded memory that the driver uses directly, with no copy: for CL_MEM_USE_HOST_PTR, or in a
// timed transfer. It starts skew bytes into a page. When the current [Context.Scope] ends, a write outside it is
// reported as a [Breach].
func (c *Context) HostMemory(size, skew int) []byte {
	whole := Aligned(skew+size+2*guardSize, pageSize)[skew:]
	return c.checkAtScopeEnd(guard(whole, guardSize), func() error {
		if size <= largestDelayedFree {
			c.freeLater(func() { runtime.KeepAlive(whole) })
		}
		return nil
	})
}

// PinnedMemory is [Context.HostMemory] that the driver allocates, and so can transfer at full speed. It must not be
// touched once its scope has ended.
func (c *Context) PinnedMemory(size int) ([]byte, error) {
	buffer, err := c.NewBuffer(MemReadWrite|MemAllocHostPtr, size+2*guardSize, nil)
	if err != nil {
		return nil, err
	}
	mapping, err := buffer.Map(MapRead|MapWrite, 0, size+2*guardSize)
	if err != nil {
		return nil, err
	}
	return c.checkAtScopeEnd(guard(mapping.Bytes, guardSize), mapping.Unmap), nil
}

// checkAtScopeEnd checks the guards when the current scope ends, and then frees the memory.
func (c *Context) checkAtScopeEnd(g guarded, free func() error) []byte {
	c.guarded = append(c.guarded, g)
	c.track(&object{end: func() error {
		c.guarded = slices.DeleteFunc(c.guarded, func(other guarded) bool { return &other.whole[0] == &g.whole[0] })
		if breach := g.breach(); breach != nil {
			return errors.Join(breach, free())
		}
		return free()
	}})
	return g.inner()
}

// outputs lists the blocks of host memory that need a guarded copy: those that the driver writes during the call, and
// not after it. A copy to SVM has none: its destination must stay where it is.
func (c *Call) outputs() (blocks []*Block) {
	name := string(c.Func)
	readsToHost := strings.HasPrefix(name, "clEnqueueRead") || strings.HasPrefix(name, "clEnqueueMap")
	if !strings.HasPrefix(name, "clGet") && !(readsToHost && c.Blocks()) {
		return nil
	}
	parameters := c.Func.prototype().Parameters
	for i, arg := range c.Args {
		isInput := i < len(parameters) && !parameters[i].Type.IsOutput()
		if arg.Kind != PointerArg || arg.Block == nil || isInput {
			continue
		}
		blocks = append(blocks, arg.Block)
		for _, link := range arg.Block.Links {
			blocks = append(blocks, link.Block)
		}
	}
	return slices.DeleteFunc(blocks, func(b *Block) bool { return b == nil || len(b.Bytes) == 0 || b.guarded })
}
