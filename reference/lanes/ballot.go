package lanes

// This file models the functions of cl_khr_subgroup_ballot. A [Team] is the sub-group, and a lane is one of its
// work-items, with the arguments X and N. Each model returns a result for each lane, or nil where it is undefined. "The
// maximum size" is get_max_sub_group_size.

// BallotBits is the size of a ballot, which is a Value of four words. Lane 0 is the lowest bit of the first.
const BallotBits = 128

// BallotOf returns the ballot in which bit id is set(id).
func BallotOf(set func(id int) bool) Value {
	ballot := make(Value, BallotBits/32)
	for id := range BallotBits {
		ballot[id/32] |= truth(set(id)) << (id % 32)
	}
	return ballot
}

func (v Value) bit(id int) uint64 { return v[id/32] >> (id % 32) & 1 }

// below lists the set bits of a ballot that lie below a lane.
func (v Value) below(end int) []uint64 {
	var ids []uint64
	for id := range min(end, BallotBits) {
		if v.bit(id) == 1 {
			ids = append(ids, uint64(id))
		}
	}
	return ids
}

func (v Value) countBelow(end int) Value { return Value{uint64(len(v.below(end)))} }

// Ballot has the bits of the active lanes whose predicate is true.
func Ballot(t Team) []Value {
	return t.sameForAll(BallotOf(func(id int) bool {
		l := t.lane(id)
		return l.Active && l.X[0] != 0
	}))
}

// InverseBallot gives each lane the bit of its X whose index is the lane's own id.
func InverseBallot(t Team) []Value {
	return t.perLane(func(id int, l Lane) Value { return Value{l.X.bit(id)} })
}

// BallotBitExtract gives each lane bit number N of its X.
func BallotBitExtract(t Team) []Value {
	return t.perLane(func(_ int, l Lane) Value {
		if int(l.N) >= len(t.Lanes) {
			return nil
		}
		return Value{l.X.bit(int(l.N))}
	})
}

// BallotBitCount counts the set bits of X whose index is below the maximum sub-group size.
func BallotBitCount(t Team) []Value {
	return t.perLane(func(_ int, l Lane) Value { return l.X.countBelow(t.MaxSize) })
}

// BallotInclusiveScan counts the bits of X up to each lane's own.
func BallotInclusiveScan(t Team) []Value {
	return t.perLane(func(id int, l Lane) Value { return l.X.countBelow(id + 1) })
}

// BallotExclusiveScan counts the set bits of X whose index is below the lane's own id.
func BallotExclusiveScan(t Team) []Value {
	return t.perLane(func(id int, l Lane) Value { return l.X.countBelow(id) })
}

// BallotFindLSB is the lowest bit of X. It is undefined if no lane of the sub-group has its bit set.
func BallotFindLSB(t Team) []Value { return t.find(func(ids []uint64) uint64 { return ids[0] }) }

// BallotFindMSB is the highest bit of X below the maximum size, and undefined like BallotFindLSB.
func BallotFindMSB(t Team) []Value {
	return t.find(func(ids []uint64) uint64 { return ids[len(ids)-1] })
}

func (t Team) find(pick func(ids []uint64) uint64) []Value {
	return t.perLane(func(_ int, l Lane) Value {
		ids := l.X.below(t.MaxSize)
		if len(ids) == 0 || int(ids[0]) >= len(t.Lanes) {
			return nil
		}
		return Value{pick(ids)}
	})
}

// Relation compares a bit's position with the lane's own id. It is named as in get_sub_group_eq_mask.
type Relation string

// The relations.
const (
	Eq Relation = "eq"
	Ge Relation = "ge"
	Gt Relation = "gt"
	Le Relation = "le"
	Lt Relation = "lt"
)

func (r Relation) holds(bit, id int) bool {
	switch r {
	case Ge:
		return bit >= id
	case Gt:
		return bit > id
	case Le:
		return bit <= id
	case Lt:
		return bit < id
	}
	return bit == id
}

// Mask has the bits below the maximum size whose position has the relation r to each lane's own id.
func Mask(r Relation) Function {
	return func(t Team) []Value {
		return t.perLane(func(id int, _ Lane) Value {
			return BallotOf(func(bit int) bool { return bit < t.MaxSize && r.holds(bit, id) })
		})
	}
}
