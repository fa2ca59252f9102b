package source

import (
	"math"
	"strconv"

	"clconform/harness"
	"clconform/harness/cl"
)

// This file lists predefined macros with their values, for the forms in preprocessor.cl.

// mathConstant is a macro such as M_PI, which also exists with the endings _F and _H.
type mathConstant struct {
	Name  string
	value float64
}

// MathConstants lists them all.
func (models) MathConstants() []mathConstant {
	return []mathConstant{
		{"M_E", math.E}, {"M_LOG2E", math.Log2E}, {"M_LOG10E", math.Log10E}, {"M_LN2", math.Ln2}, {"M_LN10", math.Ln10},
		{"M_PI", math.Pi}, {"M_PI_2", math.Pi / 2}, {"M_PI_4", math.Pi / 4}, {"M_1_PI", 1 / math.Pi},
		{"M_2_PI", 2 / math.Pi}, {"M_2_SQRTPI", 2 / math.SqrtPi}, {"M_SQRT2", math.Sqrt2},
		{"M_SQRT1_2", 1 / math.Sqrt2},
	}
}

func (c mathConstant) nearest(s harness.Scalar) string {
	return strconv.FormatFloat(s.Value(s.Number().FromFloat(c.value)), 'x', -1, 64)
}

// Half is the nearest half, as a literal of the type float.
func (c mathConstant) Half() string { return c.nearest(harness.Half) + "f" }

// Float is the nearest float.
func (c mathConstant) Float() string { return c.nearest(harness.Float) + "f" }

// Double is the nearest double.
func (c mathConstant) Double() string { return c.nearest(harness.Double) }

// claim is a macro that must be defined if, and only if, the device claims an extension or a feature.
type claim struct {
	Name    string
	Claimed int // 1 or 0
}

func claimsOf(d *cl.Device, names ...string) (claims []claim) {
	for _, name := range names {
		claims = append(claims, claim{name, truth(d.Has(name))})
	}
	return claims
}

// LanguageExtensions lists extensions that change the language in all its versions.
func (m models) LanguageExtensions() []claim {
	return claimsOf(m.device,
		"cl_khr_fp16", "cl_khr_fp64", "cl_khr_byte_addressable_store", "cl_khr_int64_base_atomics",
		"cl_khr_int64_extended_atomics", "cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics",
		"cl_khr_local_int32_base_atomics", "cl_khr_local_int32_extended_atomics", "cl_khr_3d_image_writes",
		"cl_khr_depth_images", "cl_khr_gl_msaa_sharing", "cl_khr_extended_bit_ops", "cl_khr_extended_async_copies",
	)
}

// LanguageFeatures lists the optional features of OpenCL C 3.0.
func (m models) LanguageFeatures() []claim {
	return claimsOf(m.device,
		"__opencl_c_3d_image_writes", "__opencl_c_atomic_order_acq_rel", "__opencl_c_atomic_order_seq_cst",
		"__opencl_c_atomic_scope_device", "__opencl_c_atomic_scope_all_devices", "__opencl_c_device_enqueue",
		"__opencl_c_generic_address_space", "__opencl_c_fp64", "__opencl_c_images", "__opencl_c_int64",
		"__opencl_c_pipes", "__opencl_c_program_scope_global_variables", "__opencl_c_read_write_images",
		"__opencl_c_subgroups", "__opencl_c_work_group_collective_functions",
	)
}
