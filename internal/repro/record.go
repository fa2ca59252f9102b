// Package repro turns the calls that a case made into a stand-alone C program.
//
// A Recorder in the worker writes each call down before it is made, so that the record survives a crash. Write, in the
// supervisor, assembles the program from it.
package repro

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"clconform/harness/cl"
	"clconform/internal/text/plain"
)

const (
	stepsFile  = "steps.jsonl"
	endingFile = "ending.json"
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

	function string // the parts of Call
	args     []string
	blocks   map[*cl.Block]int // the argument that each block was
}

// asks tells whether the step only asks a question.
func (s step) asks() bool { return strings.HasPrefix(string(s.Func), "clGet") }

// logged names the program whose build log the step writes, if it is such a step.
func (s step) logged() string {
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
	serial  int

	binaries []fetched
	modules  []module
}

// NewRecorder records into dir the calls made in an open context.
func NewRecorder(dir string, c *cl.Context, next cl.Driver) *Recorder {
	names := map[cl.Handle]string{
		0: "NULL", c.Device.PlatformHandle: "platform", c.Device.Handle: "device", c.Handle: "context", c.Queue: "queue",
	}
	if peer := c.Device.Peer(); peer != nil {
		names[peer.Handle] = "peer()"
	}
	return &Recorder{next: next, dir: dir, names: names}
}

// Err is what went wrong with writing the record.
func (r *Recorder) Err() error { return r.err }

func (r *Recorder) fresh(kind string) string {
	r.serial++
	return fmt.Sprintf("%s%d", kind, r.serial)
}

// Do writes the call down and makes it.
func (r *Recorder) Do(c *cl.Call) {
	s := &step{Index: len(r.steps), Func: c.Func, blocks: map[*cl.Block]int{}}
	used := len(r.regions)
	args := make([]string, len(c.Args))
	for i, arg := range c.Args {
		if spell := spellingOf(c, i); spell != nil {
			args[i] = spell(r, s, arg)
		}
		if args[i] == "" {
			args[i] = r.argument(s, arg)
		}
		if arg.Block != nil {
			s.blocks[arg.Block] = i
		}
	}
	r.phrase(s, c, args)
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
			r.names[cl.Handle(arg.Value)] = args[i][1:]
		}
		r.settle(arg.Block)
	}
	for _, added := range r.regions[used:] {
		added.answer = s.asks()
	}
	if c.Mapped != nil {
		r.addMapping(s.Result, c, args)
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
		name := r.fresh("event")
		s.Prepare = append(s.Prepare, fmt.Sprintf("cl_event %s = NULL;", name))
		return "&" + name
	case cl.CallbackArg:
		return callbacks[arg.Value]
	case cl.IntArg:
	}
	return number(arg.Value)
}

var callbacks = [...]string{cl.EventCallback: "(void *)note_event", cl.DestructorCallback: "(void *)note_destruction"}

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
	return fmt.Sprintf("(void *)%#x", h)
}

// results gives the C type and a variable name for what a function returns, by a part of its name.
var results = [][3]string{
	{"Map", "unsigned char *", "mapped"},
	{"Program", "cl_program ", "program"},
	{"Context", "cl_context ", "context"},
	{"Queue", "cl_command_queue ", "queue"},
	{"Event", "cl_event ", "event"},
	{"SVM", "void *", "svm"},
	{"Kernel", "cl_kernel ", "kernel"},
	{"Sampler", "cl_sampler ", "sampler"},
	{"Image", "cl_mem ", "image"},
	{"Buffer", "cl_mem ", "buffer"},
	{"", "void *", "object"},
}

func (r *Recorder) phrase(s *step, c *cl.Call, args []string) {
	creates := c.Returns() == cl.ReturnsObject || c.Returns() == cl.ReturnsPointer
	function := string(c.Func)
	if c.Platform != 0 {
		types := make([]string, len(args))
		for i, arg := range c.Args {
			if types[i] = "const void *"; arg.Kind == cl.IntArg {
				types[i] = "size_t"
			}
		}
		returns := "cl_int "
		if creates {
			returns = "void *"
		}
		function = fmt.Sprintf("((%s(*)(%s))extension(%s))", returns, strings.Join(types, ", "), plain.C(function))
	}
	s.function, s.args = function, args
	expression := fmt.Sprintf("%s(%s)", function, strings.Join(args, ", "))
	if original := r.originalOf(c); original != "" { // a binary is one driver's own, so the reproducer fetches it anew
		s.Prepare, s.Files, expression = nil, nil, original
	}
	r.noteBinary(c, args)
	s.Call = fmt.Sprintf("status = %s;", expression)
	if c.Returns() == cl.ReturnsNothing {
		s.Call = fmt.Sprintf("%s, status = CL_SUCCESS;", expression)
	}
	for _, result := range results {
		if creates && strings.Contains(string(c.Func), result[0]) {
			s.Result = r.fresh(result[2])
			s.Call = fmt.Sprintf("%s%s = %s;", result[1], s.Result, expression)
			break
		}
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
