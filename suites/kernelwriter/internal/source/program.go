package source

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"clconform/harness"
	"clconform/harness/cl"
)

// This file writes the source of a program that has one form or several.

const (
	// room is how many bytes of global and of local memory a work-item has for itself.
	room = 1024
	// zeroPlaces is how many different zeros the inputs of a work-item are added to.
	zeroPlaces = 64
	// zeroBytes is the size of the buffer of zeros. It is a multiple of every alignment that a driver may want.
	zeroBytes = 4096
)

//go:embed program.cl
var programText string

var programTemplate = parseTemplate(programText)

// parseTemplate reads a Go template whose actions are in [[ and ]], because C itself can have {{.
func parseTemplate(text string) *template.Template {
	functions := template.FuncMap{"next": func(n int) int { return n + 1 }}
	return template.Must(template.New("").Delims("[[", "]]").Funcs(functions).Parse(text))
}

func execute[Data any](t *template.Template, data Data) string {
	var text strings.Builder
	harness.Do(t.Execute(&text, data))
	return text.String()
}

// program is the data of program.cl.
type program struct {
	Widest   string // the type with the strictest alignment
	Room     int
	Zeros    int
	Literals bool
	Forms    []written
	Called   []written // the forms that are not kernels themselves
}

// written is an instance as one program has it.
type written struct {
	Title      string
	Number     int // in the program
	Extensions []string
	Macros     []macro
	Text       string
	Test       string // the name of its test function

	expected []expectation
	words    int // the size of a work-item's results
}

type macro struct{ Name, Parameters, Value string }

// sourceOf writes a program with the instances, which must have the same variant.
func sourceOf(d *cl.Device, instances []instance) string {
	p := program{Widest: "int16", Room: room, Zeros: zeroBytes, Literals: instances[0].literals}
	if d.Int64() {
		p.Widest = "long16"
	}
	for number, i := range instances {
		w := i.write(d, number)
		p.Forms = append(p.Forms, w)
		if !i.isKernel {
			p.Called = append(p.Called, w)
		}
	}
	return execute(programTemplate, p)
}

var (
	inputCall = regexp.MustCompile(`\bIN\(`)
	testWord  = regexp.MustCompile(`\bTEST\b`)
)

// testName names the test function of the form that has a number in its program.
func testName(number int) string { return prefix(number) + "test" }

// prefix is what $ stands for.
func prefix(number int) string { return fmt.Sprintf("f%d_", number) }

func (i instance) write(d *cl.Device, number int) written {
	w := written{Title: i.file + "/" + i.name, Number: number, Test: testName(number), Extensions: i.extensions(d)}
	w.Text, w.expected, w.words = i.recordResults(d, execute(parseTemplate(i.text), models{i.typ, d}))
	head, ids := i.testHead()
	w.Text = testWord.ReplaceAllLiteralString(w.Text, head)
	w.Text = strings.ReplaceAll(w.Text, "$", prefix(number))
	inputs := 0
	w.Text = inputCall.ReplaceAllStringFunc(w.Text, func(string) string {
		inputs++
		return fmt.Sprintf("INPUT(%d, ", inputs%zeroPlaces)
	})
	w.Macros = slices.Concat(ids, i.macros(), []macro{{Name: "WORDS", Value: strconv.Itoa(w.words)}})
	return w
}

// testHead gives what TEST stands for, and the macros for the work-item's ids. A test that is not a kernel gets its ids
// as arguments. Otherwise a compiler that gets work-item functions wrong outside a kernel would fail every form.
func (f *form) testHead() (head string, ids []macro) {
	if f.isKernel {
		ids = []macro{{Name: "ITEM", Value: "get_global_id(0)"}, {Name: "LOCAL_ITEM", Value: "get_local_id(0)"}}
		return "void $test(ARGUMENTS)", ids
	}
	ids = []macro{{Name: "ITEM", Value: "item_"}, {Name: "LOCAL_ITEM", Value: "local_item_"}}
	return "void $test(size_t item_, size_t local_item_, ARGUMENTS)", ids
}

// extensions lists what a form needs a pragma for. Since OpenCL C 1.2, double needs none.
func (i instance) extensions(d *cl.Device) (names []string) {
	uses := func(extension string) bool {
		needsIt := func(n harness.Need) bool { return slices.Contains(n.Covers, extension) }
		return d.Has(extension) && (i.types != nil || slices.ContainsFunc(i.form.needs, needsIt))
	}
	if uses("cl_khr_fp16") {
		names = append(names, "cl_khr_fp16")
	}
	if uses("cl_khr_fp64") && i.language == 110 {
		names = append(names, "cl_khr_fp64")
	}
	return names
}

// macros defines the instance's type and address space. forms/README.md describes them.
func (i instance) macros() (macros []macro) {
	if i.types != nil {
		var components []string
		for c := range i.typ.Count {
			components = append(components, fmt.Sprintf("(E)(n + %d)", c))
		}
		macros = []macro{
			{Name: "T", Value: i.typ.String()},
			{Name: "E", Value: i.typ.Scalar.String()},
			{Name: "WIDTH", Value: strconv.Itoa(i.typ.Count)},
			{"LITERAL", "(n)", "((T)(" + strings.Join(components, ", ") + "))"},
			{"ALL", "(n)", "((T)((E)(n)))"},
			{"VALUE", "(n)", "((T)(ALL(n) + LITERAL(0)))"},
		}
	}
	if i.spaces {
		qualifier := string(i.space)
		if i.space == generic {
			qualifier = ""
		}
		macros = append(macros, macro{Name: "SPACE", Value: qualifier})
		macros = append(macros, macro{Name: "ROOM", Value: "ROOM_" + string(i.space)})
	}
	return macros
}
