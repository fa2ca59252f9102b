package repro

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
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
	if !ok || cl.Param(c.ParamName.Value) != cl.ProgramBinaries {
		return
	}
	if binary := firstBinary(c.ParamValue); binary != nil {
		r.binaries = append(r.binaries, fetchedBinary{s.argument("program"), binary})
	}
}

// firstBinary gives the first entry of an array of binaries, or nil if there is none.
func firstBinary(list *cl.Arg) []byte {
	if list.Block == nil || len(list.Block.Links) == 0 || list.Block.Links[0].Block == nil {
		return nil
	}
	return list.Block.Links[0].Block.Bytes
}

// binaryArguments handles a call that makes a program from a fetched binary, or from its first part. A binary works
// only with the driver that made it, so the reproducer asks its own driver for one. The result has the C expressions
// for that, by the names of the parameters. It is nil for any other call.
func (r *Recorder) binaryArguments(call *cl.Call) map[string]string {
	c, ok := prototype.As[prototype.CreateProgramWithBinary](call)
	if !ok {
		return nil
	}
	given := firstBinary(c.Binaries)
	i := slices.IndexFunc(r.binaries, func(b fetchedBinary) bool { return cl.Address(b.bytes) == cl.Address(given) })
	if len(given) == 0 || i < 0 {
		return nil
	}
	fetched := r.binaries[i]
	expressions := map[string]string{"binaries": fmt.Sprintf("POINTERS(binary_of(%s))", fetched.program)}
	if lengths := c.Lengths.Block; lengths != nil && cl.View[int](lengths.Bytes)[0] == len(given) {
		length := fmt.Sprintf("binary_size(%s)", fetched.program)
		if parts := len(fetched.bytes) / len(given); parts > 1 {
			length += fmt.Sprint(" / ", parts)
		}
		expressions["lengths"] = fmt.Sprintf("(size_t[]){%s}", length)
	}
	return expressions
}

// globalVariable matches the usual ways to declare a variable in global memory that lives as long as its program.
var globalVariable = regexp.MustCompile(`(?m)^(\s*static\s+)?(__)?global\s[^()\n]*[;=]`)

func hasGlobalVariables(call *cl.Call) bool {
	c, ok := prototype.As[prototype.CreateProgramWithSource](call)
	if !ok || c.Strings.Block == nil {
		return false
	}
	return slices.ContainsFunc(c.Strings.Block.Links, func(source cl.Link) bool {
		return source.Block != nil && globalVariable.Match(source.Block.Bytes)
	})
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
