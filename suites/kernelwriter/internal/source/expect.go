package source

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/numeric"
)

// This file reads the results that a form states, and replaces each statement of one by code that stores the value.

// wordSize is the size in bytes of an element of the kernel's output.
const wordSize = 4

// An expectation is one EXPECT(expression, result) of a form.
type expectation struct {
	text   string // as the form has it
	word   int    // where a work-item stores the value, within its part of the output
	scalar harness.Scalar
	bits   []uint64 // of each component
}

func (e expectation) size() int { return len(e.bits) * e.scalar.Size() }

// deviceValues has the results that depend on the device or on the build.
var deviceValues = map[string]func(*cl.Device, language) int{
	"LANGUAGE_UP_TO_301": func(_ *cl.Device, l language) int { return int(min(l.version(), 301)) },
	"ADDRESS_BYTES":      func(d *cl.Device, _ language) int { return d.Int(cl.DeviceAddressBits) / 8 },
	"HAS_IMAGES":         func(d *cl.Device, _ language) int { return truth(d.Images) },
	"IS_EMBEDDED":        func(d *cl.Device, _ language) int { return truth(d.Embedded) },
	"IS_LITTLE_ENDIAN":   func(d *cl.Device, _ language) int { return truth(d.Int(cl.DeviceEndianLittle) != 0) },
	"VERSION_UP_TO_201":  func(d *cl.Device, _ language) int { return int(min(d.Version, 201)) },
}

func truth(b bool) int { return numeric.FromBool[int](b) }

// expectCall matches a whole statement on one line. The result is a list in braces, or else has no comma.
var expectCall = regexp.MustCompile(`(?m)\bEXPECT\((.+), (\{[^{}]+\}|[^,{}\n]+)\);( //.*)?$`)

// recordResults gives the text with a RECORD macro of program.cl in place of each EXPECT.
func (i instance) recordResults(d *cl.Device, text string) (recording string, expected []expectation, words int) {
	recording = expectCall.ReplaceAllStringFunc(text, func(call string) string {
		match := expectCall.FindStringSubmatch(call)
		e := harness.Must(i.parseResult(d, match[2]))
		e.text, e.word = strings.TrimSuffix(call, match[3]), words
		expected, words = append(expected, e), words+e.size()/wordSize
		if len(e.bits) > 1 {
			return fmt.Sprintf("RECORD_vector(%d, %d, (%s));", len(e.bits), e.word, match[1])
		}
		return fmt.Sprintf("RECORD_%v(%d, (%s));", e.scalar, e.word, match[1])
	})
	return recording, expected, words
}

var (
	// ofTypeT matches a value of the type T, whose components count up or are all equal.
	ofTypeT     = regexp.MustCompile(`^(VALUE|ALL)\((-?\d+)\)$`)
	realLiteral = regexp.MustCompile(`^-?(\d+\.\d+(e-?\d+)?|0x[\da-f.]+p[-+]?\d+)(f?)$`)
)

func (i instance) parseResult(d *cl.Device, result string) (expectation, error) {
	if value := deviceValues[result]; value != nil {
		return ints(value(d, i.language)), nil
	}
	if match := ofTypeT.FindStringSubmatch(result); match != nil {
		first, err := strconv.Atoi(match[2])
		components := make([]int, i.typ.Count)
		for c := range components {
			components[c] = first + c*truth(match[1] == "VALUE")
		}
		return ints(components...), err
	}
	if match := realLiteral.FindStringSubmatch(result); match != nil {
		if match[3] == "f" {
			x, err := strconv.ParseFloat(strings.TrimSuffix(result, "f"), 32)
			return expectation{scalar: harness.Float, bits: []uint64{uint64(math.Float32bits(float32(x)))}}, err
		}
		x, err := strconv.ParseFloat(result, 64)
		return expectation{scalar: harness.Double, bits: []uint64{math.Float64bits(x)}}, err
	}
	if digits, isLong := strings.CutSuffix(result, "UL"); isLong {
		n, err := strconv.ParseUint(digits, 0, 64)
		return expectation{scalar: harness.Uint64, bits: []uint64{n}}, err
	}
	if digits, isLong := strings.CutSuffix(result, "L"); isLong {
		n, err := strconv.ParseInt(digits, 0, 64)
		return expectation{scalar: harness.Int64, bits: []uint64{uint64(n)}}, err
	}
	return parseInts(strings.Trim(result, "{}"))
}

func parseInts(list string) (expectation, error) {
	var components []int
	for digits := range strings.SplitSeq(list, ", ") {
		n, err := strconv.ParseInt(digits, 0, 33) // an int or a uint
		if err != nil {
			return expectation{}, err
		}
		components = append(components, int(n))
	}
	return ints(components...), nil
}

func ints(components ...int) expectation {
	e := expectation{scalar: harness.Int32}
	for _, n := range components {
		e.bits = append(e.bits, uint64(uint32(n)))
	}
	return e
}

// printsLine matches a line that a form must print.
var printsLine = regexp.MustCompile(`(?m)// PRINTS (.*)$`)

func printedLines(text string) (lines []string) {
	for _, match := range printsLine.FindAllStringSubmatch(text, -1) {
		lines = append(lines, match[1])
	}
	return lines
}
