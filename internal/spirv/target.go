package spirv

import (
	"fmt"
	"slices"
	"strings"

	"clconform/harness/cl"
)

// Target is what a front end (a compiler from OpenCL C to SPIR-V) must know of a device.
type Target struct {
	Versions    []Version // the SPIR-V versions in ascending order; empty if the device does not support SPIR-V
	OpenCL      cl.Version
	AddressBits int
	Embedded    bool
	Images      bool
	Extensions  []string // the extensions and the OpenCL C features
	Allowed     []string // the SPIR-V extensions that a module may use
	Lacking     []uint32 // the capabilities that a module may not use
	// WeakFences is set if a barrier must not be sequentially consistent.
	WeakFences bool
	// DeviceScope is set if an atomic function may have the whole device as its scope.
	DeviceScope bool
}

// TargetOf queries a device.
func TargetOf(d *cl.Device) Target {
	if d.Version < 210 && !d.Has("cl_khr_il_program") {
		return Target{}
	}
	t := Target{OpenCL: d.Version, AddressBits: d.Int(cl.DeviceAddressBits), Embedded: d.Embedded, Images: d.Images}
	for name := range strings.FieldsSeq(d.Text(cl.DeviceILVersion)) {
		var major, minor int
		if _, err := fmt.Sscanf(name, "SPIR-V_%d.%d", &major, &minor); err == nil {
			t.Versions = append(t.Versions, NewVersion(major, minor))
		}
	}
	slices.Sort(t.Versions)
	extensions := slices.Compact(slices.Sorted(slices.Values(d.Extensions)))
	t.Extensions = slices.DeleteFunc(extensions, func(name string) bool {
		return !identifier.MatchString(name) // the names become macros and arguments
	})
	const orderSeqCst = 1 << 2 // CL_DEVICE_ATOMIC_ORDER_SEQ_CST
	t.Lacking = unsupportedCapabilities(d)
	t.WeakFences = d.Version >= 300 && d.Int(cl.DeviceAtomicFenceCapabilities)&orderSeqCst == 0
	t.DeviceScope = d.Version < 300 || d.Has("__opencl_c_atomic_scope_device")
	var listed []string
	if d.Version >= 310 || d.Has("cl_khr_spirv_queries") {
		listed = d.Texts(cl.DeviceSPIRVExtensions)
	}
	for _, e := range spirvExtensions {
		if d.Has(e.openCL) || slices.Contains(listed, e.spirv) {
			t.Allowed = append(t.Allowed, e.spirv)
		}
	}
	return t
}

// newest returns the target's latest version up to a limit, or else its oldest.
func (t Target) newest(limit Version) Version {
	i, found := slices.BinarySearch(t.Versions, limit)
	if found {
		return limit
	}
	return t.Versions[max(i-1, 0)]
}

// SpecialisableVersion returns the target's lowest version in which a kernel may have specialisation constants, which
// is 1.1 or later. If there is none, it returns the target's lowest version and false.
func (t Target) SpecialisableVersion() (Version, bool) {
	i := slices.IndexFunc(t.Versions, func(v Version) bool { return v >= NewVersion(1, 1) })
	return t.Versions[max(i, 0)], i >= 0
}

// spirvExtensions lists the SPIR-V extensions that our kernels can use, each with the OpenCL extension that allows it.
var spirvExtensions = []struct{ spirv, openCL string }{
	{"SPV_INTEL_subgroups", "cl_intel_spirv_subgroups"},
	{"SPV_KHR_bit_instructions", "cl_khr_extended_bit_ops"},
	{"SPV_KHR_integer_dot_product", "cl_khr_integer_dot_product"},
	{"SPV_KHR_no_integer_wrap_decoration", "cl_khr_spirv_no_integer_wrap_decoration"},
	{"SPV_KHR_subgroup_rotate", "cl_khr_subgroup_rotate"},
	{"SPV_KHR_uniform_group_instructions", "cl_khr_work_group_uniform_arithmetic"},
}

// macros returns the options that define the macros which the device's own compiler would define.
func (t Target) macros() []string {
	macros := []string{fmt.Sprint("-D__OPENCL_VERSION__=", int(t.OpenCL))}
	if t.Embedded {
		macros = append(macros, "-D__EMBEDDED_PROFILE__=1")
	}
	if t.Images {
		macros = append(macros, "-D__IMAGE_SUPPORT__=1")
	}
	return macros
}

// environment returns the variables that describe the target to a user's front end.
func (t Target) environment() []string {
	return []string{
		fmt.Sprint("SPIRV_VERSION=", t.Versions[len(t.Versions)-1]),
		"SPIRV_EXTENSIONS=" + strings.Join(t.Allowed, " "),
		"DEVICE_EXTENSIONS=" + strings.Join(t.Extensions, " "),
		fmt.Sprint("DEVICE_ADDRESS_BITS=", t.AddressBits),
	}
}
