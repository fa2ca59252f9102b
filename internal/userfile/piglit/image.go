package piglit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"clconform/harness/cl"
	"clconform/reference/texel"
)

// This file parses the properties of an image and of a sampler.

const (
	imageType, channelOrder, channelType           = "image_type", "image_channel_order", "image_channel_data_type"
	imageWidth, imageHeight, imageDepth, arraySize = "image_width", "image_height", "image_depth", "image_array_size"
)

// extentKeys has the keys that give the extent of each shape.
var extentKeys = map[texel.Shape][]string{
	texel.Image1D:  {imageWidth},
	texel.Buffer1D: {imageWidth},
	texel.Array1D:  {imageWidth, arraySize},
	texel.Image2D:  {imageWidth, imageHeight},
	texel.Array2D:  {imageWidth, imageHeight, arraySize},
	texel.Image3D:  {imageWidth, imageHeight, imageDepth},
}

func (a *Argument) parseImage(w *words) error {
	p, err := w.properties(imageType, channelOrder, channelType, imageWidth, imageHeight, imageDepth, arraySize)
	if err := cmp.Or(err, p.require(imageType, channelOrder, channelType)); err != nil {
		return err
	}
	formats := texel.Formats()
	i := slices.IndexFunc(formats, func(f texel.Format) bool {
		return f.Order.String() == p[channelOrder] && f.Type.String() == p[channelType]
	})
	if i < 0 {
		return fmt.Errorf("%s is not an image format", quoted(p[channelOrder]+" "+p[channelType]))
	}
	a.Format = formats[i]
	// A file can hold texels of a size that no type has.
	if size := a.Format.Size(); size != a.Size() && (a.Fill != FromFile || size%a.Size() != 0) {
		return fmt.Errorf("a texel of %v has %d bytes, and the argument's type has %d", a.Format, size, a.Size())
	}
	if err := a.parseExtent(p); err != nil {
		return err
	}
	a.Length = a.Format.Size() / a.Size()
	for _, side := range a.Extent {
		a.Length = min(a.Length*side, MaxTestBytes+1)
	}
	return nil
}

func (a *Argument) parseExtent(p properties) (err error) {
	for shape := range extentKeys {
		if shape.String() == p[imageType] {
			a.Shape = shape
		}
	}
	keys := extentKeys[a.Shape]
	if keys == nil {
		return fmt.Errorf("an %s is 1d, 1d_buffer, 1d_array, 2d, 2d_array or 3d, not %s",
			imageType, quoted(p[imageType]))
	}
	for _, key := range []string{imageHeight, imageDepth, arraySize} {
		if p[key] != "" && !slices.Contains(keys, key) {
			return fmt.Errorf("an image of type %v has no %s", a.Shape, key)
		}
	}
	a.Extent, err = [3]int{1, 1, 1}, p.require(keys...)
	for axis := 0; axis < len(keys) && err == nil; axis++ {
		a.Extent[axis], err = parseSize(p[keys[axis]])
	}
	return err
}

var (
	addressings = map[string]cl.Addressing{
		"none": cl.AddressNone, "clamp_to_edge": cl.AddressClampToEdge, "clamp": cl.AddressClamp,
		"repeat": cl.AddressRepeat, "mirrored_repeat": cl.AddressMirroredRepeat,
	}
	filters = map[string]cl.Filter{"nearest": cl.FilterNearest, "linear": cl.FilterLinear}
)

const coords, addressing, filter = "normalized_coords", "addressing_mode", "filter_mode"

func (a *Argument) parseSampler(w *words) error {
	p, err := w.properties(coords, addressing, filter)
	if err := cmp.Or(err, p.require(coords, addressing, filter)); err != nil {
		return err
	}
	a.Addressing, a.Filter = addressings[p[addressing]], filters[p[filter]]
	if a.Addressing == 0 || a.Filter == 0 {
		return fmt.Errorf("%s is not an addressing mode and a filter", quoted(p[addressing]+" "+p[filter]))
	}
	a.Normalized, err = parseBool(p[coords])
	if err == nil && !a.Normalized && strings.HasSuffix(p[addressing], "repeat") {
		err = errors.New("only normalized coordinates can repeat")
	}
	return err
}
