package functions

import (
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/lanes"
	"clconform/suites/internal/subgroups"
)

// This file is the table of the functions under test. A lane is a work-item that takes part in a call. Each function
// has a model, which computes its results, and generators for its inputs: values for its value, and argument for its
// index, mask or delta.

// family is the functions of one section of a specification.
type family struct {
	name      string
	rule      harness.Rule
	needs     func(element) []harness.Need // besides sub-groups and the type itself
	activity  activity
	workGroup bool // its functions span a work-group
	functions []function
}

func (family *family) String() string { return family.name }

// activity says how a family's functions treat inactive lanes, which are those that do not call them.
type activity int

const (
	allMustCall     activity = iota // every lane must call the function
	ignoresInactive                 // lanes may be inactive, but their values cannot be read
	affectsResult                   // the results depend on which lanes call
)

// function is one built-in, or one of its overloads that differ in more than the type.
type function struct {
	name     string
	overload string    // tells the overloads of one name apart
	types    []element // of its value; if it takes none, that of its result
	form     form
	model    lanes.Function // computes the expected results
	values   values         // how the input values are generated
	argument argument       // how the index, mask or delta is generated
	result   result
	needs    []harness.Need
}

// form names the macro of function.cl that passes the function its arguments.
type form string

const (
	noArguments      form = "ALONE"
	ofValue          form = "VALUE"
	indexed          form = "INDEXED"
	twoSources       form = "TWO_SOURCES"
	previousFirst    form = "PREVIOUS_FIRST"
	rotated          form = "ROTATED"
	at2D             form = "AT_2D"
	at3D             form = "AT_3D"
	clustered        form = "CLUSTERED"
	clusteredRotated form = "CLUSTERED_ROTATED"
	localFence       form = "LOCAL_FENCE"
	globalFence      form = "GLOBAL_FENCE"
	scopedFence      form = "SCOPED_FENCE"
	widerFence       form = "WIDER_FENCE"
)

func (f form) fence() bool { return strings.HasSuffix(string(f), "_FENCE") }

// result is what a function returns.
type result int

const (
	moved     result = iota // its type, bit for bit
	computed                // its type, with a zero of either sign
	predicate               // an int that is zero for false and non-zero for true
	count                   // a uint
	ballot                  // a uint4
)

var (
	basicOps   = []lanes.Op{lanes.Add, lanes.Min, lanes.Max}
	arithmetic = []lanes.Op{lanes.Add, lanes.Mul, lanes.Min, lanes.Max}
	bitwise    = []lanes.Op{lanes.And, lanes.Or, lanes.Xor}
	logical    = []lanes.Op{lanes.LogicalAnd, lanes.LogicalOr, lanes.LogicalXor}
)

var families = []family{
	{
		name: "core",
		rule: harness.OpenCLC("Sub-Group Functions"),
		needs: func(e element) []harness.Need {
			if e.Count > 1 || slices.Contains(narrowInts, e) {
				return []harness.Need{subgroups.Core("cl_khr_subgroup_extended_types")}
			}
			return nil
		},
		functions: append(
			reductionsAndScans("sub_group_", basicOps, anyScalar),
			vote("sub_group_all", lanes.LogicalAnd),
			vote("sub_group_any", lanes.LogicalOr),
			exchange("sub_group_broadcast", anyVector, indexed, lanes.Shuffle, oneLane),
		),
	},
	{
		name: "barrier",
		rule: harness.OpenCLC("Synchronization Functions"),
		functions: []function{
			barrier("local", localFence),
			barrier("global", globalFence),
			barrier("scoped", scopedFence, scopes),
			barrier("wider_scope", widerFence, scopes),
		},
	},
	{
		name:     "vote",
		rule:     harness.OpenCLC("Built-in Sub-Group Non-Uniform Vote Functions"),
		needs:    harness.Always[element](harness.Extension("cl_khr_subgroup_non_uniform_vote")),
		activity: affectsResult,
		functions: []function{
			{
				name: "sub_group_elect", types: predicates, form: noArguments,
				model: lanes.Elect, values: anyValues, result: predicate,
			},
			vote("sub_group_non_uniform_all", lanes.LogicalAnd),
			vote("sub_group_non_uniform_any", lanes.LogicalOr),
			{
				name: "sub_group_non_uniform_all_equal", types: anyScalar, form: ofValue,
				model: lanes.AllEqual, values: nearlyEqual, result: predicate,
			},
		},
	},
	{
		name:     "ballot",
		rule:     harness.OpenCLC("Built-in Sub-Group Ballot Functions"),
		needs:    harness.Always[element](harness.Extension("cl_khr_subgroup_ballot")),
		activity: affectsResult,
		functions: []function{
			exchange("sub_group_non_uniform_broadcast", anyVector, indexed, lanes.Shuffle, oneLane),
			exchange("sub_group_broadcast_first", anyScalar, ofValue, lanes.BroadcastFirst, nil),
			{
				name: "sub_group_ballot", types: predicates, form: ofValue,
				model: lanes.Ballot, values: operands(lanes.LogicalOr), result: ballot,
			},
			{
				name: "sub_group_inverse_ballot", types: ballots, form: ofValue,
				model: lanes.InverseBallot, values: oneBallot, result: predicate,
			},
			{
				name: "sub_group_ballot_bit_extract", types: ballots, form: indexed,
				model: lanes.BallotBitExtract, values: anyBallots, argument: anyLanes, result: predicate,
			},
			counting("sub_group_ballot_bit_count", lanes.BallotBitCount),
			counting("sub_group_ballot_inclusive_scan", lanes.BallotInclusiveScan),
			counting("sub_group_ballot_exclusive_scan", lanes.BallotExclusiveScan),
			counting("sub_group_ballot_find_lsb", lanes.BallotFindLSB),
			counting("sub_group_ballot_find_msb", lanes.BallotFindMSB),
			mask(lanes.Eq), mask(lanes.Ge), mask(lanes.Gt), mask(lanes.Le), mask(lanes.Lt),
		},
	},
	{
		name:     "arithmetic",
		rule:     harness.OpenCLC("Built-in Sub-Group Non-Uniform Scan and Reduction Functions"),
		needs:    harness.Always[element](harness.Extension("cl_khr_subgroup_non_uniform_arithmetic")),
		activity: affectsResult,
		functions: slices.Concat(
			reductionsAndScans("sub_group_non_uniform_", arithmetic, anyScalar),
			reductionsAndScans("sub_group_non_uniform_", bitwise, anyInt),
			reductionsAndScans("sub_group_non_uniform_", logical, predicates),
		),
	},
	{
		name:     "clustered",
		rule:     harness.OpenCLC("Built-in Sub-Group Clustered Reduction Functions"),
		needs:    harness.Always[element](harness.Extension("cl_khr_subgroup_clustered_reduce")),
		activity: affectsResult,
		functions: slices.Concat(
			clusteredReductions(arithmetic, anyScalar),
			clusteredReductions(bitwise, anyInt),
			clusteredReductions(logical, predicates),
		),
	},
	{
		name:     "shuffle",
		rule:     harness.OpenCLC("Built-in Sub-Group General Purpose Shuffle Functions"),
		needs:    harness.Always[element](subgroups.Core("cl_khr_subgroup_shuffle")),
		activity: ignoresInactive,
		functions: []function{
			exchange("sub_group_shuffle", anyScalar, indexed, lanes.Shuffle, anyLanes),
			exchange("sub_group_shuffle_xor", anyScalar, indexed, lanes.ShuffleXor, anyDistances),
		},
	},
	{
		name:     "relative",
		rule:     harness.OpenCLC("Built-in Sub-Group Relative Shuffle Functions"),
		needs:    harness.Always[element](subgroups.Core("cl_khr_subgroup_shuffle_relative")),
		activity: ignoresInactive,
		functions: []function{
			exchange("sub_group_shuffle_up", anyScalar, indexed, lanes.ShuffleUp, anyDistances),
			exchange("sub_group_shuffle_down", anyScalar, indexed, lanes.ShuffleDown, anyDistances),
		},
	},
	{
		name:     "rotate",
		rule:     harness.OpenCLC("Built-in Sub-Group Rotation Functions"),
		needs:    harness.Always[element](subgroups.Core("cl_khr_subgroup_rotate")),
		activity: ignoresInactive,
		functions: []function{
			exchange("sub_group_rotate", anyScalar, rotated, lanes.Rotate, oneRotation),
			exchange("sub_group_clustered_rotate", anyScalar, clusteredRotated, lanes.ClusteredRotate, oneRotation),
		},
	},
	{
		name:     "intel_shuffle",
		rule:     intelShuffleRule,
		needs:    intelNeeds,
		activity: ignoresInactive,
		functions: []function{
			exchange("intel_sub_group_shuffle", intelShuffled, indexed, lanes.Shuffle, anyLanes),
			exchange("intel_sub_group_shuffle_xor", intelShuffled, indexed, lanes.ShuffleXor, anyDistances),
			exchange("intel_sub_group_shuffle_up", intelShuffled, previousFirst, lanes.IntelShuffleUp, farDistances),
			exchange("intel_sub_group_shuffle_down", intelShuffled, twoSources, lanes.IntelShuffleDown, farDistances),
		},
	},
	{
		name:  "intel_narrow",
		rule:  harness.Rule{Document: "cl_intel_subgroups_char and _short", Section: "Sub-group Functions"},
		needs: intelNeeds,
		functions: append(
			reductionsAndScans("intel_sub_group_", basicOps, narrowInts),
			exchange("intel_sub_group_broadcast", narrowInts, indexed, lanes.Shuffle, oneLane),
		),
	},
	{
		name:      "work_group",
		rule:      harness.OpenCLC("Work-group Collective Functions"),
		needs:     harness.Always[element](workGroupFunctions),
		workGroup: true,
		functions: append(
			reductionsAndScans("work_group_", basicOps, slices.Concat(wideInts, floats)),
			vote("work_group_all", lanes.LogicalAnd),
			vote("work_group_any", lanes.LogicalOr),
			workGroupBroadcast("1d", indexed),
			workGroupBroadcast("2d", at2D),
			workGroupBroadcast("3d", at3D),
		),
	},
	{
		name:      "work_group_arithmetic",
		rule:      harness.OpenCLC("Work-group Collective Uniform Arithmetic Functions"),
		needs:     harness.Always[element](harness.Extension("cl_khr_work_group_uniform_arithmetic")),
		workGroup: true,
		functions: slices.Concat(
			reductionsAndScans("work_group_", []lanes.Op{lanes.Mul}, slices.Concat(wideInts, floats)),
			reductionsAndScans("work_group_", bitwise, wideInts),
			reductionsAndScans("work_group_", logical, predicates),
		),
	},
}

var intelShuffleRule = harness.Rule{Document: "cl_intel_subgroups", Section: "Sub-group Shuffle Functions"}

var (
	// cl_intel_subgroups alone has the scoped barrier only with OpenCL C 2.0.
	scopes = harness.Need{Feature: "sub-group barriers with a scope", Met: func(d *cl.Device) bool {
		return d.CVersion == 200 ||
			d.Language() != "" && subgroups.Core("cl_khr_subgroups", "__opencl_c_subgroups").Met(d)
	}}

	workGroupFunctions = harness.Need{
		Feature: "work-group collective functions",
		Met: func(d *cl.Device) bool {
			return d.Version < 300 && d.CVersion >= 200 || d.Has("__opencl_c_work_group_collective_functions")
		},
		Covers: []string{"__opencl_c_work_group_collective_functions"},
	}
)

func intelNeeds(e element) []harness.Need {
	if e.Floating() {
		return subgroups.IntelShuffle.Needs(subgroups.AnySize, 4) // half needs no extension for short
	}
	return subgroups.IntelShuffle.Needs(subgroups.AnySize, e.Scalar.Size())
}

// combining describes a function that combines the lanes' values with an operation.
func combining(name string, op lanes.Op, types []element, model lanes.Function) function {
	f := function{name: name, types: types, form: ofValue, model: model, values: operands(op), result: computed}
	if slices.Contains(logical, op) {
		f.result = predicate
	}
	return f
}

func vote(name string, op lanes.Op) function {
	return combining(name, op, predicates, lanes.Reduce(op))
}

func reductionsAndScans(prefix string, ops []lanes.Op, types []element) (all []function) {
	for _, op := range ops {
		all = append(all,
			combining(prefix+"reduce_"+string(op), op, types, lanes.Reduce(op)),
			combining(prefix+"scan_inclusive_"+string(op), op, types, lanes.ScanInclusive(op)),
			combining(prefix+"scan_exclusive_"+string(op), op, types, lanes.ScanExclusive(op)),
		)
	}
	return all
}

func clusteredReductions(ops []lanes.Op, types []element) (all []function) {
	for _, op := range ops {
		f := combining("sub_group_clustered_reduce_"+string(op), op, types, lanes.ClusteredReduce(op))
		f.form = clustered
		all = append(all, f)
	}
	return all
}

// exchange describes a function that gives each lane the value of another lane.
func exchange(name string, types []element, form form, model lanes.Function, argument argument) function {
	return function{name: name, types: types, form: form, model: model, values: anyValues, argument: argument}
}

// barrier describes a sub-group barrier. Each lane stores its value before the barrier and loads another lane's after
// it, so the model is that of a shuffle.
func barrier(overload string, form form, needs ...harness.Need) function {
	f := exchange("sub_group_barrier", []element{u32}, form, lanes.Shuffle, anyLanes)
	f.overload, f.needs = overload, needs
	return f
}

func workGroupBroadcast(overload string, form form) function {
	f := exchange("work_group_broadcast", slices.Concat(wideInts, floats), form, lanes.Shuffle, oneLane)
	f.overload = overload
	return f
}

// counting describes a function that takes a ballot and returns a count or a bit's position.
func counting(name string, model lanes.Function) function {
	return function{name: name, types: ballots, form: ofValue, model: model, values: anyBallots, result: count}
}

func mask(r lanes.Relation) function {
	name := "get_sub_group_" + string(r) + "_mask"
	return function{
		name: name, types: ballots, form: noArguments, model: lanes.Mask(r), values: anyValues, result: ballot,
	}
}
