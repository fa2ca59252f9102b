package cl

import (
	"fmt"
	"slices"
)

const (
	// largestReusedArea is the size up to which an area stays allocated from one call to the next. It is above
	// that of the suite's large transfers, for which new pages would cost more than the copy.
	largestReusedArea = 40 << 20
	// copyGuardSize is small because every query writes and checks the guards. Inaccessible pages lie behind them.
	copyGuardSize = 2 * pageSize
)

// guardedCopies gives the driver guarded copies of the host memory that a call fills. A guard is a range of known bytes
// on each side, which reveals an overrun. The copies lie outside Go's heap, between inaccessible pages. An overrun that
// goes past its guard then crashes the driver and cannot damage our memory.
type guardedCopies struct{ areas []area }

// substitute replaces the call's output blocks with copies. After the call, restore copies their content back and
// reports the first overrun.
func (g *guardedCopies) substitute(c *Call) (restore func() *Breach) {
	blocks := c.outputs()
	originals, copies := make([][]byte, len(blocks)), make([]guarded, len(blocks))
	for i, block := range blocks {
		originals[i], copies[i] = block.Bytes, g.copyInto(i, block.Bytes)
		block.Bytes = copies[i].inner()
	}
	return func() (first *Breach) {
		for i, block := range slices.Backward(blocks) {
			copy(originals[i], block.Bytes)
			block.Bytes = originals[i]
			if breach := copies[i].breach(); breach != nil {
				breach.Func, breach.Overrun = c.Func, block
				first = breach
			}
			if len(g.areas[i].usable) > largestReusedArea {
				g.areas[i].free()
			}
		}
		return first
	}
}

// copyInto copies data to the end of an area. The copy has the same offset within a page as the original, because
// drivers choose their code path by alignment.
func (g *guardedCopies) copyInto(index int, data []byte) guarded {
	if index == len(g.areas) {
		g.areas = append(g.areas, area{})
	}
	pageOffset := int(Address(data) % pageSize)
	size := (pageOffset+len(data)+pageSize-1)/pageSize*pageSize + 2*copyGuardSize
	a := &g.areas[index]
	if len(a.usable) < size {
		a.free()
		if err := a.allocate(size); err != nil {
			panic(fmt.Errorf("cannot allocate %d bytes of guarded memory: %w", size, err))
		}
	}
	result := guard(a.usable[len(a.usable)-size+pageOffset:][:len(data)+2*copyGuardSize], copyGuardSize)
	copy(result.inner(), data)
	return result
}
