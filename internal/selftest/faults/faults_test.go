package faults_test

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	. "github.com/onsi/gomega"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api"
	"clconform/internal/api/constants"
	"clconform/internal/fakedriver"
	"clconform/internal/selftest/faults"
	"clconform/internal/spirv"
	hostapi "clconform/suites/api"
	"clconform/suites/bandwidth"
	"clconform/suites/commands"
	"clconform/suites/images"
	"clconform/suites/kernelwriter"
	"clconform/suites/subgroup"
	tensorext "clconform/suites/tensor_ext"
)

// A fault that no longer matches what the suite does would only show in `make selftest`, which takes long and needs
// real drivers. Here each suite runs on the fake driver, until each of its faults has changed one of the calls.
func TestEachFaultChangesACallOfItsSuite(t *testing.T) {
	suites := map[string]harness.Suite{
		"api": hostapi.Suite, "bandwidth": bandwidth.Suite, "commands": commands.Suite, "images": images.Suite,
		"kernelwriter": kernelwriter.Suite, "subgroup": subgroup.Suite, "tensor_ext": tensorext.Suite,
	}
	probes := map[string][]*probe{}
	for _, f := range faults.All() {
		if f.Name == frontEndFault || f.Inject == nil {
			continue
		}
		probes[f.Suite()] = append(probes[f.Suite()], newProbe(f))
	}
	for name, all := range probes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run := func(t *testing.T) { runUntilAllHaveChanged(t, suites[name], all) }
			if name == "commands" || name == "api" {
				// On a simulated clock, it costs no time to wait for the callbacks that the fake driver never makes.
				synctest.Test(t, run)
			} else {
				run(t)
			}
			for _, p := range all {
				switch {
				case p.changed == nil && p.fault.Name == "subgroup/module-loses-a-group" && !hasFrontEnd():
					t.Logf("%s needs a SPIR-V front end", p.fault.Name)
				case p.changed == nil:
					t.Errorf("%s changes nothing", p.fault.Name)
				case ignoresRenamedKernel(p):
					t.Errorf("%s depends on the names or the layout of a generated kernel", p.fault.Name)
				}
			}
		})
	}
}

// frontEndFault changes no OpenCL call, only the source that a SPIR-V front end gets.
const frontEndFault = "kernelwriter/goto-in-a-module-falls-through"

func TestAFaultCanChangeTheSourceOfAModule(t *testing.T) {
	fault, _ := faults.Find(frontEndFault)
	changed, _ := fault.Changed(faults.GeneratedKernel+"k() { goto end; end:; }", "")
	NewWithT(t).Expect(changed).To(HaveSuffix("{ ; end:; }"))
}

func hasFrontEnd() bool {
	_, err := spirv.Find("")
	return err == nil
}

func runUntilAllHaveChanged(t *testing.T, suite harness.Suite, probes []*probe) {
	driver := capableDriver()
	if strings.HasPrefix(probes[0].fault.Name, "api/") {
		driver = fakedriver.ClaimingEverything()
	}
	w := &watcher{next: driver, waiting: slices.Clone(probes), seen: map[cl.Func]bool{}}
	context, err := fakedriver.Open(w)
	NewWithT(t).Expect(err).To(Succeed())
	session := harness.NewSession(context, nil)
	for _, c := range interleaved(suite.Cases()) {
		if w.awaitsBenchmark(c.Name) {
			session.Run(c, harness.Settings{Seed: 1, Bench: true})
		}
		if c.Quick && len(w.waiting) > 0 {
			session.Run(c, harness.Settings{Seed: 1})
		}
	}
}

// capableDriver claims all that any fault needs.
func capableDriver() cl.Driver {
	d := fakedriver.New(strings.Fields(`
		cl_exp_tensor cl_exp_defined_builtin_kernels cl_khr_fp16 cl_khr_fp64 cl_khr_3d_image_writes
		cl_khr_image2d_from_buffer cl_khr_subgroups cl_khr_subgroup_ballot cl_khr_subgroup_clustered_reduce
		cl_khr_subgroup_extended_types cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_non_uniform_vote
		cl_khr_subgroup_rotate cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative cl_intel_subgroups
		cl_intel_subgroups_char cl_intel_subgroups_short cl_intel_subgroup_local_block_io
		cl_intel_required_subgroup_size cl_nv_device_attribute_query __opencl_c_fp64 __opencl_c_images
		__opencl_c_read_write_images __opencl_c_3d_image_writes __opencl_c_subgroups
		__opencl_c_work_group_collective_functions __opencl_c_generic_address_space __opencl_c_pipes
		cl_intel_unified_shared_memory cl_ext_buffer_device_address cl_ext_immutable_memory_objects
		cl_khr_command_buffer cl_khr_command_buffer_mutable_dispatch cl_khr_semaphore __opencl_c_device_enqueue
		cl_khr_int64_base_atomics cl_khr_int64_extended_atomics`)...)
	d.Info[cl.DeviceMaxOnDeviceQueues] = cl.Bytes([]uint32{4})
	d.Info[cl.DeviceDeviceEnqueueCapabilities] = cl.Bytes([]int{
		constants.DeviceQueueSupported | constants.DeviceQueueReplaceableDefault,
	})
	d.Info[cl.DeviceSVMCapabilities] = cl.Bytes([]int{cl.DeviceSVMCoarseGrainBuffer | cl.DeviceSVMFineGrainBuffer})
	d.Info[constants.DeviceMutableDispatchCapabilitiesKHR] = cl.Bytes([]int{constants.MutableDispatchGlobalSizeKHR})
	// The fake driver gives each extension the version 1.0.0, and the suite needs 1.0.2 of this one.
	versions := d.Info[cl.DeviceExtensionsWithVersion]
	versions[bytes.Index(versions, []byte("cl_ext_buffer_device_address"))-4] = 2
	d.Info[cl.DeviceSubGroupSizesIntel] = cl.Bytes([]int{16})
	d.Info[cl.DeviceType] = cl.Bytes([]cl.DeviceKind{cl.DeviceTypeGPU})
	d.Info[cl.DeviceGlobalMemSize] = cl.Bytes([]int{128 << 20}) // so that the benchmarks are small
	d.Info[cl.DeviceMaxMemAllocSize] = cl.Bytes([]int{32 << 20})
	d.Info[cl.DeviceWarpSizeNV] = cl.Bytes([]uint32{32})
	d.Info[cl.DeviceComputeCapabilityMajorNV] = cl.Bytes([]uint32{9})
	d.Info[cl.DeviceILVersion] = []byte("SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.4\x00")
	d.Info[cl.DeviceBuiltInKernels] = []byte("jpeg_encode_exp;jpeg_decode_exp;img_color_convert_exp\x00")
	return d
}

// interleaved puts the first case of each test first, then the second of each, and so on. Most faults are then
// reached after a few cases. The kernel writer's cases come last if they only reuse the program of an earlier case.
func interleaved(cases []harness.Case) []harness.Case {
	rank, counts, built := map[string]int{}, map[string]int{}, map[string]bool{}
	for _, c := range cases {
		test, _, _ := strings.Cut(c.Name, "=")
		switch {
		case !c.Quick:
		case built[c.Program] && strings.HasPrefix(c.Name, "kernelwriter/"):
			rank[c.Name] = len(cases)
		default:
			rank[c.Name], built[c.Program] = counts[test], true
			counts[test]++
		}
	}
	slices.SortStableFunc(cases, func(a, b harness.Case) int { return rank[a.Name] - rank[b.Name] })
	return cases
}

// watcher is a driver that shows each call to the faults that have changed nothing yet.
type watcher struct {
	next    cl.Driver
	waiting []*probe
	seen    map[cl.Func]bool
}

func (w *watcher) awaitsBenchmark(name string) bool {
	return slices.ContainsFunc(w.waiting, func(p *probe) bool { return slices.Contains(p.fault.Benchmarks, name) })
}

func (w *watcher) Do(c *cl.Call) {
	w.next.Do(c)
	w.show(copyCall(c))
	if w.seen[c.Func] {
		return
	}
	// The fake driver accepts most bad calls, so the faults that change an error code get each code in turn.
	w.seen[c.Func] = true
	for _, status := range api.Constants() {
		if status.Type == api.Status && status.Value != 0 {
			refused := copyCall(c)
			refused.Code, refused.Result = cl.Code(status.Value), 0
			w.show(refused)
		}
	}
}

func (w *watcher) show(original *cl.Call) {
	shown := copyCall(original)
	w.waiting = slices.DeleteFunc(w.waiting, func(p *probe) bool {
		// A benchmark stops at its first wrong result, so it repeats nothing on the fake driver.
		repeats := 1
		if p.fault.Benchmarks != nil {
			repeats = 4
		}
		for range repeats {
			if p.show(shown, original) {
				shown = copyCall(original)
				return true
			}
		}
		return false
	})
}

var (
	generatedName = regexp.MustCompile(`\b([acfst]\d+_\w+|label\d+)`)
	lineBreak     = regexp.MustCompile(`([;{},(])\n\s*([^#\s])`)
)

// ignoresRenamedKernel tells whether a fault that has changed a generated kernel leaves it alone if it has other
// names and no indentation.
func ignoresRenamedKernel(p *probe) bool {
	sources := p.changed.Arg("strings")
	if sources == nil {
		return false
	}
	source := strings.TrimSuffix(string(sources.Block.Links[0].Block.Bytes), "\x00")
	if !strings.Contains(source, faults.GeneratedKernel) {
		return false
	}
	rename := func(name string) string { return fmt.Sprintf("v%x", name) }
	source = lineBreak.ReplaceAllString(generatedName.ReplaceAllStringFunc(source, rename), "$1$2")
	changed, _ := p.fault.Changed(source, "")
	return changed == source
}
