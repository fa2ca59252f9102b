package images

import (
	"bytes"
	"fmt"
	"math"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/texel"
	"clconform/suites/internal/climage"
)

// This file tests writes from a kernel. The image is read back, and each texel is compared with the values that the
// model in reference/texel accepts. The quick profile is drawn from the cases that QuickAmong accepts, and QuickAlso
// adds more cases to it.

// writable reports whether the case's format can be written with its colour type and its kind of values.
func writable(p params) bool { return p.valid() && p.halfDefined(true) && p.valuesDefined() }

// writeTests checks write_image, including rounding, saturation and special values.
func writeTests() harness.Suite {
	rule, conversion := harness.OpenCLC("Built-in Image Write Functions"), harness.OpenCLC("Conversion Rules")
	program := programName("access.cl")
	edges := harness.Over("values", func(p *params) *valueKind { return &p.values },
		ties, saturation, notANumber, infinity, subnormal)
	return declare(test{
		Name: "write", Rule: rule, Labels: syclLabels, Program: program,
		Needs: params.writeNeeds,
		Params: cross(shapes(allShapes...), everyFormat, accesses(writeOnly, readWrite), []parameter{colorTypes}).
			Derive(writing).Where(writable).QuickAmong(fewBuilds).QuickAlso(isCommonAccess),
		Run: func(t *harness.T, p params) {
			p.eachSize(t, func(m texel.Image) { p.write(t, m) })
		},
	}, test{
		Name: "write/edge", Rule: conversion, Labels: syclLabels, Program: program,
		Needs: params.writeNeeds,
		Params: cross(shapes(allShapes...), everyFormat, []parameter{edges, colorTypes}).
			Derive(writing).Where(writable).QuickAmong(fewBuilds).
			QuickAlso(func(p params) bool {
				return isCommonAccess(p) || p.shape == texel.Image2D && p.color == natural
			}),
		Run: func(t *harness.T, p params) {
			p.requireFormat(t)
			widthByAxes := [...]int{1: 320, 2: 64, 3: 16}
			p.write(t, p.randomImage(t, [3]int{widthByAxes[p.shape.Axes()], 5, 4}))
		},
	}, test{
		Name: "write/codes", Rule: conversion, Labels: syclLabels, Program: program,
		Needs: params.writeNeeds,
		Params: cross(only2D, everyFormat).Derive(writing).Where(params.valid).QuickAmong(func(p params) bool {
			return p.format.Order == texel.RGBA || p.format.Order == texel.RGB || p.format.Order == texel.SRGBA
		}),
		Run: writeCodes,
	}, test{
		Name: "write/negative_zero", Rule: conversion, Program: program,
		Needs:  params.writeNeeds,
		Params: cross(only2D, floating).Derive(writing),
		Run: func(t *harness.T, p params) {
			p.requireFormat(t)
			want, color := p.signedZeros()
			image := upload(t, p.randomImage(t, want.Size), p.access)
			launch(t, p.kernel(t, "access.cl", "store"), image, everyTexel(want), color, kindArg(p.format))
			t.Equal("the sign of zero is lost",
				climage.WordScalar(p.format.Type), download(image, want).Data, want.Data,
				componentOf(want))
		},
	}, test{
		Name: "write/pitched", Rule: harness.API("Image Descriptor"), Labels: syclLabels, Program: program,
		Needs: params.writeNeeds,
		Params: cross(shapes(sampledShapes...), []parameter{hosts, pitches}).
			Derive(func(p *params) { p.format = texel.Format{Order: texel.RGBA, Type: texel.UnsignedInt8} }).
			Derive(writing).Where(params.pitchDefined),
		Run: func(t *harness.T, p params) {
			p.requireFormat(t)
			m := p.randomImage(t, transferSize)
			image, _ := p.fromHost(t, m)
			p.writeInto(t, m, image)
		},
	}, test{
		Name: "write/from_buffer", Rule: harness.API("Image Descriptor"), Program: program,
		Needs:  params.writeNeeds,
		Params: cross(shapes(texel.Image2D, texel.Buffer1D), commonFormats).Derive(writing).QuickAlso(always),
		Covers: func(p params) []string {
			if p.shape == texel.Image2D {
				return imagesFromBuffers.Covers
			}
			return nil
		},
		Run: writeThroughToBuffer,
	}, test{
		Name: "write/fence", Rule: harness.OpenCLC("Reading and Writing to the Same Image in a Kernel"),
		Program: programName("fence.cl"),
		Params: cross(shapes(texel.Image1D, texel.Image2D, texel.Array1D, texel.Array2D, texel.Buffer1D),
			accesses(readWrite)).
			QuickAmong(fewBuilds),
		Run: writeFence,
	})
}

// componentOf describes a word of an RGBA image by its index.
func componentOf(m texel.Image) func(int) string {
	return func(i int) string {
		return fmt.Sprintf("component %d of texel %v of a %v image", i%4, m.Position(i/4), m)
	}
}

// forWriting returns p with an access qualifier for writing. It skips the case unless the device's kernels can write
// the shape and the order.
func (p params) forWriting(t *harness.T) params {
	t.Require(p.writeNeeds()...)
	writing(&p)
	return p
}

// writing gives the image an access qualifier with which a kernel can write it.
func writing(p *params) {
	if p.access != readWrite {
		p.access = writeOnly
	}
}

// randomWrites selects three quarters of the texels in random order, and draws a colour for each.
func (p params) randomWrites(t *harness.T, m texel.Image) (indices []int, colors []texel.Color) {
	indices = t.Rand().Perm(m.Len())[:m.Len()-m.Len()/4]
	colors = make([]texel.Color, len(indices))
	draw := p.colorSource(t.Rand())
	for i := range colors {
		colors[i] = draw()
	}
	return indices, colors
}

// writes returns the coordinates and the colour bytes that the kernel needs to write the texels at the indices.
func writes(m texel.Image, indices []int, colors []texel.Color) ([]texel.Coord, []byte) {
	all, class := everyTexel(m), m.Format.Type.Class()
	at, bits := make([]texel.Coord, len(indices)), make([]uint32, 4*len(indices))
	for i, index := range indices {
		at[i] = all[index]
		*(*[4]uint32)(bits[4*i:]) = bitsOf(class, colors[i])
	}
	return at, cl.Bytes(bits)
}

func (p params) store(t *harness.T, m texel.Image, image *cl.Mem, indices []int, colors []texel.Color) {
	at, bits := writes(m, indices, colors)
	launch(t, p.kernel(t, "access.cl", "store"), image, at, bits, kindArg(p.format))
}

func (p params) write(t *harness.T, m texel.Image) { p.writeInto(t, m, upload(t, m, p.access)) }

func (p params) writeInto(t *harness.T, m texel.Image, image *cl.Mem) {
	indices, colors := p.randomWrites(t, m)
	p.writeColors(t, m, image, indices, colors)
}

func (p params) writeColors(t *harness.T, m texel.Image, image *cl.Mem, indices []int, colors []texel.Color) {
	indices, colors = writeInputs(t, indices, colors)
	p.store(t, m, image, indices, colors)
	checkWrites(t, m, viewOf(download(image, m)), indices, colors, nil)
}

// writeInputs returns all the texels and their colours or, while a reproducer is made, only those that the fault needs.
func writeInputs(t *harness.T, indices []int, colors []texel.Color) ([]int, []texel.Color) {
	var selectedIndices []int
	var selectedColors []texel.Color
	for _, i := range harness.Positions(t, len(indices)) {
		selectedIndices, selectedColors = append(selectedIndices, indices[i]), append(selectedColors, colors[i])
	}
	return selectedIndices, selectedColors
}

// writeCodes writes the colour that each stored bit pattern stands for. NaNs, infinities and subnormals are left to
// write/edge.
func writeCodes(t *harness.T, p params) {
	p.requireFormat(t)
	codes := p.codes(t)
	indices, colors := make([]int, codes.Len()), make([]texel.Color, codes.Len())
	var least float64 // the least normal number
	switch p.format.Type {
	case texel.HalfFloat:
		least = 0x1p-14
	case texel.Float:
		least = 0x1p-126
	}
	for i := range indices {
		color := p.format.Decode(codes.Texel(i))
		for k, x := range color {
			if math.IsNaN(x) || math.IsInf(x, 0) || math.Abs(x) < least {
				color[k] = 1
			}
		}
		indices[i], colors[i] = i, p.asKernelArgument(color)
	}
	m := p.randomImage(t, codes.Size)
	p.writeColors(t, m, upload(t, m, p.access), indices, colors)
}

// writeThroughToBuffer checks a kernel's writes in the buffer that the image was made from.
func writeThroughToBuffer(t *harness.T, p params) {
	p.eachSize(t, func(m texel.Image) {
		image, buffer, stored := overBuffer(t, m, p.access)
		indices, colors := p.randomWrites(t, m)
		indices, colors = writeInputs(t, indices, colors)
		p.store(t, m, image, indices, colors)
		harness.Do(t.CL().Finish())
		seen := t.Read(buffer, len(stored.bytes))
		checkWrites(t, m, view{seen, stored.stride}, indices, colors, nil)
		checkGaps(t, stored.bytes, seen, 0, stored, m.Size)
	})
}

// writeFence checks that a kernel reads back what it wrote to a read_write image, after an image fence.
func writeFence(t *harness.T, p params) {
	p.format = texel.Format{Order: texel.RGBA, Type: texel.UnsignedInt32}
	p.eachSize(t, func(m texel.Image) {
		image, want := upload(t, m, p.access), m
		want.Data = bytes.Clone(m.Data)
		for i := range want.Data {
			want.Data[i] ^= 0xff
		}
		seen := readAt(t, p.kernel(t, "fence.cl", "fence"), image, everyTexel(m))
		t.Equal("a read after a fence misses the write", harness.Uint32, seen, want.Data, componentOf(m))
		checkTexels(t, "wrong texel stored", "", want, viewOf(download(image, m)))
	})
}
