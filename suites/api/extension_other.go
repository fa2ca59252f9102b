package hostapi

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
	"clconform/suites/internal/hostcheck"
)

// This file has the extensions that add one function, or a property of queues or sub-devices.

var otherExtensionFunctions = slices.Concat(
	section(harness.API("Command-Queues"), function{
		name: "clCreateCommandQueueWithPropertiesKHR",
		errors: []badCall{
			deviceOfAnotherContext,
			bad("unknown_property", with("properties", sizes(unknownValue, 1, 0)), cl.InvalidValue),
			bad("unclaimed_property", fixed(queueProperties(cl.QueueOutOfOrderExecModeEnable)),
				cl.InvalidQueueProperties).needing(without(hasOutOfOrderQueues)),
		},
	}),
	section(harness.API("Kernel Object Queries"),
		suggestedLocalSize("clGetKernelSuggestedLocalWorkSizeKHR"),
		function{
			name: "clGetKernelSubGroupInfoKHR", optional: []string{"in_device"},
			valid: func(s fixture) args {
				given := subGroupCount(s)
				given["in_kernel"] = given["kernel"]
				delete(given, "kernel")
				return given
			},
			errors: append(nulls("input_value"),
				bad("no_input", withInt("input_value_size", 0), cl.InvalidValue),
				bad("short_answer", withInt("param_value_size", 7), cl.InvalidValue),
			),
		},
	),
	section(harness.API("Setting Kernel Arguments"), function{
		name: "clSetKernelArgDevicePointerEXT", needs: deviceAddressNeeds,
		valid: func(s fixture) args {
			return args{"kernel": s.readyKernel(), "arg_value": cl.Object(s.deviceAddress(s.addressedBuffer()))}
		},
		errors: []badCall{
			bad("index_past_the_last", withInt("arg_index", 2), cl.InvalidArgIndex),
			// An early text of version 1.0.2 does not list this error.
			bad("for_a_scalar", withInt("arg_index", 1), cl.InvalidArgIndex).undetected(),
		},
	}),
	section(extensionRule("cl_pocl_content_size", "Indicating Buffer Has Special Purpose"), function{
		name:  "clSetContentSizeBufferPoCL",
		valid: func(s fixture) args { return args{"buffer": s.buffer(), "content_size_buffer": s.buffer()} },
		errors: []badCall{
			bad("image_for_a_buffer", on("buffer", fixture.image), cl.InvalidValue),
			bad("short_size_buffer", func(s fixture) args {
				return args{"content_size_buffer": cl.Object(s.words(0).Handle)}
			}, cl.InvalidValue),
			bad("buffer_of_another_context", func(s fixture) args {
				return args{"buffer": s.otherContext().buffer()}
			}, cl.InvalidContext),
		},
	}),
)

// Version 1.0.2 changed the prototype of clSetKernelArgDevicePointerEXT.
var deviceAddressNeeds = needs(fromVersion("cl_ext_buffer_device_address", 1, 0, 2), harness.OpenCL(300))

func (s fixture) addressedBuffer() cl.Arg {
	return s.create("clCreateBufferWithProperties", args{
		"properties": sizes(constants.MemDevicePrivateAddressEXT, constants.True, 0),
		"flags":      cl.Int(cl.MemReadWrite), "size": cl.Int(bufferSize),
	})
}

func (s fixture) deviceAddress(buffer cl.Arg) cl.Handle {
	address := make([]uint64, 1)
	s.call("clGetMemObjectInfo", parameterValue(cl.MemDeviceAddressEXT, cl.Data(address)).and(args{"memobj": buffer}))
	return cl.Handle(address[0])
}

var deviceAddressQueries = queryTable{"clGetMemObjectInfo", harness.API("Memory Object Queries"),
	each(wordsType, cl.MemDeviceAddressEXT, cl.MemProperties),
}

var deviceAddressStates = []state{
	{name: "with_an_address", needs: deviceAddressNeeds, run: func(s fixture, ask asker) {
		buffer := s.addressedBuffer()
		address := s.deviceAddress(buffer)
		checkNotNull(s.t, "a buffer's device address is NULL", address)
		want := answers{
			cl.MemDeviceAddressEXT: isObject(address),
			cl.MemProperties:       isList(constants.MemDevicePrivateAddressEXT, constants.True, 0),
		}
		kernel := s.readyKernel()
		s.call("clSetKernelArgDevicePointerEXT", args{"kernel": kernel, "arg_value": cl.Object(address)})
		s.call("clSetKernelExecInfo",
			parameterValue(cl.KernelExecInfoDevicePtrsEXT, handles(address)).and(args{"kernel": kernel}))
		s.call("clEnqueueNDRangeKernel", launch(s).and(args{"kernel": kernel}))
		harness.Do(s.Finish())
		ask("after a launch", buffer, want)
	}},
	{name: "without_an_address", needs: deviceAddressNeeds, run: func(s fixture, ask asker) {
		ask("", s.buffer(), answers{cl.MemDeviceAddressEXT: refused(cl.InvalidOperation)})
	}},
}

var extensionQueueStates = []state{
	queuesWithLists("with_properties_khr", "clCreateCommandQueueWithPropertiesKHR"),
	hinted("priority", "cl_khr_priority_hints", constants.QueuePriorityKHR,
		constants.QueuePriorityHighKHR, constants.QueuePriorityMedKHR, constants.QueuePriorityLowKHR),
	hinted("throttle", "cl_khr_throttle_hints", constants.QueueThrottleKHR,
		constants.QueueThrottleHighKHR, constants.QueueThrottleMedKHR, constants.QueueThrottleLowKHR),
}

// hinted makes a queue with each level of a hint.
func hinted(name, extension string, property, high, medium, low int) state {
	features := needs(hasExtension(extension), harness.OpenCL(200))
	return state{name: "with_" + name, needs: features, run: func(s fixture, ask asker) {
		const create = "clCreateCommandQueueWithProperties"
		askWith := func(label string, level int) {
			queue := s.create(create, args{"properties": sizes(property, level, 0)})
			ask(label, queue, s.hostQueue(0).and(answers{cl.QueuePropertiesArray: isList(property, level, 0)}))
			s.checkRuns(handleOf(queue))
		}
		askWith("high", high)
		askWith("medium", medium)
		askWith("low", low)
		_, err := s.try(create, args{"properties": sizes(property, unknownValue, 0)})
		s.t.Code("an unknown level of a hint is not refused", "", err, cl.InvalidValue)
		if hasDeviceQueues.Met(s.Device) {
			_, err = s.try(create, queueProperties(onDevice, property, high))
			s.t.Code("a hint for a queue on the device is not refused", "", err, cl.InvalidQueueProperties)
		}
	}}
}

// checkRuns checks that a queue of the fixture's context can fill a buffer.
func (s fixture) checkRuns(queue cl.Handle) {
	target := s.words(1, 2, 3)
	s.call("clEnqueueFillBuffer", filling.and(args{
		"command_queue": cl.Object(queue), "buffer": cl.Object(target.Handle), "pattern": cl.Data([]uint32{7}),
	}))
	s.call("clFinish", args{"command_queue": cl.Object(queue)})
	s.checkWords("a queue with a property of an extension does not run its command", target, 7, 7, 3)
}

const localThreadExtension = "cl_intel_exec_by_local_thread"

var extensionQueues = scenarios("local_thread", extensionRule(localThreadExtension, "Overview"),
	scenario{"completes_in_the_call", needs(harness.Extension(localThreadExtension)), func(s fixture) {
		queue := s.create("clCreateCommandQueue", args{"properties": cl.Int(cl.QueueThreadLocalExecEnableIntel)})
		const count = 4
		target, seen := s.words(make([]uint32, count)...), make([]byte, 4*count)
		inQueue := args{"command_queue": queue, "event": wantEvent}
		kernel := cl.Object(s.kernel("store", target, uintArg(5)).Handle)
		const cause = "a command is not complete when the call that enqueues it returns"
		launched := s.call("clEnqueueNDRangeKernel", launch(s).and(inQueue).and(args{"kernel": kernel}))
		hostcheck.Is(s.t, cause, statusOf(launched.event), cl.Complete)
		read := s.call("clEnqueueReadBuffer", inQueue.and(args{
			"buffer": cl.Object(target.Handle), "blocking_read": cl.Int(0), "size": cl.Int(len(seen)),
			"ptr": cl.Data(seen),
		}))
		hostcheck.Is(s.t, cause, statusOf(read.event), cl.Complete)
		s.call("clFinish", args{"command_queue": queue})
		checkBytes(s.t, "wrong result from a queue that runs in the host's thread", seen, cl.Bytes(counted(5, count)))
	}},
)

const byNamesExtension = "cl_intel_device_partition_by_names"

var partitionNeeds = needs(harness.Extension(byNamesExtension), harness.Need{
	Feature: "two compute units", Met: func(d *cl.Device) bool { return d.Int(cl.DeviceMaxComputeUnits) >= 2 },
})

// byNames lists the properties of a sub-device with these compute units. The extension shares its constants with
// cl_ext_device_fission.
func byNames(units ...int) []int {
	end := []int{constants.PartitionByNamesListEndEXT, 0}
	return slices.Concat([]int{constants.DevicePartitionByNamesEXT}, units, end)
}

var partitionsByNames = scenarios("partition_by_names", extensionRule(byNamesExtension, "Overview"),
	scenario{"compute_units", partitionNeeds, func(s fixture) {
		for _, units := range [][]int{{0}, {1}, {0, 1}} {
			if len(units) == s.Device.Int(cl.DeviceMaxComputeUnits) {
				continue // a driver need not make a sub-device of all its compute units
			}
			for _, part := range s.partition(s.Device, 1, byNames(units...)...) {
				seen := harness.Must(part.Info(cl.DeviceMaxComputeUnits))
				checkRange(s.t, "wrong CL_DEVICE_MAX_COMPUTE_UNITS", seen, uint64(len(units)), uint64(len(units)))
				hostcheck.Handle(s.t, "wrong CL_DEVICE_PARENT_DEVICE", harness.Must(part.Info(cl.DeviceParentDevice)),
					s.Device.Handle)
			}
		}
	}},
	// The extension forbids these lists, and names no error code.
	scenario{"repeated_unit", partitionNeeds, func(s fixture) { s.checkBadPartition(byNames(0, 0)) }},
	scenario{"unit_past_the_last", partitionNeeds, func(s fixture) {
		s.checkBadPartition(byNames(s.Device.Int(cl.DeviceMaxComputeUnits)))
	}},
)

func (s fixture) checkBadPartition(properties []int) {
	_, err := s.try("clCreateSubDevices", args{
		"properties": sizes(properties...), "num_devices": cl.Int(1), "out_devices": hostBytes(8),
	})
	s.t.Code("an invalid list of compute units is not refused", "", err)
}
