package catalogue

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/isolate"
	"clconform/internal/isolate/testdriver"
	"clconform/internal/run/pool"
	"clconform/reports"
)

const kib, mib = 1 << 10, 1 << 20

// minimums has each limit of the tables "Device Queries" and "OpenCL Embedded Device Queries".
var minimums = map[cl.Param]struct{ full, embedded int }{
	cl.DeviceMaxComputeUnits:       {1, 1},
	cl.DeviceGlobalMemCacheSize:    {0, 0},
	cl.DeviceGlobalMemSize:         {32 * mib, mib},
	cl.DeviceMaxMemAllocSize:       {32 * mib, mib},
	cl.DeviceLocalMemSize:          {32 * kib, kib},
	cl.DeviceMaxConstantBufferSize: {64 * kib, kib},
	cl.DeviceMaxConstantArgs:       {8, 4},
	cl.DeviceMaxParameterSize:      {1024, 256},
	cl.DevicePrintfBufferSize:      {mib, kib},
	cl.DeviceImage2DMaxWidth:       {16384, 2048},
	cl.DeviceImage2DMaxHeight:      {16384, 2048},
	cl.DeviceImage3DMaxWidth:       {2048, 2048},
	cl.DeviceImage3DMaxHeight:      {2048, 2048},
	cl.DeviceImage3DMaxDepth:       {2048, 2048},
	cl.DeviceImageMaxBufferSize:    {65536, 2048},
	cl.DeviceImageMaxArraySize:     {2048, 256},
	cl.DeviceMaxSamplers:           {16, 8},
	cl.DeviceMaxReadImageArgs:      {128, 8},
	cl.DeviceMaxWriteImageArgs:     {64, 8},
	cl.DeviceMaxReadWriteImageArgs: {64, 8},
}

// smallDevice has the minimum limits of its profile, except for the size of its work-groups.
func smallDevice(embedded bool, group int, itemSizes [3]int) override {
	claims := map[cl.Param]int{cl.DeviceMaxWorkGroupSize: group}
	for p, least := range minimums {
		claims[p] = least.full
		if embedded {
			claims[p] = least.embedded
		}
	}
	return override{Embedded: embedded, Limits: limits{Claims: claims, ItemSizes: itemSizes, KernelGroup: group}}
}

func (d override) withoutLongs() override {
	d.Limits.NoLongs, d.Limits.Claims[cl.DeviceDoubleFPConfig] = true, 0
	d.Hidden = `cl_khr_fp64|__opencl_c_fp64|__opencl_c_int64|cl_khr_int64_\w+|cl_intel_subgroups_long`
	return d
}

// oldestEmbedded has only what the embedded profile of OpenCL 1.2 demands.
func oldestEmbedded() override {
	d := smallDevice(true, 64, [3]int{64, 64, 64}).withoutLongs()
	d.Version, d.Extensions = "1.2", "cl_khr_byte_addressable_store"
	maps.Copy(d.Limits.Claims, map[cl.Param]int{
		cl.DeviceImage3DMaxWidth: 0, cl.DeviceImage3DMaxHeight: 0, cl.DeviceImage3DMaxDepth: 0,
		cl.DeviceMaxWriteImageArgs: 1, cl.DeviceMaxReadWriteImageArgs: 0,
	})
	return d
}

// narrowGPU has three limits on a work-group that all differ: of the device, of a kernel, and of each side.
func narrowGPU() override {
	d := smallDevice(false, 256, [3]int{16, 2, 1})
	d.Limits.KernelGroup, d.Limits.Claims[cl.DeviceType] = 24, int(cl.DeviceTypeGPU)
	return d
}

// demanding names cases that come nearest to some limit. They are in every sample.
var demanding = []string{
	"subgroup/function/work_group/work_group_reduce_add/type=int/setting=plain/group=1023",
	"images/read/codes/2d/order=rgba/type=unorm_int16/color=natural",
	"images/slice/channels/type=float/groups=uniform/tensor=1x32x32x256/outputs=4",
	"images/slice/channels/type=float/groups=uniform/tensor=2x5x7x24/outputs=2",
	"images/read/largest_buffer/1d_buffer/order=rgba/type=unsigned_int8",
	"bandwidth/image/sample/3d/filter=nearest",
	"bandwidth/slice/type=float/shape=1x128x128x32/local=default",
	"bandwidth/subgroup/copy/bits=64/per_lane=1/placement=striped",
	"commands/event/blocking/write_buffer",
	"commands/order/in_order/buffer/first=copy_in",
	"kernelwriter/builtin/vload/type=int/width=16/form=constant",
	"kernelwriter/language/layout/vectors/in=local/build=optimised",
	"api/language/atomic/order=relaxed/scope=work_group/in=local/type=uint",
	largeLocals,
}

// leftOut lists the cases that these devices really fail, besides those in the driver's baseline, and the cases that do
// not apply to them.
var leftOut = []string{
	"subgroup/layout/query/",                  // the driver answers for its own work-groups
	"commands/device/agreement/long_integers", // its pointers still have 64 bits
	"images/transfer/fill/",                   // a colour that overflows is a failure in OpenCL 1.2 alone
	"images/sycl/",                            // their programs are not behind the limits
	"subgroup/sycl/",
	"bandwidth/sycl/",
	"sycl/",
	"commands/random/generator2/objects/", // the list of flakes has these, and the baseline does not

	// These would notice that the device is only imitated: its sources and options are changed on their way.
	"api/query/program/built", "api/query/program/failed", "api/query/program/from_several_strings",
	"api/query/program/compiled_and_linked",
	"api/error/create_program_with_source/null_strings", "api/error/create_program_with_source/null_second_string",
	"commands/lifetime/program/build_with_a_kernel", "commands/lifetime/program/binary_of_each_build",
	"commands/lifetime/program/clone", "commands/lifetime/program/unload_compiler",
	"commands/lifetime/program/retained",
	"commands/lifetime/unbuilt/source", "commands/lifetime/unbuilt/failed_build_with_a_callback",
	// A changed claim is copied into memory that is too short, or disagrees with one that is not changed.
	"api/query/device/profile", "api/query/device/version", "api/query/device/extensions",
	"api/query/device/partition_max_sub_devices",
	"api/query/device/preferred_vector_width_double", "api/query/device/native_vector_width_double",
	"api/query/device/preferred_vector_width_half", "api/query/device/native_vector_width_half",
	"api/flags/device_ids/cpu", "api/flags/device_ids/gpu", "api/flags/context_from_type/gpu",
	// The driver still accepts what its own version and extensions allow.
	"api/error/enqueue_nd_range_kernel/null_global_work_size", "api/error/enqueue_nd_range_kernel/no_work_items",
	"api/error/host_mem_alloc_intel/not_supported", "api/error/device_mem_alloc_intel/not_supported",
	"api/error/shared_mem_alloc_intel/not_supported",
}

// sample takes up to count quick cases from each group, evenly spread. Each turn takes other ones.
func sample(under string, count, turn int) (cases []harness.Case) {
	groups := map[string][]harness.Case{}
	for _, c := range Listed().Under(under).Cases() {
		isLeftOut := slices.ContainsFunc(leftOut, func(prefix string) bool { return strings.HasPrefix(c.Name, prefix) })
		if slices.Contains(demanding, c.Name) {
			cases = append(cases, c)
		} else if c.Quick && !isLeftOut {
			group := strings.Join(strings.Split(c.Name, "/")[:2], "/")
			groups[group] = append(groups[group], c)
		}
	}
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		all := groups[group]
		step := (len(all) + count - 1) / count
		const turns = 5
		for i := turn * step / turns; i < len(all); i += step {
			cases = append(cases, all[i])
		}
	}
	return cases
}

func knownFaults(t *testing.T, driver testdriver.Name) *reports.Baseline {
	path := filepath.Join(testdriver.Root(), "baselines", string(driver)+".csv")
	file, err := os.Open(path)
	NewWithT(t).Expect(err).To(Succeed())
	defer file.Close()
	baseline, err := reports.ReadBaseline(path, file)
	NewWithT(t).Expect(err).To(Succeed())
	return baseline
}

// The minimum work-group size is 1. It makes so many cases skip that the other limits would not be tested, so only one
// device has it.
func TestAConformingDeviceAtTheMinimumsFailsNothing(t *testing.T) {
	large, count := [3]int{1024, 1024, 1024}, 25
	if testing.Short() {
		count = 1
	}
	for turn, c := range []struct {
		name   string
		driver testdriver.Name
		under  string
		device override
	}{
		{"full", testdriver.Intel, "", smallDevice(false, 1, [3]int{1, 1, 1})},
		{"narrow", testdriver.Intel, "", narrowGPU()},
		{"embedded", testdriver.Intel, "", smallDevice(true, 1024, large).withoutLongs()},
		{"embedded 1.2", testdriver.Intel, "", oldestEmbedded()},
		{"tensors", testdriver.PoCL7, "tensor_ext/", smallDevice(true, 1, [3]int{1, 1, 1})},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.device.apply(t)
			config := testdriver.Config(t, c.driver)
			known, cases := knownFaults(t, c.driver), sample(c.under, count, turn)
			var passed sync.Map // the suites
			visit := func(ctx context.Context, w *isolate.Worker, one harness.Case) error {
				// A kernel that many cases share is slow to build for one of them.
				outcome, err := w.Run(ctx, one, harness.Settings{Seed: 1, Alone: testing.Short()})
				_, isKnown := known.Expected(one.Name)
				switch r, printed := outcome.Result, w.Printed(); {
				case r.Status == reports.Pass:
					passed.Store(one.Labels[0], true)
				case r.Status == reports.Skip:
				case strings.Contains(printed+r.Message, overLimit), r.Status != reports.Warn && !isKnown:
					t.Errorf("%s: %s\n%s", one.Name, r.Status, r.Message)
				}
				if isKnown {
					w.Close() // a known fault may have damaged the driver's heap
				}
				return err
			}
			g := NewWithT(t)
			ending, err := pool.Cases(t.Context(), config, 2, cases, visit)
			g.Expect(err).To(Succeed())
			g.Expect(ending.Bad).To(BeNil())
			for _, one := range cases {
				suite := one.Labels[0]
				_, ran := passed.Load(suite)
				lacksTensors := suite == "tensor_ext" && c.driver == testdriver.Intel
				g.Expect(ran || lacksTensors).To(BeTrue(), "no case of %s has passed", suite)
			}
			t.Logf("%d cases", len(cases))
		})
	}
}

func TestTheDemandingCasesExist(t *testing.T) {
	for _, name := range demanding {
		if _, found := findListed(name); !found {
			t.Errorf("there is no case %s", name)
		}
	}
}

func TestSYCLCasesAskForTheirWorkGroups(t *testing.T) {
	narrowGPU().apply(t)
	w := testdriver.Worker(t, testdriver.Intel)
	for _, name := range []string{
		"subgroup/sycl/load/memory=global/full_group=false/values=uintx1",
		"subgroup/sycl/staging/tiles/type=float/vnni=1/shape=s8_a1_b8",
	} {
		outcome, err := w.Run(t.Context(), harness.Case{Name: name}, harness.Settings{Seed: 1})
		NewWithT(t).Expect(err).To(Succeed())
		NewWithT(t).Expect(outcome.Result.Cause).To(Equal(reports.NotClaimed + "work-groups of 128"))
	}
}
