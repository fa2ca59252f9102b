package files

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/spirv"
	"clconform/internal/userfile"
	"clconform/internal/userfile/assembly"
	"clconform/internal/userfile/piglit"
	"clconform/internal/userfile/rounding"
	"clconform/reference/numeric"
	"clconform/suites/internal/climage"
)

// This file tells the supervisor what a launch has left, so that it can compare devices.

// observe takes the results that have been read already.
func (l *launch) observe(results map[string][]byte) {
	o := userfile.Observation{Results: results, Random: map[string][]byte{}, SubGroupSize: l.subGroupSize()}
	for _, a := range l.Test.Distinct() {
		if a.IsMemory() && results[a.Name] == nil {
			results[a.Name] = l.read(a, make([]byte, a.Bytes()))
		}
		if a.Fill == piglit.Random {
			o.Random[a.Name] = l.before[a.Name]
		}
	}
	if l.Describe {
		o.Description = l.describe()
	}
	o.Attach(l.t)
}

func (l *launch) subGroupSize() int {
	size := make([]int, 1)
	hasQuery := harness.Extension("cl_khr_subgroups", "__opencl_c_subgroups").Met(l.t.Device())
	local := l.Test.Range.Local
	if !hasQuery || local == nil || l.kernel.SubGroupInfo(cl.KernelMaxSubGroupSizeForNDRange, local, size) != nil {
		return 0
	}
	return size[0]
}

var hidesIDs = regexp.MustCompile(`sub_group|work_group_(scan|broadcast)|\b(__)?asm`)

// describe looks at the code that the kernel can reach. Without clang, it looks at all the source.
func (l *launch) describe() userfile.Description {
	clang := l.inspect("", spirv.KeepInlineFunctions)
	d := userfile.Description{Members: map[string][]piglit.Member{}, Precision: rounding.Unknown}
	code := l.Source.Source + strings.Join(slices.Collect(maps.Values(l.Source.Headers.Files)), "\n")
	if clang.Compiles {
		code = assembly.Reachable(clang.Assembly, l.Test.Kernel)
		d.Precision = rounding.PrecisionOf(code)
	}
	d.UsesSubGroups, d.HidesIDs = strings.Contains(code, "sub_group"), hidesIDs.MatchString(code)
	if uses, isModule := spirv.UsesOf(l.Binary, l.Test.Kernel); isModule {
		d.Precision, d.UsesSubGroups, d.HidesOrder = rounding.PrecisionOfModule(uses), uses.SubGroups, uses.AtomicOrder
	}
	filtersLinearly := func(a piglit.Argument) bool { return a.Filter == cl.FilterLinear }
	isRelaxed := numeric.RelaxationsOf(l.t.BuildOptions(l.ownOptions)).Allow(numeric.UnsafeMath)
	if d.Precision != rounding.Exact && (isRelaxed || slices.ContainsFunc(l.Test.In, filtersLinearly)) {
		d.Precision = rounding.Approximate
	}
	parameters := assembly.Parameters(clang.Assembly, l.Test.Kernel)
	for _, a := range l.Test.Distinct() {
		index := a.Index
		if alias, found := l.Test.AliasOf(a.Name); found && index == piglit.NoParameter {
			index = alias.Index
		}
		if a.IsMemory() || a.Kind == piglit.Value && a.Fill != piglit.Null {
			d.Members[a.Name] = membersOf(a, parameters[index].Members, l.parameters[index])
		}
	}
	return d
}

// membersOf lays out an argument by the best source that it has: an image's format, the parameter as clang or the
// driver describes it, or the line in the file.
func membersOf(a piglit.Argument, byClang []piglit.Member, byDriver cl.Parameter) []piglit.Member {
	if a.Kind == piglit.Image {
		return []piglit.Member{{Scalar: climage.WordScalar(a.Format.Type), Count: 1}}
	}
	if byClang != nil {
		return byClang
	}
	typ, isBuiltIn := piglit.ParseType(strings.TrimSuffix(byDriver.Type, "*"))
	if !isBuiltIn {
		typ = a.Type
	}
	members := []piglit.Member{{Scalar: typ.Scalar, Count: typ.VectorWidth}}
	if typ.VectorWidth == 3 {
		members = append(members, piglit.Member{Scalar: harness.Uint8, Count: typ.Scalar.Size(), IsPadding: true})
	}
	return members
}
