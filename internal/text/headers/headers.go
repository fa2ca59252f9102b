// Package headers writes a program's headers to a folder, where a compiler finds them through -I.
//
// The folder is created in the current directory and is named after a digest of its content. This has three effects.
// Its path contains no space. The build options change whenever a header changes, which invalidates the driver's cache.
// And any code that sees the options can find the headers and copy them.
package headers

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"clconform/internal/text/digest"
)

// Set is the headers of one program. Its paths have slashes, and are relative to its folder.
type Set struct {
	Files  map[string]string // the text at each path
	Search []string          // the folders that the compiler is to search, in order
}

// Folder is the name of the set's folder.
func (s Set) Folder() string {
	parts := slices.Clone(s.Search)
	for _, name := range slices.Sorted(maps.Keys(s.Files)) {
		parts = append(parts, name, s.Files[name])
	}
	return "headers-" + digest.Of(parts...).String()
}

// Path converts a file name from a compiler's message to the file's path in the set.
func (s Set) Path(named string) string { return strings.TrimPrefix(path.Clean(named), s.Folder()+"/") }

// Write makes the set's folder, unless the set is empty, and returns the build options that name it.
func (s Set) Write() (options string, remove func() error, err error) {
	options, err = s.WriteIn(".")
	return options, func() error { return os.RemoveAll(s.Folder()) }, err
}

// WriteIn is like Write for a compiler whose current folder is dir.
func (s Set) WriteIn(dir string) (options string, err error) {
	folder := s.Folder()
	for name, text := range s.Files {
		if err := writeFile(filepath.Join(dir, folder, name), text); err != nil {
			return "", err
		}
	}
	var words []string
	for _, searched := range s.Search {
		words = append(words, "-I", path.Join(folder, searched))
	}
	return strings.Join(words, " "), nil
}

// writeFile backdates the file, because after a crash every new file in the current folder is saved as a dump that the
// driver wrote.
func writeFile(name, text string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		return err
	}
	date := time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)
	return os.Chtimes(name, date, date)
}

var folderOption = regexp.MustCompile(`(?:^| )-I (headers-[0-9a-f]{10})/`)

// File is a header, by its path below the compiler's current folder.
type File struct{ Path, Text string }

var inFolder = regexp.MustCompile(`^headers-[0-9a-f]{10}/`)

// IsInSet tells whether the file lies in a folder that is named like that of a [Set].
func (f File) IsInSet() bool { return inFolder.MatchString(filepath.ToSlash(filepath.Clean(f.Path))) }

// Copy copies the folder that [Set.Write] has named in the options, if there is one, into dir. It lists the files by
// their paths below dir.
func Copy(options, dir string) (paths []string, err error) {
	files, err := Read(options)
	if err != nil {
		return nil, err
	}
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	return paths, WriteAll(dir, files)
}

// WriteAll writes the files that [Read] has given into dir.
func WriteAll(dir string, files []File) error {
	for _, f := range files {
		if !filepath.IsLocal(f.Path) {
			return fmt.Errorf("the header %s lies outside the program's folder", f.Path)
		}
		if err := writeFile(filepath.Join(dir, f.Path), f.Text); err != nil {
			return fmt.Errorf("cannot copy the program's headers: %w", err)
		}
	}
	return nil
}

// Read reads the folder that [Set.Write] has named in the options, if there is one.
func Read(options string) (files []File, err error) {
	match := folderOption.FindStringSubmatch(options)
	if match == nil {
		return nil, nil
	}
	err = filepath.WalkDir(match[1], func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(name)
		files = append(files, File{name, string(text)})
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("cannot copy the program's headers: %w", err)
	}
	return files, nil
}
