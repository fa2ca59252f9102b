package lanes

import "fmt"

// Staging is the copy of an M x K tile of A and a K x N tile of B to local memory, by Groups sub-groups of Lanes
// work-items. Each sub-group moves M/Groups rows of A, with one striped access for each row: neighbouring lanes
// (work-items) take neighbouring elements. It also moves one run of consecutive elements of B, in a single access.
type Staging struct {
	M, N, K       int
	Groups, Lanes int
	// VNNI is how many rows of B are interleaved, element by element. With 1, B is row-major.
	VNNI int
	// Runs, if above 1, is how many runs of B each sub-group moves. With 1, the size of B's tile determines the number
	// of sub-groups.
	Runs int
}

// PerLane gives the elements that a lane holds in one access to A and to B.
func (s Staging) PerLane() (a, b int) {
	return s.K / s.Lanes, s.N * s.K / (s.Groups * s.Lanes * max(s.Runs, 1))
}

// Validate refuses a shape whose accesses would not cover each tile exactly once, and names the condition that fails.
func (s Staging) Validate() error {
	if min(s.M, s.N, s.K, s.Groups, s.Lanes, s.VNNI) < 1 {
		return fmt.Errorf("staging %+v: every size must be positive", s)
	}
	a, b := s.PerLane()
	for _, condition := range []struct {
		holds bool
		text  string
	}{
		{s.M%s.Groups == 0, "Groups must divide M"},
		{s.K%s.Lanes == 0, "Lanes must divide K"},
		{s.K%s.VNNI == 0, "VNNI must divide K"},
		{s.N*s.K%(s.Groups*s.Lanes) == 0, "Groups*Lanes must divide N*K"},
		{s.N*s.K%(s.Groups*s.Lanes*max(s.Runs, 1)) == 0, "Runs must divide N*K/(Groups*Lanes)"},
		{a == 1 || a == 2 || a == 4, "K/Lanes must be 1, 2 or 4"},
		{b == 8 || b == 16, "N*K/(Groups*Lanes) must be 8 or 16 for each run"},
		{s.N*s.VNNI%max(b*s.Lanes, 1) == 0, "a sub-group's run of B must divide the packed row, N*VNNI"},
	} {
		if !condition.holds {
			return fmt.Errorf("staging %+v does not tile: %s", s, condition.text)
		}
	}
	return nil
}

// Within returns the smallest shape in which each lane moves a elements of A and b elements of B at a time. The
// work-group has at most items work-items, but at least one sub-group. Each run is one packed row of B, that is, VNNI
// interleaved rows. All arguments are powers of two.
func Within(items, lanes, a, b, vnni int) Staging {
	rows := max(a*lanes/vnni, 1)
	groups := min(rows, max(items/lanes, 1))
	return Staging{
		M: 2 * groups, N: b * lanes / vnni, K: a * lanes,
		Groups: groups, Lanes: lanes, VNNI: vnni, Runs: rows / groups,
	}
}

// Packed is the index of (row, column) in a matrix B whose rows are interleaved as VNNI says.
func (s Staging) Packed(row, column, columns int) int {
	return row/s.VNNI*columns*s.VNNI + column*s.VNNI + row%s.VNNI
}

// Cut selects a pair of tiles: (M, K) of A and (K, N) of B, counted in tiles. ColumnsA and ColumnsB are the widths of
// the whole matrices, in elements.
type Cut struct{ M, N, K, ColumnsA, ColumnsB int }

// Len is the number of elements in both tiles.
func (s Staging) Len() int { return (s.M + s.N) * s.K }

// Source tells where element i of local memory comes from: an index in A, or else in B. A's tile lies first. run is the
// number of elements, from i on, that come from consecutive indices.
func (s Staging) Source(c Cut, i int) (inA bool, index, run int) {
	if i < s.M*s.K {
		return true, (c.M*s.M+i/s.K)*c.ColumnsA + c.K*s.K + i%s.K, s.K - i%s.K
	}
	i -= s.M * s.K
	width := s.N * s.VNNI
	return false, s.Packed(c.K*s.K+i/width*s.VNNI, c.N*s.N, c.ColumnsB) + i%width, width - i%width
}

// Product is the M x N tile of the product of A and B that the cut names, summed over the first steps tiles along K.
func (s Staging) Product(c Cut, steps int, a, b []int8) []int32 {
	product := make([]int32, s.M*s.N)
	for row := range s.M {
		for k, left := range a[(c.M*s.M+row)*c.ColumnsA:][:steps*s.K] {
			right := b[s.Packed(k, c.N*s.N, c.ColumnsB):]
			for column := range s.N {
				product[row*s.N+column] += int32(left) * int32(right[column*s.VNNI])
			}
		}
	}
	return product
}
