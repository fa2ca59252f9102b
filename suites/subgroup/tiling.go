package subgroup

import (
	"fmt"

	"clconform/reference/lanes"
	"clconform/suites/internal/subgroups"
)

// This file lists the sizes of the matrix tiles that the staging tests copy to local memory. A lane is a work-item of a
// sub-group, and vnni is the number of rows of matrix B that are interleaved.

// tiling names the shape of the staged tiles. It is either a shape from the joint_matrix tests of Intel's SYCL
// compiler, DPC++, or the smallest shape in which each lane copies given numbers of elements.
type tiling struct {
	lanes      int // the sub-group size, or 0 to let the device choose
	groups     int // the number of sub-groups, for a shape from DPC++
	perA, perB int // for other shapes, the elements that a lane copies from a row of A and of B
	items      int // if set, it limits the work-group, and each sub-group moves several runs of B instead
}

const (
	// anySizeItems is the work-group size when the device chooses the sub-group size.
	anySizeItems = 128
	// warpItems is the largest work-group size that NVIDIA's driver reports for any kernel.
	warpItems = 256
)

func (l tiling) ownSize() bool { return l.lanes == 0 }

func (l tiling) fromDPCPP() bool { return l.groups != 0 }

func (l tiling) String() string {
	if l.fromDPCPP() {
		return fmt.Sprintf("s%d_upstream%d", l.lanes, l.groups)
	}
	if l.ownSize() {
		return fmt.Sprintf("any_a%d_b%d", l.perA, l.perB)
	}
	if l.items != 0 {
		return fmt.Sprintf("s%d_a%d_b%d_in%d", l.lanes, l.perA, l.perB, l.items)
	}
	return fmt.Sprintf("s%d_a%d_b%d", l.lanes, l.perA, l.perB)
}

// choices are the shapes for each size that a device may choose. The last ones have a single sub-group, for a device
// that does not divide its work-groups.
func (l tiling) choices(vnni int) (shapes []lanes.Staging) {
	for _, items := range []int{anySizeItems, 1} {
		for _, size := range subgroups.OwnSizes {
			shapes = append(shapes, lanes.Within(items, size, l.perA, l.perB, vnni))
		}
	}
	return shapes
}

// shape returns the tiles' shape. It is the zero value if the device chooses the sub-group size.
func (l tiling) shape(vnni int) lanes.Staging {
	if l.ownSize() {
		return lanes.Staging{}
	}
	if l.items != 0 {
		return lanes.Within(l.items, l.lanes, l.perA, l.perB, vnni)
	}
	if l.fromDPCPP() {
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
	bases := []tiling{{lanes: 4}, {lanes: 8}, {lanes: 16}, {lanes: 32}, {lanes: 32, items: warpItems}, {}}
	for _, l := range bases {
		for _, l.perA = range []int{1, 2, 4} {
			for _, l.perB = range []int{8, 16} {
				all = append(all, l)
			}
		}
	}
	return all
}
