// Package ctype names the scalar and vector types of OpenCL C.
package ctype

import (
	"fmt"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/lanes"
	"clconform/reference/numeric"
)

// Type is a scalar or vector type of OpenCL C.
type Type struct {
	Scalar harness.Scalar
	Count  int
}

// Scalar returns the type with one component.
func Scalar(s harness.Scalar) Type { return Type{s, 1} }

// Vector returns the type with count components.
func Vector(s harness.Scalar, count int) Type { return Type{s, count} }

// Size is the size in bytes. A vector of three components has the size of one of four.
func (t Type) Size() int {
	if t.Count == 3 {
		return t.Scalar.Size() * 4
	}
	return t.Scalar.Size() * t.Count
}

// Floating reports whether the components are floating-point numbers.
func (t Type) Floating() bool { return t.Number().Kind == numeric.Floating }

func (t Type) String() string {
	if t.Count == 1 {
		return t.Scalar.String()
	}
	return fmt.Sprintf("%v%d", t.Scalar, t.Count)
}

// Needs lists what a device must claim to have the type at all.
func (t Type) Needs() []harness.Need {
	switch t.Scalar {
	case harness.Int64, harness.Uint64:
		return []harness.Need{harness.LongIntegers()}
	case harness.Half:
		return []harness.Need{harness.Extension("cl_khr_fp16")}
	case harness.Double:
		return []harness.Need{harness.Doubles()}
	}
	return nil
}

// HasSpecials reports whether the device has infinities and NaNs of the type.
func (t Type) HasSpecials(d *cl.Device) bool {
	switch t.Scalar {
	case harness.Half:
		return cl.FPConfig(d.Int(cl.DeviceHalfFPConfig))&cl.FPInfNaN != 0
	case harness.Float:
		return cl.FPConfig(d.Int(cl.DeviceSingleFPConfig))&cl.FPInfNaN != 0
	}
	return t.Scalar == harness.Double
}

// Number is the type of a component, for the models.
func (t Type) Number() numeric.Number { return t.Scalar.Number() }

// Store writes a value as a device holds it.
func (t Type) Store(to []byte, value lanes.Value) {
	size := t.Scalar.Size()
	for i := range value {
		copy(to[i*size:][:size], cl.Bytes(value[i:i+1]))
	}
}

// Format writes a value for a message.
func (t Type) Format(value lanes.Value) string {
	n, parts := t.Number(), make([]string, len(value))
	for i, bits := range value {
		switch n.Kind {
		case numeric.Floating:
			parts[i] = fmt.Sprint(n.Float(bits))
		case numeric.Signed:
			parts[i] = fmt.Sprint(int64(n.Extend(bits)))
		case numeric.Unsigned:
			parts[i] = fmt.Sprintf("%#x", bits)
		}
	}
	return strings.Join(parts, ",")
}
