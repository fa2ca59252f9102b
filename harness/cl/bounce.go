package cl

import (
	"fmt"
	"slices"
)

const (
	// keptArea is the largest area that is kept from one call to the next.
	keptArea = 8 << 20
	// bounceGuard is narrow, since it is written and checked in every query, and a fence lies behind it.
	bounceGuard = 2 * pageSize
)

// bouncer gives the driver guarded copies of the blocks that a call fills. The copies lie outside Go's heap and
// between pages that cannot be touched, so an overrun that passes its guard is the driver's crash and not ours.
type bouncer struct{ areas []area }

// lend puts copies in the place of the call's blocks. settle brings their content back, and tells of any overrun.
func (b *bouncer) lend(c *Call) (settle func() *Breach) {
	blocks := c.filled()
	originals, copies := make([][]byte, len(blocks)), make([]guarded, len(blocks))
	for i, block := range blocks {
		originals[i], copies[i] = block.Bytes, b.place(i, block.Bytes)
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
			if len(b.areas[i].usable) > keptArea {
				b.areas[i].free()
			}
		}
		return first
	}
}

// place copies data to the end of an area. It keeps its offset within a page, since drivers choose their path by that.
func (b *bouncer) place(index int, data []byte) guarded {
	if index == len(b.areas) {
		b.areas = append(b.areas, area{})
	}
	skew := int(Address(data) % pageSize)
	size := (skew+len(data)+pageSize-1)/pageSize*pageSize + 2*bounceGuard
	a := &b.areas[index]
	if len(a.usable) < size {
		a.free()
		if err := a.allocate(size); err != nil {
			panic(fmt.Errorf("cannot allocate %d bytes of guarded memory: %w", size, err))
		}
	}
	g := guard(a.usable[len(a.usable)-size+skew:][:len(data)+2*bounceGuard], bounceGuard)
	copy(g.inner(), data)
	return g
}
