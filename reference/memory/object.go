// Package memory models what OpenCL's commands do to memory: bytes, the objects that alias them, and the order in which
// commands happen. It says what each read must return, and refuses a sequence whose result the specification leaves
// unspecified. A sequence may also create programs and kernels, whose state is modelled by package lifecycle.
//
// A wait list can name only earlier steps, and no two commands that conflict may be unordered. So a [Sequence] has the
// result that its steps would have one after another, whatever order a driver chooses.
package memory

import (
	"cmp"
	"encoding/binary"
	"math/rand/v2"
	"slices"
)

// Kind is a kind of memory object.
type Kind string

// The kinds. An image may have a buffer, a sub-buffer or a 2D image for its parent.
const (
	Buffer        Kind = "buffer"
	SubBuffer     Kind = "sub_buffer"
	Tensor        Kind = "tensor" // a tensor of bytes, with no padding
	TensorView    Kind = "tensor_view"
	SVM           Kind = "svm" // coarse-grained
	Image1D       Kind = "image_1d"
	Image1DBuffer Kind = "image_1d_buffer"
	Image1DArray  Kind = "image_1d_array"
	Image2D       Kind = "image_2d"
	Image2DArray  Kind = "image_2d_array"
	Image3D       Kind = "image_3d"

	FineSVM   Kind = "fine_svm"   // fine-grained, from clSVMAlloc
	SystemSVM Kind = "system_svm" // fine-grained, from the operating system
	HostUSM   Kind = "host_usm"   // the three kinds of allocation of cl_intel_unified_shared_memory
	DeviceUSM Kind = "device_usm"
	SharedUSM Kind = "shared_usm"
	Pipe      Kind = "pipe" // its size is its capacity, in packets of one byte
)

type kindTraits struct {
	dimensions int // an array's layers are its last dimension
	image      bool
	parents    []Kind // the kinds that its parent may have; "" stands for memory of its own
}

var ownMemory = []Kind{""}

var kinds = map[Kind]kindTraits{
	Buffer:        {dimensions: 1, parents: ownMemory},
	SubBuffer:     {dimensions: 1, parents: []Kind{Buffer}},
	Tensor:        {dimensions: 1, parents: ownMemory},
	TensorView:    {dimensions: 1, parents: []Kind{Buffer, Tensor}},
	SVM:           {dimensions: 1, parents: ownMemory},
	Image1D:       {dimensions: 1, image: true, parents: ownMemory},
	Image1DBuffer: {dimensions: 1, image: true, parents: []Kind{Buffer, SubBuffer}},
	Image1DArray:  {dimensions: 2, image: true, parents: ownMemory},
	Image2D:       {dimensions: 2, image: true, parents: []Kind{"", Buffer, SubBuffer, Image2D}},
	Image2DArray:  {dimensions: 3, image: true, parents: ownMemory},
	Image3D:       {dimensions: 3, image: true, parents: ownMemory},
	FineSVM:       {dimensions: 1, parents: ownMemory},
	SystemSVM:     {dimensions: 1, parents: ownMemory},
	HostUSM:       {dimensions: 1, parents: ownMemory},
	DeviceUSM:     {dimensions: 1, parents: ownMemory},
	SharedUSM:     {dimensions: 1, parents: ownMemory},
	Pipe:          {dimensions: 1, parents: ownMemory},
}

// IsSVM tells whether the kind is shared virtual memory of any granularity.
func (k Kind) IsSVM() bool { return k == SVM || k == FineSVM || k == SystemSVM }

// IsUSM tells whether the kind is Intel's unified shared memory.
func (k Kind) IsUSM() bool { return k == HostUSM || k == DeviceUSM || k == SharedUSM }

// IsPointer tells whether the host has a pointer to such an object, and not a cl_mem.
func (k Kind) IsPointer() bool { return k.IsSVM() || k.IsUSM() }

// IsHostAccessible tells whether the host may read and write such an object without mapping it.
func (k Kind) IsHostAccessible() bool { return k.IsPointer() && k != SVM && k != DeviceUSM }

// IsImage tells whether the kind is an image, whose sizes are in texels. The sizes of other kinds are in bytes.
func (k Kind) IsImage() bool { return kinds[k].image }

// Sides is the number of dimensions, including the layers of an array.
func (k Kind) Sides() int { return kinds[k].dimensions }

// Format is an image's format. All have four channels.
type Format string

// The formats. An image over an image has Unorm8 where its parent has SRGB8, or the other way round.
const (
	Uint8  Format = "uint8"
	Uint16 Format = "uint16"
	Uint32 Format = "uint32"
	Unorm8 Format = "unorm8"
	SRGB8  Format = "srgb8"
)

var texelSizes = map[Format]int{Uint8: 4, Uint16: 8, Uint32: 16, Unorm8: 4, SRGB8: 4}

// IsInteger tells whether fills and kernels move the format's texels without converting them.
func (f Format) IsInteger() bool { return f == Uint8 || f == Uint16 || f == Uint32 }

// Source is where an object's memory and first content come from.
type Source string

// The sources.
const (
	Unset     Source = ""          // the driver's memory with any content, or the parent's
	Copied    Source = "copied"    // CL_MEM_COPY_HOST_PTR
	Used      Source = "used"      // CL_MEM_USE_HOST_PTR: the object uses the host's memory as its own
	Allocated Source = "allocated" // CL_MEM_ALLOC_HOST_PTR, with CL_MEM_COPY_HOST_PTR
)

// Placement is where host memory lies.
type Placement string

// The placements.
const (
	Aligned   Placement = ""          // at the start of a page
	Unaligned Placement = "unaligned" // one byte or texel into a page
	Fenced    Placement = "fenced"    // it ends just before a page that cannot be accessed (a guard page)
	ReadOnly  Placement = "read_only" // it ends before a guard page too, and is not writable
)

// Maker says which OpenCL function creates an object, if there are several that can.
type Maker string

// The functions that create an object.
const (
	Usual          Maker = ""                // such as clCreateBuffer or clCreateImage
	WithProperties Maker = "with_properties" // clCreateBufferWithProperties or clCreateImageWithProperties
	Legacy         Maker = "legacy"          // clCreateImage2D or clCreateImage3D, which OpenCL 1.2 deprecated
)

// ObjectID counts a sequence's objects from 1.
type ObjectID int

// Object is a memory object. It is made just before its first use, or before its parent is released.
type Object struct {
	Kind   Kind
	Size   [3]int // in texels or bytes
	Format Format `json:",omitzero"`

	Parent   ObjectID `json:",omitzero"`
	Offset   int      `json:",omitzero"` // of a sub-buffer or view
	RowPitch int      `json:",omitzero"` // of a 2D image that has a parent; 0 for no padding

	Source    Source    `json:",omitzero"`
	Placement Placement `json:",omitzero"` // of the source
	Maker     Maker     `json:",omitzero"`

	// Immutable is CL_MEM_IMMUTABLE_EXT. The objects that are created from this one inherit it.
	Immutable bool `json:",omitzero"`
	// Addressed is CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT. Kernels are given this buffer's device address, not its cl_mem.
	Addressed bool `json:",omitzero"`
}

// Unit is the size in bytes of an image's texel. It is 1 for any other object.
func (o Object) Unit() int { return max(texelSizes[o.Format], 1) }

// Pitch is the distance in bytes from one row to the next.
func (o Object) Pitch() int { return cmp.Or(o.RowPitch, o.Size[0]*o.Unit()) }

// Bytes is how much memory the object spans.
func (o Object) Bytes() int { return o.Pitch() * o.Size[1] * o.Size[2] }

// Content returns the initial bytes of an object that is created from host memory.
func (o Object) Content(id ObjectID) []byte { return randomBytes(-int(id), o.Bytes()) }

// randomBytes gives pseudo-random bytes, with a number as their seed.
func randomBytes(number, size int) []byte {
	source, b := rand.NewPCG(uint64(number), 1), make([]byte, size+7)
	for i := 0; i < size; i += 8 {
		binary.LittleEndian.PutUint64(b[i:], source.Uint64())
	}
	return b[:size:size]
}

// check validates the object. If it has no parent, parent is the zero Object.
func (o Object) check(parent Object) error {
	traits, known := kinds[o.Kind]
	switch {
	case !known:
		return invalid("there is no kind %q", o.Kind)
	case !slices.Contains(traits.parents, parent.Kind):
		return invalid("a %s cannot lie over %s", o.Kind, cmp.Or(parent.Kind, "nothing"))
	case !within(o.Size, 1) || slices.ContainsFunc(o.Size[traits.dimensions:], func(n int) bool { return n != 1 }):
		return invalid("a %s cannot have the size %v", o.Kind, o.Size)
	case o.Kind == Image3D && o.Size[2] == 1:
		return invalid("a 3D image is at least 2 deep")
	case traits.image != (texelSizes[o.Format] != 0) || !traits.image && o.Format != "":
		return invalid("a %s cannot have the format %q", o.Kind, o.Format)
	}
	return cmp.Or(o.checkLayout(parent), o.checkSource(), o.checkMaker())
}

func (o Object) checkLayout(parent Object) error {
	isPart := o.Kind == SubBuffer || o.Kind == TensorView
	pitched := o.Kind == Image2D && o.Parent != 0
	switch {
	case o.Offset < 0 || o.Offset > MostBytes || o.Offset != 0 && !isPart:
		return invalid("a %s cannot have the offset %d", o.Kind, o.Offset)
	case o.RowPitch != 0 && (!pitched || o.RowPitch < o.Size[0]*o.Unit() || o.RowPitch%o.Unit() != 0):
		return invalid("it cannot have the row pitch %d", o.RowPitch)
	case o.RowPitch > MostBytes || o.Bytes() > MostBytes:
		return invalid("it passes the limit of %d bytes", MostBytes)
	case o.Parent != 0 && o.Offset+o.Bytes() > parent.Bytes():
		return invalid("it ends past its parent")
	case parent.Kind == Image2D && !o.differsOnlyInSRGB(parent):
		return invalid("an image over an image differs from it in being sRGB, and in nothing else")
	}
	return nil
}

func (o Object) differsOnlyInSRGB(parent Object) bool {
	formats := []Format{o.Format, parent.Format}
	return o.Size == parent.Size && o.RowPitch == parent.RowPitch &&
		slices.Contains(formats, Unorm8) && slices.Contains(formats, SRGB8)
}

func (o Object) checkSource() error {
	switch {
	case !slices.Contains([]Source{Unset, Copied, Used, Allocated}, o.Source):
		return invalid("there is no source %q", o.Source)
	case o.Source != Unset && (o.Parent != 0 || o.Kind.IsPointer() || o.Kind == Pipe):
		return invalid("it cannot have a source")
	case o.Immutable && (o.Source == Unset || o.Kind == Tensor):
		return invalid("only a buffer or an image with a source can be immutable")
	case o.Addressed && (o.Kind != Buffer || o.Maker != Usual):
		return invalid("only a buffer has a device address, and the call that creates it is fixed")
	case o.Source == Unset && o.Placement != Aligned:
		return invalid("it has no host memory to place")
	case o.Source == Used && o.Kind.IsImage() && o.Placement != Aligned:
		return unspecified("the memory that an image uses must have the device's alignment")
	}
	return o.Placement.check(o.Source == Used)
}

func (p Placement) check(written bool) error {
	switch {
	case !slices.Contains([]Placement{Aligned, Unaligned, Fenced, ReadOnly}, p):
		return invalid("there is no placement %q", p)
	case p == ReadOnly && written:
		return invalid("the driver may write to this host memory, so it cannot be read-only")
	}
	return nil
}

func (o Object) checkMaker() error {
	switch {
	case o.Maker == Usual:
	case o.Maker == WithProperties && (o.Kind == Buffer || o.Kind.IsImage()):
	case o.Maker == Legacy && o.Parent == 0 && (o.Kind == Image2D || o.Kind == Image3D):
	default:
		return invalid("a %s cannot have the maker %q", o.Kind, o.Maker)
	}
	return nil
}
