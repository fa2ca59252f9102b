// Package sycl builds SYCL programs with the user's compiler, and runs them as child processes that answer one request
// after another. child.hpp.txt is the child's side of this, and describes the protocol.
package sycl

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"clconform/internal/hosttool"
	"clconform/internal/text/plain"
)

// implementation is what differs between SYCL compilers.
type implementation struct {
	name string
	// version matches the compiler's answer to versionOption. Its first group is the version.
	version       *regexp.Regexp
	versionOption string
	flags         []string
	// precise are further flags for a program that needs precise arithmetic. They turn off a fast default.
	precise []string
	// lean are further flags for a program whose host code only launches kernels. They save time.
	lean []string
	// parts are patterns for the files and folders that a build depends on, relative to the compiler's folder.
	parts []string
	// onlyOpenCL is an environment variable that hides the devices of the other back ends.
	onlyOpenCL string
}

var (
	// Each kernel gets a module of its own, so that the driver compiles only the kernels that a run launches.
	dpcppFlags   = []string{"-fsycl", "-fsycl-device-code-split=per_kernel", "-O2", "-w"}
	dpcppPrecise = []string{"-ffp-model=precise"}
	dpcppParts   = []string{
		"compiler", "*.cfg", "clang*", "llvm-spirv", "sycl-post-link",
		"../include/sycl", "../lib/*sycl*", "../lib/libur_*",
	}

	implementations = []implementation{{
		name: "DPC++", versionOption: "--version",
		version: regexp.MustCompile(`DPC\+\+(?:/C\+\+)? [Cc]ompiler (\d\S*)`),
		flags:   dpcppFlags, precise: dpcppPrecise, parts: dpcppParts,
		lean:       []string{"-Xarch_host", "-O0"},
		onlyOpenCL: "ONEAPI_DEVICE_SELECTOR=opencl:*",
	}, {
		name: "AdaptiveCpp", versionOption: "--acpp-version",
		version: regexp.MustCompile(`AdaptiveCpp version: (\S+)`),
		flags:   []string{"-O2", "-w", "-DNO_KERNEL_BUNDLES", "-DNO_SCOPE_QUERY"},
		precise: []string{"-ffp-contract=off"},
		parts: []string{
			"../etc/AdaptiveCpp", "../include/AdaptiveCpp", "../lib/libacpp*", "../lib/hipSYCL",
		},
		onlyOpenCL: "ACPP_VISIBILITY_MASK=ocl",
	}}

	// other is taken for a build of DPC++ that calls itself only Clang, unless the user gives flags.
	other = implementation{
		version: regexp.MustCompile(`(\d+\.\d\S*)`), versionOption: "--version",
		flags: dpcppFlags, precise: dpcppPrecise, parts: dpcppParts,
		onlyOpenCL: "ONEAPI_DEVICE_SELECTOR=opencl:*",
	}
)

// DefaultCompiler is sought on PATH if the user names no compiler.
const DefaultCompiler = "icpx"

// Compiler is a SYCL compiler with its flags.
type Compiler struct {
	Path  string
	Title string // its name and version, such as "DPC++ 2025.3.2"
	Flags []string
	// OnlyOpenCL is an environment variable with which a program sees only the devices of the OpenCL back end.
	OnlyOpenCL string

	precise, lean []string // see FlagsFor
	fingerprint   string   // changes when the compiler or its runtime is rebuilt
	devices       []Device // see Devices
}

// The lines with which a program asks for further flags.
const (
	preciseMark = "\n// clconform: precise arithmetic\n"
	leanMark    = "\n// clconform: the host only launches kernels\n"
)

// FlagsFor returns the flags with which a program is built.
func (c *Compiler) FlagsFor(program string) []string {
	flags := c.Flags
	if strings.Contains(program, preciseMark) {
		flags = slices.Concat(flags, c.precise)
	}
	if strings.Contains(program, leanMark) {
		flags = slices.Concat(flags, c.lean)
	}
	return flags
}

// compilers caches [Find] for this process.
var compilers = map[[2]string]*Compiler{}

// Find describes the compiler in a file. If flags is not empty, it replaces the flags that we know for the compiler.
func Find(file, flags string) (*Compiler, error) {
	key := [2]string{file, flags}
	if c := compilers[key]; c != nil {
		return c, nil
	}
	c, err := identify(file, flags)
	compilers[key] = c
	return c, err
}

func identify(file, flags string) (*Compiler, error) {
	if runtime.GOOS == "windows" {
		return nil, HostFault("SYCL compiler: clconform cannot use one on Windows yet")
	}
	path, err := exec.LookPath(file)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return nil, HostFault("SYCL compiler: " + err.Error())
	}
	dir, err := os.MkdirTemp("", "clconform-sycl-")
	if err != nil {
		return nil, noFolder(err)
	}
	defer os.RemoveAll(dir)
	kind, answer := recognise(path, dir)
	c := &Compiler{Path: path, Title: kind.name, Flags: kind.flags, OnlyOpenCL: kind.onlyOpenCL}
	c.precise, c.lean = kind.precise, kind.lean
	if match := kind.version.FindStringSubmatch(answer); match != nil {
		c.Title = plain.Line(kind.name + " " + match[1])
	}
	if flags != "" {
		c.Flags, c.precise, c.lean = strings.Fields(flags), nil, nil
	}
	c.fingerprint = fingerprint(path, answer, kind.parts)
	return c, nil
}

// recognise asks a compiler for its version, in the way of each implementation in turn.
func recognise(path, dir string) (kind implementation, answer string) {
	unknown := other
	unknown.name = filepath.Base(path)
	for _, kind = range append(slices.Clone(implementations), unknown) {
		// A compiler that refuses the option may still build programs.
		answer, _ = hosttool.Tool{Path: path, Args: []string{kind.versionOption}, Dir: dir, Limit: startTime}.Run()
		if kind.version.MatchString(answer) {
			break
		}
	}
	return kind, answer
}

// fingerprint is a digest of a compiler's version, and of the sizes and times of its files.
func fingerprint(path, version string, parts []string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	roots := []string{path}
	for _, part := range parts {
		matches, _ := filepath.Glob(filepath.Join(filepath.Dir(path), part))
		roots = append(roots, matches...)
	}
	digest := sha256.New()
	fmt.Fprintln(digest, version)
	for _, root := range roots {
		_ = filepath.WalkDir(root, func(file string, _ fs.DirEntry, _ error) error {
			if info, err := os.Stat(file); err == nil && !info.IsDir() {
				fmt.Fprintln(digest, file, info.Size(), info.ModTime().UnixNano())
			}
			return nil
		})
	}
	return fmt.Sprintf("%x", digest.Sum(nil))
}
