// Package images checks image objects: sampling, reads and writes in kernels, transfers, queries, and a kernel that
// slices a tensor by channel.
//
// The image type (here called its shape, such as 2D or 1D array), the format and the sampler are parameters, so each
// rule of the specification has one test. The expected values come from the package reference/texel, which computes
// every result that a conforming device may return.
package images

import (
	"cmp"
	"slices"

	"clconform/harness"
	"clconform/internal/claims"
	"clconform/reference/texel"
	"clconform/suites/internal/sharedtests"
)

// SYCL2020 labels the cases on the formats and shapes that SYCL 2020 images have.
const SYCL2020 harness.Label = "sycl2020"

// Suite lists the tests.
var Suite = sharedtests.WithBuildModes("images", tests,
	sharedtests.Sample{
		Name:  "sample",
		Case:  "images/sample/2d/order=rgba/type=unorm_int8/filter=linear/address=repeat/coords=normalized",
		Quick: []harness.BuildMode{harness.Reloaded, harness.SPIRV},
	},
	sharedtests.Sample{
		Name:  "write",
		Case:  "images/write/2d/order=rgba/type=float/access=write_only/color=natural",
		Quick: []harness.BuildMode{harness.Unoptimised, harness.Linked, harness.SPIRV},
	},
)

var tests = slices.Concat(
	sampleTests(), readTests(), writeTests(), transferTests(), queryTests(), errorTests(), sliceTests(),
	precisionTests(), syclTests(),
	sharedtests.Claims("images/query", claims.Images),
)

// params holds every parameter of the suite. Each test varies only those that matter to it.
type params struct {
	shape   texel.Shape
	to      texel.Shape // the shape of a copy's destination
	format  texel.Format
	filter  texel.Filter
	address texel.Address
	coords  coords
	access  access
	color   colorType
	axis    int // the axis along which sample/largest uses the device's greatest size
	values  valueKind
	pitch   pitch
	host    host
	mapping mapping
}

type (
	test = harness.Test[params]
	// parameter is one field of params, with the values that it takes.
	parameter = harness.Axis[params]
)

// coords is the kind of coordinate that a kernel passes with a sampler.
type coords string

const (
	normalized   coords = "normalized"
	unnormalized coords = "unnormalized"
	integer      coords = "integer"
)

// access is a kernel's access qualifier for an image.
type access string

const (
	readOnly  access = "read_only"
	writeOnly access = "write_only"
	readWrite access = "read_write"
)

// colorType selects the built-in functions: read_imageh and write_imageh for half, and for natural the f, i or ui
// functions that match the format.
type colorType string

const (
	natural colorType = "natural"
	half    colorType = "half"
)

var (
	sampledShapes = []texel.Shape{texel.Image1D, texel.Image2D, texel.Image3D, texel.Array1D, texel.Array2D}
	allShapes     = append(slices.Clone(sampledShapes), texel.Buffer1D)

	// everyFormat crosses all channel orders with all channel types. Filter it with Where(params.valid).
	everyFormat = func() []parameter {
		var orders []texel.Order
		var types []texel.Type
		for _, f := range texel.Formats() {
			orders, types = append(orders, f.Order), append(types, f.Type)
		}
		slices.Sort(types)
		return formats(slices.Compact(orders), slices.Compact(types)...)
	}()

	// commonFormats are required of every device. There is one for each kind of conversion that a read performs.
	commonFormats = formats([]texel.Order{texel.RGBA}, texel.UnormInt8, texel.SignedInt16, texel.UnsignedInt32,
		texel.HalfFloat, texel.Float)

	colorTypes = harness.Over("color", func(p *params) *colorType { return &p.color }, natural, half)
)

func shapes(values ...texel.Shape) []parameter {
	return []parameter{harness.Over("", func(p *params) *texel.Shape { return &p.shape }, values...)}
}

func formats(orders []texel.Order, types ...texel.Type) []parameter {
	return []parameter{
		harness.Over("order", func(p *params) *texel.Order { return &p.format.Order }, orders...),
		harness.Over("type", func(p *params) *texel.Type { return &p.format.Type }, types...),
	}
}

// cross makes a case for each combination of the parameters' values.
func cross(lists ...[]parameter) harness.Params[params] {
	return harness.Cross(slices.Concat(lists...)...)
}

// byOrder crosses shapes, channel orders and further parameters, for a test that takes the channel types as subcases.
// The quick profile has each value at least once, and all the RGBA cases.
func byOrder(values []texel.Shape, more ...parameter) harness.Params[params] {
	return cross(shapes(values...), everyFormat[:1], more).Where(params.orderFits).
		QuickAlso(func(p params) bool { return p.format.Order == texel.RGBA }).QuickSingles()
}

func (p params) orderFits() bool {
	return p.format.Order != texel.Depth || p.shape == texel.Image2D || p.shape == texel.Array2D
}

// valid reports whether the format is valid, and its channel order is allowed for the image's shape.
func (p params) valid() bool { return p.format.Valid() && p.orderFits() }

// halfDefined reports whether the format can be used with the colour type. A CL_FLOAT image can be written with
// write_imageh, but not read with read_imageh.
func (p params) halfDefined(writing bool) bool {
	if p.color != half {
		return true
	}
	if p.format.Type.Class().Integer() || p.format.Order == texel.Depth {
		return false
	}
	return writing || p.format.Type != texel.Float
}

// isBasicType reports whether t is one of the twelve channel types that are not packed and need no extension.
func isBasicType(t texel.Type) bool {
	return t <= texel.UnormInt16 || t >= texel.SignedInt8 && t <= texel.Float
}

// isRequiredFormat reports whether every full-profile device has the format. These are also the formats of SYCL 2020.
func isRequiredFormat(f texel.Format) bool {
	return f == texel.Format{Order: texel.BGRA, Type: texel.UnormInt8} ||
		f.Order == texel.RGBA && isBasicType(f.Type) && f.Type.Class() != texel.Snorm
}

func syclLabels(p params) []harness.Label {
	if p.format.Type == 0 { // the types are subcases
		p.format = texel.Format{Order: cmp.Or(p.format.Order, texel.RGBA), Type: texel.UnormInt8}
	}
	if p.shape.Layered() || p.shape == texel.Buffer1D || !isRequiredFormat(p.format) {
		return nil
	}
	return []harness.Label{SYCL2020}
}

// declare adds the name prefix, the needs and the covered extensions that all image tests have in common.
func declare(tests ...test) harness.Suite {
	suite := make(harness.Suite, len(tests))
	for i, t := range tests {
		t.Name = "images/" + t.Name
		t.Needs = joined(params.needs, t.Needs)
		t.Covers = joined(params.formatExtensions, t.Covers)
		suite[i] = t
	}
	return suite
}

// joined returns a function that lists the common values and then a test's own. own may be nil.
func joined[V any](common, own func(params) []V) func(params) []V {
	if own == nil {
		return common
	}
	return func(p params) []V { return slices.Concat(common(p), own(p)) }
}
