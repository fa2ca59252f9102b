package claims

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"clconform/harness/cl"
)

// Agreement is a rule about several claims (answers to clGetDeviceInfo) together, or a rule about one claim that is not
// a minimum.
type Agreement struct {
	Name    string
	Subject Subject
	Section string // of the API specification
	Policy  bool   // the specification does not require it, so breaking it is a warning
	// Needs, if set, names the feature that the device lacks if the rule does not apply. Otherwise it gives "".
	Needs   func(*cl.Device) string
	Compare func(*cl.Device) Comparison
}

// Comparison is what a device claims, and what an agreement accepts.
type Comparison struct {
	Holds            bool
	Seen, Acceptable string
}

func (a Agreement) String() string { return a.Name }

// Agreements lists the agreements of one subject.
func Agreements(s Subject) []Agreement {
	return slices.DeleteFunc(slices.Clone(agreements), func(a Agreement) bool { return a.Subject != s })
}

const (
	querySection      = "Querying Devices"
	extensionsSection = "Required OpenCL Extensions"
	featureSection    = "OpenCL 3.0 Backwards Compatibility"
)

var agreements = []Agreement{
	{Name: "profile", Section: querySection, Compare: knownProfile},
	{Name: "type", Section: querySection, Needs: version(310), Compare: singleType},
	{Name: "address_bits", Section: querySection, Compare: addressBits},
	{Name: "intermediate_language", Section: querySection, Needs: needsCompiler, Compare: intermediateLanguage},
	{Name: "language_versions", Section: querySection, Needs: needsOpenCLC3, Compare: languageVersions},
	{Name: "long_integers", Section: "OpenCL Embedded Profile", Compare: longIntegers},
	{Name: "language_version", Section: querySection, Needs: needsCompiler, Compare: languageVersion},
	{Name: "required_extensions", Section: extensionsSection, Compare: requiredExtensions},
	{Name: "float_capabilities", Section: querySection, Compare: floatCapabilities},
	{Name: "half_capabilities", Section: querySection, Needs: extension("cl_khr_fp16"), Compare: halfCapabilities},
	{Name: "double_capabilities", Section: querySection, Needs: extension("cl_khr_fp64"), Compare: doubleCapabilities},
	{
		Name:    "double_extension",
		Section: extensionsSection,
		Compare: listedIfNonZero("cl_khr_fp64", cl.DeviceDoubleFPConfig),
	},
	{
		Name:    "double_feature",
		Section: featureSection,
		Needs:   needsOpenCLC3,
		Compare: listedIfNonZero("__opencl_c_fp64", cl.DeviceDoubleFPConfig),
	},
	{Name: "long_feature", Section: featureSection, Needs: needsOpenCLC3, Compare: longFeature},
	{Name: "allocation_fits_memory", Section: querySection, Policy: true, Compare: allocationFits},
	{
		Subject: Groups, Name: "sub_group_feature", Section: featureSection, Needs: needsOpenCLC3,
		Compare: listedIfNonZero("__opencl_c_subgroups", cl.DeviceMaxNumSubGroups),
	},
	{
		Subject: Images, Name: "image_feature", Section: featureSection, Needs: needsOpenCLC3,
		Compare: listedIfNonZero("__opencl_c_images", cl.DeviceImageSupport),
	},
	{
		Subject: Images, Name: "read_write_feature", Section: featureSection, Needs: needsOpenCLC3,
		Compare: listedIfNonZero("__opencl_c_read_write_images", cl.DeviceMaxReadWriteImageArgs),
	},
	{Subject: Images, Name: "3d_write_feature", Section: featureSection, Needs: needsOpenCLC3, Compare: writes3D},
	{Subject: Images, Name: "alignments", Section: querySection, Compare: imageAlignments},
	{
		Subject: Images,
		Name:    "limits_without_images",
		Section: querySection,
		Needs:   version(300),
		Compare: limitsWithoutImages,
	},
}

func needsCompiler(d *cl.Device) string { return unless(hasCompiler(d), "a compiler") }

func needsOpenCLC3(d *cl.Device) string {
	return unless(d.Version >= 300 && hasCompiler(d), "a compiler for OpenCL C 3.0")
}

func describeListed(d *cl.Device, name string) string {
	if d.Has(name) {
		return name + " is listed"
	}
	return name + " is not listed"
}

// listedIfNonZero is the rule that an extension or feature is listed if and only if a query's answer is not 0.
func listedIfNonZero(name string, p cl.Param) func(*cl.Device) Comparison {
	return func(d *cl.Device) Comparison {
		q, _ := Find(p)
		seen := fmt.Sprintf("%s, and %s is %d", describeListed(d, name), q.CName(), d.Int(p))
		return Comparison{d.Has(name) == (d.Int(p) != 0), seen, "that it is listed if and only if the query is not 0"}
	}
}

func knownProfile(d *cl.Device) Comparison {
	profile := d.Text(cl.DeviceProfile)
	isKnown := profile == "FULL_PROFILE" || profile == "EMBEDDED_PROFILE"
	return Comparison{isKnown, profile, "FULL_PROFILE or EMBEDDED_PROFILE"}
}

func languageVersion(d *cl.Device) Comparison {
	least := cl.Version(120)
	if d.Version/100 == 2 {
		least = 200
	}
	return Comparison{d.CVersion >= least, d.Text(cl.DeviceOpenCLCVersion), fmt.Sprintf("OpenCL C %v or later", least)}
}

func requiredExtensions(d *cl.Device) Comparison {
	required := []string{
		"cl_khr_byte_addressable_store",
		"cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics",
		"cl_khr_local_int32_base_atomics", "cl_khr_local_int32_extended_atomics",
	}
	if d.Embedded && d.Version < 200 || d.Version/100 == 2 { // those versions do not require the atomics
		required = required[:1]
	}
	if d.Version/100 == 2 && d.Images && !d.Embedded {
		required = append(required, "cl_khr_3d_image_writes", "cl_khr_depth_images", "cl_khr_image2d_from_buffer")
	}
	if d.Version >= 310 {
		required = append(required,
			"cl_khr_device_uuid", "cl_khr_extended_bit_ops", "cl_khr_integer_dot_product", "cl_khr_spirv_queries",
			"cl_khr_subgroup_extended_types", "cl_khr_subgroup_rotate", "cl_khr_subgroup_shuffle",
			"cl_khr_subgroup_shuffle_relative", "cl_khr_suggested_local_work_size")
	}
	missing := slices.DeleteFunc(required, d.Has)
	return Comparison{len(missing) == 0, "a list without " + strings.Join(missing, ", "), "a list with them"}
}

// capabilities is the rule that a floating-point configuration has all the bits of one of the choices.
func capabilities(d *cl.Device, p cl.Param, choices ...cl.FPConfig) Comparison {
	q, _ := Find(p)
	config := cl.FPConfig(d.Int(p))
	holds := slices.ContainsFunc(choices, func(bits cl.FPConfig) bool { return config&bits == bits })
	seen := fmt.Sprintf("%s is %#x", q.CName(), config)
	return Comparison{holds, seen, fmt.Sprintf("all the bits of one of %#x", choices)}
}

func floatCapabilities(d *cl.Device) Comparison {
	if d.Embedded {
		return capabilities(d, cl.DeviceSingleFPConfig, cl.FPRoundToNearest, cl.FPRoundToZero)
	}
	return capabilities(d, cl.DeviceSingleFPConfig, cl.FPRoundToNearest|cl.FPInfNaN)
}

func halfCapabilities(d *cl.Device) Comparison {
	return capabilities(d, cl.DeviceHalfFPConfig, cl.FPRoundToNearest|cl.FPInfNaN, cl.FPRoundToZero)
}

func doubleCapabilities(d *cl.Device) Comparison {
	least := cl.FPFMA | cl.FPRoundToNearest | cl.FPInfNaN | cl.FPDenorm
	if d.Version < 200 {
		least |= cl.FPRoundToZero | cl.FPRoundToInf
	}
	return capabilities(d, cl.DeviceDoubleFPConfig, least)
}

func longFeature(d *cl.Device) Comparison {
	const feature = "__opencl_c_int64"
	if !d.Embedded {
		return Comparison{d.Has(feature), describeListed(d, feature), "that the full profile lists it"}
	}
	return bothOrNeither(d, feature, "cles_khr_int64")
}

func writes3D(d *cl.Device) Comparison {
	return bothOrNeither(d, "__opencl_c_3d_image_writes", "cl_khr_3d_image_writes")
}

func bothOrNeither(d *cl.Device, feature, extension string) Comparison {
	seen := describeListed(d, feature) + ", and " + describeListed(d, extension)
	return Comparison{d.Has(feature) == d.Has(extension), seen, "both or neither"}
}

func allocationFits(d *cl.Device) Comparison {
	largest, memory := d.Int(cl.DeviceMaxMemAllocSize), d.Int(cl.DeviceGlobalMemSize)
	seen := fmt.Sprintf("allocations of %d bytes in a memory of %d", largest, memory)
	return Comparison{largest <= memory, seen, "no allocation larger than the memory"}
}

func imageAlignments(d *cl.Device) Comparison {
	pitch, base := d.Int(cl.DeviceImagePitchAlignment), d.Int(cl.DeviceImageBaseAddressAlignment)
	seen := fmt.Sprintf("a pitch alignment of %d and a base address alignment of %d", pitch, base)
	if imagesFromBuffers(d) != "" {
		return Comparison{d.Version < 300 || pitch == 0 && base == 0, seen, "0, since it has no 2D images from buffers"}
	}
	return Comparison{bits.OnesCount(uint(pitch)) == 1 && bits.OnesCount(uint(base)) == 1, seen, "powers of 2"}
}

func limitsWithoutImages(d *cl.Device) Comparison {
	var nonZero []string
	for _, q := range Queries(Images) {
		if !d.Images && d.Int(q.Param) != 0 {
			nonZero = append(nonZero, q.CName())
		}
	}
	return Comparison{nonZero == nil, "no image support, and limits in " + strings.Join(nonZero, ", "), "limits of 0"}
}

// singleType checks that CL_DEVICE_TYPE is exactly one type, and not the default one. This rule was added after OpenCL
// 3.0 was first published.
func singleType(d *cl.Device) Comparison {
	const defaultType = 1
	holds := bits.OnesCount64(uint64(d.Kind)) == 1 && d.Kind != defaultType
	return Comparison{holds, fmt.Sprintf("CL_DEVICE_TYPE is %#x", d.Kind), "one type, and not the default one"}
}

func addressBits(d *cl.Device) Comparison {
	n := d.Int(cl.DeviceAddressBits)
	return Comparison{n == 32 || n == 64, fmt.Sprint("CL_DEVICE_ADDRESS_BITS is ", n), "32 or 64"}
}

// intermediateLanguage does not apply to OpenCL 3.0, in which SPIR-V is optional.
func intermediateLanguage(d *cl.Device) Comparison {
	if d.Version < 210 || d.Version == 300 {
		return Comparison{Holds: true}
	}
	list := d.Text(cl.DeviceILVersion)
	seen := fmt.Sprintf("CL_DEVICE_IL_VERSION is %q", list)
	return Comparison{strings.Contains(list, "SPIR-V"), seen, "a list with SPIR-V"}
}

// listedLanguages gives the versions of OpenCL C that a device of OpenCL 3.0 or later lists.
func listedLanguages(d *cl.Device) (offered []cl.Version) {
	// A cl_name_version has 68 bytes. It starts with the version, whose major and minor numbers have 10 bits each.
	const entry = 68
	list, _ := d.Claim(cl.DeviceOpenCLCAllVersions) // an error has failed the case already
	for ; len(list) >= entry; list = list[entry:] {
		packed := cl.Uint(list[:4])
		offered = append(offered, cl.Version(100*(packed>>22)+10*(packed>>12&0x3ff)))
	}
	return offered
}

// SupportsOpenCLC tells whether a device claims a version of OpenCL C.
func SupportsOpenCLC(d *cl.Device, v cl.Version) bool {
	switch {
	case v <= min(d.CVersion, 120):
		return true
	case d.Version < 300:
		return v <= d.CVersion
	}
	return slices.Contains(listedLanguages(d), v)
}

func languageVersions(d *cl.Device) Comparison {
	offered := listedLanguages(d)
	required := []cl.Version{100, 110, 120, 300, min(d.Version, 310), d.CVersion}
	missing := slices.ContainsFunc(required, func(v cl.Version) bool { return !slices.Contains(offered, v) })
	slices.Sort(required)
	return Comparison{!missing, fmt.Sprint("OpenCL C ", offered), fmt.Sprint("at least ", slices.Compact(required))}
}

// longIntegers requires 64-bit integers of a device with doubles or 64-bit pointers. The full profile always has them.
func longIntegers(d *cl.Device) Comparison {
	hasDoubles := d.Int(cl.DeviceDoubleFPConfig) != 0
	hasWidePointers := d.Version >= 300 && hasCompiler(d) && d.Int(cl.DeviceAddressBits) == 64
	holds := d.Int64() || !hasDoubles && !hasWidePointers
	return Comparison{holds, "doubles or 64-bit pointers, but no 64-bit integers", "64-bit integers too"}
}
