package kernelwriter

import (
	"fmt"
	"slices"

	"clconform/ckw"
	"clconform/harness"
	"clconform/internal/launch"
	"clconform/reference/tile"
	"clconform/suites/internal/tiledata"
)

// This file tests structs, unions, pointers and arguments that are passed by value. Each kernel is a [hashKernel],
// whose work-items fold the values that they read into a hash. The hashes are compared with those of the interpreter in
// package tile. A tile.Form is a C type, and a ckw.Place is a location in memory, such as a[i].m.

// initialised declares a variable with a random initialiser.
func (s hashKernel) initialised(space tile.Space, f tile.Form) ckw.Place {
	return tiledata.Object(s.Writer, s.rand, space, f)
}

// leaves visits each number and vector within a place.
func (s hashKernel) leaves(p ckw.Place, f tile.Form, visit func(ckw.Place, tile.Form)) {
	switch {
	case f.Length > 0:
		for i := range f.Length {
			s.leaves(p.Index(s.Int(i)), f.Element(), visit)
		}
	case f.Aggregate != 0:
		for number, member := range harness.Must(s.Sizes()).Members(f) {
			s.leaves(p.Member(number), member, visit)
		}
	default:
		visit(p, f)
	}
}

// hashAll hashes every number within a place.
func (s hashKernel) hashAll(p ckw.Place, f tile.Form) {
	s.leaves(p, f, func(p ckw.Place, f tile.Form) { s.hashBits(s.read(p, f)) })
}

// location is the address space of an object, and how a kernel obtains it.
type location struct {
	name  string
	space tile.Space
	// object returns an initialised object. Unless it is constant, each work-item has its own.
	object func(s hashKernel, f tile.Form) ckw.Place
}

func (h location) String() string { return h.name }

// filled writes random values to a place, and returns the place.
func (s hashKernel) filled(p ckw.Place, f tile.Form) ckw.Place {
	if f.Aggregate == 0 {
		s.Write(p, s.randomPerItem(f))
	} else {
		s.Write(p, s.initialised(tile.PrivateSpace, f))
	}
	return p
}

var locations = []location{
	{"private", tile.PrivateSpace, func(s hashKernel, f tile.Form) ckw.Place {
		return s.initialised(tile.PrivateSpace, f.Array(2)).Index(s.randomBelow(2))
	}},
	{"argument", tile.PrivateSpace, func(s hashKernel, f tile.Form) ckw.Place {
		return s.randomArg(tile.PrivateSpace, f)
	}},
	{"local", tile.LocalSpace, func(s hashKernel, f tile.Form) ckw.Place {
		return s.filled(s.Object("shared", tile.LocalSpace, f.Array(s.size)).Index(s.local), f)
	}},
	{"local_argument", tile.LocalSpace, func(s hashKernel, f tile.Form) ckw.Place {
		return s.filled(s.randomArg(tile.LocalSpace, f.Array(s.size)).Index(s.local), f)
	}},
	{"global", tile.GlobalSpace, func(s hashKernel, f tile.Form) ckw.Place {
		return s.randomArg(tile.GlobalSpace, f.Array(workGroups*s.size)).Index(s.global)
	}},
	{"constant", tile.ConstantSpace, func(s hashKernel, f tile.Form) ckw.Place {
		return s.initialised(tile.ConstantSpace, f.Array(2)).Index(s.randomBelow(2))
	}},
	{"constant_argument", tile.ConstantSpace, func(s hashKernel, f tile.Form) ckw.Place {
		return s.randomArg(tile.ConstantSpace, f.Array(2)).Index(s.randomBelow(2))
	}},
}

// compound is a named struct or union. The last of its parts is the type under test, which may have members of the
// first part's type (firstAggregate).
type compound struct {
	name  string
	parts []tile.Aggregate
}

func (c compound) String() string { return c.name }

// overAligned reports whether it asks for an alignment that a compiler may reduce.
func (c compound) overAligned() bool { return c.parts[0].Aligned > 0 }

func scalar(t tile.Type) tile.Form { return tile.Vector(t, 1) }

func structOf(members ...tile.Form) tile.Aggregate { return tile.Aggregate{Members: members} }

var (
	char, short, long = scalar(tile.Int8), scalar(tile.Int16), scalar(tile.Int64)
	firstAggregate    = tile.Form{Aggregate: 1}

	compounds = []compound{
		// word is the type uint. A member follows an odd number of bytes, so that any lesser alignment would move it.
		{"odd_size", []tile.Aggregate{structOf(char, scalar(tile.Uint8).Array(2))}},
		{"padded", []tile.Aggregate{
			structOf(char, word, char, short, char, scalar(tile.Float), char, scalar(tile.Uint16), char),
		}},
		{"long", []tile.Aggregate{structOf(char, long, char, scalar(tile.Uint64), char, scalar(tile.Int32), char)}},
		{"half", []tile.Aggregate{structOf(char, tile.Vector(tile.Half, 4), char, scalar(tile.Half), char)}},
		{"double", []tile.Aggregate{structOf(char, tile.Vector(tile.Double, 2), char, scalar(tile.Double), char)}},
		{"vectors", []tile.Aggregate{
			structOf(char, tile.Vector(tile.Uint32, 8), char, tile.Vector(tile.Int16, 3), char),
		}},
		{"nested", []tile.Aggregate{
			structOf(short, char),
			structOf(char, firstAggregate.Array(2), word, char, firstAggregate),
		}},
		{"packed", []tile.Aggregate{
			{Packed: true, Members: []tile.Form{char, word, tile.Vector(tile.Int16, 3), char}},
		}},
		{"aligned", []tile.Aggregate{{Aligned: 32, Members: []tile.Form{short}}, structOf(char, firstAggregate, char)}},
		{"union", []tile.Aggregate{
			// The members have one size, because a store to a smaller one would leave the rest unspecified.
			{Union: true, Members: []tile.Form{word.Array(2), tile.Vector(tile.Int16, 4), char.Array(8)}},
			structOf(char, firstAggregate, char),
		}},
	}
)

// placement is a case of the layouts test.
type placement struct {
	compound compound
	location location
	build    harness.BuildMode
}

// write hashes the object's size, alignment, member offsets and content, and then changes one member after another.
func (l placement) write(s hashKernel) {
	var f tile.Form
	for _, part := range l.compound.parts {
		f = s.Aggregate(part)
	}
	object, n := l.location.object(s, f), s.Tile("n", tile.Uint32, 1, 1)
	s.SizeOf(n, object)
	s.hash(n)
	// The object's address modulo its alignment must be 0.
	s.Remainder(n, object, ckw.Scalar(s.Writer, tile.Uint32, harness.Must(s.Sizes()).Alignment(f)))
	s.hash(n)
	s.leaves(object, f, func(p ckw.Place, _ tile.Form) {
		s.OffsetOf(n, p)
		s.hash(n)
	})
	s.hashAll(object, f)
	if l.location.space == tile.ConstantSpace {
		return
	}
	s.leaves(object, f, func(p ckw.Place, f tile.Form) {
		if f.Type.IsInteger() {
			v := s.Tile("v", f.Type, 1, f.Width)
			s.Assign(v, converted(s.Writer, s.state, f.Type))
			s.If(s.randomBelow(2), tile.Equal, s.Int(0), func() { s.Write(p, v) })
			s.mark(1)()
		}
	})
	s.hashAll(object, f)
}

// quickLocations gives each location other than "argument" to some compound.
var quickLocations = map[string]string{
	"odd_size": "global", "padded": "local_argument", "long": "constant", "vectors": "constant_argument",
	"packed": "local", "aligned": "private", "half": "global",
}

// quick takes each compound that can be an argument, and some in another location. The over-aligned one stands for the
// unoptimised builds.
func (l placement) quick() bool {
	isChosen := l.location.name == "argument" || l.location.name == quickLocations[l.compound.name]
	return isChosen && (l.build == harness.Unoptimised) == l.compound.overAligned()
}

// layouts checks the size, alignment and member offsets of structs and unions in each address space.
var layouts = bundled(harness.Test[placement]{
	Name: "kernelwriter/language/layout",
	Rule: harness.OpenCLC("Alignment of Types; Specifying Attributes of Types; Reinterpreting Types Using Unions"),
	// QuickOnly selects the cases of the quick profile.
	Params: harness.Combine(func(l *placement) harness.Fields {
		return harness.Fields{
			harness.Vary("", &l.compound, compounds...),
			harness.Vary("in", &l.location, locations...),
			harness.Vary("build", &l.build, optimisedAndNot...),
		}
	}).Where(func(l placement) bool {
		// The size of an over-aligned argument may vary, and OpenCL C 1.2 forbids a half in an argument.
		return l.location.name != "argument" || !l.compound.overAligned() && l.compound.name != "half"
	}).QuickOnly(placement.quick),
	Program: func(l placement) string { return fmt.Sprint("kernelwriter layout ", l.compound, l.location, l.build) },
}, func(l placement) scenarioCase {
	s := scenario{l.compound.name, l.write}.inUnevenGroup(l.build)
	s.onlyWarns = l.compound.overAligned()
	return s
})

// argumentWidths lists the vector widths in the order of the arguments. From the widest down, each char lies at a
// multiple of the next argument's alignment. So a driver that packs them with any lesser alignment moves that argument.
var argumentWidths = []int{16, 8, 4, 3, 2, 1}

// passing passes a kernel argument of every width by value, each after a char. Some work-items change their copies.
func passing(typ tile.Type) scenario {
	return scenario{"argument", func(s hashKernel) {
		var arguments []ckw.Place
		for _, width := range argumentWidths { // no other argument may come between these
			s.hashAll(s.randomArg(tile.PrivateSpace, char), char)
			arguments = append(arguments, s.randomArg(tile.PrivateSpace, tile.Vector(typ, width)))
		}
		for i, width := range argumentWidths {
			f, changed := tile.Vector(typ, width), s.Tile("changed", typ, 1, width)
			s.Assign(changed, converted(s.Writer, s.state, typ))
			s.If(s.applyInt(tile.BitAnd, s.local, 1<<(i%3)), tile.NotEqual, s.Int(0), func() {
				s.Write(arguments[i], changed)
			})
			s.storeRow(s.read(arguments[i], f))
		}
	}}
}

// argumentTypes lacks bool and half, which OpenCL C 1.2 forbids in the arguments of a kernel.
var argumentTypes = append(slices.Clone(integerTypes), tile.Float, tile.Double)

var byValue = harness.Test[tile.Type]{
	Name:   "kernelwriter/language/argument",
	Rule:   harness.API("Setting Kernel Arguments"),
	Params: harness.Each("type", argumentTypes...),
	Needs:  func(t tile.Type) []harness.Need { return launch.Needs(t) },
	Limits: timeFactor,
	Run: func(t *harness.T, typ tile.Type) {
		kernelOf := func(typ tile.Type) *tile.Program { return passing(typ).sharedJob(t, nil, unevenGroup).Program }
		job := passing(typ).sharedJob(t, t.Random(64*unevenGroup.items()), unevenGroup)
		argumentTypes.check(t, typ, kernelOf, job)
	},
}

// indirection is a case of the pointers test.
type indirection struct {
	location location
	generic  bool
	build    harness.BuildMode
}

// write passes a helper function a pointer to one of two objects. For a generic pointer, the second is private.
func (i indirection) write(s hashKernel) {
	f, space := s.Aggregate(structOf(char, word.Array(2))), i.location.space
	first, second := i.location.object(s, f), i.location.object(s, f)
	if i.generic {
		space, second = tile.GenericSpace, s.initialised(tile.PrivateSpace, f)
		named := s.pointer(i.location.space, f, s.pointer(space, f, first))
		s.hashAll(named, f)
	}
	p, parameter := s.pointer(space, f, first), s.Pointer("parameter", space, f)
	s.If(s.randomBelow(3), tile.Equal, s.Int(0), func() { s.Point(p, second) })
	s.call(s.hashHelper(tile.NoInline, func(s hashKernel) {
		s.hashAll(parameter, f)
		if space != tile.ConstantSpace {
			s.Write(s.pointer(space, word, parameter.Member(1).Index(s.Int(0))).Index(s.randomBelow(2)), s.state)
		}
	}, parameter), p)
	s.hashAll(first, f)
	s.hashAll(second, f)
}

// pointers checks pointers into each address space, also as generic pointers.
var pointers = bundled(harness.Test[indirection]{
	Name: "kernelwriter/language/pointer",
	Rule: harness.OpenCLC("Address Space Qualifiers"),
	Params: harness.Combine(func(i *indirection) harness.Fields {
		return harness.Fields{
			harness.Vary("into", &i.location, locations...),
			harness.Vary("generic", &i.generic, false, true),
			harness.Vary("build", &i.build, optimisedAndNot...),
		}
	}).Where(func(i indirection) bool { return !i.generic || i.location.space != tile.ConstantSpace }).
		QuickAmong(func(i indirection) bool { return i.build == harness.Optimised }),
	Covers: func(i indirection) []string {
		if i.generic {
			return harness.GenericSpace().Covers
		}
		return nil
	},
	Program: func(i indirection) string { return fmt.Sprint("kernelwriter pointer ", i.location, i.generic, i.build) },
}, func(i indirection) scenarioCase { return scenario{"pointer", i.write}.inUnevenGroup(i.build) })
