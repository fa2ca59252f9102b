// Package piglit reads the files of piglit's program tester: a .program_test file, or a .cl file with the same
// configuration in a comment. docs/files.md describes the format.
package piglit

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"clconform/harness/cl"
	"clconform/internal/claims"
	"clconform/internal/text/lines"
)

// The limits.
const (
	mostFileBytes = 4 << 20
	mostTestBytes = 64 << 20 // in the arguments of one test
)

// File is a program and its tests.
type File struct {
	Program
	Tests      []Test
	Configured bool   // it has a configuration
	SourceFile string // the other file that its program came from, if any
}

// Program is what is built, and the devices that it is for.
type Program struct {
	Source       string
	Binary       []byte // in place of the source
	Options      string
	Kernel       string // that of the tests which name none
	MustNotBuild bool

	NeedsImages                          bool
	LeastC, MostC                        cl.Version // of OpenCL C, or 0
	PlatformPattern, DevicePattern       string     // regular expressions
	PlatformExtensions, DeviceExtensions []string
}

// Language is the version of OpenCL C that the program is built for on a device.
func (p *Program) Language(d *cl.Device) cl.Version {
	most := min(max(d.CVersion, p.LeastC), d.Version) // from OpenCL 3.0 on, a device may offer more than it reports
	for _, v := range []cl.Version{310, 300, 200, 120, 110} {
		if v <= min(most, cmp.Or(p.MostC, most)) && claims.Speaks(d, v) {
			return v
		}
	}
	return 100
}

// Test is one launch.
type Test struct {
	Name       string
	Line       int
	Place      string // the file and the line
	Kernel     string
	Range      cl.Range
	MustDiffer bool // each of Out must be wrong
	In, Out    []Argument
}

// Arguments lists those that go in, and then those that come out.
func (t *Test) Arguments() []Argument { return slices.Concat(t.In, t.Out) }

// Bytes is the size of all the arguments.
func (t *Test) Bytes() (bytes int) {
	for _, a := range t.Arguments() {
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

// Read reads a file, which with isSource is a .cl file. Its errors begin with the file and a line.
func Read(path string, isSource bool) (*File, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	f, err := parse(text, isSource)
	if err == nil {
		err = f.fetch(filepath.Dir(path))
	}
	if at, ok := errors.AsType[*lineError](err); ok {
		return nil, fmt.Errorf("%s:%d: %w", path, at.line, at.error)
	}
	for i, test := range f.Tests {
		f.Tests[i].Place = fmt.Sprintf("%s:%d", path, test.Line)
	}
	return &f.File, err
}

func readText(path string) (string, error) {
	raw, err := lines.ReadRegular(path, mostFileBytes)
	if err != nil {
		return "", err
	}
	return lines.Decode(path, raw)
}

// fetch reads the program from the file that the configuration names, and lets it find its headers.
func (p *parser) fetch(dir string) (err error) {
	if p.programFile.value != "" {
		p.SourceFile = beside(dir, lines.Unquote(p.programFile.value))
		if p.programFile.key == binaryFileKey {
			p.Binary, err = lines.ReadRegular(p.SourceFile, mostFileBytes)
		} else {
			p.Source, err = readText(p.SourceFile)
		}
		if err != nil {
			return &lineError{p.programFile.line, err}
		}
		dir = filepath.Dir(p.SourceFile)
	}
	if strings.TrimSpace(p.Source) == "" && len(p.Binary) == 0 {
		return errorAt(p.programLine, "the program is empty")
	}
	if p.Source, p.Options, err = include(p.Source, p.Options, dir); err != nil {
		return &lineError{p.programLine, err}
	}
	return p.checkKernels()
}

var configuration = regexp.MustCompile(`(?is)\[\s*config\s*\].*?!\*/`)

// checkKernels looks for each test's kernel in a source that cannot put names together.
func (p *parser) checkKernels() error {
	if p.Binary != nil || strings.Contains(p.Source, "##") || strings.Contains(p.Source, "include") {
		return nil
	}
	code, found := p.Options+" "+configuration.ReplaceAllString(p.Source, ""), map[string]bool{}
	for _, test := range p.Tests {
		if !found[test.Kernel] && !strings.Contains(code, test.Kernel) {
			return errorAt(test.Line, "the program has no kernel %s", quoted(test.Kernel))
		}
		found[test.Kernel] = true
	}
	return nil
}

func beside(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
