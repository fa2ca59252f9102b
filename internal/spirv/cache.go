package spirv

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"
)

const (
	// recipe counts the changes to how we call a front end, which outdate the cached modules.
	recipe = 3
	// perFolder bounds each of the cache's 256 folders, which a fuzzer would otherwise fill without end.
	perFolder = 32
)

// entry is the file of a job's module in the cache, or "" if there is no cache. A cache that fails only costs time.
//
// Only a module that spirv-val has accepted is kept. A failure never is: its cause may lie in a library, a disk or a
// script that the key does not cover, and may be repaired at any moment.
type entry string

func (f FrontEnd) entry(j Job) entry {
	cache, err := os.UserCacheDir()
	if err != nil || !f.Validates() {
		return ""
	}
	key := sha256.New()
	for _, program := range []string{f.own, f.clang.compiler, f.clang.translator, f.validator} {
		if info, err := os.Stat(program); err == nil {
			fmt.Fprintln(key, program, info.Size(), info.ModTime().UnixNano())
		}
	}
	fmt.Fprintln(key, recipe, j.Target, j.Arguments(), j.Source)
	sum := key.Sum(nil)
	return entry(filepath.Join(cache, "clconform", "spirv", fmt.Sprintf("%x/%x.spv", sum[:1], sum[1:16])))
}

func (e entry) module() []byte {
	module, _ := os.ReadFile(string(e))
	return module
}

func (e entry) write(module []byte) {
	dir := filepath.Dir(string(e))
	if e == "" || os.MkdirAll(dir, 0o700) != nil {
		return
	}
	files, _ := os.ReadDir(dir)
	var others []os.FileInfo
	for _, file := range files {
		if info, err := file.Info(); err == nil {
			others = append(others, info)
		}
	}
	if len(others) >= perFolder {
		oldest := slices.MinFunc(others, func(a, b os.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
		_ = os.Remove(filepath.Join(dir, oldest.Name()))
	}
	_ = renameio.WriteFile(string(e), module, 0o600)
}
