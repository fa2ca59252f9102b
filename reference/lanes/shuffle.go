package lanes

// This file models shuffles, broadcasts and rotations. A [Team] is the sub-group, and a lane is one of its work-items.
// X is a lane's value, N its index, mask or delta, and Y the second value of Intel's shuffles. Each model returns a
// result for each lane, or nil where it is undefined. "The maximum size" is get_max_sub_group_size.

// from gives each lane the X of the lane source(id, N).
func (t Team) from(source func(id, n int) int) []Value {
	return t.perLane(func(id int, l Lane) Value { return t.lane(source(id, int(l.N))).X })
}

// Shuffle takes the value of lane N. A broadcast is a shuffle in which all lanes have the same N.
func Shuffle(t Team) []Value { return t.from(func(_, index int) int { return index }) }

// BroadcastFirst takes the value of the lowest active lane.
func BroadcastFirst(t Team) []Value { return t.sameForAll(t.lane(t.first()).X) }

// ShuffleXor takes the value of the lane whose id differs by the bits of N.
func ShuffleXor(t Team) []Value { return t.from(func(id, mask int) int { return id ^ mask }) }

// ShuffleUp takes the value from N lanes below.
func ShuffleUp(t Team) []Value { return t.from(func(id, delta int) int { return id - delta }) }

// ShuffleDown takes the value from N lanes above.
func ShuffleDown(t Team) []Value { return t.from(func(id, delta int) int { return id + delta }) }

// Rotate takes the value from N lanes above, around the maximum size. N is signed. A sum below 0 is left undefined,
// since the specification does not say what its remainder is.
func Rotate(t Team) []Value { return t.rotate(t.MaxSize) }

// ClusteredRotate is Rotate within each cluster.
func ClusteredRotate(t Team) []Value { return t.rotate(t.Cluster) }

func (t Team) rotate(size int) []Value {
	return t.from(func(id, n int) int {
		within := id % size
		sum := within + int(int32(n))
		if sum < 0 {
			return Nowhere
		}
		return id - within + sum%size
	})
}

// IntelShuffleDown takes the X of lane i = id+N or, if i >= MaxSize, the Y of lane i-MaxSize.
func IntelShuffleDown(t Team) []Value {
	return t.perLane(func(id int, l Lane) Value {
		index := id + int(l.N)
		if index >= t.MaxSize {
			return t.lane(index - t.MaxSize).Y
		}
		return t.lane(index).X
	})
}

// IntelShuffleUp takes the X of lane i = id-N or, if i < 0, the Y of lane i+MaxSize.
func IntelShuffleUp(t Team) []Value {
	return t.perLane(func(id int, l Lane) Value {
		index := id - int(l.N)
		if index < 0 {
			return t.lane(index + t.MaxSize).Y
		}
		return t.lane(index).X
	})
}
