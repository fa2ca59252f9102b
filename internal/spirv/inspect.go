package spirv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"clconform/harness/cl"
	"clconform/internal/hosttool"
	"clconform/internal/text/headers"
)

// Diagnostic is an error that clang has found at a line.
type Diagnostic struct {
	File     string // "" for the source itself
	Line     int
	Message  string
	Category string // such as "Parse Issue"
}

// Inspection is what clang reports about a source. It is empty if clang is not installed or does not finish in time.
type Inspection struct {
	Errors []Diagnostic
	// Compiles is set if clang accepted the source. Only then are the lists below complete.
	Compiles  bool
	Kernels   map[string][]cl.Parameter
	Undefined []string // the functions that the source declares and calls, but does not define
}

// inspectionLimit is short, because the time counts towards the timeout of a case.
const inspectionLimit = 20 * time.Second

// Inspect compiles a source with clang for a device of any OpenCL version. It does not need llvm-spirv. Each of the
// arguments is one build option, in clang's syntax.
func Inspect(d *cl.Device, source string, arguments []string) (Inspection, error) {
	compiler := findCompiler()
	if compiler == "" {
		return Inspection{}, nil
	}
	dir, err := os.MkdirTemp("", "clconform-clang-")
	if err != nil {
		return Inspection{}, err
	}
	defer os.RemoveAll(dir)
	if _, err := headers.Copy(strings.Join(arguments, " "), dir); err != nil {
		return Inspection{}, err
	}
	if err := os.WriteFile(filepath.Join(dir, sourceFile), []byte(source), 0o600); err != nil {
		return Inspection{}, err
	}
	clang := hosttool.Tool{Path: compiler, Args: inspectionArguments(d, arguments), Dir: dir, Limit: inspectionLimit}
	if output, err := clang.Run(); err != nil {
		return Inspection{Errors: diagnostics(output)}, nil
	}
	text, err := os.ReadFile(filepath.Join(dir, textFile))
	if err != nil {
		return Inspection{}, nil // the program is named clang but is something else
	}
	return readAssembly(string(text)), nil
}

// findCompiler returns the newest clang on PATH, or "".
func findCompiler() string {
	for v := newestClang; v >= oldestClang; v-- {
		if path, err := exec.LookPath(fmt.Sprint("clang-", v)); err == nil {
			return path
		}
	}
	path, _ := exec.LookPath("clang")
	return path
}

func inspectionArguments(d *cl.Device, custom []string) []string {
	target := "spir64"
	if d.Int(cl.DeviceAddressBits) == 32 {
		target = "spir"
	}
	args := []string{
		"-target", target, "-O0", "-S", "-emit-llvm", sourceFile, "-o", textFile,
		"-fno-caret-diagnostics", "-fno-color-diagnostics", "-fdiagnostics-show-category=name",
		"-U__SPIR__", // with this macro, clang's header enables extensions by itself
		// C forbids these, but older versions of clang only warn about them.
		"-Werror=incompatible-pointer-types", "-Wno-error=incompatible-pointer-types-discards-qualifiers",
		"-Werror=int-conversion", "-Werror=implicit-int",
	}
	args = append(args, Target{OpenCL: d.Version, Embedded: d.Embedded, Images: d.Images}.macros()...)
	hasFeatures := false
	for _, argument := range custom {
		// With the same features, OpenCL C 3.1 means the same as 3.0.
		if argument == "-cl-std=CL3.1" || argument == "-cl-std=CL3.0" {
			argument, hasFeatures = "-cl-std=CL3.0", true
		}
		args = append(args, argument)
	}
	extensions := []string{"-cl-ext=-all"}
	for _, name := range claimed(d) {
		if identifier.MatchString(name) && (hasFeatures || !strings.HasPrefix(name, "__")) {
			args, extensions = append(args, "-D"+name+"=1"), append(extensions, "+"+name)
		}
	}
	return append(args, "-Xclang", strings.Join(extensions, ","))
}

// claimed lists a device's extensions and features. Where an extension and a feature are equivalent it lists both,
// because clang rejects one without the other.
func claimed(d *cl.Device) []string {
	names := slices.Clone(d.Extensions)
	for _, same := range []string{"fp64", "3d_image_writes"} {
		pair := []string{"cl_khr_" + same, "__opencl_c_" + same}
		if slices.Contains(names, pair[0]) || slices.Contains(names, pair[1]) {
			names = append(names, pair...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

var errorLine = regexp.MustCompile(`(?m)^(.+?):(\d+):\d+: (?:fatal )?error: (.*?)(?: \[(?:-\S+,)?([A-Z][\w -]*)\])?$`)

func diagnostics(output string) (all []Diagnostic) {
	for _, match := range errorLine.FindAllStringSubmatch(output, -1) {
		line, _ := strconv.Atoi(match[2]) // an absurd number is clamped
		d := Diagnostic{File: match[1], Line: line, Message: match[3], Category: match[4]}
		if d.File == sourceFile {
			d.File = ""
		}
		all = append(all, d)
	}
	return all
}
