package tensorext

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/tensor"
	"clconform/suites/internal/tensors"
)

// This file checks that invalid tensor descriptors and calls are refused. The extension has two sources: its C header,
// and an unapproved Khronos draft. Breaking only the draft is a warning (warnOnly). A randomCheck tries many random
// descriptors from next.

// flaw is a way to give a valid descriptor one defect.
type flaw struct {
	name       string
	defect     tensor.Defect
	rule       harness.Rule
	warnOnly   bool
	invalidate func(*rand.Rand, *tensor.Descriptor)
}

func (f flaw) String() string { return f.name }

// beyond returns a value above last: either just above it, or one that a narrow or signed comparison would accept.
func beyond(r *rand.Rand, last uint32) uint32 {
	return harness.OneOf(r, last+1, last+1, last+2+r.Uint32N(200), 1<<8+last, 1<<16+last, 1<<31+last, math.MaxUint32)
}

// repack replaces d with a random packed or pitched descriptor of at least leastRank dimensions.
func repack(r *rand.Rand, d *tensor.Descriptor, leastRank int) {
	*d = packed(r, d.DType, leastRank+r.IntN(guaranteedRank+1-leastRank)).With(d.Properties[:]...)
	if r.IntN(2) == 0 {
		*d = pitched(r, *d)
	}
}

var (
	blasRule        = header("cl_tensor_layout_blas_pitched_exp")
	derivedSizeRule = draft("Creating Buffer Objects")
)

var flaws = []flaw{
	{
		name: "rank_too_high", defect: tensor.RankTooHigh, rule: descriptorRule,
		invalidate: func(r *rand.Rand, d *tensor.Descriptor) {
			for i := d.Rank; i < tensor.MaxRank; i++ {
				d.Shape[i] = 1
			}
			*d = tensor.New(d.DType, d.Shape[:]...)
			d.Rank = beyond(r, tensor.MaxRank)
		},
	},
	{
		name: "unknown_type", defect: tensor.UnknownDType, rule: header("cl_tensor_datatype_exp"),
		invalidate: func(r *rand.Rand, d *tensor.Descriptor) {
			d.DType = tensor.DType(harness.OneOf(r, 0, beyond(r, uint32(tensor.Complex128))))
		},
	},
	{
		name: "unknown_property", defect: tensor.UnknownProperty, rule: header("cl_tensor_properties_exp"),
		invalidate: func(r *rand.Rand, d *tensor.Descriptor) {
			i := r.IntN(3)
			unknown := tensor.Property(beyond(r, uint32(tensor.MutableLayout)))
			d.Properties[i] = harness.OneOf(r, unknown, 1<<32+tensor.MutableShape)
		},
	},
	{
		name: "unterminated_properties", defect: tensor.Unterminated, rule: descriptorRule, warnOnly: true,
		invalidate: func(r *rand.Rand, d *tensor.Descriptor) {
			// A driver that reads past the properties reaches the shape, and stops at its unused entries.
			for i := range d.Properties {
				d.Properties[i] = tensor.Property(1 + r.IntN(3))
			}
		},
	},
	{
		name: "unknown_layout", defect: tensor.UnknownLayout, rule: header("cl_tensor_layout_type_exp"),
		invalidate: func(r *rand.Rand, d *tensor.Descriptor) {
			repack(r, d, 1)
			d.Layout = tensor.LayoutType(beyond(r, uint32(tensor.ML)))
		},
	},
	{
		name: "missing_layout", defect: tensor.MissingLayout, rule: header("cl_tensor_layout_type_exp"),
		invalidate: func(r *rand.Rand, d *tensor.Descriptor) {
			d.Layout, d.NullLayout = harness.OneOf(r, tensor.BLAS, tensor.Pitched, tensor.ML), true
		},
	},
	{
		name: "unknown_ml", defect: tensor.UnknownML, rule: header("cl_tensor_layout_ml_exp"),
		invalidate: func(r *rand.Rand, d *tensor.Descriptor) {
			*d = d.As(tensor.MLType(harness.OneOf(r, 0, beyond(r, uint32(tensor.NHWC)))))
		},
	},
	{
		name: "dimension_out_of_range", defect: tensor.DimOutOfRange, rule: blasRule,
		invalidate: func(r *rand.Rand, d *tensor.Descriptor) {
			repack(r, d, 2)
			d.Leading[r.Uint32N(d.Rank-1)] = beyond(r, d.Rank-1)
		},
	},
	{
		name: "dimension_repeated", defect: tensor.DimRepeated, rule: blasRule,
		invalidate: func(r *rand.Rand, d *tensor.Descriptor) {
			repack(r, d, 3)
			d.Leading[r.Uint32N(d.Rank-1)] = d.Leading[r.Uint32N(d.Rank-1)]
		},
	},
	{
		name: "overlapping_strides", defect: tensor.StrideTooSmall, rule: draft("BLAS Tensor Layout"), warnOnly: true,
		invalidate: func(r *rand.Rand, d *tensor.Descriptor) {
			*d = pitched(r, packed(r, d.DType, 2+r.IntN(guaranteedRank-1)))
			level, step := r.Uint32N(d.Rank-1), uint64(1)
			if level > 0 {
				step = d.Strides[level-1]
			}
			d.Strides[level] = step * max(d.Shape[d.Leading[level]]-1, 1)
		},
	},
	{
		name: "overflowing_shape", defect: tensor.Overflow, rule: buffersRule,
		invalidate: func(r *rand.Rand, d *tensor.Descriptor) {
			// The product of the extents overflows to a small number, which a careless caller passes as the size.
			d.Shape[r.Uint32N(d.Rank)] += 1 << harness.OneOf(r, 63, 62, 61)
		},
	},
}

type (
	route     string
	rejection struct {
		flaw flaw
		via  route // the call that is given the descriptor
	}
)

const (
	viaBuffer route = "buffer"
	viaView   route = "view"

	ampleBytes = 1 << 20 // enough for any small tensor of these tests
)

// reject checks that a descriptor with one defect is refused, both for a new tensor and for a view.
var reject = harness.Test[rejection]{
	Name: "tensor_ext/reject/descriptor", Rule: descriptorRule, Needs: needs[rejection],
	Params: harness.Combine(func(p *rejection) harness.Fields {
		return harness.Fields{
			harness.Vary("defect", &p.flaw, flaws...),
			harness.Vary("via", &p.via, viaBuffer, viaView),
		}
	}),
	Run: func(t *harness.T, p rejection) {
		t.Require(harness.GlobalMemory(2 * ampleBytes)) // otherwise a tensor could be refused for lack of memory
		dtypes := supportedTypes(t, tensor.DTypes()...)
		parent := harness.Must(t.CL().NewBuffer(cl.MemReadWrite, ampleBytes, nil))
		// Only the draft takes a buffer's size from the shape. A view has no other size, and must fit its parent.
		draftOnly := p.flaw.defect == tensor.Overflow && p.via == viaBuffer
		rule := p.flaw.rule
		if draftOnly {
			rule = derivedSizeRule
		}
		randomCheck{
			tries: 1200, warnOnly: p.flaw.warnOnly || draftOnly,
			next: func() tensor.Descriptor {
				d := valid(t.Rand(), dtypes)
				p.flaw.invalidate(t.Rand(), &d)
				return d
			},
			applies: func(d tensor.Descriptor) bool {
				return errors.Is(d.Validate(), p.flaw.defect) &&
					(p.flaw.defect != tensor.StrideTooSmall || elementsOverlap(d))
			},
			// If the driver does create the object, its memory is never accessed.
			try: func(d tensor.Descriptor) harness.Check {
				var err error
				if p.via == viaView {
					_, err = tensors.View(parent, 0, tensors.Block(d))
				} else {
					_, err = create(t, d, ampleBytes)
				}
				check := statusCheck("a descriptor is accepted though "+p.flaw.defect.Error(), d.String(), err)
				check.Rule = rule
				return check
			},
		}.run(t)
	},
}

// badList is a call to clCreateBufferWithProperties that must be refused.
type badList struct {
	name string
	list func(tensor.Descriptor) *cl.Block
	want []cl.Code // nil if only the draft forbids the call: any error then passes, and success is a warning
}

func (b badList) String() string { return b.name }

var rejectList = harness.Test[badList]{
	Name: "tensor_ext/reject/call", Rule: buffersRule, Needs: needs[badList],
	Params: harness.Each("",
		badList{"null_descriptor", func(tensor.Descriptor) *cl.Block {
			return tensors.PropertyList(nil)
		}, []cl.Code{cl.InvalidProperty}},
		badList{"property_twice", func(d tensor.Descriptor) *cl.Block {
			return tensors.PropertyList(tensors.Block(d), tensors.Block(d))
		}, []cl.Code{cl.InvalidProperty}},
		badList{"unknown_property_after", func(d tensor.Descriptor) *cl.Block {
			list := tensors.PropertyList(tensors.Block(d), nil)
			cl.View[uint64](list.Bytes)[2] = 0x7fff_fff0
			return list
		}, []cl.Code{cl.InvalidProperty}},
		// The shape is too large for any machine. The size argument stays small, so no such memory is requested.
		badList{"over_allocation_limit", func(d tensor.Descriptor) *cl.Block {
			return tensors.PropertyList(tensors.Block(tensor.New(d.DType, 1<<28, 1<<28)))
		}, nil},
	),
	Run: func(t *harness.T, b badList) {
		d := tensor.New(supportedTypes(t, tensor.DTypes()...)[0], 2)
		_, err := t.CL().NewBufferWithProperties(b.list(d), cl.MemReadWrite, 4096, nil)
		cause := "an invalid call does not return the specified error code: " + b.name
		check := statusCheck(cause, fmt.Sprintf("a tensor of %v, size 4096", d.DType), err, b.want...)
		if b.want != nil {
			t.Check(check)
			return
		}
		check.Rule = derivedSizeRule
		t.Advise(func() { t.Check(check) })
	},
}

// without is the need for a device that lacks the extension. Such a device must refuse the extension's enumerants.
func without(also ...harness.Need) func(struct{}) []harness.Need {
	absent := harness.Need{
		Feature: "to be without " + tensors.Extension,
		Met:     func(d *cl.Device) bool { return !d.Has(tensors.Extension) },
	}
	return harness.Always[struct{}](append(also, absent)...)
}

var absentProperty = harness.Test[struct{}]{
	Name: "tensor_ext/absent/property", Rule: buffersRule, Needs: without(harness.OpenCL(300)),
	Run: func(t *harness.T, _ struct{}) {
		_, err := create(t, tensor.New(tensor.FP32, 2), 8)
		t.Code("an unsupported buffer property is not refused with CL_INVALID_PROPERTY", "CL_MEM_TENSOR_EXP", err,
			cl.InvalidProperty)
	},
}

var absentView = harness.Test[struct{}]{
	Name: "tensor_ext/absent/view", Rule: buffersRule, Needs: without(),
	Run: func(t *harness.T, _ struct{}) {
		_, err := tensors.View(t.Buffer(make([]byte, 4096)), 0, tensors.Block(tensor.New(tensor.FP32, 2)))
		t.Code("an unsupported sub-buffer type is not refused with CL_INVALID_VALUE",
			"CL_BUFFER_CREATE_TYPE_TENSOR_VIEW_EXP", err, cl.InvalidValue)
	},
}
