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
	Assembly  string   // the unoptimised LLVM assembly, with debug information
}

// inspectionLimit is short, because the time counts towards the timeout of a case.
const inspectionLimit = 20 * time.Second

// InspectionJob is a source to inspect for one device.
type InspectionJob struct {
	Target  Target // only what OpenCL C knows of the device
	Source  string
	Options []string // each with its value, as in -DN=1
}

// Inspect compiles a source with clang for a device of any OpenCL version. It does not need llvm-spirv. The arguments
// are build options, in clang's syntax.
func Inspect(d *cl.Device, source string, arguments []string) (Inspection, error) {
	included, err := headers.Read(strings.Join(arguments, " "))
	if err != nil {
		return Inspection{}, err
	}
	j := InspectionJob{Source: source, Options: joinValues(arguments), Target: Target{
		OpenCL: d.Version, AddressBits: d.Int(cl.DeviceAddressBits), Embedded: d.Embedded, Images: d.Images,
		Extensions: claimed(d),
	}}
	if Delegate == nil {
		return inspect(source, j.arguments(), inputs{headers: included})
	}
	answer, err := ask(Question{Inspect: &j, Headers: included})
	return answer.Inspection, err
}

// joinValues makes one argument of -D, -U or -I and the value that follows it.
func joinValues(arguments []string) (options []string) {
	name := ""
	for _, argument := range arguments {
		if name == "" && (argument == "-D" || argument == "-U" || argument == "-I") {
			name = argument
			continue
		}
		options = append(options, name+argument)
		name = ""
	}
	return options
}

// KeepInlineFunctions is the argument with which the assembly has the code of functions that are only inline. By C99's
// rules, an unoptimised build merely declares them.
const KeepInlineFunctions = "-fgnu89-inline"

// undefinedBehaviour has clang's warnings about code whose behaviour is undefined, or that other compilers refuse.
var undefinedBehaviour = []string{
	"uninitialized", "sometimes-uninitialized", "return-type", "implicit-function-declaration", "implicit-int",
	"int-conversion", "incompatible-pointer-types", "pointer-integer-compare", "array-bounds", "division-by-zero",
	"unsequenced", "integer-overflow", "null-dereference", "return-stack-address", "excess-initializers",
	"zero-length-array", "gnu", "infinite-recursion", "literal-conversion", "pointer-to-int-cast",
	"int-to-pointer-cast",
}

// InspectStrictly is [Inspect] for a device with every extension. It refuses code that clang can see is undefined. A
// header's folder in the arguments must be an absolute path.
func InspectStrictly(source string, arguments []string) (Inspection, error) {
	args := append(toAssembly("spir64"), KeepInlineFunctions)
	for _, warning := range undefinedBehaviour {
		args = append(args, "-Werror="+warning)
	}
	for _, argument := range arguments {
		args = append(args, strings.Replace(argument, "-cl-std=CL3.1", "-cl-std=CL3.0", 1))
	}
	return inspect(source, args, inputs{})
}

// Preprocess expands a source's own macros and headers, and keeps the macros that OpenCL C defines. A header's folder
// in the arguments must be an absolute path. It returns "" if clang is missing or fails.
func Preprocess(source string, arguments []string) (string, error) {
	args := []string{"-target", "spir64", "-U__SPIR__", "-cl-no-stdinc", "-E", "-P", sourceFile, "-o", textFile}
	text, _, err := runClang(source, append(args, arguments...), inputs{})
	return text, err
}

func inspect(source string, arguments []string, from inputs) (Inspection, error) {
	text, complaints, err := runClang(source, arguments, from)
	if text == "" {
		return Inspection{Errors: diagnostics(complaints)}, err
	}
	return readAssembly(text), nil
}

// runClang returns the file that clang has written, or else what it has printed.
func runClang(source string, arguments []string, from inputs) (text, complaints string, err error) {
	compiler := findCompiler()
	if compiler == "" {
		return "", "", nil
	}
	dir, err := os.MkdirTemp("", "clconform-clang-")
	if err != nil {
		return "", "", err
	}
	defer os.RemoveAll(dir)
	if err := headers.WriteAll(dir, from.headers); err != nil {
		return "", "", err
	}
	if err := os.WriteFile(filepath.Join(dir, sourceFile), []byte(source), 0o600); err != nil {
		return "", "", err
	}
	confinement, err := from.confine(compiler, dir)
	if err != nil {
		return "", "", err
	}
	arguments = slices.Concat(confinement, arguments)
	clang := hosttool.Tool{Path: compiler, Args: arguments, Dir: dir, Limit: inspectionLimit}
	if output, err := clang.Run(); err != nil {
		return "", output, nil
	}
	written, _ := os.ReadFile(filepath.Join(dir, textFile)) // a program that is only named clang writes nothing
	return string(written), "", nil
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

func toAssembly(target string) []string {
	return []string{
		"-target", target, "-O0", "-g", "-S", "-emit-llvm", sourceFile, "-o", textFile,
		"-fno-caret-diagnostics", "-fno-color-diagnostics", "-fdiagnostics-show-category=name",
	}
}

func (j InspectionJob) arguments() []string {
	target := "spir64"
	if j.Target.AddressBits == 32 {
		target = "spir"
	}
	args := append(toAssembly(target),
		"-U__SPIR__", // with this macro, clang's header enables extensions by itself
		// C forbids these, but older versions of clang only warn about them.
		"-Werror=incompatible-pointer-types", "-Wno-error=incompatible-pointer-types-discards-qualifiers",
		"-Werror=int-conversion", "-Werror=implicit-int",
	)
	args = append(args, j.Target.macros()...)
	hasFeatures := false
	for _, argument := range j.Options {
		// With the same features, OpenCL C 3.1 means the same as 3.0.
		if argument == "-cl-std=CL3.1" || argument == "-cl-std=CL3.0" {
			argument, hasFeatures = "-cl-std=CL3.0", true
		}
		args = append(args, argument)
	}
	extensions := []string{"-cl-ext=-all"}
	for _, name := range j.Target.Extensions {
		if hasFeatures || !strings.HasPrefix(name, "__") {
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
	names = slices.DeleteFunc(names, func(name string) bool { return !identifier.MatchString(name) })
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
