package faults

import "clconform/harness/cl"

// Each type here is the prototype of the OpenCL function that it is named after: the call, and then all its parameters,
// in the order and with the names of CL/cl.h. [as] fills it in. To change a new function, add its prototype.

// Devices and events.
type (
	clGetDeviceInfo struct {
		*cl.Call
		Device, ParamName, ParamValueSize, ParamValue, ParamValueSizeRet *cl.Arg
	}
	clGetEventProfilingInfo struct {
		*cl.Call
		Event, ParamName, ParamValueSize, ParamValue, ParamValueSizeRet *cl.Arg
	}
	clGetEventInfo struct {
		*cl.Call
		Event, ParamName, ParamValueSize, ParamValue, ParamValueSizeRet *cl.Arg
	}
	clSetEventCallback struct {
		*cl.Call
		Event, CommandExecCallbackType, PfnNotify, UserData *cl.Arg
	}
	clSetUserEventStatus struct {
		*cl.Call
		Event, ExecutionStatus *cl.Arg
	}
	clCreateCommandQueueWithProperties struct {
		*cl.Call
		Context, Device, Properties, ErrcodeRet *cl.Arg
	}
	clFinish struct {
		*cl.Call
		CommandQueue *cl.Arg
	}
)

// Buffers.
type (
	clCreateBuffer struct {
		*cl.Call
		Context, Flags, Size, HostPtr, ErrcodeRet *cl.Arg
	}
	clSetMemObjectDestructorCallback struct {
		*cl.Call
		Memobj, PfnNotify, UserData *cl.Arg
	}
	clReleaseMemObject struct {
		*cl.Call
		Memobj *cl.Arg
	}
	clEnqueueMigrateMemObjects struct {
		*cl.Call
		CommandQueue, NumMemObjects, MemObjects, Flags *cl.Arg
		NumEventsInWaitList, EventWaitList, Event      *cl.Arg
	}
	clCreateBufferWithProperties struct {
		*cl.Call
		Context, Properties, Flags, Size, HostPtr, ErrcodeRet *cl.Arg
	}
	clCreateSubBuffer struct {
		*cl.Call
		Buffer, Flags, BufferCreateType, BufferCreateInfo, ErrcodeRet *cl.Arg
	}
	clGetMemObjectInfo struct {
		*cl.Call
		Memobj, ParamName, ParamValueSize, ParamValue, ParamValueSizeRet *cl.Arg
	}
	clEnqueueReadBuffer struct {
		*cl.Call
		CommandQueue, Buffer, BlockingRead, Offset, Size, Ptr *cl.Arg
		NumEventsInWaitList, EventWaitList, Event             *cl.Arg
	}
	clEnqueueWriteBuffer struct {
		*cl.Call
		CommandQueue, Buffer, BlockingWrite, Offset, Size, Ptr *cl.Arg
		NumEventsInWaitList, EventWaitList, Event              *cl.Arg
	}
	clEnqueueFillBuffer struct {
		*cl.Call
		CommandQueue, Buffer, Pattern, PatternSize, Offset, Size *cl.Arg
		NumEventsInWaitList, EventWaitList, Event                *cl.Arg
	}
	clEnqueueCopyBuffer struct {
		*cl.Call
		CommandQueue, SrcBuffer, DstBuffer, SrcOffset, DstOffset, Size *cl.Arg
		NumEventsInWaitList, EventWaitList, Event                      *cl.Arg
	}
	clEnqueueMapBuffer struct {
		*cl.Call
		CommandQueue, Buffer, BlockingMap, MapFlags, Offset, Size *cl.Arg
		NumEventsInWaitList, EventWaitList, Event, ErrcodeRet     *cl.Arg
	}
)

// Images and samplers.
type (
	clCreateImage struct {
		*cl.Call
		Context, Flags, ImageFormat, ImageDesc, HostPtr, ErrcodeRet *cl.Arg
	}
	clGetImageInfo struct {
		*cl.Call
		Image, ParamName, ParamValueSize, ParamValue, ParamValueSizeRet *cl.Arg
	}
	clGetSupportedImageFormats struct {
		*cl.Call
		Context, Flags, ImageType, NumEntries, ImageFormats, NumImageFormats *cl.Arg
	}
	clEnqueueReadImage struct {
		*cl.Call
		CommandQueue, Image, BlockingRead, Origin, Region, RowPitch, SlicePitch, Ptr *cl.Arg
		NumEventsInWaitList, EventWaitList, Event                                    *cl.Arg
	}
	clEnqueueWriteImage struct {
		*cl.Call
		CommandQueue, Image, BlockingWrite, Origin, Region, InputRowPitch, InputSlicePitch, Ptr *cl.Arg
		NumEventsInWaitList, EventWaitList, Event                                               *cl.Arg
	}
	clEnqueueFillImage struct {
		*cl.Call
		CommandQueue, Image, FillColor, Origin, Region *cl.Arg
		NumEventsInWaitList, EventWaitList, Event      *cl.Arg
	}
	clEnqueueCopyImage struct {
		*cl.Call
		CommandQueue, SrcImage, DstImage, SrcOrigin, DstOrigin, Region *cl.Arg
		NumEventsInWaitList, EventWaitList, Event                      *cl.Arg
	}
	clEnqueueCopyBufferToImage struct {
		*cl.Call
		CommandQueue, SrcBuffer, DstImage, SrcOffset, DstOrigin, Region *cl.Arg
		NumEventsInWaitList, EventWaitList, Event                       *cl.Arg
	}
	clEnqueueMapImage struct {
		*cl.Call
		CommandQueue, Image, BlockingMap, MapFlags, Origin, Region, ImageRowPitch, ImageSlicePitch *cl.Arg
		NumEventsInWaitList, EventWaitList, Event, ErrcodeRet                                      *cl.Arg
	}
	clCreateSampler struct {
		*cl.Call
		Context, NormalizedCoords, AddressingMode, FilterMode, ErrcodeRet *cl.Arg
	}
	clCreateSamplerWithProperties struct {
		*cl.Call
		Context, SamplerProperties, ErrcodeRet *cl.Arg
	}
)

// Programs and kernels.
type (
	clCreateProgramWithSource struct {
		*cl.Call
		Context, Count, Strings, Lengths, ErrcodeRet *cl.Arg
	}
	clBuildProgram struct {
		*cl.Call
		Program, NumDevices, DeviceList, Options, PfnNotify, UserData *cl.Arg
	}
	clCompileProgram struct {
		*cl.Call
		Program, NumDevices, DeviceList, Options, NumInputHeaders, InputHeaders, HeaderIncludeNames *cl.Arg
		PfnNotify, UserData                                                                         *cl.Arg
	}
	clCreateProgramWithBinary struct {
		*cl.Call
		Context, NumDevices, DeviceList, Lengths, Binaries, BinaryStatus, ErrcodeRet *cl.Arg
	}
	clCreateProgramWithIL struct {
		*cl.Call
		Context, IL, Length, ErrcodeRet *cl.Arg
	}
	clSetProgramSpecializationConstant struct {
		*cl.Call
		Program, SpecID, SpecSize, SpecValue *cl.Arg
	}
	clGetProgramBuildInfo struct {
		*cl.Call
		Program, Device, ParamName, ParamValueSize, ParamValue, ParamValueSizeRet *cl.Arg
	}
	clCreateKernel struct {
		*cl.Call
		Program, KernelName, ErrcodeRet *cl.Arg
	}
	clSetKernelArg struct {
		*cl.Call
		Kernel, ArgIndex, ArgSize, ArgValue *cl.Arg
	}
	clGetKernelWorkGroupInfo struct {
		*cl.Call
		Kernel, Device, ParamName, ParamValueSize, ParamValue, ParamValueSizeRet *cl.Arg
	}
	clGetKernelSubGroupInfo struct {
		*cl.Call
		Kernel, Device, ParamName, InputValueSize, InputValue, ParamValueSize, ParamValue *cl.Arg
		ParamValueSizeRet                                                                 *cl.Arg
	}
	clEnqueueNDRangeKernel struct {
		*cl.Call
		CommandQueue, Kernel, WorkDim, GlobalWorkOffset, GlobalWorkSize, LocalWorkSize *cl.Arg
		NumEventsInWaitList, EventWaitList, Event                                      *cl.Arg
	}
)

// This one is from cl_exp_defined_builtin_kernels.
type clCreateProgramWithDefinedBuiltInKernelsEXP struct {
	*cl.Call
	Context, NumDevices, DeviceList, NumKernels, KernelIDs, KernelNames, KernelAttributes *cl.Arg
	DeviceErrcodeRet, ErrcodeRet                                                          *cl.Arg
}
