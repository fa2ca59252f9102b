// Package sequences builds sequences of OpenCL commands, runs them on a device, compares the results with the model in
// reference/memory, and shrinks the sequences that fail.
//
// The commands suite writes its sequences with a [Composer]. The fuzzer gets random ones through [Target]. A "hold" is
// a user event, and a command is "held" while it waits for one that is not yet set. A "peer" is a second device in the
// same context.
package sequences

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/memory"
	"clconform/reference/tensor"
	"clconform/reference/texel"
	"clconform/suites/internal/tensors"
)

// Feature is something that a sequence may need. Its text completes the sentence "the device does not claim ...".
type Feature string

// The features of the core API, except those for each kind and format of image.
const (
	kernels      Feature = "a compiler or SPIR-V"
	outOfOrder   Feature = "out-of-order queues"
	properties   Feature = "OpenCL 3.0"
	coarseSVM    Feature = "coarse-grained SVM"
	openCL21     Feature = "OpenCL 2.1"
	byteTensors  Feature = "cl_exp_tensor with tensors of uint8"
	widePatterns Feature = "a type of 128 bytes"
	writesArrays Feature = "writes to 2D image arrays"
	writes3D     Feature = "writes to 3D images"
	overBuffers  Feature = "2D images from buffers"
	overImages   Feature = "images from images"
)

func images(kind memory.Kind, format memory.Format) Feature {
	return Feature(fmt.Sprintf("the format %s for an %s", format, kind))
}

var imageKinds = map[memory.Kind]cl.MemKind{
	memory.Image1D: cl.MemObjectImage1D, memory.Image1DBuffer: cl.MemObjectImage1DBuffer,
	memory.Image1DArray: cl.MemObjectImage1DArray, memory.Image2D: cl.MemObjectImage2D,
	memory.Image2DArray: cl.MemObjectImage2DArray, memory.Image3D: cl.MemObjectImage3D,
}

var imageFormats = map[memory.Format]cl.Format{
	memory.Uint8:  {Order: uint32(texel.RGBA), Type: uint32(texel.UnsignedInt8)},
	memory.Uint16: {Order: uint32(texel.RGBA), Type: uint32(texel.UnsignedInt16)},
	memory.Uint32: {Order: uint32(texel.RGBA), Type: uint32(texel.UnsignedInt32)},
	memory.Unorm8: {Order: uint32(texel.RGBA), Type: uint32(texel.UnormInt8)},
	memory.SRGB8:  {Order: uint32(texel.SRGBA), Type: uint32(texel.UnormInt8)},
}

// Claims is what all the devices of a context report that they support.
type Claims struct {
	Has map[Feature]bool

	PartAlign  int // of a sub-buffer's or view's offset, in bytes
	PitchAlign int // of the rows of a 2D image over a buffer, in texels
	BaseAlign  int // of its start, in texels
}

// Survey queries the device under test. If pair is set, it returns only what its peer supports too.
func Survey(t *harness.T, pair bool) Claims {
	if !pair {
		return claimsOf(t.CL())
	}
	_, peer := t.Pair() // a context of two devices lists the formats that either has, so each is queried alone
	c, other := claimsOf(t.CL()), claimsOf(harness.Must(t.CL().NewContext(peer.Device))[0])
	maps.DeleteFunc(c.Has, func(f Feature, _ bool) bool { return !other.Has[f] })
	for f := range optionalFeatures(t.Device()) {
		if !slices.Contains(pairFeatures, f) {
			delete(c.Has, f)
		}
	}
	c.PartAlign = max(c.PartAlign, other.PartAlign)
	c.PitchAlign = max(c.PitchAlign, other.PitchAlign)
	c.BaseAlign = max(c.BaseAlign, other.BaseAlign)
	return c
}

func claimsOf(context *cl.Context) Claims {
	d := context.Device
	c := Claims{PartAlign: max(d.Int(cl.DeviceMemBaseAddrAlign)/8, 1), PitchAlign: 1, BaseAlign: 1}
	c.Has = map[Feature]bool{
		kernels:      harness.Compiler().Met(d) || harness.TakesSPIRV().Met(d),
		outOfOrder:   OutOfOrder().Met(d),
		properties:   d.Version >= 300,
		coarseSVM:    SVM().Met(d),
		openCL21:     d.Version >= 210,
		widePatterns: harness.LongIntegers().Met(d) || harness.Doubles().Met(d),
		byteTensors:  takesTensors(context),
	}
	maps.Copy(c.Has, optionalFeatures(d))
	if !harness.Images().Met(d) {
		return c
	}
	c.Has[writes3D] = d.Has("cl_khr_3d_image_writes")
	c.Has[writesArrays] = !d.Embedded || d.Version >= 200 || d.Has("cles_khr_2d_image_array_writes")
	if d.Version/100 == 2 || d.Has("cl_khr_image2d_from_buffer") {
		c.Has[overBuffers], c.Has[overImages] = true, d.Version >= 200
		c.PitchAlign = max(d.Int(cl.DeviceImagePitchAlignment), 1)
		c.BaseAlign = max(d.Int(cl.DeviceImageBaseAddressAlignment), 1)
	}
	for _, kind := range slices.Sorted(maps.Keys(imageKinds)) {
		listed := harness.Must(context.ImageFormats(cl.MemReadWrite, imageKinds[kind]))
		var listedImmutable []cl.Format
		if c.Has[immutableObjects] {
			listedImmutable = harness.Must(context.ImageFormats(cl.MemImmutableEXT, imageKinds[kind]))
		}
		for format, clFormat := range imageFormats {
			c.Has[images(kind, format)] = slices.Contains(listed, clFormat) && hasSides(d, kind)
			c.Has[immutableImages(kind, format)] = slices.Contains(listedImmutable, clFormat)
		}
	}
	return c
}

// hasSides reports whether the device allows any size for the kind. An embedded device may have no 3D images.
func hasSides(d *cl.Device, kind memory.Kind) bool {
	return kind != memory.Image3D || d.Int(cl.DeviceImage3DMaxDepth) > 0
}

// takesTensors tries to create a tensor of bytes, because the extension makes no type mandatory.
func takesTensors(c *cl.Context) bool {
	for _, need := range tensors.Needs() {
		if !need.Met(c.Device) {
			return false
		}
	}
	const size = 64
	mem, err := c.NewBufferWithProperties(tensors.PropertyList(describeTensor(size)), cl.MemReadWrite, size, nil)
	return err == nil && mem.Release() == nil
}

func describeTensor(size int) *cl.Block { return tensors.Block(tensor.New(tensor.Uint8, uint64(size))) }

// OutOfOrder is the need for out-of-order queues.
func OutOfOrder() harness.Need {
	return harness.Need{Feature: string(outOfOrder), Met: func(d *cl.Device) bool {
		return cl.QueueFlags(d.Int(cl.DeviceQueueProperties))&cl.QueueOutOfOrderExecModeEnable != 0
	}}
}

// SVM is the need for coarse-grained shared virtual memory.
func SVM() harness.Need {
	return harness.Need{Feature: string(coarseSVM), Met: func(d *cl.Device) bool {
		return d.Version >= 200 && d.Int(cl.DeviceSVMCapabilities)&cl.DeviceSVMCoarseGrainBuffer != 0
	}}
}

func (c Claims) firstMissing(features ...Feature) Feature {
	for _, f := range features {
		if !c.Has[f] {
			return f
		}
	}
	return ""
}

// Lacks names the first feature that the sequence needs and the devices do not claim, or is empty.
func (c Claims) Lacks(s memory.Sequence) (missing Feature) {
	for _, q := range s.Queues {
		if q.OutOfOrder {
			missing = cmp.Or(missing, c.firstMissing(outOfOrder))
		}
	}
	for _, o := range s.Objects {
		missing = cmp.Or(missing, c.lacksObject(s, o))
	}
	for _, step := range s.Steps {
		missing = cmp.Or(missing, c.lacksStep(s, step))
	}
	return missing
}

// memoryNeeds returns the memory sizes that the objects need. An object with a parent needs none.
func memoryNeeds(objects []memory.Object) []harness.Need {
	largest, total := 0, 0
	for _, o := range objects {
		if o.Parent == 0 {
			largest, total = max(largest, o.Bytes()), total+o.Bytes()
		}
	}
	return []harness.Need{harness.Allocation(largest), harness.GlobalMemory(total)}
}

func (c Claims) lacksObject(s memory.Sequence, o memory.Object) Feature {
	needs := optionalObjectFeatures(s, o)
	parent := s.Object(o.Parent)
	switch {
	case o.Kind == memory.SVM:
		needs = append(needs, coarseSVM)
	case o.Kind == memory.Tensor || o.Kind == memory.TensorView:
		needs = append(needs, byteTensors)
	case parent.Kind == memory.Image2D:
		needs = append(needs, overImages)
	case o.Kind == memory.Image2D && o.Parent != 0:
		needs = append(needs, overBuffers)
	}
	if o.Kind.IsImage() {
		needs = append(needs, images(o.Kind, o.Format))
	}
	if o.Maker == memory.WithProperties {
		needs = append(needs, properties)
	}
	root, _ := s.Root(o.Parent)
	usesHost := o.Source == memory.Used || s.Object(root).Source == memory.Used
	if !c.aligns(o, parent) || usesHost && o.Kind.IsImage() && c.BaseAlign*o.Unit() > page {
		needs = append(needs, "the alignment of these objects")
	}
	return c.firstMissing(needs...)
}

func (c Claims) aligns(o, parent memory.Object) bool {
	if !o.Kind.IsImage() || o.Parent == 0 || parent.Kind.IsImage() {
		return o.Offset%c.PartAlign == 0
	}
	if parent.Offset%(c.BaseAlign*o.Unit()) != 0 {
		return false
	}
	return o.Kind != memory.Image2D || o.Pitch()%(c.PitchAlign*o.Unit()) == 0
}

func (c Claims) lacksStep(s memory.Sequence, step memory.Step) Feature {
	target := s.Object(step.To.Object).Kind
	if missing := c.firstMissing(optionalStepFeatures(s, step)...); missing != "" {
		return missing
	}
	switch {
	case step.Op == memory.Kernel:
		return cmp.Or(c.firstMissing(kernels), c.lacksStores(target))
	case step.Pattern == widePattern:
		return c.firstMissing(widePatterns)
	case target.IsSVM() && isMigration(step.Op):
		return c.firstMissing(openCL21)
	}
	return ""
}

// widePattern is the size of a long16 or a double16.
const widePattern = 128

func (c Claims) lacksStores(kind memory.Kind) Feature {
	switch kind {
	case memory.Image3D:
		return c.firstMissing(writes3D)
	case memory.Image2DArray:
		return c.firstMissing(writesArrays)
	}
	return ""
}

func usesPeer(s memory.Sequence) bool {
	return slices.ContainsFunc(s.Queues, func(q memory.Queue) bool { return q.OnPeer })
}
