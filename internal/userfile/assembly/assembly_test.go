package assembly

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/internal/isolate/testdriver"
	"clconform/internal/spirv"
	"clconform/internal/userfile/rounding"
)

const source = `
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef float real;
typedef struct { char c; float3 v; double d[2]; struct { short a; uint b; } in[2]; } S;
union U { int a; float b; };
typedef union { struct { float x, y; }; float parts[2]; } complex_number;
inline float twice(float x) { return x + x; }
kernel void types(global S *s, global const real *r, global int3 *v, global union U *u, global void *any, long n,
	complex_number c) {}
kernel void copies(global float *x) { x[0] = x[1]; }
kernel void calls(global float *x) { x[0] = twice(x[1]); }
kernel void vectors(global double4 *x) { x[0] *= x[1]; }
kernel void builtin(global float *x) { x[0] = exp(x[1]); }
kernel void native(global float *x) { x[0] = native_exp(x[1]); }
void swap(global float *x, float first) { x[0] = x[1], x[1] = first; }
kernel void sorts(global float *x) { if (x[0] > x[1]) swap(x, x[0]); vstore4(vload4(1, x), 2, x); }
kernel void unpacks(global float *x, global half *h) { x[0] = 3 * vload_half(0, h); }
kernel void rough(global float *x) { x[0] = half_exp(x[1]); }
kernel void filters(global float4 *x, read_only image2d_t m) {
	const sampler_t s = CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP;
	x[0] = read_imagef(m, s, x[0].xy);
}
`

func TestWhatClangTellsOfAKernel(t *testing.T) {
	testdriver.FrontEnd(t)
	g := NewWithT(t)
	clang, err := spirv.InspectStrictly(source, nil)
	g.Expect(clang.Compiles).To(BeTrue(), "%v %v", err, clang.Errors)

	described := map[int]string{}
	for i, p := range Parameters(clang.Assembly, "types") {
		described[i] = fmt.Sprint(p)
	}
	g.Expect(described).To(Equal(map[int]string{
		0: "{s [char padding[15] float[3] padding[4] double[2] short padding[2] uint short padding[2] uint]}",
		1: "{r [float]}",
		2: "{v [int[3] padding[4]]}",
		3: "{u [uchar[4]]}",
		4: "{any []}",
		5: "{n [long]}",
		6: "{c [float[2]]}",
	}))
	for kernel, bits := range map[string]int{
		"copies": rounding.Exact, "calls": 10, "vectors": 40, "builtin": 10, "native": 5, "filters": 5,
		"sorts": rounding.Exact, "unpacks": 10, "rough": 6,
	} {
		g.Expect(rounding.PrecisionOf(Reachable(clang.Assembly, kernel))).To(Equal(bits), kernel)
	}
}
