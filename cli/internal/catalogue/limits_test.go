package catalogue

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"clconform/harness/cl"
)

// limits is what a device claims and enforces: it refuses any call that exceeds one of them.
type limits struct {
	Claims      map[cl.Param]int // the work-item sizes are apart
	ItemSizes   [3]int
	KernelGroup int  // the most that CL_KERNEL_WORK_GROUP_SIZE says
	NoLongs     bool // it has no 64-bit type
}

// overLimit begins the line that the driver prints when it refuses a call for a limit.
const overLimit = "over the device's limit"

// limited is a driver that enforces limits.
type limited struct {
	limits
	next      cl.Driver
	arguments map[cl.Handle]map[int]argument // of each kernel
	memory    map[cl.Handle]*allocation
}

// argument is what a kernel was given.
type argument struct {
	size   int
	object cl.Handle // if it has the size of one
}

type allocation struct{ size, references int }

func (l limits) decorate(next cl.Driver) cl.Driver {
	if l.Claims == nil {
		return next
	}
	return &limited{l, next, map[cl.Handle]map[int]argument{}, map[cl.Handle]*allocation{}}
}

func (l *limited) Do(c *cl.Call) {
	switch c.Func {
	case "clGetDeviceInfo":
		l.deviceInfo(c)
	case "clGetKernelWorkGroupInfo":
		l.workGroupInfo(c)
	case "clCreateBuffer", "clCreateBufferWithProperties", "clCreateImage", "clCreateImageWithProperties",
		"clCreateImage2D", "clCreateImage3D":
		l.createMemory(c)
	case "clRetainMemObject":
		l.count(c, 1)
	case "clReleaseMemObject":
		l.count(c, -1)
	case "clSVMAlloc":
		if !l.exceeds(cl.DeviceMaxMemAllocSize, int(c.Arg("size").Value)) {
			l.next.Do(c)
		}
	case "clCreateProgramWithSource":
		l.createProgram(c)
	case "clBuildProgram", "clCompileProgram", "clLinkProgram":
		l.build(c)
	case "clCreateKernel":
		l.next.Do(c)
		l.arguments[c.Result] = map[int]argument{}
	case "clSetKernelArg":
		l.setArgument(c)
	case "clEnqueueNDRangeKernel":
		c.Code = l.judgeLaunch(c)
		if c.Code == cl.Success {
			l.next.Do(c)
		}
	default:
		l.next.Do(c)
	}
}

func over(what any, used, limit int) bool {
	if used > limit {
		fmt.Fprintf(os.Stderr, "%s: %v is %d, and the case uses %d\n", overLimit, what, limit, used)
	}
	return used > limit
}

func (l *limited) exceeds(p cl.Param, used int) bool {
	return over(fmt.Sprintf("the claim %#x", int(p)), used, l.Claims[p])
}

// ask makes a query whose answer is one number, and gives 0 if it fails.
func (l *limited) ask(f cl.Func, head ...cl.Arg) int {
	answer := make([]int, 1)
	l.next.Do(&cl.Call{Func: f, Args: append(head, cl.Int(8), cl.Data(answer), cl.Pointer(nil))})
	return answer[0]
}

func (l *limited) deviceInfo(c *cl.Call) {
	l.next.Do(c)
	param, value := cl.Param(c.Arg("param_name").Value), c.Arg("param_value").Block
	if value == nil {
		return
	}
	if claim, changed := l.Claims[param]; changed {
		copy(value.Bytes, cl.Bytes([]int{claim}))
	} else if param == cl.DeviceMaxWorkItemSizes {
		copy(value.Bytes, cl.Bytes(l.ItemSizes[:]))
	}
}

func (l *limited) workGroupInfo(c *cl.Call) {
	l.next.Do(c)
	value := c.Arg("param_value").Block
	if value != nil && c.Code == cl.Success && cl.Param(c.Arg("param_name").Value) == cl.KernelWorkGroupSize {
		size := cl.View[int](value.Bytes)
		size[0] = min(size[0], l.KernelGroup)
	}
}

// createMemory asks the driver for the size of the new object, which works however the object was created.
func (l *limited) createMemory(c *cl.Call) {
	l.next.Do(c)
	if c.Result == 0 {
		return
	}
	object := cl.Object(c.Result)
	size := l.ask("clGetMemObjectInfo", object, cl.Int(cl.MemSize))
	kind := cl.MemKind(l.ask("clGetMemObjectInfo", object, cl.Int(cl.MemType)))
	total := size
	for _, a := range l.memory {
		total += a.size
	}
	overBuffer := l.ask("clGetMemObjectInfo", object, cl.Int(cl.MemAssociatedMemObject)) != 0
	switch {
	case l.imageTooLarge(object, kind):
		c.Code = cl.InvalidImageSize
	case overBuffer:
		return
	case l.exceeds(cl.DeviceMaxMemAllocSize, size):
		c.Code = cl.InvalidBufferSize
	case l.exceeds(cl.DeviceGlobalMemSize, total):
		c.Code = cl.MemObjectAllocationFailure
	default:
		l.memory[c.Result] = &allocation{size, 1}
		return
	}
	l.next.Do(&cl.Call{Func: "clReleaseMemObject", Args: []cl.Arg{object}})
	c.Result = 0
}

// imageLimits has the claim that bounds each side of each kind of image.
var imageLimits = map[cl.MemKind]map[cl.Param]cl.Param{
	cl.MemObjectImage1D:       {cl.ImageWidth: cl.DeviceImage2DMaxWidth},
	cl.MemObjectImage1DBuffer: {cl.ImageWidth: cl.DeviceImageMaxBufferSize},
	cl.MemObjectImage1DArray:  {cl.ImageWidth: cl.DeviceImage2DMaxWidth, cl.ImageArraySize: cl.DeviceImageMaxArraySize},
	cl.MemObjectImage2D:       {cl.ImageWidth: cl.DeviceImage2DMaxWidth, cl.ImageHeight: cl.DeviceImage2DMaxHeight},
	cl.MemObjectImage2DArray: {
		cl.ImageWidth: cl.DeviceImage2DMaxWidth, cl.ImageHeight: cl.DeviceImage2DMaxHeight,
		cl.ImageArraySize: cl.DeviceImageMaxArraySize,
	},
	cl.MemObjectImage3D: {
		cl.ImageWidth: cl.DeviceImage3DMaxWidth, cl.ImageHeight: cl.DeviceImage3DMaxHeight,
		cl.ImageDepth: cl.DeviceImage3DMaxDepth,
	},
}

func (l *limited) imageTooLarge(image cl.Arg, kind cl.MemKind) bool {
	for side, limit := range imageLimits[kind] {
		if l.exceeds(limit, l.ask("clGetImageInfo", image, cl.Int(side))) {
			return true
		}
	}
	return false
}

func (l *limited) count(c *cl.Call, change int) {
	l.next.Do(c)
	handle := cl.Handle(c.Arg("memobj").Value)
	if a := l.memory[handle]; a != nil {
		a.references += change
		if a.references == 0 {
			delete(l.memory, handle)
		}
	}
}

// withoutLongs goes before a source. It turns each name of a 64-bit type into one that does not compile.
var withoutLongs = func() string {
	text := "#undef cl_khr_fp64\n#undef __opencl_c_fp64\n#undef __opencl_c_int64\n#define __EMBEDDED_PROFILE__ 1\n"
	for _, scalar := range []string{"long", "ulong", "double"} {
		for _, width := range []string{"", "2", "3", "4", "8", "16"} {
			name := scalar + width
			text += "#define " + name + " no_64_bit_types\n"
			text += "#define convert_" + name + "(x) no_64_bit_types\n"
		}
	}
	return text + "#line 1\n"
}()

// constantObject matches the definition of an object in constant memory, which may count as an argument of each kernel.
var constantObject = regexp.MustCompile(`(?m)^\s*(__)?constant [^;=*()]+=`)

func (l *limited) createProgram(c *cl.Call) {
	source := strings.TrimSuffix(string(c.Arg("strings").Block.Links[0].Block.Bytes), "\x00")
	objects := slices.DeleteFunc(constantObject.FindAllString(source, -1), func(definition string) bool {
		return strings.Contains(definition, "sampler_t")
	})
	if l.exceeds(cl.DeviceMaxConstantArgs, len(objects)) {
		source = "#error too many constant objects\n"
	}
	if l.NoLongs {
		source = withoutLongs + source
	}
	*c.Arg("strings") = cl.Pointer(cl.Pointers(cl.Link{Block: cl.Text(source)}))
	l.next.Do(c)
}

// build refuses a program of which any kernel is too large, as many compilers do.
func (l *limited) build(c *cl.Call) {
	if options := c.Arg("options").Block; options != nil && c.Func != "clLinkProgram" {
		own := strings.TrimSuffix(string(options.Bytes), "\x00")
		*c.Arg("options") = cl.Pointer(cl.Text("-cl-kernel-arg-info " + own))
	}
	l.next.Do(c)
	if c.Code != cl.Success || c.Func != "clBuildProgram" {
		return
	}
	kernels, count := make([]uint64, 1024), make([]uint32, 1)
	l.next.Do(&cl.Call{
		Func: "clCreateKernelsInProgram",
		Args: []cl.Arg{*c.Arg("program"), cl.Int(len(kernels)), cl.Data(kernels), cl.Data(count)},
	})
	for _, handle := range kernels[:count[0]] {
		kernel := cl.Object(cl.Handle(handle))
		if l.kernelTooLarge(kernel, nil) {
			c.Code = cl.BuildProgramFailure
		}
		l.next.Do(&cl.Call{Func: "clReleaseKernel", Args: []cl.Arg{kernel}})
	}
}

func (l *limited) setArgument(c *cl.Call) {
	l.next.Do(c)
	a, value := argument{size: int(c.Arg("arg_size").Value)}, c.Arg("arg_value").Block
	if value != nil && len(value.Links) == 1 {
		a.object = value.Links[0].Handle
	}
	if arguments := l.arguments[cl.Handle(c.Arg("kernel").Value)]; arguments != nil && c.Code == cl.Success {
		arguments[int(c.Arg("arg_index").Value)] = a
	}
}

// Numbers from the headers that the binding has no use for.
const (
	argAddressQualifier, argAccessQualifier, argTypeName = 0x1196, 0x1197, 0x1198
	addressLocal, addressConstant, addressPrivate        = 0x119c, 0x119d, 0x119e
	accessReadOnly, accessWriteOnly, accessReadWrite     = 0x11a0, 0x11a1, 0x11a2
)

var imageArgumentLimits = map[int]cl.Param{
	accessReadOnly:  cl.DeviceMaxReadImageArgs,
	accessWriteOnly: cl.DeviceMaxWriteImageArgs,
	accessReadWrite: cl.DeviceMaxReadWriteImageArgs,
}

// kernelTooLarge adds up what a kernel takes with the arguments that it has been given so far.
func (l *limited) kernelTooLarge(kernel cl.Arg, arguments map[int]argument) bool {
	const pointerSize = 8
	// Without arguments, this is the kernel's own local memory.
	used := map[cl.Param]int{
		cl.DeviceLocalMemSize: l.ask("clGetKernelWorkGroupInfo", kernel, cl.Object(0), cl.Int(cl.KernelLocalMemSize)),
	}
	for i := range l.ask("clGetKernelInfo", kernel, cl.Int(cl.KernelNumArgs)) {
		typeName := make([]byte, 256)
		l.next.Do(&cl.Call{Func: "clGetKernelArgInfo", Args: []cl.Arg{
			kernel, cl.Int(i), cl.Int(argTypeName), cl.Int(len(typeName)), cl.Data(typeName), cl.Pointer(nil),
		}})
		if strings.HasPrefix(string(typeName), "sampler_t") {
			used[cl.DeviceMaxSamplers]++
		}
		access := l.ask("clGetKernelArgInfo", kernel, cl.Int(i), cl.Int(argAccessQualifier))
		if limit, isImage := imageArgumentLimits[access]; isImage {
			used[limit]++
		}
		size := pointerSize
		switch l.ask("clGetKernelArgInfo", kernel, cl.Int(i), cl.Int(argAddressQualifier)) {
		case addressPrivate:
			size = arguments[i].size
		case addressConstant:
			used[cl.DeviceMaxConstantArgs]++
			if buffer := arguments[i].object; buffer != 0 {
				bytes := l.ask("clGetMemObjectInfo", cl.Object(buffer), cl.Int(cl.MemSize))
				used[cl.DeviceMaxConstantBufferSize] = max(used[cl.DeviceMaxConstantBufferSize], bytes)
			}
		}
		used[cl.DeviceMaxParameterSize] += size
	}
	for p, amount := range used {
		if l.exceeds(p, amount) {
			return true
		}
	}
	return false
}

func (l *limited) judgeLaunch(c *cl.Call) cl.Code {
	if local := c.Arg("local_work_size").Block; local != nil {
		items := 1
		for i, side := range cl.View[int](local.Bytes) {
			items *= side
			if over("a side of a work-group", side, l.ItemSizes[i]) {
				return cl.InvalidWorkItemSize
			}
		}
		if over("a kernel's work-group size", items, l.KernelGroup) {
			return cl.InvalidWorkGroupSize
		}
	}
	if kernel := *c.Arg("kernel"); l.kernelTooLarge(kernel, l.arguments[cl.Handle(kernel.Value)]) {
		return cl.OutOfResources
	}
	return cl.Success
}
