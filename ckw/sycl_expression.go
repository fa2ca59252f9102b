package ckw

import (
	"fmt"
	"strconv"
	"strings"

	"clconform/reference/tile"
)

// This file writes the expressions of SYCL 2020.

func (sycl) construct(typeName, elements string) string { return typeName + "(" + elements + ")" }

func (e sycl) zeros(t tile.Type, width int) string {
	return e.splat(t, width, e.constant(t, []uint64{0}))
}

func (sycl) swizzle(v tile.View, _ int) string {
	if v.Width == 1 {
		return fmt.Sprintf("[%d]", v.Column)
	}
	columns := make([]string, v.Width)
	for i := range columns {
		columns[i] = strconv.Itoa(v.Column + i)
	}
	return ".swizzle<" + strings.Join(columns, ", ") + ">()"
}

// swizzled copies the columns, because a swizzle refers to its vector, which the statement may change.
func (e sycl) swizzled(v tile.View, place string) string { return e.splat(e.TypeOf(v), v.Width, place) }

// arithmetic calls a function where the operator of C++ is undefined for some operands that the program may have.
func (e sycl) arithmetic(a string, op tile.Op, b string, t tile.Type, width int) string {
	switch {
	case op == tile.ShiftLeft || op == tile.ShiftRight:
		return op.String() + "(" + a + ", " + b + ")"
	case op == tile.Mul && t == tile.Uint16 && width > 1:
		return "multiply(" + a + ", " + b + ")"
	}
	return e.binary(a, op, b)
}

// convert is in parentheses if it has a comma, which would end the argument of a macro.
func (e sycl) convert(value string, to tile.Type, _ int, c tile.Conversion) string {
	name := "convert<"
	if c.Saturate {
		name = "saturate<"
	}
	name += e.typeName(to, 1)
	if c.Rounded {
		return "(" + name + ", mode::" + c.Mode.String() + ">(" + value + "))"
	}
	return name + ">(" + value + ")"
}

func (e sycl) truth(test string, from, to tile.Type, width int) string {
	switch {
	case width == 1 || to == from.Mask():
		return test
	case to == tile.Bool:
		return "to_bool(" + test + ")"
	}
	return e.convert(test, to, width, tile.Conversion{})
}

func (sycl) selectBy(no, yes, condition string) string {
	return "choose(" + no + ", " + yes + ", " + condition + ")"
}

func (sycl) loadVector(width int, pointer string) string {
	return fmt.Sprintf("load<%d>(%s)", width, pointer)
}

func (sycl) storeVector(_ int, value, pointer string) string {
	return "store(" + value + ", " + pointer + ")"
}

// workItem reverses the dimensions, since the last one varies fastest in SYCL. It adds the program's offset itself,
// because SYCL 2020 has deprecated the offset of a range.
func (e sycl) workItem(s *tile.Stmt) string {
	dim, offset := 2-s.Dim, strconv.Itoa(e.Offset[s.Dim])
	switch s.Op {
	case tile.GlobalOffset:
		return offset
	case tile.GlobalID:
		return plus(fmt.Sprintf("item.get_global_id(%d)", dim), offset)
	case tile.LocalID:
		return fmt.Sprintf("item.get_local_id(%d)", dim)
	}
	return fmt.Sprintf("item.get_group(%d)", dim)
}

func (sycl) barrier() string { return "sycl::group_barrier(item.get_group())" }

var (
	groupAlgorithms = map[tile.Op]string{
		tile.Reduce:        "reduce_over_group",
		tile.ScanInclusive: "inclusive_scan_over_group",
		tile.ScanExclusive: "exclusive_scan_over_group",
	}
	functionObjects = map[tile.Op]string{tile.Add: "plus", tile.Min: "minimum", tile.Max: "maximum"}
)

func (e sycl) subGroup(s *tile.Stmt) string {
	const group = "item.get_sub_group()"
	switch s.Op {
	case tile.Lane:
		return group + ".get_local_linear_id()"
	case tile.Broadcast:
		return fmt.Sprintf("sycl::group_broadcast(%s, %s)", group, e.row(s.Args[0], 0))
	}
	return fmt.Sprintf("sycl::%s(%s, %s, sycl::%s<%s>())",
		groupAlgorithms[s.Op], group, e.row(s.Args[0], 0), functionObjects[s.Step], e.typeName(e.TypeOf(s.Dst), 1))
}
