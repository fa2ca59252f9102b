package piglit

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"clconform/harness"
	"clconform/reference/numeric"
)

// This file parses the numbers of a piglit test, which are written as in C.

func parseBool(word string) (bool, error) {
	value, err := strconv.ParseBool(strings.ToLower(word))
	if err != nil {
		return false, fmt.Errorf("%s is not true or false", quoted(word))
	}
	return value, nil
}

// The constants of C, in lower case and with a sign.
var (
	integerConstant = regexp.MustCompile(`^([+-]?)(0x[0-9a-f]+|\d+)(?:ul{0,2}|l{1,2}u?)?$`)
	floatConstant   = regexp.MustCompile(
		`^([+-]?(?:(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|0x[0-9a-f.]+p[+-]?\d+))([fhl]?)$`)
	// plainHexadecimal is a hexadecimal number that strtod accepts. It has no exponent, so a final f is a digit.
	plainHexadecimal = regexp.MustCompile(`^[+-]?0x[0-9a-f.]+$`)
	notFinite        = regexp.MustCompile(`^[+-]?(nan|inf|infinity)$`)
)

func parseInteger(word string) (magnitude uint64, negative bool, err error) {
	if parts := integerConstant.FindStringSubmatch(strings.ToLower(word)); parts != nil {
		if magnitude, err := strconv.ParseUint(parts[2], 0, 64); err == nil {
			return magnitude, parts[1] == "-" && magnitude != 0, nil
		}
	}
	return 0, false, fmt.Errorf("%s is not an integer of up to 64 bits", quoted(word))
}

func parseCount(word string, most int) (int, error) {
	n, negative, err := parseInteger(word)
	if err != nil || negative || n > uint64(most) {
		return 0, fmt.Errorf("%s is not a number from 0 to %d", quoted(word), most)
	}
	return int(n), nil
}

// parseFloat rounds a number with a suffix to that type, as C does. finite reports whether it is written as a finite
// one.
func parseFloat(word string) (x float64, finite bool, err error) {
	if special := notFinite.FindStringSubmatch(word); special != nil {
		x = math.Inf(1)
		if special[1] == "nan" {
			x = math.NaN()
		}
		if word[0] == '-' {
			x = math.Copysign(x, -1)
		}
		return x, false, nil
	}
	text := word
	if plainHexadecimal.MatchString(word) {
		text += "p0"
	}
	parts := floatConstant.FindStringSubmatch(text)
	if parts == nil {
		return 0, false, fmt.Errorf("%s is not a number", quoted(word))
	}
	bits := 64
	if parts[2] == "f" {
		bits = 32
	}
	if x, err = strconv.ParseFloat(parts[1], bits); err != nil && !math.IsInf(x, 0) {
		return 0, false, fmt.Errorf("%s is not a number", quoted(word))
	}
	if parts[2] == "h" {
		x = numeric.Binary16.Round(x, numeric.NearestEven)
	}
	return x, true, nil
}

// parseValue returns a value's bits, converted as in C if it is out of its type's range. A signed type also takes the
// unsigned numbers of its width, as bit patterns.
func parseValue(s harness.Scalar, word string) (bits uint64, inRange bool, err error) {
	if _, isFloat := floatFormats[s]; isFloat {
		x, finite, err := parseFloat(word)
		bits = floatBits(s, x)
		return bits, !finite || !math.IsInf(s.Value(bits), 0), err
	}
	n, negative, err := parseInteger(word)
	mask := uint64(math.MaxUint64) >> (64 - 8*s.Size())
	if negative {
		isSigned := s.Value(mask) < 0
		return -n & mask, isSigned && n <= mask/2+1, err
	}
	return n & mask, n <= mask, err
}
