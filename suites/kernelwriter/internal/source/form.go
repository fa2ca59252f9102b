package source

import (
	"embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"clconform/harness"
	"clconform/suites/internal/ctype"
)

// This file reads the forms and their headings.

//go:embed forms/*.cl
var files embed.FS

// A form is a few lines of OpenCL C that use one construct, and state their results.
type form struct {
	file, name string
	sections   []string // of C99 by number, and of OpenCL C by title
	text       string

	types       []ctype.Type // what T stands for; nil if the form has no T
	spaces      bool         // it has SPACE
	since       language
	until       language
	needs       []harness.Need
	buildOption string

	isKernel   bool // its test is a kernel, and not a function that a shared kernel calls
	apart      bool // it is never in a batch
	fenced     bool // it reads up to the end of a buffer, which an inaccessible page follows
	oneItem    bool // it needs work-groups of one work-item
	fromSource bool // it checks the driver's own front end, so the run's build mode and options do not apply
	// mayExceedLimit is set if a compiler may refuse the form, as for its size. A refusal is then only a warning.
	mayExceedLimit bool
	// advisory is set if the specification allows other results, although applications expect these.
	advisory bool
	// invalid says what the specification asks of a compiler if INVALID is defined. It is empty for other forms.
	invalid demand
}

// tags has the meaning of each word that may follow a heading.
var tags = map[string]func(*form){
	"each_type":           func(f *form) { f.types = typesOf(scalars, widths) },
	"each_scalar":         func(f *form) { f.types = typesOf(scalars, widths[:1]) },
	"each_vector":         func(f *form) { f.types = typesOf(scalars, widths[1:]) },
	"each_integer":        func(f *form) { f.types = typesOf(integers, widths) },
	"each_integer_scalar": func(f *form) { f.types = typesOf(integers, widths[:1]) },
	"each_integer_vector": func(f *form) { f.types = typesOf(integers, widths[1:]) },
	"each_space":          func(f *form) { f.spaces = true },

	"since_1.2": func(f *form) { f.since = 120 },
	"since_2.0": func(f *form) { f.since = 200 },
	"since_3.0": func(f *form) { f.since = 300 },
	"since_3.1": func(f *form) { f.since = 310 },
	"until_1.2": func(f *form) { f.until = 120 },

	"long":    needing(harness.LongIntegers()),
	"double":  needing(harness.Doubles()),
	"half":    needing(harness.Extension("cl_khr_fp16")),
	"images":  needing(harness.Images()),
	"generic": needing(harness.GenericSpace()),
	"globals": needing(harness.LanguageFeature("__opencl_c_program_scope_global_variables")),
	"blocks":  needing(harness.LanguageFeature("__opencl_c_device_enqueue")),

	"correctly_rounded": func(f *form) {
		f.buildOption, f.apart = "-cl-fp32-correctly-rounded-divide-sqrt", true
		f.needs = append(f.needs, harness.CorrectRounding())
	},

	"kernel":      func(f *form) { f.isKernel = true },
	"apart":       func(f *form) { f.apart = true },
	"fenced":      func(f *form) { f.fenced = true },
	"one_item":    func(f *form) { f.oneItem = true },
	"from_source": func(f *form) { f.fromSource = true },
	"limit":       func(f *form) { f.mayExceedLimit = true },
	"advisory":    func(f *form) { f.advisory = true },

	string(anError):     func(f *form) { f.invalid = anError },
	string(unsupported): func(f *form) { f.invalid = unsupported },
}

func needing(need harness.Need) func(*form) {
	return func(f *form) { f.needs = append(f.needs, need) }
}

var (
	integers = []harness.Scalar{
		harness.Int8, harness.Uint8, harness.Int16, harness.Uint16,
		harness.Int32, harness.Uint32, harness.Int64, harness.Uint64,
	}
	scalars = append(slices.Clone(integers), harness.Half, harness.Float, harness.Double)
	widths  = []int{1, 2, 3, 4, 8, 16}
)

func typesOf(scalars []harness.Scalar, widths []int) (types []ctype.Type) {
	for _, scalar := range scalars {
		for _, width := range widths {
			types = append(types, ctype.Vector(scalar, width))
		}
	}
	return types
}

func fileNames() []string { return slices.Sorted(maps.Keys(rules)) }

// forms has the forms of each file.
var forms = sync.OnceValue(func() map[string][]*form {
	all := map[string][]*form{}
	for _, file := range fileNames() {
		text := harness.Must(files.ReadFile("forms/" + file + ".cl"))
		all[file] = harness.Must(parseForms(file, string(text)))
	}
	return all
})

// heading matches the first line of a form, as in "swap (6.5.16; Assignment Operator) each_type".
var heading = regexp.MustCompile(`^(\w+) \((.+)\)([\w .]*)$`)

func parseForms(file, text string) (parsed []*form, err error) {
	for _, part := range strings.Split(text, "\n// FORM ")[1:] {
		first, rest, _ := strings.Cut(part, "\n")
		match := heading.FindStringSubmatch(first)
		if match == nil {
			return nil, fmt.Errorf("%s.cl: cannot read the heading %q", file, first)
		}
		f := &form{file: file, name: match[1], sections: strings.Split(match[2], "; "), text: rest}
		f.since, f.until = 110, 310
		for _, word := range strings.Fields(match[3]) {
			apply := tags[word]
			if apply == nil {
				return nil, fmt.Errorf("%s.cl: the form %s has the unknown tag %s", file, f.name, word)
			}
			apply(f)
		}
		parsed = append(parsed, f)
	}
	return parsed, nil
}

// citation names the form's sections for a message.
func (f *form) citation() string {
	var cited []string
	for _, section := range f.sections {
		if '0' <= section[0] && section[0] <= '9' {
			cited = append(cited, "C99 "+section)
		} else {
			cited = append(cited, fmt.Sprintf("OpenCL C %q", section))
		}
	}
	return strings.Join(cited, ", ")
}
