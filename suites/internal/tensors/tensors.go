// Package tensors makes the calls of cl_exp_tensor.
package tensors

import (
	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/tensor"
)

// The extension and its constants.
const (
	Extension = "cl_exp_tensor"

	MemTensor  = 0x8000                    // CL_MEM_TENSOR_EXP
	CreateView = cl.CreateType(0x12340001) // CL_BUFFER_CREATE_TYPE_TENSOR_VIEW_EXP
)

// Needs lists what a device must support to create a tensor.
func Needs() []harness.Need { return []harness.Need{harness.Extension(Extension), harness.OpenCL(300)} }

// Block returns the descriptor as a C struct. Its Links are the pointers in it.
func Block(d tensor.Descriptor) *cl.Block {
	descriptor, layout := d.Pack()
	b := &cl.Block{Bytes: descriptor}
	if layout != nil {
		b.Links = []cl.Link{{Offset: tensor.LayoutPointerAt, Block: &cl.Block{Bytes: layout}}}
	}
	return b
}

// PropertyList is a cl_mem_properties list with CL_MEM_TENSOR_EXP once for each descriptor, nil standing for NULL.
func PropertyList(descriptors ...*cl.Block) *cl.Block {
	words, list := make([]uint64, 2*len(descriptors)+1), new(cl.Block)
	for i, descriptor := range descriptors {
		words[2*i] = MemTensor
		if descriptor != nil {
			list.Links = append(list.Links, cl.Link{Offset: 16*i + 8, Block: descriptor})
		}
	}
	list.Bytes = cl.Bytes(words)
	return list
}

// View makes a tensor view. A nil descriptor is NULL.
func View(parent *cl.Mem, origin uint64, descriptor *cl.Block) (*cl.Mem, error) {
	info := &cl.Block{Bytes: cl.Bytes([]uint64{origin, 0})}
	if descriptor != nil {
		info.Links = []cl.Link{{Offset: 8, Block: descriptor}}
	}
	return parent.SubBuffer(cl.MemReadWrite, CreateView, info)
}
