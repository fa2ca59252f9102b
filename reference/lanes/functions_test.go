package lanes

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

var (
	char   = Number{Kind: Signed, Bits: 8}
	uchar  = Number{Kind: Unsigned, Bits: 8}
	sint   = Number{Kind: Signed, Bits: 32}
	uint4  = Number{Kind: Unsigned, Bits: 32}
	half   = Number{Kind: Floating, Bits: 16}
	float  = Number{Kind: Floating, Bits: 32}
	double = Number{Kind: Floating, Bits: 64}
)

// out marks a lane that is inactive, or a result that is undefined.
const out = 999

func scalars(n Number, numbers ...int64) []Value {
	values := make([]Value, len(numbers))
	for i, x := range numbers {
		if x != out {
			values[i] = Value{n.FromInt(x)}
		}
	}
	return values
}

// team has a maximum size of 8 and clusters of 2. Each lane's Y is its X plus 100.
func team(n Number, index uint32, xs ...int64) Team {
	t := Team{Type: n, MaxSize: 8, Cluster: 2}
	for _, x := range xs {
		t.Lanes = append(t.Lanes,
			Lane{Active: x != out, X: Value{n.FromInt(x)}, Y: Value{n.FromInt(x + 100)}, N: index})
	}
	return t
}

// voting gives a short sub-group of three lanes one ballot.
func voting(word uint64, index uint32) Team {
	lane := Lane{Active: true, X: Value{word, 0xffffffff, 0, 1}, N: index}
	return Team{Type: uint4, MaxSize: 8, Lanes: []Lane{lane, lane, lane}}
}

func TestFunctions(t *testing.T) {
	example := team(sint, 0, 3, 1, 7, 0, 4, 1, 6, 3) // OpenCL C, "Work-group Collective Functions"
	eight := func(n uint32) Team { return team(sint, n, 10, 11, 12, 13, 14, 15, 16, 17) }
	short := func(n uint32) Team { return team(sint, n, 10, 11, out, 13, 14) }
	for name, c := range map[string]struct {
		f    Function
		team Team
		want []int64
	}{
		"inclusive add":       {ScanInclusive(Add), example, []int64{3, 4, 11, 11, 15, 16, 22, 25}},
		"exclusive add":       {ScanExclusive(Add), example, []int64{0, 3, 4, 11, 11, 15, 16, 22}},
		"exclusive min":       {ScanExclusive(Min), team(char, 0, out, 5, -3, 4), []int64{out, 127, 5, -3}},
		"exclusive max":       {ScanExclusive(Max), team(char, 0, -5, 3, 1), []int64{-128, -5, 3}},
		"unsigned max":        {ScanExclusive(Max), team(uchar, 0, 3, 200, 1), []int64{0, 3, 200}},
		"exclusive mul":       {ScanExclusive(Mul), team(half, 0, -2, 3, 5), []int64{1, -2, -6}},
		"exclusive and":       {ScanExclusive(And), team(uchar, 0, 6, 3, 0), []int64{255, 6, 2}},
		"logical and":         {ScanExclusive(LogicalAnd), team(sint, 0, 2, 4, 0, 1), []int64{1, 1, 1, 0}},
		"logical or":          {ScanInclusive(LogicalOr), team(sint, 0, 0, 256, 0), []int64{0, 1, 1}},
		"logical xor":         {ScanInclusive(LogicalXor), team(sint, 0, 1, 2, -1), []int64{1, 0, 1}},
		"or":                  {Reduce(Or), team(sint, 0, 1, out, 5), []int64{5, out, 5}},
		"xor":                 {Reduce(Xor), team(sint, 0, 1, 5), []int64{4, 4}},
		"a sum wraps":         {Reduce(Add), team(uchar, 0, 200, 100), []int64{44, 44}},
		"clusters":            {ClusteredReduce(Add), short(0), []int64{21, 21, out, 13, 14}},
		"elect":               {Elect, team(sint, 0, out, 0, 0), []int64{out, 1, 0}},
		"all equal":           {AllEqual, team(sint, 0, out, 4, 4), []int64{out, 1, 1}},
		"not all equal":       {AllEqual, team(sint, 0, 4, 4, 5), []int64{0, 0, 0}},
		"shuffle":             {Shuffle, short(3), []int64{13, 13, out, 13, 13}},
		"from an idle lane":   {Shuffle, short(2), []int64{out, out, out, out, out}},
		"first":               {BroadcastFirst, team(sint, 0, out, 5, 6), []int64{out, 5, 5}},
		"xor of ids":          {ShuffleXor, short(1), []int64{11, 10, out, out, out}},
		"up":                  {ShuffleUp, short(1), []int64{out, 10, out, out, 13}},
		"down":                {ShuffleDown, short(1), []int64{11, out, out, 14, out}},
		"rotate":              {Rotate, eight(11), []int64{13, 14, 15, 16, 17, 10, 11, 12}},
		"rotate a short one":  {Rotate, short(4), []int64{14, out, out, out, 10}},
		"rotate clusters":     {ClusteredRotate, eight(3), []int64{11, 10, 13, 12, 15, 14, 17, 16}},
		"rotate backwards":    {Rotate, eight(1<<32 - 2), []int64{out, out, 10, 11, 12, 13, 14, 15}},
		"Intel's down":        {IntelShuffleDown, eight(6), []int64{16, 17, 110, 111, 112, 113, 114, 115}},
		"Intel's down, far":   {IntelShuffleDown, eight(14), []int64{116, 117, out, out, out, out, out, out}},
		"Intel's up":          {IntelShuffleUp, eight(2), []int64{116, 117, 10, 11, 12, 13, 14, 15}},
		"Intel's up, far":     {IntelShuffleUp, eight(14), []int64{out, out, out, out, out, out, 110, 111}},
		"inverse ballot":      {InverseBallot, voting(0b110, 0), []int64{0, 1, 1}},
		"extract":             {BallotBitExtract, voting(0b100, 2), []int64{1, 1, 1}},
		"extract past a team": {BallotBitExtract, voting(0b1000, 3), []int64{out, out, out}},
		"count":               {BallotBitCount, voting(0x1c1, 0), []int64{3, 3, 3}},
		"inclusive count":     {BallotInclusiveScan, voting(0b1101, 0), []int64{1, 1, 2}},
		"exclusive count":     {BallotExclusiveScan, voting(0b1101, 0), []int64{0, 1, 1}},
		"lowest":              {BallotFindLSB, voting(0x1c6, 0), []int64{1, 1, 1}},
		"highest":             {BallotFindMSB, voting(0x146, 0), []int64{6, 6, 6}},
		"none in the team":    {BallotFindLSB, voting(0x1c0, 0), []int64{out, out, out}},
	} {
		if got, want := c.f(c.team), scalars(c.team.Type, c.want...); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %v, want %v", name, got, want)
		}
	}
}

func TestBallotsAndMasks(t *testing.T) {
	wide := team(sint, 0, slices.Repeat([]int64{0, 7, out}, 12)...)
	wide.MaxSize = 40
	for name, c := range map[string]struct {
		f    Function
		want Value // in lane 33
	}{
		"ballot": {Ballot, Value{0x92492492, 0b100, 0, 0}},
		"eq":     {Mask(Eq), Value{0, 0x02, 0, 0}},
		"ge":     {Mask(Ge), Value{0, 0xfe, 0, 0}},
		"gt":     {Mask(Gt), Value{0, 0xfc, 0, 0}},
		"le":     {Mask(Le), Value{0xffffffff, 0x03, 0, 0}},
		"lt":     {Mask(Lt), Value{0xffffffff, 0x01, 0, 0}},
	} {
		if got := c.f(wide)[33]; !slices.Equal(got, c.want) {
			t.Errorf("%s: %x, want %x", name, got, c.want)
		}
	}
}

func TestFloatsAreComparedAsNumbers(t *testing.T) {
	equal := func(xs ...float64) Value {
		team := Team{Type: float}
		for _, x := range xs {
			team.Lanes = append(team.Lanes, Lane{Active: true, X: Value{float.FromFloat(x)}})
		}
		return AllEqual(team)[0]
	}
	got := []Value{equal(0, math.Copysign(0, -1)), equal(math.NaN(), math.NaN()), equal(math.NaN())}
	if want := []Value{{1}, {0}, nil}; !reflect.DeepEqual(got, want) {
		t.Errorf("zeros, NaNs and a lone NaN give %v, want %v", got, want)
	}
	if least, greatest := Max.Identity(half), Min.Identity(double); least != 0xfc00 || greatest != 0x7ff<<52 {
		t.Errorf("the identities are %#x and %#x, not infinities", least, greatest)
	}
}

func TestScansLeadUpToTheReduction(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		op := rapid.SampledFrom([]Op{Add, Mul, Min, Max, And, Or, Xor}).Draw(t, "op")
		n := rapid.SampledFrom([]Number{char, uchar, sint, {Kind: Unsigned, Bits: 64}}).Draw(t, "type")
		xs := rapid.SliceOfN(rapid.Int64Range(-500, 500), 1, 20).Draw(t, "values")
		all := team(n, 0, xs...)
		inclusive, exclusive := ScanInclusive(op)(all), ScanExclusive(op)(all)
		for id, l := range all.Lanes {
			if op.Apply(n, exclusive[id][0], l.X[0]) != inclusive[id][0] {
				t.Fatalf("lane %d: %v and then %v give %v", id, exclusive[id], l.X, inclusive[id])
			}
		}
		slices.Reverse(all.Lanes)
		if total := Reduce(op)(all)[0]; total[0] != inclusive[len(xs)-1][0] {
			t.Fatalf("backwards the lanes give %v, and forwards %v", total, inclusive[len(xs)-1])
		}
	})
}

func TestMembers(t *testing.T) {
	at := func(subGroup, lane int) Item { return Item{SubGroup: subGroup, Lane: lane, MaxSize: 2} }
	members, err := Members([]Item{at(1, 0), at(0, 1), at(0, 0)})
	if want := [][]int{{2, 1}, {0}}; err != nil || !reflect.DeepEqual(members, want) {
		t.Errorf("%v, %v, want %v", members, err, want)
	}
	for rule, items := range map[string][]Item{
		"a sub-group id is out of range":                         {at(0, 0), at(2, 0)},
		"a lane is out of range":                                 {at(0, 0), at(1, 1)},
		"two work-items share a lane":                            {at(0, 1), at(0, 1)},
		"the maximum sub-group size does not fit the sub-groups": {at(0, 0), at(0, 1), at(0, 2)},
	} {
		_, err := Members(items)
		if wrong, ok := errors.AsType[*LayoutError](err); !ok || wrong.Rule != rule {
			t.Errorf("%v: %v, want %q", items, err, rule)
		}
	}
}
