package sycl

import (
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"clconform/internal/hosttool"
)

// This file builds a SYCL program with the user's compiler, and keeps the executable in the user's cache folder.

var (
	//go:embed child.hpp.txt
	header []byte
	//go:embed trivial.cpp.txt
	trivialProgram string
)

// flags put each kernel in a module of its own, so that the driver compiles only the kernel that a run launches.
var flags = []string{"-fsycl", "-fsycl-device-code-split=per_kernel", "-O2", "-w", "program.cpp", "-o", "program"}

// The time limits of the host's work.
const (
	trivialBuildTime = 2 * time.Minute
	buildTime        = 20 * time.Minute
	startTime        = time.Minute
)

func sources(program string) map[string][]byte {
	return map[string][]byte{"child.hpp": header, "program.cpp": []byte(program)}
}

// step is a stage of making a usable executable.
type step int

const (
	compiling step = iota
	starting
)

// toolFailure is a failure of the compiler, or of the executable that it built.
type toolFailure struct {
	step      step
	output    string
	exitError error // the error with which the process ended
}

func (f *toolFailure) Error() string { return hosttool.Complaint(f.output, f.exitError) }

// exhausted matches what a compiler says when the host has run out of disk or memory.
var exhausted = regexp.MustCompile(
	`No space left on device|Disk quota exceeded|Cannot allocate memory|out of memory|[Kk]illed`)

// hostFault says why no SYCL program can be built or run on this host. Its text completes "there is no ...".
type hostFault string

func (h hostFault) Error() string { return string(h) }

func noFolder(err error) error { return hostFault("folder for SYCL programs: " + err.Error()) }

type (
	buildKey    struct{ compiler, program string }
	buildResult struct {
		executable string
		err        error
	}
)

// builds caches this process's results. A failure is never cached on disk, because its cause may be repaired.
var builds = map[buildKey]buildResult{}

// build returns a program's executable, from the user's cache if it is there. The error is a [hostFault], or a
// [*toolFailure] if the same compiler handles a trivial program correctly.
func build(compiler, program string) (string, error) {
	key := buildKey{compiler, program}
	result, known := builds[key]
	if !known {
		result.executable, result.err = buildInCache(compiler, program)
		builds[key] = result
	}
	return result.executable, result.err
}

// buildInCache holds a file lock, so that only one worker builds a program.
func buildInCache(compiler, program string) (string, error) {
	dir, err := cacheFolder(compiler, program)
	if err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if err := lock.Lock(); err != nil {
		return "", noFolder(err)
	}
	defer lock.Close()
	ready := filepath.Join(dir, "ready")
	if start(ready) == nil {
		return ready, nil
	}
	if err := buildAfterTrivial(compiler, program, dir); err != nil {
		return "", err
	}
	if err := os.Rename(filepath.Join(dir, "program"), ready); err != nil {
		return "", noFolder(err)
	}
	return ready, nil
}

func cacheFolder(compiler, program string) (string, error) {
	info, err := os.Stat(compiler)
	if err != nil {
		return "", hostFault("SYCL compiler: " + err.Error())
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", noFolder(err)
	}
	key := sha256.Sum256(fmt.Appendln(nil, compiler, info.Size(), info.ModTime().UnixNano(), flags, header, program))
	dir := filepath.Join(cache, "clconform", "sycl", fmt.Sprintf("%x", key[:12]))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", noFolder(err)
	}
	return dir, nil
}

// buildAfterTrivial builds a trivial program first, to tell a broken installation from a compiler bug on this program.
func buildAfterTrivial(compiler, program, dir string) error {
	broken := func(what string, err error) error {
		return hostFault(fmt.Sprintf("SYCL compiler that works: %s %s: %v", filepath.Base(compiler), what, err))
	}
	if err := compile(compiler, trivialProgram, dir, trivialBuildTime); err != nil {
		return broken("cannot build a trivial program", err)
	}
	trivialStart := start(filepath.Join(dir, "program"))

	err := compile(compiler, program, dir, buildTime)
	if failure, ok := errors.AsType[*toolFailure](err); ok {
		if why := exhausted.FindString(failure.output + failure.exitError.Error()); why != "" {
			return hostFault(fmt.Sprintf("free memory or disk space to build a SYCL program (%s): %v", why, failure))
		}
	}
	if err != nil {
		return err
	}
	if trivialStart != nil {
		return broken("builds a trivial program that does not start", trivialStart)
	}
	return start(filepath.Join(dir, "program"))
}

// compile leaves the executable in dir, as "program".
func compile(compiler, program, dir string, limit time.Duration) error {
	executable := filepath.Join(dir, "program")
	if err := os.RemoveAll(executable); err != nil {
		return noFolder(err)
	}
	for name, content := range sources(program) {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			return noFolder(err)
		}
	}
	// The SYCL runtime is installed beside the compiler, where the dynamic linker may not look.
	args := append(slices.Clone(flags), "-Wl,-rpath,"+filepath.Dir(compiler)+"/../lib")
	output, err := hosttool.Tool{Path: compiler, Args: args, Dir: dir, Limit: limit}.Run()
	if _, missing := os.Stat(executable); err == nil && missing != nil {
		output, err = "", errors.New("it wrote no executable")
	}
	if err != nil {
		return &toolFailure{compiling, output, err}
	}
	return nil
}

// start checks that an executable starts. Without arguments, it exits before it loads any driver.
func start(executable string) error {
	output, err := hosttool.Tool{Path: executable, Limit: startTime}.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == statusUsage {
		return nil
	}
	if err == nil {
		err = errors.New("it is another program")
	}
	return &toolFailure{starting, output, err}
}
