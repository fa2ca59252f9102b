package lanes

import "slices"

// Value is a scalar or a vector, as the bits of each component. A nil Value is undefined.
type Value []uint64

// Lane is one work-item's call of a function.
type Lane struct {
	Active bool   // whether the work-item makes the call
	X      Value  // the value or predicate; for Intel's shuffles, the argument "current"
	Y      Value  // the argument "previous" or "next" of Intel's shuffles
	N      uint32 // the index, mask or delta
}

// Team is a sub-group or a work-group that calls a function together.
type Team struct {
	Lanes   []Lane // by sub-group local id, or by linear local id
	MaxSize int    // the largest sub-group size in the dispatch
	Cluster int    // the cluster size, for a function that takes one
	Type    Number // the type of the components of Lane.X
}

// Function is the model of a built-in function, and gives each lane's result. A result is nil for a lane that is not
// active, and where the specification leaves the result undefined. Arguments for which the whole behaviour is undefined
// must be avoided by the caller.
//
// Floating-point operations are made in the order of the lanes. A device may choose another, so only exact
// results can be checked.
type Function func(Team) []Value

// perLane gives the active lanes their results, in order.
func (t Team) perLane(result func(id int, l Lane) Value) []Value {
	results := make([]Value, len(t.Lanes))
	for id, l := range t.Lanes {
		if l.Active {
			results[id] = result(id, l)
		}
	}
	return results
}

// sameForAll gives the active lanes one result.
func (t Team) sameForAll(result Value) []Value {
	return t.perLane(func(int, Lane) Value { return result })
}

// first is the lowest active lane, or -1.
func (t Team) first() int { return slices.IndexFunc(t.Lanes, func(l Lane) bool { return l.Active }) }

// lane returns a lane by its id, or the zero Lane if it is inactive or does not exist.
func (t Team) lane(id int) Lane {
	if id < 0 || id >= len(t.Lanes) || !t.Lanes[id].Active {
		return Lane{}
	}
	return t.Lanes[id]
}

// Members lists the work-items of one work-group by sub-group and lane. It reads only SubGroup, Lane and MaxSize, and
// checks only what a function's model needs: [CheckLayout] has the other rules. The error is a [*LayoutError].
func Members(items []Item) ([][]int, error) {
	sizes := make([]int, len(items))
	for i, it := range items {
		if it.SubGroup < 0 || it.SubGroup >= len(items) {
			return nil, &LayoutError{Rule: "a sub-group id is out of range", Item: i}
		}
		sizes[it.SubGroup]++
	}
	members := make([][]int, len(items))
	for i, it := range items {
		if members[it.SubGroup] == nil {
			members[it.SubGroup] = slices.Repeat([]int{Nowhere}, sizes[it.SubGroup])
		}
		team := members[it.SubGroup]
		switch {
		case it.MaxSize < len(team) || it.MaxSize != items[0].MaxSize:
			return nil, &LayoutError{Rule: "the maximum sub-group size does not fit the sub-groups", Item: i}
		case it.Lane < 0 || it.Lane >= len(team):
			return nil, &LayoutError{Rule: "a lane is out of range", Item: i}
		case team[it.Lane] != Nowhere:
			return nil, &LayoutError{Rule: "two work-items share a lane", Item: i}
		}
		team[it.Lane] = i
	}
	return slices.DeleteFunc(members, func(team []int) bool { return team == nil }), nil
}
