package csource

import (
	"os"
	"path/filepath"
	"sync"

	"clconform/internal/text/lines"
)

// MostFileBytes is the limit on one file.
const MostFileBytes = 4 << 20

// ReadText reads a user's file, however an editor saved it.
func ReadText(path string) (string, error) {
	raw, err := lines.ReadRegular(path, MostFileBytes)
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

// Resolve gives the absolute path of a file or folder that exists, without symbolic links.
func (r *Reader) Resolve(path string) (string, error) {
	return r.paths.get(path, func(path string) (string, error) {
		absolute, err := filepath.Abs(".")
		if err != nil {
			return "", err
		}
		return filepath.EvalSymlinks(below(absolute, path))
	})
}

// below is filepath.Join, except that it leaves ".." for the system, since a symbolic link may stand before it.
func below(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return dir + string(filepath.Separator) + path
}

// list gives no entries for what is not a folder that can be read.
func (r *Reader) list(dir string) []os.DirEntry {
	entries, _ := r.folders.get(dir, os.ReadDir)
	return entries
}

// memo keeps what a function gave for each path.
type memo[V any] struct{ results sync.Map }

func (m *memo[V]) get(path string, compute func(path string) (V, error)) (V, error) {
	result, _ := m.results.LoadOrStore(path, sync.OnceValues(func() (V, error) { return compute(path) }))
	return result.(func() (V, error))()
}
