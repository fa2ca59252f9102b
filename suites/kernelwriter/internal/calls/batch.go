package calls

import (
	"slices"
	"sync"

	"clconform/harness"
	"clconform/reports"
	"clconform/suites/kernelwriter/internal/builtin"
)

// This file groups the calls into batches. A call is one case: a built-in function with one type. The calls of a batch
// share a kernel, to save build time.

// callBatch is the calls that share a kernel.
type callBatch struct {
	name  string
	calls []call
}

// batchKey is what the calls of a batch must have in common.
type batchKey struct {
	scalar       harness.Scalar
	needsFeature bool // they need more than OpenCL C 1.2
	largeCode    bool // their code is large
	quick        bool // they are in the quick profile
}

// These limit the number of calls in a kernel. A compiler that inlines everything takes more than twice as long for a
// kernel of twice the size.
const (
	maxLargeCalls = 16
	maxSmallCalls = 64
)

func (c call) batchKey() batchKey {
	largeCode := c.Section == builtin.Maths || c.Section == builtin.Memory
	return batchKey{scalar: c.Type.Scalar, needsFeature: c.Needs != nil, largeCode: largeCode, quick: c.quick()}
}

// batches maps each call to its batch. A batch is named after its first call.
var batches = sync.OnceValue(func() map[call]*callBatch {
	alike := map[batchKey][]call{}
	for _, c := range everyCall() {
		alike[c.batchKey()] = append(alike[c.batchKey()], c)
	}
	all := map[call]*callBatch{}
	for k, calls := range alike {
		most := maxSmallCalls
		if k.largeCode {
			most = maxLargeCalls
		}
		for members := range slices.Chunk(calls, most) {
			together := &callBatch{group + reports.BatchSegment + members[0].name(), members}
			for _, c := range members {
				all[c] = together
			}
		}
	}
	return all
})
