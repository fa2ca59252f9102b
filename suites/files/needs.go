package files

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/spirv"
	"clconform/internal/userfile/piglit"
)

// needs lists what a user's piglit file requires of a device. The test may be nil.
func needs(p *piglit.Program, test *piglit.Test) []harness.Need {
	all := []harness.Need{
		{Feature: "OpenCL C " + p.MinC.String(), Met: func(d *cl.Device) bool { return p.Language(d) >= p.MinC }},
		matching("a platform", p.PlatformPattern, func(d *cl.Device) string { return d.Platform }),
		matching("a device", p.DevicePattern, func(d *cl.Device) string { return d.Name }),
	}
	has := func(kind piglit.Kind) bool {
		isOfKind := func(a piglit.Argument) bool { return a.Kind == kind }
		return test != nil && slices.ContainsFunc(test.Arguments(), isOfKind)
	}
	if p.NeedsImages || has(piglit.Image) || has(piglit.Sampler) {
		all = append(all, harness.Images())
	}
	if has(piglit.SVM) {
		all = append(all, hasSVM)
	}
	if p.IsModule {
		all = append(all, takesModule(p.Binary))
	}
	all = append(all, extensionNeeds(p.DeviceExtensions)...)
	for _, extension := range p.PlatformExtensions {
		all = append(all, harness.Need{Feature: extension + " for its platform", Met: func(d *cl.Device) bool {
			return lists(harness.Must(d.PlatformExtensions()), extension)
		}})
	}
	for _, feature := range p.DeviceFeatures {
		all = append(all, harness.Need{Feature: feature, Met: func(d *cl.Device) bool {
			return hasFeature(d, feature)
		}})
	}
	return all
}

var hasSVM = harness.Need{Feature: "SVM", Met: func(d *cl.Device) bool {
	return d.Version >= 200 && d.Int(cl.DeviceSVMCapabilities) != 0
}}

// takesModule needs the version of SPIR-V that is the second word of a module.
func takesModule(module []byte) harness.Need {
	version := spirv.Version(cl.Uint(module[min(4, len(module)):min(8, len(module))]))
	return harness.Need{Feature: fmt.Sprint("SPIR-V ", version), Met: func(d *cl.Device) bool {
		return slices.Contains(spirv.TargetOf(d).Versions, version)
	}}
}

func extensionNeeds(extensions []string) (all []harness.Need) {
	for _, extension := range extensions {
		all = append(all, harness.Need{Feature: extension, Met: func(d *cl.Device) bool {
			return d.Has(extension) || lists(d.Extensions, extension)
		}})
	}
	return all
}

func lists(extensions []string, wanted string) bool {
	return slices.ContainsFunc(extensions, func(e string) bool { return strings.EqualFold(e, wanted) })
}

func matching(what, pattern string, name func(*cl.Device) string) harness.Need {
	return harness.Need{
		Feature: fmt.Sprintf("to be %s that matches %s", what, pattern),
		Met:     func(d *cl.Device) bool { return regexp.MustCompile(pattern).MatchString(name(d)) },
	}
}

// hasFeature reports whether a device has a feature of OpenCL C. Before OpenCL 3.0 a device lists no features, so other
// queries are used.
func hasFeature(d *cl.Device, feature string) bool {
	if d.Version >= 300 {
		return d.Has(feature)
	}
	switch strings.TrimPrefix(feature, piglit.FeaturePrefix) {
	case "int64":
		return d.Int64()
	case "fp64":
		return d.Doubles()
	case "images":
		return d.Images
	case "3d_image_writes":
		return d.Has("cl_khr_3d_image_writes")
	case "subgroups":
		return d.Has("cl_khr_subgroups")
	case "read_write_images":
		return d.Images && d.Feature(feature)
	case "atomic_order_acq_rel", "atomic_order_seq_cst", "atomic_scope_device", "atomic_scope_all_devices",
		"device_enqueue", "generic_address_space", "pipes", "program_scope_global_variables",
		"work_group_collective_functions":
		return d.Feature(feature)
	}
	return false
}
