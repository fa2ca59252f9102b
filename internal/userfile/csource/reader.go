package csource

import (
	"os"
	"path/filepath"
	"sync"

	"clconform/internal/text/lines"
)

// MaxFileBytes is the limit on one file.
const MaxFileBytes = 4 << 20

// ReadText reads a user's file, with any encoding and line endings that an editor may have saved.
func ReadText(path string) (string, error) {
	raw, err := lines.ReadRegular(path, MaxFileBytes)
	if err != nil {
		return "", err
	}
	return lines.Decode(path, raw)
}

// Reader reads each file and folder once, however many programs share it. Its zero value is ready for concurrent use.
type Reader struct {
	files   memo[*File]
	paths   memo[string]
	folders memo[[]os.DirEntry]
}

// Read reads a source or a header.
func (r *Reader) Read(path string) (*File, error) {
	if resolved, err := r.Resolve(path); err == nil {
		path = resolved
	}
	return r.files.get(path, func(path string) (*File, error) {
		text, err := ReadText(path)
		if err != nil {
			return nil, err
		}
		return Parse(text), nil
	})
}

// Resolve returns the absolute path of a file or folder that exists, without symbolic links.
func (r *Reader) Resolve(path string) (string, error) {
	return r.paths.get(path, func(path string) (string, error) {
		absolute, err := filepath.Abs(".")
		if err != nil {
			return "", err
		}
		return filepath.EvalSymlinks(below(absolute, path))
	})
}

// below is like filepath.Join, but leaves ".." for the system to resolve, because a symbolic link may precede it.
func below(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return dir + string(filepath.Separator) + path
}

// list returns the entries of a folder, or none if it cannot be read.
func (r *Reader) list(dir string) []os.DirEntry {
	entries, _ := r.folders.get(dir, os.ReadDir)
	return entries
}

// memo caches a function's result for each path.
type memo[V any] struct{ results sync.Map }

func (m *memo[V]) get(path string, compute func(path string) (V, error)) (V, error) {
	result, _ := m.results.LoadOrStore(path, sync.OnceValues(func() (V, error) { return compute(path) }))
	return result.(func() (V, error))()
}
