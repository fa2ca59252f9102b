package subgroup

import (
	"fmt"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/lanes"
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

func elements(scalars ...harness.Scalar) (all []element) {
	for _, s := range scalars {
		all = append(all, element{s, 1})
	}
	return all
}

func widened(scalars []element, counts ...int) (all []element) {
	for _, e := range scalars {
		for _, count := range counts {
			all = append(all, element{e.scalar, count})
		}
	}
	return all
}

func (e element) size() int {
	if e.count == 3 {
		return e.scalar.Size() * 4
	}
	return e.scalar.Size() * e.count
}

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

// needs lists what a device must claim to have the type at all.
func (e element) needs() []harness.Need {
	switch e.scalar {
	case harness.Int64, harness.Uint64:
		return []harness.Need{harness.LongIntegers()}
	case harness.Half:
		return []harness.Need{harness.Extension("cl_khr_fp16")}
	case harness.Double:
		return []harness.Need{harness.Extension("cl_khr_fp64", "__opencl_c_fp64")}
	}
	return nil
}

// hasSpecials tells whether the device has infinities and NaNs of the type.
func (e element) hasSpecials(d *cl.Device) bool {
	switch e.scalar {
	case harness.Half:
		return cl.FPConfig(d.Int(cl.DeviceHalfFPConfig))&cl.FPInfNaN != 0
	case harness.Float:
		return cl.FPConfig(d.Int(cl.DeviceSingleFPConfig))&cl.FPInfNaN != 0
	}
	return e.scalar == harness.Double
}

func (e element) number() lanes.Number {
	n := lanes.Number{Kind: lanes.Unsigned, Bits: 8 * e.scalar.Size()}
	if e.floating() {
		n.Kind = lanes.Floating
	} else if e.scalar >= harness.Int8 {
		n.Kind = lanes.Signed
	}
	return n
}

func (e element) store(to []byte, value lanes.Value) {
	size := e.scalar.Size()
	for i := range value {
		copy(to[i*size:][:size], cl.Bytes(value[i:i+1]))
	}
}

func (e element) format(value lanes.Value) string {
	n, parts := e.number(), make([]string, len(value))
	for i, bits := range value {
		switch n.Kind {
		case lanes.Floating:
			parts[i] = fmt.Sprint(n.Float(bits))
		case lanes.Signed:
			parts[i] = fmt.Sprint(int64(bits^n.SignBit()) - int64(n.SignBit()))
		case lanes.Unsigned:
			parts[i] = fmt.Sprintf("%#x", bits)
		}
	}
	return strings.Join(parts, ",")
}
