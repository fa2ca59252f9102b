package spirv

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"clconform/internal/text/atomicfile"
)

const (
	// cacheVersion is part of every cache key. Increase it when the way that we call the OpenCL C to SPIR-V compiler
	// changes.
	cacheVersion = 3
	// maxPerFolder limits the files in each of the cache's 256 folders, which the fuzzer would otherwise fill without
	// end.
	maxPerFolder = 32
)

// cacheEntry is the path of a job's module in the cache, or "" if there is no cache. Errors of the cache are ignored,
// because they only cost time.
//
// Only a module that spirv-val has accepted is cached. A failure is never cached: its cause may be a library, a disk or
// a script that the key does not cover, and may be repaired at any moment.
type cacheEntry string

func (f FrontEnd) cacheEntry(j Job, from inputs) cacheEntry {
	cache, err := os.UserCacheDir()
	if err != nil || !f.Validates() {
		return ""
	}
	key := sha256.New()
	for _, program := range []string{f.custom, f.clang.compiler, f.clang.translator, f.validator} {
		if info, err := os.Stat(program); err == nil {
			fmt.Fprintln(key, program, info.Size(), info.ModTime().UnixNano())
		}
	}
	fmt.Fprintln(key, cacheVersion, j.Target, j.Arguments(), j.Source)
	// The options name the headers' folder by its digest, but a remote target may give that name to any headers.
	if from.isRemote {
		fmt.Fprintf(key, "remote %q\n", from.headers)
	}
	sum := key.Sum(nil)
	return cacheEntry(filepath.Join(cache, "clconform", "spirv", fmt.Sprintf("%x/%x.spv", sum[:1], sum[1:16])))
}

func (e cacheEntry) module() []byte {
	module, _ := os.ReadFile(string(e))
	return module
}

func (e cacheEntry) write(module []byte) {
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
	if len(others) >= maxPerFolder {
		oldest := slices.MinFunc(others, func(a, b os.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
		_ = os.Remove(filepath.Join(dir, oldest.Name()))
	}
	_ = atomicfile.Write(string(e), module, 0o600)
}
