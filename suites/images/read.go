package images

import (
	"math"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/texel"
)

// This file tests reads without a sampler. A kernel reads every texel, and each colour is compared with the results
// that the model in reference/texel accepts. The quick profile is drawn from the cases that QuickAmong accepts, and
// QuickAlso adds more cases to it.

func accesses(values ...access) []parameter {
	return []parameter{harness.Over("access", func(p *params) *access { return &p.access }, values...)}
}

// readable reports whether the case's format can be read with its colour type: half, or natural, which is the format's
// own float, int or uint.
func readable(p params) bool { return p.valid() && p.halfDefined(false) }

// fewBuilds limits the quick profile to one program for each shape. The variants that need another program (read_write,
// half and depth) run one at a time, and only on 2D images.
func fewBuilds(p params) bool {
	variants := 0
	differences := []bool{
		p.access == readWrite, p.color == half, p.format.Order == texel.Depth, p.shape != texel.Image2D,
	}
	for _, variant := range differences {
		if variant {
			variants++
		}
	}
	return variants <= 1
}

// isCommonAccess selects the required formats, without read_write access or half colours.
func isCommonAccess(p params) bool {
	return isRequiredFormat(p.format) && p.access != readWrite && p.color != half
}

var (
	only2D   = shapes(texel.Image2D)
	floating = formats([]texel.Order{texel.RGBA}, texel.HalfFloat, texel.Float)
)

// readTests checks read_image without a sampler.
func readTests() harness.Suite {
	rule, program := harness.OpenCLC("Built-in Image Sampler-less Read Functions"), programName("access.cl")
	return declare(test{
		Name: "read", Rule: rule, Labels: syclLabels, Program: program,
		Params: cross(shapes(allShapes...), everyFormat, accesses(readOnly, readWrite), []parameter{colorTypes}).
			Where(readable).QuickAmong(fewBuilds).QuickAlso(isCommonAccess),
		Run: func(t *harness.T, p params) {
			p.eachSize(t, func(m texel.Image) { p.fetch(t, m, upload(t, m, p.access)) })
		},
	}, test{
		// A code is a bit pattern that a channel can store.
		Name: "read/codes", Rule: harness.OpenCLC("Conversion Rules"), Labels: syclLabels, Program: program,
		Params: cross(only2D, everyFormat, []parameter{colorTypes}).Where(readable).
			QuickAlso(func(p params) bool { return p.color == natural }),
		Run: func(t *harness.T, p params) {
			p.requireFormat(t)
			m := p.codes(t)
			p.fetch(t, m, upload(t, m, readOnly))
		},
	}, test{
		Name: "read/negative_zero", Rule: harness.OpenCLC("Conversion Rules"), Program: program,
		Params: cross(only2D, floating),
		Run: func(t *harness.T, p params) {
			p.requireFormat(t)
			m, want := p.signedZeros()
			seen := readAt(t, p.kernel(t, "access.cl", "fetch"), upload(t, m, readOnly),
				everyTexel(m), kindArg(p.format))
			t.Equal("the sign of zero is lost", harness.Float, seen, want, componentOf(m))
		},
	}, test{
		Name: "read/pitched", Rule: harness.API("Image Descriptor"), Labels: syclLabels, Program: program,
		Params: cross(shapes(sampledShapes...), []parameter{hosts, pitches}).
			Where(params.pitchDefined).QuickAlso(always),
		Subcases: harness.Combine(func(p *params) harness.Fields {
			return harness.Fields{harness.Vary("", &p.format,
				texel.Format{Order: texel.RGBA, Type: texel.UnsignedInt8},
				texel.Format{Order: texel.RGBA, Type: texel.UnsignedInt32},
			)}
		}),
		Run: func(t *harness.T, p params) {
			p.requireFormat(t)
			m := p.randomImage(t, transferSize)
			image, _ := p.fromHost(t, m)
			p.fetch(t, m, image)
		},
	}, test{
		Name: "read/from_buffer", Rule: harness.API("Image Descriptor"), Program: program,
		Params: cross(only2D, everyFormat).Where(params.valid),
		Needs:  harness.Always[params](imagesFromBuffers),
		Run: func(t *harness.T, p params) {
			p.eachSize(t, func(m texel.Image) {
				image, buffer, stored := overBuffer(t, m, readOnly)
				p.fetch(t, m, image)
				// The image shares the buffer's memory, so it must show a later change.
				m = p.randomImage(t, m.Size)
				stored.copyFrom(viewOf(m), m.Size)
				harness.Do(buffer.Write(0, stored.bytes))
				p.fetch(t, m, image)
			})
		},
	}, test{
		Name: "read/largest_buffer", Rule: harness.API("Image Descriptor"), Program: program,
		Params: cross(shapes(texel.Buffer1D), formats([]texel.Order{texel.RGBA}, texel.UnsignedInt8)),
		Run: func(t *harness.T, p params) {
			p.requireFormat(t)
			m := p.randomImage(t, [3]int{min(max(limits(t.Device(), p.shape)[0], 1), 4*longestAxis)})
			p.fetch(t, m, upload(t, m, readOnly))
		},
	})
}

func always(params) bool { return true }

// fetch checks that a kernel reads m from every texel of the image. harness.Inputs lets a reproducer drop the texels
// that a fault does not need.
func (p params) fetch(t *harness.T, m texel.Image, image *cl.Mem) {
	at := harness.Inputs(t, everyTexel(m))
	checker := p.readChecker(t, m, samplerless)
	checker.checkColors(t, at, readAt(t, p.kernel(t, "access.cl", "fetch"), image, at, kindArg(p.format)))
}

// signedZeros returns an image of one texel that holds zeros of both signs, and the bytes of its colour.
func (p params) signedZeros() (m texel.Image, color []byte) {
	zeros := texel.Color{math.Copysign(0, -1), 0, 0, math.Copysign(0, -1)}
	m = texel.NewImage(p.format, p.shape, [3]int{1, 1, 1})
	p.format.Encode(m.Data, zeros)
	bits := bitsOf(texel.Floating, zeros)
	return m, slices.Clone(cl.Bytes(bits[:]))
}
