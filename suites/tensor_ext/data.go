package tensorext

import (
	"bytes"
	_ "embed"
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/tensor"
	"clconform/suites/internal/tensors"
)

// This file moves data into and out of tensors, and compares every byte with a copy on the host. "The draft" is the
// unapproved Khronos draft of cl_exp_tensor. Inside t.Advise, a failure is only a warning.

// byteSizedTypes are types of each element size from 1 to 16 bytes.
var byteSizedTypes = []tensor.DType{tensor.Int8, tensor.FP16, tensor.FP32, tensor.Int64, tensor.Complex128}

// deviceTensor is a tensor on the device, and the bytes that it should hold.
type deviceTensor struct {
	*cl.Mem
	d    tensor.Descriptor
	want []byte
}

func (s deviceTensor) same(t *harness.T, cause string, seen []byte) {
	t.Equal(cause, harness.Uint8, seen, s.want, func(i int) string { return fmt.Sprintf("byte %d of %v", i, s.d) })
}

func (s deviceTensor) check(t *harness.T, cause string) { s.same(t, cause, t.Read(s.Mem, len(s.want))) }

// eachTensor runs a subcase on random tensors of a layout, each made with flags and filled with random bytes.
func eachTensor(t *harness.T, layout tensor.LayoutType, flags cl.MemFlags, run func(deviceTensor)) {
	for _, dtype := range supportedTypes(t, byteSizedTypes...) {
		for rank := 1; rank <= guaranteedRank; rank++ {
			t.Sub(fmt.Sprintf("%v of rank %d", dtype, rank), func() {
				d := packed(t.Rand(), dtype, rank)
				switch layout {
				case tensor.Pitched:
					d = pitched(t.Rand(), d)
				case tensor.ML:
					d = d.As([]tensor.MLType{tensor.C, tensor.CN, tensor.CHW, tensor.NHWC}[rank-1])
				default:
				}
				if s, ok := store(t, d, flags); ok {
					run(s)
				}
			})
		}
	}
}

// store creates a tensor that holds random bytes. ok is false if the tensor is refused or too small.
func store(t *harness.T, d tensor.Descriptor, flags cl.MemFlags) (s deviceTensor, ok bool) {
	s = deviceTensor{d: d, want: t.Random(int(geometry(d).Size))}
	var host []byte
	if flags&(cl.MemCopyHostPtr|cl.MemUseHostPtr) != 0 {
		host = t.CL().HostMemory(len(s.want), 0)
		copy(host, s.want)
	}
	var err error
	properties := tensors.PropertyList(tensors.Block(d))
	s.Mem, err = t.CL().NewBufferWithProperties(properties, cl.MemReadWrite|flags, uint64(len(s.want)), host)
	if err != nil && d.Layout == tensor.Pitched { // only the draft says which strides must be accepted
		t.Advise(func() { t.Code("strides that keep elements apart are refused", d.String(), err, cl.Success) })
		return s, false
	}
	harness.Do(err)
	if !t.Check(coversElements(s.Mem, d)) {
		return s, false
	}
	// A driver need not allocate the padding after the last element.
	s.want = s.want[:min(len(s.want), int(cl.Uint(harness.Must(s.Info(cl.MemSize)))))]
	if host == nil {
		harness.Do(s.Write(0, s.want))
	}
	return s, true
}

// command is an ordinary buffer command, applied to part of a tensor and to the bytes that it should hold.
type command struct {
	name  string
	flags cl.MemFlags
	apply func(t *harness.T, s deviceTensor, at int, part []byte)
}

func (c command) String() string { return c.name }

var commands = []command{
	{name: "write", apply: func(t *harness.T, s deviceTensor, at int, part []byte) {
		copy(part, t.Random(len(part)))
		harness.Do(s.Write(at, part))
	}},
	{name: "read", apply: func(t *harness.T, s deviceTensor, at int, part []byte) {
		seen := make([]byte, len(part))
		harness.Do(s.Read(at, seen))
		deviceTensor{d: s.d, want: part}.same(t, "a part of a tensor reads back wrong", seen)
	}},
	{name: "map", apply: func(t *harness.T, s deviceTensor, at int, part []byte) {
		mapping := harness.Must(s.Map(cl.MapRead|cl.MapWrite, at, len(part)))
		deviceTensor{d: s.d, want: part}.same(t, "a mapping of a tensor holds other bytes", mapping.Bytes)
		copy(part, t.Random(len(part)))
		copy(mapping.Bytes, part)
		harness.Do(mapping.Unmap())
	}},
	{name: "fill", apply: func(t *harness.T, s deviceTensor, at int, part []byte) {
		pattern := t.Random(1)
		copy(part, bytes.Repeat(pattern, len(part)))
		harness.Do(s.Fill(pattern, at, len(part)))
	}},
	{name: "copy", apply: func(t *harness.T, s deviceTensor, at int, part []byte) {
		out := t.Buffer(make([]byte, len(part)))
		harness.Do(s.CopyTo(out, at, 0, len(part)))
		deviceTensor{out, s.d, part}.check(t, "a copy out of a tensor holds other bytes")
		copy(part, t.Random(len(part)))
		harness.Do(t.Buffer(part).CopyTo(s.Mem, 0, at, len(part)))
	}},
	{name: "copy_host_ptr", flags: cl.MemCopyHostPtr},
	{name: "use_host_ptr", flags: cl.MemUseHostPtr},
	{name: "alloc_host_ptr", flags: cl.MemAllocHostPtr},
}

type dataCase struct {
	command command
	store   bool // the kernel stores to the tensor; otherwise it loads
	layout  tensor.LayoutType
}

var layoutAxis = harness.Over("layout", func(p *dataCase) *tensor.LayoutType { return &p.layout },
	tensor.BLAS, tensor.Pitched, tensor.ML)

// transfer checks that ordinary buffer commands treat a tensor as plain bytes.
var transfer = harness.Test[dataCase]{
	Name: "tensor_ext/data", Rule: harness.API("Reading, Writing and Copying Buffer Objects"), Needs: needs[dataCase],
	Params: harness.Cross(harness.Over("", func(p *dataCase) *command { return &p.command }, commands...), layoutAxis),
	Run: func(t *harness.T, p dataCase) {
		eachTensor(t, p.layout, p.command.flags, func(s deviceTensor) {
			at := t.Rand().IntN(len(s.want))
			if p.command.apply != nil {
				p.command.apply(t, s, at, s.want[at:][:1+t.Rand().IntN(len(s.want)-at)])
			}
			s.check(t, "wrong bytes in a tensor after a buffer command")
		})
	},
}

//go:embed walk.cl
var walkSource string

// walkTensor runs a kernel that loads or stores every element at the address that the tensor's strides give. It updates
// s.want to match.
func walkTensor(t *harness.T, s deviceTensor, store bool) {
	t.Require(harness.LongIntegers())
	g, size := geometry(s.d), int(s.d.DType.Bits()/8)
	indices := slices.Collect(g.Indices())
	list := deviceTensor{d: s.d, want: t.Random(len(indices) * size)}
	list.Mem = t.Buffer(list.want)
	shape, steps, flag := []uint64{1, 1, 1, 1}, make([]uint64, guaranteedRank), int32(0)
	copy(shape, s.d.Extents())
	copy(steps, g.Steps)
	for n, index := range indices {
		element, item := s.want[int(index)*size:][:size], list.want[n*size:][:size]
		if store {
			copy(element, item)
			flag = 1
		} else {
			copy(item, element)
		}
	}
	harness.Do(t.Kernel(walkSource, "", "walk").Launch(cl.Range{Global: []int{len(indices)}, Local: []int{1}},
		s, list, cl.Value(shape...), cl.Value(steps...), cl.Value(int32(size)), cl.Value(flag)))
	list.check(t, "a kernel does not find the elements where the layout puts them")
}

var walk = harness.Test[dataCase]{
	Name: "tensor_ext/data/kernel", Rule: blasRule, Needs: needs[dataCase],
	Params: harness.Cross(harness.Over("store", func(p *dataCase) *bool { return &p.store }, false, true), layoutAxis),
	Run: func(t *harness.T, p dataCase) {
		eachTensor(t, p.layout, 0, func(s deviceTensor) {
			walkTensor(t, s, p.store)
			s.check(t, "a kernel's stores miss the elements or touch the padding")
		})
	},
}

// descriptorFreed clears the descriptor after the tensor is created. The extension does not say that a driver copies
// it, but every other OpenCL call copies its arguments.
var descriptorFreed = harness.Test[struct{}]{
	Name: "tensor_ext/data/descriptor_freed", Rule: descriptorRule, Needs: needs[struct{}],
	Run: func(t *harness.T, _ struct{}) {
		d := tensor.New(supportedTypes(t, byteSizedTypes...)[0], 4, 8)
		s, descriptor := deviceTensor{d: d, want: t.Random(int(geometry(d).Size))}, tensors.Block(d)
		properties := tensors.PropertyList(descriptor)
		s.Mem = harness.Must(t.CL().NewBufferWithProperties(properties, cl.MemCopyHostPtr, uint64(len(s.want)), s.want))
		clear(descriptor.Links[0].Block.Bytes)
		clear(descriptor.Bytes[:tensor.LayoutPointerAt])
		t.Advise(func() {
			if t.Check(coversElements(s.Mem, d)) {
				s.check(t, "a tensor depends on the caller's descriptor after it is made")
			}
		})
	},
}

// draftCommands checks that the device has all or none of the commands that only the draft defines. The draft gives
// their enumerants no values, so they cannot be called.
var draftCommands = harness.Test[struct{}]{
	Name: "tensor_ext/data/draft_commands", Rule: draft("New API Functions"), Needs: needs[struct{}],
	Run: func(t *harness.T, _ struct{}) {
		all := []cl.Func{"clEnqueueImportFromTensorEXP", "clEnqueueExportToTensorEXP", "clEnqueueCopyTensorEXP"}
		if t.Device().Has("cl_khr_command_buffer") {
			all = append(all, "clCommandImportFromTensorEXP", "clCommandExportToTensorEXP")
		}
		if !slices.ContainsFunc(all, t.Device().Offers) {
			t.Skip("the draft's import, export and copy commands")
		}
		for _, f := range all {
			if t.Device().Offers(f) {
				t.Right(1)
			} else {
				t.Advise(func() {
					t.Check(harness.Check{
						Cause: "only some of the draft's commands are offered",
						Got:   harness.Finding{Seen: "no " + string(f), Acceptable: "all or none"},
					})
				})
			}
		}
	},
}
