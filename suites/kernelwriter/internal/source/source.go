// Package source checks that a compiler takes OpenCL C as people write it. A form is a few lines that use one construct
// of the language and state their results. The forms are in the folder forms, whose README.md explains their notation.
package source

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/suites/internal/ctype"
)

const group = "kernelwriter/source"

// rules has the rule that the cases of each file in forms cite. A failure also names the sections of its form.
var rules = map[string]harness.Rule{
	"attribute":    harness.OpenCLC("Attribute Qualifiers"),
	"conversion":   harness.OpenCLC("Conversions and Type Casting"),
	"declaration":  basedOnC99,
	"expression":   harness.OpenCLC("Operators"),
	"function":     basedOnC99,
	"idiom":        basedOnC99,
	"initialiser":  basedOnC99,
	"limit":        basedOnC99,
	"loop":         basedOnC99,
	"pointer":      harness.OpenCLC("Address Space Qualifiers"),
	"preprocessor": harness.OpenCLC("Preprocessor Directives and Macros"),
	"print":        harness.OpenCLC("printf"),
	"restriction":  harness.OpenCLC("Restrictions"),
	"statement":    basedOnC99,
	"token":        basedOnC99,
	"vector":       harness.OpenCLC("Vector Literals; Vector Components; Operators"),
	"work_group":   harness.OpenCLC("Synchronization Functions; Work-Item Functions"),
}

var basedOnC99 = harness.OpenCLC("The OpenCL C Programming Language")

// Tests returns a test for each file of forms, and one for the programs that are not valid. timeFactor multiplies their
// time limit, to allow for long builds.
func Tests(timeFactor int) (suite harness.Suite) {
	for _, file := range fileNames() {
		suite = append(suite, harness.Test[instance]{
			Name: group + "/" + file,
			Rule: rules[file],
			Params: harness.Combine(func(i *instance) harness.Fields {
				return harness.Fields{harness.Expand("", i, func() []instance { return instancesIn(file) })}
			}).QuickOnly(instance.quick),
			Needs:   instance.needs,
			Program: func(i instance) string { return batches()[i].name },
			Batched: true,
			Limits:  timeFactor,
			Run:     func(t *harness.T, i instance) { i.run(t) },
		})
	}
	return append(suite, invalidPrograms)
}

// An instance is one case: a form with a type and an address space, if it takes them, and a way to build it.
type instance struct {
	*form
	typ   ctype.Type
	space space
	variant
}

// space is the address space that SPACE stands for.
type space string

const (
	noSpace space = ""
	generic space = "generic"
)

var namedSpaces = []space{"private", "local", "global"}

// variant is a way to build a form.
type variant struct {
	language language
	build    harness.BuildMode
	// literals makes the inputs of the form literals, so that a compiler can compute the results itself.
	literals bool
}

var (
	// asApplications is how most applications build.
	asApplications = variant{language: noOption}
	unoptimised    = variant{language: noOption, build: harness.Unoptimised}
	newUnoptimised = variant{language: 300, build: harness.Unoptimised}

	variants = []variant{
		asApplications, unoptimised, {language: noOption, literals: true},
		{language: 110}, {language: 120},
		{language: 200}, {language: 200, build: harness.Unoptimised},
		{language: 300}, newUnoptimised, {language: 300, literals: true},
		{language: 310},
	}
)

// String is the part of the case's name after the file's name.
func (i instance) String() string {
	name := i.name
	if i.types != nil {
		name += fmt.Sprintf("/type=%v/width=%d", i.typ.Scalar, i.typ.Count)
	}
	if i.spaces {
		name += "/space=" + string(i.space)
	}
	inputs := "loaded"
	if i.literals {
		inputs = "literal"
	}
	return fmt.Sprintf("%s/std=%v/build=%v/inputs=%s", name, i.language, i.build, inputs)
}

// path is the part of the case's name after the group's name.
func (i instance) path() string { return strings.ToLower(i.file + "/" + i.String()) }

func instancesIn(file string) (all []instance) {
	for _, f := range forms()[file] {
		types, spaces := f.types, []space{noSpace}
		if types == nil {
			types = []ctype.Type{{}}
		}
		if f.spaces {
			spaces = append(slices.Clone(namedSpaces), generic)
		}
		for _, typ := range types {
			for _, space := range spaces {
				for _, v := range variants {
					if i := (instance{f, typ, space, v}); i.exists() {
						all = append(all, i)
					}
				}
			}
		}
	}
	return all
}

// oldestLanguage is the first version of OpenCL C that has everything that the instance uses.
func (i instance) oldestLanguage() language {
	if i.space == generic {
		return max(i.since, 200)
	}
	return i.since
}

// usual reports whether the instance is built as an application would: with an option only if the form needs one.
func (i instance) usual() bool {
	if i.oldestLanguage() >= 200 {
		return i.variant == variant{language: 200} || i.variant == variant{language: max(i.since, 300)}
	}
	return i.variant == asApplications
}

// exists reports whether the instance is a case. A form that takes a type is built in the usual way for every type, and
// in the other ways for a sample of the types.
func (i instance) exists() bool {
	if v := i.language.version(); v < i.oldestLanguage().version() || v > i.until.version() {
		return false
	}
	return i.types == nil || i.usual() || (i.build == harness.Unoptimised || i.literals) && i.sampled()
}

// sampled chooses, for each scalar type of a form, one width and one address space. The choice differs between forms.
func (i instance) sampled() bool {
	if i.types == nil {
		return true
	}
	turn, counts := i.turn(), make([]int, 0, 8)
	for _, t := range i.types {
		if t.Scalar == i.typ.Scalar {
			counts = append(counts, t.Count)
		}
	}
	if i.typ.Count != counts[turn%len(counts)] {
		return false
	}
	return !i.spaces || i.space == namedSpaces[turn/2%len(namedSpaces)]
}

// turn counts up from one scalar type to the next, from a start that depends on the form.
func (i instance) turn() int { return int(crc32.ChecksumIEEE([]byte(i.name))%1000) + int(i.typ.Scalar) }

// quick has every form with every scalar type. Optimising takes most of the time, so one type in five is optimised.
func (i instance) quick() bool {
	switch {
	case i.types == nil:
		return i.usual() || i.variant == newUnoptimised && !i.mayExceedLimit
	case i.turn()%5 == 0:
		return i.sampled() && i.variant == asApplications
	}
	return i.sampled() && i.variant == unoptimised
}

func (i instance) needs() []harness.Need {
	needs := slices.Concat(i.form.needs, i.language.needs())
	if i.types != nil {
		needs = append(needs, i.typ.Needs()...)
	}
	if i.space == generic {
		needs = append(needs, harness.GenericSpace())
	}
	return needs
}
