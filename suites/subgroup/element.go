package subgroup

import (
	"clconform/harness"
	"clconform/suites/internal/ctype"
)

// element is the scalar or vector type that a sub-group loads or stores.
type element = ctype.Type

var (
	u8    = ctype.Scalar(harness.Uint8)
	u16   = ctype.Scalar(harness.Uint16)
	u32   = ctype.Scalar(harness.Uint32)
	u64   = ctype.Scalar(harness.Uint64)
	f16   = ctype.Scalar(harness.Half)
	f32   = ctype.Scalar(harness.Float)
	u8x4  = ctype.Vector(harness.Uint8, 4)
	f32x2 = ctype.Vector(harness.Float, 2)
	u32x4 = ctype.Vector(harness.Uint32, 4)

	integers    = []element{u8, u16, u32, u64}
	scalars     = []element{u8, u16, u32, u64, f16, f32}
	allElements = []element{u8, u16, u32, u64, f16, f32, u8x4, f32x2, u32x4}
)

// randomData returns size bytes of random elements. Floating-point values are normal numbers, which every load and
// store must keep bit for bit.
func randomData(t *harness.T, e element, size int) []byte {
	data := t.Random(size)
	if !e.Floating() {
		return data
	}
	// In each value's last byte, after the sign: an exponent that begins 01 is neither all zeros nor all ones.
	const first, second = 0x40, 0x20
	for i := e.Scalar.Size() - 1; i < size; i += e.Scalar.Size() {
		data[i] = data[i]&^first | second
	}
	return data
}
