package repro

import (
	"fmt"
	"slices"
	"strings"

	"clconform/internal/api"
)

// constantText writes a value of a C type by the name of its constant, and flags by the names of their bits.
// A value that has no name stays a number.
func constantText(t api.Type, value uint64) string {
	if name := api.NameOf(t, int64(value)); name != "" {
		return name
	}
	if !t.IsBitfield() {
		if hasConstants(t) {
			return enumerantText(value)
		}
		return number(value)
	}
	var names []string
	for bit := uint64(1); bit != 0; bit <<= 1 {
		if name := api.NameOf(t, int64(bit)); name != "" && value&bit != 0 {
			names = append(names, name)
			value &^= bit
		}
	}
	if value != 0 || names == nil {
		names = append(names, number(value))
	}
	return strings.Join(names, " | ")
}

func hasConstants(t api.Type) bool {
	return slices.ContainsFunc(api.Constants(), func(c api.Constant) bool { return c.Type == t })
}

// enumerantText writes a value whose type is not known, such as a word in a list of properties.
func enumerantText(value uint64) string {
	if name := api.EnumerantName(int64(value)); name != "" {
		return name
	}
	if int64(value) >= api.FirstEnumerant {
		return fmt.Sprintf("%#x", value)
	}
	return number(value)
}

// Definitions defines the constants that the program uses and that CL/cl.h of OpenCL 3.0 lacks.
func (b *Bundle) Definitions() (lines []string) {
	for _, c := range api.Constants() {
		if (c.Origin.Extension != "" || c.Origin.Since > 300) && b.Uses(c.Name) {
			lines = append(lines, fmt.Sprintf("#ifndef %s\n#define %[1]s %s\n#endif", c.Name, number(uint64(c.Value))))
		}
	}
	return lines
}
