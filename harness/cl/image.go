package cl

// Format is a cl_image_format.
type Format struct{ Order, Type uint32 }

// Block lays the format out for C. A nil format is NULL.
func (f *Format) Block() *Block {
	if f == nil {
		return nil
	}
	return &Block{Bytes: Bytes([]uint32{f.Order, f.Type})}
}

// ImageDesc is a cl_image_desc.
type ImageDesc struct {
	Kind                            MemKind
	Width, Height, Depth, ArraySize int
	RowPitch, SlicePitch            int
	MipLevels, Samples              uint32
	Buffer                          *Mem
}

// Block lays the descriptor out for C. A nil descriptor is NULL.
func (d *ImageDesc) Block() *Block {
	if d == nil {
		return nil
	}
	words := []int{
		int(d.Kind),
		d.Width,
		d.Height,
		d.Depth,
		d.ArraySize,
		d.RowPitch,
		d.SlicePitch,
		int(d.Samples)<<32 | int(d.MipLevels),
		0,
	}
	b := &Block{Bytes: Bytes(words)}
	if d.Buffer != nil {
		// The last word is the buffer's handle.
		b.Links = []Link{{Offset: 64, Handle: d.Buffer.Handle}}
	}
	return b
}

// NewImage is clCreateImage. host may be nil.
func (c *Context) NewImage(flags MemFlags, format *Format, desc *ImageDesc, host []byte) (*Mem, error) {
	data := Data(host)
	return c.newMem("clCreateImage",
		flags, data, Object(c.Handle), Int(flags), Pointer(format.Block()), Pointer(desc.Block()), data)
}

// NewImageWithProperties is clCreateImageWithProperties, with an empty list.
func (c *Context) NewImageWithProperties(flags MemFlags, format *Format, desc *ImageDesc, host []byte) (*Mem, error) {
	data := Data(host)
	return c.newMem("clCreateImageWithProperties", flags, data,
		Object(c.Handle), Data([]uint64{0}), Int(flags), Pointer(format.Block()), Pointer(desc.Block()), data)
}

// NewLegacyImage is clCreateImage2D or clCreateImage3D, as desc.Kind says. Both are deprecated since OpenCL 1.2.
func (c *Context) NewLegacyImage(flags MemFlags, format *Format, desc *ImageDesc, host []byte) (*Mem, error) {
	data := Data(host)
	head := []Arg{Object(c.Handle), Int(flags), Pointer(format.Block()), Int(desc.Width), Int(desc.Height)}
	if desc.Kind == MemObjectImage3D {
		tail := []Arg{Int(desc.Depth), Int(desc.RowPitch), Int(desc.SlicePitch), data}
		return c.newMem("clCreateImage3D", flags, data, append(head, tail...)...)
	}
	return c.newMem("clCreateImage2D", flags, data, append(head, Int(desc.RowPitch), data)...)
}

// ImageFormats is clGetSupportedImageFormats.
func (c *Context) ImageFormats(flags MemFlags, kind MemKind) ([]Format, error) {
	ask := func(into, count []uint32) error {
		return c.call("clGetSupportedImageFormats",
			Object(c.Handle), Int(flags), Int(kind), Int(len(into)/2), Data(into), Data(count))
	}
	count := make([]uint32, 1)
	err := ask(nil, count)
	// Every version and profile requires some formats of plain 2D images.
	if err == nil && count[0] == 0 && c.Device.Images && kind == MemObjectImage2D && flags&MemKernelReadAndWrite == 0 {
		err = &Breach{
			Func: "clGetSupportedImageFormats", Cause: "a device with images offers no 2D format",
			Seen: "an empty list", Acceptable: "the minimum list of formats",
		}
	}
	if err != nil || count[0] == 0 {
		return nil, err
	}
	words := make([]uint32, 2*min(count[0], 1<<16))
	err = ask(words, nil)
	formats := make([]Format, len(words)/2)
	for i := range formats {
		formats[i] = Format{words[2*i], words[2*i+1]}
	}
	return formats, err
}

// Box is a part of an image, in texels, as the origin and region arguments give it.
type Box struct{ Origin, Region [3]int }

// ImageInfo is clGetImageInfo.
func (m *Mem) ImageInfo(p Param) ([]byte, error) {
	return query(m.context.driver, "clGetImageInfo", Object(m.Handle), Int(p))
}

// ReadImage is clEnqueueReadImage.
func (m *Mem) ReadImage(b Box, rowPitch, slicePitch int, into []byte) error {
	return m.context.Enqueue("clEnqueueReadImage", Object(m.Handle), m.context.blocking(), Data(b.Origin[:]),
		Data(b.Region[:]), Int(rowPitch), Int(slicePitch), Data(into))
}

// WriteImage is clEnqueueWriteImage.
func (m *Mem) WriteImage(b Box, rowPitch, slicePitch int, from []byte) error {
	return m.context.Enqueue("clEnqueueWriteImage", Object(m.Handle), m.context.blocking(), Data(b.Origin[:]),
		Data(b.Region[:]), Int(rowPitch), Int(slicePitch), Data(from))
}

// FillImage is clEnqueueFillImage. The colour is the bits of four floats or integers.
func (m *Mem) FillImage(b Box, colour [4]uint32) error {
	return m.context.Enqueue("clEnqueueFillImage",
		Object(m.Handle), Data(colour[:]), Data(b.Origin[:]), Data(b.Region[:]))
}

// CopyImageTo is clEnqueueCopyImage.
func (m *Mem) CopyImageTo(dst *Mem, from Box, to [3]int) error {
	return m.context.Enqueue("clEnqueueCopyImage",
		Object(m.Handle), Object(dst.Handle), Data(from.Origin[:]), Data(to[:]), Data(from.Region[:]))
}

// CopyImageToBuffer is clEnqueueCopyImageToBuffer.
func (m *Mem) CopyImageToBuffer(dst *Mem, from Box, offset int) error {
	return m.context.Enqueue("clEnqueueCopyImageToBuffer",
		Object(m.Handle), Object(dst.Handle), Data(from.Origin[:]), Data(from.Region[:]), Int(offset))
}

// CopyBufferToImage is clEnqueueCopyBufferToImage.
func (m *Mem) CopyBufferToImage(dst *Mem, offset int, to Box) error {
	return m.context.Enqueue("clEnqueueCopyBufferToImage",
		Object(m.Handle), Object(dst.Handle), Int(offset), Data(to.Origin[:]), Data(to.Region[:]))
}

// MapImage is clEnqueueMapImage. The mapping ends with the box's last texel. That position is computed from the pitches
// that the driver reports.
func (m *Mem) MapImage(flags MapFlags, b Box, kind MemKind, texelSize int) (*Mapping, error) {
	row, slice := make([]int, 1), make([]int, 1)
	mapping, err := m.mapping(flags, &Call{
		Func: "clEnqueueMapImage",
		Args: []Arg{
			Object(m.Handle),
			m.context.blocking(),
			Int(flags),
			Data(b.Origin[:]),
			Data(b.Region[:]),
			Data(row),
			Data(slice),
		},
		mappedSize: func() int {
			pitchOfY := row[0]
			if kind == MemObjectImage1DArray {
				pitchOfY = slice[0]
			}
			return b.Region[0]*texelSize + (b.Region[1]-1)*pitchOfY + (b.Region[2]-1)*slice[0]
		},
	})
	if err == nil {
		mapping.RowPitch, mapping.SlicePitch = row[0], slice[0]
	}
	return mapping, err
}

// Sampler is a cl_sampler.
type Sampler struct{ *object }

func (c *Context) newSampler(f Func, args ...Arg) (*Sampler, error) {
	o, err := c.create("clReleaseSampler", &Call{Func: f, Args: append([]Arg{Object(c.Handle)}, args...)})
	if err != nil {
		return nil, err
	}
	return &Sampler{o}, nil
}

// NewSampler is clCreateSampler.
func (c *Context) NewSampler(normalized bool, a Addressing, f Filter) (*Sampler, error) {
	flag := 0
	if normalized {
		flag = 1
	}
	return c.newSampler("clCreateSampler", Int(flag), Int(a), Int(f))
}

// NewSamplerWithProperties is clCreateSamplerWithProperties. The terminator is added.
func (c *Context) NewSamplerWithProperties(properties ...uint64) (*Sampler, error) {
	return c.newSampler("clCreateSamplerWithProperties", Data(append(properties[:len(properties):len(properties)], 0)))
}

// Info is clGetSamplerInfo.
func (s *Sampler) Info(p Param) ([]byte, error) {
	return query(s.context.driver, "clGetSamplerInfo", Object(s.Handle), Int(p))
}
