package source

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"clconform/suites/internal/ctype"
)

// This file lists the swizzles and the vector literals of a type, with their results, for the forms in vector.cl.

// swizzle selects components of a vector whose components count up from 1.
type swizzle struct {
	Name    string // what follows the dot
	indices []int
	of      ctype.Type
}

// Read is the result of the swizzle on the right of an assignment.
func (s swizzle) Read() string {
	components := make([]int, len(s.indices))
	for c, index := range s.indices {
		components[c] = 1 + index
	}
	return result(components)
}

// Value is a value of the swizzle's type, whose components count up from 50.
func (s swizzle) Value() string { return countingUp(ctype.Vector(s.of.Scalar, len(s.indices)), 50) }

// Assigned is the whole vector after Value has been assigned to the swizzle.
func (s swizzle) Assigned() string { return s.changed(0) }

// Added is the whole vector after Value has been added to the swizzle.
func (s swizzle) Added() string { return s.changed(1) }

func (s swizzle) changed(timesOld int) string {
	components := make([]int, s.of.Count)
	for c := range components {
		components[c] = 1 + c
	}
	for c, index := range s.indices {
		components[index] = timesOld*components[index] + 50 + c
	}
	return result(components)
}

// countingUp is an expression whose components are first, first + 1, and so on. The compiler cannot know its value.
func countingUp(t ctype.Type, first int) string {
	if t.Count == 1 {
		return fmt.Sprintf("(E)IN(%d)", first)
	}
	return fmt.Sprintf("((E)IN(%d) + (%v)(%s))", first, t, commaList(upTo(t.Count)))
}

func upTo(count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// These spell components by letter, by lower-case number and by upper-case number.
var (
	byLetter = notation{"", "xyzw"}
	byNumber = notation{"s", "0123456789abcdef"}
	byUpper  = notation{"S", "0123456789ABCDEF"}
)

type notation struct{ prefix, digits string }

func (m models) spell(n notation, indices ...int) swizzle {
	name := n.prefix
	for _, index := range indices {
		name += n.digits[index : index+1]
	}
	return swizzle{name, indices, m.Type}
}

// halves gives .lo, .hi, .even and .odd of a swizzle. A 3-vector counts as a 4-vector whose last component is
// undefined, so only .x of its .hi and .odd is used.
func (s swizzle) halves() []swizzle {
	all := s.indices
	var even, odd []int
	for c, index := range all {
		if c%2 == 0 {
			even = append(even, index)
		} else {
			odd = append(odd, index)
		}
	}
	middle, only := len(even), ""
	if len(all) == 3 {
		only = ".x"
	}
	part := func(name string, indices []int) swizzle {
		return swizzle{strings.TrimPrefix(s.Name+"."+name, "."), indices, s.of}
	}
	return []swizzle{part("lo", all[:middle]), part("hi"+only, all[middle:]), part("even", even), part("odd"+only, odd)}
}

// random is the same for every run, so that a case always has the same source.
func (m models) random() *rand.Rand {
	return rand.New(rand.NewPCG(uint64(m.Type.Scalar), uint64(m.Type.Count)))
}

// Targets lists swizzles that can be assigned to: one of each width that has no component twice, the halves, and
// a chain of halves down to a scalar.
func (m models) Targets() (targets []swizzle) {
	r, count := m.random(), m.Type.Count
	for turn, width := range widths {
		if width <= count {
			targets = append(targets, m.spell([]notation{byNumber, byUpper}[turn%2], r.Perm(count)[:width]...))
		}
	}
	targets = append(targets, m.spell(byLetter, r.Perm(min(count, 4))...))
	halves := swizzle{"", upTo(count), m.Type}.halves()
	targets = append(targets, halves...)
	for part := halves[2*r.IntN(2)]; len(part.indices) > 1; {
		part = part.halves()[r.IntN(4)]
		targets = append(targets, part)
	}
	return targets
}

// Sources lists swizzles that can be read: the targets, each component, and one of each width with repetitions.
func (m models) Sources() []swizzle {
	r, count, sources := m.random(), m.Type.Count, m.Targets()
	for index := range count {
		sources = append(sources, m.spell([]notation{byNumber, byUpper}[r.IntN(2)], index))
		if index < 4 {
			sources = append(sources, m.spell(byLetter, index))
		}
	}
	repeating := func(width, below int) []int {
		indices := make([]int, width)
		for c := range indices {
			indices[c] = r.IntN(below)
		}
		return indices
	}
	for _, width := range widths[1:] {
		sources = append(sources, m.spell(byNumber, repeating(width, count)...))
	}
	return append(sources, m.spell(byLetter, repeating(4, min(count, 4))...))
}

// Literals lists the operands of vector literals whose components count up from 1. They are every way to make a
// vector of up to four components from smaller ones, and a sample of the ways for the wider vectors.
func (m models) Literals() (literals []string) {
	const most = 8
	all := splits(m.Type.Count, m.Type.Count)
	r := m.random()
	r.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	for _, split := range all[:min(most, len(all))] {
		var operands []string
		first := 1
		for _, width := range split {
			operands = append(operands, countingUp(ctype.Vector(m.Type.Scalar, width), first))
			first += width
		}
		literals = append(literals, strings.Join(operands, ", "))
	}
	return literals
}

// splits lists the sequences of widths below limit that add up to total. For more than 8 components it uses at most one
// scalar in a row, which keeps the list short.
func splits(total, limit int) (all [][]int) {
	if total == 0 {
		return [][]int{nil}
	}
	for _, width := range widths {
		if width > total || width >= limit {
			break
		}
		for _, rest := range splits(total-width, limit) {
			if limit <= 8 || width > 1 || len(rest) == 0 || rest[0] > 1 {
				all = append(all, slices.Concat([]int{width}, rest))
			}
		}
	}
	return all
}
