package catalogue

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/isolate"
	"clconform/internal/isolate/testdriver"
	"clconform/internal/text/pattern"
	"clconform/reports"
)

// kind is a kind of device, as Intel's runtime can be made to look.
type kind string

const (
	noSubGroups  kind = "no sub-groups"
	khronos      kind = "Khronos's only"
	intelAnySize kind = "Intel's without required sizes"
	intel        kind = "Intel's"
	nvidia       kind = "NVIDIA's"
)

var kinds = map[kind]override{
	noSubGroups: {
		Version: "3.0",
		Hidden:  `\w*sub_?group\w*`,
		Sizes:   map[cl.Param]int{cl.DeviceMaxNumSubGroups: 0},
	},
	khronos:      {Hidden: `cl_intel_\w*`},
	intelAnySize: {Hidden: "cl_intel_required_subgroup_size"},
	intel:        {},
	// Inline PTX does not build here. Without it every lane is lane 0, so these cases launch and then fail.
	nvidia: {
		Version:    "3.0",
		Hidden:     "__opencl_c_subgroups",
		Extensions: "cl_khr_fp64 cl_nv_device_attribute_query",
		Sizes: map[cl.Param]int{
			cl.DeviceMaxNumSubGroups: 0, cl.DeviceWarpSizeNV: 32, cl.DeviceComputeCapabilityMajorNV: 9,
			cl.DeviceLocalMemSize: 48 << 10, cl.DeviceMaxWorkGroupSize: 1024,
		},
		GroupLimit:  256,
		Pattern:     `(?s)\(\{ uint id; .*?\}\)|__asm__ volatile\(.*?\)\)(;)`,
		Replacement: "0u$1",
	},
}

var (
	everyKind     = []kind{noSubGroups, khronos, intelAnySize, intel, nvidia}
	withSubGroups = []kind{khronos, intelAnySize, intel}
	withIntels    = []kind{intelAnySize, intel}
)

// features has, for each feature, the kinds that claim it and patterns for its cases. Braces list alternatives, and
// each pattern that they make needs a quick case of its own.
var features = []struct {
	name     string
	kinds    []kind
	patterns string
}{
	{"local memory", everyKind, "subgroup/{load,store}/{emulated,work_group}"},
	{"staging without sub-groups", everyKind, "subgroup/staging/{tiles,product}/route=emulated"},
	{"work-group functions", everyKind, "subgroup/function/work_group"},
	{"the limit on work-groups", everyKind, "subgroup/layout/group_limit"},

	{"ids", withSubGroups, "subgroup/layout/{ids,members,helper,enqueued,query/max_size,query/count}"},
	// The rows "staging" and "copy benchmarks" have indexing with the other widths, and the rows of the functions have
	// shuffles with them.
	{"indexing", withSubGroups, "subgroup/{load,store}/indexed/*/type=uint/*/*/placement={striped,blocked}"},
	{"shuffles", withSubGroups, "subgroup/{load,store}/shuffle/*/type={uint,ulong}"},
	{"a short sub-group", withSubGroups, "subgroup/{load,store}/{indexed,shuffle}/*/*/*/fit=partial"},
	{"staging", withSubGroups, "subgroup/staging/tiles/route=indexed/type={int8,bfloat16,float}"},
	{"staging's product", withSubGroups, "subgroup/staging/product/route=indexed"},
	{"copy benchmarks", withSubGroups, "bandwidth/subgroup/any_size/route={indexed,shuffle}/bits={8,16,32,64}"},
	{"staging benchmarks", withSubGroups, "bandwidth/subgroup/staging/type={int8,bfloat16,float}/route=indexed"},
	{"functions", withSubGroups, "subgroup/function/{core,barrier,vote,ballot,arithmetic,clustered}"},
	{"shuffle functions", withSubGroups, "subgroup/function/{shuffle,relative,rotate}"},
	{"control flow", withSubGroups, "subgroup/function/core/*/*/setting={some_sub_groups,some_groups,loop}"},
	{"helpers and options", withSubGroups, "subgroup/function/core/*/*/setting={helper,long_helper,unoptimised}"},

	{"Intel's functions", withIntels, "subgroup/function/{intel_shuffle,intel_narrow}"},
	{"Intel's blocks", withIntels, "subgroup/{load,store}/block/memory=global/" + widths},
	{"Intel's shuffles", withIntels, "subgroup/{load,store}/intel_shuffle/memory=global/type={uint,uchar4}"},
	{"blocks of 16", withIntels, "subgroup/{load,store}/block/*/*/*/*/*/per_lane=16"},
	{"local blocks", withIntels, "subgroup/{load,store}/block/memory=local"},
	{"blocks in other buffers", withIntels, "subgroup/{load,store}/block_in/{sub_buffer,host_pointer}"},
	{"image blocks", withIntels, "subgroup/image/{load,store}{,_in,_ui,_read_write}"},
	{"staging by blocks", withIntels, "subgroup/staging/tiles/route=block/type={int8,bfloat16,float}"},
	{"staging by local blocks", withIntels, "subgroup/staging/tiles/route=local_block"},
	{"Intel's copies", withIntels, "bandwidth/subgroup/any_size/route={block,intel_shuffle}/bits={8,16,32,64}"},
	{"block staging benchmarks", withIntels, "bandwidth/subgroup/staging/type={int8,bfloat16,float}/route=block"},
	{"required sizes", []kind{intel}, "subgroup/layout/required"},
	{"functions at those sizes", []kind{intel}, "subgroup/function/core/*/*/setting={smallest,largest}"},

	{"warps", []kind{nvidia}, "subgroup/{load,store}/warp/*/" + widths},
	{"warp staging benchmarks", []kind{nvidia}, "bandwidth/subgroup/staging/type={int8,bfloat16}/route=warp"},
	{
		"staging by warps", []kind{nvidia},
		"subgroup/staging/tiles/route=warp/*/*/shape=s32_{a1_*,a2_*,a4_*,*_b8,*_b16}_in256",
	},
	{"upstream's shape", []kind{nvidia}, "subgroup/staging/tiles/route=warp/*/*/shape=s32_upstream32"},
	{"tensor cores", []kind{nvidia}, "subgroup/staging/tensor_cores/type={int8,half,bfloat16}/*/shape=*_in256"},
}

const widths = "type={uchar,ushort,uint,ulong}"

func expand(text string) (all []string) {
	head, rest, found := strings.Cut(text, "{")
	if !found {
		return []string{text}
	}
	choices, tail, _ := strings.Cut(rest, "}")
	for choice := range strings.SplitSeq(choices, ",") {
		all = append(all, expand(head+choice+tail)...)
	}
	return all
}

var listed = sync.OnceValue(func() map[string]harness.Case {
	byName := map[string]harness.Case{}
	for _, c := range Listed().Cases() {
		byName[c.Name] = c
	}
	return byName
})

// overridden gives a function that runs a case on Intel's runtime in the override.
func overridden(t *testing.T, d override) func(name string) reports.Result {
	t.Helper()
	d.apply(t)
	w := isolate.NewWorker(testdriver.Config(t, testdriver.Intel))
	t.Cleanup(func() { w.Close() })
	return func(name string) reports.Result {
		outcome, err := w.Run(t.Context(), listed()[name], harness.Settings{Seed: 1})
		if err != nil {
			t.Fatal(name, err)
		}
		return outcome.Result
	}
}

func TestEveryClaimedFeatureHasAQuickCaseThatRuns(t *testing.T) {
	quick := slices.DeleteFunc(Listed().Cases(), func(c harness.Case) bool { return !c.Quick && !c.QuickInBench })
	for _, k := range everyKind {
		t.Run(string(k), func(t *testing.T) {
			d := kinds[k]
			d.EmptyKernels = true // whether a case runs is decided before its kernel does anything
			run := overridden(t, d)
			for _, feature := range features {
				for _, text := range expand(feature.patterns) {
					wanted := pattern.Parse(text)
					runs := slices.ContainsFunc(quick, func(c harness.Case) bool {
						if !wanted.Matches(c.Name) {
							return false
						}
						result := run(c.Name)
						if result.Status == reports.Error {
							t.Errorf("%s: %s", c.Name, result.Message)
						}
						return result.Status != reports.Skip
					})
					if claimed := slices.Contains(feature.kinds, k); runs != claimed {
						t.Errorf("%s: claimed: %v; a quick case of %s runs: %v", feature.name, claimed, text, runs)
					}
				}
			}
		})
	}
}

func TestOpenCL31MustListItsSubGroupFunctions(t *testing.T) {
	const (
		extensions = "commands/device/agreement/required_extensions"
		feature    = "subgroup/layout/agreement/sub_group_feature"
		count      = "subgroup/layout/claim/max_num_sub_groups"
	)
	none := map[cl.Param]int{cl.DeviceMaxNumSubGroups: 0}
	for _, c := range []struct {
		override override
		name     string
	}{
		{override{Hidden: "cl_khr_subgroup_extended_types"}, extensions},
		{override{Hidden: "cl_khr_subgroup_rotate"}, extensions},
		{override{Hidden: "cl_khr_subgroup_shuffle"}, extensions},
		{override{Hidden: "cl_khr_subgroup_shuffle_relative"}, extensions},
		{override{Hidden: "__opencl_c_subgroups"}, feature},
		{override{Hidden: "__opencl_c_subgroups|cl_khr_subgroups", Sizes: none}, count},
	} {
		t.Run(c.override.Hidden, func(t *testing.T) {
			if got := overridden(t, override{})(c.name); got.Status != reports.Pass {
				t.Errorf("%s without the override: %s\n%s", c.name, got.Status, got.Message)
			}
			run := overridden(t, c.override)
			if got := run(c.name); got.Status != reports.Fail {
				t.Errorf("%s: %s\n%s", c.name, got.Status, got.Message)
			}
			// Hiding a function does not excuse the device from its cases.
			const shuffle = "subgroup/load/shuffle/memory=global/type=uint/size=any/fit=whole/" +
				"placement=striped/per_lane=2/align=least"
			if got := run(shuffle); got.Status == reports.Skip {
				t.Error(got.Message)
			}
		})
	}
}

func TestStagingAboveTheKernelsLimitOnlyWarns(t *testing.T) {
	const (
		limit    = "subgroup/layout/group_limit"
		within   = "subgroup/staging/tiles/route=emulated/type=int8/vnni=1/shape=s16_a1_b8"
		upstream = "subgroup/staging/tiles/route=emulated/type=int8/vnni=1/shape=s16_upstream32"
	)
	for name, c := range map[string]struct {
		override override
		want     map[string]reports.Status
	}{
		"right": {override{GroupLimit: 256}, map[string]reports.Status{limit: reports.Fail, upstream: reports.Pass}},
		"wrong": {
			override{GroupLimit: 256, Pattern: `barrier\(CLK_LOCAL_MEM_FENCE\)`},
			map[string]reports.Status{within: reports.Fail, upstream: reports.Warn},
		},
		"before 3.0": {override{GroupLimit: 256, Version: "1.2"}, map[string]reports.Status{limit: reports.Warn}},
	} {
		t.Run(name, func(t *testing.T) {
			run := overridden(t, c.override)
			for name, want := range c.want {
				if got := run(name); got.Status != want {
					t.Errorf("%s: %s, want %s\n%s", name, got.Status, want, got.Message)
				}
			}
		})
	}
}
