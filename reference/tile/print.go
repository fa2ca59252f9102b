package tile

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// This file parses the format of a Print statement, and computes the text that printf must print for it.

// Directive is a run of literal text and the conversion that follows it.
type Directive struct {
	Text      string // with "%%" already turned into "%"
	Flags     string // of "-+ #0"
	Width     int    // 0 if there is none
	Precision int    // -1 if there is none
	Verb      byte   // one of "diouxXfFeEgG", or 0 after the last conversion
}

var conversion = regexp.MustCompile(`^%([-+ #0]*)([1-9][0-9]{0,2})?(\.[0-9]{0,2})?([diouxXfFeEgG])`)

// ParseFormat splits the format of a Print. It is C's format without length modifiers, which follow from the operands:
// each conversion prints one row, its elements joined by commas. The last directive holds only text.
func ParseFormat(format string) ([]Directive, error) {
	if strings.Contains(format, "\x00") {
		return nil, errors.New("the format holds a NUL")
	}
	var list []Directive
	for d := (Directive{}); ; {
		text, rest, found := strings.Cut(format, "%")
		d.Text += text
		if !found {
			return append(list, d), nil
		}
		if strings.HasPrefix(rest, "%") {
			d.Text, format = d.Text+"%", rest[1:]
			continue
		}
		m := conversion.FindStringSubmatch("%" + rest)
		if m == nil {
			return nil, fmt.Errorf("no valid conversion at %q", "%"+rest)
		}
		d.Flags, d.Precision, d.Verb = m[1], -1, m[4][0]
		d.Width, _ = strconv.Atoi(m[2]) // an absent number is 0
		if m[3] != "" {
			d.Precision, _ = strconv.Atoi(m[3][1:])
		}
		list, d, format = append(list, d), Directive{}, rest[len(m[0])-1:]
	}
}

func (d Directive) flag(f string) bool { return strings.Contains(d.Flags, f) }

func (d Directive) accepts(t Type) bool {
	verbs := "ouxX"
	if t.IsFloat() {
		verbs = "fFeEgG"
	} else if t.IsSigned() {
		verbs = "di"
	}
	return strings.IndexByte(verbs, d.Verb) >= 0 && (!d.flag("#") || !t.IsSigned() && d.Verb != 'u')
}

func (p *Program) checkPrint(s *Stmt) error {
	list, err := ParseFormat(s.Text)
	if err != nil {
		return err
	}
	if len(list)-1 != len(s.Args) {
		return fmt.Errorf("the format has %d conversions", len(list)-1)
	}
	for i, a := range s.Args {
		if a.Height != 1 || !list[i].accepts(p.TypeOf(a)) {
			return fmt.Errorf("%%%s%c cannot print %s: a conversion takes one row of its own kind of number",
				list[i].Flags, list[i].Verb, p.describeView(a))
		}
	}
	return nil
}

func (m *machine) print(s *Stmt, item int) error {
	list, err := ParseFormat(s.Text)
	if err != nil {
		return err
	}
	var out strings.Builder
	for i, a := range s.Args {
		out.WriteString(list[i].Text)
		row, err := m.read(item, a, 0)
		if err != nil {
			return err
		}
		for c, v := range row {
			if c > 0 {
				out.WriteByte(',')
			}
			t := m.program.TypeOf(a)
			if t.IsFloat() && !identical(v.Float, t.Value(t.Bits(v.Value)).Float) {
				return fmt.Errorf("%w: printing %v", ErrOpen, v.Float)
			}
			out.WriteString(list[i].format(t, v.Value))
		}
	}
	m.printed = append(m.printed, out.String()+list[len(list)-1].Text)
	return nil
}

// format converts one element as OpenCL C's "printf Format String" prescribes.
func (d Directive) format(t Type, v Value) string {
	var prefix, digits string
	negative, zeros := t.IsSigned() && int64(v.Int) < 0, d.flag("0") && !d.flag("-")
	switch x := v.Float.Lo; {
	case !t.IsFloat():
		if negative {
			v.Int = -v.Int
		}
		prefix, digits = d.integer(v.Int)
		zeros = zeros && d.Precision < 0
	case v.Float.NaN:
		digits, zeros = "nan", false
	case math.IsInf(x, 0):
		digits, zeros, negative = "inf", false, x < 0
	default:
		digits, negative = d.float(math.Abs(x)), math.Signbit(x)
	}
	switch signed := t.IsSigned() || t.IsFloat(); {
	case negative:
		prefix = "-"
	case signed && d.flag("+"):
		prefix = "+"
	case signed && d.flag(" "):
		prefix = " "
	}
	if d.Verb < 'a' {
		prefix, digits = strings.ToUpper(prefix), strings.ToUpper(digits)
	}
	switch padding := max(0, d.Width-len(prefix)-len(digits)); {
	case zeros:
		return prefix + strings.Repeat("0", padding) + digits
	case d.flag("-"):
		return prefix + digits + strings.Repeat(" ", padding)
	default:
		return strings.Repeat(" ", padding) + prefix + digits
	}
}

func (d Directive) integer(magnitude uint64) (prefix, digits string) {
	base := 10
	switch d.Verb {
	case 'o':
		base = 8
	case 'x', 'X':
		base = 16
	}
	if magnitude != 0 || d.Precision != 0 {
		digits = strconv.FormatUint(magnitude, base)
	}
	digits = strings.Repeat("0", max(0, d.Precision-len(digits))) + digits
	if d.flag("#") && base == 8 && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	}
	if d.flag("#") && base == 16 && magnitude != 0 {
		prefix = "0x"
	}
	return prefix, digits
}

func (d Directive) float(x float64) string {
	verb, precision := d.Verb|0x20, d.Precision
	if precision < 0 {
		precision = 6
	}
	general := verb == 'g'
	if general {
		verb, precision = 'e', max(precision, 1)-1
		_, e, _ := strings.Cut(strconv.FormatFloat(x, 'e', precision, 64), "e")
		if exponent, _ := strconv.Atoi(e); -4 <= exponent && exponent <= precision {
			verb, precision = 'f', precision-exponent
		}
	}
	digits, exponent, scientific := strings.Cut(strconv.FormatFloat(x, verb, precision, 64), "e")
	if precision == 0 && d.flag("#") {
		digits += "."
	} else if general && precision > 0 && !d.flag("#") {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	if scientific {
		digits += "e" + exponent
	}
	return digits
}
