package calls

import (
	"slices"
	"sync"

	"clconform/harness"
	"clconform/reports"
	"clconform/suites/kernelwriter/internal/builtin"
)

// company is the calls that share a kernel.
type company struct {
	name  string
	calls []call
}

// kind is what they must have in common.
type kind struct {
	scalar harness.Scalar
	modern bool // they need more than OpenCL C 1.2
	heavy  bool
	quick  bool
}

// A compiler that inlines everything takes more than twice as long for a kernel of twice the size.
const (
	mostHeavy = 16
	mostLight = 64
)

func (c call) kind() kind {
	heavy := c.Section == builtin.Maths || c.Section == builtin.Memory
	return kind{scalar: c.Type.Scalar, modern: c.Needs != nil, heavy: heavy, quick: c.quick()}
}

var companies = sync.OnceValue(func() map[call]*company {
	alike := map[kind][]call{}
	for _, c := range everyCall() {
		alike[c.kind()] = append(alike[c.kind()], c)
	}
	all := map[call]*company{}
	for k, calls := range alike {
		most := mostLight
		if k.heavy {
			most = mostHeavy
		}
		for members := range slices.Chunk(calls, most) {
			together := &company{group + reports.BatchSegment + members[0].name(), members}
			for _, c := range members {
				all[c] = together
			}
		}
	}
	return all
})
