package hostapi

import (
	_ "embed"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api"
	"clconform/internal/api/constants"
)

// This file lists the kinds of object, and makes a valid object of each kind.

// objectKind tells how the objects of a C type are released, and which error an invalid one gets.
type objectKind struct {
	release cl.Func
	invalid cl.Code
}

var objectKinds = map[api.Type]objectKind{
	"cl_device_id":          {"clReleaseDevice", cl.InvalidDevice},
	"cl_context":            {"clReleaseContext", cl.InvalidContext},
	"cl_command_queue":      {"clReleaseCommandQueue", cl.InvalidCommandQueue},
	"cl_mem":                {"clReleaseMemObject", cl.InvalidMemObject},
	"cl_sampler":            {"clReleaseSampler", cl.InvalidSampler},
	"cl_program":            {"clReleaseProgram", cl.InvalidProgram},
	"cl_kernel":             {"clReleaseKernel", cl.InvalidKernel},
	"cl_event":              {"clReleaseEvent", cl.InvalidEvent},
	"cl_command_buffer_khr": {"clReleaseCommandBufferKHR", constants.InvalidCommandBufferKHR},
	"cl_semaphore_khr":      {"clReleaseSemaphoreKHR", cl.InvalidSemaphoreKHR},
}

// The fixture's buffers, images and SVM allocations all have bufferSize bytes.
const (
	bufferSize = 256
	imageSide  = 8
)

// hostBytes is host memory with spare room behind it, in case a driver accepts an invalid call and overruns it.
func hostBytes(size int) cl.Arg { return cl.Data(make([]byte, size, size+4*bufferSize)) }

func (s fixture) buffer() cl.Arg { return s.bufferWith(cl.MemReadWrite) }

func (s fixture) bufferWith(flags cl.MemFlags) cl.Arg {
	return s.create("clCreateBuffer", args{
		"flags": cl.Int(flags | cl.MemCopyHostPtr), "size": cl.Int(bufferSize), "host_ptr": hostBytes(bufferSize),
	})
}

func regionOf(parent cl.Arg, origin, size int) args {
	return args{
		"buffer":             parent,
		"buffer_create_type": cl.Int(cl.BufferCreateTypeRegion),
		"buffer_create_info": cl.Pointer(cl.Region(origin, size)),
	}
}

// rgba8 is a format that every device with images supports, for reading and for writing.
var rgba8 = cl.Format{Order: constants.Rgba, Type: constants.UnsignedInt8}

func squareImage() *cl.ImageDesc {
	return &cl.ImageDesc{Kind: cl.MemObjectImage2D, Width: imageSide, Height: imageSide}
}

func imageOf(format cl.Format, desc *cl.ImageDesc) args {
	return args{"image_format": cl.Pointer(format.Block()), "image_desc": cl.Pointer(desc.Block())}
}

func (s fixture) image() cl.Arg { return s.imageWith(cl.MemReadWrite) }

func (s fixture) imageWith(flags cl.MemFlags) cl.Arg {
	s.t.Require(harness.Images())
	content := args{"flags": cl.Int(flags | cl.MemCopyHostPtr), "host_ptr": hostBytes(bufferSize)}
	return s.create("clCreateImage", imageOf(rgba8, squareImage()).and(content))
}

func (s fixture) sampler() cl.Arg {
	s.t.Require(harness.Images())
	return cl.Object(harness.Must(s.NewSampler(false, cl.AddressNone, cl.FilterNearest)).Handle)
}

// svm is a coarse-grained allocation.
func (s fixture) svm() []byte { return harness.Must(s.NewSVM(bufferSize)).Bytes }

// completeEvent is a user event that is already complete, so that waiting for it cannot hang.
func (s fixture) completeEvent() cl.Handle {
	e := harness.Must(s.NewUserEvent())
	harness.Do(e.Set(cl.Complete))
	return e.Handle
}

func (s fixture) failedEvent() cl.Handle {
	e := harness.Must(s.NewUserEvent())
	harness.Do(e.Set(-1))
	return e.Handle
}

// commandEvent is the event of a finished command in a queue with profiling.
func (s fixture) commandEvent() cl.Arg {
	write := args{"buffer": s.buffer(), "size": cl.Int(4), "ptr": hostBytes(4), "event": wantEvent}
	e := s.call("clEnqueueWriteBuffer", write).event
	harness.Do(s.Finish())
	return cl.Object(e.Handle)
}

// foreignDevice is a valid device that is not in the fixture's context.
func (s fixture) foreignDevice() cl.Handle {
	s.t.Require(harness.Peer())
	return s.Device.Peer().Handle
}

// emptyKernel is the cheapest source that a driver can build. Its kernel is called k.
const emptyKernel = "kernel void k(void) {}"

// The next four functions make a program that the caller may change, whatever the build mode of the run.

func (s fixture) source(source string) *cl.Program {
	s.t.Require(harness.Compiler())
	return harness.Must(s.Source(source))
}

func (s fixture) built(source, options string) *cl.Program {
	program := s.source(source)
	harness.Do(program.Build(options))
	return program
}

func (s fixture) compiled(source string) *cl.Program {
	program := s.source(source)
	harness.Do(program.Compile(""))
	return program
}

func (s fixture) reloaded(original *cl.Program) *cl.Program {
	return harness.Must(s.Binary(harness.Must(original.Binary()), nil))
}

// kernelSource has all the kernels that the tables of core functions use, so that they share one build.
//
//go:embed kernels.cl
var kernelSource string

// sharedProgram is the [harness.Case.Program] of the cases that use kernelSource.
const sharedProgram = "api/kernels"

func (s fixture) program() *cl.Program {
	return harness.Must(s.t.ProgramIn(s.Context, kernelSource, harness.DefineIf(s.Device.Images, "IMAGES")))
}

// kernel makes a kernel of kernels.cl, and sets its first arguments.
func (s fixture) kernel(name string, values ...cl.KernelArg) *cl.Kernel {
	kernel := harness.Must(s.program().Kernel(name))
	for i, value := range values {
		harness.Do(kernel.SetArg(i, value))
	}
	return kernel
}

// readyKernel is the kernel "store" with all its arguments set. It may run with up to bufferSize/4 work-items.
func (s fixture) readyKernel() cl.Arg {
	buffer := harness.Must(s.NewBuffer(cl.MemReadWrite, bufferSize, nil))
	return cl.Object(s.kernel("store", buffer, cl.Value[uint32](1)).Handle)
}
