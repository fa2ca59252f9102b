package faults

import (
	"regexp"
	"strings"

	"clconform/harness/cl"
	"clconform/internal/api/prototype"
)

// These injected faults give the right answer for most types, inputs or ways to build. Only a case that is chosen to
// tell the difference catches one.

// onlyInModules limits a fault in the source to the programs that become SPIR-V. [Fault.Changed] passes those without a
// context.
func onlyInModules(inject injection) injection {
	return func(x *Injector, call *cl.Call) {
		if c, ok := prototype.As[prototype.CreateProgramWithSource](call); ok && c.Context.Value == 0 {
			inject(x, call)
		} else {
			x.Do(call)
		}
	}
}

// replacingUnoptimised replaces text in the options of each build with -cl-opt-disable.
func replacingUnoptimised(old, replacement string) injection {
	return func(x *Injector, call *cl.Call) {
		if options := compilerOptions(call); options != nil && strings.Contains(text(options), "-cl-opt-disable") {
			*options = cl.Pointer(cl.Text(strings.ReplaceAll(text(options), old, replacement)))
		}
		x.Do(call)
	}
}

// capturesA picks the matches whose first capture is a variable of that type, or a part of one.
func capturesA(typ string) func(match) bool {
	return func(m match) bool {
		name, _, _ := strings.Cut(m.captures[0], ".")
		kernel := m.before[strings.LastIndex(m.before, generatedKernel)+1:]
		return regexp.MustCompile(`\b` + typ + `\s+` + name + `\b`).MatchString(kernel)
	}
}

var longAtomics = withExtension("cl_khr_int64_base_atomics")

var coincidences = []Fault{
	{
		Name:   "kernelwriter/vector-members-align-to-16-at-most",
		Inject: miscompile(`(uint8\s+m\d+);`, "$1 __attribute__((packed, aligned(16)));"),
	},
	{
		Name: "kernelwriter/double-members-align-to-4", Needs: doubles,
		Inject: miscompile(`(double\s+m\d+); char`, "$1 __attribute__((packed, aligned(4))); char"),
	},
	{
		Name: "kernelwriter/long-cmpxchg-compares-the-low-half", Needs: longAtomics,
		Inject: miscompile(`atom_cmpxchg\(([^,]+), A,`, "atom_cmpxchg($1, (uint)*$1 == (uint)$2 ? *$1 : $2,"),
	},
	{
		Name: "kernelwriter/long-increment-does-not-carry", Needs: longAtomics,
		Inject: miscompile(`atom_inc\(([^;]+)\);`, "atom_add($1, (uint)*$1 == UINT_MAX ? -(long)UINT_MAX : 1);"),
	},
	{Name: "kernelwriter/printf-takes-shorts-for-unsigned", Inject: miscompile(`(%v\d+h)i`, "${1}u")},
	{
		Name:   "kernelwriter/short-division-by-16-shifts",
		Inject: miscompileWhere(`= A / (?:\(short\))?16;`, "= $1 >> 4;", capturesA("short4")),
	},
	{
		Name:   "kernelwriter/ushort-branch-compares-as-signed",
		Inject: miscompileWhere(`if \(A >= A\)`, "if ((short)$1 >= (short)$2)", capturesA("ushort")),
	},
	{
		Name: "kernelwriter/goto-in-a-module-falls-through", Needs: withSPIRVCompiler,
		Inject: onlyInModules(miscompile(`goto \w+;`, ";")),
	},
	{
		Name:   "subgroup/unoptimised-build-ignores-the-required-size",
		Needs:  withExtension("cl_intel_required_subgroup_size"),
		Inject: replacingUnoptimised("-D REQUIRE", ""),
	},
	{
		Name: "api/child-groups-have-one-dimension", Needs: withExtension("__opencl_c_device_enqueue"),
		Inject: replacingMatches(`(CHECK.*ndrange_3D\(\w+, \w+), (\w+)\)`,
			"const size_t flat[3] = {$2[0], 1, 1}; $1, flat)"),
	},
}
