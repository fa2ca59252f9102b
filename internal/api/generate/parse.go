package main

import (
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"clconform/internal/api"
)

// headers collects the declarations of the headers. The parser knows only as much C as Khronos's headers use.
type headers struct {
	Functions []api.Function
	Constants []api.Constant
	Structs   []api.Struct
	Bitfields []api.Type

	beta   map[string]bool  // the extensions that may still change
	macros map[string]int64 // all macros with a numeric value, also those of no type
	sizes  map[api.Type]int // of the scalar types
}

func newHeaders() *headers {
	return &headers{
		beta:   map[string]bool{},
		macros: map[string]int64{},
		sizes: map[api.Type]int{
			"char": 1, "cl_uchar": 1, "cl_int": 4, "cl_uint": 4, "cl_ulong": 8, "size_t": 8, "intptr_t": 8,
		},
	}
}

// The lines that the parser looks for.
var (
	extensionTitle = regexp.MustCompile(`^\* (cl_\w+)( \(beta\))?$`)
	groupComment   = regexp.MustCompile(`^/\* (.*?) \*/$`)
	versionGuard   = regexp.MustCompile(`^#ifdef CL_VERSION_(\d)_(\d)$`)
	macro          = regexp.MustCompile(`^#define (CL_\w+) ([^/]+)`)
	scalarTypedef  = regexp.MustCompile(`^typedef (\w+|struct \w+ ?\*) ?(\w+);`)
	structStart    = regexp.MustCompile(`^typedef struct (\w+ )?\{`)
)

// section is what holds for the declarations at one place in a header.
type section struct {
	extension string
	group     api.Type // the type of the constants, from the comment above them
	versions  []int    // for each enclosing #if, the version that it asks for, or 0
}

func (s section) origin() api.Origin {
	if s.extension != "" {
		return api.Origin{Extension: s.extension}
	}
	return api.Origin{Since: slices.Max(append([]int{100}, s.versions...))}
}

func (h *headers) parse(text string) {
	var lines []string
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", "")) {
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	var s section
	for i, line := range lines {
		switch {
		case extensionTitle.MatchString(line):
			title := extensionTitle.FindStringSubmatch(line)
			s.extension, s.group = title[1], ""
			h.beta[s.extension] = title[2] != ""
		case groupComment.MatchString(line):
			s.group = groupAfter(groupComment.FindStringSubmatch(line)[1], s.group)
		case strings.HasPrefix(line, "#if"):
			s.versions = append(s.versions, guardedVersion(line))
		case strings.HasPrefix(line, "#endif"):
			s.versions = s.versions[:len(s.versions)-1]
		case macro.MatchString(line):
			parts := macro.FindStringSubmatch(line)
			h.addMacro(parts[1], parts[2], s)
		case scalarTypedef.MatchString(line):
			parts := scalarTypedef.FindStringSubmatch(line)
			h.addTypedef(api.Type(parts[2]), api.Type(parts[1]))
		case structStart.MatchString(line):
			h.addStruct(lines[i+1:])
		case strings.HasPrefix(line, "extern ") && line != `extern "C" {`:
			h.addFunction(lines[i:], s.origin())
		}
	}
}

var (
	typeName = regexp.MustCompile(`^cl_\w+$`)
	// notEnumerations are the types whose macros are sizes or masks, and not values of the type.
	notEnumerations = []string{"cl_version", "cl_uint"}
)

// groupAfter gives the type of the constants that follow a comment. It is empty if the comment names no type.
func groupAfter(comment string, before api.Type) api.Type {
	firstWord, _, _ := strings.Cut(comment, " ")
	switch {
	case strings.Contains(comment, "reserved"): // a remark about a gap in the values
		return before
	case strings.HasSuffix(strings.ToLower(comment), "error codes"):
		return api.Status
	case comment == "command execution status":
		return api.ExecutionStatus
	case typeName.MatchString(firstWord) && !slices.Contains(notEnumerations, firstWord):
		return api.Type(firstWord)
	}
	return ""
}

func guardedVersion(line string) int {
	digits := versionGuard.FindStringSubmatch(line)
	if digits == nil {
		return 0
	}
	version, _ := strconv.Atoi(digits[1] + digits[2] + "0") // cannot fail: the text has only digits
	return version
}

var (
	cast      = regexp.MustCompile(`\((cl_\w+|intptr_t)\)`)
	macroName = regexp.MustCompile(`\bCL_\w+`)
)

// addMacro ignores a macro that is no number, and a second definition of one.
func (h *headers) addMacro(name, expression string, s section) {
	if _, defined := h.macros[name]; defined {
		return
	}
	expression = macroName.ReplaceAllStringFunc(cast.ReplaceAllString(expression, ""), func(other string) string {
		if value, ok := h.macros[other]; ok {
			return strconv.FormatInt(value, 10)
		}
		return other
	})
	// Without their casts, these expressions mean the same in Go as in C.
	result, err := types.Eval(token.NewFileSet(), nil, token.NoPos, expression)
	if err != nil || result.Value == nil || result.Value.Kind() != constant.Int {
		return
	}
	h.macros[name], _ = constant.Int64Val(result.Value)
	if s.group != "" {
		h.Constants = append(h.Constants, api.Constant{
			Name: name, Value: h.macros[name], Type: s.group, Origin: s.origin(),
		})
	}
}

func (h *headers) addTypedef(name, base api.Type) {
	h.sizes[name] = h.sizeOf(base)
	if base == "cl_bitfield" {
		h.Bitfields = append(h.Bitfields, name)
	}
}

// sizeOf is 0 for a type that is neither a scalar nor a pointer.
func (h *headers) sizeOf(t api.Type) int {
	if strings.HasSuffix(string(t), "*") {
		return 8
	}
	return h.sizes[t]
}

var declarator = regexp.MustCompile(`^(.*?) ?(\w+)(\[(\w*)\])?$`)

// splitDeclaration takes "const size_t* origin" or "char name[N]" apart. The brackets are in the third result.
func splitDeclaration(text string) (t api.Type, name, brackets string) {
	parts := declarator.FindStringSubmatch(strings.TrimSpace(text))
	return typeNamed(parts[1]), parts[2], parts[3]
}

// typeNamed returns the C type in text, spelled with one space before any stars, as in "char **".
func typeNamed(text string) api.Type {
	stars := strings.Repeat("*", strings.Count(text, "*"))
	return api.Type(strings.TrimSpace(strings.TrimRight(text, "* ") + " " + stars))
}

// addStruct reads the fields up to the closing brace. It ignores a struct that contains another.
func (h *headers) addStruct(lines []string) {
	var s api.Struct
	alignment, inUnion := 1, false
	for _, line := range lines {
		switch {
		case strings.HasPrefix(line, "#"): // only the union of cl_image_desc has these; its first member is outside
			inUnion = strings.HasPrefix(line, "#if")
			continue
		case inUnion || line == "":
			continue
		case strings.HasPrefix(line, "}"):
			s.Name, s.Size = api.Type(strings.Trim(line, "} ;")), roundUp(s.Size, alignment)
			h.Structs = append(h.Structs, s)
			return
		}
		t, name, brackets := splitDeclaration(strings.TrimSuffix(line, ";"))
		field := api.Field{Type: t, Name: name, Size: h.sizeOf(t), Length: int(h.macros[strings.Trim(brackets, "[]")])}
		if field.Size == 0 || brackets != "" && field.Length == 0 {
			return
		}
		field.Offset = roundUp(s.Size, field.Size)
		s.Size = field.Offset + field.Size*max(field.Length, 1)
		s.Fields = append(s.Fields, field)
		alignment = max(alignment, field.Size)
	}
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

var (
	callback    = regexp.MustCompile(`void \(CL_CALLBACK ?\* ?(\w+)\) ?\([^)]*\)`)
	decorations = regexp.MustCompile(`extern |CL_API_\w+ ?`)
	prototype   = regexp.MustCompile(`^(.*?) ?(cl[A-Z]\w*) ?\((.*)\)`)
)

// addFunction reads a prototype, up to its semicolon.
func (h *headers) addFunction(lines []string, origin api.Origin) {
	last := slices.IndexFunc(lines, func(line string) bool { return strings.HasSuffix(line, ";") })
	text := callback.ReplaceAllString(strings.Join(lines[:last+1], " "), "callback $1")
	parts := prototype.FindStringSubmatch(decorations.ReplaceAllString(text, ""))
	f := api.Function{Name: parts[2], Returns: typeNamed(parts[1]), Origin: origin}
	for declaration := range strings.SplitSeq(parts[3], ",") {
		if strings.TrimSpace(declaration) == "void" {
			continue
		}
		t, name, brackets := splitDeclaration(declaration)
		if brackets != "" {
			t = typeNamed(string(t) + "*")
		}
		f.Parameters = append(f.Parameters, api.Parameter{Type: t, Name: name})
	}
	h.Functions = append(h.Functions, f)
}
