package tensor

import "fmt"

// DType is a cl_tensor_datatype_exp.
type DType uint32

// The element types.
const (
	Uint4 DType = iota + 1
	Uint8
	Uint16
	Uint32
	Uint64
	Int4
	Int8
	Int16
	Int32
	Int64
	FP8E4M3
	FP8E5M2
	FP16
	FP32
	FP64
	BFloat16
	Complex64
	Complex128
)

var dtypes = [...]struct {
	name string
	bits uint64
}{
	Uint4: {"uint4", 4}, Uint8: {"uint8", 8}, Uint16: {"uint16", 16}, Uint32: {"uint32", 32}, Uint64: {"uint64", 64},
	Int4: {"int4", 4}, Int8: {"int8", 8}, Int16: {"int16", 16}, Int32: {"int32", 32}, Int64: {"int64", 64},
	FP8E4M3: {"fp8e4m3", 8}, FP8E5M2: {"fp8e5m2", 8}, FP16: {"fp16", 16}, FP32: {"fp32", 32}, FP64: {"fp64", 64},
	BFloat16: {"bfloat16", 16}, Complex64: {"complex64", 64}, Complex128: {"complex128", 128},
}

// DTypes lists the element types.
func DTypes() (all []DType) {
	for t := Uint4; t <= Complex128; t++ {
		all = append(all, t)
	}
	return all
}

// Bits is the size of an element, or 0 for an unknown type.
func (t DType) Bits() uint64 {
	if t > Complex128 {
		return 0
	}
	return dtypes[t].bits
}

func (t DType) String() string {
	if t.Bits() == 0 {
		return fmt.Sprintf("type %d", uint32(t))
	}
	return dtypes[t].name
}

// Property is a cl_tensor_properties_exp.
type Property uint64

// The properties. Each lets a built-in kernel take a tensor that differs in that way from its attributes.
const (
	MutableShape Property = iota + 1
	MutableDType
	MutableLayout
)

// LayoutType is a cl_tensor_layout_type_exp.
type LayoutType uint32

// The layout types.
const (
	Opaque LayoutType = iota
	BLAS
	Pitched
	ML
)

func (l LayoutType) String() string {
	if l > ML {
		return fmt.Sprintf("layout type %d", uint32(l))
	}
	return [...]string{"opaque", "packed", "pitched", "ml"}[l]
}

// MLType is a cl_tensor_layout_ml_type_exp: a machine-learning layout, named by its dimensions from slowest to fastest.
// The shape of an NHWC tensor stays in the order N, C, H, W.
type MLType uint32

// The ML layouts.
const (
	C MLType = iota + 1
	NC
	CN
	HW
	WH // only the C header has it, with no definition; we take it as HW transposed
	CHW
	NCHW
	NHWC
)

var mlTypes = [...]struct {
	name    string
	leading []uint32
}{
	C: {"c", nil}, NC: {"nc", []uint32{1}}, CN: {"cn", []uint32{0}}, HW: {"hw", []uint32{1}}, WH: {"wh", []uint32{0}},
	CHW: {"chw", []uint32{2, 1}}, NCHW: {"nchw", []uint32{3, 2, 1}}, NHWC: {"nhwc", []uint32{1, 3, 2}},
}

// Rank is the rank that the layout is for, or 0 for an unknown one.
func (m MLType) Rank() int {
	if m < C || m > NHWC {
		return 0
	}
	return len(mlTypes[m].leading) + 1
}

func (m MLType) String() string {
	if m.Rank() == 0 {
		return fmt.Sprintf("code %d", uint32(m))
	}
	return mlTypes[m].name
}
