package faults

import (
	"strings"

	"clconform/harness/cl"
	"clconform/internal/api/prototype"
)

// These injected faults rewrite the calls of image built-ins in kernel source. They rename each call to "shadow",
// because a driver's own header may already define the names as macros.

const overloaded = "#define OVERLOADED static __attribute__((overloadable))\n"

// shadow replaces a built-in by a macro with the given parameters and body.
func shadow(builtin, helpers, macro string) injection {
	return rewrite(func(source string) string {
		if !strings.Contains(source, builtin) {
			return source
		}
		return overloaded + helpers + "\n#define shadow" + macro + "\n" + strings.ReplaceAll(source, builtin, "shadow")
	})
}

// colorChange defines the OpenCL C function change, which returns the expression. The expression may use the colour c
// and the image's type and order. A depth value is returned unchanged.
func colorChange(vector, expression string) string {
	return "OVERLOADED float change(float c, int type, int order) { return c; }\n" +
		"OVERLOADED " + vector + " change(" + vector + " c, int type, int order) { return " + expression + "; }"
}

const formatOf = "get_image_channel_data_type(image), get_image_channel_order(image)"

var vectors = map[string]string{"f": "float4", "i": "int4", "ui": "uint4"}

// onRead changes what read_imagef, read_imagei or read_imageui returns.
func onRead(suffix, expression string) injection {
	builtin := "read_image" + suffix
	return shadow(builtin,
		colorChange(vectors[suffix], expression), "(image, ...) change("+builtin+"(image, __VA_ARGS__), "+formatOf+")")
}

// onWrite changes the colour that write_imagef, write_imagei or write_imageui is given.
func onWrite(suffix, expression string) injection {
	builtin := "write_image" + suffix
	return shadow(builtin,
		colorChange(vectors[suffix], expression), "(image, at, c) "+builtin+"(image, at, change(c, "+formatOf+"))")
}

// moveHelpers widens a float coordinate to four components for the function bend, which onCoordinate defines. The
// extent is 0 along an axis that is not filtered, and its w is the axis of the layers, if any.
const moveHelpers = `
OVERLOADED float4 extent(read_only image1d_t m) { return (float4)(get_image_width(m), 0, 0, 0); }
OVERLOADED float4 extent(read_only image1d_array_t m) { return (float4)(get_image_width(m), 0, 0, 1); }
OVERLOADED float4 extent(read_only image2d_t m) { return (float4)(get_image_width(m), get_image_height(m), 0, 0); }
OVERLOADED float4 extent(read_only image2d_array_t m) {
	return (float4)(get_image_width(m), get_image_height(m), 0, 2);
}
OVERLOADED float4 extent(read_only image3d_t m) { return convert_float4(get_image_dim(m)); }
OVERLOADED float move(float at, float4 size, int2 mode) { return bend((float4)(at, 0, 0, 0), size, mode.x, mode.y).x; }
OVERLOADED float2 move(float2 at, float4 size, int2 mode) { return bend((float4)(at, 0, 0), size, mode.x, mode.y).xy; }
OVERLOADED float4 move(float4 at, float4 size, int2 mode) { return bend(at, size, mode.x, mode.y); }
OVERLOADED int move(int at, float4 size, int2 mode) { return at; }
OVERLOADED int2 move(int2 at, float4 size, int2 mode) { return at; }
OVERLOADED int4 move(int4 at, float4 size, int2 mode) { return at; }
#ifdef DEPTH
#define shadow read_imagef
#else
#define shadow(image, sampler, at) read_imagef(image, sampler, move(at, extent(image), sampler_mode))
#endif
`

// onCoordinate runs statements that change the coordinate, a float4 named "at", before read_imagef samples there. They
// may use size, normalized, linear, and unit (the length of a texel). A kernel cannot inspect a sampler. So if its last
// argument is a sampler, it gains an argument that describes that sampler.
func onCoordinate(statements string) injection {
	const last = "sampler_t sampler)" // as in suites/images/sample.cl
	bend := "static float4 bend(float4 at, float4 size, int normalized, int linear) {\n" +
		"float4 unit = normalized ? 1.0f / max(size, 1.0f) : (float4)1.0f;\n" + statements + "\nreturn at; }"
	build := rewrite(func(source string) string {
		if !strings.Contains(source, last) {
			return source
		}
		shadowed := strings.NewReplacer(last, "sampler_t sampler, int2 sampler_mode)", "read_imagef", "shadow")
		return overloaded + bend + moveHelpers + shadowed.Replace(source)
	})
	return func(x *Injector, call *cl.Call) {
		build(x, call)
		if c, ok := prototype.As[prototype.SetKernelArg](call); ok {
			describeSampler(x, c)
		}
	}
}

// describeSampler sets the argument after a sampler: whether that is normalized, and whether it is linear.
func describeSampler(x *Injector, c prototype.SetKernelArg) {
	normalized, filter, isSampler := samplerMode(x.Origin(firstPointer(c.ArgValue)))
	if !isSampler {
		return
	}
	mode := []int32{int32(normalized), int32(filter - uint64(cl.FilterNearest))}
	x.Do(prototype.Copy(c.Call, func(next prototype.SetKernelArg) {
		next.ArgIndex.Value++
		*next.ArgSize = cl.Int(4 * len(mode))
		*next.ArgValue = cl.Data(mode)
	}))
}

// samplerMode tells how a call made a sampler, if it did.
func samplerMode(made *cl.Call) (normalized, filter uint64, isSampler bool) {
	if c, ok := prototype.As[prototype.CreateSampler](made); ok {
		return c.NormalizedCoords.Value, c.FilterMode.Value, true
	}
	c, ok := prototype.As[prototype.CreateSamplerWithProperties](made)
	if !ok {
		return 0, 0, false
	}
	normalized, filter = 1, uint64(cl.FilterNearest) // the defaults
	for list := view[uint64](c.SamplerProperties); len(list) > 0 && list[0] != 0; list = list[2:] {
		switch cl.Param(list[0]) {
		case cl.SamplerNormalizedCoords:
			normalized = list[1]
		case cl.SamplerFilterMode:
			filter = list[1]
		}
	}
	return normalized, filter, true
}

const (
	// halfCut clears the bits that a half lacks, in a float within the range of normal halves.
	halfCut    = "as_float4(as_uint4(c) & 0xffffe000)"
	normalHalf = "(fabs(c) >= 0x1p-14f & fabs(c) <= 65504.0f)"
	zero       = "copysign((float4)0, c)"
)

var imageBuiltIns = []Fault{
	{
		Name:   "images/unorm8-divided-by-256",
		Inject: onRead("f", "type == CLK_UNORM_INT8 ? select(c * (255.0f / 256), c, c == 1) : c"),
	},
	{
		Name:   "images/unorm16-three-ulps-off",
		Inject: onRead("f", "type == CLK_UNORM_INT16 ? select(c, as_float4(as_int4(c) + 3), c > 0 & c < 1) : c"),
	},
	{
		Name:   "images/unorm16-one-is-not-exact",
		Inject: onRead("f", "type == CLK_UNORM_INT16 && order == CLK_RGBA ? min(c, 0x1.fffffep-1f) : c"),
	},
	{
		Name:   "images/half-subnormals-flushed-on-read",
		Inject: onRead("f", "type == CLK_HALF_FLOAT ? select(c, "+zero+", fabs(c) < 0x1p-14f) : c"),
	},
	{Name: "images/negative-zero-lost-on-read", Inject: onRead("f", "select(c, (float4)0, as_uint4(c) == 0x80000000)")},
	{
		Name: "images/opaque-border",
		Inject: onRead("f",
			"type == CLK_FLOAT && order == CLK_RGBA && all(as_int4(c) == 0) ? (float4)(0, 0, 0, 1) : c"),
	},
	{Name: "images/int16-zero-extended", Inject: onRead("i", "type == CLK_SIGNED_INT16 ? c & 0xffff : c")},
	{Name: "images/uint32-read-through-float", Inject: onRead("ui", "convert_uint4_sat(convert_float4(c))")},
	{
		Name:   "images/unorm8-write-truncates",
		Inject: onWrite("f", "type == CLK_UNORM_INT8 && order == CLK_RGBA ? floor(c * 255 + 0.3f) / 255 : c"),
	},
	{
		Name:   "images/nan-written-as-infinity",
		Inject: onWrite("f", "type == CLK_HALF_FLOAT ? select(c, (float4)INFINITY, isnan(c)) : c"),
	},
	{
		Name:   "images/half-infinity-saturates",
		Inject: onWrite("f", "type == CLK_HALF_FLOAT ? select(c, copysign((float4)65504, c), isinf(c)) : c"),
	},
	{
		Name: "images/half-ties-round-away",
		Inject: onWrite("f",
			"type == CLK_HALF_FLOAT ? select(c, as_float4(as_uint4(c) + 0x1000 & 0xffffe000), "+normalHalf+") : c"),
	},
	{Name: "images/uint8-write-wraps", Inject: onWrite("ui", "type == CLK_UNSIGNED_INT8 ? c & 0xff : c")},
	{
		Name:   "images/int16-write-saturates-one-short",
		Inject: onWrite("i", "type == CLK_SIGNED_INT16 ? max(c, -32767) : c"),
	},
	{Name: "images/layer-ties-round-up", Inject: onCoordinate("if (size.w == 2) at.z = floor(at.z + 0.5f);")},
	{Name: "images/half-texel-lost-in-depth", Inject: onCoordinate("if (linear && size.z > 0) at.z += unit.z / 2;")},
	{
		Name:   "images/negative-coordinates-truncated",
		Inject: onCoordinate("if (!linear && !normalized) at.x = trunc(at.x);"),
	},
	{
		Name:   "images/exact-sampler-snaps-to-a-grid",
		Inject: onCoordinate("if (!linear && !normalized) at.x = rint(at.x * 4096) / 4096;"),
	},
	{
		Name:   "images/coordinates-wrap-at-16-bits",
		Inject: onCoordinate("if (!normalized && fabs(at.x) > 1e6f) at.x = (short)(int)at.x;"),
	},
	{Name: "images/four-bit-weights", Inject: onCoordinate("if (linear && !normalized) at.x = rint(at.x * 16) / 16;")},
	{
		Name:   "images/array-size-query-off-by-one",
		Inject: shadow("get_image_array_size", "", "(image) (get_image_array_size(image) - 1)"),
	},

	{Name: "images/eight-bit-weights", Legal: true, Inject: onCoordinate(
		"if (linear) at = select(at, rint(at / unit * 256) / 256 * unit, size > 0 & fabs(at / unit) < 256);")},
	{
		Name:   "images/float-subnormals-flushed",
		Legal:  true,
		Inject: onRead("f", "select(c, "+zero+", fabs(c) < FLT_MIN)"),
	},
	{
		Name:   "images/nans-replaced",
		Legal:  true,
		Inject: onRead("f", "select(c, (float4)as_float(0xffc00001), isnan(c))"),
	},
	{
		Name:   "images/half-rounded-toward-zero",
		Legal:  true,
		Inject: onWrite("f", "type == CLK_HALF_FLOAT ? select(c, "+halfCut+", "+normalHalf+") : c"),
	},
	{
		Name:   "images/half-subnormals-flushed-on-write",
		Legal:  true,
		Inject: onWrite("f", "type == CLK_HALF_FLOAT ? select(c, "+zero+", fabs(c) < 0x1.ff8p-15f) : c"),
	},
	{
		Name:   "images/unorm8-write-biased",
		Legal:  true,
		Inject: onWrite("f", "type == CLK_UNORM_INT8 && order == CLK_RGBA ? floor(c * 255 + 0.55f) / 255 : c"),
	},
}
