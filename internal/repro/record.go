// Package repro turns the calls that a case made into a stand-alone C program.
//
// That program is the reproducer. A Recorder in the worker (the child process that runs the driver) writes each call
// down before it is made, so that the record survives a crash. Write, in the parent process, assembles the program from
// it.
package repro

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"clconform/harness/cl"
	"clconform/internal/api"
	"clconform/internal/text/plain"
)

const (
	stepsFile      = "steps.jsonl"
	finalCheckFile = "check.json"
)

// step is one call in C. It is written twice: before the call, and again with Code.
type step struct {
	Index   int
	Func    cl.Func
	Code    cl.Code
	Prepare []string // statements that set up its host memory
	Call    string   // a statement that sets status
	Result  string   // the variable that receives its object
	Defines []string // the variables that Prepare declares
	Files   []string // the files that Prepare reads
	// KeepsState is set if the call makes a program whose variables keep their values between launches.
	KeepsState bool

	function string // the parts of Call
	args     []string
	blocks   map[*cl.Block]int // the argument that each block was
}

// argument gives the C expression that the step passes for a parameter.
func (s step) argument(parameter string) string {
	f, _ := api.FunctionNamed(string(s.Func))
	return s.args[f.Index(parameter)]
}

func (s step) isQuery() bool { return strings.HasPrefix(string(s.Func), "clGet") }

// builtProgram names the program that the step builds, compiles or links. It is "" for any other step.
func (s step) builtProgram() string {
	if s.Func == "clBuildProgram" || s.Func == "clCompileProgram" {
		program, _, _ := strings.Cut(strings.TrimPrefix(s.Call, fmt.Sprintf("status = %s(", s.Func)), ",")
		return program
	}
	if s.Func == "clLinkProgram" {
		return s.Result
	}
	return ""
}

// Recorder is a Driver that writes down the calls that pass through it.
type Recorder struct {
	next    cl.Driver
	dir     string
	err     error
	steps   []step
	names   map[cl.Handle]string
	regions []*region
	serial  int // the number in the latest variable name

	binaries []fetchedBinary
	modules  []module
}

// NewRecorder records into dir the calls made in an open context.
func NewRecorder(dir string, c *cl.Context, next cl.Driver) *Recorder {
	names := map[cl.Handle]string{
		0:                       "NULL",
		c.Device.PlatformHandle: "platform",
		c.Device.Handle:         "device",
		c.Handle:                "context",
		c.Queue:                 "queue",
	}
	if peer := c.Device.Peer(); peer != nil {
		names[peer.Handle] = "peer()"
	}
	return &Recorder{next: next, dir: dir, names: names}
}

// NewExportRecorder records into dir only the [harness.Export] of a check, for cases that make no OpenCL call.
func NewExportRecorder(dir string) *Recorder { return &Recorder{dir: dir} }

// Err is what went wrong with writing the record.
func (r *Recorder) Err() error { return r.err }

func (r *Recorder) newName(kind string) string {
	r.serial++
	return fmt.Sprintf("%s%d", kind, r.serial)
}

// Do writes the call down and makes it.
func (r *Recorder) Do(c *cl.Call) {
	s := &step{Index: len(r.steps), Func: c.Func, blocks: map[*cl.Block]int{}, KeepsState: hasGlobalVariables(c)}
	regionsBefore := len(r.regions)
	args := r.arguments(s, c)
	if c.Threads != nil {
		args = append(args, r.threads(s, c.Threads))
	}
	r.writeCall(s, c, args)
	r.saveHeaders(s, c)
	r.log(s)
	r.next.Do(c)
	s.Code = c.Code
	r.log(s)
	r.steps = append(r.steps, *s)
	if c.Result != 0 {
		r.names[c.Result] = s.Result
	}
	for i, arg := range c.Args {
		if arg.Kind == cl.EventArg {
			r.names[cl.Handle(arg.Value)] = args[i][1:] // without the &
		}
		r.noteContent(arg.Block)
	}
	r.nameStoredHandles(c, args)
	for _, added := range r.regions[regionsBefore:] {
		added.answer = s.isQuery()
	}
	if c.Mapped != nil {
		r.addMapping(s, c)
	}
}

// arguments gives the C expression for each argument of a call.
func (r *Recorder) arguments(s *step, c *cl.Call) []string {
	f, known := api.FunctionNamed(string(c.Func))
	args := make([]string, len(c.Args))
	binary := r.binaryArguments(c)
	for i, arg := range c.Args {
		if known {
			args[i] = cmp.Or(binary[f.Parameters[i].Name], spellingOf(f.Parameters[i])(r, s, arg))
		}
		if args[i] == "" {
			args[i] = r.argument(s, arg)
		}
		if known && arg.Kind == cl.ObjectArg && !isOfType(args[i], f.Parameters[i].Type) {
			args[i] = "(void *)" + args[i] // the call is invalid on purpose
		}
		if arg.Block != nil {
			s.blocks[arg.Block] = i
		}
	}
	return args
}

// nameStoredHandles names the objects and device addresses that a call has stored in host memory. Otherwise one of them
// could get the name of a released object that had the same address.
func (r *Recorder) nameStoredHandles(c *cl.Call, args []string) {
	f, _ := api.FunctionNamed(string(c.Func))
	isAddress := c.Func == "clGetMemObjectInfo" && cl.Param(c.Arg("param_name").Value) == cl.MemDeviceAddressEXT
	for i, p := range f.Parameters {
		isHandle := p.Type == "cl_kernel *" || p.Type == "cl_mutable_command_khr *"
		stores := isHandle || isAddress && p.Name == "param_value"
		if !stores || c.Args[i].Block == nil || c.Code != cl.Success {
			continue
		}
		for j, handle := range cl.View[uint64](c.Args[i].Block.Bytes) {
			if handle != 0 {
				r.names[cl.Handle(handle)] = fmt.Sprintf("((void **)%s)[%d]", args[i], j)
			}
		}
	}
}

func (r *Recorder) argument(s *step, arg cl.Arg) string {
	switch arg.Kind {
	case cl.ObjectArg:
		if arg.Block != nil {
			r.storeMapped(s, arg.Block.Bytes)
		}
		return r.object(cl.Handle(arg.Value))
	case cl.PointerArg:
		return r.pointer(s, arg.Block)
	case cl.StatusArg:
		return "&status"
	case cl.EventArg:
		name := r.newName("event")
		s.Prepare = append(s.Prepare, fmt.Sprintf("cl_event %s = NULL;", name))
		return "&" + name
	case cl.CallbackArg:
		return callbacks[arg.Value]
	case cl.IntArg, cl.CreatedArg:
	}
	return number(arg.Value)
}

var callbacks = [...]string{
	cl.EventCallback:      "(void *)note_event",
	cl.DestructorCallback: "(void *)note_destruction",
	cl.SVMFreeCallback:    "(void *)note_free",
	cl.ContextCallback:    "(void *)note_error",
	cl.NativeKernel:       "(void *)native_kernel",
}

func number(v uint64) string {
	if negative := int64(v); negative < 0 && negative > -1<<12 {
		return fmt.Sprint(negative)
	}
	if v <= 1<<20 {
		return fmt.Sprint(v)
	}
	return fmt.Sprintf("%#x", v)
}

func (r *Recorder) object(h cl.Handle) string {
	if name, ok := r.names[h]; ok {
		return name
	}
	// A call may have stored the handle in host memory, as clCreateSubDevices does.
	for _, reg := range slices.Backward(r.regions) {
		if i := slices.Index(cl.View[uint64](reg.lastSeen), uint64(h)); i >= 0 {
			return fmt.Sprintf("((void **)%s)[%d]", reg.name, i)
		}
	}
	return fmt.Sprintf("(void *)%#x", h)
}

// resultOf gives the C type of the object that a call returns, and the start of a variable name for it.
func resultOf(c *cl.Call) (declaration, kind string) {
	f, _ := api.FunctionNamed(string(c.Func))
	switch {
	case strings.HasPrefix(f.Name, "clEnqueueMap"):
		return "unsigned char *", "mapped"
	case f.Returns == "cl_mem" && strings.Contains(f.Name, "Image"):
		return "cl_mem ", "image"
	case objectKinds[f.Returns] != "":
		return string(f.Returns) + " ", objectKinds[f.Returns]
	case strings.Contains(f.Name, "SVM"):
		return "void *", "svm"
	}
	return "void *", "object"
}

var objectKinds = map[api.Type]string{
	"cl_command_queue": "queue",
	"cl_context":       "context",
	"cl_event":         "event",
	"cl_kernel":        "kernel",
	"cl_mem":           "buffer",
	"cl_program":       "program",
	"cl_sampler":       "sampler",
}

// isOfType tells whether C takes an expression for an object as an argument of that type.
func isOfType(expression string, t api.Type) bool {
	kind := strings.TrimRight(expression, "0123456789")
	if kind == "image" {
		return t == "cl_mem"
	}
	isTyped := slices.Contains(slices.Collect(maps.Values(objectKinds)), kind)
	return !isTyped || objectKinds[t] == kind
}

func returnsObject(c *cl.Call) bool {
	return c.Returns() == cl.ReturnsObject || c.Returns() == cl.ReturnsPointer
}

// extensionFunction looks a function up. The cast uses only types that every version of the headers has.
func extensionFunction(c *cl.Call) string {
	types := make([]string, len(c.Args))
	for i, arg := range c.Args {
		types[i] = "const void *"
		if arg.Kind == cl.IntArg {
			types[i] = "size_t"
		}
	}
	returns := "cl_int "
	if returnsObject(c) {
		returns = "void *"
	}
	return fmt.Sprintf("((%s(*)(%s))extension(%s))", returns, strings.Join(types, ", "), plain.C(string(c.Func)))
}

// writeCall sets the step's C statement.
func (r *Recorder) writeCall(s *step, c *cl.Call, args []string) {
	s.function, s.args = string(c.Func), args
	if c.Platform != 0 {
		s.function = extensionFunction(c)
	}
	expression := fmt.Sprintf("%s(%s)", s.function, strings.Join(args, ", "))
	r.noteBinary(s, c)
	switch {
	case returnsObject(c):
		declaration, kind := resultOf(c)
		s.Result = r.newName(kind)
		s.Call = fmt.Sprintf("%s%s = %s;", declaration, s.Result, expression)
	case c.Returns() == cl.ReturnsNothing:
		s.Call = fmt.Sprintf("%s, status = CL_SUCCESS;", expression)
	default:
		s.Call = fmt.Sprintf("status = %s;", expression)
	}
	if c.Returns() == cl.ReturnsPointer {
		s.Call += " status = CL_SUCCESS;"
	}
}

func (r *Recorder) log(s *step) {
	file, err := os.OpenFile(filepath.Join(r.dir, stepsFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err == nil {
		err = errors.Join(json.NewEncoder(file).Encode(s), file.Close())
	}
	r.fail(err)
}

func (r *Recorder) save(name string, content []byte) {
	r.fail(os.WriteFile(filepath.Join(r.dir, name), content, 0o666))
}

func (r *Recorder) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}
