package hostapi

import (
	"cmp"
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
)

// This file has the queries of buffers, images, pipes and samplers. The images suite checks the answers for every
// format and for pitches.

var memQueries = queryTable{"clGetMemObjectInfo", harness.API("Memory Object Queries"), slices.Concat(
	each(uintType, cl.MemType, cl.MemMapCount, cl.MemReferenceCount, cl.MemUsesSVMPointer),
	each(ulongType, cl.MemObjectFlags, cl.MemSize, cl.MemHostPtr, cl.MemContext, cl.MemAssociatedMemObject,
		cl.MemOffset),
	each(wordsType, cl.MemProperties),
)}

// memory gives the answers of a new memory object that has no parent and uses no host memory.
func (s fixture) memory(kind cl.MemKind, flags cl.MemFlags, size answer) answers {
	return answers{
		cl.MemType: is(kind), cl.MemObjectFlags: is(flags), cl.MemSize: size, cl.MemHostPtr: isObject(0),
		cl.MemMapCount: mapCount(0), cl.MemReferenceCount: references(1), cl.MemContext: isObject(s.Handle),
		cl.MemAssociatedMemObject: isObject(0), cl.MemOffset: is(0), cl.MemUsesSVMPointer: is(constants.False),
		cl.MemProperties: isEmpty,
	}
}

// mapCount can only warn, because the specification calls the count stale as soon as it is returned.
func mapCount(count int) answer { return advised(is(count)) }

const copiedFlags = cl.MemReadWrite | cl.MemCopyHostPtr

// askSubBuffer checks a sub-buffer that starts one alignment into its parent.
func (s fixture) askSubBuffer(ask asker, parent cl.Arg, inherited answers) {
	sub := s.create("clCreateSubBuffer", regionOf(parent, s.alignment(), 12))
	ask("sub-buffer", sub, s.memory(cl.MemObjectBuffer, 0, is(12)).and(answers{
		cl.MemAssociatedMemObject: isObject(handleOf(parent)), cl.MemOffset: is(s.alignment()),
		cl.MemObjectFlags: bits(accessFlags|hostAccessFlags, cl.MemReadWrite),
	}).and(inherited))
}

var bufferStates = []state{
	{name: "plain", run: func(s fixture, ask asker) {
		buffer, want := s.buffer(), s.memory(cl.MemObjectBuffer, copiedFlags, is(bufferSize))
		ask("", buffer, want)
		first := s.call("clEnqueueMapBuffer", mapping(buffer, cl.MapRead))
		second := s.call("clEnqueueMapBuffer", mapping(buffer, cl.MapRead))
		ask("mapped twice", buffer, want.and(answers{cl.MemMapCount: mapCount(2)}))
		unmap("buffer")(s, first)
		unmap("buffer")(s, second)
		harness.Do(s.Finish())
		s.retain("clRetainMemObject", buffer)
		ask("unmapped and retained", buffer, want.and(answers{cl.MemReferenceCount: references(2)}))
	}},
	{name: "odd_size", run: func(s fixture, ask asker) {
		size := s.alignment() + 13
		buffer := s.create("clCreateBuffer", args{"flags": cl.Int(cl.MemReadWrite), "size": cl.Int(size)})
		ask("", buffer, s.memory(cl.MemObjectBuffer, cl.MemReadWrite, is(size)))
		s.askSubBuffer(ask, buffer, nil)
	}},
	{name: "allocated_on_the_host", run: func(s fixture, ask asker) {
		const flags = cl.MemReadWrite | cl.MemAllocHostPtr
		buffer := s.create("clCreateBuffer", args{"flags": cl.Int(flags), "size": cl.Int(2 * s.alignment())})
		ask("", buffer, s.memory(cl.MemObjectBuffer, flags, is(2*s.alignment())))
		s.askSubBuffer(ask, buffer, nil)
	}},
	{name: "in_host_memory", run: func(s fixture, ask asker) {
		s.askUsing(ask, s.HostMemory(2*s.alignment(), 0), ifHas(hasSystemSVM, answer{}, is(constants.False)))
	}},
	{name: "in_svm", needs: needs(hasSVM), run: func(s fixture, ask asker) {
		s.askUsing(ask, harness.Must(s.NewSVM(2*s.alignment())).Bytes, is(constants.True))
	}},
	{name: "with_properties", needs: needs(harness.OpenCL(300)), run: func(s fixture, ask asker) {
		given := args{"flags": cl.Int(cl.MemReadWrite), "size": cl.Int(2 * s.alignment())}
		want := s.memory(cl.MemObjectBuffer, cl.MemReadWrite, is(2*s.alignment()))
		ask("no list", s.create("clCreateBufferWithProperties", given), want)
		buffer := s.create("clCreateBufferWithProperties", given.and(args{"properties": sizes(0)}))
		ask("empty list", buffer, want.and(answers{cl.MemProperties: isList(0)}))
		s.askSubBuffer(ask, buffer, nil)
	}},
}

// askUsing checks a buffer with CL_MEM_USE_HOST_PTR, and a sub-buffer of it.
func (s fixture) askUsing(ask asker, host []byte, usesSVM answer) {
	const flags = cl.MemReadWrite | cl.MemUseHostPtr
	buffer := s.create("clCreateBuffer",
		args{"flags": cl.Int(flags), "size": cl.Int(len(host)), "host_ptr": cl.Data(host)})
	ask("", buffer, s.memory(cl.MemObjectBuffer, flags, is(len(host))).and(answers{
		cl.MemHostPtr: isPointer(host), cl.MemUsesSVMPointer: usesSVM,
	}))
	s.askSubBuffer(ask, buffer, answers{cl.MemHostPtr: isPointer(host[s.alignment():]), cl.MemUsesSVMPointer: usesSVM})
}

var imageQueries = queryTable{"clGetImageInfo", harness.API("Image Object Queries"), slices.Concat(
	each(ulongType, cl.ImageFormat, cl.ImageElementSize, cl.ImageRowPitch, cl.ImageSlicePitch, cl.ImageWidth,
		cl.ImageHeight, cl.ImageDepth, cl.ImageArraySize, cl.ImageBuffer),
	each(uintType, cl.ImageNumMipLevels, cl.ImageNumSamples),
)}

// imageAnswers is for an image of the format rgba8. The fields of desc that its kind does not use must be 0.
func (s fixture) imageAnswers(desc cl.ImageDesc, flags cl.MemFlags) answers {
	texels := desc.Width * max(desc.Height, 1) * max(desc.Depth, 1) * max(desc.ArraySize, 1)
	return s.memory(desc.Kind, flags, atLeast(4*texels)).and(answers{
		cl.ImageFormat: isBytes(rgba8.Block().Bytes), cl.ImageElementSize: is(4), cl.ImageWidth: is(desc.Width),
		cl.ImageHeight: is(desc.Height), cl.ImageDepth: is(desc.Depth), cl.ImageArraySize: is(desc.ArraySize),
		cl.ImageBuffer: isObject(0), cl.ImageNumMipLevels: is(0), cl.ImageNumSamples: is(0),
	})
}

// imageShaped fills the fields that the kind of image does not use, which the driver must ignore.
func imageShaped(name string, need harness.Need, desc cl.ImageDesc) state {
	return state{name: name, needs: needs(need), run: func(s fixture, ask asker) {
		filled := desc
		filled.Height, filled.Depth = cmp.Or(desc.Height, 9), cmp.Or(desc.Depth, 9)
		filled.ArraySize = cmp.Or(desc.ArraySize, 9)
		image := s.create("clCreateImage", imageOf(rgba8, &filled).and(args{"flags": cl.Int(cl.MemReadOnly)}))
		ask("", image, s.imageAnswers(desc, cl.MemReadOnly))
	}}
}

var imageStates = []state{
	imageShaped("1d", hasImages, cl.ImageDesc{Kind: cl.MemObjectImage1D, Width: 5}),
	imageShaped("1d_array", hasImages, cl.ImageDesc{Kind: cl.MemObjectImage1DArray, Width: 5, ArraySize: 2}),
	imageShaped("2d", hasImages, cl.ImageDesc{Kind: cl.MemObjectImage2D, Width: 5, Height: 3}),
	imageShaped("2d_array", hasImages, cl.ImageDesc{Kind: cl.MemObjectImage2DArray, Width: 5, Height: 3, ArraySize: 2}),
	imageShaped("3d", has3DImages, cl.ImageDesc{Kind: cl.MemObjectImage3D, Width: 5, Height: 3, Depth: 2}),
	{name: "from_a_buffer", needs: needs(hasImages), run: func(s fixture, ask asker) {
		buffer := s.buffer()
		image := s.create("clCreateImage", imageOverBuffer(buffer).and(args{"flags": cl.Int(cl.MemReadOnly)}))
		ask("", image,
			s.imageAnswers(cl.ImageDesc{Kind: cl.MemObjectImage1DBuffer, Width: bufferSize / 4}, 0).and(answers{
				cl.ImageBuffer: isObject(handleOf(buffer)), cl.MemAssociatedMemObject: isObject(handleOf(buffer)),
				cl.MemObjectFlags: bits(accessFlags, cl.MemReadOnly),
			}))
	}},
	{name: "in_host_memory", needs: needs(hasImages), run: func(s fixture, ask asker) {
		const flags = cl.MemReadOnly | cl.MemUseHostPtr
		host := s.HostMemory(bufferSize, 0)
		image := s.create("clCreateImage",
			imageOf(rgba8, squareImage()).and(args{"flags": cl.Int(flags), "host_ptr": cl.Data(host)}))
		ask("", image, s.imageAnswers(*squareImage(), flags).and(answers{cl.MemHostPtr: isPointer(host)}))
	}},
	{name: "with_properties", needs: needs(hasImages, harness.OpenCL(300)), run: func(s fixture, ask asker) {
		given := imageOf(rgba8, squareImage()).and(args{"flags": cl.Int(cl.MemReadOnly)})
		want := s.imageAnswers(*squareImage(), cl.MemReadOnly)
		ask("no list", s.create("clCreateImageWithProperties", given), want)
		ask("empty list", s.create("clCreateImageWithProperties", given.and(args{"properties": sizes(0)})),
			want.and(answers{cl.MemProperties: isList(0)}))
	}},
	{name: "from_deprecated_calls", needs: needs(has3DImages), run: func(s fixture, ask asker) {
		desc := *squareImage()
		ask("2d", s.create("clCreateImage2D", sides2D), s.imageAnswers(desc, cl.MemReadOnly))
		desc.Kind, desc.Depth = cl.MemObjectImage3D, 2
		ask("3d", s.create("clCreateImage3D", sides3D), s.imageAnswers(desc, cl.MemReadOnly))
	}},
}

var pipeQueries = queryTable{"clGetPipeInfo", harness.API("Pipe Object Queries"), append(
	each(uintType, cl.PipePacketSize, cl.PipeMaxPackets), q(cl.PipeProperties, wordsType, isEmpty),
)}

var pipeStates = []state{{name: "plain", needs: needs(hasPipes), run: func(s fixture, ask asker) {
	const flags = cl.MemReadWrite | cl.MemHostNoAccess
	ask("", s.create("clCreatePipe", smallPipe.and(args{"flags": cl.Int(flags)})),
		s.memory(cl.MemObjectPipe, flags, answer{}).and(answers{cl.PipePacketSize: is(4), cl.PipeMaxPackets: is(16)}))
}}}

var samplerQueries = queryTable{"clGetSamplerInfo", harness.API("Sampler Object Queries"), slices.Concat(
	each(uintType, cl.SamplerReferenceCount, cl.SamplerNormalizedCoords, cl.SamplerAddressingMode,
		cl.SamplerFilterMode),
	each(ulongType, cl.SamplerContext),
	each(wordsType, cl.SamplerProperties),
)}

func (s fixture) samplerAnswers(normalized int, addressing cl.Addressing, filter cl.Filter) answers {
	return answers{
		cl.SamplerContext: isObject(s.Handle), cl.SamplerReferenceCount: references(1), cl.SamplerProperties: isEmpty,
		cl.SamplerNormalizedCoords: is(normalized), cl.SamplerAddressingMode: is(addressing),
		cl.SamplerFilterMode: is(filter),
	}
}

var addressingModes = []cl.Addressing{
	cl.AddressNone, cl.AddressClampToEdge, cl.AddressClamp, cl.AddressRepeat, cl.AddressMirroredRepeat,
}

var samplerStates = []state{
	{name: "with_arguments", needs: needs(hasImages), run: func(s fixture, ask asker) {
		for i, addressing := range addressingModes {
			filter := []cl.Filter{cl.FilterNearest, cl.FilterLinear}[i%2]
			sampler := harness.Must(s.NewSampler(true, addressing, filter))
			ask(fmt.Sprintf("addressing %#x", addressing), cl.Object(sampler.Handle),
				s.samplerAnswers(constants.True, addressing, filter))
		}
		sampler := s.sampler()
		s.retain("clRetainSampler", sampler)
		ask("retained", sampler, s.samplerAnswers(constants.False, cl.AddressNone, cl.FilterNearest).and(answers{
			cl.SamplerReferenceCount: references(2),
		}))
	}},
	{name: "with_properties", needs: needs(hasImages, harness.OpenCL(200)), run: func(s fixture, ask asker) {
		askWith := func(label string, want answers, list ...int) {
			sampler := s.create("clCreateSamplerWithProperties", args{"sampler_properties": sizes(list...)})
			ask(label, sampler, want.and(answers{cl.SamplerProperties: isList(list...)}))
		}
		askWith("filter first", s.samplerAnswers(constants.False, cl.AddressClamp, cl.FilterLinear),
			int(cl.SamplerFilterMode), int(cl.FilterLinear), int(cl.SamplerNormalizedCoords), constants.False, 0)
		askWith("addressing alone", s.samplerAnswers(constants.True, cl.AddressRepeat, cl.FilterNearest),
			int(cl.SamplerAddressingMode), int(cl.AddressRepeat), 0)
		defaults := s.samplerAnswers(constants.True, cl.AddressClamp, cl.FilterNearest)
		askWith("empty list", defaults, 0)
		askWith("no list", defaults)
	}},
}
