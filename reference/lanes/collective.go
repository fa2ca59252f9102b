package lanes

import "slices"

// This file models reductions, scans and votes. A [Team] is a sub-group or a work-group, and a lane is one of its
// work-items, with the argument X. A lane is active if it calls the function. Each model returns a result for each
// lane, or nil where it is undefined.

// Reduce combines the active lanes. sub_group_all is Reduce(LogicalAnd), and sub_group_any is Reduce(LogicalOr).
func Reduce(op Op) Function {
	return func(t Team) []Value {
		total := op.Identity(t.Type)
		for _, l := range t.Lanes {
			if l.Active {
				total = op.Apply(t.Type, total, l.X[0])
			}
		}
		return t.sameForAll(Value{total})
	}
}

// ScanInclusive combines the active lanes up to each lane's own.
func ScanInclusive(op Op) Function {
	return func(t Team) []Value {
		total := op.Identity(t.Type)
		return t.perLane(func(_ int, l Lane) Value {
			total = op.Apply(t.Type, total, l.X[0])
			return Value{total}
		})
	}
}

// ScanExclusive combines the active lanes below each lane's own.
func ScanExclusive(op Op) Function {
	return func(t Team) []Value {
		total := op.Identity(t.Type)
		return t.perLane(func(_ int, l Lane) Value {
			below := total
			total = op.Apply(t.Type, total, l.X[0])
			return Value{below}
		})
	}
}

// ClusteredReduce combines the active lanes of each cluster.
func ClusteredReduce(op Op) Function {
	return func(t Team) []Value {
		var results []Value
		for cluster := range slices.Chunk(t.Lanes, t.Cluster) {
			results = append(results, Reduce(op)(Team{Lanes: cluster, Type: t.Type})...)
		}
		return results
	}
}

// Elect is true only in the lowest active lane.
func Elect(t Team) []Value {
	first := t.first()
	return t.perLane(func(id int, _ Lane) Value { return Value{truth(id == first)} })
}

// AllEqual reports whether the active lanes' values are equal. If only one lane is active and its value is a NaN, the
// result is undefined: a NaN equals nothing, but there is no other value to compare it with.
func AllEqual(t Team) []Value {
	first := t.first()
	equal, others := true, false
	for id, l := range t.Lanes {
		if l.Active {
			equal = equal && t.Type.Equal(l.X[0], t.Lanes[first].X[0])
			others = others || id != first
		}
	}
	if !equal && !others {
		return t.sameForAll(nil)
	}
	return t.sameForAll(Value{truth(equal)})
}
