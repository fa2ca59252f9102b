// Package piglit reads the files of piglit's program tester: a .program_test file, or a .cl file with the same
// configuration in a comment. docs/files.md describes the format.
package piglit

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"clconform/harness/cl"
	"clconform/internal/claims"
	"clconform/internal/text/lines"
	"clconform/internal/userfile/csource"
)

// Version is that of the format. Version 1 is the format of release 8a56350, and needs no key format_version.
const Version = 2

// MaxTestBytes limits the arguments of one test.
const MaxTestBytes = 256 << 20

// The other limits on one test.
const (
	maxWorkItems = 1 << 32
	maxOffset    = 1 << 48
)

// File is a program and its tests.
type File struct {
	Program
	Source     *csource.File // nil for a binary
	Tests      []Test
	Configured bool // it has a configuration
}

// Program says how a file's program is built, and which devices it is for.
type Program struct {
	Path        string // of the file that holds the source or the binary
	LinesBefore int    // the number of lines before the source in that file
	Binary      []byte // in place of a source
	IsModule    bool   // Binary is a SPIR-V module
	// KeepsLanguage means that no -cl-std is added to the options.
	KeepsLanguage bool
	Options       []csource.Option
	OptionsPlace  string // the file and the line that give Options
	Kernel        string // the kernel of the tests that name none
	MustNotBuild  bool

	NeedsImages                          bool
	MinC, MaxC                           cl.Version // of OpenCL C, or 0
	PlatformPattern, DevicePattern       string     // regular expressions
	PlatformExtensions, DeviceExtensions []string
	DeviceFeatures                       []string // of OpenCL C, with their prefix
	// OptionalExtensions are those that the source may use. A device without one of them need not build it.
	OptionalExtensions []string
}

// Language is the version of OpenCL C that the program is built for on a device, unless an option names one.
func (p *Program) Language(d *cl.Device) cl.Version {
	most := min(max(d.CVersion, p.MinC), d.Version) // from OpenCL 3.0 on, a device may offer more than it reports
	for _, v := range []cl.Version{310, 300, 200, 120, 110} {
		if v <= min(most, cmp.Or(p.MaxC, most)) && claims.SupportsOpenCLC(d, v) {
			return v
		}
	}
	return 100
}

// Test is one launch.
type Test struct {
	Name       string
	File       string // the one that declares the test
	Line       int
	Place      string // the file and the line that declare the test
	Kernel     string
	Range      cl.Range
	MustDiffer bool // each argument in Out must differ from its listed values
	In, Out    []Argument
	// Wraps means that the test copies values that are out of their type's range, and so are converted as in C.
	Wraps bool
	// HasUnusedSizes means that its work sizes have numbers for dimensions that it does not use.
	HasUnusedSizes bool
}

// Arguments lists those that go in, and then those that come out.
func (t *Test) Arguments() []Argument { return slices.Concat(t.In, t.Out) }

// Distinct is like Arguments, but leaves out the arg_out of an argument that has an arg_in.
func (t *Test) Distinct() []Argument {
	all := slices.Clone(t.In)
	for _, a := range t.Out {
		if _, goesIn := Find(t.In, a.Name); !goesIn {
			all = append(all, a)
		}
	}
	return all
}

// HasAuthorsValues reports whether the test has an arg_out that does not come from a trusted run.
func (t *Test) HasAuthorsValues() bool {
	return slices.ContainsFunc(t.Out, func(a Argument) bool { return a.Trust.Members == nil })
}

// Find returns the argument that has a name.
func Find(list []Argument, name string) (Argument, bool) {
	if i := slices.IndexFunc(list, func(a Argument) bool { return a.Name == name }); i >= 0 {
		return list[i], true
	}
	return Argument{}, false
}

// Clone returns a test whose arguments and range can be changed. It shares their values.
func (t *Test) Clone() *Test {
	clone := *t
	clone.In, clone.Out = slices.Clone(t.In), slices.Clone(t.Out)
	r := t.Range
	clone.Range = cl.Range{Global: slices.Clone(r.Global), Local: slices.Clone(r.Local), Offset: slices.Clone(r.Offset)}
	return &clone
}

// Bytes is the size of all the arguments.
func (t *Test) Bytes() (bytes int) {
	for _, a := range t.Distinct() {
		bytes += a.Bytes()
	}
	return bytes
}

// Largest is the size of the largest argument.
func (t *Test) Largest() (bytes int) {
	for _, a := range t.Arguments() {
		bytes = max(bytes, a.Bytes())
	}
	return bytes
}

// Read reads a file. isSource says that it is a .cl file. Errors begin with the file and a line.
func Read(sources *csource.Reader, path string, isSource bool) (*File, error) {
	p := newParser(path)
	err := p.read(sources, isSource)
	if at, ok := errors.AsType[*lineError](err); ok {
		return nil, fmt.Errorf("%s: %w", p.place(at.line), at.error)
	}
	if err != nil {
		return nil, err
	}
	return &p.File, nil
}

func (p *parser) read(sources *csource.Reader, isSource bool) error {
	text, err := csource.ReadText(p.path)
	if err != nil {
		return err
	}
	if err := p.parse(text, isSource); err != nil {
		return err
	}
	if p.programFile.value != "" {
		p.Path = beside(filepath.Dir(p.path), lines.Unquote(p.programFile.value))
		if p.programFile.key == sourceFileKey {
			p.Source, err = sources.Read(p.Path)
		} else {
			p.Binary, err = lines.ReadRegular(p.Path, MaxTestBytes)
			p.IsModule = p.programFile.key == moduleFileKey
		}
		if err != nil {
			return &lineError{p.programFile.line, err}
		}
	}
	if len(p.Binary) == 0 && (p.Source == nil || strings.TrimSpace(p.Source.Text) == "") {
		return errorAt(p.programLine, "the program is empty")
	}
	return nil
}

func beside(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
