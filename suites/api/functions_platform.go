package hostapi

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
)

var platformFunctions = slices.Concat(
	section(harness.API("Querying Platform Info"),
		function{
			name: "clGetPlatformIDs", valid: fixed(args{"num_entries": cl.Int(1), "platforms": hostBytes(8)}),
			errors: []badCall{
				bad("no_entries", withInt("num_entries", 0), cl.InvalidValue),
				bad("no_output", fixed(args{"num_entries": cl.Int(0), "platforms": null}), cl.InvalidValue),
			},
		},
		function{name: "clGetPlatformInfo", valid: asking(cl.PlatformProfile, nil)},
	),
	section(harness.API("Querying Devices"),
		function{
			name: "clGetDeviceIDs",
			valid: fixed(args{
				"device_type": cl.Int(cl.DeviceTypeAll), "num_entries": cl.Int(1), "devices": hostBytes(8),
			}),
			errors: []badCall{
				unknownDeviceType,
				absentDeviceType,
				bad("no_entries", withInt("num_entries", 0), cl.InvalidValue),
				bad("no_output", fixed(args{"num_entries": cl.Int(0), "devices": null}), cl.InvalidValue),
			},
		},
		function{name: "clGetDeviceInfo", valid: asking(cl.DeviceType, nil)},
		function{
			name: "clGetDeviceAndHostTimer", needs: needs(hasTimers), valid: bothTimestamps,
			errors: append(nulls("device_timestamp", "host_timestamp"),
				lacking(hasTimers, bothTimestamps, cl.InvalidOperation)),
		},
		function{
			name: "clGetHostTimer", needs: needs(hasTimers), valid: hostTimestamp,
			errors: append(nulls("host_timestamp"), lacking(hasTimers, hostTimestamp, cl.InvalidOperation)),
		},
	),
	section(harness.API("Partitioning a Device"), append(
		counting("clRetainDevice", "clReleaseDevice", func(s fixture) cl.Arg { return cl.Object(s.Device.Handle) }),
		function{
			name: "clCreateSubDevices", needs: needs(partitionsEqually),
			valid: func(s fixture) args {
				half := s.Device.Int(cl.DeviceMaxComputeUnits) / 2
				return args{
					"properties": sizes(constants.DevicePartitionEqually, half, 0), "num_devices_ret": hostBytes(4),
				}
			},
			errors: badPartitions,
		},
	)...),
	section(harness.API("Contexts"), append(
		counting("clRetainContext", "clReleaseContext", func(s fixture) cl.Arg { return cl.Object(s.Handle) }),
		function{
			name:  "clCreateContext",
			valid: func(s fixture) args { return args{"num_devices": cl.Int(1), "devices": handles(s.Device.Handle)} },
			errors: slices.Concat(nulls("devices"), badContextProperties, []badCall{
				userDataAlone,
				bad("no_devices", withInt("num_devices", 0), cl.InvalidValue),
				// With no platform in the properties, the loader needs the first device to find the driver.
				bad("null_device", func(s fixture) args {
					return args{"properties": s.contextProperties(), "devices": handles(0)}
				}, cl.InvalidDevice),
			}),
		},
		function{
			name: "clCreateContextFromType",
			valid: func(s fixture) args {
				return args{"properties": s.contextProperties(), "device_type": cl.Int(cl.DeviceTypeAll)}
			},
			errors: append([]badCall{userDataAlone, unknownDeviceType, absentDeviceType}, badContextProperties...),
		},
		function{name: "clGetContextInfo", valid: asking(cl.ContextNumDevices, nil)},
		function{
			name:   "clSetContextDestructorCallback",
			valid:  func(s fixture) args { return notifying(s.NewCallback(cl.DestructorCallback, s.Handle)) },
			errors: []badCall{bad("no_callback", fixed(args{"pfn_notify": null, "user_data": null}), cl.InvalidValue)},
		},
	)...),
	section(harness.API("Extension Function Pointers"),
		function{name: "clGetExtensionFunctionAddressForPlatform", valid: unknownFunction},
		function{name: "clGetExtensionFunctionAddress", valid: unknownFunction},
	),
)

var (
	hostTimestamp   = fixed(args{"host_timestamp": hostBytes(8)})
	bothTimestamps  = fixed(args{"device_timestamp": hostBytes(8), "host_timestamp": hostBytes(8)})
	unknownFunction = fixed(args{"func_name": text("no_such_function")})
)

var (
	unknownDeviceType = bad("unknown_device_type", withInt("device_type", 1<<20), cl.InvalidDeviceType)
	absentDeviceType  = bad("absent_device_type", func(s fixture) args {
		var present cl.DeviceKind
		for _, d := range s.Device.PlatformDevices() {
			present |= d.Kind
		}
		for _, kind := range []cl.DeviceKind{cl.DeviceTypeAccelerator, cl.DeviceTypeGPU, cl.DeviceTypeCPU} {
			if present&kind == 0 {
				return args{"device_type": cl.Int(kind)}
			}
		}
		s.t.Skip("to be on a platform that lacks a type of device")
		return nil
	}, cl.DeviceNotFound)
)

// contextProperties is a list with CL_CONTEXT_PLATFORM and then more names and values.
func (s fixture) contextProperties(more ...int) cl.Arg {
	list := sizes(slices.Concat([]int{constants.ContextPlatform, 0}, more, []int{0})...)
	list.Block.Links = []cl.Link{{Offset: 8, Handle: s.Device.PlatformHandle}}
	return list
}

func withContextProperties(more ...int) func(fixture) args {
	return func(s fixture) args { return args{"properties": s.contextProperties(more...)} }
}

var badContextProperties = []badCall{
	bad("unknown_property", withContextProperties(unknownValue, 1), cl.InvalidProperty),
	bad("repeated_property",
		withContextProperties(constants.ContextInteropUserSync, 1, constants.ContextInteropUserSync, 1),
		cl.InvalidProperty),
	bad("bad_property_value", withContextProperties(constants.ContextInteropUserSync, -1), cl.InvalidProperty),
}

func withCounts(counts func(d *cl.Device) []int) func(fixture) args {
	return func(s fixture) args {
		list := slices.Concat([]int{constants.DevicePartitionByCounts}, counts(s.Device), []int{0, 0})
		return args{"properties": sizes(list...)}
	}
}

var badPartitions = []badCall{
	bad("unknown_scheme", with("properties", sizes(unknownValue, 1, 0)), cl.InvalidValue),
	bad("no_scheme", with("properties", sizes(0)), cl.InvalidValue),
	bad("short_list", fixed(args{"num_devices": cl.Int(1), "out_devices": hostBytes(8)}), cl.InvalidValue),
	bad("parts_of_no_unit", with("properties", sizes(constants.DevicePartitionEqually, 0, 0)),
		cl.InvalidValue, cl.DevicePartitionFailed, cl.InvalidDevicePartitionCount),
	bad("parts_larger_than_the_device", func(s fixture) args {
		return args{"properties": sizes(constants.DevicePartitionEqually, s.Device.Int(cl.DeviceMaxComputeUnits)+1, 0)}
	}, cl.InvalidValue, cl.DevicePartitionFailed, cl.InvalidDevicePartitionCount),
	bad("too_many_units", withCounts(func(d *cl.Device) []int { return []int{d.Int(cl.DeviceMaxComputeUnits), 1} }),
		cl.InvalidDevicePartitionCount).needing(partitionsByCounts),
	bad("too_many_parts", withCounts(func(d *cl.Device) []int {
		return slices.Repeat([]int{1}, d.Int(cl.DevicePartitionMaxSubDevices)+1)
	}), cl.InvalidDevicePartitionCount).needing(partitionsByCounts),
	bad("negative_count", withCounts(func(*cl.Device) []int { return []int{-1} }),
		cl.InvalidDevicePartitionCount).needing(partitionsByCounts),
	bad("unknown_affinity_domain", with("properties", sizes(constants.DevicePartitionByAffinityDomain, 1<<20, 0)),
		cl.InvalidValue),
	lacking(harness.Need{Feature: "partitioning equally", Met: func(d *cl.Device) bool {
		return slices.Contains(d.Sizes(cl.DevicePartitionProperties), constants.DevicePartitionEqually)
	}}, fixed(args{"properties": sizes(constants.DevicePartitionEqually, 1, 0), "num_devices_ret": hostBytes(4)}),
		cl.InvalidValue),
}
