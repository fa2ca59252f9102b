package tile

import (
	"errors"
	"fmt"
	"iter"
	"math/bits"
	"slices"
)

// Space is an address space.
type Space uint8

// The address spaces. Only a Pointer can be generic, and then points into any but the constant one.
const (
	PrivateSpace Space = iota
	LocalSpace
	GlobalSpace
	ConstantSpace
	GenericSpace
)

// String returns the space's qualifier in OpenCL C.
func (s Space) String() string {
	if s > GenericSpace {
		return fmt.Sprintf("Space(%d)", uint8(s))
	}
	return [...]string{"private", "local", "global", "constant", "generic"}[s]
}

// Form is the type of something in memory: a number, a vector or an aggregate, or an array of one of those.
type Form struct {
	Type      Type `json:",omitzero"`
	Width     int  `json:",omitzero"`
	Atomic    bool `json:",omitzero"` // a C11 atomic type, such as atomic_uint
	Aggregate int  `json:",omitzero"` // counted from 1 in Program.Aggregates; it replaces the fields above
	Length    int  `json:",omitzero"` // of an array; 0 if it is no array
}

// Vector returns the form of a vector, or with a width of 1 of a scalar.
func Vector(t Type, width int) Form { return Form{Type: t, Width: width} }

// Array returns the form of an array of f.
func (f Form) Array(length int) Form {
	f.Length = length
	return f
}

// Element returns the form of an array's elements, and any other form as it is.
func (f Form) Element() Form { return f.Array(0) }

// String returns a text such as "uint8x4[3]" or "aggregate 2".
func (f Form) String() string {
	text := f.Type.String()
	switch {
	case f.Aggregate != 0:
		text = fmt.Sprint("aggregate ", f.Aggregate)
	case f.Atomic:
		text = "atomic " + text
	case f.Width != 1:
		text += fmt.Sprint("x", f.Width)
	}
	if f.Length != 0 {
		text += fmt.Sprintf("[%d]", f.Length)
	}
	return text
}

// Aggregate is a struct or a union. Its members may have the types of earlier aggregates.
type Aggregate struct {
	Members []Form
	Union   bool `json:",omitzero"`
	Packed  bool `json:",omitzero"` // its members are not aligned, and none is an aggregate
	Aligned int  `json:",omitzero"` // its minimum alignment, a power of two up to 64
}

const (
	maxBytes     = 1 << 24 // of a form, with each union counted as a struct
	maxAlignment = 64      // every device aligns buffers to at least this
)

// Sizes tells how the forms of a program lie in memory. Each member follows the one before it with the least padding
// that aligns it.
type Sizes struct {
	aggregates []Aggregate
	layouts    []aggregateLayout
}

type aggregateLayout struct {
	size, alignment int
	sizeAsStruct    int // the size if unions were structs, which bounds the work of visiting every member
	offsets         []int
}

// SizesOf computes the layout of aggregates, or says why one is not valid.
func SizesOf(aggregates []Aggregate) (Sizes, error) {
	z := Sizes{aggregates: aggregates}
	for i, a := range aggregates {
		placed, err := z.place(a)
		if err != nil {
			return z, fmt.Errorf("aggregate %d: %w", i+1, err)
		}
		z.layouts = append(z.layouts, placed)
	}
	return z, nil
}

func (z Sizes) place(a Aggregate) (aggregateLayout, error) {
	if len(a.Members) == 0 || a.Aligned < 0 || a.Aligned > maxAlignment || bits.OnesCount(uint(a.Aligned)) > 1 {
		return aggregateLayout{}, fmt.Errorf("it needs a member, and can be aligned to a power of two up to %d",
			maxAlignment)
	}
	p := aggregateLayout{alignment: max(a.Aligned, 1)}
	for _, member := range a.Members {
		if err := z.check(member); err != nil {
			return p, err
		}
		if member.Atomic || a.Packed && member.Aggregate != 0 {
			return p, errors.New("a member cannot be atomic, and a member of a packed struct cannot be an aggregate")
		}
		alignment, offset := 1, 0
		if !a.Packed {
			alignment = z.Alignment(member)
		}
		if !a.Union {
			offset = roundUp(p.size, alignment)
		}
		p.offsets = append(p.offsets, offset)
		p.size = max(p.size, offset+z.Size(member))
		p.alignment = max(p.alignment, alignment)
		p.sizeAsStruct += z.sizeAsStruct(member)
	}
	p.size = roundUp(p.size, p.alignment)
	p.sizeAsStruct = max(p.sizeAsStruct, p.size)
	return p, require(p.sizeAsStruct <= maxBytes, "it is too large")
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

func (z Sizes) check(f Form) error {
	switch {
	case f.Aggregate < 0 || f.Aggregate > len(z.layouts):
		return fmt.Errorf("%v is not declared before its use", f)
	case f.Aggregate != 0 && f.Element() != Form{Aggregate: f.Aggregate}:
		return fmt.Errorf("%v also has a scalar type or a width", f)
	case f.Aggregate == 0 && (!f.Type.IsInteger() && !f.Type.IsFloat() || !slices.Contains(widths, f.Width)):
		return fmt.Errorf("%v is no number, or has none of the widths %v", f, widths)
	case f.Atomic && !f.isWideIntegerScalar():
		return fmt.Errorf("%v is no integer scalar of 32 or 64 bits", f)
	case f.Length < 0 || f.Length > maxBytes || z.sizeAsStruct(f) > maxBytes:
		return fmt.Errorf("%v has a negative length, or more than %d bytes", f, maxBytes)
	}
	return nil
}

// isWideIntegerScalar tells whether f is an integer scalar of 32 or 64 bits, as atomic and sub-group functions need.
func (f Form) isWideIntegerScalar() bool {
	return f.Width == 1 && f.Type.IsInteger() && f.Type.Size() >= 4
}

func (z Sizes) sizeAsStruct(f Form) int {
	if f.Aggregate == 0 {
		return z.Size(f)
	}
	return z.layouts[f.Aggregate-1].sizeAsStruct * max(f.Length, 1)
}

// Size returns sizeof of a form.
func (z Sizes) Size(f Form) int {
	if f.Aggregate == 0 {
		return z.Alignment(f) * max(f.Length, 1)
	}
	return z.layouts[f.Aggregate-1].size * max(f.Length, 1)
}

// Alignment returns the alignment of a form in bytes. A vector of 3 counts as one of 4.
func (z Sizes) Alignment(f Form) int {
	switch {
	case f.Aggregate != 0:
		return z.layouts[f.Aggregate-1].alignment
	case f.Width == 3:
		return 4 * f.Type.Size()
	}
	return f.Width * f.Type.Size()
}

// Members returns the forms of an aggregate's members.
func (z Sizes) Members(f Form) []Form { return slices.Clone(z.aggregates[f.Aggregate-1].Members) }

// Member returns the form and the offset of a member of an aggregate.
func (z Sizes) Member(f Form, number int) (member Form, offset int) {
	return z.aggregates[f.Aggregate-1].Members[number], z.layouts[f.Aggregate-1].offsets[number]
}

// Elements yields the offset and the type of each number that an initialiser of the form sets. Of a union, that is its
// first member.
func (z Sizes) Elements(f Form) iter.Seq2[int, Type] {
	return func(yield func(int, Type) bool) { z.walk(f, 0, false, yield) }
}

// padding tells for each byte of a form whether it is padding.
func (z Sizes) padding(f Form) []bool {
	unused := slices.Repeat([]bool{true}, z.Size(f))
	z.walk(f, 0, true, func(offset int, t Type) bool {
		clear(unused[offset:][:t.Size()])
		return true
	})
	return unused
}

func (z Sizes) walk(f Form, start int, wholeUnions bool, yield func(int, Type) bool) bool {
	for i := range max(f.Length, 1) {
		at := start + i*z.Size(f.Element())
		for column := range f.Width {
			if !yield(at+column*f.Type.Size(), f.Type) {
				return false
			}
		}
		if f.Aggregate == 0 {
			continue
		}
		a := z.aggregates[f.Aggregate-1]
		if a.Union && !wholeUnions {
			a.Members = a.Members[:1]
		}
		for number := range a.Members {
			if member, offset := z.Member(f, number); !z.walk(member, at+offset, wholeUnions, yield) {
				return false
			}
		}
	}
	return true
}

// FormOf returns the form of a variable in memory (Object), a kernel argument (Passed) or a Pointer. For a view of any
// other tile, it is the vector type of one row.
func (p *Program) FormOf(v View) Form {
	if t := &p.Tiles[v.Tile]; t.Kind.inMemory() {
		return t.Form
	}
	return Vector(p.TypeOf(v), v.Width)
}

// FormAt returns the form of the memory location, such as a[i].m, that a statement of a valid program accesses.
func (p *Program) FormAt(s *Stmt) Form {
	f := p.FormOf(s.Args[0])
	for _, step := range s.Path {
		if step == Indexed {
			f = f.Element()
		} else {
			f = p.Aggregates[f.Aggregate-1].Members[step]
		}
	}
	return f
}
