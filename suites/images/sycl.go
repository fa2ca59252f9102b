package images

import (
	_ "embed"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/numeric"
	"clconform/reference/texel"
	"clconform/suites/internal/sycl"
)

//go:embed sycl.cpp.txt
var syclProgram string

// The operations of sycl.cpp.txt.
const (
	syclFetch uint32 = iota
	syclSample
	syclStore
)

// syclSize is the one image size that the SYCL tests use.
var syclSize = [3]int{13, 6, 5}

// syclTests repeats the read, sample and write tests through a SYCL program, with the same reference model.
func syclTests() harness.Suite {
	spatial := shapes(texel.Image1D, texel.Image2D, texel.Image3D)
	// With QuickSingles, the quick profile has each value of a parameter, but not each pair.
	mandatory := cross(spatial, everyFormat).
		Where(func(p params) bool { return isRequiredFormat(p.format) }).QuickSingles()
	syclTest := func(name string, rule harness.Rule, among harness.Params[params], run func(*harness.T, params)) test {
		return test{
			Name: "sycl/" + name, Rule: rule, Params: among, Patience: sycl.TimeFactor,
			Labels:  harness.Always[params](sycl.Label),
			Program: func(params) string { return "sycl.cpp" },
			Run: func(t *harness.T, p params) {
				sycl.Compiler(t)
				run(t, p)
			},
		}
	}
	sampled := sampling(spatial, formats([]texel.Order{texel.RGBA}, texel.UnormInt8, texel.SignedInt16, texel.Float)).
		Where(func(p params) bool {
			return p.coords != integer && (p.shape == texel.Image2D || p.format.Type == texel.Float)
		}).QuickSingles()
	return declare(
		syclTest("read", harness.OpenCLC("Built-in Image Sampler-less Read Functions"), mandatory,
			func(t *harness.T, p params) {
				p.requireFormat(t)
				m := p.randomImage(t, syclSize)
				readInSYCL(t, syclFetch, p.readChecker(t, m, samplerless), everyTexel(m))
			}),
		syclTest("sample", harness.OpenCLC("Addressing and Filter Modes"), sampled, func(t *harness.T, p params) {
			p.requireFormat(t)
			checker := p.readChecker(t, p.randomImage(t, syclSize), p.sampler())
			at := p.coordinatesToRead(t.Rand(), checker.image, nearbyCoordinates, 0, p.shape.Dims())
			readInSYCL(t, syclSample, checker,
				slices.DeleteFunc(at, func(c texel.Coord) bool { return !checker.Defined(c) }))
		}),
		syclTest("write", harness.OpenCLC("Built-in Image Write Functions"), mandatory, writeInSYCL),
	)
}

// syclBlobs returns the inputs of sycl.cpp.txt: its struct Job, the texels, the coordinates and the colours. sycl.Run
// returns them in the same order, as the program left them.
func syclBlobs(operation uint32, m texel.Image, s texel.Sampler, at []texel.Coord, colors []byte) [][]byte {
	job := []uint32{
		operation, uint32(m.Shape.Dims()), uint32(kindCode(m.Format)),
		uint32(m.Format.Order), uint32(m.Format.Type), uint32(m.Size[0]), uint32(m.Size[1]), uint32(m.Size[2]),
		numeric.FromBool[uint32](s.Normalized), uint32(s.Address), uint32(s.Filter),
	}
	return [][]byte{cl.Bytes(job), m.Data, float4s(at), colors}
}

func readInSYCL(t *harness.T, operation uint32, checker readChecker, at []texel.Coord) {
	blobs := syclBlobs(operation, checker.image, checker.sampler, at, colorBuffer(len(at)))
	sycl.Run(t, syclProgram, blobs, func(after [][]byte) { checker.checkColors(t, at, after[3]) })
}

func writeInSYCL(t *harness.T, p params) {
	p = p.forWriting(t)
	p.requireFormat(t)
	m := p.randomImage(t, syclSize)
	indices, colors := p.randomWrites(t, m)
	at, bits := writes(m, indices, colors)
	sycl.Run(t, syclProgram, syclBlobs(syclStore, m, samplerless, at, bits), func(after [][]byte) {
		seen := m
		seen.Data = after[1]
		checkWrites(t, m, viewOf(seen), indices, colors, nil)
	})
}
