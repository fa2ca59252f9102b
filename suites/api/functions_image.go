package hostapi

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api"
	"clconform/internal/api/constants"
)

// The images suite has more invalid descriptors and regions.
var imageFunctions = slices.Concat(
	section(harness.API("Creating Image Objects"), needing(hasImages,
		function{name: "clCreateImage", valid: plainImage, errors: badImages(plainImage)},
		function{
			name: "clCreateImageWithProperties", valid: plainImage,
			errors: append(badImages(plainImage),
				unknownMemProperty,
				bad("null_image_desc", with("image_desc", null), cl.InvalidImageDescriptor),
				bad("too_wide", func(s fixture) args {
					desc := squareImage()
					desc.Width = s.Device.Int(cl.DeviceImage2DMaxWidth) + 1
					return imageOf(rgba8, desc)
				}, cl.InvalidImageSize, cl.InvalidImageDescriptor),
			),
		},
		function{
			name: "clCreateImage2D", valid: fixed(sides2D),
			errors: slices.Concat(badImages(fixed(sides2D)), []badCall{shortRowPitch},
				badSide("width", cl.DeviceImage2DMaxWidth), badSide("height", cl.DeviceImage2DMaxHeight)),
		},
		function{
			name: "clCreateImage3D", needs: needs(has3DImages), valid: fixed(sides3D),
			errors: slices.Concat(badImages(fixed(sides3D)), badSide("depth", cl.DeviceImage3DMaxDepth), []badCall{
				shortRowPitch,
				bad("one_slice", withInt("image_depth", 1), cl.InvalidImageSize),
			}),
		},
	)...),
	section(harness.API("Querying List of Supported Image Formats"), function{
		name: "clGetSupportedImageFormats", needs: needs(hasImages),
		valid: fixed(args{
			"flags": cl.Int(cl.MemReadOnly), "image_type": cl.Int(cl.MemObjectImage2D),
			"num_entries": cl.Int(1), "image_formats": hostBytes(8),
		}),
		errors: []badCall{
			bad("no_entries", withInt("num_entries", 0), cl.InvalidValue),
			bad("type_of_a_buffer", withInt("image_type", cl.MemObjectBuffer), cl.InvalidValue),
		},
	}),
	section(harness.API("Reading, Writing and Copying Image Objects"), needing(hasImages,
		function{
			name: "clEnqueueReadImage", command: cl.CommandReadImage, valid: imageTransfer,
			errors: badImageRegions("ptr"),
		},
		function{
			name: "clEnqueueWriteImage", command: cl.CommandWriteImage, valid: imageTransfer,
			errors: append(badImageRegions("ptr"),
				bad("slice_pitch_for_2d", withInt("input_slice_pitch", bufferSize), cl.InvalidValue).newIn30()),
		},
		function{
			name: "clEnqueueCopyImage", command: cl.CommandCopyImage,
			valid: func(s fixture) args {
				return args{
					"src_image": s.image(), "dst_image": s.image(), "src_origin": origin, "dst_origin": origin,
					"region": square,
				}
			},
			errors: append(nullCoordinates("src_origin", "dst_origin", "region"),
				emptyRegions, outOfBounds(badOrigins("src_origin", "dst_origin")...)),
		},
	)...),
	section(harness.API("Filling Image Objects"), function{
		name: "clEnqueueFillImage", command: cl.CommandFillImage, needs: needs(hasImages),
		valid:  func(s fixture) args { return s.imageRegion().and(args{"fill_color": hostBytes(16)}) },
		errors: badImageRegions("fill_color"),
	}),
	section(harness.API("Copying Between Image and Buffer Objects"), needing(hasImages,
		function{
			name: "clEnqueueCopyImageToBuffer", command: cl.CommandCopyImageToBuffer,
			valid: func(s fixture) args {
				return args{"src_image": s.image(), "dst_buffer": s.buffer(), "src_origin": origin, "region": square}
			},
			errors: badImageCopies("src_origin", "dst_offset"),
		},
		function{
			name: "clEnqueueCopyBufferToImage", command: cl.CommandCopyBufferToImage,
			valid: func(s fixture) args {
				return args{"src_buffer": s.buffer(), "dst_image": s.image(), "dst_origin": origin, "region": square}
			},
			errors: append(badImageCopies("dst_origin", "src_offset"),
				bad("from_its_own_buffer", func(s fixture) args {
					buffer := s.buffer()
					image := s.create("clCreateImage", imageOverBuffer(buffer))
					return args{
						"src_buffer": buffer, "dst_image": image, "src_offset": cl.Int(64), "region": sizes(1, 1, 1),
					}
				}, cl.InvalidMemObject),
			),
		},
	)...),
	section(harness.API("Mapping Image Objects"), function{
		name: "clEnqueueMapImage", command: cl.CommandMapImage, needs: needs(hasImages),
		valid: func(s fixture) args {
			return s.imageRegion().and(args{"map_flags": cl.Int(cl.MapRead), "image_row_pitch": hostBytes(8)})
		},
		undo: unmap("image"),
		errors: append(badImageRegions("image_row_pitch"),
			hostAccess("image", fixture.imageWith, cl.MemHostWriteOnly),
			bad("read_and_invalidate", withInt("map_flags", cl.MapRead|cl.MapWriteInvalidateRegion), cl.InvalidValue),
			bad("array_without_slice_pitch", func(s fixture) args {
				desc := squareImage()
				desc.Kind, desc.ArraySize = cl.MemObjectImage2DArray, 2
				return args{"image": s.create("clCreateImage", imageOf(rgba8, desc))}
			}, cl.InvalidValue),
		),
	}),
	section(harness.API("Image Object Queries"), function{
		name: "clGetImageInfo", needs: needs(hasImages), valid: asking(cl.ImageWidth, on("image", fixture.image)),
	}),
	section(harness.API("Creating Sampler Objects"), needing(hasImages, append(
		counting("clRetainSampler", "clReleaseSampler", fixture.sampler),
		function{
			name: "clCreateSampler", valid: plainSampler,
			errors: []badCall{
				bad("unknown_addressing_mode", withInt("addressing_mode", unknownValue), cl.InvalidValue),
				bad("unknown_filter_mode", withInt("filter_mode", unknownValue), cl.InvalidValue),
				lacking(hasImages, plainSampler, cl.InvalidOperation),
			},
		},
		function{
			name: "clCreateSamplerWithProperties",
			errors: []badCall{
				badSampler("unknown_property", unknownValue, 1),
				badSampler("unknown_addressing_mode", int(cl.SamplerAddressingMode), unknownValue),
				badSampler("unknown_filter_mode", int(cl.SamplerFilterMode), unknownValue),
				badSampler("repeated_property", int(cl.SamplerNormalizedCoords), 1, int(cl.SamplerNormalizedCoords), 1),
				lacking(hasImages, fixed(nil), cl.InvalidOperation),
			},
		},
	)...)...),
	section(harness.API("Sampler Object Queries"), function{
		name: "clGetSamplerInfo", needs: needs(hasImages),
		valid: asking(cl.SamplerContext, on("sampler", fixture.sampler)),
	}),
)

// has3DImages is for the embedded profile, in which the largest 3D image may have no size.
var has3DImages = harness.Need{Feature: "3D images", Met: func(d *cl.Device) bool {
	return hasImages.Met(d) && d.Int(cl.DeviceImage3DMaxDepth) > 0
}}

var (
	plainImage   = fixed(imageOf(rgba8, squareImage()))
	plainSampler = fixed(args{"addressing_mode": cl.Int(cl.AddressNone), "filter_mode": cl.Int(cl.FilterNearest)})

	sides2D = args{
		"flags": cl.Int(cl.MemReadOnly), "image_format": cl.Pointer(rgba8.Block()),
		"image_width": cl.Int(imageSide), "image_height": cl.Int(imageSide),
	}
	sides3D = sides2D.and(args{"image_depth": cl.Int(2)})
	square  = sizes(2, 2, 1)
)

// imageOverBuffer describes a 1D image that covers one of the fixture's buffers.
func imageOverBuffer(buffer cl.Arg) args {
	given := imageOf(rgba8, &cl.ImageDesc{Kind: cl.MemObjectImage1DBuffer, Width: bufferSize / 4})
	parent := cl.Link{Offset: api.StructNamed("cl_image_desc").Size - 8, Handle: handleOf(buffer)}
	given["image_desc"].Block.Links = []cl.Link{parent}
	return given
}

// badImages lists the invalid calls that all the functions which create an image share.
func badImages(valid func(fixture) args) []badCall {
	return slices.Concat(badHostPointers, []badCall{
		bad("null_image_format", with("image_format", null), cl.InvalidImageFormatDescriptor),
		bad("unlisted_format", func(s fixture) args {
			listed := slices.Concat(
				harness.Must(s.ImageFormats(cl.MemReadOnly, cl.MemObjectImage2D)),
				harness.Must(s.ImageFormats(cl.MemReadOnly, cl.MemObjectImage3D)))
			for _, format := range rareFormats {
				if !slices.Contains(listed, format) {
					return args{"flags": cl.Int(cl.MemReadOnly), "image_format": cl.Pointer(format.Block())}
				}
			}
			s.t.Skip("to be without one of the rare image formats")
			return nil
		}, cl.ImageFormatNotSupported),
		lacking(hasImages, valid, cl.InvalidOperation),
	})
}

// rareFormats are valid in every version of OpenCL, and few devices support them.
var rareFormats = []cl.Format{
	{Order: constants.Rgbx, Type: constants.UnormShort555},
	{Order: constants.Rgx, Type: constants.SnormInt16},
	{Order: constants.Argb, Type: constants.SignedInt8},
}

// badSide gives an image of clCreateImage2D or clCreateImage3D a side that is 0 or above its limit.
func badSide(side string, limit cl.Param) []badCall {
	return []badCall{
		bad("no_"+side, withInt("image_"+side, 0), cl.InvalidImageSize),
		bad("too_much_"+side, func(s fixture) args {
			return args{"image_" + side: cl.Int(s.Device.Int(limit) + 1)}
		}, cl.InvalidImageSize),
	}
}

var shortRowPitch = bad("short_row_pitch", fixed(args{
	"flags": cl.Int(cl.MemReadOnly | cl.MemCopyHostPtr), "host_ptr": hostBytes(2 * bufferSize),
	"image_row_pitch": cl.Int(4),
}), cl.InvalidImageSize)

func (s fixture) imageRegion() args {
	return args{"image": s.image(), "origin": origin, "region": square}
}

func imageTransfer(s fixture) args { return s.imageRegion().and(args{"ptr": hostBytes(bufferSize)}) }

// badImageRegions is for a command on one image, which has one pointer besides its origin and region.
func badImageRegions(pointer string) []badCall {
	return slices.Concat(nulls(pointer), nullCoordinates("origin", "region"),
		[]badCall{emptyRegions, outOfBounds(badOrigins("origin")...)})
}

// badImageCopies is for a copy between an image and a buffer.
func badImageCopies(origin, offset string) []badCall {
	return append(nullCoordinates(origin, "region"), emptyRegions,
		outOfBounds(append(badOrigins(origin), badOffsets(offset)...)...))
}

// badOrigins moves the region square out of a 2D image.
func badOrigins(parameters ...string) (calls []badCall) {
	for _, p := range parameters {
		calls = append(calls,
			bad(p+"_past_the_width", with(p, sizes(imageSide-1, 0, 0)), cl.InvalidValue),
			bad(p+"_past_the_height", with(p, sizes(0, imageSide-1, 0)), cl.InvalidValue),
			bad(p+"_in_a_second_slice", with(p, sizes(0, 0, 1)), cl.InvalidValue))
	}
	return calls
}

func badSampler(name string, properties ...int) badCall {
	return bad(name, with("sampler_properties", sizes(append(properties, 0)...)), cl.InvalidValue)
}
