package faults

import (
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
	"clconform/internal/api/prototype"
)

// This file has the faults in the extensions and optional features that the suite api checks.

func claiming(extension string, faults ...Fault) []Fault {
	return needing(faults, harness.Extension(extension))
}

// misanswering flips the lowest bit in the answer to one query.
func misanswering(f cl.Func, p cl.Param) injection {
	return answering(f, p, func(answer []byte) { answer[0] ^= 1 })
}

// cancellingCopies holds back a copy of USM that does not block and has no event, until the next call. It drops the
// copy if that call is a blocking free.
func cancellingCopies() injection {
	var held *cl.Call
	return func(x *Injector, call *cl.Call) {
		if held != nil && call.Func != "clMemBlockingFreeINTEL" {
			x.Do(held)
		}
		held = nil
		c, isCopy := prototype.As[prototype.EnqueueMemcpyINTEL](call)
		if isCopy && c.Blocking.Value == 0 && c.Event.Kind != cl.EventArg && c.NumEventsInWaitList.Value == 0 {
			held = call
			return
		}
		x.Do(call)
	}
}

// storingMessagesLast moves the store of a message in suites/api/extension_atomics.cl to the end of its kernel. The
// work-item that delivers the messages then misses its own, in whatever order the others run.
func storingMessagesLast(source string) string {
	const (
		store    = "messages[rank] = (uint2)(get_global_id(0), in[get_global_id(0)]);"
		delivery = "messages[i].y;\n\t\t}\n\t}"
	)
	return strings.NewReplacer(store, "", delivery, delivery+store).Replace(source)
}

var extensions = slices.Concat(
	claiming("cl_khr_command_buffer_mutable_dispatch",
		Fault{
			Name:   "api/command-buffer-is-finalized-twice",
			Inject: changingCode("clFinalizeCommandBufferKHR", cl.InvalidOperation, cl.Success),
		},
		Fault{
			Name:   "api/command-buffer-has-the-wrong-state",
			Inject: misanswering("clGetCommandBufferInfoKHR", constants.CommandBufferStateKHR),
		},
		Fault{
			Name:   "api/recorded-launch-has-the-wrong-size",
			Inject: misanswering("clGetMutableCommandInfoKHR", constants.MutableDispatchGlobalWorkSizeKHR),
		},
	),
	claiming("cl_khr_command_buffer", Fault{
		Name:   "api/recorded-copy-ignores-its-source-offset",
		Inject: before(func(_ *Injector, c prototype.CommandCopyBufferKHR) { c.SrcOffset.Value = 0 }),
	}),
	claiming("cl_khr_semaphore", Fault{
		Name:   "api/semaphore-has-the-wrong-payload",
		Inject: misanswering("clGetSemaphoreInfoKHR", constants.SemaphorePayloadKHR),
	}),
	claiming("cl_intel_unified_shared_memory",
		Fault{
			Name:   "api/usm-has-the-wrong-size",
			Inject: misanswering("clGetMemAllocInfoINTEL", constants.MemAllocSizeIntel),
		},
		Fault{
			Name:   "api/usm-copy-may-overlap",
			Inject: changingCode("clEnqueueMemcpyINTEL", cl.MemCopyOverlap, cl.Success),
		},
		Fault{Name: "api/blocking-free-cancels-a-copy", Inject: cancellingCopies()},
	),
	claiming("cl_arm_shared_virtual_memory", Fault{
		Name:   "api/arm-svm-fill-is-short",
		Inject: before(func(_ *Injector, c prototype.EnqueueSVMMemFillARM) { c.Size.Value = c.PatternSize.Value }),
	}),
	claiming("cl_ext_buffer_device_address", Fault{
		Name:   "api/any-buffer-has-a-device-address",
		Inject: changingCode("clGetMemObjectInfo", cl.InvalidOperation, cl.Success),
	}),
	claiming("cl_ext_immutable_memory_objects", Fault{
		Name:   "api/immutable-buffer-is-filled",
		Inject: changingCode("clEnqueueFillBuffer", cl.InvalidOperation, cl.Success),
	}),
	claiming("cl_intel_device_partition_by_names", Fault{
		Name: "api/partition-takes-any-name",
		Inject: before(func(_ *Injector, c prototype.CreateSubDevices) {
			if c.Properties.Block == nil {
				return
			}
			if cl.View[int](c.Properties.Block.Bytes)[0] == constants.DevicePartitionByNamesEXT {
				*c.Properties = cl.Data([]int{constants.DevicePartitionByNamesEXT, 0, -1, 0})
			}
		}),
	}),
	claiming("cl_intel_exec_by_local_thread", Fault{
		Name: "api/local-thread-queue-is-refused",
		Inject: before(func(_ *Injector, c prototype.CreateCommandQueue) {
			if cl.QueueFlags(c.Properties.Value) == cl.QueueThreadLocalExecEnableIntel {
				c.Properties.Value <<= 1
			}
		}),
	}),
	claiming("cl_khr_spirv_linkonce_odr", Fault{
		Name: "api/link-once-function-is-exported",
		Inject: before(func(_ *Injector, c prototype.CreateProgramWithIL) {
			if c.IL.Block == nil {
				return
			}
			// The linkage type follows the name. Type 2 is LinkOnceODR, and type 0 is Export.
			module := strings.ReplaceAll(string(c.IL.Block.Bytes), "triple\x00\x00\x02", "triple\x00\x00\x00")
			*c.IL = cl.Data([]byte(module))
		}),
		BreaksBuild: true,
	}),
	claiming("__opencl_c_atomic_order_seq_cst",
		Fault{Name: "api/explicit-atomic-xor-is-or", Inject: replacing("(atomic_fetch_xor,", "(atomic_fetch_or,")},
		Fault{Name: "api/message-follows-its-release", Inject: rewrite(storingMessagesLast)},
	),
	claiming("cl_ext_float_atomics", Fault{
		Name:   "api/float-atomic-sub-adds",
		Inject: replacing("add_explicit, atomic_fetch_sub_explicit", "add_explicit, atomic_fetch_add_explicit"),
	}),
	claiming("__opencl_c_program_scope_global_variables", Fault{
		Name: "api/static-variable-is-private", Inject: replacing("static global uint calls", "uint calls"),
	}),
	claiming("cl_khr_kernel_clock", Fault{
		Name: "api/clock-swaps-its-halves", Inject: replacing("READ_HILO();", "READ_HILO().yx;"),
	}),
	claiming("cl_intel_vec_len_hint", Fault{
		Name:   "api/hinted-loop-ends-early",
		Inject: replacing("i < get_global_id(0); i++) {\n\t\tsum", "i < get_global_id(0) / 4 * 4; i++) {\n\t\tsum"),
	}),
	claiming("__opencl_c_pipes",
		Fault{
			Name:   "api/pipe-reverses-a-reservation",
			Inject: replacing("write_pipe(p, id, i,", "write_pipe(p, id, RESERVED - 1 - i,"),
		},
		Fault{
			Name:   "api/pipe-is-larger-than-asked",
			Inject: before(func(_ *Injector, c prototype.CreatePipe) { c.PipeMaxPackets.Value *= 2 }),
		},
	),
	claiming("__opencl_c_device_enqueue",
		Fault{
			Name:   "api/child-ignores-its-offset",
			Inject: replacing("ndrange_3D(offset, ", "ndrange_3D("),
		},
		Fault{
			// The first child no longer waits for the later one that writes its input. That one waits instead.
			Name: "api/child-ignores-its-wait-list",
			Inject: rewrite(strings.NewReplacer(
				"1, &user, &first,", "0, NULL, &first,", "0, NULL, &copied,", "1, &first, &copied,",
			).Replace),
		},
	),
)
