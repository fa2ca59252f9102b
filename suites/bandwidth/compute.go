package bandwidth

import (
	_ "embed"
	"fmt"
	"strings"

	"clconform/harness"
	"clconform/harness/bench"
	"clconform/harness/cl"
)

//go:embed compute.cl
var computeSource string

// arithmetic is the kind of operation that the kernel repeats. A chain is a series of these operations, or steps,
// each of which depends on the one before.
type arithmetic string

const (
	floatSteps  arithmetic = "float"
	halfSteps   arithmetic = "half"
	doubleSteps arithmetic = "double"
	intSteps    arithmetic = "int"
	dotSteps    arithmetic = "dot8"
)

const (
	chains            = 12 // for each word of the input
	startValues       = 64 // the values that a chain may start from
	stepsPerIteration = 32 // steps in one iteration of the kernel's loop
)

// peak measures the highest rate of arithmetic for each type. The kernel's output is compared with the same chains,
// computed on the host.
var peak = harness.Test[arithmetic]{
	Name:   "bandwidth/compute/peak",
	Rule:   harness.OpenCLC("Arithmetic Operators"),
	Params: harness.Each("type", floatSteps, halfSteps, doubleSteps, intSteps, dotSteps),
	Needs: func(a arithmetic) []harness.Need {
		switch a {
		case halfSteps:
			return []harness.Need{harness.Extension("cl_khr_fp16")}
		case doubleSteps:
			return []harness.Need{harness.Doubles()}
		case dotSteps:
			return []harness.Need{harness.Extension("__opencl_c_integer_dot_product_input_4x8bit_packed")}
		}
		return nil
	},
	Program: func(a arithmetic) string { return "bandwidth/peak/" + string(a) },
	Run: func(t *harness.T, a arithmetic) {
		words, data, c := peakWords(t), newRandomData(t), a.chain(t)
		in, out, space := data.upload(t, 4*words), newBuffer(t, 4*words), a.space(t, words)
		launch := func(l bench.Launch, steps int) error {
			return space.Kernel(l.Items).Launch(cl.Range{Global: []int{words / l.Items}, Local: l.Local},
				out, in, cl.Value(c.factor), cl.Value(c.addend), cl.Value(int32(steps)))
		}
		trial := space.Default
		if !space.Legal(trial) || !harness.Must(space.Kernel(trial.Items).Fits(trial.Local...)) {
			trial.Local = nil
		}
		// Double the number of steps for as long as a launch stays short.
		c.steps = scaleUp(t, stepsPerIteration, a.mostSteps(), 2, func(steps int) error { return launch(trial, steps) })
		bench.Measure(t, withOutputCheck(t, bench.Work{
			Bytes: 8 * words, Ops: int64(words) * int64(chains*c.steps*c.ops), Space: space,
			Run: func(l bench.Launch) error { return launch(l, c.steps) },
		}, out, 4*words, c.totals(data).stream))
	},
}

// peakWords is the size of the input. Each compute unit gets the same amount, so that all finish together.
func peakWords(t *harness.T) int {
	if !t.Settings().Bench {
		return 256
	}
	return computeUnits(t) * min(1<<14, floorPower(bufferSize(t, footprint(t), 2)/4/computeUnits(t)))
}

func (a arithmetic) mostSteps() int {
	if a == halfSteps {
		return 1024 // a half counts exactly up to 2048
	}
	return 8192
}

// chain is the host's model of a chain in compute.cl.
type chain struct {
	factor, addend uint32 // the constants of a step such as x*factor + addend
	steps          int
	ops            int // the arithmetic operations in one step
	step           func(x uint32) uint32
}

func (a arithmetic) chain(t *harness.T) chain {
	c := chain{factor: 1, addend: 1, ops: 2} // a floating-point chain counts its steps
	if a == intSteps || a == dotSteps {
		c.factor, c.addend = t.Rand().Uint32()|1, t.Rand().Uint32()|1
	}
	c.step = func(x uint32) uint32 { return x*c.factor + c.addend }
	if a == dotSteps {
		c.ops, c.step = 8, func(x uint32) uint32 { return byteProducts(x, c.factor) + x }
	}
	return c
}

func byteProducts(x, y uint32) (total uint32) {
	for shift := 0; shift < 32; shift += 8 {
		total += (x >> shift & 0xff) * (y >> shift & 0xff)
	}
	return total
}

// totals returns the expected output for an input: for each word, the sum of the last values of its chains.
func (c chain) totals(input randomData) randomData {
	var ends [startValues]uint32
	for start := range ends {
		ends[start] = uint32(start)
		for range c.steps {
			ends[start] = c.step(ends[start])
		}
	}
	return input.combine(input, func(word, _ uint32) (total uint32) {
		for i := range chains {
			total += ends[word>>i%startValues]
		}
		return total
	})
}

// space returns the launches that the tuner may try. Here bench.Launch.Items is the vector width.
func (a arithmetic) space(t *harness.T, words int) bench.Space {
	scalar, widths, width := string(a), []int{1, 2, 4}, 1
	if a == intSteps || a == dotSteps {
		scalar = "uint"
	}
	options := fmt.Sprintf("-D%s -DTYPE=%s -DCHAINS=%d -DSTARTS=%d -DLONGEST=%d",
		strings.ToUpper(string(a)), scalar, chains, startValues, stepsPerIteration)
	if a == dotSteps {
		widths, options = []int{1}, options+" "+t.Device().Language()
	} else if t.Settings().TunerCache != "" && onCPU(t) {
		widths, options = append(widths, 8, 16), options+" -DWIDE"
		width = floorPower(min(max(t.Device().Int(cl.DeviceNativeVectorWidthFloat), 4), 16))
	}
	return bench.Space{
		Key: computeSource + options, Default: bench.Launch{Local: []int{128}, Items: width}, Extent: []int{words},
		Items:  widths,
		Kernel: kernels(t, computeSource, options, func(items int) string { return fmt.Sprint("peak", items) }),
		Legal:  func(l bench.Launch) bool { return words%(l.Size()*l.Items) == 0 },
	}
}
