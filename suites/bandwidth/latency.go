package bandwidth

import (
	_ "embed"
	"fmt"

	"clconform/harness"
	"clconform/harness/bench"
	"clconform/harness/cl"
)

//go:embed latency.cl
var latencySource string

const linkWords = 32 // so that no two links share a cache line

// pointerChase follows a random ring with one work-item, so that each load waits for the one before.
var pointerChase = harness.Test[kibibytes]{
	Name:   "bandwidth/latency/chase",
	Rule:   kernelRule,
	Params: sweep.Params,
	Run: func(t *harness.T, size kibibytes) {
		bytes, steps := size.bytes(t), 101
		if t.Settings().Bench {
			steps = 50_021
		}
		order := make([]uint32, bytes/(4*linkWords))
		for i, link := range t.Rand().Perm(len(order)) {
			order[i] = uint32(link)
		}
		options := fmt.Sprint("-DLINK=", linkWords)
		ring, out, chase := newBuffer(t, bytes), newBuffer(t, 16), t.Kernel(latencySource, options, "chase")
		harness.Do(t.Kernel(latencySource, options, "forge").Launch(cl.Range{Global: []int{len(order)}}, ring, t.Buffer(cl.Bytes(order))))
		first := 0
		place := func(step int) uint32 { return order[(first+step)%len(order)] * linkWords }
		bench.Measure(t, bench.Work{
			Steps: steps,
			Scrub: func() { // each repeat goes on from the last, so it meets no link sooner than the ring's size implies
				first += steps
				scrub(out, 16)()
			},
			Run: func(bench.Launch) error {
				return chase.Launch(cl.Range{Global: []int{1}}, out, ring, cl.Value(place(0)), cl.Value(uint32(steps)))
			},
			Verify: func(bench.Launch) {
				var sum uint32
				for step := range steps {
					sum += place(step + 1)
				}
				t.Equal("a chain of loads goes astray", harness.Uint32, t.Read(out, 8), cl.Bytes([]uint32{place(steps), sum}),
					func(i int) string { return []string{"its last place", "the sum of its places"}[i] })
			},
		})
	},
}

// roundTrip is the host's wait for the smallest kernel.
var roundTrip = harness.Test[struct{}]{
	Name:    "bandwidth/latency/round_trip",
	Rule:    kernelRule,
	Program: func(struct{}) string { return buffer.Name },
	Run:     func(t *harness.T, _ struct{}) { bench.Measure(t, smallestLaunch(t, bench.Host)) },
}

// smallestLaunch follows another like it, as in a stream of small kernels, and not the checks of the repeat before.
func smallestLaunch(t *harness.T, clock bench.Clock) bench.Work {
	const size = 16
	kernel := t.Kernel(scrambleSource+bufferSource, bufferOptions(t, 4), "write1")
	out, spare := newBuffer(t, size), newBuffer(t, size)
	launch := func(to *cl.Mem) error { return kernel.Launch(cl.Range{Global: []int{1}}, to, cl.Value[uint32](1)) }
	return writing(t, bench.Work{
		Clock:   clock,
		Prepare: func() { harness.Do(launch(spare)) },
		Run:     func(bench.Launch) error { return launch(out) },
	}, out, size, scrambled(1, 0, 0))
}
