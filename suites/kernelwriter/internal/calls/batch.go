package calls

import (
	"slices"
	"sync"

	"clconform/harness"
	"clconform/reports"
	"clconform/suites/internal/builtin"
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
	variant
	scalar       harness.Scalar
	needsFeature bool // they need more than OpenCL C 1.2
	largeCode    bool // their code is large
	alone        bool // each has a kernel of its own
	quick        bool // they are in the quick profile
}

// These limit the number of calls in a kernel. A compiler that inlines everything takes more than twice as long for a
// kernel of twice the size. A call of which the compiler knows something occurs at up to 16 sites, or with some
// constant operands at up to 40.
const (
	maxLargeCalls          = 16
	maxSmallCalls          = 64
	maxFoldedCalls         = 8
	maxPartlyConstantCalls = 3
)

func (c call) batchKey() batchKey {
	largeCode := c.Section == builtin.Maths || c.Section == builtin.Memory
	// These are so few that the number of builds decides their time. A pointer to double needs other options, and only
	// the functions with large code have pointers.
	if c.quick && c.variant != (variant{}) && !(largeCode && c.Type.Scalar == harness.Double) {
		return batchKey{variant: c.variant, quick: true}
	}
	// The same holds for these, of which each integer type has only a handful.
	if c.quick && !c.Type.Floating() && (largeCode || c.Needs != nil) {
		return batchKey{largeCode: largeCode, needsFeature: c.Needs != nil, quick: true}
	}
	// Three such calls on wide vectors can take a compiler a minute, where one alone takes it under a second.
	alone := c.known == builtin.SomeConstant && c.Type.Count > 1
	return batchKey{c.variant, c.Type.Scalar, c.Needs != nil, largeCode, alone, c.quick}
}

// most is the largest number of calls in a batch.
func (k batchKey) most() int {
	switch {
	case k.alone:
		return 1
	case k.largeCode && k.known == "":
		return maxLargeCalls
	case k.quick && k.known == builtin.SomeConstant:
		return maxFoldedCalls
	case k.quick || k.known == "":
		return maxSmallCalls
	case k.known == builtin.SomeConstant:
		return maxPartlyConstantCalls
	}
	return maxFoldedCalls
}

// batches maps the calls of each group to their batches.
var batches = map[string]func() map[call]*callBatch{
	builtinGroup: batchesOf(builtinCalls), relaxedGroup: batchesOf(relaxedCalls),
	versionGroup: batchesOf(versionCalls), foldingGroup: batchesOf(foldingCalls),
}

func (c call) batch() *callBatch { return batches[c.group()]()[c] }

// batchesOf returns a function that maps each call to its batch. A batch is named after its first call.
func batchesOf(calls func() []call) func() map[call]*callBatch {
	return sync.OnceValue(func() map[call]*callBatch {
		alike := map[batchKey][]call{}
		for _, c := range calls() {
			alike[c.batchKey()] = append(alike[c.batchKey()], c)
		}
		all := map[call]*callBatch{}
		for k, calls := range alike {
			for members := range slices.Chunk(calls, k.most()) {
				together := &callBatch{k.group() + reports.BatchSegment + members[0].name(), members}
				for _, c := range members {
					all[c] = together
				}
			}
		}
		return all
	})
}
