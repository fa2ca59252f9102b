package fakedriver

import (
	"slices"
	"strings"

	"clconform/harness/cl"
	"clconform/internal/api"
	"clconform/internal/api/constants"
	"clconform/internal/api/prototype"
)

// This file has the fake driver's answers to the clGet* functions. A prototype is a call with its arguments by name.

const (
	maxGroupSize = 1024
	subGroupSize = 16
	commandTime  = 1000 // in nanoseconds
)

func text(s string) []byte { return append([]byte(s), 0) }

// number is an answer of 8 bytes, or a list of them.
func number(values ...int) []byte { return cl.Bytes(values) }

// word is an answer of 4 bytes.
func word[T cl.Integer](value T) []byte { return cl.Bytes([]uint32{uint32(value)}) }

// nameVersion is a cl_name_version.
func nameVersion(name string, major, minor int) []byte {
	layout := api.StructNamed("cl_name_version")
	entry := make([]byte, layout.Size)
	copy(entry, word(major<<22|minor<<12))
	copy(entry[layout.Offset("name"):], name)
	return entry
}

func namesWithVersion(names []string) (array []byte) {
	for _, name := range names {
		array = append(array, nameVersion(name, 1, 0)...)
	}
	return array
}

// deviceInfo takes names that start with __opencl_c_ for features, and all others for extensions.
func deviceInfo(names []string) map[cl.Param][]byte {
	const floats = int(cl.FPDenorm | cl.FPInfNaN | cl.FPRoundToNearest | cl.FPRoundToZero | cl.FPRoundToInf | cl.FPFMA)
	extensions := []string{
		"cl_khr_byte_addressable_store", "cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics",
		"cl_khr_local_int32_base_atomics", "cl_khr_local_int32_extended_atomics",
	}
	features := []string{"__opencl_c_int64"}
	for _, name := range names {
		if strings.HasPrefix(name, "__opencl_c_") {
			features = append(features, name)
		} else {
			extensions = append(extensions, name)
		}
	}
	ifClaimed := func(name string, value int) int {
		if slices.Contains(names, name) {
			return value
		}
		return 0
	}
	const c = "OpenCL C"
	languages := slices.Concat(nameVersion(c, 1, 0), nameVersion(c, 1, 1), nameVersion(c, 1, 2), nameVersion(c, 3, 0))
	ifImages := func(value int) int { return ifClaimed("__opencl_c_images", value) }
	return map[cl.Param][]byte{
		cl.DeviceName:                  text("Fake device"),
		cl.DeviceVendor:                text("clconform"),
		cl.DriverVersion:               text("1.0"),
		cl.DeviceVersion:               text("OpenCL 3.0 fake"),
		cl.DeviceOpenCLCVersion:        text("OpenCL C 1.2 fake"),
		cl.DeviceProfile:               text("FULL_PROFILE"),
		cl.DeviceType:                  number(int(cl.DeviceTypeCPU)),
		cl.DeviceExtensions:            text(strings.Join(extensions, " ")),
		cl.DeviceExtensionsWithVersion: namesWithVersion(extensions),
		cl.DeviceOpenCLCFeatures:       namesWithVersion(features),
		cl.DeviceOpenCLCAllVersions:    languages,
		cl.DeviceILVersion:             text(""),
		cl.DeviceBuiltInKernels:        text(""),
		cl.DeviceCompilerAvailable:     word(1),
		cl.DeviceLinkerAvailable:       word(1),

		cl.DeviceAddressBits:              word(64),
		cl.DeviceGlobalMemSize:            number(4 * maxAllocation),
		cl.DeviceGlobalMemCacheSize:       number(1 << 20),
		cl.DeviceMaxMemAllocSize:          number(maxAllocation),
		cl.DeviceMemBaseAddrAlign:         word(1024),
		cl.DeviceHostUnifiedMemory:        word(1),
		cl.DeviceLocalMemSize:             number(64 << 10),
		cl.DeviceMaxConstantBufferSize:    number(64 << 10),
		cl.DeviceMaxConstantArgs:          word(8),
		cl.DeviceMaxParameterSize:         number(1024),
		cl.DevicePrintfBufferSize:         number(1 << 20),
		cl.DeviceProfilingTimerResolution: number(1),
		cl.DeviceQueueProperties:          number(int(cl.QueueProfilingEnable | cl.QueueOutOfOrderExecModeEnable)),
		cl.DeviceSVMCapabilities:          number(0),
		cl.DeviceSingleFPConfig:           number(floats),
		cl.DeviceHalfFPConfig:             number(ifClaimed("cl_khr_fp16", floats)),
		cl.DeviceDoubleFPConfig:           number(ifClaimed("cl_khr_fp64", floats)),
		cl.DeviceNativeVectorWidthFloat:   word(1),

		cl.DeviceMaxComputeUnits:            word(2),
		cl.DeviceMaxWorkItemDimensions:      word(3),
		cl.DeviceMaxWorkItemSizes:           number(maxGroupSize, maxGroupSize, maxGroupSize),
		cl.DeviceMaxWorkGroupSize:           number(maxGroupSize),
		cl.DeviceNonUniformWorkGroupSupport: word(1),
		cl.DeviceMaxNumSubGroups:            word(ifClaimed("__opencl_c_subgroups", maxGroupSize/subGroupSize)),

		cl.DeviceImageSupport:              word(ifImages(1)),
		cl.DeviceImage2DMaxWidth:           number(ifImages(16384)),
		cl.DeviceImage2DMaxHeight:          number(ifImages(16384)),
		cl.DeviceImage3DMaxWidth:           number(ifImages(2048)),
		cl.DeviceImage3DMaxHeight:          number(ifImages(2048)),
		cl.DeviceImage3DMaxDepth:           number(ifImages(2048)),
		cl.DeviceImageMaxBufferSize:        number(ifImages(65536)),
		cl.DeviceImageMaxArraySize:         number(ifImages(2048)),
		cl.DeviceMaxSamplers:               word(ifImages(16)),
		cl.DeviceMaxReadImageArgs:          word(ifImages(128)),
		cl.DeviceMaxWriteImageArgs:         word(ifImages(64)),
		cl.DeviceMaxReadWriteImageArgs:     word(ifClaimed("__opencl_c_read_write_images", 64)),
		cl.DeviceImagePitchAlignment:       word(ifImages(1)),
		cl.DeviceImageBaseAddressAlignment: word(ifImages(1)),
	}
}

func (d *Driver) claims(extension string) bool {
	list := strings.TrimSuffix(string(d.Info[cl.DeviceExtensions]), "\x00")
	return slices.Contains(strings.Fields(list), extension)
}

// answer answers a clGet*Info call from a table.
func answer(c *cl.Call, answers map[cl.Param][]byte) {
	value, ok := answers[cl.Param(c.Arg("param_name").Value)]
	if !ok {
		c.Code = cl.InvalidValue
		return
	}
	prototype.Answer(c, value)
}

// answerList answers a call that asks for a list, for the number of its entries, or for both.
func answerList(list, count *cl.Arg, entries []byte) {
	const entrySize = 8
	copy(memoryOf(list), entries)
	copy(memoryOf(count), word(len(entries)/entrySize))
}

// imageFormats has the common channel orders with every channel type that is not packed.
func imageFormats() (list []byte) {
	types := []string{
		"SNORM_INT8", "SNORM_INT16", "UNORM_INT8", "UNORM_INT16", "SIGNED_INT8", "SIGNED_INT16", "SIGNED_INT32",
		"UNSIGNED_INT8", "UNSIGNED_INT16", "UNSIGNED_INT32", "HALF_FLOAT", "FLOAT",
	}
	add := func(order, channelType string) {
		list = slices.Concat(list, word(api.ValueOf("CL_"+order)), word(api.ValueOf("CL_"+channelType)))
	}
	for _, channelType := range types {
		add("R", channelType)
		add("RGBA", channelType)
	}
	add("BGRA", "UNORM_INT8")
	return list
}

// binaryType is right only for a program that has been built or linked.
func binaryType(program *object) int64 {
	link, linked := prototype.As[prototype.LinkProgram](program.madeBy)
	if linked && strings.Contains(string(memoryOf(link.Options)), "-create-library") {
		return api.ValueOf("CL_PROGRAM_BINARY_TYPE_LIBRARY")
	}
	return api.ValueOf("CL_PROGRAM_BINARY_TYPE_EXECUTABLE")
}

// commandType finds CL_COMMAND_FILL_BUFFER for clEnqueueFillBuffer, and so on. It gives 0 for an irregular name.
func commandType(f cl.Func) int64 {
	want := "CLCOMMAND" + strings.TrimPrefix(string(f), "clEnqueue")
	for _, c := range api.Constants() {
		if c.Type == "cl_command_type" && strings.EqualFold(strings.ReplaceAll(c.Name, "_", ""), want) {
			return c.Value
		}
	}
	return 0
}

var queryHandlers = []handler{
	handle(func(_ *Driver, c prototype.GetPlatformIDs) {
		answerList(c.Platforms, c.NumPlatforms, number(int(platformHandle)))
	}),
	handle(func(_ *Driver, c prototype.GetDeviceIDs) {
		answerList(c.Devices, c.NumDevices, number(int(deviceHandle)))
	}),
	handle(func(_ *Driver, c prototype.GetSupportedImageFormats) {
		answerList(c.ImageFormats, c.NumImageFormats, imageFormats())
	}),
	handle(func(_ *Driver, c prototype.GetPlatformInfo) {
		answer(c.Call, map[cl.Param][]byte{
			cl.PlatformName:                text("Fake platform"),
			cl.PlatformVersion:             text("OpenCL 3.0 fake"),
			cl.PlatformExtensions:          text(""),
			cl.PlatformHostTimerResolution: number(1),
		})
	}),
	handle(func(d *Driver, c prototype.GetDeviceInfo) { answer(c.Call, d.Info) }),
	handle(func(d *Driver, c prototype.GetMemObjectInfo) {
		switch o := d.find(c.Memobj); {
		case o == nil:
			c.Code = cl.InvalidMemObject
		case cl.Param(c.ParamName.Value) == cl.MemSize:
			prototype.Answer(c.Call, number(len(o.content)))
		default:
			prototype.Answer(c.Call, number(0))
		}
	}),
	handle(func(_ *Driver, c prototype.GetProgramInfo) {
		if cl.Param(c.ParamName.Value) != cl.ProgramBinaries { // a binary keeps the zeros that the caller gave it
			answer(c.Call, map[cl.Param][]byte{cl.ProgramBinarySizes: number(64), cl.ProgramIL: word(0)})
		}
	}),
	handle(func(_ *Driver, c prototype.GetImageInfo) { prototype.Answer(c.Call, number(0)) }),
	handle(func(d *Driver, c prototype.GetProgramBuildInfo) {
		answer(c.Call, map[cl.Param][]byte{
			cl.ProgramBuildLog: text(""), cl.ProgramBinaryType: word(binaryType(d.find(c.Program))),
		})
	}),
	handle(func(d *Driver, c prototype.GetDeviceAndHostTimer) {
		d.clock += commandTime
		copy(memoryOf(c.DeviceTimestamp), number(d.clock))
		copy(memoryOf(c.HostTimestamp), number(d.clock))
	}),
	handle(func(_ *Driver, c prototype.GetCommandQueueInfo) { prototype.Answer(c.Call, number(0)) }),
	handle(func(_ *Driver, c prototype.GetCommandBufferInfoKHR) { prototype.Answer(c.Call, word(0)) }),
	handle(func(_ *Driver, c prototype.GetMutableCommandInfoKHR) { prototype.Answer(c.Call, number(0)) }),
	handle(func(_ *Driver, c prototype.GetSemaphoreInfoKHR) { prototype.Answer(c.Call, number(0)) }),
	handle(func(_ *Driver, c prototype.GetKernelInfo) {
		answer(c.Call, map[cl.Param][]byte{cl.KernelFunctionName: text("k"), cl.KernelNumArgs: word(0)})
	}),
	handle(func(_ *Driver, c prototype.GetKernelArgInfo) {
		if cl.Param(c.ParamName.Value) == cl.KernelArgTypeQualifier {
			prototype.Answer(c.Call, number(constants.KernelArgTypeRestrict))
		}
	}),
	handle(func(_ *Driver, c prototype.GetKernelWorkGroupInfo) {
		answer(c.Call, map[cl.Param][]byte{
			cl.KernelWorkGroupSize:                  number(maxGroupSize),
			cl.KernelCompileWorkGroupSize:           number(0, 0, 0),
			cl.KernelPrivateMemSize:                 number(0),
			cl.KernelLocalMemSize:                   number(0),
			cl.KernelPreferredWorkGroupSizeMultiple: number(subGroupSize),
		})
	}),
	handle(func(_ *Driver, c prototype.GetKernelSubGroupInfo) {
		product := 1 // of a local size, or just the number of sub-groups
		for _, n := range cl.View[int](memoryOf(c.InputValue)) {
			product *= n
		}
		localSize := number(product*subGroupSize, 1, 1)
		answer(c.Call, map[cl.Param][]byte{
			cl.KernelMaxSubGroupSizeForNDRange: number(subGroupSize),
			cl.KernelSubGroupCountForNDRange:   number((product + subGroupSize - 1) / subGroupSize),
			cl.KernelLocalSizeForSubGroupCount: localSize[:min(len(localSize), int(c.ParamValueSize.Value))],
			cl.KernelMaxNumSubGroups:           number(maxGroupSize / subGroupSize),
			cl.KernelCompileSubGroupSizeIntel:  number(0),
		})
	}),
	handle(func(d *Driver, c prototype.GetEventInfo) {
		answers := map[cl.Param][]byte{cl.EventCommandExecutionStatus: word(cl.Complete)}
		if event := d.find(c.Event); event != nil && event.madeBy.Arg("command_queue") != nil {
			answers[cl.EventCommandQueue] = number(int(event.madeBy.Arg("command_queue").Value))
			answers[cl.EventCommandType] = word(commandType(event.madeBy.Func))
		}
		answer(c.Call, answers)
	}),
	handle(func(d *Driver, c prototype.GetEventProfilingInfo) {
		event := d.find(c.Event)
		if event == nil {
			c.Code = cl.InvalidEvent
			return
		}
		start, end := number(event.start), number(event.start+commandTime)
		answer(c.Call, map[cl.Param][]byte{
			cl.ProfilingCommandQueued: start, cl.ProfilingCommandSubmit: start, cl.ProfilingCommandStart: start,
			cl.ProfilingCommandEnd: end, cl.ProfilingCommandComplete: end,
		})
	}),
}
