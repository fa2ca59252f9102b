package spirv

import (
	"slices"

	"clconform/harness/cl"
)

// capability is one of SPIR-V's that an OpenCL device may take.
type capability struct {
	number uint32
	name   string
	taken  func(*cl.Device) bool
	// byExtension is set if only an OpenCL extension allows it. spirv-val's OpenCL environments refuse those.
	byExtension bool
}

// firstExtensionCapability is the least number that SPIR-V gives to its extensions. A module that uses one of those
// declares the extension, which is checked in its place.
const firstExtensionCapability = 4096

// capabilities follows the OpenCL SPIR-V environment's "Required Capabilities" and "OpenCL Extensions".
var capabilities = []capability{
	{number: 4, name: "Addresses", taken: always},
	{number: 5, name: "Linkage", taken: always},
	{number: 6, name: "Kernel", taken: always},
	{number: 7, name: "Vector16", taken: always},
	{number: 8, name: "Float16Buffer", taken: always},
	{number: 22, name: "Int16", taken: always},
	{number: 39, name: "Int8", taken: always},
	{number: 10, name: "Float64", taken: (*cl.Device).Doubles},
	{number: 11, name: "Int64", taken: (*cl.Device).Int64},
	{number: 13, name: "ImageBasic", taken: images},
	{number: 20, name: "LiteralSampler", taken: images},
	{number: 43, name: "Sampled1D", taken: images},
	{number: 44, name: "Image1D", taken: images},
	{number: 46, name: "SampledBuffer", taken: images},
	{number: 47, name: "ImageBuffer", taken: images},
	{number: 14, name: "ImageReadWrite", taken: feature("__opencl_c_read_write_images")},
	{number: 17, name: "Pipes", taken: feature("__opencl_c_pipes")},
	{number: 18, name: "Groups", taken: groups},
	{number: 19, name: "DeviceEnqueue", taken: feature("__opencl_c_device_enqueue")},
	{number: 38, name: "GenericPointer", taken: feature("__opencl_c_generic_address_space")},
	{number: 58, name: "SubgroupDispatch", taken: subGroups},

	extended(9, "Float16", anyOf("cl_khr_fp16")),
	extended(12, "Int64Atomics", anyOf("cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics")),
	extended(59, "NamedBarrier", anyOf("cl_khr_subgroup_named_barrier")),
	extended(61, "GroupNonUniform", subGroups), // each of the following implies it
	extended(62, "GroupNonUniformVote", anyOf("cl_khr_subgroup_non_uniform_vote")),
	extended(63, "GroupNonUniformArithmetic", anyOf("cl_khr_subgroup_non_uniform_arithmetic")),
	extended(64, "GroupNonUniformBallot", anyOf("cl_khr_subgroup_ballot")),
	extended(65, "GroupNonUniformShuffle", coreIn31("cl_khr_subgroup_shuffle")),
	extended(66, "GroupNonUniformShuffleRelative", coreIn31("cl_khr_subgroup_shuffle_relative")),
	extended(67, "GroupNonUniformClustered", anyOf("cl_khr_subgroup_clustered_reduce")),

	// llvm-spirv asks for this with bit instructions, unless it may use their extension.
	{number: 1, name: "Shader", taken: func(*cl.Device) bool { return false }},
}

func extended(number uint32, name string, taken func(*cl.Device) bool) capability {
	return capability{number: number, name: name, taken: taken, byExtension: true}
}

func findCapability(number uint32) (capability, bool) {
	i := slices.IndexFunc(capabilities, func(c capability) bool { return c.number == number })
	if i < 0 {
		return capability{}, false
	}
	return capabilities[i], true
}

// lacking gives the numbers of the capabilities that a device need not take.
func lacking(d *cl.Device) (numbers []uint32) {
	for _, c := range capabilities {
		if !c.taken(d) {
			numbers = append(numbers, c.number)
		}
	}
	return numbers
}

func always(*cl.Device) bool { return true }

func images(d *cl.Device) bool { return d.Images }

func feature(name string) func(*cl.Device) bool {
	return func(d *cl.Device) bool { return d.Feature(name) }
}

func anyOf(extensions ...string) func(*cl.Device) bool {
	return func(d *cl.Device) bool { return slices.ContainsFunc(extensions, d.Has) }
}

func coreIn31(extension string) func(*cl.Device) bool {
	return func(d *cl.Device) bool { return d.Version >= 310 || d.Has(extension) }
}

func subGroups(d *cl.Device) bool {
	listed := anyOf("cl_khr_subgroups", "__opencl_c_subgroups", "cl_intel_subgroups")
	return d.Version >= 210 && d.Version != 300 || listed(d)
}

func groups(d *cl.Device) bool {
	return subGroups(d) || d.Feature("__opencl_c_work_group_collective_functions")
}
