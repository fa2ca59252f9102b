// Package staging runs the kernels in which sub-groups copy tiles of two matrices, A and B, to local memory, as a
// matrix multiplication does. This copy is called staging. A's tile has M x K elements, and B's has K x N. VNNI is the
// number of B's rows that are interleaved in local memory. The subgroup suite checks them and the bandwidth suite times
// them.
package staging

import (
	_ "embed"
	"fmt"
	"math"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/lanes"
	"clconform/reference/numeric"
	"clconform/suites/internal/subgroups"
)

var (
	//go:embed staging.cl
	source string
	//go:embed tensor_cores.cl
	tensorCoreSource string
)

// MMASource defines the macro ADD_PRODUCT, which wraps NVIDIA's matrix instruction mma.sync, for the type that the
// build option -DTYPE_<name> picks. It needs [Ampere].
//
//go:embed mma.cl
var MMASource string

// Type is the type of a matrix's elements.
type Type uint32

// The types.
const (
	Int8 Type = iota
	Half
	BFloat16
	Float
)

func (y Type) String() string { return [...]string{"int8", "half", "bfloat16", "float"}[y] }

// Bits is the unsigned integer type of the same size, which the kernel uses to copy an element.
func (y Type) Bits() harness.Scalar {
	return [...]harness.Scalar{harness.Uint8, harness.Uint16, harness.Uint16, harness.Uint32}[y]
}

// Size is the size of an element in bytes.
func (y Type) Size() int { return y.Bits().Size() }

// Sum is the type of the elements of a matrix product, in which the sums are computed.
func (y Type) Sum() harness.Scalar {
	if y == Int8 {
		return harness.Int32
	}
	return harness.Float
}

// Encode stores small integers, which every type holds exactly.
func (y Type) Encode(values []int8) []byte {
	data := make([]byte, 0, y.Size()*len(values))
	for _, v := range values {
		bits := math.Float32bits(float32(v))
		bits = [...]uint32{uint32(v), uint32(numeric.ToHalf(float64(v), numeric.NearestEven)), bits >> 16, bits}[y]
		for i := range y.Size() {
			data = append(data, byte(bits>>(8*i)))
		}
	}
	return data
}

// Job is what a kernel does with the staged tiles.
type Job int

// The jobs.
const (
	// Dump writes the staged tiles to the output. Work-group (k, i) stages the tiles at the position that the lanes.Cut
	// gives, moved by i along M and N and by k along K.
	Dump Job = iota
	// Multiply makes one work-group add the products of the first K pairs of tiles to the output.
	Multiply
	// TensorCores is Multiply with mma.sync, on the route Warp. M must be a multiple of 16.
	TensorCores
	// AddUp is Dump, except that each work-group writes only the sum of its tiles' 32-bit words.
	AddUp
)

// Config picks a kernel.
type Config struct {
	Job   Job
	Shape lanes.Staging
	Type  Type
	Route subgroups.Route // how a sub-group moves its elements: Indexed, Block, Warp or Emulated
	// OwnSize lets the device choose the sub-group size. [Config.Fit] then finds a shape for it.
	OwnSize bool
	// LocalBlock makes the route Block write local memory with block functions too.
	LocalBlock bool
	// Constant passes the shape as compile-time constants.
	Constant bool
	// Words makes the route Warp move four bytes in each lane where a row is long enough. All rows must be aligned to
	// four bytes.
	Words bool
}

// Bytes is the size of both tiles.
func (c Config) Bytes() int { return c.Shape.Len() * c.Type.Size() }

func (c Config) size() subgroups.Size {
	if c.OwnSize {
		return subgroups.AnySize
	}
	return subgroups.Size(c.Shape.Lanes)
}

// Ampere is the need for an NVIDIA GPU that has every form of mma.sync in [MMASource].
var Ampere = harness.Need{
	Feature: "compute capability 8.0",
	Met:     func(d *cl.Device) bool { return d.Int(cl.DeviceComputeCapabilityMajorNV) >= 8 },
}

// Needs lists what the device must claim.
func (c Config) Needs() []harness.Need {
	needs := append(c.Route.Needs(c.size(), c.Type.Size()), harness.LocalMemory(c.Bytes()))
	if c.LocalBlock {
		needs = append(needs, subgroups.LocalBlockIO)
	}
	if c.Job == TensorCores {
		needs = append(needs, Ampere)
	}
	return needs
}

// Program returns a name that is the same for the configurations that share a build.
func (c Config) Program() string {
	return fmt.Sprint("staging.cl ", c.Job, c.Route, c.size(), c.options())
}

func (c Config) options() string {
	s, options := c.Shape, subgroups.BlockOptions(c.Type.Size())
	switch {
	case c.Job == AddUp:
		options += " -DADD_UP -DOUT=uint"
	case c.Job != Dump:
		options += fmt.Sprintf(" -DTYPE_%v -DOUT=%v", c.Type, c.Type.Sum())
	case c.Constant: // faster to run
		options += " -DOUT=uint4"
	default: // faster to build
		options += " -DOUT=uint"
	}
	options += harness.DefineIf(c.LocalBlock, "LOCAL_BLOCK") + harness.DefineIf(c.Words, "WORDS")
	if c.Constant {
		options += fmt.Sprintf(" -DM=%du -DN=%du -DK=%du -DGROUPS=%du -DVNNI=%du -DRUNS=%du",
			s.M, s.N, s.K, s.Groups, s.VNNI, max(s.Runs, 1))
	}
	return options
}

func (c Config) compile(t *harness.T) Kernel {
	text := source
	if c.Job == TensorCores {
		text = MMASource + tensorCoreSource + source
	}
	return Kernel{c, c.Route.Kernel(t, c.size(), text, c.options(), "stage")}
}

// Kernel is a built kernel. It runs in work-groups of Shape.Groups sub-groups.
type Kernel struct {
	Config
	kernel *cl.Kernel
}

// Build makes the kernel for the configuration's shape. The kernel's limit may be below its work-group: see
// [Kernel.Fits].
func (c Config) Build(t *harness.T) Kernel {
	harness.Do(c.Shape.Validate())
	t.Require(c.Needs()...)
	return c.compile(t).requireMemory(t)
}

// Fit builds the kernel for the first shape whose sub-group size is the one that the device chooses.
func (c Config) Fit(t *harness.T, shapes []lanes.Staging) Kernel {
	t.Require(c.Needs()...)
	for _, c.Shape = range shapes {
		harness.Do(c.Shape.Validate())
		if k := c.compile(t); subgroups.Chooses(k.kernel, c.Shape.Lanes, c.Shape.Groups) {
			return k.requireMemory(t)
		}
	}
	t.Skip("a sub-group size for this kernel that the tiles can be cut to")
	return Kernel{}
}

func (k Kernel) requireMemory(t *harness.T) Kernel {
	t.Require(harness.LocalMemory(k.Bytes() + harness.Must(k.kernel.WorkGroupInfo(cl.KernelLocalMemSize))))
	return k
}

// Local is the local size.
func (k Kernel) Local() []int {
	if k.OwnSize {
		return []int{k.Shape.Lanes, k.Shape.Groups}
	}
	return []int{k.Shape.Lanes * k.Shape.Groups, 1}
}

// Fits reports whether the work-group is within the limit that the kernel reports.
func (k Kernel) Fits() bool { return harness.Must(k.kernel.Fits(k.Local()...)) }

// Skip ends the case because the work-group is too large.
func (k Kernel) Skip(t *harness.T) {
	t.Skip(fmt.Sprintf("work-groups of [%d] for this kernel", k.Shape.Lanes*k.Shape.Groups))
}

// Launch enqueues the kernel on a 2D grid that is across work-groups wide and down work-groups high.
func (k Kernel) Launch(out, a, b *cl.Mem, cut lanes.Cut, across, down int) error {
	vector := func(values ...int) cl.KernelArg {
		words := make([]uint32, 8)
		for i, v := range values {
			words[i] = uint32(v)
		}
		return cl.Value(words...)
	}
	s, local := k.Shape, k.Local()
	extent := cl.Range{Global: []int{across * local[0], down * local[1]}, Local: local}
	shape := vector(s.M, s.N, s.K, s.Groups, s.VNNI, max(s.Runs, 1))
	place := vector(cut.M, cut.N, cut.K, cut.ColumnsA, cut.ColumnsB)
	return k.kernel.Launch(extent, out, a, b, cl.Local(k.Bytes()), shape, place)
}
