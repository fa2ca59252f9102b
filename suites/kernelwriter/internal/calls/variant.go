package calls

import (
	"fmt"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/claims"
	"clconform/suites/internal/builtin"
	"clconform/suites/internal/ctype"
)

// variant is a way to build or to write a call. The zero value has no build option, and variables as operands.
type variant struct {
	option   string            // a build option that relaxes the arithmetic
	language cl.Version        // the version of OpenCL C that -cl-std asks for
	known    builtin.Knowledge // what the compiler knows of the operands
}

// The groups of cases: one for the zero variant, and one for each field. The first field that is set decides.
const (
	builtinGroup = "kernelwriter/builtin"
	relaxedGroup = "kernelwriter/relaxed"
	versionGroup = "kernelwriter/version"
	foldingGroup = "kernelwriter/folding"
)

func (v variant) group() string {
	switch {
	case v.option != "":
		return relaxedGroup
	case v.language != 0:
		return versionGroup
	case v.known != "":
		return foldingGroup
	}
	return builtinGroup
}

// parameter is the variant's part of a case's name, with a slash after it.
func (v variant) parameter() (text string) {
	if v.option != "" {
		text += "option=" + strings.ReplaceAll(strings.TrimPrefix(v.option, "-cl-"), "-", "_") + "/"
	}
	if v.language != 0 {
		text += fmt.Sprintf("std=%v/", v.language)
	}
	if v.known != "" {
		text += fmt.Sprintf("operands=%s/", v.known)
	}
	return text
}

func (v variant) needs() []harness.Need {
	if v.language == 0 {
		return nil
	}
	isListed := func(d *cl.Device) bool { return claims.SupportsOpenCLC(d, v.language) }
	return []harness.Need{{Feature: "OpenCL C " + v.language.String(), Met: isListed}}
}

// rotated returns a call of f on each of its types, at one width. The width changes with the type, the function and
// turn. So a few turns cover scalars and vectors of each function, without the cost of all widths.
func rotated(f *builtin.Function, v variant, turn int) (calls []call) {
	turn += int(seedOf(f.Title()) % 60)
	for i, scalar := range f.Types {
		calls = append(calls, callAt(f, v, scalar, f.Widths[(turn+i)%len(f.Widths)]))
	}
	return calls
}

// scalarAndVector returns calls of f on each of its types: at its least width, and at one other width.
func scalarAndVector(f *builtin.Function, v variant, turn int) (calls []call) {
	turn += int(seedOf(f.Title()) % 60)
	for i, scalar := range f.Types {
		calls = append(calls, callAt(f, v, scalar, f.Widths[0]))
		if others := f.Widths[1:]; len(others) > 0 {
			calls = append(calls, callAt(f, v, scalar, others[(turn+i)%len(others)]))
		}
	}
	return calls
}

func callAt(f *builtin.Function, v variant, scalar harness.Scalar, width int) call {
	return call{Call: builtin.Call{Function: f, Type: ctype.Vector(scalar, width)}, variant: v}
}

func rowsOf(tables ...[]builtin.Function) (all []*builtin.Function) {
	for _, table := range tables {
		for i := range table {
			all = append(all, &table[i])
		}
	}
	return all
}

// everyOperation lists the functions, operators and conversions.
func everyOperation() []*builtin.Function {
	return rowsOf(builtin.All(), builtin.AllOperators(), builtin.AllConversions())
}

// operationsOnValues lists the operations that compute a value from values. Of a function with a pointer it has the
// form for private memory, and of the loads and stores it has those that convert.
func operationsOnValues() []*builtin.Function {
	operations := slices.DeleteFunc(everyOperation(), func(f *builtin.Function) bool {
		hasOtherPointer := f.Shape == builtin.WithOutput && f.Form != builtin.Private
		return f.Section == builtin.Memory || f.Name == "vec_step" || hasOtherPointer
	})
	return append(operations, rowsOf(builtin.HalfAccesses())...)
}

// involvesFloats tells whether the call has a floating-point operand or result.
func (c call) involvesFloats() bool { return c.Type.Floating() || c.Results[0].Of(c.Call).Floating() }

// quickRow puts some calls of a variant into the quick profile, whether the full profile's rotation has them or not.
type quickRow struct {
	variant variant
	typ     ctype.Type
	titles  string // of functions, separated by spaces; each stands for its first form that has the type
}

// withQuick marks the calls of the rows as quick, and adds those that calls lacks. The rows name some of functions.
func withQuick(calls []call, rows []quickRow, functions []*builtin.Function) []call {
	index, forms := map[call]int{}, map[string][]*builtin.Function{}
	for i, c := range calls {
		index[c] = i
	}
	for _, f := range functions {
		forms[f.Title()] = append(forms[f.Title()], f)
	}
	for _, row := range rows {
		for title := range strings.FieldsSeq(row.titles) {
			c := callAt(firstTaking(forms[title], title, row.typ), row.variant, row.typ.Scalar, row.typ.Count)
			i, found := index[c]
			if !found {
				i, calls = len(calls), append(calls, c)
			}
			calls[i].quick = true
		}
	}
	return calls
}

func firstTaking(forms []*builtin.Function, title string, typ ctype.Type) *builtin.Function {
	for _, f := range forms {
		if slices.Contains(f.Types, typ.Scalar) && slices.Contains(f.Widths, typ.Count) {
			return f
		}
	}
	panic(fmt.Sprintf("there is no %s of %v", title, typ))
}

var otherThanFloat = []harness.Scalar{
	harness.Int8, harness.Uint8, harness.Int16, harness.Uint16, harness.Int32, harness.Uint32,
	harness.Int64, harness.Uint64, harness.Half, harness.Double,
}

// onOtherTypes returns a row for each scalar type but float.
func onOtherTypes(v variant, titles string) (rows []quickRow) {
	for _, scalar := range otherThanFloat {
		rows = append(rows, quickRow{v, ctype.Scalar(scalar), titles})
	}
	return rows
}

// The types of the quick rows.
var (
	float1, float4 = ctype.Scalar(harness.Float), ctype.Vector(harness.Float, 4)
	float8         = ctype.Vector(harness.Float, 8)
	double1        = ctype.Scalar(harness.Double)
	int1, int4     = ctype.Scalar(harness.Int32), ctype.Vector(harness.Int32, 4)
	uint1, uchar4  = ctype.Scalar(harness.Uint32), ctype.Vector(harness.Uint8, 4)
)
