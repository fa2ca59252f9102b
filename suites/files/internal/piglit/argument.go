package piglit

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/text/plain"
	"clconform/reference/texel"
)

// Kind is that of an argument.
type Kind int

// The kinds.
const (
	Value Kind = iota
	Buffer
	Image
	Sampler
)

// Fill says where an argument's content comes from.
type Fill int

// The fills.
const (
	Listed Fill = iota // the values, repeated to its end
	Random
	Null
)

// Argument is an arg_in or an arg_out.
type Argument struct {
	Index, Line int
	Kind        Kind

	Scalar        harness.Scalar
	Lanes, Length int // of a vector, and how many vectors there are
	Fill          Fill
	Values        []uint64 // their bits
	Tolerance     Tolerance

	Width, Height int
	Format        texel.Format

	Normalized bool
	Addressing cl.Addressing
	Filter     cl.Filter
}

// words is what is left of an argument's line, in lower case.
type words []string

func (w *words) next() (word string) {
	if len(*w) > 0 {
		word, *w = (*w)[0], (*w)[1:]
	}
	return word
}

func (w *words) skip(word string) bool {
	found := len(*w) > 0 && (*w)[0] == word
	if found {
		w.next()
	}
	return found
}

// properties takes all the keys, each with its value, in any order.
func (w *words) properties(keys ...string) (map[string]string, error) {
	values := map[string]string{}
	for len(*w) > 0 && slices.Contains(keys, (*w)[0]) {
		key := w.next()
		values[key] = w.next()
	}
	for _, key := range keys {
		if values[key] == "" {
			return nil, fmt.Errorf("%s and its value are missing", key)
		}
	}
	return values, nil
}

func parseArgument(text string, isOut bool) (a Argument, err error) {
	const mostArguments = 1 << 12
	w := words(strings.Fields(strings.ToLower(text)))
	if a.Index, err = parseCount(w.next(), mostArguments); err != nil {
		return a, fmt.Errorf("an argument begins with its index: %w", err)
	}
	if w.skip("sampler") {
		err = a.parseSampler(&w)
	} else {
		err = a.parseData(&w)
	}
	if err == nil && isOut && w.skip("tolerance") {
		a.Tolerance, err = parseTolerance(a.Scalar, w.next(), w.skip("ulp"))
	}
	switch {
	case err != nil:
		return a, err
	case len(w) > 0:
		return a, fmt.Errorf("%s does not belong here", quoted(w[0]))
	case isOut && (a.Fill != Listed || a.Kind != Buffer && a.Kind != Image):
		return a, errors.New("an arg_out is a buffer or an image, with the values that it must hold")
	}
	return a, nil
}

var typeName = regexp.MustCompile(`^([a-z]+)(2|3|4|8|16)?(?:\[(\d+)\])?$`)

func (a *Argument) parseType(word string) (err error) {
	parts := typeName.FindStringSubmatch(word)
	for a.Scalar = harness.Uint8; parts != nil && a.Scalar <= harness.Double && a.Scalar.String() != parts[1]; {
		a.Scalar++
	}
	if parts == nil || a.Scalar > harness.Double || (a.Kind == Buffer) != (parts[3] != "") {
		return fmt.Errorf("%s is not a type such as float4, or for a buffer float4[16]", quoted(word))
	}
	a.Lanes, a.Length = 1, 1
	if parts[2] != "" {
		a.Lanes, _ = parseCount(parts[2], 16) // the pattern has seen to that
	}
	if a.Kind == Buffer {
		a.Length, err = parseSide(parts[3])
	}
	return err
}

func parseSide(word string) (int, error) {
	n, err := parseCount(word, mostTestBytes)
	if err == nil && n == 0 {
		err = errors.New("a size cannot be 0")
	}
	return n, err
}

func (a *Argument) parseData(w *words) (err error) {
	if w.skip("buffer") {
		a.Kind = Buffer
	} else if w.skip("image") {
		a.Kind = Image
	}
	if err := a.parseType(w.next()); err != nil {
		return err
	}
	repeats := false
	switch {
	case a.Kind != Image && w.skip("null"):
		a.Fill = Null
	case w.skip("random"):
		a.Fill = Random
	default:
		repeats = w.skip("repeat")
		err = a.parseValues(w)
	}
	if err == nil && a.Kind == Image {
		err = a.parseImage(w)
	}
	if count := len(a.Values); err == nil && a.Fill == Listed && count != a.Components() && (!repeats || count == 0) {
		return fmt.Errorf("the argument holds %s, and the line has %d", plain.Count(a.Components(), "value"), count)
	}
	return err
}

func (a *Argument) parseValues(w *words) error {
	for len(*w) > 0 && (*w)[0] != "tolerance" && !strings.HasPrefix((*w)[0], "image_") {
		bits, err := parseValue(a.Scalar, w.next())
		if err != nil {
			return err
		}
		a.Values = append(a.Values, bits)
	}
	return nil
}

func (a *Argument) parseImage(w *words) error {
	const kind, width, height, order, dataType = "image_type", "image_width", "image_height", "image_channel_order", "image_channel_data_type"
	p, err := w.properties(kind, width, height, order, dataType)
	if err != nil {
		return err
	}
	if p[kind] != "2d" {
		return fmt.Errorf("the format has only images of type 2d, not %s", quoted(p[kind]))
	}
	formats := texel.Formats()
	i := slices.IndexFunc(formats, func(f texel.Format) bool { return f.Order.String() == p[order] && f.Type.String() == p[dataType] })
	if i < 0 {
		return fmt.Errorf("%s is not an image format", quoted(p[order]+" "+p[dataType]))
	}
	if a.Format = formats[i]; a.Format.Size() != a.Bytes() {
		return fmt.Errorf("a texel of %v has %d bytes, and the argument's type has %d", a.Format, a.Format.Size(), a.Bytes())
	}
	if a.Width, err = parseSide(p[width]); err != nil {
		return err
	}
	a.Height, err = parseSide(p[height])
	a.Length = min(a.Width*a.Height, mostTestBytes+1)
	return err
}

var (
	addressings = map[string]cl.Addressing{
		"none": cl.AddressNone, "clamp_to_edge": cl.AddressClampToEdge, "clamp": cl.AddressClamp,
		"repeat": cl.AddressRepeat, "mirrored_repeat": cl.AddressMirroredRepeat,
	}
	filters = map[string]cl.Filter{"nearest": cl.FilterNearest, "linear": cl.FilterLinear}
)

func (a *Argument) parseSampler(w *words) error {
	const coords, addressing, filter = "normalized_coords", "addressing_mode", "filter_mode"
	p, err := w.properties(coords, addressing, filter)
	if err != nil {
		return err
	}
	a.Kind, a.Addressing, a.Filter = Sampler, addressings[p[addressing]], filters[p[filter]]
	if a.Addressing == 0 || a.Filter == 0 {
		return fmt.Errorf("%s is not an addressing mode and a filter", quoted(p[addressing]+" "+p[filter]))
	}
	a.Normalized, err = parseBool(p[coords])
	if err == nil && !a.Normalized && strings.HasSuffix(p[addressing], "repeat") {
		err = errors.New("only normalized coordinates can repeat")
	}
	return err
}
