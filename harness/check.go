package harness

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"clconform/harness/cl"
)

// Range is what is acceptable for one value. If Mask is not 0, the value must match Bits under that mask. Otherwise it
// must lie between Lo and Hi.
type Range struct {
	Lo, Hi     float64
	NaN        bool // any NaN is acceptable too
	Bits, Mask uint64
	Following  uint64 // this many integers after Bits are acceptable too; see [Integers]
}

// Between accepts lo to hi, both included. It treats -0 and +0 as equal.
func Between(lo, hi float64) Range { return Range{Lo: lo, Hi: hi} }

// Bits accepts one bit pattern.
func Bits(bits uint64) Range { return Range{Bits: bits, Mask: math.MaxUint64} }

// Integers accepts least to most, both included. They are given as bits, because a float64 cannot hold every 64-bit
// integer.
func Integers(least, most uint64) Range {
	return Range{Bits: least, Mask: math.MaxUint64, Following: most - least}
}

func (r Range) holds(s Scalar, bits uint64) bool {
	switch {
	case r.Following != 0:
		return (bits-r.Bits)&s.Number().Mask() <= r.Following
	case r.Mask != 0:
		return (bits^r.Bits)&r.Mask&s.Number().Mask() == 0
	}
	v := s.Value(bits)
	inside := r.Lo <= v && v <= r.Hi
	if inside && s.isLong() { // it may have been rounded onto a bound
		exact := s.exact(bits)
		return big.NewFloat(r.Lo).Cmp(exact) <= 0 && exact.Cmp(big.NewFloat(r.Hi)) <= 0
	}
	return inside || r.NaN && math.IsNaN(v)
}

func (r Range) format(s Scalar) string {
	digits := 10
	if s == Double {
		digits = 17
	} else if s.isLong() {
		digits = 20
	}
	text := fmt.Sprintf("[%.*g, %.*g]", digits, r.Lo, digits, r.Hi)
	switch {
	case r.Following != 0:
		return fmt.Sprintf("[%s, %s]", s.decimal(r.Bits), s.decimal(r.Bits+r.Following))
	case r.Mask == math.MaxUint64:
		return s.format(r.Bits)
	case r.Mask != 0:
		return fmt.Sprintf("%s in the bits %#x", s.format(r.Bits), r.Mask)
	case r.NaN && !(r.Lo <= r.Hi):
		return "NaN"
	case r.Lo == r.Hi:
		text = fmt.Sprintf("%.*g", digits, r.Lo)
	}
	if r.NaN {
		text += " or NaN"
	}
	return text
}

// Check is one comparison, as data. The failure's message is made from it, and so is the reproducer, a C program that
// repeats the case's calls.
type Check struct {
	// Cause is a short phrase, such as "wrong border colour". Failures are grouped by it, so it holds no values.
	Cause string
	// Where gives the inputs that led to the value. It may run over several lines.
	Where string
	// Rule, if set, replaces the rule that the case cites.
	Rule Rule

	Got Evidence
	// Export, if set, gives a reproducer what it cannot learn from the recorded calls and from Got.
	Export *Export
}

// Evidence is what was seen, with what was acceptable: [Values], [Status], [Printed], [Breached] or [Finding].
type Evidence interface {
	// Holds tells whether what was seen is acceptable.
	Holds() bool
	// Describe gives what was seen and what was acceptable, for a message.
	Describe() (seen, acceptable string)
}

// Values is evidence in memory.
type Values struct {
	Scalar Scalar
	// Seen should be a part of the slice that the driver filled, not a copy. A reproducer finds the bytes by their
	// address.
	Seen []byte
	// Want lists alternatives, each with one Range for each value in Seen.
	Want [][]Range
}

func (v Values) bits(i int) uint64 { return cl.Uint(v.Seen[i*v.Scalar.Size():][:v.Scalar.Size()]) }

// Holds tells whether all the values fit one of the alternatives.
func (v Values) Holds() bool {
	return slices.ContainsFunc(v.Want, func(want []Range) bool {
		if len(want)*v.Scalar.Size() != len(v.Seen) {
			return false
		}
		for i, r := range want {
			if !r.holds(v.Scalar, v.bits(i)) {
				return false
			}
		}
		return true
	})
}

// Describe formats the seen and the acceptable values, as numbers with their bit patterns.
func (v Values) Describe() (seen, acceptable string) {
	list := func(n int, item func(int) string) string {
		items := make([]string, n)
		for i := range items {
			items[i] = item(i)
		}
		if n == 1 {
			return items[0]
		}
		return "{" + strings.Join(items, ", ") + "}"
	}
	var alternatives []string
	for _, want := range v.Want {
		alternatives = append(alternatives, list(len(want), func(i int) string { return want[i].format(v.Scalar) }))
	}
	seen = list(len(v.Seen)/v.Scalar.Size(), func(i int) string { return v.Scalar.format(v.bits(i)) })
	return v.Scalar.String() + " " + seen, strings.Join(slices.Compact(alternatives), " or ")
}

// Status is evidence in the status of the latest call.
type Status struct {
	Err *cl.Error // nil if the call succeeded
	// Want lists the acceptable codes. If it is empty, any error code is.
	Want []cl.Code
}

// Holds tells whether the code is acceptable. A call that fails must also return a NULL object, and one that succeeds
// must not.
func (s Status) Holds() bool {
	if s.Err == nil {
		return slices.Contains(s.Want, cl.Success)
	}
	return s.Err.Code < 0 && !s.Err.Stray && (len(s.Want) == 0 || slices.Contains(s.Want, s.Err.Code))
}

// Describe names the status code that was returned, and those that are acceptable.
func (s Status) Describe() (seen, acceptable string) {
	seen = cl.Success.String()
	if s.Err != nil {
		seen = s.Err.Error()
	}
	if len(s.Want) == 0 {
		return seen, "any error code"
	}
	names := make([]string, len(s.Want))
	for i, code := range s.Want {
		names[i] = code.String()
	}
	return seen, strings.Join(names, " or ")
}

// Printed is evidence in a kernel's output: one of the spellings in Want must be a whole line of it.
type Printed struct {
	Output string
	Want   []string
}

// Holds reports whether one of the strings in Want is a whole line of Output.
func (p Printed) Holds() bool {
	isPrinted := func(line string) bool { return strings.Contains("\n"+p.Output, "\n"+line+"\n") }
	return slices.ContainsFunc(p.Want, isPrinted)
}

// Describe quotes the text.
func (p Printed) Describe() (seen, acceptable string) {
	return strconv.Quote(p.Output), fmt.Sprintf("a line among %q", p.Want)
}

// Breached is a violation that package cl found in a call that returned CL_SUCCESS, such as a write outside the host's
// memory.
type Breached struct{ *cl.Breach }

// Holds always returns false, because a violation of the specification is never acceptable.
func (Breached) Holds() bool { return false }

// Describe gives the fields Seen and Acceptable.
func (b Breached) Describe() (seen, acceptable string) { return b.Seen, b.Acceptable }

// Finding is evidence that the test has already judged to be wrong, and that fits no other kind. A reproducer can only
// replay the calls that led to it, unless the check has an Export.
type Finding struct{ Seen, Acceptable string }

// Holds always returns false, because a Finding describes something that is wrong.
func (Finding) Holds() bool { return false }

// Describe returns the fields Seen and Acceptable.
func (f Finding) Describe() (seen, acceptable string) { return f.Seen, f.Acceptable }

// Export lets a reproducer repeat a check when the right answer depends on the driver's own choices, or when the work
// was done outside OpenCL. Set either Judge or Command.
type Export struct {
	// Judge is C source that defines
	//
	//	static int judge(const unsigned char *const *data, const size_t *size)
	//
	// It must print what it saw and what was acceptable, and return 1 for a fault or else 0. Its arguments are the
	// slices of Data. A slice that an OpenCL call used has the contents from the reproducer's own run. Any other slice
	// is saved as it is.
	Judge string
	Data  [][]byte

	// Command is a shell line that builds and runs Files, and exits with 1 on a fault. Files maps names to contents.
	Command string
	Files   map[string][]byte
}
