package bench

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"clconform/internal/text/atomicfile"
)

// The tuner searches for the fastest work-group size of each benchmark. This file saves its choices between runs.

const (
	cacheFormat  = 1
	maxCacheSize = 64 << 20
)

type cacheKey struct {
	Device string `json:"device"`
	Driver string `json:"driver"`
	Case   string `json:"case"`
	Kernel string `json:"kernel"` // a hash
	Shape  string `json:"shape"`  // the global size
}

type cacheEntry struct {
	cacheKey
	Launch
}

type cache struct {
	Format  int          `json:"format"`
	Winners []cacheEntry `json:"winners"` // the fastest launch of each benchmark
}

var errNewerFormat = errors.New("it was written by a newer release")

func readCache(name string) (c cache, err error) {
	file, err := os.Open(name)
	if errors.Is(err, os.ErrNotExist) {
		return cache{}, nil
	} else if err != nil {
		return cache{}, err
	}
	defer file.Close()
	err = json.NewDecoder(io.LimitReader(file, maxCacheSize)).Decode(&c)
	switch {
	case c.Format > cacheFormat:
		return cache{}, errNewerFormat
	case err != nil:
		return cache{}, fmt.Errorf("it is damaged (%w)", err)
	case c.Format < 1:
		return cache{}, errors.New("it is damaged (it has no format number)")
	}
	return c, nil
}

// PrepareCache gives the file for [harness.Settings.TunerCache]: the named one, or else one in the user's cache folder.
// It warns if the file cannot be read, and so will be ignored.
func PrepareCache(named string) (file string, warnings []string) {
	file = named
	if file == "" {
		dir, err := os.UserCacheDir()
		if err != nil {
			dir = filepath.Join(os.TempDir(), fmt.Sprint("cache-", os.Getuid()))
		}
		file = filepath.Join(dir, "clconform", "tuner.json")
	}
	if _, err := readCache(file); err != nil {
		warnings = []string{fmt.Sprintf("the tuner cache %s is ignored: %v", file, err)}
	}
	return file, warnings
}

func lookUp(file string, key cacheKey) (Launch, bool) {
	c, _ := readCache(file) // PrepareCache has warned
	if i := slices.IndexFunc(c.Winners, func(w cacheEntry) bool { return w.cacheKey == key }); i >= 0 {
		return c.Winners[i].Launch, true
	}
	return Launch{}, false
}

// store replaces the file atomically. It first renames a damaged file, and does not touch one from a newer release.
func store(file string, key cacheKey, launch Launch) error {
	c, err := readCache(file)
	if errors.Is(err, errNewerFormat) {
		return err
	}
	if info, statErr := os.Stat(file); statErr == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file", file)
	}
	if err != nil {
		if err := os.Rename(file, file+".damaged"); err != nil {
			return err
		}
	}
	c.Format = cacheFormat
	c.Winners = slices.DeleteFunc(c.Winners, func(w cacheEntry) bool { return w.cacheKey == key })
	c.Winners = append(c.Winners, cacheEntry{key, launch})
	text, err := json.Marshal(c)
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o777)); err != nil {
		return err
	}
	return atomicfile.Write(file, append(text, '\n'), 0o666)
}
