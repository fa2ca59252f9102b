package bandwidth

import (
	"clconform/harness"
	"clconform/harness/bench"
	"clconform/harness/cl"
	"clconform/suites/internal/slice"
)

type (
	// sliceShape is the size of a tensor. The zero value means the largest tensor that fits in the memory that a
	// benchmark may use.
	sliceShape slice.Tensor
	element    string
	tuning     string
	slicing    struct {
		element element
		shape   sliceShape
		local   tuning
	}
)

const (
	floats element = "float"
	halves element = "half"

	untuned tuning = "default"
	tuned   tuning = "tuned"
)

func (s sliceShape) String() string {
	if s.N == 0 {
		return "large"
	}
	return slice.Tensor(s).String()
}

// channelSlice measures a kernel that splits a tensor, stored in an image, into two by channel. The tuner searches for
// a faster local size only in the cases "tuned". Both output images are verified.
var channelSlice = harness.Test[slicing]{
	Name: "bandwidth/slice",
	Rule: imageRule,
	// QuickAmong limits the cases from which the quick profile is drawn.
	Params: harness.Combine(func(p *slicing) harness.Fields {
		return harness.Fields{
			harness.Vary("type", &p.element, floats, halves),
			harness.Vary("shape", &p.shape,
				sliceShape{1, 32, 32, 32}, sliceShape{1, 32, 32, 128}, sliceShape{1, 32, 32, 256},
				sliceShape{1, 128, 128, 32}, sliceShape{1, 128, 128, 128}, sliceShape{}),
			harness.Vary("local", &p.local, untuned, tuned),
		}
	}).QuickAmong(func(p slicing) bool {
		return p.shape.N == 0 || p.element == floats && p.shape.H*p.shape.C == 128*128
	}),
	// The cases of images/slice check the other type, and small shapes.
	QuickOnlyInBench: func(p slicing) bool { return p.element != floats || p.shape.N != 0 },
	Needs:            harness.Always[slicing](harness.Images()),
	Run: func(t *harness.T, p slicing) {
		const outputs, channels = 2, 128
		config := slice.Config{Tensor: slice.Tensor(p.shape), Outputs: outputs, Half: p.element == halves}
		format := config.Format()
		if p.shape.N == 0 {
			size := squarestSize(bufferSize(t, imageFootprint(t), 2)/format.Size(), 2, longestSide(t))
			config.Tensor = slice.Tensor{N: 1, H: size[1], W: size[0] / (channels / 4), C: channels}
		}
		// Loading and checking the images needs buffers of the same size.
		t.Require(harness.GlobalMemory(3 * config.Bytes()))
		extent, data := config.Range(), newRandomData(t).withNormalFloats()
		input := newDeviceImage(t, format, [3]int{outputs * extent[0] * extent[1], extent[2], 1}).load(t, data)
		var parts [outputs]expectedImage
		for k := range parts {
			part := newDeviceImage(t, format, [3]int{extent[0] * extent[1], extent[2], 1})
			// The channel blocks of the outputs lie side by side in each row of the input.
			parts[k] = expectedImage{part, data.rows(part.rowBytes(), input.rowBytes(), k*part.rowBytes())}
		}
		slicers := map[int]*slice.Slicer{}
		slicer := func(rows int) *slice.Slicer {
			config.Rows = rows
			if slicers[rows] == nil {
				program := harness.Must(t.Program(slice.Source, config.Options(t.Device())))
				slicers[rows] = harness.Must(slice.Over(program, config, input.Mem, parts[0].Mem, parts[1].Mem))
			}
			return slicers[rows]
		}
		largest := harness.Must(slicer(0).Kernel.WorkGroupInfo(cl.KernelWorkGroupSize))
		// The default local size of MACE, an inference framework for mobile devices.
		start := bench.Launch{Local: []int{8, floorPower(max(largest/64, 1)), 8}}
		if p.local == tuned && t.Settings().TunerCache != "" {
			// The tuner starts from work-groups whose texels are neighbours in memory: a column on a GPU, whose images
			// are tiled, and a row on a CPU.
			start = bench.Launch{Local: []int{1, 2, 64}, Items: 2}
			if onCPU(t) {
				start = bench.Launch{Local: []int{1, 64, 1}, Items: 1}
			}
		}
		bench.Measure(t, withImageCheck(t, bench.Work{
			Bytes: config.Bytes(),
			Space: bench.Space{
				Key: slice.Source, Default: start, Fixed: p.local == untuned, Extent: extent[:], Items: []int{1, 2, 4},
				Kernel: func(rows int) *cl.Kernel { return slicer(rows).Kernel },
			},
			Run: func(l bench.Launch) error { return slicer(l.Items).Launch([3]int(l.Local)) },
		}, parts[:]...))
	},
}
