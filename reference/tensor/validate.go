package tensor

import "slices"

// Defect is what is wrong with a descriptor or a view.
type Defect string

// The defects that the documents of cl_exp_tensor forbid.
const (
	RankTooHigh     Defect = "the rank is above 20"
	UnknownDType    Defect = "the element type is unknown"
	UnknownProperty Defect = "a property is unknown"
	Unterminated    Defect = "the properties have no terminator"
	UnknownLayout   Defect = "the layout type is unknown"
	MissingLayout   Defect = "the layout is NULL, though not opaque"
	UnknownML       Defect = "the ML layout is unknown"
	DimOutOfRange   Defect = "a leading dimension is not below the rank"
	DimRepeated     Defect = "a leading dimension is repeated"
	StrideTooSmall  Defect = "a stride is below the least that keeps elements apart"
	Overflow        Defect = "the size does not fit 64 bits"

	OpaqueView Defect = "a view has no defined layout"
	Misaligned Defect = "the view's origin is not aligned"
	PastTheEnd Defect = "the view ends past its parent"
)

// The defects that those documents do not specify, or disagree on. A driver may accept or refuse them.
const (
	RankZero         Defect = "the rank is 0"
	ZeroExtent       Defect = "an extent is 0"
	RepeatedProperty Defect = "a property is repeated"
	OpaqueWithLayout Defect = "the layout is opaque, yet not NULL"
	MLOfOtherRank    Defect = "the ML layout is for another rank"
	ZeroStride       Defect = "a stride is 0"
)

func (d Defect) Error() string { return string(d) }

// Validate gives the first Defect of the descriptor, or nil.
func (d Descriptor) Validate() error {
	properties := d.properties()
	switch {
	case d.Rank > MaxRank:
		return RankTooHigh
	case d.Rank == 0:
		return RankZero
	case d.DType.Bits() == 0:
		return UnknownDType
	case slices.Contains(d.Extents(), 0):
		return ZeroExtent
	case len(properties) == MaxProperties:
		return Unterminated
	case slices.ContainsFunc(properties, func(p Property) bool { return p > MutableLayout }):
		return UnknownProperty
	case repeats(properties):
		return RepeatedProperty
	}
	if err := d.validateLayout(); err != nil {
		return err
	}
	_, err := d.geometry()
	return err
}

func repeats[T comparable](s []T) bool {
	for i := range s {
		if slices.Contains(s[:i], s[i]) {
			return true
		}
	}
	return false
}

func (d Descriptor) validateLayout() error {
	leading := d.Leading[:d.leadingCount()]
	switch {
	case d.Layout > ML:
		return UnknownLayout
	case d.Layout == Opaque && !d.NullLayout:
		return OpaqueWithLayout
	case d.Layout == Opaque:
		return nil
	case d.NullLayout:
		return MissingLayout
	case d.Layout == ML && d.ML.Rank() == 0:
		return UnknownML
	case d.Layout == ML && d.ML.Rank() != d.rank():
		return MLOfOtherRank
	case d.Layout == ML:
		return nil
	case slices.ContainsFunc(leading, func(dim uint32) bool { return dim >= d.Rank }):
		return DimOutOfRange
	case repeats(leading):
		return DimRepeated
	case d.Layout == Pitched && slices.Contains(d.Strides[:d.leadingCount()], 0):
		return ZeroStride
	}
	return nil
}

// View is a cl_tensor_view_exp.
type View struct {
	Origin uint64 // in bytes
	Descriptor
}

// Fits gives the first Defect of a view, or nil. parent is the size of its buffer, and align is the device's alignment
// of buffers, both in bytes.
func (v View) Fits(parent, align uint64) error {
	g, err := v.Geometry()
	switch {
	case err != nil:
		return err
	case v.Layout == Opaque:
		return OpaqueView
	case v.Origin%align != 0:
		return Misaligned
	case v.Origin > parent || g.SpanBytes > parent-v.Origin:
		return PastTheEnd
	}
	return nil
}
