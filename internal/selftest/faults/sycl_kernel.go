package faults

import (
	"fmt"
	"math"
	"strings"

	"clconform/harness/cl"
	"clconform/internal/sycl"
)

// These faults change the launch of a generated SYCL kernel, or the tensors that it leaves.

// inArguments changes the int arguments whose names end in suffix.
func inArguments(suffix string, change func(int) int) sycl.Fault {
	return sycl.Fault{Before: func(o sycl.Options) {
		for key, value := range o {
			if n, isInt := value.(int); isInt && strings.HasSuffix(key, suffix) {
				o[key] = change(n)
			}
		}
	}}
}

// inTensors changes the 32-bit words of every tensor.
func inTensors(change func(word *uint32)) sycl.Fault {
	return sycl.Fault{After: func(_ sycl.Options, blobs [][]byte) {
		for _, blob := range blobs {
			words := cl.View[uint32](blob[:len(blob)&^3])
			for i := range words {
				change(&words[i])
			}
		}
	}}
}

// losesResults leaves the tensors of one kind of memory as they were.
func losesResults(memory string) sycl.Fault {
	return sycl.Fault{Before: func(o sycl.Options) {
		if o["memory"] == memory {
			o["launch"] = false
		}
	}}
}

// picksNeighbour makes a kernel that several cases share run the code of the case before.
var picksNeighbour = inArguments("_member_dim0", func(n int) int { return max(n-1, 1) })

var syclKernelFaults = []Fault{
	syclFault("wrong-operator", "kernel/op/elementwise", picksNeighbour),
	syclFault("wrong-folding", "kernel/op/constant", picksNeighbour),
	syclFault("wrong-conversion", "kernel/cast", picksNeighbour),
	syclFault("vector-true-is-one", "kernel/op/elementwise/op=less", inTensors(func(word *uint32) {
		if *word == math.MaxUint32 {
			*word = 1
		}
	})),
	syclFault("zero-loses-its-sign", "kernel/op/elementwise/op=mul/type=float", inTensors(func(word *uint32) {
		if *word == 1<<31 {
			*word = 0
		}
	})),
	syclFault("fma-is-imprecise", "kernel/op/matmul", inTensors(func(word *uint32) {
		if x := math.Float32frombits(*word); 1 < x && x < 2 {
			*word ^= 1
		}
	})),
	syclFault("dimensions-are-reversed", "kernel/control/flow/ids", sycl.Fault{Before: func(o sycl.Options) {
		for _, size := range []string{"global", "local"} {
			o[size+"1"], o[size+"2"] = o[size+"2"], 1
		}
	}}),
	syclFault("last-work-group-is-lost", "kernel/control/barrier", sycl.Fault{Before: func(o sycl.Options) {
		global, _ := o["global0"].(int)
		local, _ := o["local0"].(int)
		o["global0"] = max(global-local, local)
	}}),
	syclFault("tensor-offset-is-ignored", "kernel/memory", inArguments("_offset", func(int) int { return 0 })),
	syclFault("store-runs-past-the-end", "kernel/memory/store", sycl.Fault{After: func(_ sycl.Options, blobs [][]byte) {
		last := blobs[len(blobs)-1]
		last[len(last)-1]++
	}}),
	syclFault("buffer-is-not-written-back", "kernel/language", losesResults("buffer")),
	syclFault("usm-is-not-copied-back", "kernel/language", losesResults("usm")),
	syclFault("rows-overlap", "kernel/operator", inArguments("_in_stride1", func(n int) int { return n - 4 })),
	syclFault("one-work-item-runs", "kernel/random/programs", sycl.Fault{Before: func(o sycl.Options) {
		for d := range 3 {
			o[fmt.Sprint("global", d)], o[fmt.Sprint("local", d)] = 1, 1
		}
	}}),
}
