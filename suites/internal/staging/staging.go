// Package staging runs the kernels in which sub-groups copy matrix tiles to local memory.
package staging

import (
	_ "embed"
	"fmt"
	"math"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/lanes"
	"clconform/reference/numeric"
	"clconform/suites/internal/subgroups"
)

// Source is the kernels' text.
//
//go:embed staging.cl
var Source string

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

// Bits is the unsigned type that an element moves as.
func (y Type) Bits() harness.Scalar {
	return [...]harness.Scalar{harness.Uint8, harness.Uint16, harness.Uint16, harness.Uint32}[y]
}

// Size is in bytes.
func (y Type) Size() int { return y.Bits().Size() }

// Sum is the type of a product.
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

// Config picks a kernel.
type Config struct {
	Shape lanes.Staging
	Type  Type
	Route subgroups.Route // Indexed, Block, Warp or Emulated
	// LocalBlock has the route Block write local memory with block functions too.
	LocalBlock bool
	// Constant compiles the shape in.
	Constant bool
}

// Bytes is the size of both tiles.
func (c Config) Bytes() int { return c.Shape.Len() * c.Type.Size() }

// Needs lists what the device must claim.
func (c Config) Needs() []harness.Need {
	needs := append(c.Route.Needs(subgroups.Size(c.Shape.Lanes), c.Type.Size()), subgroups.LocalMemory(c.Bytes()))
	if c.LocalBlock {
		needs = append(needs, subgroups.LocalBlockIO)
	}
	return needs
}

// Options are what tells one program from another, with the route and the number of lanes.
func (c Config) Options() string {
	s, options := c.Shape, subgroups.BlockOptions(c.Type.Size())
	if c.LocalBlock {
		options += " -DLOCAL_BLOCK"
	}
	if c.Constant {
		options += fmt.Sprintf(" -DM=%du -DN=%du -DK=%du -DGROUPS=%du -DVNNI=%du", s.M, s.N, s.K, s.Groups, s.VNNI)
	}
	return options
}

// Kernel is a built kernel. It runs in work-groups of Shape.Groups sub-groups.
type Kernel struct {
	config Config
	kernel *cl.Kernel
}

// Dump builds the kernel in which work-group (k, i) stages the tiles of the cut moved by i along M and N and by k along
// K, and writes them to its place in the output.
func (c Config) Dump(t *harness.T) Kernel { return c.build(t, " -DOUT=uint4") }

// Multiply builds the kernel in which one work-group adds to the output the products of as many tiles as the cut's K.
func (c Config) Multiply(t *harness.T) Kernel {
	return c.build(t, fmt.Sprintf(" -DVALUE=%s -DOUT=%v", strings.ToUpper(c.Type.String()), c.Type.Sum()))
}

func (c Config) build(t *harness.T, options string) Kernel {
	harness.Do(c.Shape.Validate())
	t.Require(c.Needs()...)
	k := c.Route.Kernel(t, subgroups.Size(c.Shape.Lanes), Source, c.Options()+options, "stage")
	t.RequireGroup(k, c.Shape.Groups*c.Shape.Lanes)
	t.Require(subgroups.LocalMemory(c.Bytes() + harness.Must(k.WorkGroupInfo(cl.KernelLocalMemSize))))
	return Kernel{c, k}
}

// Launch queues across x down work-groups.
func (k Kernel) Launch(out, a, b *cl.Mem, cut lanes.Cut, across, down int) error {
	vector := func(values ...int) cl.KernelArg {
		words := make([]uint32, 8)
		for i, v := range values {
			words[i] = uint32(v)
		}
		return cl.Value(words...)
	}
	s := k.config.Shape
	return k.kernel.Launch(cl.Range{Global: []int{across * s.Groups * s.Lanes, down}, Local: []int{s.Groups * s.Lanes, 1}}, out, a, b,
		cl.Local(k.config.Bytes()), vector(s.M, s.N, s.K, s.Groups, s.VNNI), vector(cut.M, cut.N, cut.K, cut.ColumnsA, cut.ColumnsB))
}
