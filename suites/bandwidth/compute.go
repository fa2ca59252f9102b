package bandwidth

import (
	_ "embed"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"clconform/harness"
	"clconform/harness/bench"
	"clconform/harness/cl"
)

//go:embed compute.cl
var computeSource string

// arithmetic is the kind of operation that the kernel repeats. A chain is a series of these operations, or steps,
// each of which depends on the one before.
type arithmetic struct {
	name      string
	scalar    string // the type of a chain's value in OpenCL C
	mostSteps int
	needs     []harness.Need
	chain     func(*rand.Rand) chain
}

func (a arithmetic) String() string { return a.name }

const (
	longChain = 8192
	halfChain = 1024 // a half counts exactly up to 2048
	dotName   = "dot8"
)

var (
	needsHalf = []harness.Need{harness.Extension("cl_khr_fp16")}
	needsDot  = []harness.Need{harness.Extension("__opencl_c_integer_dot_product_input_4x8bit_packed")}

	arithmetics = []arithmetic{
		{"float", "float", longChain, nil, counting},
		{"half", "half", halfChain, needsHalf, counting},
		{"double", "double", longChain, []harness.Need{harness.Doubles()}, counting},
		{"mixed", "float", halfChain, needsHalf, counting},
		{"int", "uint", longChain, nil, wrapping(math.MaxUint32)},
		{"int24", "uint", longChain, nil, within24Bits},
		{"int16", "ushort", longChain, nil, wrapping(math.MaxUint16)},
		{"int8", "uchar", longChain, nil, wrapping(math.MaxUint8)},
		{dotName, "uint", longChain, needsDot, dotProducts},
	}
)

const (
	chains            = 12 // for each word of the input
	startValues       = 64 // the values that a chain may start from
	stepsPerIteration = 32 // steps in one iteration of the kernel's loop
)

// peak measures the highest rate of arithmetic for each type. The kernel's output is compared with the same chains,
// computed on the host.
var peak = harness.Test[arithmetic]{
	Name:    "bandwidth/compute/peak",
	Rule:    harness.OpenCLC("Arithmetic Operators"),
	Params:  harness.Each("type", arithmetics...),
	Needs:   func(a arithmetic) []harness.Need { return a.needs },
	Program: func(a arithmetic) string { return "bandwidth/peak/" + a.name },
	Run: func(t *harness.T, a arithmetic) {
		words, data, c := peakWords(t), newRandomData(t), a.chain(t.Rand())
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
		c.steps = scaleUp(t, stepsPerIteration, a.mostSteps, 2, func(steps int) error { return launch(trial, steps) })
		c.steps |= stepsPerIteration // after a multiple of 256 steps, a chain of 8 bits would be back at its start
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

// chain is the host's model of a chain in compute.cl.
type chain struct {
	factor, addend uint32 // the constants of a step such as x*factor + addend
	steps          int
	ops            int // the arithmetic operations in one step
	step           func(x uint32) uint32
}

// multiplyAdd is a chain of the steps x*factor + addend, of which the bits of mask are kept.
func multiplyAdd(factor, addend, mask uint32) chain {
	step := func(x uint32) uint32 { return (x*factor + addend) & mask }
	return chain{factor: factor, addend: addend, ops: 2, step: step}
}

// counting is a chain that counts its steps, which a floating-point type does exactly.
func counting(*rand.Rand) chain { return multiplyAdd(1, 1, math.MaxUint32) }

// wrapping gives chains that overflow their type. A factor of the form 4n+1 and an odd addend make a chain pass through
// every value of the type before it repeats.
func wrapping(mask uint32) func(*rand.Rand) chain {
	return func(r *rand.Rand) chain {
		// C promotes narrow operands to int, and a factor of 15 bits keeps their product from overflowing that.
		return multiplyAdd(r.Uint32()&(mask>>1)&^3|1, r.Uint32()&mask|1, mask)
	}
}

// within24Bits is a chain that stays below 2^24, because the result of mad24 is implementation-defined otherwise.
func within24Bits(r *rand.Rand) chain {
	return multiplyAdd(1, 1+r.Uint32N(1<<23/longChain), math.MaxUint32)
}

func dotProducts(r *rand.Rand) chain {
	factor := r.Uint32() | 1
	return chain{factor: factor, ops: 8, step: func(x uint32) uint32 { return byteProducts(x, factor) + x }}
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

// nativeWidth is the query for the vector width from which the tuner starts on a CPU.
func (a arithmetic) nativeWidth() cl.Param {
	switch a.scalar {
	case "double":
		return cl.DeviceNativeVectorWidthDouble
	case "ushort":
		return cl.DeviceNativeVectorWidthShort
	}
	return cl.DeviceNativeVectorWidthFloat // a CPU widens bytes and halves before it multiplies them
}

// space returns the launches that the tuner may try. Here bench.Launch.Items is the vector width.
func (a arithmetic) space(t *harness.T, words int) bench.Space {
	widths, width, unrolled := []int{1, 2, 4}, 1, stepsPerIteration
	if !t.Settings().Bench {
		unrolled = 1 // faster to build
	}
	options := fmt.Sprintf("-D%s -DTYPE=%s -DCHAINS=%d -DSTARTS=%d -DLONGEST=%d",
		strings.ToUpper(a.name), a.scalar, chains, startValues, unrolled)
	if a.name == dotName {
		widths, options = []int{1}, options+" "+t.Device().Language()
	} else if t.Settings().TunerCache != "" && onCPU(t) {
		widths, options = append(widths, 8, 16), options+" -DWIDE"
		width = floorPower(min(max(t.Device().Int(a.nativeWidth()), 4), 16))
	}
	return bench.Space{
		Key: computeSource + options, Default: bench.Launch{Local: []int{128}, Items: width}, Extent: []int{words},
		Items:  widths,
		Kernel: kernels(t, computeSource, options, func(items int) string { return fmt.Sprint("peak", items) }),
		Legal:  func(l bench.Launch) bool { return words%(l.Size()*l.Items) == 0 },
	}
}
