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

const linkWords = 32 // the size of a list node, so that no two share a cache line

// pointerChase measures memory latency. One work-item follows a circular linked list in random order, so that each load
// waits for the one before.
var pointerChase = harness.Test[kibibytes]{
	Name: "bandwidth/latency/chase",
	Rule: kernelRule,
	// The sizes are those of bandwidth/buffer/sweep.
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
		list, out, chase := newBuffer(t, bytes), newBuffer(t, 16), t.Kernel(latencySource, options, "chase")
		// The kernel "forge" links the nodes in the given order.
		buildList := t.Kernel(latencySource, options, "forge")
		harness.Do(buildList.Launch(cl.Range{Global: []int{len(order)}}, list, t.Buffer(cl.Bytes(order))))
		first := 0
		nodeAt := func(step int) uint32 { return order[(first+step)%len(order)] * linkWords }
		bench.Measure(t, bench.Work{
			Steps: steps,
			Scrub: func() { // each repeat continues where the last ended, so that no link is visited again too soon
				first += steps
				overwrite(out, 16)()
			},
			Run: func(bench.Launch) error {
				return chase.Launch(cl.Range{Global: []int{1}}, out, list, cl.Value(nodeAt(0)), cl.Value(uint32(steps)))
			},
			Verify: func(bench.Launch) {
				var sum uint32
				for step := range steps {
					sum += nodeAt(step + 1)
				}
				want := cl.Bytes([]uint32{nodeAt(steps), sum})
				t.Equal("wrong result from a chain of dependent loads", harness.Uint32, t.Read(out, 8), want,
					func(i int) string { return []string{"the last index", "the sum of the indices"}[i] })
			},
		})
	},
}

// roundTrip measures how long the host waits for the smallest kernel.
var roundTrip = harness.Test[struct{}]{
	Name:    "bandwidth/latency/round_trip",
	Rule:    kernelRule,
	Program: func(struct{}) string { return buffer.Name },
	Run:     func(t *harness.T, _ struct{}) { bench.Measure(t, smallestLaunch(t, bench.Host)) },
}

// smallestLaunch describes a launch of one work-item. An untimed launch comes just before it, so that it is measured as
// in a stream of small kernels, and not right after the checks of the previous repeat.
func smallestLaunch(t *harness.T, clock bench.Clock) bench.Work {
	const size = 16
	kernel := t.Kernel(scrambleSource+bufferSource, bufferOptions(t, 4), "write1")
	out, spare := newBuffer(t, size), newBuffer(t, size)
	launch := func(to *cl.Mem) error { return kernel.Launch(cl.Range{Global: []int{1}}, to, cl.Value[uint32](1)) }
	return withOutputCheck(t, bench.Work{
		Clock:   clock,
		Prepare: func() { harness.Do(launch(spare)) },
		Run:     func(bench.Launch) error { return launch(out) },
	}, out, size, scrambled(1, 0, 0))
}
