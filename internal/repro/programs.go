package repro

import (
	"bytes"
	"fmt"
	"strings"

	"clconform/harness/cl"
	"clconform/internal/api/prototype"
	"clconform/internal/text/headers"
	"clconform/internal/text/plain"
)

// This file records binaries, headers and SPIR-V modules for a reproducer, the C program that repeats a case's calls.

// fetchedBinary is a program's binary that a case has asked for.
type fetchedBinary struct {
	program string
	bytes   []byte
}

func (r *Recorder) noteBinary(s *step, call *cl.Call) {
	c, ok := prototype.As[prototype.GetProgramInfo](call)
	if ok && cl.Param(c.ParamName.Value) == cl.ProgramBinaries && c.ParamValue.Block != nil {
		r.binaries = append(r.binaries, fetchedBinary{s.argument("program"), c.ParamValue.Block.Links[0].Block.Bytes})
	}
}

// originalOf handles a call that makes a program from a fetched binary, or from its first part. It gives a C expression
// that fetches the binary again; the number in it is the divisor of the binary's length. For any other call it gives
// "".
func (r *Recorder) originalOf(call *cl.Call) string {
	c, ok := prototype.As[prototype.CreateProgramWithBinary](call)
	if !ok {
		return ""
	}
	given := c.Binaries.Block.Links[0].Block.Bytes
	for _, b := range r.binaries {
		if len(given) > 0 && cl.Address(given) == cl.Address(b.bytes) {
			return fmt.Sprintf("program_from_binary_of(%s, %d)", b.program, len(b.bytes)/len(given))
		}
	}
	return ""
}

// saveHeaders keeps the headers that the options of a build name.
func (r *Recorder) saveHeaders(s *step, c *cl.Call) {
	if c.Func != "clBuildProgram" && c.Func != "clCompileProgram" || c.Arg("options").Block == nil {
		return
	}
	files, err := headers.Copy(string(c.Arg("options").Block.Bytes), r.dir)
	r.fail(err)
	s.Files = append(s.Files, files...)
}

// module is SPIR-V, and the source that it came from.
type module struct {
	bytes  []byte
	source string
}

// Module tells the recorder where a module came from, so that the reproducer can carry both.
func (r *Recorder) Module(spirv []byte, source string, arguments []string) {
	head := "// The .spv file of this name was compiled from this, with: " + plain.Line(strings.Join(arguments, " "))
	r.modules = append(r.modules, module{spirv, strings.TrimRight(head, `\`) + "\n" + source})
}

// moduleFile saves b with its source if it is a module, and gives the file's name in C, or else "".
func (r *Recorder) moduleFile(s *step, b []byte) string {
	for _, m := range r.modules {
		if bytes.Equal(m.bytes, b) {
			name := r.newName("module")
			r.file(s, name+".cl", []byte(m.source))
			return r.file(s, name+".spv", b)
		}
	}
	return ""
}
