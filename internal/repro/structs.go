package repro

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"clconform/harness/cl"
)

// layout is a C struct on a 64-bit host.
type layout struct {
	name   string
	size   int
	fields []field
}

type field struct {
	name         string
	offset, size int
	length       int    // of an array, or 0
	values       family // if they have names
}

var (
	imageFormat = layout{"cl_image_format", 8, []field{
		{name: "image_channel_order", size: 4, values: enumerants},
		{name: "image_channel_data_type", offset: 4, size: 4, values: enumerants},
	}}
	imageDesc = layout{"cl_image_desc", 72, []field{
		{name: "image_type", size: 4, values: enumerants},
		{name: "image_width", offset: 8, size: 8},
		{name: "image_height", offset: 16, size: 8},
		{name: "image_depth", offset: 24, size: 8},
		{name: "image_array_size", offset: 32, size: 8},
		{name: "image_row_pitch", offset: 40, size: 8},
		{name: "image_slice_pitch", offset: 48, size: 8},
		{name: "num_mip_levels", offset: 56, size: 4},
		{name: "num_samples", offset: 60, size: 4},
		{name: "buffer", offset: 64, size: 8},
	}}
	bufferRegion = layout{"cl_buffer_region", 16, []field{{name: "origin", size: 8}, {name: "size", offset: 8, size: 8}}}
	tensorView   = layout{"cl_tensor_view_exp", 16, []field{{name: "origin", size: 8}, {name: "tensor_desc", offset: 8, size: 8}}}

	leadingDims = field{name: "leading_dims", size: 4, length: 20}
	// pointedTo are the structs that others point to. Their sizes tell them apart.
	pointedTo = []layout{
		{"cl_tensor_desc_exp", 312, []field{
			{name: "rank", size: 4},
			{name: "dtype", offset: 4, size: 4, values: tensorTypes},
			{name: "properties", offset: 8, size: 8, length: 16, values: tensorProperties},
			{name: "shape", offset: 136, size: 8, length: 20},
			{name: "layout", offset: 296, size: 8},
			{name: "layout_type", offset: 304, size: 4, values: tensorLayouts},
		}},
		{"cl_tensor_layout_blas_exp", 80, []field{leadingDims}},
		{"cl_tensor_layout_blas_pitched_exp", 240, []field{leadingDims, {name: "leading_strides", offset: 80, size: 8, length: 20}}},
		{"cl_tensor_layout_ml_exp", 4, []field{{name: "ml_type", size: 4, values: mlLayouts}}},
	}
)

// initialiser spells the fields that are not 0.
func (r *Recorder) initialiser(s *step, l layout, b *cl.Block) string {
	var items []string
	for _, f := range l.fields {
		content := b.Bytes[f.offset:][:f.size*max(f.length, 1)]
		used := (len(bytes.TrimRight(content, "\x00")) + f.size - 1) / f.size
		text := strings.Join(words(content[:used*f.size], f.size, f.values.name), ", ")
		if i := slices.IndexFunc(b.Links, func(link cl.Link) bool { return link.Offset == f.offset }); i >= 0 {
			text = r.linked(s, b.Links[i])
		}
		switch {
		case text == "" || text == "NULL":
		case f.length > 0:
			items = append(items, fmt.Sprintf(".%s = {%s}", f.name, text))
		default:
			items = append(items, fmt.Sprintf(".%s = %s", f.name, text))
		}
	}
	if items == nil {
		return "{0}"
	}
	return "{" + strings.Join(items, ", ") + "}"
}

// linked spells what a struct or a list of properties points to.
func (r *Recorder) linked(s *step, link cl.Link) string {
	b := link.Block
	if b == nil {
		return r.object(link.Handle)
	}
	i := slices.IndexFunc(pointedTo, func(l layout) bool { return l.size == len(b.Bytes) })
	if i < 0 {
		return r.pointer(s, b)
	}
	value := r.initialiser(s, pointedTo[i], b)
	name := r.fresh("tensor")
	r.declare(s, name, "&"+name, b, fmt.Sprintf("%s %s = %s;", pointedTo[i].name, name, value))
	return "&" + name
}
