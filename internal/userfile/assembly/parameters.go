// Package assembly reads facts about a kernel from the LLVM assembly that clang makes of its program: the types of its
// parameters, and the code that it can reach.
package assembly

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"clconform/harness"
	"clconform/internal/userfile/piglit"
)

// Parameter is a parameter of a kernel.
type Parameter struct {
	Name string
	// Members lays out the parameter's value, or what it points to. It is nil for a type such as void or an image.
	Members []piglit.Member
}

// node is a line of debug information, such as !7 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float).
type node struct {
	kind   string
	fields map[string]string
	items  []string // of a list, such as !{!3, !4}
}

func (n node) number(field string) int {
	number, _ := strconv.Atoi(n.fields[field]) // a missing field is 0
	return number
}

// debugInfo has each node by its name, such as "!7".
type debugInfo map[string]node

var (
	nodeLine  = regexp.MustCompile(`(?m)^(!\d+) = (?:distinct )?!(\w*)[({](.*)[)}]$`)
	nodeField = regexp.MustCompile(`(\w+): ("[^"]*"|[^,]*)`)
)

func readDebugInfo(assembly string) debugInfo {
	info := debugInfo{}
	for _, match := range nodeLine.FindAllStringSubmatch(assembly, -1) {
		n := node{kind: match[2], fields: map[string]string{}}
		switch n.kind {
		case "DILocation": // most lines, and of no use here
			continue
		case "":
			n.items = strings.Split(match[3], ", ")
		}
		for _, field := range nodeField.FindAllStringSubmatch(match[3], -1) {
			n.fields[field[1]] = strings.Trim(field[2], `"`)
		}
		info[match[1]] = n
	}
	return info
}

// Parameters returns the parameters of a kernel, by their index.
func Parameters(assembly, kernel string) map[int]Parameter {
	info, parameters := readDebugInfo(assembly), map[int]Parameter{}
	for _, n := range info {
		if n.kind != "DILocalVariable" || n.number("arg") == 0 || info[n.fields["scope"]].fields["name"] != kernel {
			continue
		}
		typ := info.resolve(n.fields["type"])
		if typ.fields["tag"] == "DW_TAG_pointer_type" {
			typ = info.resolve(typ.fields["baseType"])
		}
		parameters[n.number("arg")-1] = Parameter{n.fields["name"], info.members(typ)}
	}
	return parameters
}

// resolve looks through the typedefs and qualifiers of a type.
func (info debugInfo) resolve(name string) node {
	n := info[name]
	for n.kind == "DIDerivedType" && n.fields["tag"] != "DW_TAG_pointer_type" {
		n = info[n.fields["baseType"]]
	}
	return n
}

// maxMembers keeps the description of a huge array of structs short. Such a type is taken as plain bytes.
const maxMembers = 1024

func (info debugInfo) members(typ node) (members []piglit.Member) {
	size := typ.number("size") / 8
	switch {
	case size == 0:
		return nil
	case typ.kind == "DIBasicType":
		return []piglit.Member{{Scalar: scalarOf(size, typ.fields["encoding"]), Count: 1}}
	case typ.fields["tag"] == "DW_TAG_array_type": // or a vector
		element := info.members(info.resolve(typ.fields["baseType"]))
		for i := info.length(typ); i > 0 && len(members) <= maxMembers; i-- {
			members = extend(members, element...)
		}
	case typ.fields["tag"] == "DW_TAG_structure_type":
		for _, name := range info[typ.fields["elements"]].items {
			field := info[name]
			members = padTo(members, field.number("offset")/8)
			members = extend(members, info.members(info.resolve(field.fields["baseType"]))...)
		}
	case typ.fields["tag"] == "DW_TAG_union_type":
		members = info.commonLayout(typ)
	}
	if members == nil || len(members) > maxMembers || sizeOf(members) > size { // as for a pointer
		return []piglit.Member{{Scalar: harness.Uint8, Count: size}}
	}
	return padTo(members, size)
}

// commonLayout returns the layout of a union's members if they all have the same one, and otherwise nil.
func (info debugInfo) commonLayout(union node) (layout []piglit.Member) {
	for i, name := range info[union.fields["elements"]].items {
		members := info.members(info.resolve(info[name].fields["baseType"]))
		if i > 0 && !slices.Equal(members, layout) {
			return nil
		}
		layout = members
	}
	return layout
}

// length is the number of elements in all the dimensions of an array.
func (info debugInfo) length(array node) int {
	length := 1
	for _, dimension := range info[array.fields["elements"]].items {
		length *= info[dimension].number("count")
	}
	return length
}

func scalarOf(size int, encoding string) harness.Scalar {
	candidates := []harness.Scalar{harness.Uint8, harness.Uint16, harness.Uint32, harness.Uint64}
	switch encoding {
	case "DW_ATE_float":
		candidates = []harness.Scalar{harness.Half, harness.Float, harness.Double}
	case "DW_ATE_signed", "DW_ATE_signed_char":
		candidates = []harness.Scalar{harness.Int8, harness.Int16, harness.Int32, harness.Int64}
	}
	return candidates[max(0, slices.IndexFunc(candidates, func(s harness.Scalar) bool { return s.Size() == size }))]
}

// extend appends members, and joins neighbours of one type.
func extend(members []piglit.Member, more ...piglit.Member) []piglit.Member {
	for _, m := range more {
		last := len(members) - 1
		if last >= 0 && members[last].Scalar == m.Scalar && members[last].IsPadding == m.IsPadding {
			members[last].Count += m.Count
		} else {
			members = append(members, m)
		}
	}
	return members
}

func padTo(members []piglit.Member, size int) []piglit.Member {
	if gap := size - sizeOf(members); gap > 0 {
		return extend(members, piglit.Member{Scalar: harness.Uint8, Count: gap, IsPadding: true})
	}
	return members
}

func sizeOf(members []piglit.Member) (size int) {
	for _, m := range members {
		size += m.Count * m.Scalar.Size()
	}
	return size
}
