//go:build clheaders

package headers

import (
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness/cl"
)

func TestConstants(t *testing.T) {
	for name, pair := range constants {
		if pair[0] != pair[1] {
			t.Errorf("cl.%s is %#x, and the headers say %#x", name, pair[0], pair[1])
		}
	}
}

func TestLayouts(t *testing.T) {
	g := NewWithT(t)
	desc := cl.ImageDesc{Kind: 1, Width: 2, Height: 3, Depth: 4, ArraySize: 5, RowPitch: 6, SlicePitch: 7, MipLevels: 8, Samples: 9}
	g.Expect(desc.Block().Bytes).To(Equal(imageDesc(desc)))
	format := cl.Format{Order: 1, Type: 2}
	g.Expect(format.Block().Bytes).To(Equal(imageFormat(format)))
}
