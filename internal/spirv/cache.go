package spirv

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/renameio/v2"
)

const (
	// recipe counts the changes to how we call a front end, which outdate the cached modules.
	recipe = 2
	// perFolder bounds each of the cache's 256 folders, which a fuzzer would otherwise fill without end.
	perFolder = 32
	// refusalLife is short, since a front end may have failed for want of room or time.
	refusalLife = time.Hour

	moduleEnding, refusalEnding = ".spv", ".txt"
)

// entry is a job's file in the cache, without its ending, or "" if there is no cache. A cache
// that fails only costs time.
type entry string

func (f FrontEnd) entry(j Job) entry {
	cache, err := os.UserCacheDir()
	if err != nil {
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
	return entry(filepath.Join(cache, "clconform", "spirv", fmt.Sprintf("%x/%x", sum[:1], sum[1:16])))
}

func (e entry) module() []byte {
	module, _ := os.ReadFile(string(e) + moduleEnding)
	return module
}

func (e entry) refusal() string {
	if info, err := os.Stat(string(e) + refusalEnding); err != nil || time.Since(info.ModTime()) > refusalLife {
		return ""
	}
	reason, _ := os.ReadFile(string(e) + refusalEnding)
	return string(reason)
}

func (e entry) write(ending string, content []byte) {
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
	_ = renameio.WriteFile(string(e)+ending, content, 0o600)
}
