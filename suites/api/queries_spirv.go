package hostapi

import (
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
)

// This file checks that the lists of cl_khr_spirv_queries have all that the device's other claims demand. The rows are
// from the OpenCL SPIR-V environment's "Required Capabilities" and "OpenCL Extensions", and from the extensions' texts.

// spirvCapabilities maps the names of SPIR-V capabilities to their numbers.
type spirvCapabilities map[string]uint32

// A spirvDemand is what a device with some claim must accept in a module, and so must list.
type spirvDemand struct {
	name            string
	claim           harness.Need
	instructionSets []string
	extensions      []string
	capabilities    spirvCapabilities
}

func (d spirvDemand) String() string { return d.name }

// demandOf is the row of an OpenCL extension.
func demandOf(extension string, capabilities spirvCapabilities, spirvExtensions ...string) spirvDemand {
	return spirvDemand{
		name: extension, claim: harness.Extension(extension), extensions: spirvExtensions, capabilities: capabilities,
	}
}

// nonZero needs an answer other than 0.
func nonZero(feature string, p cl.Param) harness.Need {
	return harness.Need{Feature: feature, Met: func(d *cl.Device) bool { return d.Int(p) != 0 }}
}

// floatAtomicDemand is the row of some functions of cl_ext_float_atomics, in global or in local memory.
func floatAtomicDemand(name string, p cl.Param, bits int, want spirvCapabilities, extensions ...string) spirvDemand {
	claim := harness.Need{Feature: "the atomic functions " + name, Met: func(d *cl.Device) bool {
		return d.Has("cl_ext_float_atomics") && d.Int(p)&bits != 0
	}}
	return spirvDemand{name: "atomic_" + name, claim: claim, extensions: extensions, capabilities: want}
}

const (
	atomicAdd    = constants.DeviceGlobalFPAtomicAddEXT | constants.DeviceLocalFPAtomicAddEXT
	atomicMinMax = constants.DeviceGlobalFPAtomicMinMaxEXT | constants.DeviceLocalFPAtomicMinMaxEXT

	spirvAtomicAdd    = "SPV_EXT_shader_atomic_float_add"
	spirvAtomicMinMax = "SPV_EXT_shader_atomic_float_min_max"
)

var coreSPIRVDemands = []spirvDemand{
	{
		name: "every_device", claim: hasSPIRV, instructionSets: []string{"OpenCL.std"},
		capabilities: spirvCapabilities{
			"Addresses": 4, "Linkage": 5, "Kernel": 6, "Vector16": 7, "Float16Buffer": 8, "Int16": 22, "Int8": 39,
		},
	},
	{name: "long", claim: harness.LongIntegers(), capabilities: spirvCapabilities{"Int64": 11}},
	{name: "double", claim: harness.Doubles(), capabilities: spirvCapabilities{"Float64": 10}},
	{name: "images", claim: hasImages, capabilities: spirvCapabilities{
		"ImageBasic": 13, "LiteralSampler": 20, "Sampled1D": 43, "Image1D": 44, "SampledBuffer": 46, "ImageBuffer": 47,
	}},
	{
		name: "read_write_images", claim: harness.ReadWriteImages(),
		capabilities: spirvCapabilities{"ImageReadWrite": 14},
	},
	{name: "pipes", claim: hasPipes, capabilities: spirvCapabilities{"Pipes": 17}},
	{name: "sub_groups", claim: hasSubGroups, capabilities: spirvCapabilities{"Groups": 18}},
	{
		name:         "work_group_functions",
		claim:        nonZero("work-group functions", cl.DeviceWorkGroupCollectiveFunctionsSupport),
		capabilities: spirvCapabilities{"Groups": 18},
	},
	{name: "device_queues", claim: hasDeviceQueues, capabilities: spirvCapabilities{"DeviceEnqueue": 19}},
	{
		name: "generic_space", claim: nonZero("the generic address space", cl.DeviceGenericAddressSpaceSupport),
		capabilities: spirvCapabilities{"GenericPointer": 38},
	},
}

var extensionSPIRVDemands = []spirvDemand{
	demandOf("cl_khr_fp16", spirvCapabilities{"Float16": 9}),
	demandOf("cl_khr_int64_base_atomics", spirvCapabilities{"Int64Atomics": 12}),
	demandOf("cl_khr_subgroup_named_barrier", spirvCapabilities{"NamedBarrier": 59}),
	demandOf("cl_khr_subgroup_non_uniform_vote", spirvCapabilities{"GroupNonUniform": 61, "GroupNonUniformVote": 62}),
	demandOf("cl_khr_subgroup_non_uniform_arithmetic", spirvCapabilities{"GroupNonUniformArithmetic": 63}),
	demandOf("cl_khr_subgroup_ballot", spirvCapabilities{"GroupNonUniformBallot": 64}),
	demandOf("cl_khr_subgroup_shuffle", spirvCapabilities{"GroupNonUniformShuffle": 65}),
	demandOf("cl_khr_subgroup_shuffle_relative", spirvCapabilities{"GroupNonUniformShuffleRelative": 66}),
	demandOf("cl_khr_subgroup_clustered_reduce", spirvCapabilities{"GroupNonUniformClustered": 67}),
	demandOf("cl_khr_subgroup_rotate", spirvCapabilities{"GroupNonUniformRotateKHR": 6026}, "SPV_KHR_subgroup_rotate"),
	demandOf("cl_khr_spirv_no_integer_wrap_decoration", nil, "SPV_KHR_no_integer_wrap_decoration"),
	demandOf("cl_khr_spirv_linkonce_odr", nil, "SPV_KHR_linkonce_odr"),
	demandOf("cl_khr_extended_bit_ops", spirvCapabilities{"BitInstructions": 6025}, "SPV_KHR_bit_instructions"),
	demandOf("cl_khr_integer_dot_product", spirvCapabilities{"DotProductInput4x8BitPacked": 6018, "DotProduct": 6019},
		"SPV_KHR_integer_dot_product"),
	demandOf("cl_khr_expect_assume", spirvCapabilities{"ExpectAssumeKHR": 5629}, "SPV_KHR_expect_assume"),
	demandOf("cl_khr_work_group_uniform_arithmetic", spirvCapabilities{"GroupUniformArithmeticKHR": 6400},
		"SPV_KHR_uniform_group_instructions"),
	demandOf("cl_khr_kernel_clock", spirvCapabilities{"ShaderClockKHR": 5055}, "SPV_KHR_shader_clock"),
	{
		name: "cl_khr_spirv_extended_debug_info", claim: harness.Extension("cl_khr_spirv_extended_debug_info"),
		instructionSets: []string{"OpenCL.DebugInfo.100"},
	},

	floatAtomicDemand("half_add", cl.DeviceHalfFPAtomicCapabilitiesEXT, atomicAdd,
		spirvCapabilities{"AtomicFloat16AddEXT": 6095}, spirvAtomicAdd, "SPV_EXT_shader_atomic_float16_add"),
	floatAtomicDemand("float_add", cl.DeviceSingleFPAtomicCapabilitiesEXT, atomicAdd,
		spirvCapabilities{"AtomicFloat32AddEXT": 6033}, spirvAtomicAdd),
	floatAtomicDemand("double_add", cl.DeviceDoubleFPAtomicCapabilitiesEXT, atomicAdd,
		spirvCapabilities{"AtomicFloat64AddEXT": 6034}, spirvAtomicAdd),
	floatAtomicDemand("half_min_max", cl.DeviceHalfFPAtomicCapabilitiesEXT, atomicMinMax,
		spirvCapabilities{"AtomicFloat16MinMaxEXT": 5616}, spirvAtomicMinMax),
	floatAtomicDemand("float_min_max", cl.DeviceSingleFPAtomicCapabilitiesEXT, atomicMinMax,
		spirvCapabilities{"AtomicFloat32MinMaxEXT": 5612}, spirvAtomicMinMax),
	floatAtomicDemand("double_min_max", cl.DeviceDoubleFPAtomicCapabilitiesEXT, atomicMinMax,
		spirvCapabilities{"AtomicFloat64MinMaxEXT": 5613}, spirvAtomicMinMax),

	demandOf("cl_intel_spirv_subgroups", spirvCapabilities{
		"SubgroupShuffleINTEL": 5568, "SubgroupBufferBlockIOINTEL": 5569, "SubgroupImageBlockIOINTEL": 5570,
	}, "SPV_INTEL_subgroups"),
	demandOf("cl_intel_spirv_media_block_io", spirvCapabilities{"SubgroupImageMediaBlockIOINTEL": 5579},
		"SPV_INTEL_media_block_io"),
	demandOf("cl_intel_spirv_device_side_avc_motion_estimation", spirvCapabilities{
		"SubgroupAvcMotionEstimationINTEL": 5696, "SubgroupAvcMotionEstimationIntraINTEL": 5697,
		"SubgroupAvcMotionEstimationChromaINTEL": 5698,
	}, "SPV_INTEL_device_side_avc_motion_estimation"),
	demandOf("cl_intel_bfloat16_conversions", spirvCapabilities{"BFloat16ConversionINTEL": 6115},
		"SPV_INTEL_bfloat16_conversion"),
	demandOf("cl_intel_split_work_group_barrier", spirvCapabilities{"SplitBarrierINTEL": 6141},
		"SPV_INTEL_split_barrier"),
	demandOf("cl_intel_subgroup_buffer_prefetch", nil, "SPV_INTEL_subgroup_buffer_prefetch"),
	demandOf("cl_intel_subgroup_2d_block_io", spirvCapabilities{"Subgroup2DBlockIOINTEL": 6228},
		"SPV_INTEL_2d_block_io"),
	demandOf("cl_intel_subgroup_matrix_multiply_accumulate",
		spirvCapabilities{"SubgroupMatrixMultiplyAccumulateINTEL": 6236},
		"SPV_INTEL_subgroup_matrix_multiply_accumulate"),
}

var spirvLists = harness.Test[spirvDemand]{
	Name:   "api/query/spirv_list",
	Rule:   harness.API("Querying Devices"),
	Params: harness.Each("", slices.Concat(coreSPIRVDemands, extensionSPIRVDemands)...),
	Needs: func(d spirvDemand) []harness.Need {
		d.claim.Covers = nil // a name in a list is no check of the feature
		return needs(deviceQueries.defined(cl.DeviceSPIRVCapabilities), hasSPIRV, d.claim)
	},
	Run: func(t *harness.T, d spirvDemand) {
		checkListed(t, "CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS", cl.DeviceSPIRVExtendedInstructionSets,
			d.instructionSets)
		checkListed(t, "CL_DEVICE_SPIRV_EXTENSIONS", cl.DeviceSPIRVExtensions, d.extensions)

		answer := harness.Must(t.Device().Info(cl.DeviceSPIRVCapabilities))
		var missing []string
		for name, number := range d.capabilities {
			if !slices.Contains(cl.View[uint32](answer), number) {
				missing = append(missing, fmt.Sprintf("%s (%d)", name, number))
			}
		}
		slices.Sort(missing)
		checkUnchanged(t, missing == nil, "CL_DEVICE_SPIRV_CAPABILITIES"+incompleteList, answer, listWithout(missing))
	},
}

const incompleteList = " lacks what the device's other claims demand"

func listWithout(missing []string) harness.Finding {
	return harness.Finding{Seen: fmt.Sprintf("a list without %q", missing), Acceptable: "a list with them"}
}

// checkListed checks a query whose answer is an array of pointers to strings.
func checkListed(t *harness.T, name string, p cl.Param, want []string) {
	harness.Must(t.Device().Claim(p))
	listed := t.Device().Texts(p)
	missing := slices.DeleteFunc(slices.Clone(want), func(text string) bool { return slices.Contains(listed, text) })
	countJudgement(t, len(missing) == 0, harness.Check{Cause: name + incompleteList, Got: listWithout(missing)})
}
