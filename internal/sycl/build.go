package sycl

import (
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"clconform/internal/hosttool"
)

// This file builds a SYCL program, and keeps the executable in the user's cache folder.

var (
	//go:embed child.hpp.txt
	header []byte
	//go:embed trivial.cpp.txt
	trivialProgram string
)

// The time limits of the host's work.
const (
	trivialBuildTime = 5 * time.Minute
	buildTime        = 20 * time.Minute
	startTime        = time.Minute
)

// cachedPrograms is how many programs the cache keeps. The least recently used are removed.
const cachedPrograms = 32

// Transient is the line that marks a program which a later run is unlikely to need, such as one of the fuzzer. These
// have a cache of their own, so that they do not push out the others.
const Transient = "\n// clconform: transient\n"

// Sources gives the files of a program, by name. The compiler is given program.cpp.
func Sources(program string) map[string][]byte {
	return map[string][]byte{"child.hpp": header, "program.cpp": []byte(program)}
}

// BuildFailure is a failure of the compiler, or of the executable that it built.
type BuildFailure struct {
	Compiled bool // there is an executable, but it does not start
	Output   string
	Exit     error // the error with which the process ended
}

func (f *BuildFailure) Error() string { return hosttool.Complaint(f.Output, f.Exit) }

// exhausted matches what a compiler says when the host has run out of disk or memory.
var exhausted = regexp.MustCompile(
	`No space left on device|Disk quota exceeded|Cannot allocate memory|out of memory|[Kk]illed`)

// HostFault says why no SYCL program can be built or run on this host. Its text completes "there is no ...".
type HostFault string

func (h HostFault) Error() string { return string(h) }

func noFolder(err error) error { return HostFault("folder for SYCL programs: " + err.Error()) }

type (
	buildKey struct {
		compiler *Compiler
		program  [sha256.Size]byte
	}
	buildResult struct {
		executable string
		err        error
	}
)

// builds caches this process's results. A failure is never cached on disk, because its cause may be repaired.
var builds = map[buildKey]buildResult{}

// Build returns a program's executable, from the user's cache if it is there. The error is a [HostFault], or a
// [*BuildFailure] if the same compiler handles a trivial program correctly.
func (c *Compiler) Build(program string) (string, error) {
	key := buildKey{c, sha256.Sum256([]byte(program))}
	result, known := builds[key]
	if known && result.err == nil {
		_, err := os.Stat(result.executable) // the cache may have been trimmed since
		known = err == nil
	}
	if !known {
		result.executable, result.err = c.buildInCache(program)
		builds[key] = result
	}
	return result.executable, result.err
}

// buildInCache holds a file lock, so that only one worker builds a program.
func (c *Compiler) buildInCache(program string) (string, error) {
	dir, err := c.cacheFolder(program)
	if err != nil {
		return "", noFolder(err)
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if err := lock.Lock(); err != nil {
		return "", noFolder(err)
	}
	defer lock.Close()
	ready := filepath.Join(dir, "ready")
	if starts(ready) == nil {
		return ready, nil
	}
	trimCache(filepath.Dir(dir))
	if err := c.compile(program, dir, buildTime); err != nil {
		return "", c.blame(err, program, dir)
	}
	if err := os.Rename(filepath.Join(dir, "program"), ready); err != nil {
		return "", noFolder(err)
	}
	return ready, nil
}

// cacheFolder makes a program's folder, and marks it as just used.
func (c *Compiler) cacheFolder(program string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	key := sha256.Sum256(fmt.Appendln(nil, c.fingerprint, c.FlagsFor(program), header, program))
	name := "sycl"
	if strings.Contains(program, Transient) {
		name = "sycl-transient"
	}
	dir := filepath.Join(cache, "clconform", name, fmt.Sprintf("%x", key[:12]))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	return dir, os.Chtimes(dir, time.Time{}, time.Now())
}

// trimCache removes the least recently used folders, except those in which a process is building.
func trimCache(cache string) {
	entries, _ := os.ReadDir(cache)
	var folders []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.IsDir() {
			folders = append(folders, info)
		}
	}
	slices.SortFunc(folders, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, folder := range folders[min(cachedPrograms, len(folders)):] {
		dir := filepath.Join(cache, folder.Name())
		lock := flock.New(filepath.Join(dir, "lock"))
		if locked, _ := lock.TryLock(); locked {
			_ = os.RemoveAll(dir) // the next build tries again
		}
		_ = lock.Close()
	}
}

// blame tells a broken host from a compiler bug on this program, by building a trivial program in its place.
func (c *Compiler) blame(err error, program, dir string) error {
	failure, ok := errors.AsType[*BuildFailure](err)
	if !ok {
		return err
	}
	if why := exhausted.FindString(failure.Output + failure.Exit.Error()); why != "" {
		return HostFault(fmt.Sprintf("free memory or disk space to build a SYCL program (%s): %v", why, failure))
	}
	if program != trivialProgram {
		err = c.compile(trivialProgram, dir, trivialBuildTime)
	}
	if err == nil {
		return failure
	}
	what := "cannot build a trivial program"
	if trivial, ok := errors.AsType[*BuildFailure](err); ok && trivial.Compiled {
		what = "builds a trivial program that does not start"
	}
	return HostFault(fmt.Sprintf("SYCL compiler that works: %s %s: %v", filepath.Base(c.Path), what, err))
}

// compile leaves an executable that starts in dir, as "program".
func (c *Compiler) compile(program, dir string, limit time.Duration) error {
	executable := filepath.Join(dir, "program")
	if err := os.RemoveAll(executable); err != nil {
		return noFolder(err)
	}
	for name, content := range Sources(program) {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			return noFolder(err)
		}
	}
	// The SYCL runtime is installed beside the compiler, where the dynamic linker may not look.
	runtime := "-Wl,-rpath," + filepath.Dir(c.Path) + "/../lib"
	args := slices.Concat([]string{"program.cpp", "-o", "program", runtime}, c.FlagsFor(program))
	output, err := hosttool.Tool{Path: c.Path, Args: args, Dir: dir, Limit: limit}.Run()
	if _, missing := os.Stat(executable); err == nil && missing != nil {
		output, err = "", errors.New("it wrote no executable")
	}
	if err != nil {
		return &BuildFailure{Output: output, Exit: err}
	}
	return starts(executable)
}

// starts checks that an executable starts. Without arguments, it exits before it loads any driver.
func starts(executable string) error {
	output, err := hosttool.Tool{Path: executable, Limit: startTime}.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == int(Usage) {
		return nil
	}
	if err == nil {
		err = errors.New("it is another program")
	}
	return &BuildFailure{Compiled: true, Output: output, Exit: err}
}
