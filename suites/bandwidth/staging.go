package bandwidth

import (
	"clconform/harness"
	"clconform/harness/bench"
	"clconform/reference/lanes"
	"clconform/suites/internal/staging"
	"clconform/suites/internal/subgroups"
)

// This file measures staging: sub-groups copy tiles (rectangles) of two matrices, A and B, to local memory, as a matrix
// multiplication does. The kernel then writes the tiles out, and they are verified. A route is the way that the lanes
// (work-items) of a sub-group move their elements.

var (
	stagedTypes  = []staging.Type{staging.Int8, staging.BFloat16, staging.Float}
	stagedRoutes = []subgroups.Route{subgroups.Emulated, subgroups.Block, subgroups.Indexed, subgroups.Warp}
)

// stagedShape returns tiles in which the rows of matrix B are packed into 32-bit words. A sub-group moves one packed
// row, or more if the work-group would otherwise be larger than GPUs commonly allow.
func stagedShape(width int, typ staging.Type) lanes.Staging {
	// At most 256 work-items, each of which moves 1 element of A and 8 of B at a time.
	s := lanes.Within(256, width, 1, 8, 4/typ.Size())
	s.M = s.N
	return s
}

// warpShape has a small tile of matrix A, because NVIDIA's local memory cannot hold a square tile of floats. For 8-bit
// types, each lane moves four elements of a row.
func warpShape(typ staging.Type) lanes.Staging {
	const warp = 32
	if typ.Size() == 1 {
		return lanes.Within(256, warp, 4, 8, 4)
	}
	return lanes.Within(256, warp, 1, 8, 4/typ.Size())
}

// stagingKernel builds the kernel. The device chooses the sub-group size for the indexed route, and for the block route
// if no size can be required. The other routes use a fixed size.
func stagingKernel(t *harness.T, c staging.Config) staging.Kernel {
	c.Constant = true
	c.OwnSize = c.Route == subgroups.Indexed || c.Route == subgroups.Block && len(subgroups.Offered(t.Device())) == 0
	if c.OwnSize {
		var shapes []lanes.Staging
		for _, width := range subgroups.OwnSizes {
			shapes = append(shapes, stagedShape(width, c.Type))
		}
		return c.Fit(t, shapes)
	}
	if c.Route == subgroups.Warp {
		c.Shape, c.Words = warpShape(c.Type), true
	} else {
		width := subgroups.Usual(t.Device())
		// Halve the sub-group size until each sub-group moves only one piece of B.
		for stagedShape(width, c.Type).Runs > 1 {
			width /= 2
		}
		c.Shape = stagedShape(width, c.Type)
	}
	kernel := c.Build(t)
	if !kernel.Fits() {
		kernel.Skip(t)
	}
	return kernel
}

var stagingCases = harness.Combine(func(c *staging.Config) harness.Fields {
	return harness.Fields{
		harness.Vary("type", &c.Type, stagedTypes...),
		harness.Vary("route", &c.Route, stagedRoutes...),
	}
})

// tileStaging measures staging: every tile of two large matrices is copied through local memory once.
var tileStaging = harness.Test[staging.Config]{
	Name: "bandwidth/subgroup/staging",
	Rule: kernelRule,
	// QuickAmong limits the cases from which the quick profile is drawn.
	Params: stagingCases.QuickAmong(func(c staging.Config) bool {
		return c.Type == staging.Int8 || c.Route != subgroups.Emulated
	}),
	// These are slow to build, and subgroup/staging checks the same code.
	QuickOnlyInBench: func(c staging.Config) bool { return c.Route == subgroups.Block || c.Route == subgroups.Indexed },
	Run: func(t *harness.T, c staging.Config) {
		kernel := stagingKernel(t, c)
		m := newTiledMatrices(t, kernel.Config, bufferSize(t, slowFootprint(t), 2))
		a, b, out := m.a.upload(t, m.sizeA), m.b.upload(t, m.total-m.sizeA), newBuffer(t, m.total)
		bench.Measure(t, withOutputCheck(t, bench.Work{
			Bytes: 2 * m.total,
			Run:   func(bench.Launch) error { return kernel.Launch(out, a, b, m.first, m.across, m.down) },
		}, out, m.total, m.staged))
	},
}

// stagingAlone measures staging that writes next to nothing, as in a matrix multiplication: a work-group adds up its
// tiles. A sum does not show where the elements were put, which is left to tileStaging.
var stagingAlone = harness.Test[staging.Config]{
	Name:   "bandwidth/subgroup/staging_read",
	Rule:   kernelRule,
	Params: stagingCases.QuickAmong(func(c staging.Config) bool { return c.Route == subgroups.Warp }),
	Run: func(t *harness.T, c staging.Config) {
		c.Job = staging.AddUp
		kernel := stagingKernel(t, c)
		m := newTiledMatrices(t, kernel.Config, bufferSize(t, slowFootprint(t), 1))
		// Both matrices lie in one buffer, B after A.
		m.first.N = m.sizeA / (m.Shape.N * m.Shape.VNNI * c.Type.Size())
		groups := m.across * m.down
		in, sums := m.a.upload(t, m.total), newBuffer(t, max(4*groups, 16))
		work := bench.Work{
			Bytes: m.total,
			Run:   func(bench.Launch) error { return kernel.Launch(sums, in, in, m.first, m.across, m.down) },
		}
		input := source{data: m.a, size: m.total, rounds: 1, unit: 4, store: in.Write}
		count := func(bench.Launch) int { return groups }
		bench.Measure(t, withSumCheck(t, work, input, openCLOutput{t, sums}, max(4*groups, 16), count))
	},
}

// tiledMatrices are the inputs of staging. Matrix A has down x across tiles, and matrix B has across x down.
type tiledMatrices struct {
	staging.Config
	across, down int
	total, sizeA int       // the bytes of both matrices, and of A
	first        lanes.Cut // the first pair of tiles
	a, b         randomData
}

// newTiledMatrices makes matrices of at most size bytes in all.
func newTiledMatrices(t *harness.T, c staging.Config, size int) tiledMatrices {
	s, tiles := c.Shape, size/c.Bytes()
	m := tiledMatrices{Config: c, across: min(tiles, 64), a: newRandomData(t), b: newRandomData(t)}
	m.down = tiles / m.across
	m.total = m.across * m.down * c.Bytes()
	m.sizeA = m.total / (s.M + s.N) * s.M
	m.first = lanes.Cut{ColumnsA: m.across * s.K, ColumnsB: m.down * s.N}
	return m
}

// staged is the stream of all the pairs of tiles.
func (m tiledMatrices) staged(offset int, scratch []byte) []byte {
	size := m.Type.Size()
	for rest := scratch; len(rest) > 0; {
		tile, at := offset/m.Bytes(), m.first
		at.M, at.N, at.K = tile/m.across, tile/m.across, tile%m.across
		inA, index, run := m.Shape.Source(at, offset%m.Bytes()/size)
		part := rest[:min(len(rest), run*size)]
		data := m.b
		if inA {
			data = m.a
		}
		copy(part, data.stream(index*size, part))
		rest, offset = rest[len(part):], offset+len(part)
	}
	return scratch
}
