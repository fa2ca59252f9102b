package bandwidth

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/bench"
	"clconform/harness/cl"
	"clconform/reference/texel"
)

// This file measures image reads, writes and transfers. A bench.Space is the local sizes and the texels per work-item
// (Items) that the tuner may try. The footprint is the total device memory that a benchmark uses. withSumCheck and
// withImageCheck add the verification of the results.

//go:embed image.cl
var imageSource string

type imageFormat struct {
	name   string
	format texel.Format
}

func (f imageFormat) String() string { return f.name }

func (f imageFormat) options(t *harness.T) string {
	return "-D" + strings.ToUpper(f.name) + harness.DefineIf(onCPU(t), "RUNS")
}

var (
	rgbaFloat  = imageFormat{"rgba_float", texel.Format{Order: texel.RGBA, Type: texel.Float}}
	rgbaHalf   = imageFormat{"rgba_half", texel.Format{Order: texel.RGBA, Type: texel.HalfFloat}}
	rgbaUnorm8 = imageFormat{"rgba_unorm8", texel.Format{Order: texel.RGBA, Type: texel.UnormInt8}}
	rFloat     = imageFormat{"r_float", texel.Format{Order: texel.R, Type: texel.Float}}
)

type imageCase struct {
	op     operation
	format imageFormat
	shape  texel.Shape
	filter texel.Filter
}

const opSample operation = "sample"

var imageRule = harness.OpenCLC("Image Read and Write Functions")

// imageMove measures kernels that read, write and copy 2D images.
var imageMove = harness.Test[imageCase]{
	Name: "bandwidth/image",
	Rule: imageRule,
	// QuickAmong limits the cases from which the quick profile is drawn.
	Params: harness.Combine(func(p *imageCase) harness.Fields {
		return harness.Fields{
			harness.Vary("", &p.op, opRead, opWrite, opCopy),
			harness.Vary("format", &p.format, rgbaFloat, rgbaHalf, rgbaUnorm8, rFloat),
		}
	}).QuickAmong(func(p imageCase) bool { return p.format == rgbaFloat || p.op == opCopy && p.format != rFloat }),
	// The suite images checks every format.
	QuickOnlyInBench: func(p imageCase) bool { return p.format != rgbaFloat },
	Needs:            harness.Always[imageCase](harness.Images()),
	Run: func(t *harness.T, p imageCase) {
		p.shape = texel.Image2D
		p.measure(t)
	},
}

// imageSample measures reads through a sampler.
var imageSample = harness.Test[imageCase]{
	Name: "bandwidth/image/sample",
	Rule: imageRule,
	Params: harness.Combine(func(p *imageCase) harness.Fields {
		return harness.Fields{
			harness.Vary("", &p.shape, texel.Image2D, texel.Image3D),
			harness.Vary("filter", &p.filter, texel.Nearest, texel.Linear),
		}
	}),
	Needs: harness.Always[imageCase](harness.Images()),
	Run: func(t *harness.T, p imageCase) {
		p.op, p.format = opSample, rgbaUnorm8
		p.measure(t)
	},
}

// imageTransfer measures a write from pinned memory to an image. The time ends when a kernel has read the image.
var imageTransfer = harness.Test[imageFormat]{
	Name: "bandwidth/transfer/to_image",
	Rule: harness.API("Reading, Writing and Copying Image Objects"),
	Params: harness.Each("format", rgbaFloat, rgbaUnorm8).QuickAmong(func(f imageFormat) bool {
		return f == rgbaFloat
	}),
	Needs:   harness.Always[imageFormat](harness.Images()),
	Program: func(imageFormat) string { return imageMove.Name },
	Run: func(t *harness.T, f imageFormat) {
		image := newDeviceImage(t, f.format, squarestSize(transferSize(t)/f.format.Size(), 2, longestSide(t)))
		host, out := harness.Must(t.CL().PinnedMemory(image.bytes())), newBuffer(t, 4)
		use := kernels(t, scrambleSource+imageSource, f.options(t), func(int) string { return "touch_image" })(0)
		var data randomData
		bench.Measure(t, bench.Work{
			Bytes: image.bytes(), Clock: bench.Host,
			Scrub: func() {
				data = newRandomData(t).withNormalFloats()
				data.fill(host)
				image.overwrite()
			},
			Run: func(bench.Launch) error {
				harness.Do(image.WriteImage(cl.Box{Region: image.size}, 0, 0, host))
				return use.Launch(cl.Range{Global: []int{1}}, out, image)
			},
			Verify: func(bench.Launch) { image.expect(t, data.stream) },
		})
	},
}

// imageFootprint is halved on a CPU, which samples in software and slowly.
func imageFootprint(t *harness.T) int {
	if onCPU(t) {
		return footprint(t) / 2
	}
	return footprint(t)
}

// readsRuns reports whether each work-item reads a run of one row, and leaves its own sum.
func (p imageCase) readsRuns(t *harness.T) bool { return p.op == opRead && onCPU(t) }

// launches returns the launch configurations that do not depend on the image's size, and the axis along which the
// texels of one work-item lie.
func (p imageCase) launches(t *harness.T) (space bench.Space, axis int) {
	switch {
	case p.op == opWrite || p.op == opCopy:
		return bench.Space{Default: bench.Launch{Local: []int{32, 4}, Items: 2}, Items: []int{1, 2, 4, 8}}, 0
	case p.shape == texel.Image3D:
		return bench.Space{Default: bench.Launch{Local: []int{8, 8, 2}, Items: 8}, Items: []int{8}}, 1
	case p.readsRuns(t):
		return bench.Space{Default: bench.Launch{Local: []int{128, 1}, Items: 8}, Items: []int{8, 16}}, 0
	case onCPU(t): // a CPU stores images row by row
		return bench.Space{Default: bench.Launch{Local: []int{128, 1}, Items: 8}, Items: []int{8, 16}}, 1
	default:
		return bench.Space{Default: bench.Launch{Local: []int{8, 16}, Items: 8}, Items: []int{8, 16}}, 1
	}
}

func (p imageCase) measure(t *harness.T) {
	images, dimensions, limit := 1, 2, longestSide(t)
	name, options, footprint := "image_"+string(p.op), p.format.options(t), imageFootprint(t)
	if p.op == opCopy {
		images = 2
	}
	if p.op == opSample {
		options += " -DSAMPLED"
	}
	if p.shape == texel.Image3D {
		name, dimensions, limit = name+"_3d", 3, t.Device().Int(cl.DeviceImage3DMaxDepth)
		if limit == 0 { // the embedded profile allows this before OpenCL 2.0
			t.Skip("3D images")
		}
	}
	if p.format == rgbaUnorm8 && onCPU(t) && (t.Settings().Bench || p.op == opRead || p.op == opSample) {
		footprint /= cpuSlowdown
	}
	size := squarestSize(bufferSize(t, footprint, images)/p.format.format.Size(), dimensions, limit)
	image, data := newDeviceImage(t, p.format.format, size), newRandomData(t).withNormalFloats()
	space, axis := p.launches(t)
	global := func(items int) []int {
		extent := slices.Clone(size[:dimensions])
		extent[axis] /= items
		return extent
	}
	space.Key, space.Extent = imageSource+options, global(space.Default.Items)
	space.Kernel = kernels(t, scrambleSource+imageSource, options, func(items int) string {
		return fmt.Sprint(name, items)
	})
	space.Legal = func(l bench.Launch) bool { return size[axis]%(l.Local[axis]*l.Items) == 0 }
	work := bench.Work{Bytes: images * image.bytes(), Space: space}
	var args []cl.KernelArg
	switch p.op {
	case opRead, opSample:
		texels := size[0] * size[1] * size[2]
		sumsSize := 4 * texels / space.Items[0] // for groups of one work-item
		sums := newBuffer(t, sumsSize)
		args = []cl.KernelArg{sums, image.load(t, data)}
		if p.op == opSample {
			args = append(args, harness.Must(t.CL().NewSampler(false, cl.AddressClampToEdge, cl.Filter(p.filter))))
		}
		count := func(l bench.Launch) int { return texels / l.Items / l.Size() }
		if p.readsRuns(t) {
			count = func(l bench.Launch) int { return texels / l.Items }
		}
		input := source{data: data, size: image.bytes(), rounds: 1, unit: image.texelSize}
		input.store = func(offset int, b []byte) error { return image.WriteImage(image.texelAt(offset), 0, 0, b) }
		work = withSumCheck(t, work, input, openCLOutput{t, sums}, sumsSize, count)
	case opWrite:
		seed := t.Rand().Uint32()
		args = []cl.KernelArg{image, cl.Value(seed)}
		work = withImageCheck(t, work, expectedImage{image, scrambled(seed, normalClear, normalSet)})
	default:
		args = []cl.KernelArg{image, newDeviceImage(t, p.format.format, size).load(t, data)}
		work = withImageCheck(t, work, expectedImage{image, data.stream})
	}
	work.Run = func(l bench.Launch) error {
		return space.Kernel(l.Items).Launch(cl.Range{Global: global(l.Items), Local: l.Local}, args...)
	}
	bench.Measure(t, work)
}
