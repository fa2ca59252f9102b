package bandwidth

import (
	"maps"
	"math"
	"time"

	"clconform/harness"
	"clconform/harness/bench"
	"clconform/harness/cl"
	"clconform/internal/isolate/system"
	"clconform/suites/internal/sycl"
)

// This file drives the program in sycl.cpp.txt, which holds a benchmark's memory and launches its kernels. A step is
// one command to that program, and a request is some steps.

// syclFacts is the struct Facts of the program.
type syclFacts struct {
	isCPU, hasTimer, memory, cache, largestAllocation, timerTick int
	subGroupSizes                                                int // the powers of two, as one bit each
}

const factWords = 7

func syclFactsOf(data []byte) syclFacts {
	// An implementation may report the largest size_t for a size that it does not limit.
	word := func(i int) int { return int(min(cl.View[uint64](data)[i], math.MaxInt)) }
	return syclFacts{word(0), word(1), word(2), word(3), word(4), word(5), word(6)}
}

// syclQueue collects steps, and sends them when their outcome is needed. If the benchmark runs only as a check, that is
// when the output is read. So one request holds the whole case, and can be its reproducer.
type syclQueue struct {
	t     *harness.T
	facts syclFacts

	timed    sycl.Options // of the kernel that is measured
	steps    [][]byte     // two blobs for each step that has not been sent
	hasState bool         // the program holds memory of this case
}

func newSYCLQueue(t *harness.T) *syclQueue {
	q := &syclQueue{t: t, timed: sycl.Options{}}
	q.facts = syclFactsOf(q.ask("describe", nil, make([]byte, 8*factWords)))
	if min(q.facts.memory/4, q.facts.largestAllocation) < checkedFootprint {
		t.Skip("enough global memory for a benchmark")
	}
	if t.Settings().Bench && q.facts.hasTimer == 0 {
		t.Skip("the SYCL aspect queue_profiling")
	}
	q.add("release", nil, nil) // an earlier case may have ended early
	return q
}

func stepOf(action string, options sycl.Options, data []byte) [][]byte {
	all := sycl.Options{"do": action}
	maps.Copy(all, options)
	return [][]byte{all.Blob(), data}
}

// ask sends one step that needs no memory, ahead of the others, and returns its data.
func (q *syclQueue) ask(action string, options sycl.Options, data []byte) (answer []byte) {
	q.request(sycl.Options{}, stepOf(action, options, data), func(data []byte) { answer = data })
	return answer
}

func (q *syclQueue) add(action string, options sycl.Options, data []byte) {
	q.steps = append(q.steps, stepOf(action, options, data)...)
}

// send sends the collected steps, and passes the data of the last one to use.
func (q *syclQueue) send(use func(data []byte)) {
	timed, steps := q.timed, q.steps
	q.timed, q.steps = sycl.Options{}, nil
	q.request(timed, steps, use)
	q.hasState = true
}

// request ends the case if the program does not build, throws or dies.
func (q *syclQueue) request(timed sycl.Options, steps [][]byte, use func(data []byte)) {
	run, replied := sycl.RunWith, false
	if q.hasState {
		run = sycl.Continue
	}
	run(q.t, syclProgram(), timed, steps, func(after [][]byte) {
		replied = true
		use(after[len(after)-1])
	})
	if !replied {
		q.t.Stop()
	}
}

// run adds the launch of the kernel that is measured.
func (q *syclQueue) run(kernel sycl.Options) error {
	q.timed = maps.Clone(kernel)
	if q.t.Settings().Bench {
		q.add("time", nil, make([]byte, 3*8))
	} else {
		q.add("run", nil, nil)
	}
	return nil
}

// fits tells whether a kernel can be launched with that local size.
func (q *syclQueue) fits(kernel string, local int) bool {
	return q.ask("fits", sycl.Options{"kernel": kernel, "local": local}, []byte{0})[0] != 0
}

func (q *syclQueue) Finish() error {
	if q.t.Settings().Bench && q.steps != nil {
		q.send(func([]byte) {})
	}
	return nil
}

func (q *syclQueue) Time(enqueue func() error) ([]cl.Timing, error) {
	times := make([]time.Duration, 3)
	err := enqueue()
	if q.t.Settings().Bench {
		q.send(func(data []byte) { times = cl.View[time.Duration](data) })
	}
	return []cl.Timing{{Queued: times[0], Start: times[1], End: times[2]}}, err
}

func (q *syclQueue) Idle() func() error {
	q.allocate("idle", 4)
	return func() error {
		q.add("launch", sycl.Options{"kernel": "idle", "groups": 1, "local": 1}, nil)
		return nil
	}
}

func (q *syclQueue) Identity() (device, driver string) {
	d := sycl.Device(q.t)
	return d.Name, "SYCL: " + sycl.Compiler(q.t).Title + " on " + d.Platform + " " + d.Driver
}

func (q *syclQueue) Timer() bench.Timer {
	return bench.Timer{
		Tick: time.Duration(q.facts.timerTick), Approximate: true,
		Rule:       harness.Rule{Document: "SYCL 2020", Section: "Profiling information descriptors"},
		FinishRule: harness.Rule{Document: "SYCL 2020", Section: "Event class"},
	}
}

func (q *syclQueue) Memory() bench.Memory {
	return bench.Memory{OfCPU: q.onCPU(), Size: q.facts.memory, Cache: q.facts.cache}
}

func (q *syclQueue) onCPU() bool { return q.facts.isCPU != 0 }

// footprint and bufferSize give the same sizes as their namesakes do for OpenCL.
func (q *syclQueue) footprint() int {
	if !q.t.Settings().Bench {
		return checkedFootprint
	}
	return measuredFootprint(q.Memory(), min(q.facts.memory, harness.Must(system.Memory()))/4)
}

func (q *syclQueue) bufferSize(footprint, n int) int {
	return floorPower(min(footprint/n, q.facts.largestAllocation))
}

// measure is bench.Measure on this queue. It then frees the device's memory for the next benchmark.
func (q *syclQueue) measure(work bench.Work) {
	work.Queue = q
	bench.Measure(q.t, work)
	q.add("release", nil, nil)
	harness.Do(q.Finish())
}

// syclMemory is an allocation on the device. The program's kernels know it by its name.
type syclMemory struct {
	q    *syclQueue
	name string
}

func (q *syclQueue) allocate(name string, size int) syclMemory {
	q.add("allocate", sycl.Options{"memory": name, "size": size}, nil)
	return syclMemory{q, name}
}

func (q *syclQueue) upload(name string, data randomData, size int) syclMemory {
	m := q.allocate(name, size)
	q.add("write", sycl.Options{"memory": name, "offset": 0, "size": size}, data[:min(size, period)])
	return m
}

func (m syclMemory) write(offset int, data []byte) error {
	m.q.add("write", sycl.Options{"memory": m.name, "offset": offset, "size": len(data)}, data)
	return nil
}

func (m syclMemory) overwrite(size int) {
	m.q.add("overwrite", sycl.Options{"memory": m.name, "size": size}, nil)
}

func (m syclMemory) fetch(size int, visit func(offset int, chunk []byte) bool) {
	const chunkSize = 4 << 20
	blank := make([]byte, min(chunkSize, size))
	for offset, goesOn := 0, true; offset < size && goesOn; offset += chunkSize {
		m.q.add("read", sycl.Options{"memory": m.name, "offset": offset}, blank[:min(chunkSize, size-offset)])
		m.q.send(func(chunk []byte) { goesOn = visit(offset, chunk) })
	}
}

// poisoner works on the memory "out", as the program's kernels for a checksum do.
func (m syclMemory) poisoner() poisoner {
	q, grid, allocated := m.q, gpuGrid, 0
	if q.onCPU() {
		grid = cpuGrid
	}
	for grid.local > 1 && (!q.fits("poison", grid.local) || !q.fits("add_up", grid.local)) {
		grid.local /= 2
	}
	return func(size int) func(uint32) {
		each, items := grid.divide(size / 16)
		if allocated < items {
			q.allocate("receipts", 4*items)
			q.allocate("sums", 4*items)
			allocated = items
		}
		salt := q.t.Rand().Uint32()
		launch := func(kernel string) {
			q.add("launch", sycl.Options{
				"kernel": kernel, "groups": items / grid.local, "local": grid.local,
				"words": size / 4, "each": each, "salt": salt,
			}, nil)
		}
		launch("poison")
		receipts := scrambled(salt, 0, 0).sum(4 * items)
		return func(want uint32) {
			launch("add_up")
			var total uint32
			syclMemory{q, "sums"}.fetch(4*items, func(_ int, chunk []byte) bool {
				total += sum(chunk)
				return true
			})
			expectChecksum(q.t, total-receipts, want, size)
		}
	}
}
