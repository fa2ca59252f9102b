package subgroups

import (
	"fmt"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/lanes"
)

// Element is a scalar or vector type of OpenCL C.
type Element struct {
	Scalar harness.Scalar
	Count  int
}

// Scalar gives the element with one component.
func Scalar(s harness.Scalar) Element { return Element{s, 1} }

// Vector gives the element with that many.
func Vector(s harness.Scalar, count int) Element { return Element{s, count} }

// Size is in bytes. Three components take the room of four.
func (e Element) Size() int {
	if e.Count == 3 {
		return e.Scalar.Size() * 4
	}
	return e.Scalar.Size() * e.Count
}

// Floating tells a floating-point type.
func (e Element) Floating() bool { return e.Scalar >= harness.Half }

func (e Element) String() string {
	if e.Count == 1 {
		return e.Scalar.String()
	}
	return fmt.Sprintf("%v%d", e.Scalar, e.Count)
}

// Needs lists what a device must claim to have the type at all.
func (e Element) Needs() []harness.Need {
	switch e.Scalar {
	case harness.Int64, harness.Uint64:
		return []harness.Need{harness.LongIntegers()}
	case harness.Half:
		return []harness.Need{harness.Extension("cl_khr_fp16")}
	case harness.Double:
		return []harness.Need{harness.Extension("cl_khr_fp64", "__opencl_c_fp64")}
	}
	return nil
}

// HasSpecials tells whether the device has infinities and NaNs of the type.
func (e Element) HasSpecials(d *cl.Device) bool {
	switch e.Scalar {
	case harness.Half:
		return cl.FPConfig(d.Int(cl.DeviceHalfFPConfig))&cl.FPInfNaN != 0
	case harness.Float:
		return cl.FPConfig(d.Int(cl.DeviceSingleFPConfig))&cl.FPInfNaN != 0
	}
	return e.Scalar == harness.Double
}

// Number is the type of a component, for the models.
func (e Element) Number() lanes.Number {
	n := lanes.Number{Kind: lanes.Unsigned, Bits: 8 * e.Scalar.Size()}
	if e.Floating() {
		n.Kind = lanes.Floating
	} else if e.Scalar >= harness.Int8 {
		n.Kind = lanes.Signed
	}
	return n
}

// Store writes a value as a device holds it.
func (e Element) Store(to []byte, value lanes.Value) {
	size := e.Scalar.Size()
	for i := range value {
		copy(to[i*size:][:size], cl.Bytes(value[i:i+1]))
	}
}

// Format writes a value for a message.
func (e Element) Format(value lanes.Value) string {
	n, parts := e.Number(), make([]string, len(value))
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
