package lifecycle

import (
	"maps"
	"slices"
)

// Code is the error code that a call must return.
type Code string

// The codes.
const (
	Success                  Code = ""
	BuildFailure             Code = "build_failure" // CL_BUILD_PROGRAM_FAILURE or CL_COMPILE_PROGRAM_FAILURE
	InvalidOperation         Code = "invalid_operation"
	InvalidProgramExecutable Code = "invalid_program_executable"
	InvalidKernelName        Code = "invalid_kernel_name"
)

// Kernel is the state of a kernel object.
type Kernel struct {
	Program ID
	Name    string
	// Addend is the number that the kernel's code adds to each result.
	Addend byte
	// Argument is the SetArgument call that gave the first argument its value, which is that call's ID. It is 0 while
	// the argument is not set.
	Argument ID

	references int
}

// Result is what a call must do.
type Result struct {
	Code Code
	// Program and Kernel are the state, after the call, of the object that it creates or is made on.
	Program Program
	Kernel  Kernel
}

// Model is the state of a context's programs and kernels. The zero value is a new context with no program.
type Model struct {
	programs       map[ID]Program
	kernels        map[ID]Kernel
	contextRetains int // retains less releases; at -1 the host has given up the reference from the context's creation
}

// Programs lists the programs to which the host has a reference, in ascending order.
func (m *Model) Programs() []ID {
	ids := slices.Sorted(maps.Keys(m.programs))
	return slices.DeleteFunc(ids, func(id ID) bool { return m.programs[id].references == 0 })
}

// Kernels lists the kernels to which the host has a reference, in ascending order.
func (m *Model) Kernels() []ID {
	ids := slices.Sorted(maps.Keys(m.kernels))
	return slices.DeleteFunc(ids, func(id ID) bool { return m.kernels[id].references == 0 })
}

// Kernel gives a kernel's state, and tells whether the host still has a reference to it.
func (m *Model) Kernel(id ID) (k Kernel, usable bool) {
	return m.kernels[id], m.kernels[id].references > 0
}

// HasContext tells whether the host still has a reference to the context.
func (m *Model) HasContext() bool { return m.contextRetains >= 0 }

// HasKernels tells whether the host has a reference to any kernel of a program.
func (m *Model) HasKernels(program ID) bool {
	return slices.ContainsFunc(m.Kernels(), func(id ID) bool { return m.kernels[id].Program == program })
}

// Add makes a call, or refuses it with [ErrInvalid] or [ErrUnspecified] and changes nothing.
func (m *Model) Add(id ID, c Call) (Result, error) {
	r, err := m.Predict(id, c)
	if err != nil {
		return r, err
	}
	if m.programs == nil {
		m.programs, m.kernels = map[ID]Program{}, map[ID]Kernel{}
	}
	switch c.Op {
	case FromSource, FromIL, FromBinary, Link, LinkLibrary:
		m.programs[id] = r.Program
	case Build, Compile, Specialise, RetainProgram, ReleaseProgram:
		m.programs[c.Of] = r.Program
	case CreateKernel, CreateKernels, Clone:
		m.kernels[id] = r.Kernel // if the call fails, this has no references
	case SetArgument, RetainKernel, ReleaseKernel:
		m.kernels[c.Of] = r.Kernel
	case RetainContext:
		m.contextRetains++
	case ReleaseContext:
		m.contextRetains--
	}
	return r, nil
}

// Predict gives what [Model.Add] would, without making the call.
func (m *Model) Predict(id ID, c Call) (Result, error) {
	if err := c.checkFields(); err != nil {
		return Result{}, err
	}
	if (c.Op.CreatesProgram() || c.Op == RetainContext || c.Op == ReleaseContext) && !m.HasContext() {
		return Result{}, invalid("the context has been released")
	}
	switch c.Op {
	case UnloadCompiler, RetainContext, ReleaseContext:
		return Result{}, nil
	case FromSource, FromIL:
		p := Program{Origin: c.Op, Source: c.Source, Status: NotBuilt, Binary: NoBinary, references: 1}
		return Result{Program: p}, nil
	case Link, LinkLibrary:
		return m.predictLink(c)
	case SetArgument, Clone, QueryKernel, RetainKernel, ReleaseKernel:
		return m.predictOnKernel(id, c)
	}
	return m.predictOnProgram(c)
}

var errNoProgram = invalid("the host has no reference to such a program")

func (m *Model) predictLink(c Call) (Result, error) {
	var inputs []Program
	for _, input := range c.Inputs {
		if m.programs[input].references == 0 {
			return Result{}, errNoProgram
		}
		inputs = append(inputs, m.programs[input])
	}
	p, err := link(c.Op, inputs)
	return Result{Program: p}, err
}

func (m *Model) predictOnProgram(c Call) (r Result, err error) {
	r.Program = m.programs[c.Of]
	p := &r.Program
	if p.references == 0 {
		return r, errNoProgram
	}
	switch c.Op {
	case FromBinary:
		r.Program, err = p.reloaded()
	case Build, Compile:
		return m.predictBuild(c)
	case Specialise:
		if p.Origin != FromIL {
			return r, invalid("only a program from IL has specialisation constants")
		}
		p.specialised, p.constant = true, c.Variant
	case CreateKernel, CreateKernels:
		return predictNewKernel(*p, c)
	case QueryProgram:
		r.Code, err = p.query(c.Query)
	case RetainProgram:
		p.references++
	case ReleaseProgram:
		p.references--
	default:
		err = invalid("there is no such call")
	}
	return r, err
}

func (m *Model) predictBuild(c Call) (Result, error) {
	p := m.programs[c.Of]
	if err := p.checkBuild(c); err != nil {
		return Result{}, err
	}
	if m.HasKernels(c.Of) {
		if c.Broken || c.Notify {
			return Result{}, unspecified("a refused build may give either of two errors, and need not call back")
		}
		// The executable stays as it is. No rule says whether a refused call counts as the latest build.
		p.Status, p.optionsUnknown = "", true
		return Result{Code: InvalidOperation, Program: p}, nil
	}
	p.build(c)
	if c.Broken {
		return Result{Code: BuildFailure, Program: p}, nil
	}
	return Result{Program: p}, nil
}

func predictNewKernel(p Program, c Call) (Result, error) {
	code, err := p.useExecutable()
	switch {
	case err != nil || code != Success:
		return Result{Code: code, Program: p}, err
	case slices.Contains(p.Kernels(), c.Name):
		k := Kernel{Program: c.Of, Name: c.Name, Addend: p.code.addend(c.Name), references: 1}
		return Result{Program: p, Kernel: k}, nil
	case c.Op == CreateKernels:
		return Result{}, invalid("the program has no kernel of this name")
	}
	return Result{Code: InvalidKernelName, Program: p}, nil
}

func (m *Model) predictOnKernel(id ID, c Call) (Result, error) {
	k, usable := m.Kernel(c.Of)
	if !usable {
		return Result{}, invalid("the host has no reference to such a kernel")
	}
	switch c.Op {
	case SetArgument:
		k.Argument = id
	case Clone:
		k.references = 1
	case RetainKernel:
		k.references++
	case ReleaseKernel:
		k.references--
	}
	return Result{Kernel: k}, nil
}
