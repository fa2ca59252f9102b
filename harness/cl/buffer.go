package cl

// Mem is a buffer or an image. Its commands go to the context's default queue. There, reads, writes and maps block, and
// other commands are only queued. [Queue.Submit] lets the caller choose the queue, the blocking and the events.
type Mem struct{ *object }

// newMem creates a memory object. With CL_MEM_USE_HOST_PTR, it protects host from Go's garbage collector for as long as
// the object lives.
func (c *Context) newMem(f Func, flags MemFlags, host Arg, args ...Arg) (*Mem, error) {
	o, err := c.create("clReleaseMemObject", &Call{Func: f, Args: args})
	if err != nil {
		return nil, err
	}
	if flags&MemUseHostPtr != 0 {
		o.hostMemory = []Arg{host}
	}
	return &Mem{o}, nil
}

// NewBuffer is clCreateBuffer. host may be nil.
func (c *Context) NewBuffer(flags MemFlags, size int, host []byte) (*Mem, error) {
	data := Data(host)
	return c.newMem("clCreateBuffer", flags, data, Object(c.Handle), Int(flags), Int(size), data)
}

// NewBufferWithProperties is clCreateBufferWithProperties. The caller keeps alive what properties points to.
func (c *Context) NewBufferWithProperties(properties *Block, flags MemFlags, size uint64, host []byte) (*Mem, error) {
	data := Data(host)
	return c.newMem("clCreateBufferWithProperties",
		flags, data, Object(c.Handle), Pointer(properties), Int(flags), Int(size), data)
}

// SubBuffer is clCreateSubBuffer.
func (m *Mem) SubBuffer(flags MemFlags, how CreateType, info *Block) (*Mem, error) {
	sub, err := m.context.newMem("clCreateSubBuffer", 0, null, Object(m.Handle), Int(flags), Int(how), Pointer(info))
	if err == nil {
		sub.hostMemory = m.hostMemory
	}
	return sub, err
}

// Region is a cl_buffer_region.
func Region(origin, size int) *Block { return &Block{Bytes: Bytes([]int{origin, size})} }

// Info is clGetMemObjectInfo.
func (m *Mem) Info(p Param) ([]byte, error) {
	return query(m.context.driver, "clGetMemObjectInfo", Object(m.Handle), Int(p))
}

// Read is clEnqueueReadBuffer.
func (m *Mem) Read(offset int, into []byte) error {
	return m.context.Enqueue("clEnqueueReadBuffer",
		Object(m.Handle), m.context.blocking(), Int(offset), Int(len(into)), Data(into))
}

// Write is clEnqueueWriteBuffer.
func (m *Mem) Write(offset int, from []byte) error {
	return m.context.Enqueue("clEnqueueWriteBuffer",
		Object(m.Handle), m.context.blocking(), Int(offset), Int(len(from)), Data(from))
}

// Fill is clEnqueueFillBuffer.
func (m *Mem) Fill(pattern []byte, offset, size int) error {
	return m.context.Enqueue("clEnqueueFillBuffer",
		Object(m.Handle), Data(pattern), Int(len(pattern)), Int(offset), Int(size))
}

// CopyTo is clEnqueueCopyBuffer.
func (m *Mem) CopyTo(dst *Mem, from, to, size int) error {
	return m.context.Enqueue("clEnqueueCopyBuffer", Object(m.Handle), Object(dst.Handle), Int(from), Int(to), Int(size))
}

// Migrate is clEnqueueMigrateMemObjects.
func (m *Mem) Migrate(flags MigrationFlags) error {
	return m.context.Enqueue("clEnqueueMigrateMemObjects",
		Int(1), Pointer(Pointers(Link{Handle: m.Handle})), Int(flags))
}

// Mapping is memory of a buffer or image that the host can reach until Unmap.
type Mapping struct {
	Bytes                []byte
	RowPitch, SlicePitch int // of an image

	mem     *Mem
	address Handle
	flags   MapFlags
}

// Map is clEnqueueMapBuffer.
func (m *Mem) Map(flags MapFlags, offset, size int) (*Mapping, error) {
	call := &Call{
		Func: "clEnqueueMapBuffer",
		Args: []Arg{Object(m.Handle), m.context.blocking(), Int(flags), Int(offset), Int(size)},
	}
	return m.mapping(flags, call.Exposes(size))
}

func (m *Mem) mapping(flags MapFlags, call *Call) (*Mapping, error) {
	if err := m.context.submit(call, errcodeRet); err != nil {
		return nil, err
	}
	return &Mapping{Bytes: call.Mapped, mem: m, address: call.Result, flags: flags}, nil
}

// Unmap queues clEnqueueUnmapMemObject.
func (m *Mapping) Unmap() error {
	pointer := Object(m.address)
	if m.flags != MapRead {
		// The driver gets only the address. The Block shows the call's recorder what the host wrote through the
		// mapping, so that a reproducer can write the same.
		pointer.Block = &Block{Bytes: m.Bytes}
	}
	m.Bytes = nil
	return m.mem.context.Enqueue("clEnqueueUnmapMemObject", Object(m.mem.Handle), pointer)
}
