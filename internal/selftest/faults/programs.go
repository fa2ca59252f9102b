package faults

import (
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api"
	"clconform/internal/api/prototype"
	"clconform/internal/spirv"
)

// droppingLastGroup drops the last work-group of each kernel whose program was made by the function creator.
func droppingLastGroup(creator cl.Func) injection {
	return before(func(x *Injector, c prototype.EnqueueNDRangeKernel) {
		if program := x.Origin(kernelOf(x, c).Program); program != nil && program.Func == creator {
			removeLastGroup(c)
		}
	})
}

// changingCode replaces one status code of a function with another.
func changingCode(f cl.Func, from, to cl.Code) injection {
	return func(x *Injector, c *cl.Call) {
		x.Do(c)
		if c.Func == f && c.Code == from {
			c.Code = to
		}
	}
}

var (
	withSPIRV = []harness.Need{harness.TakesSPIRV()}
	// The front end is a compiler on the host from OpenCL C to SPIR-V.
	withSPIRVCompiler = []harness.Need{
		harness.TakesSPIRV(),
		{Feature: "a front end on PATH", Met: func(*cl.Device) bool {
			_, err := spirv.Find("")
			return err == nil
		}},
	}
	withSpecConstants = []harness.Need{harness.OpenCL(220), harness.LongIntegers(), listsSPIRV(spirv.NewVersion(1, 1))}
)

func listsSPIRV(v spirv.Version) harness.Need {
	return harness.Need{Feature: "SPIR-V " + v.String(), Met: func(d *cl.Device) bool {
		return slices.Contains(spirv.TargetOf(d).Versions, v)
	}}
}

// programs lists the injected faults in compiling, linking and loading programs. before changes a call's arguments,
// after changes its results, and rewrite changes kernel source.
var programs = []Fault{
	{Name: "images/linked-program-loses-a-group", Inject: droppingLastGroup("clLinkProgram")},
	{
		Name:   "subgroup/module-loses-a-group",
		Needs:  withSPIRVCompiler,
		Inject: droppingLastGroup("clCreateProgramWithIL"),
	},
	{Name: "bandwidth/reloaded-binary-loses-a-group", Inject: droppingLastGroup("clCreateProgramWithBinary")},
	{
		Name: "kernelwriter/reloaded-group-of-one-does-not-run",
		Inject: before(func(x *Injector, c prototype.EnqueueNDRangeKernel) {
			_, reloaded := prototype.As[prototype.CreateProgramWithBinary](x.Origin(kernelOf(x, c).Program))
			if local := view[int](c.LocalWorkSize); reloaded && local != nil && slices.Max(local) == 1 {
				removeLastGroup(c)
			}
		}),
	},

	{
		Name: "commands/last-header-of-a-name-is-taken",
		Inject: before(func(_ *Injector, c prototype.CompileProgram) {
			// suites/commands/link.go passes two headers with this name.
			if c.NumInputHeaders.Value == 2 && text(firstPointer(c.HeaderIncludeNames)) == "numbers.h" {
				links, names := slices.Clone(c.InputHeaders.Block.Links), slices.Clone(c.HeaderIncludeNames.Block.Links)
				slices.Reverse(links)
				slices.Reverse(names)
				*c.InputHeaders = cl.Pointer(cl.Pointers(links...))
				*c.HeaderIncludeNames = cl.Pointer(cl.Pointers(names...))
			}
		}),
	},
	{
		Name: "commands/language-version-is-ignored",
		Inject: rewrite(func(source string) string {
			// The text is in suites/commands/language.cl.
			return strings.Replace(source, "+= __OPENCL_C_VERSION__", "+= 110", 1)
		}),
	},
	{
		Name: "commands/linked-function-is-wrong",
		Inject: rewrite(func(source string) string {
			// The text is in suites/commands/offset.cl.
			return strings.Replace(source, "{ return 7; }", "{ return 0; }", 1)
		}),
	},
	{
		Name: "commands/library-is-called-an-object",
		Inject: after(func(_ *Injector, c prototype.GetProgramBuildInfo) {
			library := uint32(api.ValueOf("CL_PROGRAM_BINARY_TYPE_LIBRARY"))
			object := uint32(api.ValueOf("CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT"))
			kind := view[uint32](c.ParamValue)
			if cl.Param(c.ParamName.Value) == cl.ProgramBinaryType && kind != nil && kind[0] == library {
				kind[0] = object
			}
		}),
	},
	{
		Name:        "commands/failed-compile-gives-the-build-code",
		BreaksBuild: true, // so the selftest accepts a build error as proof that the fault was caught
		Inject:      changingCode("clCompileProgram", cl.CompileProgramFailure, cl.BuildProgramFailure),
	},
	{
		Name:   "commands/bad-binary-is-an-invalid-value",
		Inject: changingCode("clCreateProgramWithBinary", cl.InvalidBinary, cl.InvalidValue),
	},
	{
		Name:   "commands/binary-status-is-always-success",
		Inject: after(func(_ *Injector, c prototype.CreateProgramWithBinary) { clear(view[int32](c.BinaryStatus)) }),
	},
	{
		Name:   "commands/bad-module-is-an-invalid-binary",
		Needs:  withSPIRV,
		Inject: changingCode("clCreateProgramWithIL", cl.InvalidValue, cl.InvalidBinary),
	},
	{
		Name: "commands/module-of-one-version-is-refused", Needs: []harness.Need{listsSPIRV(spirv.NewVersion(1, 4))},
		Inject: before(func(_ *Injector, c prototype.CreateProgramWithIL) {
			if words := view[uint32](c.IL); len(words) > 1 && spirv.Version(words[1]) == spirv.NewVersion(1, 4) {
				edit[uint32](c.IL)[0] = 0 // destroys the magic number
			}
		}),
	},
	{
		Name: "commands/long-constant-loses-its-top", Needs: withSpecConstants,
		Inject: before(func(_ *Injector, c prototype.SetProgramSpecializationConstant) {
			if c.SpecSize.Value == 8 {
				edit[uint32](c.SpecValue)[1] = 0
			}
		}),
	},
	{
		Name:   "commands/unknown-constant-is-ignored",
		Needs:  withSpecConstants,
		Inject: changingCode("clSetProgramSpecializationConstant", cl.InvalidSpecID, cl.Success),
	},
}
