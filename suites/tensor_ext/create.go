package tensorext

import (
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/reference/tensor"
)

// This file creates tensors from valid descriptors. The extension has two sources: its C header, and an unapproved
// Khronos draft. Breaking only the draft is a warning (warnOnly).
//
// A randomCheck tries many random descriptors from next. accepted checks that the tensor is created and that its
// CL_MEM_SIZE covers its elements; exactSize passes the tensor's own size.

const refusedValid = "a valid descriptor is refused"

var descriptorRule = header("cl_tensor_desc_exp")

// createAny fails a driver that supports no element type at all. Every other test would only skip on it.
var createAny = harness.Test[struct{}]{
	Name: "tensor_ext/create/any", Rule: descriptorRule, Needs: needs[struct{}],
	Run: func(t *harness.T, _ struct{}) {
		dtypes := tensor.DTypes()
		first := slices.IndexFunc(dtypes, func(dtype tensor.DType) bool { return supportsType(t, dtype) })
		dtype := dtypes[max(first, 0)]
		t.Check(accepted(t, "no element type is accepted", exactSize)(tensor.New(dtype, 2)))
	},
}

type padding string

const (
	minimal padding = "minimum"
	padded  padding = "padded"
)

type layoutCase struct {
	dtype  tensor.DType
	rank   int
	stride padding
}

var dtypeAxis = harness.Over("type", func(p *layoutCase) *tensor.DType { return &p.dtype }, tensor.DTypes()...)

func ranks(values ...int) harness.Axis[layoutCase] {
	return harness.Over("rank", func(p *layoutCase) *int { return &p.rank }, values...)
}

// createPacked creates tensors without padding, in every order of dimensions.
var createPacked = harness.Test[layoutCase]{
	Name: "tensor_ext/create/packed", Rule: header("cl_tensor_layout_blas_exp"), Needs: needs[layoutCase],
	Params: harness.Cross(dtypeAxis, ranks(1, 2, 3, 4)),
	Run: func(t *harness.T, p layoutCase) {
		supportedTypes(t, p.dtype)
		randomCheck{
			tries: 40 * p.rank * p.rank, next: func() tensor.Descriptor { return packed(t.Rand(), p.dtype, p.rank) },
			try: accepted(t, refusedValid, exactSize),
		}.run(t)
	},
}

// createPitched creates tensors with explicit strides, which are either minimal or padded.
var createPitched = harness.Test[layoutCase]{
	Name: "tensor_ext/create/pitched", Rule: draft("BLAS Tensor Layout"), Needs: needs[layoutCase],
	Params: harness.Cross(
		harness.Over("stride", func(p *layoutCase) *padding { return &p.stride }, minimal, padded),
		dtypeAxis, ranks(2, 3, 4),
	),
	Run: func(t *harness.T, p layoutCase) {
		supportedTypes(t, p.dtype)
		randomCheck{
			tries: 400,
			next: func() tensor.Descriptor {
				d := packed(t.Rand(), p.dtype, p.rank)
				if p.stride == minimal {
					return d.Padded()
				}
				return pitched(t.Rand(), d)
			},
			applies: func(d tensor.Descriptor) bool {
				g, err := d.Geometry()
				isMinimal := d == d.Padded()
				return err == nil && g.Span <= guaranteedElements && draftAllows(d) &&
					isMinimal == (p.stride == minimal)
			},
			try: accepted(t, "strides that keep elements apart are refused", exactSize), warnOnly: true,
		}.run(t)
	},
}

// createML creates tensors with the named layouts of machine learning, such as NHWC.
var createML = harness.Test[tensor.MLType]{
	Name: "tensor_ext/create/ml", Rule: header("cl_tensor_layout_ml_exp"), Needs: needs[tensor.MLType],
	Params: harness.Each("layout", tensor.C, tensor.NC, tensor.CN, tensor.HW, tensor.WH, tensor.CHW, tensor.NCHW,
		tensor.NHWC),
	Run: func(t *harness.T, m tensor.MLType) {
		dtypes := supportedTypes(t, tensor.DTypes()...)
		randomCheck{
			tries: 500,
			next: func() tensor.Descriptor {
				return packed(t.Rand(), harness.OneOf(t.Rand(), dtypes...), m.Rank()).As(m)
			},
			try: accepted(t, refusedValid, exactSize),
		}.run(t)
	},
}

// variant is a named way to change a random valid descriptor.
type variant struct {
	name     string
	rule     harness.Rule
	change   func(*harness.T, *tensor.Descriptor)
	size     func(tensor.Geometry) uint64 // the buffer size to ask for; nil for the exact size
	cause    string                       // the cause to report if it fails
	warnOnly bool                         // a failure is only a warning
}

func (v variant) String() string { return v.name }

var createValid = harness.Test[variant]{
	Name: "tensor_ext/create/valid", Rule: descriptorRule, Needs: needs[variant],
	Params: harness.Each("",
		variant{name: "random", cause: refusedValid},
		variant{name: "properties", cause: "known properties are refused",
			change: func(t *harness.T, d *tensor.Descriptor) {
				all := []tensor.Property{tensor.MutableLayout, tensor.MutableShape, tensor.MutableDType}
				*d = d.With(all[t.Rand().IntN(3):]...)
			}},
		variant{name: "unused_entries", cause: "entries past the rank are not ignored",
			change: func(t *harness.T, d *tensor.Descriptor) {
				for i := d.Rank; i < tensor.MaxRank; i++ {
					d.Leading[i-1], d.Shape[i] = t.Rand().Uint32N(40), t.Rand().Uint64()
				}
				d.Properties[tensor.MaxProperties-1] = 99
			}},
		variant{name: "largest", cause: "a tensor of 65,536 elements is refused", warnOnly: true,
			rule: draft("Querying Devices"),
			change: func(t *harness.T, d *tensor.Descriptor) {
				copy(d.Shape[:], slices.Repeat([]uint64{1}, int(d.Rank)))
				for range 16 {
					d.Shape[t.Rand().Uint32N(d.Rank)] *= 2
				}
			}},
		variant{name: "opaque", cause: "the opaque layout is refused", warnOnly: true,
			rule: draft("Tensor Descriptions"),
			// Hidden gives the descriptor the opaque layout.
			change: func(_ *harness.T, d *tensor.Descriptor) { *d = d.Hidden() }},
		variant{name: "size_larger", cause: "a size larger than the tensor is refused",
			size: func(g tensor.Geometry) uint64 { return 2*g.Size + 1 }},
		variant{name: "size_zero", cause: "size 0 is refused, not derived from the descriptor", warnOnly: true,
			rule: draft("Creating Buffer Objects"),
			size: func(tensor.Geometry) uint64 { return 0 }},
	),
	Run: func(t *harness.T, v variant) {
		if v.size == nil {
			v.size = exactSize
		}
		dtypes, try := supportedTypes(t, tensor.DTypes()...), accepted(t, v.cause, v.size)
		randomCheck{
			tries: 3000, warnOnly: v.warnOnly,
			next: func() tensor.Descriptor {
				d := valid(t.Rand(), dtypes)
				if v.change != nil {
					v.change(t, &d)
				}
				return d
			},
			try: func(d tensor.Descriptor) harness.Check {
				check := try(d)
				check.Rule = v.rule
				return check
			},
		}.run(t)
	},
}

// createSized passes a size one byte too small for the elements. The driver should return an error, or allocate enough
// memory anyway.
var createSized = harness.Test[struct{}]{
	Name: "tensor_ext/create/size_too_small", Rule: draft("Creating Buffer Objects"), Needs: needs[struct{}],
	Run: func(t *harness.T, _ struct{}) {
		dtypes := supportedTypes(t, tensor.DTypes()...)
		randomCheck{
			tries: 2000, warnOnly: true, next: func() tensor.Descriptor { return valid(t.Rand(), dtypes) },
			applies: func(d tensor.Descriptor) bool { return d.Validate() == nil && geometry(d).SpanBytes > 1 },
			try: func(d tensor.Descriptor) harness.Check {
				size := geometry(d).SpanBytes - 1
				mem, err := create(t, d, size)
				if err != nil {
					return statusCheck("a failed call does not return a valid error code", d.String(), err)
				}
				check := coversElements(mem, d)
				check.Cause = "a size too small for the elements is neither refused nor raised"
				check.Where = fmt.Sprintf("%v, size %d", d, size)
				return check
			},
		}.run(t)
	},
}

// unspecifiedCase is a descriptor on which the header and the draft are silent or disagree.
type unspecifiedCase struct {
	name string
	make func(tensor.Descriptor) tensor.Descriptor
}

func (o unspecifiedCase) String() string { return o.name }

// createUnspecified accepts either outcome for such a descriptor, and notes which the driver chose.
var createUnspecified = harness.Test[unspecifiedCase]{
	Name: "tensor_ext/create/open", Rule: descriptorRule, Needs: needs[unspecifiedCase],
	Params: harness.Each("",
		unspecifiedCase{"rank_zero", func(d tensor.Descriptor) tensor.Descriptor {
			return tensor.New(d.DType).As(tensor.C)
		}},
		unspecifiedCase{"zero_extent", func(d tensor.Descriptor) tensor.Descriptor {
			return tensor.New(d.DType, 2, 0)
		}},
		unspecifiedCase{"repeated_property", func(d tensor.Descriptor) tensor.Descriptor {
			return d.With(tensor.MutableShape, tensor.MutableShape)
		}},
		unspecifiedCase{"opaque_with_layout", func(d tensor.Descriptor) tensor.Descriptor {
			d.Layout = tensor.Opaque
			return d
		}},
		unspecifiedCase{"ml_of_other_rank", func(d tensor.Descriptor) tensor.Descriptor { return d.As(tensor.NHWC) }},
		unspecifiedCase{"zero_stride", func(d tensor.Descriptor) tensor.Descriptor {
			d.Layout = tensor.Pitched
			return d
		}},
	),
	Run: func(t *harness.T, o unspecifiedCase) {
		d := o.make(tensor.New(supportedTypes(t, tensor.DTypes()...)[0], 2, 3))
		_, err := create(t, d, 4096)
		noteUnspecified(t, d.Validate().Error(), err)
	},
}

// highRank notes the highest rank that the device accepts. Ranks above guaranteedRank may be refused.
var highRank = harness.Test[struct{}]{
	Name: "tensor_ext/create/high_rank", Rule: descriptorRule, Needs: needs[struct{}],
	Run: func(t *harness.T, _ struct{}) {
		dtype, highest := supportedTypes(t, tensor.DTypes()...)[0], guaranteedRank
		for rank := guaranteedRank + 1; rank <= tensor.MaxRank; rank++ {
			shape := append(slices.Repeat([]uint64{1}, rank-3), 2, 3, 5)
			d := tensor.New(dtype, shape...).InOrder(t.Rand().Perm(rank)...)
			mem, err := create(t, d, geometry(d).Size)
			if err != nil {
				t.Code("a failed call does not return a valid error code", d.String(), err)
			} else if t.Check(coversElements(mem, d)) {
				highest = rank
			}
		}
		t.Note("tensor rank, highest accepted", fmt.Sprint(highest))
	},
}
