package spirv

import (
	"slices"

	"clconform/harness/cl"
)

// capability is a SPIR-V capability that an OpenCL device may support.
type capability struct {
	number    uint32
	name      string
	supported func(*cl.Device) bool
	// byExtension is set if only an OpenCL extension allows the capability. The OpenCL environments of spirv-val reject
	// such capabilities.
	byExtension bool
}

// firstExtensionCapability is the lowest number that SPIR-V assigns to the capabilities of extensions. A module that
// uses one of them also declares the extension, so we check the extension instead.
const firstExtensionCapability = 4096

// capabilities follows the OpenCL SPIR-V environment's "Required Capabilities" and "OpenCL Extensions".
var capabilities = []capability{
	{number: 4, name: "Addresses", supported: always},
	{number: 5, name: "Linkage", supported: always},
	{number: 6, name: "Kernel", supported: always},
	{number: 7, name: "Vector16", supported: always},
	{number: 8, name: "Float16Buffer", supported: always},
	{number: 22, name: "Int16", supported: always},
	{number: 39, name: "Int8", supported: always},
	{number: 10, name: "Float64", supported: (*cl.Device).Doubles},
	{number: 11, name: "Int64", supported: (*cl.Device).Int64},
	{number: 13, name: "ImageBasic", supported: images},
	{number: 20, name: "LiteralSampler", supported: images},
	{number: 43, name: "Sampled1D", supported: images},
	{number: 44, name: "Image1D", supported: images},
	{number: 46, name: "SampledBuffer", supported: images},
	{number: 47, name: "ImageBuffer", supported: images},
	{number: 14, name: "ImageReadWrite", supported: feature("__opencl_c_read_write_images")},
	{number: 17, name: "Pipes", supported: feature("__opencl_c_pipes")},
	{number: 18, name: "Groups", supported: groups},
	{number: 19, name: "DeviceEnqueue", supported: feature("__opencl_c_device_enqueue")},
	{number: 38, name: "GenericPointer", supported: feature("__opencl_c_generic_address_space")},
	{number: 58, name: "SubgroupDispatch", supported: subGroups},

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

	// llvm-spirv declares this for bit instructions, unless it is allowed to use their extension.
	{number: 1, name: "Shader", supported: func(*cl.Device) bool { return false }},
}

func extended(number uint32, name string, supported func(*cl.Device) bool) capability {
	return capability{number: number, name: name, supported: supported, byExtension: true}
}

func findCapability(number uint32) (capability, bool) {
	i := slices.IndexFunc(capabilities, func(c capability) bool { return c.number == number })
	if i < 0 {
		return capability{}, false
	}
	return capabilities[i], true
}

// unsupportedCapabilities returns the numbers of the capabilities that the device is not required to support.
func unsupportedCapabilities(d *cl.Device) (numbers []uint32) {
	for _, c := range capabilities {
		if !c.supported(d) {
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
