package subgroup

import (
	_ "embed"
	"maps"

	"clconform/harness"
	"clconform/suites/internal/staging"
	"clconform/suites/internal/subgroups"
	"clconform/suites/internal/sycl"
)

// This file tests the staging of matrix tiles in SYCL: with group_load and group_store, and in plain SYCL 2020. The
// results get the same checks as those of the OpenCL C kernels.

//go:embed staging.cpp.txt
var stagingSource string

// result is what staging.cpp.txt outputs.
type result string

const (
	tiles        result = "tiles"
	product      result = "product"
	jointProduct result = "joint_matrix"
)

// syclProgram has a program of its own for plain SYCL, so that a fault in the extension cannot break its build.
func (s stagingCase) syclProgram() string {
	if s.route == staging.GroupLoad {
		return staging.SYCLSource + stagingSource
	}
	return staging.SYCLSource + "#define PLAIN\n" + stagingSource
}

func (r result) run(t *harness.T, s stagingCase) {
	sycl.Compiler(t)
	m := newMatrices(t, s.shape(), s.typ)
	want := m.blankTiles()
	if r != tiles {
		want = m.fillWithIntegers(t)
	}
	shape := m.shape
	options := sycl.Options{
		"route": s.route, "type": s.typ, "result": r, "steps": steps, "m": shape.M, "n": shape.N, "k": shape.K,
		"groups": shape.Groups, "lanes": shape.Lanes, "vnni": shape.VNNI, "runs": max(shape.Runs, 1),
	}
	maps.Copy(options, staging.CutOptions(m.cut))
	sycl.RunWith(t, s.syclProgram(), options, [][]byte{m.a, m.b, make([]byte, len(want))}, func(after [][]byte) {
		if r == tiles {
			m.checkTiles(t, after[2])
		} else {
			m.checkProduct(t, after[2], want)
		}
	})
}

// syclNeeds are the needs on an OpenCL device.
func (s stagingCase) syclNeeds() []harness.Need {
	if s.route == staging.GroupLoad {
		s.route = subgroups.Indexed
	}
	needs := append(s.config().Needs(), needsGroupOf(s.shape().Groups*s.shape().Lanes))
	if s.typ == staging.Half {
		return append(needs, harness.Extension("cl_khr_fp16"))
	}
	return needs
}

// withGroupLoad selects the cases with the extension. Each sub-group size is another kernel, so the small shapes use
// only one, and check only the tiles.
func (r result) withGroupLoad(s stagingCase) bool {
	if r == jointProduct {
		return s.defined() && s.tiling.fromDPCPP() && s.tiling.lanes == 16 && s.vnni > 1
	}
	return s.defined() && (s.tiling.fromDPCPP() || r == tiles && s.tiling.lanes == 8)
}

// inPlainSYCL selects the cases without the extension. Those with 32 lanes have work-groups that any GPU allows.
func (r result) inPlainSYCL(s stagingCase) bool {
	l := s.tiling
	isSmall := !l.fromDPCPP() && (l.lanes == 8 || l.items != 0)
	if r == product {
		isSmall = isSmall && l.perA == 1 && l.perB == 8
	}
	return (s.vnni == 1 || s.packed()) && (isSmall || l == tiling{lanes: 16, groups: 32})
}

func (r result) test(group string, rule harness.Rule, params harness.Params[stagingCase]) harness.Test[stagingCase] {
	return harness.Test[stagingCase]{
		Name: group + "/" + string(r), Rule: rule, Patience: sycl.TimeFactor,
		Labels:  harness.Always[stagingCase](sycl.Label),
		Params:  params.QuickSingles(),
		Program: func(stagingCase) string { return group },
		Needs:   stagingCase.syclNeeds,
		Run:     r.run,
	}
}

func syclStagingTests() harness.Suite {
	const group, plainGroup = "subgroup/sycl/staging", "subgroup/sycl/plain_staging"
	extended := harness.Combine((*stagingCase).varyTiles).Derive(func(s *stagingCase) { s.route = staging.GroupLoad })
	plain := harness.Combine(func(s *stagingCase) harness.Fields {
		route := harness.Vary("route", &s.route, subgroups.Indexed, subgroups.Emulated)
		return append(harness.Fields{route}, s.varyTiles()...)
	})
	matrixRule := harness.Rule{Document: "sycl_ext_oneapi_matrix", Section: "Multiply and Add"}
	plainRule := sycl.Rule("Local accessor")
	return harness.Suite{
		tiles.test(group, syclRule, extended.Where(tiles.withGroupLoad)),
		product.test(group, syclRule, extended.Where(product.withGroupLoad)),
		jointProduct.test(group, matrixRule, extended.Where(jointProduct.withGroupLoad)),
		tiles.test(plainGroup, plainRule, plain.Where(tiles.inPlainSYCL)),
		product.test(plainGroup, plainRule, plain.Where(product.inPlainSYCL)),
	}
}
