package images

import (
	"bytes"
	"image/color"
	"image/png"
	"testing"

	"clconform/reference/texel"
)

func TestPicturesMarkTheWrongTexel(t *testing.T) {
	want := texel.NewImage(texel.Format{Order: texel.R, Type: texel.UnormInt8}, texel.Image2D, [3]int{4, 2})
	seen := want
	seen.Data = []byte{0, 0, 0, 0, 0, 0, 9, 0}
	file := drawTexels(want, viewOf(seen)).render(func(d dot) color.Color {
		if d.wrong {
			return color.White
		}
		return color.Black
	})
	decoded, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	for i := range want.Len() {
		at := want.Position(i)
		if red, _, _, _ := decoded.At(128*at[0]+64, 128*at[1]+64).RGBA(); (red != 0) != (seen.Data[i] != 0) {
			t.Errorf("texel %v is painted %d", at, red)
		}
	}
}
