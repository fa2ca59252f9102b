package catalogue

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"clconform/harness/cl"
	"clconform/internal/isolate/worker"
)

// override changes what a driver claims and does, in a test's workers. It is passed to them in an environment variable.
type override struct {
	Version    string           // such as "1.2"
	Embedded   bool             // claim the embedded profile
	NoCompiler bool             // claim none, and refuse to build even a module
	Sizes      map[cl.Param]int // the device's answers of eight bytes
	Hidden     string           // a regular expression for the extensions and features that the device does not list
	Extensions string           // if set, the whole list
	Imitated   string           // an extension to add; see imitations
	GroupLimit int              // if set, what every kernel reports for CL_KERNEL_WORK_GROUP_SIZE
	Limits     limits

	Pattern, Replacement string  // a regular expression to replace in every program's source
	EmptyKernels         bool    // take the statements out of every kernel, since they are slow to build
	ImageCode            cl.Code // the code of every refused image
	RefuseViews          bool
	Fatal                cl.Func // a function in which the driver dies
	Printing             printing
	Idle                 ignoredCalls
}

const overrideVariable = "CLCONFORM_TEST_OVERRIDE"

func (d override) apply(t *testing.T) {
	t.Helper()
	text, err := json.Marshal(d)
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv(overrideVariable, string(text))
}

func TestMain(m *testing.M) {
	var d override
	_ = json.Unmarshal([]byte(os.Getenv(overrideVariable)), &d) // only workers have one
	suite := append(Served(), watched, excess)
	worker.Main(suite, d.imitate, d.Limits.decorate, d.claim, d.hide, d.misbehave, d.print, d.Idle.decorate)
	os.Exit(m.Run())
}

func (d override) claim(next cl.Driver) cl.Driver {
	answers := map[cl.Param][]byte{}
	if d.Version != "" {
		answers[cl.DeviceVersion] = cl.Text("OpenCL " + d.Version + " overridden").Bytes
	}
	if d.Embedded {
		answers[cl.DeviceProfile] = cl.Text("EMBEDDED_PROFILE").Bytes
	}
	if d.NoCompiler {
		answers[cl.DeviceCompilerAvailable] = make([]byte, 4)
	}
	if d.Extensions != "" {
		answers[cl.DeviceExtensions] = cl.Text(d.Extensions).Bytes
	}
	for param, size := range d.Sizes {
		answers[param] = cl.Bytes([]int{size})
	}
	return cl.DriverFunc(func(c *cl.Call) {
		if c.Func != "clGetDeviceInfo" || answers[cl.Param(c.Arg("param_name").Value)] == nil {
			next.Do(c)
			return
		}
		answer := answers[cl.Param(c.Arg("param_name").Value)]
		if value := c.Arg("param_value").Block; value != nil {
			copy(value.Bytes, answer)
		}
		if size := c.Arg("param_value_size_ret").Block; size != nil {
			cl.View[int](size.Bytes)[0] = len(answer)
		}
	})
}

// hide changes the first letter of each hidden name, which works both in lists of text and in lists with versions.
func (d override) hide(next cl.Driver) cl.Driver {
	if d.Hidden == "" {
		return next
	}
	hidden := regexp.MustCompile(`\b(` + d.Hidden + `)\b`)
	lists := []cl.Param{cl.DeviceExtensions, cl.DeviceExtensionsWithVersion, cl.DeviceOpenCLCFeatures}
	return cl.DriverFunc(func(c *cl.Call) {
		next.Do(c)
		if c.Func != "clGetDeviceInfo" || !slices.Contains(lists, cl.Param(c.Arg("param_name").Value)) {
			return
		}
		if value := c.Arg("param_value").Block; value != nil {
			for _, name := range hidden.FindAll(value.Bytes, -1) {
				name[0] = 'x'
			}
		}
	})
}

// kernelBody matches a kernel's statements, except in a macro.
var kernelBody = regexp.MustCompile(`(?ms)^((?:kernel|KERNEL) void \w+\([^{\\]*\{)$.*?^\}$`)

func (d override) rewrite(source string) string {
	if d.Pattern != "" {
		source = regexp.MustCompile(d.Pattern).ReplaceAllString(source, d.Replacement)
	}
	if d.EmptyKernels {
		source = kernelBody.ReplaceAllString(source, "$1}")
	}
	return source
}

func (d override) misbehave(next cl.Driver) cl.Driver {
	return cl.DriverFunc(func(c *cl.Call) {
		if c.Func == d.Fatal {
			_ = unix.Kill(os.Getpid(), unix.SIGKILL)
		}
		if c.Func == "clCreateSubBuffer" && d.RefuseViews {
			c.Code = cl.InvalidValue
			return
		}
		if (c.Func == "clBuildProgram" || c.Func == "clSetProgramSpecializationConstant") && d.NoCompiler {
			c.Code = cl.CompilerNotAvailable
			return
		}
		if c.Func == "clCreateProgramWithSource" {
			source := strings.TrimSuffix(string(c.Arg("strings").Block.Links[0].Block.Bytes), "\x00")
			*c.Arg("strings") = cl.Pointer(cl.Pointers(cl.Link{Block: cl.Text(d.rewrite(source))}))
		}
		next.Do(c)
		if c.Func == "clCreateImage" && c.Code != cl.Success && d.ImageCode != 0 {
			c.Code = d.ImageCode
		}
		asksLimit := c.Func == "clGetKernelWorkGroupInfo" &&
			cl.Param(c.Arg("param_name").Value) == cl.KernelWorkGroupSize
		if asksLimit && d.GroupLimit != 0 && c.Arg("param_value").Block != nil {
			cl.View[int](c.Arg("param_value").Block.Bytes)[0] = d.GroupLimit
		}
	})
}

// printing is a way to change the text that a launch prints.
type printing string

const (
	intermixed printing = "intermixed" // the lines take turns, a byte at a time
	firstLine  printing = "first line"
	truncated  printing = "truncated" // to the size that the device claims for its buffer
)

func (d override) printed(text string) string {
	switch d.Printing {
	case truncated:
		return text[:min(len(text), d.Sizes[cl.DevicePrintfBufferSize])]
	case firstLine:
		return strings.SplitAfter(text, "\n")[0]
	}
	var mixed []byte
	for column := 0; len(mixed) < len(text); column++ {
		for line := range strings.Lines(text) {
			if column < len(line) {
				mixed = append(mixed, line[column])
			}
		}
	}
	return string(mixed)
}

// print changes the file in which a case captures the standard output.
func (d override) print(next cl.Driver) cl.Driver {
	return cl.DriverFunc(func(c *cl.Call) {
		next.Do(c)
		if c.Func != "clFinish" || d.Printing == "" {
			return
		}
		cl.FlushStdio()
		captured := make([]byte, 1<<20)
		n, err := unix.Pread(unix.Stdout, captured, 0)
		if err != nil { // it is the pipe to the supervisor
			return
		}
		if err := unix.Ftruncate(unix.Stdout, 0); err != nil {
			panic(err)
		}
		if _, err := unix.Pwrite(unix.Stdout, []byte(d.printed(string(captured[:n]))), 0); err != nil {
			panic(err)
		}
	})
}
