package tensorext

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/tensor"
	"clconform/suites/internal/tensors"
)

// This file tests the built-in kernels for colour conversion and JPEG, and has what all the tests of built-in kernels
// share. A kernel's attributes are the C struct that it is created with, and a cl.Block is the bytes of such a struct.

// builtIn is a kernel of the extension cl_exp_defined_builtin_kernels.
type builtIn struct {
	name string
	id   uint32
}

func (b builtIn) String() string { return strings.TrimSuffix(b.name, "_exp") }

var (
	gemm         = builtIn{"gemm_exp", 38}
	matmul       = builtIn{"matmul_exp", 39}
	encoder      = builtIn{"jpeg_encode_exp", 40}
	decoder      = builtIn{"jpeg_decode_exp", 41}
	colourKernel = builtIn{"img_color_convert_exp", 43}
)

func (b builtIn) rule() harness.Rule {
	return harness.Rule{Document: "cl_exp_defined_builtin_kernels.h 0.3.1", Section: b.name}
}

func (b builtIn) needs() []harness.Need {
	isSeparator := func(r rune) bool { return r == ';' || r == ' ' }
	return append(needs(b), harness.Need{
		Feature: "the built-in kernel " + b.name,
		Met: func(d *cl.Device) bool {
			return slices.Contains(strings.FieldsFunc(d.Text(cl.DeviceBuiltInKernels), isSeparator), b.name)
		},
		Covers: []string{"cl_exp_defined_builtin_kernels"},
	})
}

const kernelName = "under_test"

func (b builtIn) kernel(t *harness.T, attributes *cl.Block) (*cl.Kernel, error) {
	program, err := b.request(t, attributes).program(t)
	if err == nil {
		err = program.Build("")
	}
	if err != nil {
		return nil, err
	}
	return program.Kernel(kernelName)
}

// singleItem is the range with which a built-in kernel is launched, whatever the size of its tensors.
var singleItem = cl.Range{Global: []int{1}}

// tensorOf creates a tensor that holds data, and checks that it is large enough for its elements.
func tensorOf(t *harness.T, d tensor.Descriptor, data []byte) *cl.Mem {
	supportedTypes(t, d.DType)
	properties, flags := tensors.PropertyList(tensors.Block(d)), cl.MemReadWrite|cl.MemCopyHostPtr
	mem := harness.Must(t.CL().NewBufferWithProperties(properties, flags, uint64(len(data)), data))
	if !t.Check(coversElements(mem, d)) {
		t.Skip("storage for its tensors") // the case has already failed; this only keeps the kernel from writing
	}
	return mem
}

func bytesTensor(t *harness.T, data []byte) *cl.Mem {
	return tensorOf(t, tensor.New(tensor.Uint8, uint64(len(data))), data)
}

// extent is a picture's size.
type extent struct{ width, height int }

func (e extent) String() string { return fmt.Sprintf("%dx%d", e.width, e.height) }

// near checks each byte of an RGB picture against an interval.
func (e extent) near(t *harness.T, cause string, seen []byte, want func(x, y, channel int) (lo, hi float64)) {
	for i := range seen {
		x, y := i/3%e.width, i/3/e.width
		lo, hi := want(x, y, i%3)
		if v := float64(seen[i]); lo <= v && v <= hi {
			t.Right(1)
			continue
		}
		t.Check(harness.Check{
			Cause: cause, Where: fmt.Sprintf("%c of pixel (%d, %d)", "RGB"[i%3], x, y),
			Got: harness.Values{
				Scalar: harness.Uint8, Seen: seen[i : i+1], Want: [][]harness.Range{{harness.Between(lo, hi)}},
			},
		})
	}
}

// conversion returns the attributes of the colour conversion kernel.
func (e extent) conversion() *cl.Block {
	const bt709, fullRange, rgb, nv12 = 1, 0, 0, 1
	w, h := int32(e.width), int32(e.height)
	return &cl.Block{Bytes: cl.Bytes([]int32{w, h, bt709, fullRange, nv12, w, h, bt709, fullRange, rgb})}
}

// colourConversion checks the conversion of full-range BT.709 from NV12 to RGB. The rounding is not specified, so both
// integers next to the exact value pass, even with coefficients of only four decimals.
var colourConversion = harness.Test[extent]{
	Name: "tensor_ext/builtin/color_convert", Rule: colourKernel.rule(),
	Needs:  harness.Always[extent](colourKernel.needs()...),
	Params: harness.Each("size", extent{2, 2}, extent{6, 10}, extent{130, 64}),
	Run: func(t *harness.T, e extent) {
		const kr, kb = 0.2126, 0.0722
		pixels := e.width * e.height
		kernel := harness.Must(colourKernel.kernel(t, e.conversion()))
		in := t.Random(pixels * 3 / 2)
		out := tensorOf(t, tensor.New(tensor.Uint8, uint64(e.height), uint64(e.width), 3), t.Random(3*pixels))
		harness.Do(kernel.Launch(singleItem, bytesTensor(t, in), out))
		e.near(t, "a converted colour is wrong", t.Read(out, 3*pixels), func(x, y, channel int) (lo, hi float64) {
			chroma := in[pixels+y/2*e.width+x&^1:]
			luma, u, v := float64(in[y*e.width+x]), float64(chroma[0])-128, float64(chroma[1])-128
			r, b := luma+2*(1-kr)*v, luma+2*(1-kb)*u
			exact := [3]float64{r, (luma - kr*r - kb*b) / (1 - kr - kb), b}[channel]
			// Two coefficients may each be off by 0.00005, and each multiplies a value of up to 128.
			const tolerance = 2 * 128 * 0.00005
			return min(max(math.Floor(exact-tolerance), 0), 255), min(max(math.Ceil(exact+tolerance), 0), 255)
		})
	},
}

// gradient returns a picture that JPEG compresses with little loss. Each channel is a gradient in its own direction,
// which changes by at most one level per pixel.
func (e extent) gradient() (*image.RGBA, []byte) {
	picture, rgb := image.NewRGBA(image.Rect(0, 0, e.width, e.height)), []byte(nil)
	for y := range e.height {
		for x := range e.width {
			c := color.RGBA{R: uint8(30 + x), G: uint8(200 - y), B: uint8(90 + (x+y)/2), A: 255}
			picture.SetRGBA(x, y, c)
			rgb = append(rgb, c.R, c.G, c.B)
		}
	}
	return picture, rgb
}

// JPEG is lossy, and the extension does not limit the loss. At this quality, chroma subsampling and three roundings
// change a gradient by a few levels, while a swapped channel or a wrong row changes it by tens.
const (
	jpegQuality   = 95
	jpegTolerance = 6
)

var jpegSizes = harness.Each("size", extent{16, 16}, extent{64, 64}, extent{101, 37})

func nearPixelsOf(picture image.Image) func(x, y, channel int) (lo, hi float64) {
	return func(x, y, channel int) (lo, hi float64) {
		r, g, b, _ := picture.At(x, y).RGBA()
		v := float64([3]uint32{r, g, b}[channel] >> 8)
		return v - jpegTolerance, v + jpegTolerance
	}
}

// jpegEncode is checked with Go's decoder, and jpegDecode gets its input from Go's encoder. A round trip through the
// device would hide a mistake that both kernels share.
var jpegEncode = harness.Test[extent]{
	Name: "tensor_ext/builtin/jpeg_encode", Rule: encoder.rule(), Needs: harness.Always[extent](encoder.needs()...),
	Params: jpegSizes,
	Run: func(t *harness.T, e extent) {
		_, rgb := e.gradient()
		capacity := 4*len(rgb) + 4096
		attributes := &cl.Block{Bytes: cl.Bytes([]int32{int32(e.width), int32(e.height), jpegQuality})}
		kernel := harness.Must(encoder.kernel(t, attributes))
		out, length := bytesTensor(t, make([]byte, capacity)), bytesTensor(t, make([]byte, 8))
		harness.Do(kernel.Launch(singleItem, bytesTensor(t, rgb), out, length))
		size := t.Read(length, 8)
		possible := number(size, harness.Between(1, float64(capacity)))
		if !t.Check(harness.Check{Cause: "the JPEG's length is impossible", Got: possible}) {
			return
		}
		decoded, err := jpeg.Decode(bytes.NewReader(t.Read(out, int(cl.Uint(size)))))
		if err != nil || decoded.Bounds() != image.Rect(0, 0, e.width, e.height) {
			t.Check(harness.Check{
				Cause: "the output is not a JPEG of the picture's size",
				Got:   harness.Finding{Seen: fmt.Sprint("error ", err), Acceptable: e.String()},
			})
			return
		}
		e.near(t, "the JPEG does not show the picture", rgb, nearPixelsOf(decoded))
	},
}

var jpegDecode = harness.Test[extent]{
	Name: "tensor_ext/builtin/jpeg_decode", Rule: decoder.rule(), Needs: harness.Always[extent](decoder.needs()...),
	Params: jpegSizes,
	Run: func(t *harness.T, e extent) {
		picture, rgb := e.gradient()
		var file bytes.Buffer
		harness.Do(jpeg.Encode(&file, picture, &jpeg.Options{Quality: jpegQuality}))
		out := tensorOf(t, tensor.New(tensor.Uint8, uint64(e.height), uint64(e.width), 3), make([]byte, len(rgb)))
		kernel := harness.Must(decoder.kernel(t, nil))
		in, length := bytesTensor(t, file.Bytes()), bytesTensor(t, cl.Bytes([]int{file.Len()}))
		harness.Do(kernel.Launch(singleItem, in, length, out))
		e.near(t, "a decoded colour is wrong", t.Read(out, len(rgb)), nearPixelsOf(harness.Must(jpeg.Decode(&file))))
	},
}
