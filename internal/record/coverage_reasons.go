package record

import "clconform/internal/text/pattern"

// reasonsNotCovered tells why no case checks some extensions and features. In a name, * stands for any text.
var reasonsNotCovered = []struct {
	reason string
	names  []string
}{
	{"it needs a graphics API", []string{
		"cl_*_gl_*", "cl_*_egl_*", "cl_*_d3d*", "cl_*_dx9_*", "cl_*_va_api_*", "cl_img_use_gralloc_ptr",
		"cl_intel_sharing_format_query", "cl_intel_simultaneous_sharing",
	}},
	{"it needs a graphics API to share an object with", []string{"cl_khr_external_*"}},
	{"it needs a compiler for SPIR 1.2", []string{"cl_khr_spir"}},
	{"Khronos's registry has no specification for it", []string{
		"__opencl_c_intel_bfloat_*", "cl_intel_bfloat16", "cl_intel_concurrent_dispatch", "cl_intel_sigmoid",
		"cl_nv_copy_opts", "cl_nv_create_buffer", "cl_nv_kernel_attribute", "cl_pocl_command_buffer_*",
		"cl_pocl_svm_rect",
	}},
}

// whyNotCovered gives the end of a sentence, or "" if no reason is stated.
func whyNotCovered(claim string) string {
	for _, row := range reasonsNotCovered {
		for _, name := range row.names {
			if pattern.Parse(name).Matches(claim) {
				return ", because " + row.reason
			}
		}
	}
	return ""
}
