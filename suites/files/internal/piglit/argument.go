package piglit

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/text/plain"
	"clconform/reference/texel"
)

// This file parses the arg_in and arg_out lines of a piglit test, such as "0 buffer int[4] 1 2 3 4".

// Kind is the kind of an argument.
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

	Type
	Length    int // in elements of its type
	Fill      Fill
	Values    []uint64 // their bits
	AreBits   bool     // each value is 0 or a hexadecimal integer, so it is a bit pattern for any type
	Tolerance Tolerance

	Width, Height int
	Format        texel.Format

	Normalized bool
	Addressing cl.Addressing
	Filter     cl.Filter

	written    []string // the values as text, until their test has been checked
	outOfRange error    // the error for the first value that its type cannot hold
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
		if values[key] != "" {
			return nil, fmt.Errorf("%s is given twice", key)
		}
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
	const maxArguments = 1 << 12
	w := words(strings.Fields(strings.ToLower(text)))
	if a.Index, err = parseCount(w.next(), maxArguments); err != nil {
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

// Type is a scalar or a vector type.
type Type struct {
	Scalar      harness.Scalar
	VectorWidth int
}

var typeName = regexp.MustCompile(`^([a-z]+)(2|3|4|8|16)?$`)

// ParseType reads a name such as float4.
func ParseType(name string) (t Type, ok bool) {
	parts := typeName.FindStringSubmatch(name)
	for s := harness.Uint8; parts != nil && s <= harness.Double; s++ {
		if s.String() == parts[1] {
			width, _ := strconv.Atoi(parts[2]) // 0 for a scalar
			return Type{s, max(width, 1)}, true
		}
	}
	return Type{}, false
}

// Name is the type's name in OpenCL C.
func (t Type) Name() string {
	if t.VectorWidth == 1 {
		return t.Scalar.String()
	}
	return fmt.Sprint(t.Scalar, t.VectorWidth)
}

// IsFloat reports whether it is a floating-point type.
func (t Type) IsFloat() bool {
	_, isFloat := floatFormats[t.Scalar]
	return isFloat
}

// stride is the number of scalars that one vector occupies.
func (t Type) stride() int {
	if t.VectorWidth == 3 {
		return 4
	}
	return t.VectorWidth
}

// Size is the type's size in bytes.
func (t Type) Size() int { return t.stride() * t.Scalar.Size() }

var argumentType = regexp.MustCompile(`^(\w+)(?:\[(\d+)\])?$`)

func (a *Argument) parseType(word string) (err error) {
	parts, known := argumentType.FindStringSubmatch(word), false
	if parts != nil {
		a.Type, known = ParseType(parts[1])
	}
	if !known || (a.Kind == Buffer) != (parts[2] != "") {
		return fmt.Errorf("%s is not a type such as float4, or for a buffer float4[16]", quoted(word))
	}
	a.Length = 1
	if a.Kind == Buffer {
		a.Length, err = parseSize(parts[2])
	}
	return err
}

func parseSize(word string) (int, error) {
	n, err := parseCount(word, maxTestBytes)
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
	count := len(a.Values)
	fits := count == a.Components() || repeats && 0 < count && count < a.Components()
	if err == nil && a.Fill == Listed && !fits {
		return fmt.Errorf("the argument holds %s, and the line has %d", plain.Count(a.Components(), "value"), count)
	}
	return err
}

func (a *Argument) parseValues(w *words) error {
	a.AreBits = true
	for len(*w) > 0 && (*w)[0] != "tolerance" && !strings.HasPrefix((*w)[0], "image_") {
		word := w.next()
		bits, inRange, err := parseValue(a.Scalar, word)
		if err != nil {
			return err
		}
		if !inRange && a.outOfRange == nil {
			a.outOfRange = fmt.Errorf("%s is out of the range of %v", quoted(word), a.Scalar)
		}
		a.Values, a.written = append(a.Values, bits), append(a.written, word)
		a.AreBits = a.AreBits && (bits == 0 || !a.IsFloat() && strings.HasPrefix(word, "0x"))
	}
	return nil
}

func (a *Argument) parseImage(w *words) error {
	const kind, width, height = "image_type", "image_width", "image_height"
	const order, dataType = "image_channel_order", "image_channel_data_type"
	p, err := w.properties(kind, width, height, order, dataType)
	if err != nil {
		return err
	}
	if p[kind] != "2d" {
		return fmt.Errorf("the format has only images of type 2d, not %s", quoted(p[kind]))
	}
	formats := texel.Formats()
	i := slices.IndexFunc(formats, func(f texel.Format) bool {
		return f.Order.String() == p[order] && f.Type.String() == p[dataType]
	})
	if i < 0 {
		return fmt.Errorf("%s is not an image format", quoted(p[order]+" "+p[dataType]))
	}
	a.Format = formats[i]
	if a.Format.Size() != a.Bytes() {
		return fmt.Errorf("a texel of %v has %d bytes, and the argument's type has %d",
			a.Format, a.Format.Size(), a.Bytes())
	}
	if a.Width, err = parseSize(p[width]); err != nil {
		return err
	}
	a.Height, err = parseSize(p[height])
	a.Length = min(a.Width*a.Height, maxTestBytes+1)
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
