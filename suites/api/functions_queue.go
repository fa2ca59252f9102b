package hostapi

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
)

var queueFunctions = slices.Concat(
	section(harness.API("Command-Queues"), append(
		counting("clRetainCommandQueue", "clReleaseCommandQueue", fixture.queue),
		function{
			name: "clCreateCommandQueue",
			errors: []badCall{
				deviceOfAnotherContext,
				bad("unclaimed_property", withInt("properties", cl.QueueOutOfOrderExecModeEnable),
					cl.InvalidQueueProperties).needing(without(hasOutOfOrderQueues)),
			},
		},
		function{name: "clCreateCommandQueueWithProperties", errors: badQueueProperties},
		function{name: "clGetCommandQueueInfo", valid: asking(cl.QueueProperties, nil)},
		function{
			name: "clSetCommandQueueProperty", mayRefuse: true,
			valid: func(s fixture) args {
				return args{
					"command_queue": s.queue(), "properties": cl.Int(cl.QueueProfilingEnable), "enable": cl.Int(1),
				}
			},
			errors: []badCall{
				bad("unknown_properties", withInt("properties", unknownBit)).newIn30(),
				bad("null_command_queue", with("command_queue", null)),
			},
		},
		function{
			name: "clSetDefaultDeviceCommandQueue", needs: needs(hasReplaceableDeviceQueue),
			valid: func(s fixture) args {
				own := s.ownContext() // the default queue stays in its context
				return args{"context": cl.Object(own.Handle), "command_queue": own.deviceQueue(cl.QueueOnDeviceDefault)}
			},
			errors: []badCall{
				bad("host_queue", func(s fixture) args {
					return args{"context": cl.Object(s.Handle), "command_queue": cl.Object(s.Queue)}
				}, cl.InvalidCommandQueue),
				// No queue can be valid here.
				lacking(hasReplaceableDeviceQueue, fixed(nil), cl.InvalidOperation, cl.InvalidCommandQueue),
			},
		},
	)...),
	section(harness.API("Flush and Finish"), function{name: "clFlush"}, function{name: "clFinish"}),
)

func (s fixture) queue() cl.Arg { return s.create("clCreateCommandQueue", nil) }

const onDevice = cl.QueueOnDevice | cl.QueueOutOfOrderExecModeEnable

// queueProperties is a list with CL_QUEUE_PROPERTIES and then more names and values.
func queueProperties(flags cl.QueueFlags, more ...int) args {
	return args{"properties": sizes(slices.Concat([]int{int(cl.QueueProperties), int(flags)}, more, []int{0})...)}
}

func (s fixture) deviceQueue(more cl.QueueFlags) cl.Arg {
	return s.create("clCreateCommandQueueWithProperties", queueProperties(onDevice|more))
}

var deviceOfAnotherContext = bad("device_of_another_context", func(s fixture) args {
	return args{"device": cl.Object(s.foreignDevice())}
}, cl.InvalidDevice)

// badQueue is for a list of properties that is not valid. A device without the feature may also answer that the
// list is not supported.
func badQueue(name string, list args) badCall {
	return bad(name, fixed(list), cl.InvalidValue, cl.InvalidQueueProperties)
}

var badQueueProperties = []badCall{
	deviceOfAnotherContext,
	bad("unknown_property", with("properties", sizes(unknownValue, 1, 0)), cl.InvalidValue),
	badQueue("size_of_a_host_queue", queueProperties(0, int(cl.QueueSize), 1024)),
	badQueue("in_order_on_the_device", queueProperties(cl.QueueOnDevice)),
	badQueue("default_on_the_host", queueProperties(cl.QueueOnDeviceDefault)),
	bad("too_large", func(s fixture) args {
		return queueProperties(onDevice, int(cl.QueueSize), s.Device.Int(cl.DeviceQueueOnDeviceMaxSize)+1)
	}, cl.InvalidValue, cl.InvalidQueueProperties).needing(hasDeviceQueues),
	lacking(hasDeviceQueues, fixed(queueProperties(onDevice)), cl.InvalidQueueProperties),
}
