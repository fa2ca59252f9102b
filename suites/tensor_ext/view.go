package tensorext

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/tensor"
	"clconform/suites/internal/tensors"
)

// This file tests tensor views: sub-buffers that have a tensor descriptor. A randomCheck tries many random descriptors
// from next. A deviceTensor is an object on the device, with the bytes that it should hold. Inside t.Advise, a failure
// is only a warning.

var viewRule = header("CL_BUFFER_CREATE_TYPE_TENSOR_VIEW_EXP")

// alignment returns CL_DEVICE_MEM_BASE_ADDR_ALIGN in bytes. It skips the case if the largest parent of a view would not
// fit in memory.
func alignment(t *harness.T) uint64 {
	const largestParent = 65 // the largest parent buffer, as a multiple of the alignment
	align := t.Device().Int(cl.DeviceMemBaseAddrAlign) / 8
	if largestParent*align > min(t.MemoryLimit(), t.Device().Int(cl.DeviceMaxMemAllocSize)) {
		t.Skip(fmt.Sprintf("enough memory for %d times its alignment of %d bytes", largestParent, align))
	}
	return uint64(align)
}

// supportsViews reports whether the device can create views of a type.
func supportsViews(t *harness.T, dtype tensor.DType) bool {
	_, err := tensors.View(t.Buffer(make([]byte, 4096)), 0, tensors.Block(tensor.New(dtype, 1)))
	return err == nil
}

// viewable returns the types that the device supports both as tensors and as views, and skips the case if there is
// none. The test viewType reports the types that work only as tensors.
func viewable(t *harness.T, dtypes ...tensor.DType) []tensor.DType {
	supported := slices.DeleteFunc(supportedTypes(t, dtypes...), func(dtype tensor.DType) bool {
		return !supportsViews(t, dtype)
	})
	if len(supported) == 0 {
		t.Skip(fmt.Sprintf("views of %v", dtypes))
	}
	return supported
}

var viewOrigin = harness.Test[struct{}]{
	Name: "tensor_ext/view/origin", Rule: viewRule, Needs: needs[struct{}],
	Run: func(t *harness.T, _ struct{}) {
		d, align := tensor.New(viewable(t, byteSizedTypes...)[0], 3, 5), alignment(t)
		for _, origin := range []uint64{0, align, 3 * align, 64 * align} {
			t.Sub(fmt.Sprint("origin ", origin), func() {
				parent := t.Buffer(make([]byte, origin+geometry(d).Size)) // the view ends with its parent
				v := harness.Must(tensors.View(parent, origin, tensors.Block(d)))
				t.Check(harness.Check{Cause: "CL_MEM_OFFSET of a view is not its origin", Rule: queriesRule,
					Got: number(harness.Must(v.Info(cl.MemOffset)), harness.Bits(origin))})
				seen := cl.Handle(cl.Uint(harness.Must(v.Info(cl.MemAssociatedMemObject))))
				if seen == parent.Handle {
					t.Right(1)
				} else {
					t.Check(harness.Check{
						Cause: "CL_MEM_ASSOCIATED_MEMOBJECT of a view is not its parent", Rule: queriesRule,
						Got: harness.Finding{
							Seen: fmt.Sprintf("%#x", seen), Acceptable: fmt.Sprintf("%#x", parent.Handle),
						},
					})
				}
			})
		}
	},
}

// viewType warns if a type that is supported for tensors is refused for views. No single type is mandatory, so only a
// device that refuses views of every type fails.
var viewType = harness.Test[tensor.DType]{
	Name: "tensor_ext/view/create", Rule: viewRule, Needs: needs[tensor.DType],
	Params: harness.Each("type", tensor.DTypes()...),
	Run: func(t *harness.T, dtype tensor.DType) {
		d := tensor.New(supportedTypes(t, dtype)[0], 1)
		anyType := slices.ContainsFunc(tensor.DTypes(), func(other tensor.DType) bool {
			return supportsViews(t, other)
		})
		_, err := tensors.View(t.Buffer(make([]byte, 4096)), 0, tensors.Block(d))
		if !anyType {
			t.Code("views are refused for every type", d.String(), err, cl.Success)
			return
		}
		t.Advise(func() { t.Code("a view is refused for a type that a tensor may have", d.String(), err, cl.Success) })
	},
}

var viewSize = harness.Test[dataCase]{
	Name: "tensor_ext/view/size", Rule: viewRule, Needs: needs[dataCase], Params: harness.Cross(layoutAxis),
	Run: func(t *harness.T, p dataCase) {
		t.Require(harness.GlobalMemory(2 * ampleBytes)) // the parent, and the buffers with which each type is tried
		parent := harness.Must(t.CL().NewBuffer(cl.MemReadWrite, ampleBytes, nil))
		dtypes := viewable(t, tensor.DTypes()...)
		randomCheck{
			tries: 2000,
			next: func() tensor.Descriptor {
				d := valid(t.Rand(), dtypes).With()
				if p.layout == tensor.Pitched && d.Layout == tensor.BLAS {
					d = pitched(t.Rand(), d)
				}
				return d
			},
			applies: func(d tensor.Descriptor) bool {
				return d.Layout == p.layout && d.Validate() == nil && draftAllows(d) && geometry(d).Size <= ampleBytes
			},
			try: func(d tensor.Descriptor) harness.Check {
				v, err := tensors.View(parent, 0, tensors.Block(d))
				if err == nil {
					return coversElements(v, d)
				} else if d.Layout == tensor.Pitched { // create/pitched checks which strides are accepted
					return statusCheck("a failed call does not return a valid error code", d.String(), err)
				}
				return statusCheck("a valid view is refused", d.String(), err, cl.Success)
			},
		}.run(t)
	},
}

// badView is a view that must be refused. Before its change, it covers the first of four aligned blocks of its parent.
type badView struct {
	name   string
	defect tensor.Defect
	change func(v *tensor.View, align uint64)                        // makes a valid view invalid
	parent func(whole *cl.Mem, d tensor.Descriptor) (*cl.Mem, error) // if set, makes another parent
	call   func(parent *cl.Mem) (*cl.Mem, error)                     // if set, replaces the usual call
	want   []cl.Code
}

func (b badView) String() string { return b.name }

var (
	invalidValue  = []cl.Code{cl.InvalidValue}
	invalidParent = []cl.Code{cl.InvalidMemObject}
)

var viewReject = harness.Test[badView]{
	Name: "tensor_ext/view/reject", Rule: buffersRule, Needs: needs[badView],
	Params: harness.Each("",
		badView{name: "misaligned", defect: tensor.Misaligned, want: []cl.Code{cl.MisalignedSubBufferOffset},
			change: func(v *tensor.View, align uint64) { v.Origin = align + align/2 }},
		badView{name: "past_the_end", defect: tensor.PastTheEnd, want: invalidValue,
			change: func(v *tensor.View, align uint64) { v.Origin, v.Shape[0] = 3*align, v.Shape[0]+1 }},
		badView{name: "origin_past_the_end", defect: tensor.PastTheEnd, want: invalidValue,
			change: func(v *tensor.View, align uint64) { v.Origin = 4 * align }},
		badView{name: "origin_wraps_around", defect: tensor.PastTheEnd, want: invalidValue,
			change: func(v *tensor.View, align uint64) { v.Origin = -align }},
		badView{name: "pitched_past_the_end", defect: tensor.PastTheEnd,
			change: func(v *tensor.View, align uint64) { v.Descriptor = tensor.New(v.DType, 2, 2).Padded(4 * align) }},
		badView{name: "opaque", defect: tensor.OpaqueView,
			change: func(v *tensor.View, _ uint64) { v.Descriptor = v.Hidden() }},
		badView{name: "zero_extent", defect: tensor.ZeroExtent,
			change: func(v *tensor.View, _ uint64) { v.Shape[0] = 0 }},
		badView{name: "of_a_view", want: invalidParent,
			parent: func(whole *cl.Mem, d tensor.Descriptor) (*cl.Mem, error) {
				return tensors.View(whole, 0, tensors.Block(d))
			}},
		badView{name: "of_a_sub_buffer", want: invalidParent,
			parent: func(whole *cl.Mem, d tensor.Descriptor) (*cl.Mem, error) {
				return whole.SubBuffer(cl.MemReadWrite, cl.BufferCreateTypeRegion, cl.Region(0, int(geometry(d).Size)))
			}},
		badView{name: "null_info", want: invalidValue,
			call: func(parent *cl.Mem) (*cl.Mem, error) {
				return parent.SubBuffer(cl.MemReadWrite, tensors.CreateView, nil)
			}},
		badView{name: "null_descriptor", call: func(parent *cl.Mem) (*cl.Mem, error) {
			return tensors.View(parent, 0, nil)
		}},
	),
	Run: func(t *harness.T, b badView) {
		dtype, align := viewable(t, byteSizedTypes...)[0], alignment(t)
		v, parent := tensor.View{Descriptor: tensor.New(dtype, 8*align/dtype.Bits())}, t.Buffer(make([]byte, 4*align))
		if b.change != nil {
			b.change(&v, align)
			if !errors.Is(v.Fits(4*align, align), b.defect) {
				panic("the model does not find this view's defect")
			}
		}
		if b.parent != nil {
			parent = harness.Must(b.parent(parent, v.Descriptor))
		}
		if b.call == nil {
			b.call = func(parent *cl.Mem) (*cl.Mem, error) {
				return tensors.View(parent, v.Origin, tensors.Block(v.Descriptor))
			}
		}
		_, err := b.call(parent)
		where := fmt.Sprintf("%v at origin %d of %d bytes", v.Descriptor, v.Origin, 4*align)
		t.Code("an invalid view does not return the specified error code: "+b.name, where, err, b.want...)
	},
}

// viewSet is a parent and two views of it, which may overlap. Their expected bytes are slices of one array.
type viewSet [3]deviceTensor

type (
	relation    string
	writeMethod string
	sharing     struct {
		parent  relation
		views   relation
		through writeMethod
	}
)

const (
	ofBuffer, ofTensor  relation    = "buffer", "tensor"
	apart, overlapping  relation    = "apart", "overlapping"
	byWrite, byFill     writeMethod = "write", "fill"
	byKernel, byMapping writeMethod = "kernel", "map"
)

var members = [...]string{"the parent", "the first view", "the second view"}

func newViewSet(t *harness.T, p sharing) (f viewSet, ok bool) {
	dtype, align := viewable(t, byteSizedTypes...)[0], alignment(t)
	perBlock := 8 * align / dtype.Bits()
	whole := tensor.New(dtype, 6, perBlock)
	if p.parent == ofTensor {
		f[0], ok = store(t, whole, 0)
		if !ok {
			return f, false
		}
	} else {
		f[0] = deviceTensor{d: whole, want: t.Random(int(6 * align))}
		f[0].Mem = t.Buffer(f[0].want)
	}
	origins := []uint64{align, 3 * align}
	if p.views == overlapping {
		origins[1] = 2 * align
	}
	for i, d := range []tensor.Descriptor{tensor.New(dtype, 2, perBlock), tensor.New(dtype, perBlock, 2).InOrder(0)} {
		view := harness.Must(tensors.View(f[0].Mem, origins[i], tensors.Block(d)))
		f[i+1] = deviceTensor{view, d, f[0].want[origins[i]:][:2*align]}
		if !t.Check(coversElements(f[i+1].Mem, d)) {
			return f, false
		}
	}
	return f, true
}

// change writes new bytes and waits for the write, because concurrent use of overlapping objects is undefined.
func (s deviceTensor) change(t *harness.T, through writeMethod) {
	switch through {
	case byKernel:
		walkTensor(t, s, true)
	case byFill:
		pattern := t.Random(4)
		copy(s.want, bytes.Repeat(pattern, len(s.want)/4))
		harness.Do(s.Fill(pattern, 0, len(s.want)))
	case byMapping:
		mapping := harness.Must(s.Map(cl.MapWrite, 0, len(s.want)))
		copy(s.want, t.Random(len(s.want)))
		copy(mapping.Bytes, s.want)
		harness.Do(mapping.Unmap())
	default:
		copy(s.want, t.Random(len(s.want)))
		harness.Do(s.Write(0, s.want))
	}
	harness.Do(t.CL().Finish())
}

// viewShare checks that a write through a parent or a view is visible through the others.
var viewShare = harness.Test[sharing]{
	Name: "tensor_ext/view/share", Rule: viewRule, Needs: needs[sharing],
	Params: harness.Combine(func(p *sharing) harness.Fields {
		return harness.Fields{
			harness.Vary("views", &p.views, apart, overlapping),
			harness.Vary("parent", &p.parent, ofBuffer, ofTensor),
			harness.Vary("through", &p.through, byWrite, byFill, byMapping, byKernel),
		}
	}),
	Program: func(sharing) string { return walk.Name },
	Run: func(t *harness.T, p sharing) {
		for writer := range members {
			t.Sub("changing "+members[writer], func() {
				f, ok := newViewSet(t, p)
				if !ok {
					return
				}
				f[writer].change(t, p.through)
				for _, reader := range f {
					reader.check(t, "a view and its parent, or two views, do not share their bytes")
				}
			})
		}
	},
}

// releasing is a case of viewRelease. In its order, p is the parent, and a and b are the views.
type releasing struct {
	sharing
	order string
}

var viewRelease = harness.Test[releasing]{
	Name: "tensor_ext/view/release", Rule: harness.API("Retaining and Releasing Memory Objects"),
	Needs: needs[releasing],
	Params: harness.Combine(func(p *releasing) harness.Fields {
		return harness.Fields{
			harness.Vary("views", &p.views, apart, overlapping),
			harness.Vary("order", &p.order, "pab", "pba", "apb", "abp", "bpa", "bap"),
		}
	}),
	Run: func(t *harness.T, p releasing) {
		p.parent = ofTensor
		f, ok := newViewSet(t, p.sharing)
		if !ok {
			return
		}
		named := map[rune]deviceTensor{'p': f[0], 'a': f[1], 'b': f[2]}
		for _, member := range f {
			member.change(t, byWrite)
		}
		for i, released := range p.order {
			harness.Do(named[released].Release())
			for _, remaining := range p.order[i+1:] {
				named[remaining].change(t, byWrite)
				named[remaining].check(t, "a view or its parent loses its bytes when another is released")
			}
		}
	},
}

var viewProperties = harness.Test[struct{}]{
	Name: "tensor_ext/view/properties", Rule: queriesRule, Needs: needs[struct{}],
	Run: func(t *harness.T, _ struct{}) {
		parent, d := t.Buffer(make([]byte, 4096)), tensor.New(viewable(t, byteSizedTypes...)[0], 2)
		v := harness.Must(tensors.View(parent, 0, tensors.Block(d)))
		t.Check(answerSize(t, v, "an object from clCreateSubBuffer has CL_MEM_PROPERTIES", 0))
	},
}

// viewUnspecified notes what the driver does in two cases that the extension does not specify.
var viewUnspecified = harness.Test[struct{}]{
	Name: "tensor_ext/view/open", Rule: viewRule, Needs: needs[struct{}],
	Run: func(t *harness.T, _ struct{}) {
		parent := t.Buffer(make([]byte, 4096))
		d := tensor.New(viewable(t, byteSizedTypes...)[0], 2).With(tensor.MutableShape)
		_, err := tensors.View(parent, 0, tensors.Block(d))
		noteUnspecified(t, "a view is mutable", err)
		nibbles := tensor.New(tensor.Int4, 64)
		v, err := tensors.View(parent, 0, tensors.Block(nibbles))
		if err == nil && t.Check(coversElements(v, nibbles)) {
			t.Note("tensor of 64 4-bit elements, bytes", fmt.Sprint(cl.Uint(harness.Must(v.Info(cl.MemSize)))))
		}
	},
}
