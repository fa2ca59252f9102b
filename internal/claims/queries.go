package claims

import (
	"slices"
	"strings"

	"clconform/harness/cl"
)

const (
	kib = 1 << 10
	mib = 1 << 20
	gib = 1 << 30
)

// queries follows the tables "Device Queries" and "OpenCL Embedded Device Queries". It has every query that a suite
// uses. Least is the minimum answer, Needs tells when the query applies, and Subject chooses the suite that checks it.
var queries = []Query{
	{Param: cl.DeviceProfile, Name: "PROFILE"},
	{Param: cl.DeviceType, Name: "TYPE", Least: always(1)},
	{Param: cl.DeviceName, Name: "NAME"},
	{Param: cl.DeviceExtensions, Name: "EXTENSIONS"},
	{Param: cl.DeviceExtensionsWithVersion, Name: "EXTENSIONS_WITH_VERSION", Needs: version(300)},
	{Param: cl.DeviceOpenCLCVersion, Name: "OPENCL_C_VERSION"},
	{Param: cl.DeviceOpenCLCAllVersions, Name: "OPENCL_C_ALL_VERSIONS", Needs: version(300)},
	{Param: cl.DeviceOpenCLCFeatures, Name: "OPENCL_C_FEATURES", Needs: version(300)},
	{Param: cl.DeviceILVersion, Name: "IL_VERSION", Needs: version(210)},
	{Param: cl.DeviceBuiltInKernels, Name: "BUILT_IN_KERNELS"},
	{Param: cl.DeviceCompilerAvailable, Name: "COMPILER_AVAILABLE", Least: minimum{full: 1}.of},
	{Param: cl.DeviceLinkerAvailable, Name: "LINKER_AVAILABLE", Least: leastLinker},
	{Param: cl.DeviceMaxComputeUnits, Name: "MAX_COMPUTE_UNITS", Least: always(1)},
	{Param: cl.DeviceAddressBits, Name: "ADDRESS_BITS", Least: always(32)},
	{Param: cl.DeviceGlobalMemSize, Name: "GLOBAL_MEM_SIZE", Least: smallestAllocation.of},
	{Param: cl.DeviceGlobalMemCacheSize, Name: "GLOBAL_MEM_CACHE_SIZE", Least: always(0)},
	Query{Param: cl.DeviceMaxMemAllocSize, Name: "MAX_MEM_ALLOC_SIZE", Least: leastAllocation}.inCTS(allocationInCTS),
	{Param: cl.DeviceMemBaseAddrAlign, Name: "MEM_BASE_ADDR_ALIGN", Least: leastAlignment},
	{Param: cl.DeviceLocalMemSize, Name: "LOCAL_MEM_SIZE", Least: minimum{full: 32 * kib, embedded: kib}.of},
	{
		Param: cl.DeviceMaxConstantBufferSize,
		Name:  "MAX_CONSTANT_BUFFER_SIZE",
		Least: minimum{full: 64 * kib, embedded: kib}.of,
	},
	{Param: cl.DeviceMaxConstantArgs, Name: "MAX_CONSTANT_ARGS", Least: minimum{full: 8, embedded: 4}.of},
	{Param: cl.DeviceMaxParameterSize, Name: "MAX_PARAMETER_SIZE", Least: minimum{full: 1024, embedded: 256}.of},
	{Param: cl.DevicePrintfBufferSize, Name: "PRINTF_BUFFER_SIZE", Least: minimum{full: mib, embedded: kib}.of},
	{Param: cl.DeviceProfilingTimerResolution, Name: "PROFILING_TIMER_RESOLUTION", Least: always(0)},
	{Param: cl.DeviceQueueProperties, Name: "QUEUE_ON_HOST_PROPERTIES", Least: always(int(cl.QueueProfilingEnable))},
	{Param: cl.DeviceSVMCapabilities, Name: "SVM_CAPABILITIES", Needs: version(200), Least: always(0)},
	{Param: cl.DeviceSingleFPConfig, Name: "SINGLE_FP_CONFIG", Least: always(1)},
	{Param: cl.DeviceHalfFPConfig, Name: "HALF_FP_CONFIG", Needs: extension("cl_khr_fp16"), Least: always(1)},
	{Param: cl.DeviceDoubleFPConfig, Name: "DOUBLE_FP_CONFIG"},

	{Subject: Groups, Param: cl.DeviceMaxWorkItemDimensions, Name: "MAX_WORK_ITEM_DIMENSIONS", Least: always(3)},
	{Subject: Groups, Param: cl.DeviceMaxWorkItemSizes, Name: "MAX_WORK_ITEM_SIZES", Least: always(1), Count: 3},
	{Subject: Groups, Param: cl.DeviceMaxWorkGroupSize, Name: "MAX_WORK_GROUP_SIZE", Least: always(1)},
	{
		Subject: Groups,
		Param:   cl.DeviceMaxNumSubGroups,
		Name:    "MAX_NUM_SUB_GROUPS",
		Needs:   version(210),
		Least:   leastSubGroups,
	},
	{
		Subject: Groups,
		Param:   cl.DeviceNonUniformWorkGroupSupport,
		Name:    "NON_UNIFORM_WORK_GROUP_SUPPORT",
		Needs:   version(300),
	},
	{
		Subject: Groups,
		Param:   cl.DeviceSubGroupSizesIntel,
		Name:    "SUB_GROUP_SIZES_INTEL",
		Needs:   extension("cl_intel_required_subgroup_size"),
	},
	{
		Subject: Groups,
		Param:   cl.DeviceWarpSizeNV,
		Name:    "WARP_SIZE_NV",
		Needs:   extension("cl_nv_device_attribute_query"),
		Least:   always(1),
	},
	{
		Subject: Groups, Param: cl.DeviceComputeCapabilityMajorNV, Name: "COMPUTE_CAPABILITY_MAJOR_NV",
		Needs: extension("cl_nv_device_attribute_query"), Least: always(1),
	},

	{Subject: Images, Param: cl.DeviceImageSupport, Name: "IMAGE_SUPPORT"},
	image(cl.DeviceImage2DMaxWidth, "IMAGE2D_MAX_WIDTH", side2D.of).inCTS(side2D.before),
	image(cl.DeviceImage2DMaxHeight, "IMAGE2D_MAX_HEIGHT", side2D.of).inCTS(side2D.before),
	image(cl.DeviceImage3DMaxWidth, "IMAGE3D_MAX_WIDTH", side3D.of).inCTS(side3D.before),
	image(cl.DeviceImage3DMaxHeight, "IMAGE3D_MAX_HEIGHT", side3D.of).inCTS(side3D.before),
	image(cl.DeviceImage3DMaxDepth, "IMAGE3D_MAX_DEPTH", side3D.of).inCTS(side3D.before),
	image(cl.DeviceImageMaxBufferSize, "IMAGE_MAX_BUFFER_SIZE", minimum{full: 65536, embedded: 2048}.of),
	image(cl.DeviceImageMaxArraySize, "IMAGE_MAX_ARRAY_SIZE", minimum{full: 2048, embedded: 256}.of),
	image(cl.DeviceMaxSamplers, "MAX_SAMPLERS", minimum{full: 16, embedded: 8}.of),
	image(cl.DeviceMaxReadImageArgs, "MAX_READ_IMAGE_ARGS", minimum{full: 128, embedded: 8}.of),
	image(cl.DeviceMaxWriteImageArgs, "MAX_WRITE_IMAGE_ARGS", writeImageArgs.of).inCTS(writeImageArgs.before),
	{
		Subject: Images, Param: cl.DeviceMaxReadWriteImageArgs, Name: "MAX_READ_WRITE_IMAGE_ARGS", Needs: version(200),
		Least: leastReadWriteImages, LeastInCTS: always(1),
	},
	{
		Subject: Images,
		Param:   cl.DeviceImagePitchAlignment,
		Name:    "IMAGE_PITCH_ALIGNMENT",
		Needs:   imagesFromBuffers,
		Least:   always(1),
	},
	{
		Subject: Images,
		Param:   cl.DeviceImageBaseAddressAlignment,
		Name:    "IMAGE_BASE_ADDRESS_ALIGNMENT",
		Needs:   imagesFromBuffers,
		Least:   always(1),
	},
}

func image(p cl.Param, name string, least func(*cl.Device) int) Query {
	return Query{Subject: Images, Param: p, Name: name, Needs: images, Least: least}
}

// inCTS gives a query the minimum that OpenCL-CTS has in test_api_min_max.cpp. For images that is still OpenCL 1.2's.
func (q Query) inCTS(least minimum) Query {
	q.LeastInCTS = least.of
	return q
}

// minimum is the least allowed answer to a query, for the full profile and for the embedded profile.
type minimum struct{ full, embedded int }

func (m minimum) of(d *cl.Device) int {
	if d.Embedded {
		return m.embedded
	}
	return m.full
}

func always(n int) func(*cl.Device) int { return minimum{full: n, embedded: n}.of }

// raisedIn20 is a minimum that OpenCL 2.0 raised.
type raisedIn20 struct{ before, since minimum }

func (r raisedIn20) of(d *cl.Device) int {
	if d.Version < 200 {
		return r.before.of(d)
	}
	return r.since.of(d)
}

var (
	side2D = raisedIn20{
		before: minimum{full: 8192, embedded: 2048},
		since:  minimum{full: 16384, embedded: 2048},
	}
	side3D = raisedIn20{
		before: minimum{full: 2048, embedded: 0},
		since:  minimum{full: 2048, embedded: 2048},
	}
	writeImageArgs = raisedIn20{
		before: minimum{full: 8, embedded: 1},
		since:  minimum{full: 64, embedded: 8},
	}

	// The versions of the specification give different minimums for an allocation. These are the lowest.
	smallestAllocation = minimum{full: 32 * mib, embedded: mib}
	allocationInCTS    = minimum{full: 128 * mib, embedded: mib}
)

func leastAllocation(d *cl.Device) int {
	return max(min(gib, d.Int(cl.DeviceGlobalMemSize)/4), smallestAllocation.of(d))
}

// leastAlignment is the size in bits of the largest type: long16, or int16 without 64-bit integers.
func leastAlignment(d *cl.Device) int {
	if d.Int64() {
		return 16 * 64
	}
	return 16 * 32
}

func leastLinker(d *cl.Device) int {
	if !d.Embedded || hasCompiler(d) {
		return 1
	}
	return 0
}

// leastSubGroups is 0 only in OpenCL 3.0, the one version since 2.1 in which sub-groups are optional.
func leastSubGroups(d *cl.Device) int {
	if d.Version != 300 || d.Has("cl_khr_subgroups") {
		return 1
	}
	return 0
}

// leastReadWriteImages allows 0 from OpenCL 3.0 on, where the feature became optional.
func leastReadWriteImages(d *cl.Device) int {
	if !d.Images || d.Version >= 300 && d.Int(cl.DeviceMaxReadWriteImageArgs) == 0 {
		return 0
	}
	return minimum{full: 64, embedded: 8}.of(d)
}

func hasCompiler(d *cl.Device) bool { return d.Int(cl.DeviceCompilerAvailable) != 0 }

// unless gives "" if the device has a feature, and else the feature's name.
func unless(has bool, feature string) string {
	if has {
		return ""
	}
	return feature
}

func version(v cl.Version) func(*cl.Device) string {
	return func(d *cl.Device) string { return unless(d.Version >= v, "OpenCL "+v.String()) }
}

func extension(anyOf ...string) func(*cl.Device) string {
	return func(d *cl.Device) string {
		return unless(slices.ContainsFunc(anyOf, d.Has), strings.Join(anyOf, " or "))
	}
}

func images(d *cl.Device) string { return unless(d.Images, "image support") }

func imagesFromBuffers(d *cl.Device) string {
	return unless(d.Images && (d.Version/100 == 2 || d.Has("cl_khr_image2d_from_buffer")), "2D images from buffers")
}
