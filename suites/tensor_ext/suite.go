// Package tensorext checks cl_exp_tensor. Its texts are drafts: breaking the header or core OpenCL is a failure, and
// breaking only the unapproved Khronos draft is a warning.
package tensorext

import (
	"fmt"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/tensor"
	"clconform/suites/internal/modes"
)

// Suite holds the tests.
var Suite = modes.Sampled("tensor_ext", tests, modes.Sample{Name: "walk", Case: "tensor_ext/data/kernel/store=false/layout=packed"})

var tests = harness.Suite{
	createAny, createPacked, createPitched, createML, createValid, createSized, createOpen, highRank,
	reject, rejectList,
	querySize, queryProperties,
	transfer, walk, forgotten, draftCommands,
	viewOrigin, viewType, viewSize, viewReject, viewShare, viewRelease, viewProperties, viewOpen,
	colourConversion, jpegEncode, jpegDecode, multiply, mutable,
	absentProperty, absentView,
}

const (
	extension = "cl_exp_tensor"

	memTensor  = 0x8000                    // CL_MEM_TENSOR_EXP
	tensorView = cl.CreateType(0x12340001) // CL_BUFFER_CREATE_TYPE_TENSOR_VIEW_EXP
)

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

func needs[P any](P) []harness.Need {
	return []harness.Need{harness.Extension(extension), harness.OpenCL(300)}
}

// block is the descriptor as C sees it.
func block(d tensor.Descriptor) *cl.Block {
	descriptor, layout := d.Pack()
	b := &cl.Block{Bytes: descriptor}
	if layout != nil {
		b.Links = []cl.Link{{Offset: tensor.LayoutPointerAt, Block: &cl.Block{Bytes: layout}}}
	}
	return b
}

// propertyList is a cl_mem_properties list with CL_MEM_TENSOR_EXP once for each descriptor, nil standing for NULL.
func propertyList(descriptors ...*cl.Block) *cl.Block {
	words, list := make([]uint64, 2*len(descriptors)+1), new(cl.Block)
	for i, descriptor := range descriptors {
		words[2*i] = memTensor
		if descriptor != nil {
			list.Links = append(list.Links, cl.Link{Offset: 16*i + 8, Block: descriptor})
		}
	}
	list.Bytes = cl.Bytes(words)
	return list
}

func create(t *harness.T, d tensor.Descriptor, size uint64) (*cl.Mem, error) {
	return t.CL().NewBufferWithProperties(propertyList(block(d)), cl.MemReadWrite, size, nil)
}

func view(parent *cl.Mem, origin uint64, descriptor *cl.Block) (*cl.Mem, error) {
	info := &cl.Block{Bytes: cl.Bytes([]uint64{origin, 0})}
	if descriptor != nil {
		info.Links = []cl.Link{{Offset: 8, Block: descriptor}}
	}
	return parent.SubBuffer(cl.MemReadWrite, tensorView, info)
}

func geometry(d tensor.Descriptor) tensor.Geometry { return harness.Must(d.Geometry()) }

// offers tells whether the device takes tensors of a type at all. No text makes any type mandatory.
func offers(t *harness.T, dtype tensor.DType) bool {
	d := tensor.New(dtype, 2)
	mem, err := create(t, d, geometry(d).Size)
	if err == nil {
		harness.Do(mem.Release())
	}
	return err == nil
}

// offered keeps the types that the device takes, and skips if there is none.
func offered(t *harness.T, dtypes ...tensor.DType) (kept []tensor.DType) {
	for _, dtype := range dtypes {
		if offers(t, dtype) {
			kept = append(kept, dtype)
		}
	}
	if kept == nil {
		t.Skip(fmt.Sprintf("tensors of %v", dtypes))
	}
	return kept
}

// covers is the check that a tensor's storage holds all its elements. Nothing may be written through one that fails it.
func covers(mem *cl.Mem, d tensor.Descriptor) harness.Check {
	return harness.Check{
		Cause: "CL_MEM_SIZE does not cover the tensor's elements", Where: d.String(),
		Got: number(harness.Must(mem.Info(cl.MemSize)), harness.Between(float64(geometry(d).SpanBytes), 1<<64)),
	}
}

func number(answer []byte, want harness.Range) harness.Values {
	return harness.Values{Scalar: harness.Uint64, Seen: answer, Want: [][]harness.Range{{want}}}
}
