package repro

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:embed constants.txt
var constantsText string

// family is a section of constants.txt.
type family string

const (
	statuses       family = "status"
	booleans       family = "bool"
	executions     family = "execution"
	memoryFlags    family = "memory flags"
	mapFlags       family = "map flags"
	migrationFlags family = "migration flags"
	queueFlags     family = "queue flags"
	enumerants     family = "enumerant" // those from 0x900 on, no two of which are equal

	tensorTypes      family = "tensor type"
	tensorLayouts    family = "tensor layout"
	tensorProperties family = "tensor property"
	mlLayouts        family = "ml layout"
)

type constant struct {
	name  string
	value int64
}

// isDraft tells whether the system's headers lack the constant.
func (c constant) isDraft() bool { return strings.HasSuffix(c.name, "_EXP") }

var constants = sync.OnceValue(func() map[family][]constant {
	all := map[family][]constant{}
	var current family
	for line := range strings.SplitSeq(constantsText, "\n") {
		name, digits, _ := strings.Cut(line, " ")
		if value, err := strconv.ParseInt(digits, 0, 64); err == nil {
			all[current] = append(all[current], constant{name, value})
		} else if strings.HasPrefix(line, "[") {
			current = family(strings.Trim(line, "[]"))
		}
	}
	return all
})

// name spells a value by its constant, or flags by theirs. What has no name stays a number.
func (f family) name(value uint64) string {
	var names []string
	for _, c := range constants()[f] {
		switch bits := uint64(c.value); {
		case bits == value && names == nil:
			return c.name
		case strings.HasSuffix(string(f), "flags") && value&bits != 0:
			names, value = append(names, c.name), value&^bits
		}
	}
	if f == enumerants && value >= 0x900 {
		return fmt.Sprintf("%#x", value)
	}
	if value != 0 || names == nil {
		names = append(names, number(value))
	}
	return strings.Join(names, " | ")
}

// Definitions gives the draft's constants that the program uses.
func (b *Bundle) Definitions() (lines []string) {
	for _, list := range constants() {
		for _, c := range list {
			if c.isDraft() && b.Uses(c.name) {
				lines = append(lines, fmt.Sprintf("#define %s %#x", c.name, c.value))
			}
		}
	}
	slices.Sort(lines)
	return lines
}
