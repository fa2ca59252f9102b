package source

import (
	"slices"
	"sync"

	"clconform/harness"
	"clconform/reports"
)

// This file groups the instances into batches. Those of a batch share a program, to save build time.

type formBatch struct {
	name      string
	instances []instance
}

// batchKey is what the instances of a batch must have in common.
type batchKey struct {
	variant
	quick, typed               bool
	mayExceedLimit, fromSource bool
	apart                      *form // set for a form that shares with no other
}

// size limits the forms in a program. A compiler that inlines everything takes more than twice as long for a kernel of
// twice the size, above all if it optimises loads and stores of wide vectors.
func (k batchKey) size() int {
	if k.typed && !(k.quick && k.build == harness.Unoptimised) {
		return 16
	}
	return 48
}

// batches maps each instance to its batch. A batch is named after its first instance.
var batches = sync.OnceValue(func() map[instance]*formBatch {
	alike := map[batchKey][]instance{}
	for _, file := range fileNames() {
		for _, i := range instancesIn(file) {
			key := batchKey{i.variant, i.quick(), i.types != nil, i.mayExceedLimit, i.fromSource, nil}
			if i.apart {
				key.apart = i.form
			}
			alike[key] = append(alike[key], i)
		}
	}
	all := map[instance]*formBatch{}
	for key, instances := range alike {
		for members := range slices.Chunk(instances, key.size()) {
			together := &formBatch{group + reports.BatchSegment + members[0].path(), members}
			for _, i := range members {
				all[i] = together
			}
		}
	}
	return all
})
