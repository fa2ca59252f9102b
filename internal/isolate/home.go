package isolate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"clconform/harness"
	"clconform/internal/isolate/worker"
)

// ErrTemporaryFolder marks a worker that could not be given a folder.
var ErrTemporaryFolder = errors.New("set TMPDIR to a folder that exists and has room")

// newHome makes a worker's folder. Drivers can be fatal to each other, so its list of vendors has this one alone.
func newHome(library string) (worker.Home, error) {
	dir, err := os.MkdirTemp(absolute(os.TempDir()), "clconform-")
	home := worker.Home(dir)
	if err == nil {
		err = errors.Join(
			os.Mkdir(home.Work(), 0o700),
			os.Mkdir(home.Vendors(), 0o700),
			os.WriteFile(home.Vendors()+"driver.icd", []byte(library+"\n"), 0o600),
		)
	}
	if err != nil {
		_ = os.RemoveAll(dir)
		return "", fmt.Errorf("cannot make a temporary folder (%w): %w", err, ErrTemporaryFolder)
	}
	return home, nil
}

// absolute keeps a path's meaning in a worker, which has another current folder.
func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil && path != "" {
		return whole
	}
	return path
}

// pathVariables hold paths even where these do not look like any. Other variables are taken for paths if they start
// with a dot and a slash, or end in _DIR, _HOME or _PATH.
var pathVariables = []string{"PATH", "TMPDIR"}

// libraryVariables hold libraries, which are paths if they have a slash.
var libraryVariables = []string{"LD_PRELOAD", LayersVariable}

// environment is [Environment] with the worker's driver in it.
func environment(home worker.Home) []string {
	return append(Environment(), worker.Env+"="+string(home), "OCL_ICD_VENDORS="+home.Vendors())
}

// Environment is ours as workers get it, with relative paths made absolute.
func Environment() (variables []string) {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if name == "OCL_ICD_FILENAMES" || name == "PWD" {
			continue
		}
		parts := strings.Split(value, ":")
		for i, part := range parts {
			if !filepath.IsAbs(part) && isPath(name, part) {
				parts[i] = absolute(part)
			}
		}
		variables = append(variables, name+"="+strings.Join(parts, ":"))
	}
	return variables
}

func isPath(variable, value string) bool {
	endsIn := func(suffix string) bool { return strings.HasSuffix(variable, suffix) }
	_, err := strconv.ParseBool(value)
	isSwitch := err == nil
	switch {
	case isSwitch || strings.HasPrefix(value, "$"): // as in FAST_PATH=1, and $ORIGIN
		return false
	case slices.Contains(libraryVariables, variable):
		return strings.Contains(value, "/")
	case slices.Contains(pathVariables, variable) || slices.ContainsFunc([]string{"_DIR", "_HOME", "_PATH"}, endsIn):
		return true
	}
	return strings.HasPrefix(value, "./") || strings.HasPrefix(value, "../")
}

// The most that is kept of the files that a driver wrote in a case.
const (
	mostDumps     = 32
	mostDumpBytes = 32 << 20
)

// dumps reads the files that the driver has written to its folder since a time, and names those that pass the limits.
func dumps(home worker.Home, since time.Time) (files []harness.File, tooLarge []string) {
	const clockGrain = 10 * time.Millisecond // file times lag the clock
	room := int64(mostDumpBytes)
	folder := os.DirFS(home.Work())
	_ = fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return nil
		}
		info, err := entry.Info()
		if err != nil || info.ModTime().Before(since.Add(-clockGrain)) {
			return nil
		}
		if len(files) == mostDumps || info.Size() > room {
			tooLarge = append(tooLarge, path)
		} else if content, err := fs.ReadFile(folder, path); err == nil {
			files = append(files, harness.File{Name: strings.ReplaceAll(path, "/", "_"), Content: content})
			room -= info.Size()
		}
		return nil
	})
	return files, tooLarge
}
