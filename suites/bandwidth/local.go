package bandwidth

import (
	_ "embed"
	"fmt"

	"clconform/harness"
	"clconform/harness/bench"
	"clconform/harness/cl"
)

// This file measures local memory. Each work-group copies a tile, a small matrix of vectors, to local memory, and then
// reads or updates its columns many times. The sums that it outputs are compared with the host's.

//go:embed local.cl
var localSource string

const opUpdate operation = "update"

const (
	tileBytes   = 16 << 10
	tileRows    = 4
	columnsRead = 16                   // the number of columns that a reading work-item cycles through
	extraBytes  = columnsRead * 16 * 4 // the bytes that those columns may reach past the tile
)

type localTraffic struct {
	op     operation
	width  int // uints in a vector
	stride int // vectors between neighbouring work-items
}

var localOperations = harness.Over("", func(p *localTraffic) *operation { return &p.op }, opRead, opUpdate)

// localWidths measures reads and updates of local memory for each vector width.
var localWidths = harness.Test[localTraffic]{
	Name: "bandwidth/local",
	Rule: kernelRule,
	// QuickAmong limits the cases from which the quick profile is drawn.
	Params: harness.Cross(
		localOperations, harness.Over("width", func(p *localTraffic) *int { return &p.width }, 1, 2, 4, 8, 16),
	).QuickAmong(func(p localTraffic) bool {
		return p.width == 4 || p.op == opRead && (p.width == 1 || p.width == 16)
	}),
	// The narrower widths check this kernel.
	QuickOnlyInBench: func(p localTraffic) bool { return p.width == 16 },
	Needs:            harness.Always[localTraffic](harness.LocalMemory(tileBytes + extraBytes)),
	Program:          func(p localTraffic) string { return fmt.Sprint("bandwidth/local/", p.width) },
	Run: func(t *harness.T, p localTraffic) {
		p.stride = 1
		p.measure(t)
	},
}

// bankConflicts measures strided access, which sends neighbouring work-items to fewer and fewer of a GPU's banks.
var bankConflicts = harness.Test[localTraffic]{
	Name: "bandwidth/local/conflict",
	Rule: kernelRule,
	Params: harness.Cross(
		localOperations, harness.Over("stride", func(p *localTraffic) *int { return &p.stride }, 2, 4, 8, 16, 32),
	).QuickAmong(func(p localTraffic) bool { return p.op == opRead && (p.stride == 2 || p.stride == 32) }),
	Needs:   harness.Always[localTraffic](harness.LocalMemory(tileBytes + extraBytes)),
	Program: func(localTraffic) string { return "bandwidth/local/1" },
	Run: func(t *harness.T, p localTraffic) {
		p.width = 1
		p.measure(t)
	},
}

func (p localTraffic) columns() int { return tileBytes / tileRows / (4 * p.width) }

func (p localTraffic) measure(t *harness.T) {
	items, rounds, accesses := p.columns(), 20, 1
	if t.Settings().Bench {
		items, rounds = computeUnits(t)*max(8192/p.width, 1024), 1536/min(p.stride, 4)
	}
	if p.op == opUpdate {
		accesses = 2
	}
	vector := "uint"
	if p.width > 1 {
		vector += fmt.Sprint(p.width)
	}
	// With oneRow, the kernel needs a whole work-group to fit within one row of the tile.
	name, oneRow := "local_"+string(p.op), p.op == opUpdate
	if p == (localTraffic{op: opRead, width: 1, stride: 1}) {
		name, oneRow = "local_along", true
	}
	options := fmt.Sprintf("-DVECTOR=%s -DROWS=%d -DCOLUMNS=%du -DSLIDE=%du",
		vector, tileRows, p.columns(), columnsRead)
	kernel, tile, size := t.Kernel(localSource, options, name), t.Random(tileBytes+extraBytes), 4*p.width*items
	in, out, sums := t.Buffer(tile), newBuffer(t, size), p.sums(cl.View[uint32](tile), rounds)
	want := func(offset int, scratch []byte) []byte {
		words := cl.View[uint32](scratch)
		for i := range words {
			words[i] = sums[(offset/4+i)%len(sums)]
		}
		return scratch
	}
	bench.Measure(t, withOutputCheck(t, bench.Work{
		Bytes: accesses * rounds * tileRows * size, Footprint: tileBytes,
		Space: bench.Space{
			Key: localSource + options, Default: bench.Launch{Local: []int{256}}, Extent: []int{items},
			Kernel: singleKernel(kernel),
			Legal: func(l bench.Launch) bool {
				return items%l.Size() == 0 && (!oneRow || l.Size()*p.stride <= p.columns())
			},
		},
		Run: func(l bench.Launch) error {
			return kernel.Launch(cl.Range{Global: []int{items}, Local: l.Local},
				out, in, cl.Value(uint32(p.stride)), cl.Value(uint32(rounds)), cl.Value[uint32](columnsRead-1))
		},
	}, out, size, want))
}

// sums returns the expected output of as many work-items as the tile has columns. The output then repeats.
func (p localTraffic) sums(tile []uint32, rounds int) []uint32 {
	words := p.columns() * p.width
	column := func(word int) (sum uint32) {
		for row := range tileRows {
			sum += tile[row*words+word]
		}
		return sum
	}
	sums := make([]uint32, words)
	for i := range sums {
		if p.op == opUpdate {
			sums[i] = column(i) + uint32(tileRows*rounds*(rounds-1)/2)
			continue
		}
		first, lane := i/p.width*p.stride%p.columns(), i%p.width
		for round := range rounds {
			sums[i] += column((first+round%columnsRead)*p.width + lane)
		}
	}
	return sums
}
