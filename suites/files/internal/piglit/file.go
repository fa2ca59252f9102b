// Package piglit reads the files of piglit's program tester: a .program_test file, or a .cl file with the same
// configuration in a comment. docs/files.md describes the format.
package piglit

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"clconform/harness/cl"
	"clconform/internal/claims"
	"clconform/internal/text/lines"
)

// The limits.
const (
	mostFileBytes = 4 << 20
	mostTestBytes = 256 << 20 // in the arguments of one test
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
	own := d.CVersion
	if p.LeastC > own && claims.Speaks(d, p.LeastC) { // from OpenCL 3.0 on, a device may offer more than it reports
		own = p.LeastC
	}
	return min(own, d.Version, cmp.Or(p.MostC, own))
}

// Test is one launch.
type Test struct {
	Name       string
	Line       int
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
	if strings.Contains(p.Source, "include") {
		p.Options = withFolders(p.Options, dir)
	}
	return nil
}

func beside(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// withFolders makes the folders of -I absolute, since a driver runs elsewhere, and adds the source's own. A relative
// one is looked for from the current folder, as piglit does, and then from the source.
func withFolders(options, dir string) string {
	var words, folders []string
	for rest := strings.Fields(options); len(rest) > 0; rest = rest[1:] {
		folder, isFolder := strings.CutPrefix(rest[0], "-I")
		if isFolder && folder == "" && len(rest) > 1 {
			folder, rest = rest[1], rest[1:]
		}
		if !isFolder {
			words = append(words, rest[0])
			continue
		}
		folders = append(folders, folder, beside(dir, folder))
	}
	for _, folder := range append(folders, dir) {
		folder, _ = filepath.Abs(folder)
		if strings.ContainsAny(folder, " \t\"") {
			folder = strconv.Quote(folder)
		}
		words = append(words, "-I", folder)
	}
	return strings.Join(words, " ")
}
