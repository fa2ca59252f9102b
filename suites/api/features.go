package hostapi

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
)

// This file has the needs for the optional features of the core API.

// without is the opposite of a need. It is for the answers and errors that a device without the feature must give.
func without(feature harness.Need) harness.Need {
	return harness.Need{
		Feature: "to be without " + feature.Feature,
		Met:     func(d *cl.Device) bool { return !feature.Met(d) },
	}
}

// hasBits needs bits in the answer to a query that exists since a version of OpenCL.
func hasBits(feature string, since cl.Version, p cl.Param, bits int) harness.Need {
	return harness.Need{
		Feature: feature,
		Met:     func(d *cl.Device) bool { return d.Version >= since && d.Int(p)&bits == bits },
	}
}

// requiredIn2 is a feature that OpenCL 2.x demands from a version on, and that a later device claims by a query.
func requiredIn2(feature string, since cl.Version, p cl.Param, bits int) harness.Need {
	claimed := hasBits(feature, 300, p, bits)
	return harness.Need{
		Feature: feature,
		Met:     func(d *cl.Device) bool { return d.Version >= since && d.Version < 300 || claimed.Met(d) },
	}
}

var (
	hasImages   = harness.Images()
	hasCompiler = harness.Compiler()

	hasSVM        = hasBits("coarse-grained SVM", 200, cl.DeviceSVMCapabilities, cl.DeviceSVMCoarseGrainBuffer)
	hasFineSVM    = hasBits("fine-grained SVM", 200, cl.DeviceSVMCapabilities, cl.DeviceSVMFineGrainBuffer)
	hasSystemSVM  = hasBits("fine-grained system SVM", 200, cl.DeviceSVMCapabilities, cl.DeviceSVMFineGrainSystem)
	hasSVMAtomics = hasBits("SVM atomics", 200, cl.DeviceSVMCapabilities, cl.DeviceSVMAtomics)

	hasOutOfOrderQueues = hasBits("out-of-order queues", 100, cl.DeviceQueueProperties,
		int(cl.QueueOutOfOrderExecModeEnable))
	hasNativeKernels = hasBits("native kernels", 100, cl.DeviceExecutionCapabilities, constants.ExecNativeKernel)

	hasPipes        = requiredIn2("pipes", 200, cl.DevicePipeSupport, constants.True)
	hasDeviceQueues = requiredIn2("queues on the device", 200, cl.DeviceDeviceEnqueueCapabilities,
		constants.DeviceQueueSupported)
	hasReplaceableDeviceQueue = requiredIn2("a replaceable default queue on the device", 210,
		cl.DeviceDeviceEnqueueCapabilities, constants.DeviceQueueReplaceableDefault)

	hasGlobalVariables = harness.Need{
		Feature: "program-scope global variables",
		Met: func(d *cl.Device) bool {
			return d.Version >= 200 && (d.Version < 300 || d.Int(cl.DeviceMaxGlobalVariableSize) > 0)
		},
	}
	hasSubGroups = harness.Need{Feature: "sub-groups", Met: func(d *cl.Device) bool {
		return d.Version >= 210 && d.Int(cl.DeviceMaxNumSubGroups) > 0
	}}
	hasTimers = harness.Need{Feature: "synchronised device and host timers", Met: func(d *cl.Device) bool {
		if d.Version < 300 {
			return d.Version >= 210
		}
		resolution, err := d.PlatformInfo(cl.PlatformHostTimerResolution)
		return err != nil || cl.Uint(resolution) != 0 // a failed query must not turn into a skip
	}}
	hasBuiltInKernels = harness.Need{Feature: "built-in kernels", Met: func(d *cl.Device) bool {
		return d.Text(cl.DeviceBuiltInKernels) != ""
	}}
	// hasProgramDestructors is demanded by OpenCL 2.2, and by no other version.
	hasProgramDestructors = harness.Need{Feature: "destructors of program-scope variables",
		Met: func(d *cl.Device) bool {
			return d.Version == 220
		}}
)

// canPartition needs a scheme of clCreateSubDevices, such as CL_DEVICE_PARTITION_EQUALLY, and two compute units.
func canPartition(name string, scheme int) harness.Need {
	return harness.Need{Feature: "partitioning " + name, Met: func(d *cl.Device) bool {
		return slices.Contains(d.Sizes(cl.DevicePartitionProperties), scheme) &&
			min(d.Int(cl.DevicePartitionMaxSubDevices), d.Int(cl.DeviceMaxComputeUnits)) >= 2
	}}
}

var (
	partitionsEqually    = canPartition("equally", constants.DevicePartitionEqually)
	partitionsByCounts   = canPartition("by counts", constants.DevicePartitionByCounts)
	partitionsByAffinity = canPartition("by affinity domain", constants.DevicePartitionByAffinityDomain)
)
