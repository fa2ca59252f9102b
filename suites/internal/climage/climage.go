// Package climage gives the model's image formats and shapes in the types of the OpenCL binding and of the harness.
package climage

import (
	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/texel"
)

// Format is the cl_image_format.
func Format(f texel.Format) *cl.Format {
	return &cl.Format{Order: uint32(f.Order), Type: uint32(f.Type)}
}

// Desc is the cl_image_desc of an image without pitches. An array's layers follow its last axis in the size.
func Desc(shape texel.Shape, size [3]int) *cl.ImageDesc {
	desc := &cl.ImageDesc{Kind: cl.MemKind(shape), Width: size[0]}
	if shape.Dims() > 1 {
		desc.Height = size[1]
	}
	if shape.Dims() > 2 {
		desc.Depth = size[2]
	}
	if shape.Layered() {
		desc.ArraySize = size[shape.Dims()]
	}
	return desc
}

// The integer types, by their size.
var (
	signedWords   = map[int]harness.Scalar{1: harness.Int8, 2: harness.Int16, 4: harness.Int32}
	unsignedWords = map[int]harness.Scalar{1: harness.Uint8, 2: harness.Uint16, 4: harness.Uint32}
)

// WordScalar is the type of one channel, or of one texel if the channels are packed.
func WordScalar(typ texel.Type) harness.Scalar {
	switch class := typ.Class(); {
	case typ == texel.HalfFloat:
		return harness.Half
	case typ == texel.Float:
		return harness.Float
	case class == texel.Snorm || class == texel.Signed:
		return signedWords[typ.WordSize()]
	}
	return unsignedWords[typ.WordSize()]
}
