package sycl

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
)

//go:embed child.hpp.txt
var header []byte

// With a module for each kernel, a run has the driver compile only the kernel that it launches.
var flags = []string{"-fsycl", "-fsycl-device-code-split=per_kernel", "-O2", "-w", "program.cpp", "-o", "program"}

func sources(program string) map[string][]byte {
	return map[string][]byte{"child.hpp": header, "program.cpp": []byte(program)}
}

// buildError is a compiler's refusal.
type buildError struct{ log string }

func (e buildError) Error() string { return e.log }

// refused keeps this process from trying a failed build again. It is not on disk, as the cause may be mended.
var refused = map[string]error{}

// build compiles a program, unless the user's cache has it, and gives the executable. Workers wait for one another.
func build(compiler, program string) (string, error) {
	info, err := os.Stat(compiler)
	if err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no place to keep SYCL programs: %w", err)
	}
	key := sha256.Sum256(fmt.Appendln(nil, compiler, info.Size(), info.ModTime().UnixNano(), flags, string(header), program))
	dir := filepath.Join(cache, "clconform", "sycl", fmt.Sprintf("%x", key[:12]))
	if err := cmp.Or(refused[dir], os.MkdirAll(dir, 0o700)); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	ready := filepath.Join(dir, "ready")
	if _, err := os.Stat(ready); err == nil {
		return ready, nil
	}
	for name, content := range sources(program) {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			return "", err
		}
	}
	// The SYCL runtime lies beside the compiler, where the dynamic linker need not look.
	cmd := exec.Command(compiler, append(slices.Clone(flags), "-Wl,-rpath,"+filepath.Dir(compiler)+"/../lib")...)
	cmd.Dir = dir
	log, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		refused[dir] = buildError{fmt.Sprintf("%v\n%s", err, log)}
		return "", refused[dir]
	} else if err != nil {
		return "", err
	}
	return ready, os.Rename(filepath.Join(dir, "program"), ready)
}
