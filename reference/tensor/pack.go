package tensor

import "encoding/binary"

// The C structs on a 64-bit little-endian host.
const (
	DescriptorSize  = 312 // of a cl_tensor_desc_exp
	LayoutPointerAt = 296 // the offset of its layout field
)

// Pack lays the descriptor out as C does. The caller stores the address of layout, which is nil for a NULL one, at
// LayoutPointerAt.
func (d Descriptor) Pack() (descriptor, layout []byte) {
	le := binary.LittleEndian
	descriptor = le.AppendUint32(le.AppendUint32(make([]byte, 0, DescriptorSize), d.Rank), uint32(d.DType))
	for _, property := range d.Properties {
		descriptor = le.AppendUint64(descriptor, uint64(property))
	}
	for _, extent := range d.Shape {
		descriptor = le.AppendUint64(descriptor, extent)
	}
	descriptor = le.AppendUint64(descriptor, 0)                // a placeholder for the pointer to the layout
	descriptor = le.AppendUint64(descriptor, uint64(d.Layout)) // the type and its padding
	switch {
	case d.NullLayout:
		return descriptor, nil
	case d.Layout == ML:
		return descriptor, le.AppendUint32(nil, uint32(d.ML))
	}
	for _, dim := range d.Leading {
		layout = le.AppendUint32(layout, dim)
	}
	if d.Layout != BLAS { // an unknown type gets the largest struct, so that a driver can read it as any type
		for _, stride := range d.Strides {
			layout = le.AppendUint64(layout, stride)
		}
	}
	return descriptor, layout
}
