package spirv_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/isolate/testdriver"
	"clconform/internal/spirv"
)

const manyKernels = `
float twice(float x) { return x + x; }
kernel void copies(global float *x) { x[0] = x[1]; }
kernel void calls(global float *x) { x[0] = twice(x[1]); }
kernel void vectors(global double4 *x) { x[0] *= x[1]; }
kernel void rough(global float *x) { x[0] = half_exp(x[1]); }
kernel void fast(global float4 *x) { x[0] = fast_normalize(x[1]); }
kernel void native(global float *x) { x[0] = native_exp(x[1]); }
kernel void filters(global float4 *x, read_only image2d_t m) {
	const sampler_t s = CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP;
	x[0] = read_imagef(m, s, x[0].xy);
}
kernel void counts(global int *x) { atomic_inc(x); }
kernel void appends(global int *x) { x[atomic_inc(x)] = 1; }
kernel void lane(global int *x) { x[0] = get_sub_group_local_id(); }
kernel void reduces(global int *x) { x[0] = sub_group_reduce_add(x[1]); }
`

func TestWhatAKernelOfAModuleUses(t *testing.T) {
	testdriver.FrontEnd(t)
	g := NewWithT(t)
	frontEnd, err := spirv.Find("")
	g.Expect(err).NotTo(HaveOccurred())
	j := job
	j.Source, j.Options, j.Target.Images = manyKernels, "-cl-std=CL2.0", true
	j.Target.Extensions = []string{"cl_khr_fp64", "cl_khr_subgroups"}
	module, err := frontEnd.Compile(j)
	g.Expect(err).NotTo(HaveOccurred())
	for kernel, want := range map[string]spirv.Uses{
		"copies": {}, "calls": {FloatWidth: 32}, "vectors": {FloatWidth: 64},
		"rough": {FloatWidth: 16}, "fast": {FloatWidth: 16},
		"native": {Approximations: true, FloatWidth: 32}, "filters": {Approximations: true, FloatWidth: 32},
		"counts": {}, "appends": {AtomicOrder: true}, "lane": {SubGroups: true}, "reduces": {SubGroups: true},
	} {
		uses, ok := spirv.UsesOf(module, kernel)
		g.Expect(ok).To(BeTrue(), kernel)
		g.Expect(uses).To(Equal(want), kernel)
	}
	_, ok := spirv.UsesOf(module, "missing")
	g.Expect(ok).To(BeFalse())
}
