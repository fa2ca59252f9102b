package bandwidth

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"regexp"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/suites/internal/staging"
	"clconform/suites/internal/subgroups"
)

// This file measures matrix multiplications on NVIDIA's tensor cores. They have two instructions: mma.sync, and on
// compute capability 9.0 alone the faster wgmma. PTX is NVIDIA's assembly language.

var (
	//go:embed product_mma_sync.cl
	mmaSyncSource string
	//go:embed product_wgmma.cl
	wgmmaSource string
)

var tensorCoreTypes = harness.Each("type", staging.Half, staging.BFloat16, staging.Int8)

// tensorCoreProduct measures the fastest instruction that the device has.
var tensorCoreProduct = harness.Test[staging.Type]{
	Name:   "bandwidth/compute/tensor_cores",
	Rule:   kernelRule,
	Params: tensorCoreTypes,
	Needs:  tensorCoreNeeds,
	Run: func(t *harness.T, typ staging.Type) {
		const fact = "instruction of compute/tensor_cores"
		side := longestProductSide(t, leastTensorCoreSide) // every device with wgmma multiplies that briefly
		p, err := wgmmaProduct(t, typ, side)
		if err != nil {
			t.Note(fact, "mma.sync, because "+err.Error())
			measureMMASync(t, typ)
			return
		}
		t.Note(fact, "wgmma")
		p.measureByColumns(t, typ, side)
	},
}

// olderTensorCoreProduct measures mma.sync, even on a device that has wgmma.
var olderTensorCoreProduct = harness.Test[staging.Type]{
	Name:   "bandwidth/compute/mma_sync",
	Rule:   kernelRule,
	Params: tensorCoreTypes.QuickOnly(func(typ staging.Type) bool { return typ == staging.Half }),
	Needs:  tensorCoreNeeds,
	Run:    measureMMASync,
}

func tensorCoreNeeds(typ staging.Type) []harness.Need {
	return append(subgroups.Warp.Needs(32, typ.Size()), staging.Ampere, harness.LocalMemory(48<<10))
}

// measureByColumns measures a kernel that takes the right matrix column by column.
func (p product) measureByColumns(t *harness.T, typ staging.Type, side int) {
	inputs := newFactors(t, typ, side)
	p.measure(t, inputs, inputs.matrix(inputs.columns))
}

// leastTensorCoreSide is long enough for the kernels to use every part of their local memory.
const leastTensorCoreSide = 512

func tensorCoreOptions(typ staging.Type) string {
	return fmt.Sprintf("-DTYPE_%v -DSIZE=%d -DOUT=%v -DPAIR=%[3]v2", typ, typ.Size(), typ.Sum())
}

// inBands gives the range of a kernel whose work-groups each make a tile of 128 rows. The groups that run at the same
// time lie in a band of a few tiles' height, so that they share most of their input in the cache.
func inBands(group, columns int) func(side int) cl.Range {
	const rows, tallest = 128, 16
	return func(side int) cl.Range {
		band := min(side/rows, tallest)
		return cl.Range{Global: []int{band * group, side / columns, side / rows / band}, Local: []int{group, 1, 1}}
	}
}

func measureMMASync(t *harness.T, typ staging.Type) {
	const group, columns = 128, 128
	kernel := t.Kernel(staging.MMASource+mmaSyncSource, tensorCoreOptions(typ), "product")
	t.RequireGroup(kernel, group, 1)
	p := anySide(kernel, inBands(group, columns))
	p.measureByColumns(t, typ, p.side(t, leastTensorCoreSide))
}

// wgmmaProduct makes the kernel with wgmma for one side, or says why it cannot. The kernel comes from an edited binary,
// and has more local memory than the device claims. OpenCL promises neither, so a refusal is no fault of the driver.
func wgmmaProduct(t *harness.T, typ staging.Type, side int) (product, error) {
	const group, columns = 256, 256
	d, settings := t.Device(), t.Settings()
	if d.Int(cl.DeviceComputeCapabilityMajorNV) != 9 || d.Int(cl.DeviceComputeCapabilityMinorNV) != 0 {
		return nil, errors.New("wgmma needs compute capability 9.0")
	}
	if settings.Build != harness.Optimised || settings.BuildOptions != "" {
		// The sums must stay in their registers while the instruction runs, which only an optimised build ensures.
		return nil, errors.New("wgmma needs the default build mode and options")
	}
	forSM90, err := t.Program(wgmmaSource, fmt.Sprintf("%s -DSIDE=%du", tensorCoreOptions(typ), side))
	if err != nil { // the source has an instruction that came with PTX 8.0, later than the first drivers for sm_90
		return nil, refusalOf("the source with wgmma", err)
	}
	ptx, err := forSM90a(harness.Must(forSM90.Binary()))
	if err != nil {
		return nil, err
	}
	program, err := t.CL().BuildBinary(ptx, "")
	if err != nil {
		return nil, refusalOf("PTX for sm_90a", err)
	}
	kernel, err := program.Kernel("product")
	if err != nil {
		return nil, refusalOf("the kernel with wgmma", err)
	}
	extent := inBands(group, columns)(side)
	p := product(func(out, a, b *cl.Mem, _ int) error { return kernel.Launch(extent, out, a, b) })
	if err := p.tryOnZeros(t, side); err != nil {
		return nil, refusalOf("a launch of the kernel with wgmma", err)
	}
	return p, nil
}

// tryOnZeros waits for one launch, because a driver may refuse a kernel only when it starts it.
func (p product) tryOnZeros(t *harness.T, side int) error {
	defer func(release func() error) { harness.Do(release()) }(t.CL().Scope())
	if err := p.onZeros(t, side)(side); err != nil {
		return err
	}
	return t.CL().Finish()
}

// refusalOf describes the driver's error in one line.
func refusalOf(what string, err error) error {
	refusal, ok := errors.AsType[*cl.Error](err)
	if !ok {
		harness.Do(err)
	}
	return fmt.Errorf("the driver refuses %s with %v", what, refusal.Code)
}

var sm90Target = regexp.MustCompile(`(?m)^\.target sm_90a?\b`)

// forSM90a changes the target of a binary that is PTX, and enables the lines that product_wgmma.cl has for that target.
func forSM90a(binary []byte) ([]byte, error) {
	prefix := []byte("//sm_90a ")
	if !sm90Target.Match(binary) || !bytes.Contains(binary, prefix) {
		return nil, errors.New("the driver's binary is not PTX for sm_90 with its comments")
	}
	return bytes.ReplaceAll(sm90Target.ReplaceAll(binary, []byte(".target sm_90a")), prefix, nil), nil
}
