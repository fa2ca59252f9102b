package texel

import (
	"math"
	"testing"
)

func TestAcceptsWriteBesideNaN(t *testing.T) {
	nan := math.NaN()
	for name, c := range map[string]struct {
		format Format
		color  Color
		raw    []byte
		want   bool
	}{
		"unorm":             {Format{RGBA, UnormInt8}, Color{nan, 0, 1, nan}, []byte{255, 0, 255, 7}, true},
		"snorm":             {Format{R, SnormInt8}, Color{nan}, []byte{0x80}, true},
		"a wrong neighbour": {Format{RGBA, UnormInt8}, Color{nan, 0, 1, 1}, []byte{0, 9, 255, 255}, false},
		"sRGB colour":       {Format{SRGBA, UnormInt8}, Color{nan, 0, 0, 0}, []byte{255, 0, 0, 0}, false},
		"sRGB alpha":        {Format{SRGBA, UnormInt8}, Color{0, 0, 0, nan}, []byte{0, 0, 0, 255}, true},
		"half":              {Format{R, HalfFloat}, Color{nan}, []byte{0, 0}, false},
	} {
		if c.format.AcceptsWriteBesideNaN(c.color, c.raw) != c.want {
			t.Errorf("%s: want %t", name, c.want)
		}
	}
}
