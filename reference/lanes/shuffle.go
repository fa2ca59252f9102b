package lanes

// from gives each lane the X of another.
func (t Team) from(source func(id, n int) int) []Value {
	return t.each(func(id int, l Lane) Value { return t.lane(source(id, int(l.N))).X })
}

// Shuffle takes the value of lane N. A broadcast is a shuffle in which all lanes have the same N.
func Shuffle(t Team) []Value { return t.from(func(_, index int) int { return index }) }

// BroadcastFirst takes the value of the lowest active lane.
func BroadcastFirst(t Team) []Value { return t.all(t.lane(t.first()).X) }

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

// IntelShuffleDown is ShuffleDown over the lanes' X and then, from the maximum size on, their Y.
func IntelShuffleDown(t Team) []Value {
	return t.each(func(id int, l Lane) Value {
		index := id + int(l.N)
		if index >= t.MaxSize {
			return t.lane(index - t.MaxSize).Y
		}
		return t.lane(index).X
	})
}

// IntelShuffleUp is ShuffleUp over the lanes' X and then, below lane 0, their Y.
func IntelShuffleUp(t Team) []Value {
	return t.each(func(id int, l Lane) Value {
		index := id - int(l.N)
		if index < 0 {
			return t.lane(index + t.MaxSize).Y
		}
		return t.lane(index).X
	})
}
