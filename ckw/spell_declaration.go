package ckw

import (
	"fmt"
	"slices"
	"strings"

	"clconform/reference/tile"
)

// This file has the spellings of types, qualifiers, declarators and initialisers.

// longTypeNames has no "signed char", which is another type than char.
var longTypeNames = map[tile.Type][]string{
	tile.Uint8:  {"unsigned char", "char unsigned"},
	tile.Int16:  {"short int", "signed short"},
	tile.Uint16: {"unsigned short", "unsigned short int"},
	tile.Int32:  {"signed int", "signed"},
	tile.Uint32: {"unsigned int", "unsigned"},
	tile.Int64:  {"long int", "signed long"},
	tile.Uint64: {"unsigned long", "long unsigned int"},
}

// spelledType names a scalar or vector type in a declaration or a cast.
func (e *emitter) spelledType(t tile.Type, width int) string {
	name := e.typeName(t, width)
	if variants := longTypeNames[t]; variants != nil && width == 1 {
		name = e.either(LongTypeName, name, variants...)
	}
	if e.spells(Typedef, uint64(t), uint64(width)) {
		return e.define("type", "typedef "+name+" ", ";")
	}
	return name
}

// keyword spells a keyword of OpenCL C that may start with two underscores.
func (e *emitter) keyword(word string) string { return e.either(Underscores, word, "__"+word) }

// qualified joins qualifiers and, last, a type. It skips empty words.
func (e *emitter) qualified(words ...string) string {
	words = slices.DeleteFunc(words, func(word string) bool { return word == "" })
	switch e.choose(QualifierOrder, 2) {
	case 1:
		slices.Reverse(words)
	case 2:
		slices.Reverse(words[:len(words)-1])
	}
	return strings.Join(words, " ")
}

// optional returns a word if it is allowed and its spelling applies, and otherwise an empty string.
func (e *emitter) optional(spelling Spelling, word string, allowed bool) string {
	if allowed && e.spells(spelling) {
		return word
	}
	return ""
}

// private returns the optional address space of a variable. A parameter may have none.
func (e *emitter) private(isParameter bool) string {
	return e.optional(ExplicitPrivate, e.keyword("private"), !isParameter)
}

// pointer declares a pointer, with qualifiers of its own. Some parameters can be written as arrays.
func (e *emitter) pointer(pointee, name string, canBeArray bool, qualifiers ...string) string {
	own := strings.Join(strings.Fields(strings.Join(qualifiers, " ")), " ")
	if canBeArray && e.spells(ArrayParameter) {
		return pointee + " " + name + "[" + own + "]"
	}
	return pointee + " *" + strings.TrimSpace(own+" "+name)
}

// alignment returns an attribute that doubles an object's alignment, or nothing. In local memory that could exceed the
// device's limit.
func (e *emitter) alignment(t tile.Tile) string {
	const most = 64
	if t.Space == tile.LocalSpace || !e.spells(Aligned) {
		return ""
	}
	sizes, _ := tile.SizesOf(e.Aggregates) // the program is valid
	if bytes := 2 * sizes.Alignment(t.Form); bytes <= most {
		return fmt.Sprintf(" __attribute__ ((aligned (%d)))", bytes)
	}
	return ""
}

// designate may name the elements or the members in an initialiser, and then may reverse them.
func (e *emitter) designate(f tile.Form, list []string) {
	variant := e.choose(DesignatedInitialiser, 2, uint64(len(list)))
	if variant == 0 {
		return
	}
	for i, value := range list {
		if f.Length > 0 {
			list[i] = fmt.Sprintf("[%d] = %s", i, value)
		} else {
			list[i] = fmt.Sprintf(".m%d = %s", i, value)
		}
	}
	if variant == 2 {
		slices.Reverse(list)
	}
}

// specifiers has the plain text before a helper's result type, and then its variants.
var specifiers = [...][]string{
	tile.Plain:    {"", "static ", "extern "},
	tile.Inline:   {"static inline ", "inline static ", "static "},
	tile.NoInline: {"__attribute__((noinline)) ", "static __attribute__((noinline)) "},
}

func (e openCL) specifier(inlining tile.Inlining) string {
	variants := specifiers[inlining]
	return e.either(StorageClass, variants[0], variants[1:]...)
}

// kernelHint returns an attribute of the kernel that changes no result, or nothing.
func (e openCL) kernelHint() string {
	return e.either(KernelHint, "",
		"__attribute__((vec_type_hint(float4))) ",
		"__attribute__((vec_type_hint(uchar))) ",
		"__attribute__((work_group_size_hint(1, 1, 1))) ",
		"__attribute__((work_group_size_hint(16, 2, 1))) ")
}
