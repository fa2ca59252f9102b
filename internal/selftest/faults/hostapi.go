package faults

import (
	"bytes"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
	"clconform/internal/api/prototype"
)

// answering changes the answer to one query, if the call succeeds and has memory for it.
func answering(f cl.Func, p cl.Param, change func(answer []byte)) injection {
	return func(x *Injector, c *cl.Call) {
		x.Do(c)
		if isQuery(c, f, p) && c.Code == cl.Success && !isNull(c.Arg("param_value")) {
			change(c.Arg("param_value").Block.Bytes)
		}
	}
}

func isQuery(c *cl.Call, f cl.Func, p cl.Param) bool {
	return c.Func == f && *c.Arg("param_name") == cl.Int(p)
}

// asking answers one query in place of another.
func asking(f cl.Func, meant, instead cl.Param) injection {
	return func(x *Injector, c *cl.Call) {
		if isQuery(c, f, meant) {
			*c.Arg("param_name") = cl.Int(instead)
		}
		x.Do(c)
	}
}

// refusing makes the calls to a function fail if they match.
func refusing[P prototype.Prototype](code cl.Code, matches func(P) bool) injection {
	return func(x *Injector, call *cl.Call) {
		if c, ok := prototype.As[P](call); ok && matches(c) {
			call.Code = code
			return
		}
		x.Do(call)
	}
}

func needingBits(feature string, p cl.Param, bits int) []harness.Need {
	return []harness.Need{{Feature: feature, Met: func(d *cl.Device) bool { return d.Int(p)&bits != 0 }}}
}

var (
	withCoarseSVM     = needingBits("coarse-grained SVM", cl.DeviceSVMCapabilities, cl.DeviceSVMCoarseGrainBuffer)
	withNativeKernels = needingBits("native kernels", cl.DeviceExecutionCapabilities, constants.ExecNativeKernel)
	withSubDevices    = []harness.Need{{Feature: "partitioning equally", Met: func(d *cl.Device) bool {
		return slices.Contains(d.Sizes(cl.DevicePartitionProperties), constants.DevicePartitionEqually)
	}}}
	withTimers = []harness.Need{harness.OpenCL(210), {Feature: "a host timer", Met: func(d *cl.Device) bool {
		resolution, _ := d.PlatformInfo(cl.PlatformHostTimerResolution)
		return cl.Uint(resolution) != 0
	}}}
)

// hostAPI has faults for each group of the api suite.
var hostAPI = slices.Concat(callFaults, queryFaults, flagFaults, sizeFaults, useFaults, hostAPIVariations)

var callFaults = []Fault{
	{
		Name:   "api/null-kernel-has-another-code",
		Inject: changingCode("clGetKernelInfo", cl.InvalidKernel, cl.InvalidValue),
	},
	{
		Name: "api/context-ignores-unknown-properties",
		Inject: before(func(_ *Injector, c prototype.CreateContext) {
			if list := view[int](c.Properties); len(list) > 3 && list[2] != constants.ContextInteropUserSync {
				edit[int](c.Properties)[2] = 0
			}
		}),
	},
	{
		Name: "api/sampler-needs-errcode-ret", Needs: []harness.Need{harness.Images()},
		Inject: refusing(cl.Success, func(c prototype.CreateSampler) bool { return c.ErrcodeRet.Kind != cl.StatusArg }),
	},
	{
		Name: "api/task-ignores-its-wait-list",
		Inject: before(func(_ *Injector, c prototype.EnqueueTask) {
			*c.NumEventsInWaitList, *c.EventWaitList = cl.Int(0), cl.Pointer(nil)
		}),
	},
	{
		Name: "api/svm-of-no-bytes-is-allocated", Needs: withCoarseSVM,
		Inject: before(func(_ *Injector, c prototype.SVMAlloc) { c.Size.Value = max(c.Size.Value, 1) }),
	},
	{
		Name: "api/null-constant-is-accepted", Needs: withSpecConstants,
		Inject: refusing(cl.Success, func(c prototype.SetProgramSpecializationConstant) bool {
			return isNull(c.SpecValue)
		}),
	},
}

var queryFaults = []Fault{
	{
		Name: "api/program-il-has-a-wrong-byte", Needs: withSPIRV,
		Inject: answering("clGetProgramInfo", cl.ProgramIL, func(il []byte) { il[0] ^= 1 }),
	},
	{
		Name:   "api/vendor-id-has-8-bytes",
		Inject: asking("clGetDeviceInfo", cl.DeviceVendorID, cl.DeviceGlobalMemCacheSize),
	},
	{
		Name: "api/numeric-version-disagrees", Needs: []harness.Need{harness.OpenCL(300)},
		Inject: func(x *Injector, c *cl.Call) {
			x.Do(c)
			if isQuery(c, "clGetDeviceInfo", cl.DeviceNumericVersion) {
				prototype.Answer(c, cl.Bytes([]uint32{2 << 22}))
			}
		},
	},
	{
		Name: "api/extension-is-listed-twice", Needs: []harness.Need{harness.OpenCL(300)},
		Inject: answering("clGetDeviceInfo", cl.DeviceExtensionsWithVersion, func(list []byte) {
			const entry = 68
			copy(list, list[entry:2*entry])
		}),
	},
	{
		Name: "api/kernel-name-has-no-terminator",
		Inject: answering("clGetKernelInfo", cl.KernelFunctionName, func(name []byte) {
			copy(name, bytes.ReplaceAll(name, []byte{0}, []byte{'_'}))
		}),
	},
	{
		Name: "api/short-memory-for-a-queue-query-is-accepted",
		Inject: after(func(_ *Injector, c prototype.GetCommandQueueInfo) {
			if c.Code == cl.InvalidValue && *c.ParamName == cl.Int(cl.QueueContext) {
				c.Code = cl.Success
			}
		}),
	},
	{
		Name: "api/private-memory-size-is-left-unwritten",
		Inject: before(func(_ *Injector, c prototype.GetKernelWorkGroupInfo) {
			if *c.ParamName == cl.Int(cl.KernelPrivateMemSize) && c.ParamValueSize.Value >= 8 {
				*c.ParamValue = cl.Pointer(nil)
			}
		}),
	},
	{Name: "api/sub-buffer-has-no-offset", Inject: answering("clGetMemObjectInfo", cl.MemOffset, func(b []byte) {
		clear(b)
	})},
	{
		Name:   "api/build-options-are-the-log",
		Inject: asking("clGetProgramBuildInfo", cl.ProgramBuildOptions, cl.ProgramBuildLog),
	},
	{
		Name: "api/restrict-is-not-reported",
		Inject: answering("clGetKernelArgInfo", cl.KernelArgTypeQualifier, func(qualifiers []byte) {
			qualifiers[0] &^= constants.KernelArgTypeRestrict
		}),
	},
	{
		Name: "api/sub-device-has-no-parent", Needs: withSubDevices,
		Inject: func(x *Injector, c *cl.Call) {
			x.Do(c)
			if isQuery(c, "clGetDeviceInfo", cl.DeviceParentDevice) {
				prototype.Answer(c, make([]byte, 8))
			}
		},
	},
}

var flagFaults = []Fault{
	{
		Name: "api/no-default-device",
		Inject: refusing(cl.DeviceNotFound, func(c prototype.GetDeviceIDs) bool {
			return *c.DeviceType == cl.Int(cl.DeviceTypeDefault)
		}),
	},
	{
		Name: "api/read-only-buffer-cannot-be-hidden-from-the-host",
		Inject: refusing(cl.InvalidValue, func(c prototype.CreateBuffer) bool {
			return *c.Flags == cl.Int(cl.MemReadOnly|cl.MemHostNoAccess|cl.MemAllocHostPtr)
		}),
	},
	{
		Name: "api/sub-buffer-drops-its-host-access",
		Inject: before(func(_ *Injector, c prototype.CreateSubBuffer) {
			c.Flags.Value &^= uint64(cl.MemHostWriteOnly)
		}),
	},
	{
		Name: "api/two-host-accesses-are-accepted",
		Inject: before(func(_ *Injector, c prototype.CreateBuffer) {
			if *c.Flags == cl.Int(cl.MemHostReadOnly|cl.MemHostNoAccess) {
				*c.Flags = cl.Int(cl.MemHostNoAccess)
			}
		}),
	},
}

// largeTransfer is the size from which the faults below take their other path.
const largeTransfer = 1 << 20

var sizeFaults = []Fault{
	{
		Name: "api/large-copy-loses-its-last-page",
		Inject: before(func(_ *Injector, c prototype.EnqueueCopyBuffer) {
			if c.Size.Value >= largeTransfer {
				c.Size.Value -= c.Size.Value % 4096
			}
		}),
	},
	{
		Name: "api/large-map-ignores-its-offset",
		Inject: before(func(_ *Injector, c prototype.EnqueueMapBuffer) {
			if c.Size.Value >= largeTransfer {
				c.Offset.Value = 0
			}
		}),
	},
	{
		Name: "api/empty-launch-runs-one-work-item", Needs: []harness.Need{harness.OpenCL(210)},
		Inject: before(func(_ *Injector, c prototype.EnqueueNDRangeKernel) {
			if i := slices.Index(view[int](c.GlobalWorkSize), 0); i >= 0 {
				edit[int](c.GlobalWorkSize)[i] = 1
			}
		}),
	},
}

var useFaults = []Fault{
	{
		Name: "api/null-argument-keeps-the-old-buffer",
		Inject: refusing(cl.Success, func(c prototype.SetKernelArg) bool {
			return *c.ArgSize == cl.Int(8) && isNull(c.ArgValue)
		}),
	},
	{
		Name: "api/native-kernel-does-not-run", Needs: withNativeKernels,
		Inject: refusing(cl.Success, func(c prototype.EnqueueNativeKernel) bool { return c.Event.Kind != cl.EventArg }),
	},
	{
		Name: "api/old-barrier-does-nothing", Needs: []harness.Need{outOfOrderQueues},
		Inject: dropping("clEnqueueBarrier"),
	},
	{
		Name: "api/device-timer-counts-microseconds", Needs: withTimers,
		Inject: after(func(_ *Injector, c prototype.GetDeviceAndHostTimer) {
			if !isNull(c.DeviceTimestamp) {
				view[uint64](c.DeviceTimestamp)[0] /= 1000
			}
		}),
	},
	{
		Name: "api/context-has-only-its-first-device", Needs: withSubDevices,
		Inject: before(func(_ *Injector, c prototype.CreateContext) {
			c.NumDevices.Value = min(c.NumDevices.Value, 1)
		}),
	},
	{
		Name: "api/compiler-calls-back-twice",
		Inject: before(func(x *Injector, c prototype.CompileProgram) {
			if c.PfnNotify.Kind == cl.CallbackArg {
				x.Do(prototype.Copy(c.Call, func(prototype.CompileProgram) {}))
			}
		}),
	},
	{
		Name: "api/mad-enable-is-unknown",
		Inject: refusing(cl.InvalidBuildOptions, func(c prototype.BuildProgram) bool {
			return strings.Contains(text(c.Options), "-cl-mad-enable")
		}),
	},
	{
		Name: "api/svm-free-callback-misses-a-pointer", Needs: withCoarseSVM,
		Inject: before(func(_ *Injector, c prototype.EnqueueSVMFree) {
			if c.NumSVMPointers.Value > 1 {
				c.NumSVMPointers.Value--
			}
		}),
	},
	{
		Name: "api/threads-lose-a-launch",
		Inject: func(x *Injector, c *cl.Call) {
			if c.Threads != nil && slices.ContainsFunc(c.Threads[0], isKernelLaunch) {
				c.Args[0].Value-- // the number of repeats
			}
			x.Do(c)
		},
	},
}

func isKernelLaunch(c *cl.Call) bool { return c.Func == "clEnqueueNDRangeKernel" }

// hostAPIVariations are what a correct driver may do.
var hostAPIVariations = []Fault{
	{
		Name: "api/driver-holds-its-own-references", Legal: true,
		Inject: answering("clGetMemObjectInfo", cl.MemReferenceCount, func(count []byte) { count[0] += 2 }),
	},
	{
		Name: "api/default-access-is-reported", Legal: true,
		Inject: answering("clGetMemObjectInfo", cl.MemObjectFlags, func(flags []byte) {
			if cl.MemFlags(flags[0])&(cl.MemReadOnly|cl.MemWriteOnly) == 0 {
				flags[0] |= byte(cl.MemReadWrite)
			}
		}),
	},
}
