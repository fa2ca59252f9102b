// Package subgroups reports what a device supports of sub-groups, and builds kernels that use them. A lane is a
// work-item of a sub-group.
package subgroups

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
)

// prelude goes before a kernel's source. It defines the same macros for every route.
//
//go:embed prelude.cl
var prelude string

// Route is the way that a kernel finds its lane and moves its elements.
type Route string

// The routes.
const (
	Indexed      Route = "indexed"       // indexing by the sub-group built-ins
	Block        Route = "block"         // intel_sub_group_block_read and _write
	Shuffle      Route = "shuffle"       // load or store in another order, and exchange with sub_group_shuffle
	IntelShuffle Route = "intel_shuffle" // the same with intel_sub_group_shuffle
	Warp         Route = "warp"          // NVIDIA's %laneid and shfl.sync, as inline PTX
	Emulated     Route = "emulated"      // consecutive local ids act as a sub-group
	WorkGroup    Route = "work_group"    // the whole work-group acts as one sub-group
)

const (
	intelExtension = "cl_intel_subgroups"
	warpExtension  = "cl_nv_device_attribute_query" // only a device with warps has it
)

// Native reports whether the route uses the device's sub-group functions.
func (r Route) Native() bool { return r != Warp && r != Emulated && r != WorkGroup }

// Size is the number of lanes that a kernel requires.
type Size int

// AnySize leaves the choice to the device.
const AnySize Size = 0

// WarpSize is the sub-group size that the route [Warp] uses.
const WarpSize Size = 32

func (s Size) String() string {
	if s == AnySize {
		return "any"
	}
	return fmt.Sprint(int(s))
}

// Offered lists the sizes that a device lets a kernel require.
func Offered(d *cl.Device) []int {
	if !d.Has("cl_intel_required_subgroup_size") {
		return nil
	}
	return d.Sizes(cl.DeviceSubGroupSizesIntel)
}

// Usual is a sub-group size that suits a device: its warp size, or 16, or another size if it does not offer 16. It is a
// power of two from 4 to 128, because the kernels' shapes need that.
func Usual(d *cl.Device) int {
	sizes := Offered(d)
	if d.Has(warpExtension) {
		sizes = []int{d.Int(cl.DeviceWarpSizeNV)}
	}
	for _, size := range []int{16, 128, 64, 32, 8, 4} {
		if slices.Contains(sizes, size) {
			return size
		}
	}
	return 16
}

// OwnSizes are the sub-group sizes that a device may choose by itself, in the order in which to try them.
var OwnSizes = []int{16, 8, 32, 64, 4, 128}

// MaxSize asks for the size of a kernel's sub-groups in work-groups of a local size, on which it may depend.
func MaxSize(k *cl.Kernel, local ...int) int {
	size := []int{0}
	harness.Do(k.SubGroupInfo(cl.KernelMaxSubGroupSizeForNDRange, local, size))
	return size[0]
}

// Chooses reports whether the device divides a work-group of lanes x count items into count full sub-groups. That 2D
// local size suits both a device with a fixed width and one that makes a sub-group of each row.
func Chooses(k *cl.Kernel, lanes, count int) bool {
	return harness.Must(k.Fits(lanes, count)) && MaxSize(k, lanes, count) == lanes
}

// MappingRule says that the same work-items form each sub-group in every work-group and every launch of a kernel.
var MappingRule = harness.API("Mapping Work-items Onto an ND-range")

// SizeRule says that a kernel runs with the sub-group size that it requires.
var SizeRule = harness.Rule{Document: "cl_intel_required_subgroup_size", Section: "Optional Attribute Qualifiers"}

// Core requires a device to claim one of the extensions or features, or OpenCL 3.1, which made them mandatory.
func Core(anyOf ...string) harness.Need {
	need := harness.Extension(anyOf...)
	isListed := need.Met
	need.Met = func(d *cl.Device) bool { return d.Version >= 310 || isListed(d) }
	return need
}

// Needs lists what the route needs, with that size and elements of that many bytes.
func (r Route) Needs(size Size, element int) []harness.Need {
	var needs []harness.Need
	switch r {
	case Indexed:
		needs = append(needs, Core("cl_khr_subgroups", "__opencl_c_subgroups", intelExtension))
	case Shuffle:
		needs = append(needs, Core("cl_khr_subgroup_shuffle"))
	case Warp:
		needs = append(needs, harness.Extension(warpExtension))
	case Block:
		needs = append(needs, harness.Extension(intelExtension))
		if element != 4 {
			needs = append(needs, harness.Extension(BlockTypes[element].Extension))
		}
	case IntelShuffle:
		needs = append(needs, harness.Extension(intelExtension))
		if element < 4 { // the first extension already shuffles longs
			needs = append(needs, harness.Extension(BlockTypes[element].Extension))
		}
	}
	if r.Native() && size != AnySize {
		needs = append(needs, harness.Need{
			Feature: fmt.Sprintf("the required sub-group size %d", size),
			Met:     func(d *cl.Device) bool { return slices.Contains(Offered(d), int(size)) },
			Covers:  []string{"cl_intel_required_subgroup_size"},
		})
	}
	return needs
}

// LocalBlockIO is needed for block functions on local memory.
var LocalBlockIO = harness.Extension("cl_intel_subgroup_local_block_io")

// Program builds source for this route, with the shared definitions in prelude placed before it.
func (r Route) Program(t *harness.T, mode harness.BuildMode, size Size, source, options string) (*cl.Program, error) {
	options = fmt.Sprintf("-DROUTE_%s -DS=%d %s", r, size, options)
	if r.Native() {
		options += " " + t.Device().Language()
	}
	options += harness.DefineIf(r.Native() && size != AnySize, "REQUIRE")
	return t.ProgramAs(mode, prelude+source, options)
}

// Kernel is KernelAs in the run's build mode.
func (r Route) Kernel(t *harness.T, size Size, source, options, name string) *cl.Kernel {
	return r.KernelAs(t, t.Settings().Build, size, source, options, name)
}

// KernelAs makes a kernel of a [Route.Program]. cl_intel_required_subgroup_size lets a build fail for the size alone,
// so if the program builds without the size, the case is skipped.
func (r Route) KernelAs(t *harness.T, mode harness.BuildMode, size Size, source, options, name string) *cl.Kernel {
	program, err := r.Program(t, mode, size, source, options)
	if _, refused := errors.AsType[*cl.Error](err); refused && r.Native() && size != AnySize {
		harness.Must(r.Program(t, mode, AnySize, source, options))
		t.Skip(fmt.Sprintf("that this kernel builds with the sub-group size %d", size))
	}
	return harness.Must(harness.Must(program, err).Kernel(name))
}

// BlockType is an unsigned type that has block functions.
type BlockType struct {
	Name      string
	Suffix    string // the suffix of the functions' names
	Extension string // the extension that defines them
}

// BlockTypes lists the types by their size in bytes.
var BlockTypes = map[int]BlockType{
	1: {Name: "uchar", Suffix: "_uc", Extension: "cl_intel_subgroups_char"},
	2: {Name: "ushort", Suffix: "_us", Extension: "cl_intel_subgroups_short"},
	4: {Name: "uint", Suffix: "", Extension: intelExtension},
	8: {Name: "ulong", Suffix: "_ul", Extension: "cl_intel_subgroups_long"},
}

// BlockOptions defines T as the unsigned type of that many bytes, and SUFFIX as the ending of its block functions.
func BlockOptions(element int) string {
	typ := BlockTypes[element]
	return fmt.Sprintf("-DT=%s -DSUFFIX=%s", typ.Name, typ.Suffix)
}
