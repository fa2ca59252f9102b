package catalogue

import (
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness"
	"clconform/internal/record"
)

func TestChecksComeFromDeclarationsAndNotFromMessages(t *testing.T) {
	cases := []harness.Case{
		{Name: "s/needs", Needs: []harness.Need{harness.Extension("cl_a", "cl_b")}},
		{Name: "s/both", Needs: []harness.Need{harness.Extension("cl_a")}, Covers: []string{"cl_a", "cl_c"}},
		{Name: "s/message", Needs: []harness.Need{{Feature: "cl_d"}}},
	}
	NewWithT(t).Expect(Checks(cases)).To(Equal(record.Checks{
		"cl_a": {"s/needs", "s/both"},
		"cl_b": {"s/needs"},
		"cl_c": {"s/both"},
	}))
}

func TestTheSuitesDeclareWhatTheyCover(t *testing.T) {
	g, checks := NewWithT(t), Checks(Listed().Cases())
	// Every case that covers the extension must have a name that matches.
	for extension, names := range map[string]string{
		"cl_ext_image_unorm_int_2_101010":      `^images/.*/type=unorm_int_2_101010`,
		"cl_ext_image_unsigned_10x6_12x4_14x2": `^images/.*/type=\w+(10x6|12x4|14x2)`,
		"cl_khr_3d_image_writes":               `^images/write/.*3d`,
		"__opencl_c_3d_image_writes":           `^images/write/.*3d`,
		"cles_khr_2d_image_array_writes":       `^images/write/.*2d_array`,
		"cl_khr_srgb_image_writes":             `^images/write/.*/order=s`,
		"cl_khr_image2d_from_buffer":           `from_buffer/2d|2d_over_\w*buffer|^subgroup/image/`,
		"cl_khr_byte_addressable_store":        `^kernelwriter/memory/store/storage=buffer/type=u?int8`,
		"cl_khr_global_int32_base_atomics":     `/style=old/type=u?int32/in=global`,
		"cl_khr_local_int32_extended_atomics":  `/style=old/type=u?int32/in=local`,
		"cl_khr_int64_base_atomics":            `/atomic/.*/type=u?int64`,
		"__opencl_c_atomic_scope_device":       `/style=c11/.*/in=global|/scope=(device|default)/`,
		"cl_khr_integer_dot_product":           `^kernelwriter/\w+/dot`,
		"cl_exp_defined_builtin_kernels":       `^tensor_ext/builtin/`,
	} {
		g.Expect(checks[extension]).To(HaveEach(MatchRegexp(names)), extension)
	}
	g.Expect(checks["cl_exp_tensor"]).To(ContainElement(HavePrefix("tensor_ext/view")))
	g.Expect(checks["cl_exp_tensor"]).NotTo(ContainElement(HavePrefix("tensor_ext/absent")))
	g.Expect(checks).To(HaveKey("__opencl_c_fp64"))
	g.Expect(checks).NotTo(HaveKey("cl_khr_spir"), "a query alone does not cover an extension")
}
