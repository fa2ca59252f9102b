// Package files turns a user's own files into cases. It reads the files of piglit's program tester (.program_test, and
// .cl with a configuration in a comment), and the programs that `clconform fuzz` saves.
//
// [Load] reads the files in the supervising process. Each case carries its program and its headers to a worker, which
// runs it through the test [Served]. A mistake in a file is reported as an error of that file, and not as a failure of
// the driver.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"clconform/harness"
	"clconform/internal/fuzz"
	"clconform/internal/text/lines"
	"clconform/internal/userfile"
	"clconform/internal/userfile/csource"
	"clconform/internal/userfile/piglit"
)

// maxFiles limits a search, so that a wrong folder is refused quickly.
const maxFiles = 20000

// The extensions of the files' names.
const (
	sourceExtension = ".cl"
	testExtension   = ".program_test"
	savedExtension  = ".json"
)

// file is a file that the user named, or that was found below a folder that the user named.
type file struct {
	path         string // the path to open
	relativePath string // the path relative to the folder that was named
	found        bool   // it was found in a folder, and not named itself
	unreadable   error  // the error, if this is a folder that cannot be read
}

func (f file) extension() string { return strings.ToLower(filepath.Ext(f.path)) }

// Load makes cases from files, and from the files below folders. An invalid file gives one case, which ends as an error
// and says why. The cases can only run in workers that have [Served].
func Load(paths ...string) (harness.Suite, error) { return LoadFor(harness.Settings{}, paths...) }

// loader holds what the files of a run share.
type loader struct {
	sources  csource.Reader
	options  []csource.Option // the build options of the run
	names    namer
	included func() map[string]bool // the paths of the files that are included as headers
}

// LoadFor is [Load] for a run with those settings, whose build options may name headers and their folders.
func LoadFor(settings harness.Settings, paths ...string) (harness.Suite, error) {
	options, err := csource.ParseOptions(settings.BuildOptions)
	if err != nil {
		return nil, fmt.Errorf("the run's build options: %w", err)
	}
	var all []file
	for _, path := range paths {
		found, err := find(path)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	var suite harness.Suite
	l := &loader{options: options, names: namer{}}
	documents := withoutNonTests(l.readAll(all))
	l.included = sync.OnceValue(func() map[string]bool { return l.headersOf(documents) })
	for _, d := range documents {
		for _, c := range l.cases(d) {
			suite = append(suite, c)
		}
	}
	if len(suite) == 0 {
		return nil, fmt.Errorf("there is no %s or %s file, nor a program that fuzz saved, in %s",
			sourceExtension, testExtension, strings.Join(paths, " or "))
	}
	return suite, nil
}

func find(path string) (found []file, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []file{{path: path, relativePath: filepath.Base(path)}}, nil
	}
	seen := 0
	// The trailing separator makes WalkDir follow path if it is a symbolic link.
	err = filepath.WalkDir(path+string(filepath.Separator), func(below string, entry fs.DirEntry, err error) error {
		seen++
		if seen > maxFiles {
			return fmt.Errorf("%s holds more than the limit of %d files: give a folder below it", path, maxFiles)
		}
		f := file{path: filepath.Clean(below), found: true, unreadable: err}
		f.relativePath, err = filepath.Rel(path, below)
		switch {
		case f.unreadable != nil:
			found = append(found, f)
		case entry.IsDir() && f.relativePath != "." && (strings.HasPrefix(entry.Name(), ".") || holdsParts(below)):
			return fs.SkipDir
		case !entry.IsDir() && slices.Contains([]string{sourceExtension, testExtension, savedExtension}, f.extension()):
			found = append(found, f)
		}
		return err
	})
	return found, err
}

// holdsParts reports whether a folder has only the programs or the data of the tests beside it.
func holdsParts(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, userfile.PartsMark))
	return err == nil
}

// document is a file that has been read. It has a piglit program, a program that the fuzzer saved, or an error.
type document struct {
	file
	program *piglit.File
	saved   []byte
	err     error
}

func (l *loader) readAll(all []file) (documents []document) {
	read := map[string]bool{}
	for _, f := range all {
		absolute, _ := filepath.Abs(f.path)
		if !read[absolute] {
			read[absolute] = true
			documents = append(documents, l.read(f))
		}
	}
	return documents
}

func (l *loader) read(f file) document {
	d := document{file: f, err: f.unreadable}
	if d.err != nil {
		return d
	}
	switch f.extension() {
	case sourceExtension, testExtension:
		d.program, d.err = piglit.Read(&l.sources, f.path, f.extension() == sourceExtension)
	case savedExtension:
		d.saved, d.err = lines.ReadRegular(f.path, fuzz.MaxFileBytes)
		if d.err == nil {
			_, _, d.err = fuzz.Decode(f.path, d.saved, targets...)
		}
	default:
		d.err = errors.New(f.path + " is not a .cl or .program_test file, nor a program.json that fuzz saved")
	}
	return d
}

var savedMark = regexp.MustCompile(`(?i)"Program"\s*:\s*\{|"SequenceFormat"`)

// withoutNonTests removes the files found in a folder that are not tests by themselves: the source of another file's
// program, the kernel.cl beside a saved program, and unrelated JSON files.
func withoutNonTests(documents []document) []document {
	parts := map[string]bool{}
	for _, d := range documents {
		if d.program != nil && d.program.Path != d.path {
			parts[d.program.Path] = true
		}
		if filepath.Base(d.path) == fuzz.ProgramFile {
			parts[filepath.Join(filepath.Dir(d.path), "kernel.cl")] = true
		}
	}
	return slices.DeleteFunc(documents, func(d document) bool {
		isPart := parts[d.path] && d.program != nil && !d.program.Configured
		isOther := d.extension() == savedExtension && filepath.Base(d.path) != fuzz.ProgramFile &&
			!savedMark.Match(d.saved)
		return d.found && (isPart || isOther)
	})
}
