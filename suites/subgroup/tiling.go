package subgroup

import (
	"fmt"

	"clconform/reference/lanes"
)

// tiling names a staging shape: one of upstream DPC++'s joint_matrix tests, or the smallest with some counts a lane.
type tiling struct {
	lanes      int
	groups     int // of an upstream shape
	perA, perB int // of any other: the elements that a lane copies of each matrix's row
}

func (l tiling) upstream() bool { return l.groups != 0 }

func (l tiling) String() string {
	if l.upstream() {
		return fmt.Sprintf("s%d_upstream%d", l.lanes, l.groups)
	}
	return fmt.Sprintf("s%d_a%d_b%d", l.lanes, l.perA, l.perB)
}

func (l tiling) shape(vnni int) lanes.Staging {
	if l.upstream() {
		return lanes.Staging{M: 256, N: 256, K: 32, Groups: l.groups, Lanes: l.lanes, VNNI: vnni}
	}
	k := l.perA * l.lanes
	groups := k / vnni // one for each packed row of B
	if groups*l.lanes <= 64 {
		groups *= 2
	}
	return lanes.Staging{M: 2 * groups, N: l.perB * groups / l.perA, K: k, Groups: groups, Lanes: l.lanes, VNNI: vnni}
}

func tilings() []tiling {
	all := []tiling{
		{lanes: 16, groups: 32},
		{lanes: 32, groups: 32},
		{lanes: 8, groups: 64},
		{lanes: 16, groups: 64},
	}
	for _, size := range []int{4, 8, 16, 32} {
		for _, perA := range []int{1, 2, 4} {
			for _, perB := range []int{8, 16} {
				all = append(all, tiling{lanes: size, perA: perA, perB: perB})
			}
		}
	}
	return all
}
