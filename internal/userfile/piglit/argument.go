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
	"clconform/internal/text/lines"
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
	Local // local memory
	SVM
	Alias // the memory of another line, or a part of it
)

// kinds has the word with which a line gives a kind. A value needs none, unless it is a struct.
var kinds = map[string]Kind{
	"struct": Value, "buffer": Buffer, "image": Image, "sampler": Sampler, "local": Local, "svm": SVM, "alias": Alias,
}

// Fill says where an argument's content comes from.
type Fill int

// The fills.
const (
	Listed Fill = iota // the values, repeated to its end
	Random
	Null
	FromFile
)

// NoParameter is the Index of memory that a kernel reaches only through an alias or a pointer.
const NoParameter = -1

// Argument is an arg_in or an arg_out.
type Argument struct {
	Name        string // the index in decimal, or else the name that the line gives
	Index, Line int
	Kind        Kind

	Type
	Length    int // in elements of its type
	Fill      Fill
	Values    []uint64 // their bits
	AreBits   bool     // each value is 0 or a hexadecimal integer, so it is a bit pattern for any type
	File      string
	Data      []byte // the content of File, after [Test.Load]
	Tolerance Tolerance
	Trust     Trust

	Shape  texel.Shape
	Extent [3]int // in texels, with an array's layers after its last axis
	Format texel.Format

	Normalized bool
	Addressing cl.Addressing
	Filter     cl.Filter

	// Address is where SVM lay when its content was saved, or 0. Pointers to it are moved to where it lies now.
	Address uint64
	Part    Part // of an alias

	written    []string // the values as text, until their test has been checked
	outOfRange error    // the error for the first value that its type cannot hold
}

// IsMemory reports whether the line creates memory that a kernel can change and the host can read.
func (a Argument) IsMemory() bool {
	return a.Fill != Null && (a.Kind == Buffer || a.Kind == Image || a.Kind == SVM)
}

// words is what is left of an argument's line.
type words []string

// argumentWord is a word, or a text in double quotes. Any space of Unicode ends a word.
var argumentWord = regexp.MustCompile(`"[^"]*"|[^\s\v\x85\p{Z}]+`)

func (w *words) peek() string {
	if len(*w) == 0 {
		return ""
	}
	return strings.ToLower((*w)[0])
}

// next takes a word, in lower case.
func (w *words) next() string { return strings.ToLower(w.nextAsWritten()) }

func (w *words) nextAsWritten() (word string) {
	if len(*w) > 0 {
		word, *w = (*w)[0], (*w)[1:]
	}
	return word
}

func (w *words) skip(word string) bool {
	found := w.peek() == word
	if found {
		w.next()
	}
	return found
}

// count takes a key and its number, if the key comes next. Otherwise it returns 0.
func (w *words) count(key string, most int) (int, error) {
	if !w.skip(key) {
		return 0, nil
	}
	return parseCount(w.next(), most)
}

// properties takes any of the keys, each with its value, in any order.
func (w *words) properties(keys ...string) (properties, error) {
	values := properties{}
	for slices.Contains(keys, w.peek()) {
		key := w.next()
		if values[key] != "" {
			return nil, fmt.Errorf("%s is given twice", key)
		}
		values[key] = w.next()
	}
	return values, nil
}

type properties map[string]string

func (p properties) require(keys ...string) error {
	for _, key := range keys {
		if p[key] == "" {
			return fmt.Errorf("%s and its value are missing", key)
		}
	}
	return nil
}

func parseArgument(text string, isOut bool) (a Argument, err error) {
	w := words(argumentWord.FindAllString(text, -1))
	if a.Name, a.Index, err = parseName(w.next()); err != nil {
		return a, fmt.Errorf("an argument begins with its index: %w", err)
	}
	kind, hasKind := kinds[w.peek()]
	if hasKind {
		w.next()
	}
	switch a.Kind = kind; kind {
	case Sampler:
		err = a.parseSampler(&w)
	case Alias:
		a.Part, err = parsePart(&w)
	case Local:
		a.Fill, err = Null, a.parseType(w.next(), true)
	default:
		err = a.parseData(&w, hasKind && kind != Image)
	}
	if err == nil && isOut {
		err = a.parseAcceptance(&w)
	}
	switch {
	case err != nil:
		return a, err
	case len(w) > 0:
		return a, fmt.Errorf("%s does not belong here", quoted(w.peek()))
	case isOut && (a.Fill == Random || !a.IsMemory()):
		return a, errors.New("an arg_out is a buffer or an image, or SVM, with the values that it must hold")
	case a.Index == NoParameter && !a.IsMemory():
		return a, errors.New("only memory with a content can have a name in place of an index")
	}
	return a, nil
}

var memoryName = regexp.MustCompile(`^[a-z]\w*$`)

// parseName reads the index of a parameter, or a name for memory that is no argument itself.
func parseName(word string) (name string, index int, err error) {
	const maxArguments = 1 << 12
	_, isKind := kinds[word]
	if _, isType := ParseType(word); memoryName.MatchString(word) && !isKind && !isType {
		return word, NoParameter, nil
	}
	index, err = parseCount(word, maxArguments)
	return strconv.Itoa(index), index, err
}

// parseAcceptance reads the end of an arg_out, which says what other values are acceptable.
func (a *Argument) parseAcceptance(w *words) (err error) {
	switch {
	case w.skip("tolerance"):
		a.Tolerance, err = parseTolerance(a.Scalar, w.next(), w.skip("ulp"))
	case a.Fill == FromFile && w.skip("members"):
		a.Trust, err = parseTrust(w)
	}
	return err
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
	return fmt.Sprintf("%v%d", t.Scalar, t.VectorWidth)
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

func (a *Argument) parseType(word string, isArray bool) (err error) {
	parts, known := argumentType.FindStringSubmatch(word), false
	if parts != nil {
		a.Type, known = ParseType(parts[1])
	}
	if !known || isArray != (parts[2] != "") {
		return fmt.Errorf("%s is not a type such as float4, or for a buffer float4[16]", quoted(word))
	}
	a.Length = 1
	if isArray {
		a.Length, err = parseSize(parts[2])
	}
	return err
}

func parseSize(word string) (int, error) {
	n, err := parseCount(word, MaxTestBytes)
	if err == nil && n == 0 {
		err = errors.New("a size cannot be 0")
	}
	return n, err
}

func (a *Argument) parseData(w *words, isArray bool) (err error) {
	if err := a.parseType(w.next(), isArray); err != nil {
		return err
	}
	repeats := false
	switch {
	case a.Kind != Image && a.Kind != SVM && w.skip("null"):
		a.Fill = Null
	case w.skip("random"):
		a.Fill = Random
	case w.skip("file"):
		a.Fill, a.File = FromFile, lines.Unquote(w.nextAsWritten())
	default:
		repeats = w.skip("repeat")
		err = a.parseValues(w)
	}
	switch {
	case err != nil:
	case a.Kind == Image:
		err = a.parseImage(w)
	case a.Kind == SVM && w.skip("address"):
		a.Address, err = strconv.ParseUint(w.next(), 0, 64)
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
	for len(*w) > 0 && w.peek() != "tolerance" && w.peek() != "address" && !strings.HasPrefix(w.peek(), "image_") {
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
