// Package texel models OpenCL images: how a format lays colours out in memory,
// how reads and writes convert them, and how a sampler addresses and filters.
//
// The specification leaves a device some freedom at each step, so the model
// does not answer with one value. A [Reader] and [Format.Write] answer with the
// set of results that a conforming device may return.
//
// Colours are (red, green, blue, alpha) in float64, which holds every float,
// int and uint exactly. A depth image reads like a red one: (depth, 0, 0, 1).
package texel

import (
	"fmt"
	"slices"
	"strings"
)

// Order is a channel order. Its values are those of cl_channel_order.
type Order uint32

// The channel orders.
const (
	R         Order = 0x10B0
	A         Order = 0x10B1
	RG        Order = 0x10B2
	RA        Order = 0x10B3
	RGB       Order = 0x10B4
	RGBA      Order = 0x10B5
	BGRA      Order = 0x10B6
	ARGB      Order = 0x10B7
	Intensity Order = 0x10B8
	Luminance Order = 0x10B9
	Rx        Order = 0x10BA
	RGx       Order = 0x10BB
	RGBx      Order = 0x10BC
	Depth     Order = 0x10BD
	SRGB      Order = 0x10BF
	SRGBx     Order = 0x10C0
	SRGBA     Order = 0x10C1
	SBGRA     Order = 0x10C2
	ABGR      Order = 0x10C3
)

// Type is a channel data type. Its values are those of cl_channel_type.
type Type uint32

// The channel data types. Those from UnormInt10X6 on belong to extensions.
const (
	SnormInt8       Type = 0x10D0
	SnormInt16      Type = 0x10D1
	UnormInt8       Type = 0x10D2
	UnormInt16      Type = 0x10D3
	UnormShort565   Type = 0x10D4
	UnormShort555   Type = 0x10D5
	UnormInt101010  Type = 0x10D6
	SignedInt8      Type = 0x10D7
	SignedInt16     Type = 0x10D8
	SignedInt32     Type = 0x10D9
	UnsignedInt8    Type = 0x10DA
	UnsignedInt16   Type = 0x10DB
	UnsignedInt32   Type = 0x10DC
	HalfFloat       Type = 0x10DD
	Float           Type = 0x10DE
	UnormInt1010102 Type = 0x10E0
	UnormInt10X6    Type = 0x10E1
	UnormInt2101010 Type = 0x10E5
	UnsignedInt10X6 Type = 0x10E6
	UnsignedInt12X4 Type = 0x10E7
	UnsignedInt14X2 Type = 0x10E8
	UnormInt12X4    Type = 0x10E9
	UnormInt14X2    Type = 0x10EA
)

// Extension names the extension that defines the type. It is empty for a type of the core specification.
func (t Type) Extension() string {
	switch t {
	case UnormInt2101010:
		return "cl_ext_image_unorm_int_2_101010"
	case UnormInt10X6, UnormInt12X4, UnormInt14X2, UnsignedInt10X6, UnsignedInt12X4, UnsignedInt14X2:
		return "cl_ext_image_unsigned_10x6_12x4_14x2"
	}
	return ""
}

// Class says what the bits of a channel mean.
type Class uint8

// The classes of channel data types.
const (
	Unorm Class = iota
	Snorm
	Floating
	Signed
	Unsigned
)

// Integer reports whether the class is read as integers, not as floats.
func (c Class) Integer() bool { return c == Signed || c == Unsigned }

type orderInfo struct {
	name string
	// channels names the stored channels, first to last; x is padding.
	channels string
	srgb     bool
}

var orders = map[Order]orderInfo{
	R: {"r", "r", false}, A: {"a", "a", false}, RG: {"rg", "rg", false}, RA: {"ra", "ra", false},
	RGB: {"rgb", "rgb", false}, RGBA: {"rgba", "rgba", false}, BGRA: {"bgra", "bgra", false},
	ARGB: {"argb", "argb", false}, ABGR: {"abgr", "abgr", false},
	Intensity: {"intensity", "r", false}, Luminance: {"luminance", "r", false}, Depth: {"depth", "r", false},
	Rx: {"rx", "rx", false}, RGx: {"rgx", "rgx", false}, RGBx: {"rgbx", "rgbx", false},
	SRGB: {"srgb", "rgb", true}, SRGBx: {"srgbx", "rgbx", true},
	SRGBA: {"srgba", "rgba", true}, SBGRA: {"sbgra", "bgra", true},
}

type typeInfo struct {
	name  string
	class Class
	word  int // bytes of one channel, or of the whole texel when packed
	bits  int // at the top of the word; 0 when packed
	// packed holds the shift and width of each channel, in the order's sequence.
	packed [][2]int
	only   []Order // if not nil, the only channel orders that the type is valid with
}

var (
	packedRGB        = []Order{RGB, RGBx}
	paddedWordOrders = []Order{R, RG, RGBA}
)

var types = map[Type]typeInfo{
	SnormInt8:       {"snorm_int8", Snorm, 1, 8, nil, nil},
	SnormInt16:      {"snorm_int16", Snorm, 2, 16, nil, nil},
	UnormInt8:       {"unorm_int8", Unorm, 1, 8, nil, nil},
	UnormInt16:      {"unorm_int16", Unorm, 2, 16, nil, nil},
	SignedInt8:      {"signed_int8", Signed, 1, 8, nil, nil},
	SignedInt16:     {"signed_int16", Signed, 2, 16, nil, nil},
	SignedInt32:     {"signed_int32", Signed, 4, 32, nil, nil},
	UnsignedInt8:    {"unsigned_int8", Unsigned, 1, 8, nil, nil},
	UnsignedInt16:   {"unsigned_int16", Unsigned, 2, 16, nil, nil},
	UnsignedInt32:   {"unsigned_int32", Unsigned, 4, 32, nil, nil},
	HalfFloat:       {"half_float", Floating, 2, 16, nil, nil},
	Float:           {"float", Floating, 4, 32, nil, nil},
	UnormShort565:   {"unorm_short_565", Unorm, 2, 0, [][2]int{{11, 5}, {5, 6}, {0, 5}}, packedRGB},
	UnormShort555:   {"unorm_short_555", Unorm, 2, 0, [][2]int{{10, 5}, {5, 5}, {0, 5}}, packedRGB},
	UnormInt101010:  {"unorm_int_101010", Unorm, 4, 0, [][2]int{{20, 10}, {10, 10}, {0, 10}}, packedRGB},
	UnormInt1010102: {"unorm_int_101010_2", Unorm, 4, 0, [][2]int{{22, 10}, {12, 10}, {2, 10}, {0, 2}}, []Order{RGBA}},
	UnormInt2101010: {"unorm_int_2_101010", Unorm, 4, 0, [][2]int{{30, 2}, {20, 10}, {10, 10}, {0, 10}}, []Order{ABGR}},
	UnormInt10X6:    {"unorm_int10x6", Unorm, 2, 10, nil, paddedWordOrders},
	UnormInt12X4:    {"unorm_int12x4", Unorm, 2, 12, nil, paddedWordOrders},
	UnormInt14X2:    {"unorm_int14x2", Unorm, 2, 14, nil, paddedWordOrders},
	UnsignedInt10X6: {"unsigned_int10x6", Unsigned, 2, 10, nil, paddedWordOrders},
	UnsignedInt12X4: {"unsigned_int12x4", Unsigned, 2, 12, nil, paddedWordOrders},
	UnsignedInt14X2: {"unsigned_int14x2", Unsigned, 2, 14, nil, paddedWordOrders},
}

// String returns the OpenCL name in lower case without its prefix, such as
// "rgba", or the number of an order that the model does not know.
func (o Order) String() string {
	if info, ok := orders[o]; ok {
		return info.name
	}
	return fmt.Sprintf("%#x", uint32(o))
}

// SRGB reports whether the order stores its colour channels sRGB-encoded.
func (o Order) SRGB() bool { return orders[o].srgb }

// String returns the OpenCL name in lower case without its prefix, such as
// "unorm_int8", or the number of a type that the model does not know.
func (t Type) String() string {
	if info, ok := types[t]; ok {
		return info.name
	}
	return fmt.Sprintf("%#x", uint32(t))
}

// Class returns what the type's bits mean.
func (t Type) Class() Class { return types[t].class }

// WordSize returns the bytes of one channel, or of one texel for a packed type.
func (t Type) WordSize() int { return types[t].word }

// Format is an image format.
type Format struct {
	Order Order
	Type  Type
}

// String returns the format as "rgba unorm_int8".
func (f Format) String() string { return f.Order.String() + " " + f.Type.String() }

// Valid reports whether the specification defines the format. The methods that
// convert texels panic on one that it does not.
func (f Format) Valid() bool {
	order, knownOrder := orders[f.Order]
	typ, knownType := types[f.Type]
	switch {
	case !knownOrder || !knownType:
		return false
	case typ.only != nil:
		return slices.Contains(typ.only, f.Order)
	case order.srgb:
		return f.Type == UnormInt8
	case f.Order == Depth:
		return f.Type == UnormInt16 || f.Type == Float
	}
	return true
}

// Size returns the bytes of one texel.
func (f Format) Size() int {
	typ := types[f.Type]
	if typ.packed != nil {
		return typ.word
	}
	return typ.word * len(orders[f.Order].channels)
}

// Formats returns every valid format, sorted by order and then by type.
func Formats() []Format {
	var all []Format
	for order := R; order <= ABGR; order++ {
		for typ := SnormInt8; typ <= UnormInt14X2; typ++ {
			if f := (Format{order, typ}); f.Valid() {
				all = append(all, f)
			}
		}
	}
	return all
}

// channel locates one colour component in a texel.
type channel struct {
	component   int // 0 to 3, for red, green, blue and alpha
	word        int // index of the word that holds it
	shift, bits int // its position and width in that word, in bits
	srgb        bool
}

// layout is a format unpacked for the loops that visit every texel.
type layout struct {
	Format
	class      Class
	word, size int // the bytes in one word, and in one texel
	channels   []channel
	// source gives, for each component that a read returns, its channel, or -1.
	source [4]int
}

var layouts = func() map[Format]*layout {
	all := map[Format]*layout{}
	for _, f := range Formats() {
		all[f] = newLayout(f)
	}
	return all
}()

func (f Format) layout() *layout {
	l := layouts[f]
	if l == nil {
		panic("texel: the specification does not define the format " + f.String())
	}
	return l
}

func newLayout(f Format) *layout {
	order, typ := orders[f.Order], types[f.Type]
	l := &layout{Format: f, class: typ.class, word: typ.word, size: f.Size(), source: [4]int{-1, -1, -1, -1}}
	for i, name := range strings.TrimSuffix(order.channels, "x") {
		c := channel{component: strings.IndexRune("rgba", name), word: i, shift: 8*typ.word - typ.bits, bits: typ.bits}
		if typ.packed != nil {
			c.word, c.shift, c.bits = 0, typ.packed[i][0], typ.packed[i][1]
		}
		c.srgb = order.srgb && name != 'a'
		l.source[c.component] = i
		l.channels = append(l.channels, c)
	}
	if f.Order == Intensity {
		l.source = [4]int{0, 0, 0, 0}
	}
	if f.Order == Luminance {
		l.source = [4]int{0, 0, 0, -1}
	}
	return l
}

// border returns the border colour. See "Determining the Border Color or Value" in the specification.
func (o Order) border() Color {
	if slices.Contains([]Order{R, RG, RGB, Luminance, Depth, SRGB}, o) {
		return Color{0, 0, 0, 1}
	}
	return Color{}
}

// Bits returns the width of the channel behind each component that a read
// returns, and 0 for a component that is not stored.
func (f Format) Bits() (bits [4]int) {
	l := f.layout()
	for i, source := range l.source {
		if source >= 0 {
			bits[i] = l.channels[source].bits
		}
	}
	return bits
}

// Padding returns a texel whose set bits are those that belong to no channel.
func (f Format) Padding() []byte {
	l := f.layout()
	mask := slices.Repeat([]byte{0xff}, l.size)
	for _, c := range l.channels {
		for bit := c.shift; bit < c.shift+c.bits; bit++ {
			mask[c.word*l.word+bit/8] &^= 1 << (bit % 8)
		}
	}
	return mask
}
