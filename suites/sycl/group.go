package sycl

import (
	"slices"

	"clconform/harness"
	"clconform/reference/lanes"
	"clconform/suites/internal/subgroups"
	"clconform/suites/internal/sycl"
)

// This file lists the functions and the types that group.cpp.txt has. The models are those of reference/lanes.

// scope is the kind of group that calls a function.
type scope string

const (
	subGroup    scope = "sub_group"
	workGroup   scope = "work_group"
	workGroup2D scope = "work_group_2d"
	workGroup3D scope = "work_group_3d"
)

// localSizes has powers of two, and sizes that leave the last sub-group short.
var localSizes = map[scope][]subgroups.Group{
	subGroup:    {{64}, {37}, {5}, {1}},
	workGroup:   {{64}, {37}, {5}, {1}},
	workGroup2D: {{4, 8}, {3, 5}},
	workGroup3D: {{2, 4, 8}, {3, 2, 5}},
}

// element is a C++ type.
type element struct {
	name       string
	scalar     harness.Scalar
	components int
}

func (e element) String() string { return e.name }
func (e element) size() int      { return e.components * e.scalar.Size() }

func scalar(s harness.Scalar) element { return element{s.String(), s, 1} }

var (
	boolean = element{"bool", harness.Uint8, 1}

	exchanged = []element{
		scalar(harness.Uint8), scalar(harness.Uint32), scalar(harness.Int64),
		scalar(harness.Half), scalar(harness.Double),
		{"vec_float4", harness.Float, 4}, {"marray_ushort3", harness.Uint16, 3}, {"struct", harness.Uint32, 3},
	}
)

// operation is one of SYCL's function objects.
type operation struct {
	name  string
	model lanes.Op
	types []element
}

func (o operation) String() string { return o.name }

// Each type is another kernel, so an operation has only a few.
var operations = []operation{
	{"plus", lanes.Add, []element{
		scalar(harness.Int32), scalar(harness.Uint16), scalar(harness.Half), scalar(harness.Float),
	}},
	{"multiplies", lanes.Mul, []element{scalar(harness.Uint32), scalar(harness.Double)}},
	{"minimum", lanes.Min, []element{scalar(harness.Int8), scalar(harness.Uint64)}},
	{"maximum", lanes.Max, []element{scalar(harness.Int64), scalar(harness.Float)}},
	{"bit_and", lanes.And, []element{scalar(harness.Uint32)}},
	{"bit_or", lanes.Or, []element{scalar(harness.Uint64)}},
	{"bit_xor", lanes.Xor, []element{scalar(harness.Uint8)}},
	{"logical_and", lanes.LogicalAnd, []element{boolean}},
	{"logical_or", lanes.LogicalOr, []element{boolean}},
}

// exchange is a function that gives a work-item the value of another.
type exchange struct {
	name          string
	model         lanes.Function
	onlySubGroups bool
	ownArgument   bool // each work-item has its own argument
}

func (e exchange) String() string { return e.name }

var exchanges = []exchange{
	{name: "broadcast", model: lanes.BroadcastFirst},
	{name: "broadcast_linear_id", model: lanes.Shuffle},
	{name: "broadcast_id", model: lanes.Shuffle},
	{name: "shift_left", model: lanes.ShuffleDown, onlySubGroups: true},
	{name: "shift_right", model: lanes.ShuffleUp, onlySubGroups: true},
	{name: "permute_by_xor", model: lanes.ShuffleXor, onlySubGroups: true},
	{name: "select", model: lanes.Shuffle, onlySubGroups: true, ownArgument: true},
}

// vote is a function that tests whether values are odd.
type vote struct {
	name  string
	holds func(odd, all int) bool
	joint bool
}

func (v vote) String() string { return v.name }

func votes() (all []vote) {
	for _, v := range []vote{
		{name: "any_of", holds: func(odd, _ int) bool { return odd > 0 }},
		{name: "all_of", holds: func(odd, all int) bool { return odd == all }},
		{name: "none_of", holds: func(odd, _ int) bool { return odd == 0 }},
	} {
		all = append(all, v, vote{v.name + "_predicate", v.holds, false}, vote{"joint_" + v.name, v.holds, true})
	}
	return all
}

// fold is a reduction or a scan.
type fold struct {
	name   string
	part   string // see launch.part
	model  func(lanes.Op) lanes.Function
	joint  bool
	isScan bool
}

func (f fold) String() string { return f.name }

var folds = []fold{
	{name: "reduce", part: "reduce", model: lanes.Reduce},
	{name: "exclusive_scan", part: "exclusive", model: lanes.ScanExclusive, isScan: true},
	{name: "inclusive_scan", part: "inclusive", model: lanes.ScanInclusive, isScan: true},
	{name: "joint_reduce", part: "reduce", model: lanes.Reduce, joint: true},
	{name: "joint_exclusive_scan", part: "exclusive", model: lanes.ScanExclusive, joint: true, isScan: true},
	{name: "joint_inclusive_scan", part: "inclusive", model: lanes.ScanInclusive, joint: true, isScan: true},
}

// params holds every parameter of the group. Each test varies only those that matter to it.
type params struct {
	scope     scope
	element   element
	exchange  exchange
	vote      vote
	fold      fold
	operation operation
	hasInit   bool
	memory    string // through which a barrier's work-items exchange values

	local   subgroups.Group
	count   int  // the length of a joint algorithm's range
	inPlace bool // a joint scan writes over its input
}

// varyScope adds the work-groups of two and three dimensions for one type, which must come before it.
func (p *params) varyScope(inAnyDimensions harness.Scalar) harness.Field {
	return harness.Expand("scope", &p.scope, func() []scope {
		switch {
		case p.exchange.onlySubGroups:
			return []scope{subGroup}
		case p.element == element{} || p.element == scalar(inAnyDimensions):
			return []scope{subGroup, workGroup, workGroup2D, workGroup3D}
		}
		return []scope{subGroup, workGroup}
	})
}

func (p *params) varyLocalSize() harness.Field {
	return harness.Expand("local size", &p.local, func() []subgroups.Group { return localSizes[p.scope] })
}

// varyCount has ranges that are empty, shorter than a group and longer than it.
func (p *params) varyCount() harness.Field {
	return harness.Expand("range", &p.count, func() []int {
		switch {
		case !p.vote.joint && !p.fold.joint:
			return []int{0}
		case p.fold.joint && !p.fold.isScan && !p.hasInit:
			return []int{1, 6, 101} // no result is specified for an empty range
		}
		return []int{0, 1, 6, 101}
	})
}

func groupTests() (suite harness.Suite) {
	type fields = harness.Fields
	eachSize := harness.Combine(func(p *params) fields { return fields{p.varyLocalSize()} })
	eachRange := harness.Combine(func(p *params) fields {
		return fields{p.varyLocalSize(), p.varyCount(), harness.Vary("in place", &p.inPlace, false, true)}
	}).Where(func(p params) bool { return !p.inPlace || p.fold.joint && p.fold.isScan })

	functions, algorithms := sycl.Rule("Group functions"), sycl.Rule("Group algorithms library")
	for _, t := range []harness.Test[params]{{
		Name: "ids", Rule: sycl.Rule("sub_group class"), Subcases: eachSize, Run: checkIDs,
		Params: harness.Combine(func(p *params) fields { return fields{p.varyScope(harness.Uint32)} }),
	}, {
		Name: "barrier", Rule: functions, Subcases: eachSize, Run: checkBarrier,
		Params: harness.Combine(func(p *params) fields {
			return fields{harness.Vary("memory", &p.memory, "local", "global"), p.varyScope(harness.Uint32)}
		}),
	}, {
		Name: "broadcast", Rule: functions, Subcases: eachSize, Run: checkExchange,
		Params: exchangeParams(false),
	}, {
		Name: "shuffle", Rule: algorithms, Subcases: eachSize, Run: checkExchange,
		Params: exchangeParams(true),
	}, {
		Name: "vote", Rule: algorithms, Subcases: eachRange, Run: checkVote,
		Params: harness.Combine(func(p *params) fields {
			return fields{harness.Vary("", &p.vote, votes()...), p.varyScope(harness.Uint32)}
		}),
	}, {
		Name: "combine", Rule: algorithms, Subcases: eachRange, Run: checkFold,
		Params: harness.Combine(func(p *params) fields {
			return fields{
				harness.Vary("", &p.fold, folds...),
				harness.Vary("op", &p.operation, operations...),
				harness.Expand("type", &p.element, func() []element { return p.operation.types }),
				harness.Vary("init", &p.hasInit, false, true),
				p.varyScope(harness.Int32),
			}
		}).QuickAlso(func(p params) bool {
			// Compilers translate the logical operations apart from the others.
			return p.operation.model == lanes.LogicalOr && p.fold.name == "inclusive_scan" && !p.hasInit
		}),
	}} {
		t.Name, t.Patience, t.Params = "sycl/group/"+t.Name, sycl.TimeFactor, t.Params.QuickSingles()
		t.Program = func(params) string { return "group.cpp" }
		t.Setup = func(t *harness.T, _ *params) { sycl.Compiler(t) }
		suite = append(suite, t)
	}
	return suite
}

func exchangeParams(onlySubGroups bool) harness.Params[params] {
	functions := slices.DeleteFunc(slices.Clone(exchanges), func(e exchange) bool {
		return e.onlySubGroups != onlySubGroups
	})
	return harness.Combine(func(p *params) harness.Fields {
		return harness.Fields{
			harness.Vary("", &p.exchange, functions...),
			harness.Vary("type", &p.element, exchanged...),
			p.varyScope(harness.Uint32),
		}
	})
}
