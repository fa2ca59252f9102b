// Package subgroup checks sub-groups: how work-items are assigned to them, every sub-group and work-group function, and
// the ways in which a sub-group loads and stores blocks of data, from OpenCL C and from SYCL.
//
// The case names use these terms:
//   - A lane is a work-item of a sub-group.
//   - A route is a way to move a block, such as plain indexing, shuffles or Intel's block functions.
//   - In a striped placement, neighbouring lanes hold neighbouring elements. In a blocked placement, each lane holds a
//     contiguous run.
//   - Staging copies tiles of two matrices to local memory, as a matrix multiplication does.
//
// The expected values come from the package reference/lanes.
package subgroup

import (
	"slices"

	"clconform/harness"
	"clconform/internal/claims"
	"clconform/reference/numeric"
	"clconform/suites/internal/sharedtests"
	"clconform/suites/internal/subgroups"
	"clconform/suites/subgroup/internal/functions"
)

// Suite lists the tests.
var Suite = sharedtests.WithBuildModes("subgroup", tests,
	sharedtests.Sample{
		Name:  "scan",
		Case:  "subgroup/function/core/sub_group_scan_exclusive_add/type=int/setting=plain/group=101",
		Quick: []harness.BuildMode{harness.Unoptimised, harness.SPIRVUnoptimised},
	},
	sharedtests.Sample{
		Name:  "staging",
		Case:  "subgroup/staging/tiles/route=emulated/type=int8/vnni=1/shape=s4_a1_b8",
		Quick: []harness.BuildMode{harness.Reloaded, harness.SPIRV},
	},
)

var tests = slices.Concat(
	layoutTests(), moveTests(), imageTests(), stagingTests(), functions.Tests(), syclTests(),
	sharedtests.Claims("subgroup/layout", claims.Groups),
)

var (
	builtInRule = harness.OpenCLC("Sub-Group Functions")
	barrierRule = harness.OpenCLC("Synchronization Functions")
	idRule      = harness.OpenCLC("Work-Item Functions")
	queryRule   = harness.API("Kernel Object Queries")
	blockRule   = harness.Rule{Document: "cl_intel_subgroups", Section: "Sub-group Read and Write Functions"}
	sizeRule    = subgroups.SizeRule
)

const anySize = subgroups.AnySize

// direction is load or store. Each is checked alone, because a round trip would hide a permutation that both share.
type direction string

const (
	load  direction = "load"
	store direction = "store"
)

type group = subgroups.Group

func boolToInt(b bool) int { return numeric.FromBool[int](b) }
