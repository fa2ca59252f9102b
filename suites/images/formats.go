package images

import (
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/texel"
)

// This file checks the lists that clGetSupportedImageFormats returns. A shape is an image type, such as 2D.

// queryRequired looks for each mandatory format in the device's list.
func queryRequired(t *harness.T, p params) {
	if p.access != readOnly {
		p = p.forWriting(t)
	}
	if p.access == readWrite && t.Device().Embedded {
		t.Skip("the full profile")
	}
	claimed := supportedFormats(t, p.shape, p.access)
	for _, format := range texel.Formats() {
		p.format = format
		if !p.valid() || !p.mandatory(t.Device()) {
			continue
		}
		if slices.Contains(claimed, format) {
			t.Right(1)
			continue
		}
		t.Check(harness.Check{
			Cause: "a required format is not offered",
			Where: fmt.Sprintf("the formats of %v %v images", p.access, p.shape),
			Got:   harness.Finding{Seen: fmt.Sprint(claimed), Acceptable: "a list with " + format.String()},
		})
	}
}

// mandatory reports whether the device must offer the format, by the tables of the minimum lists.
func (p params) mandatory(d *cl.Device) bool {
	f := p.format
	openCL2 := d.Version/100 == 2
	switch {
	case p.access == readWrite:
		return !d.Embedded && requiredReadWrite(f)
	case d.Embedded:
		return isRequiredFormat(f) && f.Order == texel.RGBA
	case f.Order == texel.Depth:
		return depthImages.Met(d)
	case openCL2 && f.Order == texel.SRGBA:
		return p.access == readOnly && p.shape != texel.Buffer1D
	case openCL2 && (f.Order == texel.R || f.Order == texel.RG || f.Order == texel.RGBA):
		return isBasicType(f.Type)
	}
	return isRequiredFormat(f)
}

// requiredReadWrite is the minimum list for images that one kernel both reads and writes.
func requiredReadWrite(f texel.Format) bool {
	if f.Order != texel.R && f.Order != texel.RGBA {
		return false
	}
	integerOrFloat := f.Type >= texel.SignedInt8 && f.Type <= texel.Float
	return f.Type == texel.UnormInt8 || integerOrFloat
}

// queryKnown warns of the formats that the device offers and no case tests: unknown ones, and those such as CL_RGx that
// the device stores without the ignored channel x. t.Advise makes the failed check a warning.
func queryKnown(t *harness.T, _ params) {
	var untested []string
	for _, shape := range allShapes {
		readable := supportedFormats(t, shape, readOnly)
		writable := supportedFormats(t, shape, writeOnly)
		for _, f := range slices.Concat(readable, writable) {
			p := params{shape: shape, format: f, access: readOnly}
			if !f.Valid() || slices.Contains(readable, f) && p.omitsChannelX(t) {
				untested = append(untested, f.String())
			} else {
				t.Right(1)
			}
		}
	}
	if len(untested) == 0 {
		return
	}
	slices.Sort(untested)
	t.Advise(func() {
		t.Check(harness.Check{
			Cause: "the device offers formats that the model does not know or that omit their channel x, " +
				"and they are not tested",
			Got: harness.Finding{
				Seen:       fmt.Sprintf("%q", slices.Compact(untested)),
				Acceptable: "the formats of the specification's tables",
			},
		})
	})
}
