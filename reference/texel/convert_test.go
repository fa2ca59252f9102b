package texel_test

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"clconform/reference/numeric"
	. "clconform/reference/texel"
)

var fetch = Sampler{Filter: Nearest, Address: AddressNone}

func format(o Order, t Type) Format { return Format{Order: o, Type: t} }

func oneTexel(t *testing.T, f Format, raw []byte, s Sampler, p Precision) *Reader {
	t.Helper()
	r, err := NewReader(Image{Format: f, Shape: Image1D, Size: [3]int{1, 1, 1}, Data: raw}, s, p)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestChannelsMapToComponents(t *testing.T) {
	for _, c := range []struct {
		format Format
		raw    []byte
		want   Color
		border float64
	}{
		{format(R, UnsignedInt8), []byte{2}, Color{2, 0, 0, 1}, 1},
		{format(Rx, UnsignedInt8), []byte{2, 3}, Color{2, 0, 0, 1}, 0},
		{format(A, UnsignedInt8), []byte{2}, Color{0, 0, 0, 2}, 0},
		{format(RG, SignedInt8), []byte{0x80, 3}, Color{-128, 3, 0, 1}, 1},
		{format(RGx, UnsignedInt8), []byte{2, 3, 4}, Color{2, 3, 0, 1}, 0},
		{format(RA, SignedInt16), []byte{0xfe, 0xff, 0, 1}, Color{-2, 0, 0, 256}, 0},
		{format(RGBA, UnsignedInt8), []byte{2, 3, 4, 5}, Color{2, 3, 4, 5}, 0},
		{format(BGRA, UnsignedInt8), []byte{2, 3, 4, 5}, Color{4, 3, 2, 5}, 0},
		{format(ARGB, UnsignedInt8), []byte{2, 3, 4, 5}, Color{3, 4, 5, 2}, 0},
		{format(ABGR, UnsignedInt8), []byte{2, 3, 4, 5}, Color{5, 4, 3, 2}, 0},
		{format(R, UnsignedInt32), []byte{255, 255, 255, 255}, Color{math.MaxUint32, 0, 0, 1}, 1},
		{format(Intensity, UnormInt8), []byte{51}, Color{0.2, 0.2, 0.2, 0.2}, 0},
		{format(Luminance, HalfFloat), []byte{0, 0xc0}, Color{-2, -2, -2, 1}, 1},
		{format(Depth, Float), []byte{0, 0, 0, 0x3f}, Color{0.5, 0, 0, 1}, 1},
		{format(RG, SnormInt8), []byte{0x80, 0x81}, Color{-1, -1, 0, 1}, 1},
		{format(RGB, UnormShort565), []byte{0x20, 0xf8}, Color{1, 1.0 / 63, 0, 1}, 1},
		{format(RGBx, UnormShort555), []byte{0x1f, 0x84}, Color{1.0 / 31, 0, 1, 1}, 0},
		{format(RGB, UnormInt101010), []byte{0, 4, 0xf0, 0xff}, Color{1, 1.0 / 1023, 0, 1}, 1},
		{format(RGBA, UnormInt1010102), []byte{6, 0, 0xc0, 0xff}, Color{1, 0, 1.0 / 1023, 2.0 / 3}, 0},
		{format(ABGR, UnormInt2101010), []byte{0xff, 7, 0, 0x40}, Color{1, 1.0 / 1023, 0, 1.0 / 3}, 0},
		{format(R, UnsignedInt12X4), []byte{0x3f, 0}, Color{3, 0, 0, 1}, 1},
		{format(SBGRA, UnormInt8), []byte{255, 0, 10, 51}, Color{10.0 / 255 / 12.92, 0, 1, 0.2}, 0},
	} {
		r := oneTexel(t, c.format, c.raw, Sampler{Filter: Nearest, Address: Clamp}, FullProfile())
		for i, got := range c.format.Decode(c.raw) {
			if math.Abs(got-c.want[i]) > 1e-15 {
				t.Errorf("%v: component %d of % x is %v, want %v", c.format, i, c.raw, got, c.want[i])
			}
		}
		if !r.Accepts(Coord{-1}, Color{3: c.border}) || r.Accepts(Coord{-1}, Color{3: 1 - c.border}) {
			t.Errorf("%v: the border's alpha is not just %v", c.format, c.border)
		}
	}
}

func TestReadConversionIsTight(t *testing.T) {
	ulps := func(x float32, n int) float64 {
		return float64(math.Float32frombits(uint32(int(math.Float32bits(x)) + n)))
	}
	half := Precision{Result: numeric.Binary16, ReadULPs: 1.5, SubtexelBits: 8}
	for _, c := range []struct {
		format    Format
		raw       []byte
		precision Precision
		good, bad []float64
	}{
		{
			format(R, UnormInt8), []byte{100}, FullProfile(),
			[]float64{ulps(100.0/255, 1), ulps(100.0/255, -1)}, []float64{100.0 / 256, ulps(100.0/255, 3)},
		},
		{format(R, UnormInt8), []byte{255}, FullProfile(), []float64{1}, []float64{ulps(1, -1)}},
		{format(R, UnormInt8), []byte{51}, half, []float64{0.199951171875}, []float64{0.20068359375}},
		{format(R, SnormInt8), []byte{0x80}, FullProfile(), []float64{-1}, []float64{-128.0 / 127}},
		{format(R, Float), []byte{2, 0, 0, 0}, FullProfile(), []float64{0x1p-148, 0}, []float64{0x1p-149}},
		{format(R, Float), []byte{0, 0, 0xc0, 0x7f}, FullProfile(), []float64{math.NaN()}, []float64{0, math.Inf(1)}},
		{format(R, HalfFloat), []byte{1, 0}, FullProfile(), []float64{0x1p-24}, []float64{0}},
		{format(R, UnsignedInt32), []byte{1, 0, 0, 1}, FullProfile(), []float64{1<<24 + 1}, []float64{1 << 24}},
		{
			format(SRGB, UnormInt8), []byte{128, 0, 0}, FullProfile(),
			[]float64{0.2141, 0.2176}, []float64{0.2139, 0.2178, 128.0 / 255},
		},
	} {
		r := oneTexel(t, c.format, c.raw, fetch, c.precision)
		for i, x := range slices.Concat(c.good, c.bad) {
			if got := accepts(t, r, Coord{}, Color{x, 0, 0, 1}); got != (i < len(c.good)) {
				t.Errorf("%v: reading % x as %v: accepted is %v", c.format, c.raw, x, got)
			}
		}
	}
}

func TestWriteConversionIsTight(t *testing.T) {
	for _, c := range []struct {
		typ       Type
		x         float64
		good, bad []uint32
	}{
		{UnormInt8, 100.45 / 255, []uint32{100, 101}, []uint32{99, 102}},
		{UnormInt8, 100.65 / 255, []uint32{101}, []uint32{100}},
		{UnormInt8, math.NaN(), []uint32{0}, []uint32{255}},
		{UnormInt16, math.Inf(1), []uint32{0xffff}, []uint32{0, 0xfffe}},
		{SnormInt8, -1, []uint32{0x81}, []uint32{0x80}},
		{SnormInt8, -2, []uint32{0x80, 0x81}, []uint32{0x82, 2}},
		{SignedInt8, 200, []uint32{127}, []uint32{200}},
		{UnsignedInt16, 1 << 31, []uint32{0xffff}, []uint32{0}},
		{UnsignedInt10X6, 2000, []uint32{0xffc0, 0xffff}, []uint32{0xffbf}},
		{HalfFloat, 1 + 0x3p-12, []uint32{0x3c00, 0x3c01}, []uint32{0x3c02}},
		{HalfFloat, 1 + 0x1p-11, []uint32{0x3c00}, []uint32{0x3c01}},
		{HalfFloat, 1e6, []uint32{0x7bff, 0x7c00}, []uint32{0x7e00}},
		{HalfFloat, math.Inf(1), []uint32{0x7c00}, []uint32{0x7bff}},
		{HalfFloat, math.NaN(), []uint32{0x7e00, 0xfc01}, []uint32{0x7c00}},
		{HalfFloat, 0x1p-22, []uint32{4, 0}, []uint32{2}},
		{Float, 0x1p-148, []uint32{2, 0}, []uint32{1}},
	} {
		for i, word := range slices.Concat(c.good, c.bad) {
			raw := binary.LittleEndian.AppendUint32(nil, word)
			if got := format(R, c.typ).AcceptsWrite(Color{c.x}, raw); got != (i < len(c.good)) {
				t.Errorf("%v: writing %v as %#x: accepted is %v", c.typ, c.x, word, got)
			}
		}
	}
}

// word reads one word of a texel as Write describes it.
func word(typ Type, raw []byte) float64 {
	plain := map[int]Type{1: UnsignedInt8, 2: UnsignedInt16, 4: UnsignedInt32}
	if typ.Class() == Snorm {
		plain = map[int]Type{1: SignedInt8, 2: SignedInt16}
	}
	if typ.Class() != Floating && typ.Class() != Signed {
		typ = plain[typ.WordSize()]
	}
	return format(R, typ).Decode(raw)[0]
}

func TestWriteListsWhatAcceptsWriteAccepts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := rapid.SampledFrom(Formats()).Draw(t, "format")
		var color Color
		for i := range color {
			color[i] = float64(rapid.Float32Range(-2, 2).Draw(t, "component"))
			if f.Type.Class().Integer() {
				color[i] = math.Round(color[i] * 200)
			}
		}
		raw := make([]byte, f.Size())
		if f.Encode(raw, color); !f.AcceptsWrite(color, raw) {
			t.Fatalf("the preferred conversion % x is refused", raw)
		}
		for bit := range 8 * len(raw) {
			raw[bit/8] ^= 1 << (bit % 8)
			listed := slices.ContainsFunc(f.Write(color), func(words []numeric.Interval) bool {
				for i, w := range words {
					if !w.Contains(word(f.Type, raw[i*f.Type.WordSize():])) {
						return false
					}
				}
				return true
			})
			if listed != f.AcceptsWrite(color, raw) {
				t.Fatalf("% x: listed is %v, unlike accepted", raw, listed)
			}
			raw[bit/8] ^= 1 << (bit % 8)
		}
	})
}

func TestBitsAndPadding(t *testing.T) {
	for _, c := range []struct {
		format  Format
		bits    [4]int
		padding []byte
	}{
		{format(RGB, UnormShort555), [4]int{5, 5, 5, 0}, []byte{0, 0x80}},
		{format(Rx, SignedInt8), [4]int{8}, []byte{0, 0xff}},
		{format(R, UnormInt12X4), [4]int{12}, []byte{0x0f, 0}},
		{format(Luminance, HalfFloat), [4]int{16, 16, 16, 0}, []byte{0, 0}},
	} {
		if bits, padding := c.format.Bits(), c.format.Padding(); bits != c.bits || !slices.Equal(padding, c.padding) {
			t.Errorf("%v: bits %v and padding % x", c.format, bits, padding)
		}
	}
}

func TestNearWriteAllowsOneMoreCode(t *testing.T) {
	for code, want := range map[byte]bool{99: false, 100: true, 101: true, 102: true, 103: false} {
		if got := format(R, UnormInt8).NearWrite(Color{100.9 / 255}, []byte{code}); got != want {
			t.Errorf("code %d for 100.9: got %v, want %v", code, got, want)
		}
	}
	if format(R, UnsignedInt8).NearWrite(Color{100}, []byte{101}) {
		t.Error("an integer may be one off")
	}
}
