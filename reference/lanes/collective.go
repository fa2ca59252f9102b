package lanes

import "slices"

// Reduce combines the active lanes. The functions all and any are those of LogicalAnd and LogicalOr.
func Reduce(op Op) Function {
	return func(t Team) []Value {
		total := op.Identity(t.Type)
		for _, l := range t.Lanes {
			if l.Active {
				total = op.Apply(t.Type, total, l.X[0])
			}
		}
		return t.all(Value{total})
	}
}

// ScanInclusive combines the active lanes up to each lane's own.
func ScanInclusive(op Op) Function {
	return func(t Team) []Value {
		total := op.Identity(t.Type)
		return t.each(func(_ int, l Lane) Value {
			total = op.Apply(t.Type, total, l.X[0])
			return Value{total}
		})
	}
}

// ScanExclusive combines the active lanes below each lane's own.
func ScanExclusive(op Op) Function {
	return func(t Team) []Value {
		total := op.Identity(t.Type)
		return t.each(func(_ int, l Lane) Value {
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

// Elect is true in the lowest active lane alone.
func Elect(t Team) []Value {
	first := t.first()
	return t.each(func(id int, _ Lane) Value { return Value{truth(id == first)} })
}

// AllEqual compares the active lanes' values. A lone NaN has nothing to be compared with, and so is undefined.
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
		return t.all(nil)
	}
	return t.all(Value{truth(equal)})
}
