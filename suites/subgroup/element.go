package subgroup

import (
	"fmt"

	"clconform/harness"
)

// element is a type of OpenCL C.
type element struct {
	scalar harness.Scalar
	count  int
}

var (
	u8    = element{harness.Uint8, 1}
	u16   = element{harness.Uint16, 1}
	u32   = element{harness.Uint32, 1}
	u64   = element{harness.Uint64, 1}
	f16   = element{harness.Half, 1}
	f32   = element{harness.Float, 1}
	u8x4  = element{harness.Uint8, 4}
	f32x2 = element{harness.Float, 2}
	u32x4 = element{harness.Uint32, 4}

	integers    = []element{u8, u16, u32, u64}
	scalars     = []element{u8, u16, u32, u64, f16, f32}
	allElements = []element{u8, u16, u32, u64, f16, f32, u8x4, f32x2, u32x4}
)

func (e element) size() int { return e.scalar.Size() * e.count }

func (e element) floating() bool { return e.scalar >= harness.Half }

func (e element) String() string {
	if e.count == 1 {
		return e.scalar.String()
	}
	return fmt.Sprintf("%v%d", e.scalar, e.count)
}

// random makes data. A floating-point value is a normal number, which any move keeps bit for bit.
func (e element) random(t *harness.T, size int) []byte {
	data := t.Random(size)
	if !e.floating() {
		return data
	}
	// In each value's last byte, after the sign: an exponent that begins 01 is neither all zeros nor all ones.
	const first, second = 0x40, 0x20
	for i := e.scalar.Size() - 1; i < size; i += e.scalar.Size() {
		data[i] = data[i]&^first | second
	}
	return data
}
