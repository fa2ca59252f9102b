package syclkernel

import (
	"bytes"
	"fmt"
	"strings"

	"clconform/harness"
	"clconform/internal/launch"
	"clconform/reference/tile"
	"clconform/suites/internal/sycl"
)

// Rule is what the generated kernels check.
var Rule = sycl.Rule("Language restrictions for device functions")

// options describes a kernel's launch to program.cpp.txt.
func (k Kernel) options() sycl.Options {
	options := sycl.Options{"kernel": k.code.Name, "memory": k.SYCL.String(), "launch": true}
	for d := range k.Global {
		options[fmt.Sprint("global", d)], options[fmt.Sprint("local", d)] = k.Global[d], k.Local[d]
	}
	var words []string
	for _, a := range k.code.Arguments {
		word := "blob"
		if !a.Memory {
			word = fmt.Sprintf("a%d_%s_%v", a.Tensor, k.Program.Tensors[a.Tensor].Name, a.Component)
			options[word] = k.Tensors[a.Tensor].Component(a.Component)
		}
		words = append(words, word)
	}
	options["arguments"] = strings.Join(words, ",")
	return options
}

// Require skips the case or subcase if the device cannot run a kernel.
func (d Device) Require(t *harness.T, k Kernel) {
	if feature := d.Lacks(k); feature != "" {
		t.Skip(feature)
	}
}

// Check runs one of the batch's kernels, and compares its tensors with want.
func (b Batch) Check(t *harness.T, k Kernel, want *tile.Result) {
	var blobs [][]byte
	var tensors []int // of the blobs
	for _, a := range k.code.Arguments {
		if a.Memory {
			blobs, tensors = append(blobs, k.Tensors[a.Tensor].Data), append(tensors, a.Tensor)
		}
	}
	launch.SaveForShrinking(t, k.Job, harness.Optimised)
	seen := make([][]byte, len(k.Tensors))
	export := func(check harness.Check) *harness.Export { return k.reproducer(t, check, seen) }
	t.Exporting(export, func() {
		sycl.RunWith(t, b.partWith(t, k).source(), k.options(), blobs, func(after [][]byte) {
			for i, n := range k.Tensors {
				seen[i] = bytes.Clone(n.Data)
			}
			for i, tensor := range tensors {
				seen[tensor] = after[i]
			}
			t.Right(1) // it has built and run, which is all that a program without stores can show
			t.Exporting(export, func() { launch.Compare(t, k.Job, want, seen) })
		})
	})
}
