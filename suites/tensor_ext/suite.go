// Package tensorext checks the extension cl_exp_tensor: creating tensors and views of them, moving their data, and the
// built-in kernels that take them.
//
// The extension is experimental and has two sources, its C header and an unapproved Khronos draft. Behaviour that
// breaks the header or core OpenCL is a failure. Behaviour that breaks only the draft is a warning. The layouts and the
// valid descriptors come from the package reference/tensor.
package tensorext

import (
	"errors"
	"fmt"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/tensor"
	"clconform/suites/internal/sharedtests"
	"clconform/suites/internal/tensors"
)

// Suite holds the tests.
var Suite = sharedtests.WithBuildModes("tensor_ext", tests, sharedtests.Sample{
	Name:  "walk",
	Case:  "tensor_ext/data/kernel/store=false/layout=packed",
	Quick: []harness.BuildMode{harness.Reloaded, harness.SPIRV},
})

var tests = harness.Suite{
	createAny, createPacked, createPitched, createML, createValid, createSized, createUnspecified, highRank,
	reject, rejectList,
	querySize, queryProperties,
	transfer, walk, descriptorFreed, draftCommands,
	viewOrigin, viewType, viewSize, viewReject, viewShare, viewRelease, viewProperties, viewUnspecified,
	colourConversion, jpegEncode, jpegDecode, multiply, mutable, rejectRequest, rejectUse,
	absentProperty, absentView,
}

func header(section string) harness.Rule {
	return harness.Rule{Document: "cl_exp_tensor.h 0.2.1", Section: section}
}

func draft(section string) harness.Rule {
	return harness.Rule{Document: "cl_exp_tensor draft 0.2.0", Section: section}
}

var (
	buffersRule = harness.API("Creating Buffer Objects")
	queriesRule = harness.API("Memory Object Queries")
)

func needs[P any](P) []harness.Need { return tensors.Needs() }

func create(t *harness.T, d tensor.Descriptor, size uint64) (*cl.Mem, error) {
	return t.CL().NewBufferWithProperties(tensors.PropertyList(tensors.Block(d)), cl.MemReadWrite, size, nil)
}

func geometry(d tensor.Descriptor) tensor.Geometry { return harness.Must(d.Geometry()) }

// supportsType reports whether the device can create tensors of a type. No type is mandatory.
func supportsType(t *harness.T, dtype tensor.DType) bool {
	d := tensor.New(dtype, 2)
	mem, err := create(t, d, geometry(d).Size)
	if _, missing := errors.AsType[cl.NotExported](err); missing {
		harness.Do(err) // that says nothing of the device
	}
	if err == nil {
		harness.Do(mem.Release())
	}
	return err == nil
}

// supportedTypes returns those of the types that the device supports, and skips the case if there is none.
func supportedTypes(t *harness.T, dtypes ...tensor.DType) (supported []tensor.DType) {
	for _, dtype := range dtypes {
		if supportsType(t, dtype) {
			supported = append(supported, dtype)
		}
	}
	if supported == nil {
		t.Skip(fmt.Sprintf("tensors of %v", dtypes))
	}
	return supported
}

// coversElements is the check that a tensor's CL_MEM_SIZE is large enough for all its elements. A test must not write
// to a tensor that fails it.
func coversElements(mem *cl.Mem, d tensor.Descriptor) harness.Check {
	return harness.Check{
		Cause: "CL_MEM_SIZE does not cover the tensor's elements", Where: d.String(),
		Got: number(harness.Must(mem.Info(cl.MemSize)), harness.Between(float64(geometry(d).SpanBytes), 1<<64)),
	}
}

func number(answer []byte, want harness.Range) harness.Values {
	return harness.Values{Scalar: harness.Uint64, Seen: answer, Want: [][]harness.Range{{want}}}
}
