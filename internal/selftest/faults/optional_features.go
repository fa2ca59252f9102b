package faults

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
	"clconform/internal/api/prototype"
)

// These injected faults are in optional kinds of memory, and in command-buffers, semaphores, pipes and queues on the
// device. before changes a call's arguments, after changes its results, and rewrite changes kernel source.

// withVersion needs an extension in a version whose prototypes the suite uses.
func withVersion(name string, least ...int) []harness.Need {
	return []harness.Need{{Feature: name + " in a recent version", Met: func(d *cl.Device) bool {
		return slices.Compare(d.ExtensionVersion(name), least) >= 0
	}}}
}

var (
	withUSM             = append(withExtension("cl_intel_unified_shared_memory"), withQueueProperties...)
	withCommandBuffers  = withVersion("cl_khr_command_buffer", 0, 9, 5)
	withMutableDispatch = withVersion("cl_khr_command_buffer_mutable_dispatch", 0, 9, 2)
	withPipes           = withExtension("__opencl_c_pipes")
	withDeviceQueues    = withExtension("__opencl_c_device_enqueue")
	withFineSVM         = []harness.Need{{Feature: "fine-grained SVM", Met: func(d *cl.Device) bool {
		return d.Version >= 200 && d.Int(cl.DeviceSVMCapabilities)&cl.DeviceSVMFineGrainBuffer != 0
	}}}
	withReplaceableDefault = append([]harness.Need{{
		Feature: "a replaceable default queue on the device",
		Met: func(d *cl.Device) bool {
			if d.Version < 300 {
				return d.Version >= 210
			}
			return d.Int(cl.DeviceDeviceEnqueueCapabilities)&constants.DeviceQueueReplaceableDefault != 0
		},
	}}, withDeviceQueues...)
)

// ignoringSecondDefault creates an ordinary queue on the device if the context has been asked for the default before.
func ignoringSecondDefault() injection {
	var latest *cl.Call // the call that created the context that was asked last
	return before(func(x *Injector, c prototype.CreateCommandQueueWithProperties) {
		properties := view[uint64](c.Properties)
		if len(properties) < 2 || properties[0] != uint64(cl.QueueProperties) ||
			cl.QueueFlags(properties[1])&cl.QueueOnDeviceDefault == 0 {
			return
		}
		if x.Origin(c.Context) == latest {
			edit[uint64](c.Properties)[1] &^= uint64(cl.QueueOnDeviceDefault)
		}
		latest = x.Origin(c.Context)
	})
}

// runningOnce lets every submission of a command-buffer but the first succeed without running, unless it has an event.
func runningOnce() injection {
	var latest *cl.Call // the call that created the command-buffer that ran last
	return func(x *Injector, call *cl.Call) {
		if c, ok := prototype.As[prototype.EnqueueCommandBufferKHR](call); ok {
			if x.Origin(c.CommandBuffer) == latest && c.Event.Kind != cl.EventArg {
				return
			}
			latest = x.Origin(c.CommandBuffer)
		}
		x.Do(call)
	}
}

// recordingBackwards records the commands of a command-buffer in reverse order, and without their sync-points.
func recordingBackwards() injection {
	var commands []*cl.Call
	return func(x *Injector, c *cl.Call) {
		switch {
		case c.Func == "clCommandFillBufferKHR" || c.Func == "clCommandCopyBufferKHR":
			*c.Arg("num_sync_points_in_wait_list"), *c.Arg("sync_point_wait_list") = cl.Int(0), cl.Pointer(nil)
			if pattern := c.Arg("pattern"); pattern != nil {
				edit[byte](pattern) // this copies it, for the caller may overwrite its own
			}
			commands = append(commands, c)
			return
		case c.Func == "clFinalizeCommandBufferKHR":
			for _, command := range slices.Backward(commands) {
				x.Do(command)
			}
			commands = nil
		}
		x.Do(c)
	}
}

var optionalFeatures = []Fault{
	{
		Name: "commands/fine-svm-has-another-address-in-kernels", Needs: withFineSVM,
		Inject: after(func(_ *Injector, c prototype.SVMAlloc) {
			if cl.MemFlags(c.Flags.Value)&cl.MemSVMFineGrainBuffer != 0 && c.Result != 0 {
				c.Mapped = cl.Aligned(len(c.Mapped), 128)
			}
		}),
	},
	{
		Name: "commands/svm-pointers-in-exec-info-are-refused", Needs: withFineSVM,
		Inject: changingCode("clSetKernelExecInfo", cl.Success, cl.InvalidOperation),
	},
	{
		Name: "commands/usm-fill-is-one-pattern-short", Needs: withUSM,
		Inject: before(func(_ *Injector, c prototype.EnqueueMemFillINTEL) {
			c.Size.Value = max(c.Size.Value-c.PatternSize.Value, c.PatternSize.Value)
		}),
	},
	{Name: "commands/usm-copy-ignores-its-wait-list", Needs: withUSM, Inject: ignoringWaits("clEnqueueMemcpyINTEL")},
	{
		Name: "commands/blocking-usm-copy-does-not-block", Needs: withUSM,
		Inject: before(func(_ *Injector, c prototype.EnqueueMemcpyINTEL) { c.Blocking.Value = 0 }),
	},
	{
		Name: "commands/device-address-is-one-byte-off", Needs: withVersion("cl_ext_buffer_device_address", 1, 0, 2),
		Inject: changingAnswer("clGetMemObjectInfo", cl.MemDeviceAddressEXT, func(answer []byte) {
			cl.View[uint64](answer)[0]++
		}),
	},
	{
		Name: "commands/immutable-buffer-loses-its-first-byte", Needs: withExtension("cl_ext_immutable_memory_objects"),
		Inject: before(func(_ *Injector, c prototype.CreateBuffer) {
			const copiedAndImmutable = cl.MemImmutableEXT | cl.MemCopyHostPtr
			if cl.MemFlags(c.Flags.Value)&copiedAndImmutable == copiedAndImmutable {
				edit[byte](c.HostPtr)[0]++
			}
		}),
	},
	{Name: "commands/command-buffer-runs-only-once", Needs: withCommandBuffers, Inject: runningOnce()},
	{Name: "commands/recorded-transfers-run-backwards", Needs: withCommandBuffers, Inject: recordingBackwards()},
	{
		Name: "commands/command-buffer-ignores-its-wait-list", Needs: withCommandBuffers,
		Inject: before(func(_ *Injector, c prototype.EnqueueCommandBufferKHR) {
			*c.NumEventsInWaitList, *c.EventWaitList = cl.Int(0), cl.Pointer(nil)
		}),
	},
	{
		Name: "commands/recorded-copy-ignores-its-source-offset", Needs: withCommandBuffers,
		Inject: before(func(_ *Injector, c prototype.CommandCopyBufferKHR) { c.SrcOffset.Value = 0 }),
	},
	{
		Name: "commands/update-of-a-recorded-kernel-is-lost", Needs: withMutableDispatch,
		Inject: dropping("clUpdateMutableCommandsKHR"),
	},
	{
		Name: "commands/semaphore-wait-is-a-marker", Needs: withExtension("cl_khr_semaphore"),
		Inject: func(x *Injector, c *cl.Call) {
			if c.Func == "clEnqueueWaitSemaphoresKHR" {
				x.replace(c, prototype.CommandOf(c).Call("clEnqueueMarkerWithWaitList"))
				return
			}
			x.Do(c)
		},
	},
	{
		Name: "commands/pipe-has-half-its-capacity", Needs: withPipes,
		Inject: before(func(_ *Injector, c prototype.CreatePipe) {
			c.PipeMaxPackets.Value = max(c.PipeMaxPackets.Value/2, 1)
		}),
	},
	{
		Name: "commands/empty-pipe-gives-a-packet", Needs: withPipes,
		// The text is in suites/internal/sequences/pipes.cl.
		Inject: replacing("read_pipe(packets, &packet) == 0", "read_pipe(packets, &packet), 1"),
	},
	{
		Name: "commands/child-of-a-child-is-lost", Needs: withDeviceQueues,
		// The text is in suites/internal/sequences/parents.cl.
		Inject: replacing("^{ multiply_and_enqueue_add(queue, key, to, from); }", "^{ multiply(to, from); }"),
	},
	{
		Name: "commands/default-device-queue-is-not-replaced", Needs: withReplaceableDefault,
		Inject: dropping("clSetDefaultDeviceCommandQueue"),
	},
	{Name: "commands/second-default-device-queue-is-new", Needs: withDeviceQueues, Inject: ignoringSecondDefault()},
}
