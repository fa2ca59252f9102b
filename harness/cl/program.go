package cl

import (
	"errors"
	"fmt"
)

// Program is a cl_program.
type Program struct{ *object }

// NewProgram makes a program by any call that returns one; errcode_ret is added.
func (c *Context) NewProgram(call *Call) (*Program, error) {
	o, err := c.create("clReleaseProgram", call)
	if err != nil {
		return nil, err
	}
	return &Program{o}, nil
}

// Source makes a program from source.
func (c *Context) Source(source string) (*Program, error) {
	return c.program("clCreateProgramWithSource",
		Object(c.Handle), Int(1), Pointer(Pointers(Link{Block: Text(source)})), null)
}

// Binary makes a program from what [Program.Binary] gave. If status is not nil, it receives the binary_status.
func (c *Context) Binary(binary []byte, status []Code) (*Program, error) {
	return c.program("clCreateProgramWithBinary", Object(c.Handle), Int(1), c.Device.list(),
		Data([]int{len(binary)}), Pointer(Pointers(Link{Block: &Block{Bytes: binary}})), Data(status))
}

// IL makes a program from a SPIR-V module, with the KHR function before OpenCL 2.1.
func (c *Context) IL(module []byte) (*Program, error) {
	call := &Call{Func: "clCreateProgramWithIL", Args: []Arg{Object(c.Handle), Data(module), Int(len(module))}}
	return c.NewProgram(c.Device.orKHR(call))
}

func (c *Context) program(f Func, args ...Arg) (*Program, error) {
	return c.NewProgram(&Call{Func: f, Args: args})
}

// Build makes a program from source and builds it.
func (c *Context) Build(source, options string) (*Program, error) {
	p, err := c.Source(source)
	return p.built(err, options)
}

// BuildBinary makes a program from what [Program.Binary] gave and builds it.
func (c *Context) BuildBinary(binary []byte, options string) (*Program, error) {
	p, err := c.Binary(binary, nil)
	return p.built(err, options)
}

// CompileAndLink is [Context.Build] by way of clCompileProgram and clLinkProgram.
func (c *Context) CompileAndLink(source, options string) (*Program, error) {
	object, err := c.Source(source)
	if err == nil {
		err = object.Compile(options)
	}
	if err != nil {
		return nil, err
	}
	return c.Link("", object)
}

// built builds a program, unless err says that it was not made.
func (p *Program) built(err error, options string) (*Program, error) {
	if err == nil {
		err = p.Build(options)
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Build is clBuildProgram. Its error carries the build log.
func (p *Program) Build(options string) error {
	c := p.context
	err := c.call("clBuildProgram", Object(p.Handle), Int(1), c.Device.list(), Pointer(Text(options)), null, null)
	return p.withLog(err)
}

// Header is a program that others include by a name.
type Header struct {
	Name    string
	Program *Program
}

// Compile is clCompileProgram. Its error carries the build log.
func (p *Program) Compile(options string, headers ...Header) error {
	var programs, names []Link
	for _, h := range headers {
		programs, names = append(programs, Link{Handle: h.Program.Handle}), append(names, Link{Block: Text(h.Name)})
	}
	c := p.context
	return p.withLog(c.call("clCompileProgram", Object(p.Handle), Int(1), c.Device.list(), Pointer(Text(options)),
		Int(len(headers)), Pointer(Pointers(programs...)), Pointer(Pointers(names...)), null, null))
}

// Link is clLinkProgram. Its error carries the build log, if the driver made a program to hold one.
func (c *Context) Link(options string, inputs ...*Program) (*Program, error) {
	list := make([]Link, len(inputs))
	for i, p := range inputs {
		list[i].Handle = p.Handle
	}
	text := null // unlike "", NULL also works with an input that was reloaded from a binary
	if options != "" {
		text = Pointer(Text(options))
	}
	call := &Call{Func: "clLinkProgram", Args: []Arg{
		Object(c.Handle), Int(1), c.Device.list(), text, Int(len(list)), Pointer(Pointers(list...)), null, null,
	}}
	p, err := c.NewProgram(call)
	if refusal, ok := errors.AsType[*Error](err); ok && refusal.Code == LinkProgramFailure && refusal.Stray {
		refusal.Stray = false // only clLinkProgram may return an object together with an error
		failed := &Program{c.adopt("clReleaseProgram", call.Result)}
		return nil, failed.withLog(err)
	}
	return p, err
}

func (p *Program) withLog(err error) error {
	if refusal, ok := errors.AsType[*Error](err); ok {
		log, _ := p.BuildInfo(ProgramBuildLog)
		refusal.Log = cString(log)
	}
	return err
}

// BuildInfo is clGetProgramBuildInfo.
func (p *Program) BuildInfo(param Param) ([]byte, error) {
	return query(p.context.driver,
		"clGetProgramBuildInfo", Object(p.Handle), Object(p.context.Device.Handle), Int(param))
}

// Specialise is clSetProgramSpecializationConstant.
func (p *Program) Specialise(id int, value []byte) error {
	return p.context.call("clSetProgramSpecializationConstant", Object(p.Handle), Int(id), Int(len(value)), Data(value))
}

// Binary gives the program's binary for the context's device.
func (p *Program) Binary() ([]byte, error) {
	size, err := query(p.context.driver, "clGetProgramInfo", Object(p.Handle), Int(ProgramBinarySizes))
	if err != nil {
		return nil, err
	}
	const limit = 1 << 30
	if n := Uint(size); n == 0 || n > limit {
		return nil, &Breach{
			Func: "clGetProgramInfo", Cause: "a built program has no binary of a sensible size",
			Seen: fmt.Sprint(n, " bytes"), Acceptable: "1 byte to 1 GiB",
		}
	}
	binary := make([]byte, Uint(size))
	return binary, p.context.call("clGetProgramInfo", Object(p.Handle), Int(ProgramBinaries), Int(8),
		Pointer(Pointers(Link{Block: &Block{Bytes: binary}})), null)
}
