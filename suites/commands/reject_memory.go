package commands

import (
	"clconform/harness"
	"clconform/harness/cl"
)

// This file lists invalid calls on memory objects. Each row has the case's name, the error code that the call must
// return, and the call. The fixture s makes the valid objects, and its buffers have fixtureBytes bytes.

func subBuffer(parent *cl.Mem, flags cl.MemFlags, origin, size int) (*cl.Mem, error) {
	return parent.SubBuffer(flags, cl.BufferCreateTypeRegion, cl.Region(origin, size))
}

var badCreations = []badCall{
	{"empty", cl.InvalidBufferSize, func(s fixture) error { return errorOf(s.NewBuffer(0, 0, nil)) }},
	{"two_accesses", cl.InvalidValue, func(s fixture) error {
		return errorOf(s.NewBuffer(cl.MemReadOnly|cl.MemWriteOnly, 4, nil))
	}},
	{"used_and_copied", cl.InvalidValue, func(s fixture) error {
		return errorOf(s.NewBuffer(cl.MemUseHostPtr|cl.MemCopyHostPtr, 4, s.host(4)))
	}},
	{"used_and_allocated", cl.InvalidValue, func(s fixture) error {
		return errorOf(s.NewBuffer(cl.MemUseHostPtr|cl.MemAllocHostPtr, 4, s.host(4)))
	}},
	{"no_host_memory", cl.InvalidHostPtr, func(s fixture) error {
		return errorOf(s.NewBuffer(cl.MemCopyHostPtr, 4, nil))
	}},
	{"unwanted_host_memory", cl.InvalidHostPtr, func(s fixture) error {
		return errorOf(s.NewBuffer(cl.MemReadWrite, 4, s.host(4)))
	}},
	{"sub_empty", cl.InvalidBufferSize, func(s fixture) error { return errorOf(subBuffer(s.buffer(), 0, 0, 0)) }},
	{"sub_past_the_end", cl.InvalidValue, func(s fixture) error {
		return errorOf(subBuffer(s.buffer(), 0, 0, fixtureBytes+1))
	}},
	{"sub_misaligned", cl.MisalignedSubBufferOffset, func(s fixture) error {
		return errorOf(subBuffer(s.buffer(), 0, 1, 4))
	}},
	{"sub_half_aligned", cl.MisalignedSubBufferOffset, func(s fixture) error {
		alignment := s.Device.Int(cl.DeviceMemBaseAddrAlign) / 8
		parent := harness.Must(s.NewBuffer(cl.MemReadWrite, 2*alignment, nil))
		return errorOf(subBuffer(parent, 0, alignment/2, 4))
	}},
	{"sub_of_sub", cl.InvalidMemObject, func(s fixture) error {
		return errorOf(subBuffer(harness.Must(subBuffer(s.buffer(), 0, 0, 64)), 0, 0, 4))
	}},
	{"sub_with_more_access", cl.InvalidValue, func(s fixture) error {
		return errorOf(subBuffer(s.bufferWith(cl.MemReadOnly), cl.MemReadWrite, 0, 4))
	}},
	{"sub_with_more_host_access", cl.InvalidValue, func(s fixture) error {
		return errorOf(subBuffer(s.bufferWith(cl.MemHostNoAccess), cl.MemHostReadOnly, 0, 4))
	}},
	{"sub_with_host_memory", cl.InvalidValue, func(s fixture) error {
		return errorOf(subBuffer(s.buffer(), cl.MemAllocHostPtr, 0, 4))
	}},
	{"sub_without_region", cl.InvalidValue, func(s fixture) error {
		return errorOf(s.buffer().SubBuffer(0, cl.BufferCreateTypeRegion, nil))
	}},
	{"no_destructor", cl.InvalidValue, func(s fixture) error {
		return s.call("clSetMemObjectDestructorCallback", cl.Object(s.buffer().Handle), null, null)
	}},
}

var (
	square = [3]int{4, 4, 1}
	packed = cl.Rect{}
)

var badTransfers = []badCall{
	{"read_past_the_end", cl.InvalidValue, func(s fixture) error { return s.buffer().Read(1, s.host(fixtureBytes)) }},
	{"write_past_the_end", cl.InvalidValue, func(s fixture) error { return s.buffer().Write(fixtureBytes, s.host(1)) }},
	{"read_past_a_sub_buffer", cl.InvalidValue, func(s fixture) error {
		return harness.Must(subBuffer(s.buffer(), 0, 0, 64)).Read(0, s.host(65))
	}},
	{"read_at_an_offset_that_wraps", cl.InvalidValue, func(s fixture) error { return s.buffer().Read(-4, s.host(8)) }},
	{"read_to_null", cl.InvalidValue, func(s fixture) error {
		return s.enqueue("clEnqueueReadBuffer", cl.Object(s.buffer().Handle), cl.Int(1), cl.Int(0), cl.Int(4), null)
	}},
	{"read_of_null", cl.InvalidMemObject, func(s fixture) error {
		return s.enqueue("clEnqueueReadBuffer", null, cl.Int(1), cl.Int(0), cl.Int(4), cl.Data(s.host(4)))
	}},
	{"read_of_another_context", cl.InvalidContext, func(s fixture) error {
		return s.enqueue("clEnqueueReadBuffer", cl.Object(s.otherContext().buffer().Handle), cl.Int(1), cl.Int(0),
			cl.Int(4), cl.Data(s.host(4)))
	}},
	{"read_without_access", cl.InvalidOperation, func(s fixture) error {
		return s.bufferWith(cl.MemHostWriteOnly).Read(0, s.host(4))
	}},
	{"write_without_access", cl.InvalidOperation, func(s fixture) error {
		return s.bufferWith(cl.MemHostReadOnly).Write(0, s.host(4))
	}},
	{"read_without_inherited_access", cl.InvalidOperation, func(s fixture) error {
		return harness.Must(subBuffer(s.bufferWith(cl.MemHostNoAccess), 0, 0, 64)).Read(0, s.host(4))
	}},
	{"copy_past_the_source", cl.InvalidValue, func(s fixture) error {
		return s.buffer().CopyTo(s.buffer(), 1, 0, fixtureBytes)
	}},
	{"copy_past_the_target", cl.InvalidValue, func(s fixture) error {
		return s.buffer().CopyTo(s.buffer(), 0, 1, fixtureBytes)
	}},
	{"copy_to_another_context", cl.InvalidContext, func(s fixture) error {
		return s.buffer().CopyTo(s.otherContext().buffer(), 0, 0, 4)
	}},
	{"copy_overlapping", cl.MemCopyOverlap, func(s fixture) error {
		b := s.buffer()
		return b.CopyTo(b, 0, 7, 8)
	}},
	{"copy_between_overlapping_sub_buffers", cl.MemCopyOverlap, func(s fixture) error {
		b := s.buffer()
		return harness.Must(subBuffer(b, 0, 0, 64)).CopyTo(harness.Must(subBuffer(b, 0, 0, 32)), 0, 7, 8)
	}},
	{"rect_empty", cl.InvalidValue, func(s fixture) error {
		return s.buffer().ReadRect(packed, packed, [3]int{4, 0, 1}, s.host(16))
	}},
	{"rect_past_the_end", cl.InvalidValue, func(s fixture) error {
		return s.buffer().ReadRect(cl.Rect{RowPitch: fixtureBytes / 3}, packed, square, s.host(16))
	}},
	{"rect_narrow_pitch", cl.InvalidValue, func(s fixture) error {
		return s.buffer().WriteRect(cl.Rect{RowPitch: 3}, packed, square, s.host(16))
	}},
	{"rect_narrow_host_pitch", cl.InvalidValue, func(s fixture) error {
		return s.buffer().WriteRect(packed, cl.Rect{RowPitch: 3}, square, s.host(16))
	}},
	{"rect_short_slice", cl.InvalidValue, func(s fixture) error {
		return s.buffer().ReadRect(cl.Rect{RowPitch: 4, SlicePitch: 15}, packed, square, s.host(16))
	}},
	{"rect_copy_overlapping", cl.MemCopyOverlap, func(s fixture) error {
		b := s.buffer()
		return b.CopyRectTo(b, cl.Rect{RowPitch: 16}, cl.Rect{Origin: [3]int{3, 3}, RowPitch: 16}, square)
	}},
}

var badFills = []badCall{
	{"past_the_end", cl.InvalidValue, func(s fixture) error { return s.buffer().Fill(s.host(4), 4, fixtureBytes) }},
	{"no_pattern", cl.InvalidValue, func(s fixture) error { return s.buffer().Fill(nil, 0, 4) }},
	{"odd_pattern", cl.InvalidValue, func(s fixture) error { return s.buffer().Fill(s.host(3), 0, 12) }},
	{"long_pattern", cl.InvalidValue, func(s fixture) error { return s.buffer().Fill(s.host(256), 0, 256) }},
	{"uneven_offset", cl.InvalidValue, func(s fixture) error { return s.buffer().Fill(s.host(4), 2, 8) }},
	{"uneven_size", cl.InvalidValue, func(s fixture) error { return s.buffer().Fill(s.host(4), 0, 6) }},
}

var badMaps = []badCall{
	{"past_the_end", cl.InvalidValue, func(s fixture) error {
		return errorOf(s.buffer().Map(cl.MapRead, 1, fixtureBytes))
	}},
	{"empty", cl.InvalidValue, func(s fixture) error { return errorOf(s.buffer().Map(cl.MapRead, 0, 0)) }},
	{"read_and_invalidate", cl.InvalidValue, func(s fixture) error {
		return errorOf(s.buffer().Map(cl.MapRead|cl.MapWriteInvalidateRegion, 0, 4))
	}},
	{"read_without_access", cl.InvalidOperation, func(s fixture) error {
		return errorOf(s.bufferWith(cl.MemHostWriteOnly).Map(cl.MapRead, 0, 4))
	}},
	{"write_without_access", cl.InvalidOperation, func(s fixture) error {
		return errorOf(s.bufferWith(cl.MemHostReadOnly).Map(cl.MapWrite, 0, 4))
	}},
	{"unmap_what_is_not_mapped", cl.InvalidValue, func(s fixture) error {
		return s.enqueue("clEnqueueUnmapMemObject", cl.Object(s.buffer().Handle), cl.Data(s.host(4)))
	}},
	{"unmap_twice", cl.InvalidValue, func(s fixture) error {
		mapping := harness.Must(s.buffer().Map(cl.MapRead, 0, 4))
		harness.Do(mapping.Unmap())
		harness.Do(s.Finish())
		return mapping.Unmap()
	}},
}

// list returns a pointer to a C array of handles.
func list(handles ...cl.Handle) cl.Arg {
	links := make([]cl.Link, len(handles))
	for i, h := range handles {
		links[i].Handle = h
	}
	return cl.Pointer(cl.Pointers(links...))
}

const migrate = "clEnqueueMigrateMemObjects"

var badMigrations = []badCall{
	{"no_objects", cl.InvalidValue, func(s fixture) error {
		return s.enqueue(migrate, cl.Int(0), list(s.buffer().Handle), cl.Int(0))
	}},
	{"no_list", cl.InvalidValue, func(s fixture) error { return s.enqueue(migrate, cl.Int(1), null, cl.Int(0)) }},
	{"null_object", cl.InvalidMemObject, func(s fixture) error {
		return s.enqueue(migrate, cl.Int(2), list(s.buffer().Handle, 0), cl.Int(0))
	}},
	{"unknown_flag", cl.InvalidValue, func(s fixture) error { return s.buffer().Migrate(1 << 20) }},
	{"another_context", cl.InvalidContext, func(s fixture) error {
		return s.enqueue(migrate, cl.Int(1), list(s.otherContext().buffer().Handle), cl.Int(0))
	}},
}

// image creates a 2D image with as many bytes as the fixture's buffers.
func (s fixture) image(flags cl.MemFlags) *cl.Mem {
	return harness.Must(s.NewImage(flags, &rgba8, &cl.ImageDesc{Kind: cl.MemObjectImage2D, Width: 8, Height: 8}, nil))
}

var wholeImage = cl.Box{Region: [3]int{8, 8, 1}}

// badImageCalls lists invalid calls on images. Bad descriptors and regions are tested in the images suite.
var badImageCalls = []badCall{
	{"buffer_read_as_image", cl.InvalidMemObject, func(s fixture) error {
		return s.buffer().ReadImage(cl.Box{Region: [3]int{1, 1, 1}}, 0, 0, s.host(16))
	}},
	{"image_read_as_buffer", cl.InvalidMemObject, func(s fixture) error { return s.image(0).Read(0, s.host(4)) }},
	{"sub_buffer_of_image", cl.InvalidMemObject, func(s fixture) error {
		return errorOf(subBuffer(s.image(0), 0, 0, 4))
	}},
	{"read_without_access", cl.InvalidOperation, func(s fixture) error {
		return s.image(cl.MemHostNoAccess).ReadImage(wholeImage, 0, 0, s.host(fixtureBytes))
	}},
	{"write_without_access", cl.InvalidOperation, func(s fixture) error {
		return s.image(cl.MemHostReadOnly).WriteImage(wholeImage, 0, 0, s.host(fixtureBytes))
	}},
	{"copy_past_the_buffer", cl.InvalidValue, func(s fixture) error {
		return s.image(0).CopyImageToBuffer(s.buffer(), wholeImage, 4)
	}},
	{"copy_from_past_the_buffer", cl.InvalidValue, func(s fixture) error {
		return s.buffer().CopyBufferToImage(s.image(0), 4, wholeImage)
	}},
	{"copy_to_its_own_buffer", cl.InvalidMemObject, func(s fixture) error {
		b := s.buffer()
		desc := &cl.ImageDesc{Kind: cl.MemObjectImage1DBuffer, Width: 8, Buffer: b}
		image := harness.Must(s.NewImage(0, &rgba8, desc, nil))
		return image.CopyImageToBuffer(b, cl.Box{Region: [3]int{8, 1, 1}}, fixtureBytes/2)
	}},
	{"legacy_without_host_memory", cl.InvalidHostPtr, func(s fixture) error {
		desc := &cl.ImageDesc{Kind: cl.MemObjectImage2D, Width: 8, Height: 8}
		return errorOf(s.NewLegacyImage(cl.MemCopyHostPtr, &rgba8, desc, nil))
	}},
}

func (s fixture) svm() []byte { return harness.Must(s.NewSVM(fixtureBytes)).Bytes }

var badSVMCalls = []badCall{
	{"copy_to_null", cl.InvalidValue, func(s fixture) error { return s.CopySVM(nil, s.svm()) }},
	{"copy_overlapping", cl.MemCopyOverlap, func(s fixture) error {
		svm := s.svm()
		return s.CopySVM(svm[7:15], svm[:8])
	}},
	{"fill_misaligned", cl.InvalidValue, func(s fixture) error { return s.FillSVM(s.svm()[2:10], s.host(4)) }},
	{"fill_uneven_size", cl.InvalidValue, func(s fixture) error { return s.FillSVM(s.svm()[:6], s.host(4)) }},
	{"fill_odd_pattern", cl.InvalidValue, func(s fixture) error { return s.FillSVM(s.svm()[:12], s.host(3)) }},
	{"map_null", cl.InvalidValue, func(s fixture) error {
		return s.enqueue("clEnqueueSVMMap", cl.Int(1), cl.Int(cl.MapRead), null, cl.Int(4))
	}},
	{"map_empty", cl.InvalidValue, func(s fixture) error {
		return s.enqueue("clEnqueueSVMMap", cl.Int(1), cl.Int(cl.MapRead), cl.Data(s.svm()), cl.Int(0))
	}},
	{"unmap_null", cl.InvalidValue, func(s fixture) error { return s.UnmapSVM(nil) }},
}
