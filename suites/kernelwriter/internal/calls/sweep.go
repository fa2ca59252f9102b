package calls

import (
	"bytes"
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/lanes"
	"clconform/suites/internal/batch"
	"clconform/suites/internal/builtin"
	"clconform/suites/internal/ctype"
)

// This file has the sweeps. A sweep calls a function of one argument, or a conversion, on every half or every float.

//go:embed sweep.cl
var sweepSource string

const (
	// largestChunk is the most arguments in one launch. It keeps each buffer within 32 MiB, and each call short.
	largestChunk = 1 << 22
	// smallestChunk is the number of arguments in a launch that repeats a wrong result. It is enough for a compiler to
	// vectorise across work-items.
	smallestChunk = 64
	// sweepTimeFactor multiplies the time limit of a sweep as a whole, for a slow device or a host with few cores.
	sweepTimeFactor = 240
	// argumentSubcase begins the name of a subcase that repeats a wrong result. The argument's bits follow it.
	argumentSubcase = "argument 0x"
)

var sweeps = harness.Test[call]{
	Name:      "kernelwriter/sweep",
	Rule:      harness.OpenCLC("Relative Error as ULPs"),
	Params:    titled(sweepCalls),
	Needs:     call.needs,
	Program:   call.name,
	OnRequest: true,
	Limits:    sweepTimeFactor,
	Run:       func(t *harness.T, c call) { t.DespiteRelaxations(func() { c.sweep(t) }) },
}

var sweepCalls = sync.OnceValue(func() (calls []call) {
	for _, f := range operationsOnValues() {
		isCast := len(f.Widths) == 1 // it gives the same code as a convert_ function
		if !f.CanScreen() || isCast {
			continue
		}
		scalars := []harness.Scalar{harness.Half, harness.Float}
		if f.Name == loadHalf {
			scalars = f.Types
		}
		for _, scalar := range scalars {
			c := callAt(f, variant{}, scalar, 1)
			convertsToItself := f.Section == builtin.Conversions && f.Results[0].Of(c.Call) == c.Type
			if slices.Contains(f.Types, scalar) && !convertsToItself {
				calls = append(calls, c, callAt(f, variant{}, scalar, 4))
			}
		}
	}
	return calls
})

// sweeper launches a call's sweep.
type sweeper struct {
	call
	t      *harness.T
	kernel *cl.Kernel
	device builtin.Device
	extent string // further lines for a failure's message, on how many others the sweep has found
}

// sweep tries every argument. It then repeats the worst wrong result in a subcase with a small launch. A reproducer
// runs only that subcase.
func (c call) sweep(t *harness.T) {
	s := sweeper{call: c, t: t, kernel: t.Kernel(c.sweepMacros()+sweepSource, "", "sweep"), device: c.model(t)}
	if digits, ok := strings.CutPrefix(t.Settings().Subcase, argumentSubcase); ok {
		argument := harness.Must(strconv.ParseUint(digits, 16, 8*c.Type.Scalar.Size()))
		t.Sub(t.Settings().Subcase, func() { s.repeat(argument) })
		if t.Failed() {
			return
		}
	}
	for result, found := range s.tryAll() {
		s.report(result, found)
	}
}

func (c call) sweepMacros() string {
	result := c.Results[0].Of(c.Call)
	statements := c.storeResult("x")
	if c.Shape == builtin.WithOutput {
		statements = fmt.Sprintf("%v stored; RESULT(%v) = %s; OUTPUT(%[1]v) = stored",
			c.Results[1].Of(c.Call), result, c.Code("x", "&stored"))
	}
	bits := ctype.Vector(harness.Uint32, c.Type.Count)
	if c.Type.Scalar != harness.Float {
		bits.Scalar = harness.Uint16
	}
	return strings.Join([]string{
		fmt.Sprint("#define WIDTH ", c.Type.Count),
		fmt.Sprint("#define GENTYPE ", c.Type),
		fmt.Sprintf("#define FROM_BITS(n) as_%v(convert_%v(n))", c.Type, bits),
		"#define STATEMENTS " + statements,
	}, "\n") + "\n\n"
}

// chunk is the results of count consecutive arguments.
type chunk struct {
	first, count uint64
	results      [][]byte // for each of the function's results
}

func (s sweeper) newChunk(count uint64) chunk {
	c := chunk{count: count}
	for _, r := range s.Results {
		c.results = append(c.results, make([]byte, int(count)*r.Of(s.Call).Scalar.Size()))
	}
	return c
}

// buffers makes a buffer for each of a chunk's results.
func (s sweeper) buffers(c chunk) (buffers []*cl.Mem) {
	for _, data := range c.results {
		buffers = append(buffers, s.t.Buffer(bytes.Repeat([]byte{untouched}, len(data))))
	}
	return buffers
}

// compute fills a chunk's results.
func (s sweeper) compute(c chunk, buffers []*cl.Mem) {
	items := cl.Range{Global: []int{int(c.count) / s.Type.Count}}
	harness.Do(s.kernel.Launch(items, buffers[0], buffers[len(buffers)-1], cl.Value(uint32(c.first))))
	for i, buffer := range buffers {
		harness.Do(buffer.Read(0, c.results[i]))
	}
}

// tryAll returns a survey of each result. The host checks one chunk while the device computes the next.
func (s sweeper) tryAll() (surveys []*survey) {
	const widestResult = 8
	total := uint64(1) << (8 * s.Type.Scalar.Size())
	size := min(total, largestChunk)
	for size > smallestChunk && int(size)*widestResult > s.t.Device().Int(cl.DeviceMaxMemAllocSize)/2 {
		size /= 2
	}
	for result := range s.Results {
		surveys = append(surveys, newSurvey(s.Call, s.device, result))
	}
	next, spare := s.newChunk(size), s.newChunk(size)
	buffers := s.buffers(next)
	var checking sync.WaitGroup
	defer checking.Wait()
	for first := uint64(0); first < total; first += size {
		next.first = first
		for i, buffer := range buffers { // so that a result that is not stored does not look like its neighbour
			harness.Do(buffer.Fill(bytes.Repeat([]byte{untouched}, smallestChunk), 0, len(next.results[i])))
		}
		s.compute(next, buffers)
		checking.Wait()
		computed := next
		next, spare = spare, next
		checking.Go(func() {
			for result, survey := range surveys {
				survey.add(computed.first, computed.results[result])
			}
		})
	}
	return surveys
}

// report notes the worst error, and reports the worst of the results that are not acceptable.
func (s sweeper) report(result int, found *survey) {
	title := fmt.Sprintf("%s(%v)", s.Title(), s.Type)
	if result == 1 {
		title = "what " + title + " stores"
	}
	s.t.Right(int(found.right))
	s.t.Note("worst error of "+title, s.describeWorst(found))
	if wrong := found.toReport(); wrong != nil {
		s.extent = "\nthis is the worst of the sweep, in which " + found.describeRefused()
		s.t.Sub(fmt.Sprintf("%s%x", argumentSubcase, wrong.argument), func() {
			if !s.repeat(wrong.argument) {
				return
			}
			// Only the large launch has the fault.
			seen := cl.Bytes([]uint64{wrong.seen})[:s.Results[result].Of(s.Call).Scalar.Size()]
			s.judge(wrong.argument, result, seen)
		})
	}
}

func (s sweeper) describeWorst(found *survey) string {
	worst := found.worst
	at := fmt.Sprintf("%s (%#x)", ctype.Scalar(s.Type.Scalar).Format(lanes.Value{worst.argument}), worst.argument)
	text := fmt.Sprintf("%.4g ULP at %s", worst.ulps, at)
	switch {
	case worst.ulps == 0:
		text = "0 ULP"
	case math.IsInf(worst.ulps, 0):
		text = "a wrong value at " + at
	}
	if found.refused > 0 {
		text += "; " + found.describeRefused()
	}
	return text
}

// repeat computes one argument's results again, judges them, and tells whether they are acceptable.
func (s sweeper) repeat(argument uint64) (acceptable bool) {
	c := s.newChunk(smallestChunk)
	c.first = argument - argument%smallestChunk
	s.compute(c, s.buffers(c))
	acceptable = true
	for result, all := range c.results {
		size := len(all) / smallestChunk
		acceptable = s.judge(argument, result, all[int(argument-c.first)*size:][:size]) && acceptable
	}
	return acceptable
}

// judge checks one result with the model, and tells whether it is acceptable.
func (s sweeper) judge(argument uint64, result int, seen []byte) bool {
	want, scalar := s.ExpectOne(s.device, argument, result), s.Results[result].Of(s.Call).Scalar
	var found batch.Findings
	s.compare(&found, want, want.Evidence(scalar, seen), func() string {
		component := int(argument) % s.Type.Count
		return s.describe([]lanes.Value{{argument}}, result, component) + s.describeLimit(s.device, want) + s.extent
	})
	found.Report(s.t)
	return want.Holds(scalar, cl.Uint(seen))
}
