package bandwidth

import (
	"clconform/harness"
	"clconform/harness/bench"
	"clconform/reference/lanes"
	"clconform/suites/internal/staging"
	"clconform/suites/internal/subgroups"
)

// tileStaging passes every tile of two large matrices through local memory once.
var tileStaging = harness.Test[staging.Config]{
	Name: "bandwidth/subgroup/staging",
	Rule: kernelRule,
	Params: harness.Cross(
		harness.Over("type", func(c *staging.Config) *staging.Type { return &c.Type }, staging.Int8, staging.BFloat16, staging.Float),
		harness.Over("route", func(c *staging.Config) *subgroups.Route { return &c.Route }, subgroups.Emulated, subgroups.Block),
	).QuickAmong(func(c staging.Config) bool { return c.Type == staging.Int8 }),
	Run: func(t *harness.T, c staging.Config) {
		// B is packed into words, and each sub-group moves one packed row of it.
		size, width := c.Type.Size(), subgroups.Usual(t.Device())
		for width*width*size/4 > 256 { // the largest work-group that GPUs commonly allow
			width /= 2
		}
		groups := width * size / 4
		c.Shape = lanes.Staging{M: 8 * groups, N: 8 * groups, K: width, Groups: groups, Lanes: width, VNNI: 4 / size}
		c.Constant = true
		s, kernel := c.Shape, c.Dump(t)

		// A is down x across tiles, and B across x down.
		tiles := share(t, footprint(t), 2) / c.Bytes()
		across := min(tiles, 64)
		down := tiles / across
		total, cut := across*down*c.Bytes(), lanes.Cut{ColumnsA: across * s.K, ColumnsB: down * s.N}
		dataA, dataB := newNoise(t), newNoise(t)
		a, b, out := dataA.upload(t, total/2), dataB.upload(t, total/2), newBuffer(t, total)

		staged := func(offset int, scratch []byte) []byte {
			for rest := scratch; len(rest) > 0; {
				tile, at := offset/c.Bytes(), cut
				at.M, at.N, at.K = tile/across, tile/across, tile%across
				inA, index, run := s.Source(at, offset%c.Bytes()/size)
				part := rest[:min(len(rest), run*size)]
				data := dataB
				if inA {
					data = dataA
				}
				copy(part, data.stream(index*size, part))
				rest, offset = rest[len(part):], offset+len(part)
			}
			return scratch
		}
		bench.Measure(t, writing(t, bench.Work{
			Bytes: 2 * total,
			Run:   func(bench.Launch) error { return kernel.Launch(out, a, b, cut, across, down) },
		}, out, total, staged))
	},
}
