// Package lanes models how the work-items of a sub-group divide memory among themselves: which element each lane (a
// work-item of the sub-group) loads or stores, in buffers and images, and how a work-group stages matrix tiles. It also
// has each sub-group and work-group [Function].
//
// A device chooses which work-items form a sub-group. So the models take the [Item] records that a kernel wrote, once
// [CheckLayout] or [Members] has accepted them.
package lanes

import "fmt"

// Placement is the way that a block of elements is shared among lanes.
type Placement string

// The placements.
const (
	Striped Placement = "striped" // neighbouring lanes hold neighbouring elements
	Blocked Placement = "blocked" // each lane holds consecutive elements
)

// Index is the place in the block of a lane's element i, given the number of lanes and the elements per lane.
func (p Placement) Index(lane, i, lanes, perLane int) int {
	if p == Striped {
		return lane + i*lanes
	}
	return lane*perLane + i
}

// Item holds the results of the sub-group queries in one work-item.
type Item struct {
	SubGroup, Lane int
	Size, MaxSize  int // of its own sub-group, and of the largest in the dispatch
	Count          int // the number of sub-groups in its work-group
}

// LayoutError is a work-item whose ids break a rule.
type LayoutError struct {
	Rule        string // a fixed phrase that says what is wrong
	Group, Item int    // the indices of the work-group, and of the work-item in it
}

func (e *LayoutError) Error() string {
	return fmt.Sprintf("work-item %d of work-group %d: %s", e.Item, e.Group, e.Rule)
}

// CheckLayout tells whether sub-groups divide each work-group of a dispatch: every work-item has a lane of its own, and
// only the last sub-group may be short. The error is a [*LayoutError].
func CheckLayout(groups [][]Item) error {
	for g, items := range groups {
		taken := make([]bool, len(items))
		for i, it := range items {
			first, rule := groups[0][0], ""
			switch place := it.SubGroup*it.MaxSize + it.Lane; {
			case it.MaxSize < 1 || it.MaxSize != first.MaxSize:
				rule = "the maximum sub-group size is not one positive number"
			case it.Count != (len(items)+it.MaxSize-1)/it.MaxSize:
				rule = "the sub-group count does not fit the work-group"
			case it.SubGroup < 0 || it.SubGroup >= it.Count:
				rule = "a sub-group id is out of range"
			case it.Size != min(it.MaxSize, len(items)-it.SubGroup*it.MaxSize):
				rule = "a sub-group has the wrong size"
			case it.Lane < 0 || it.Lane >= it.Size:
				rule = "a lane is out of range"
			case taken[place]:
				rule = "two work-items share a lane"
			default:
				taken[place] = true
				continue
			}
			return &LayoutError{rule, g, i}
		}
	}
	return nil
}

// CheckSizes checks the ids of one work-group as far as a load or store depends on them. [Members] must accept the
// work-group. All lanes of a sub-group must report the same size, which must be at least the number of lanes or, with
// exact, equal to it. The error is a [*LayoutError].
func CheckSizes(items []Item, exact bool) error {
	teams, err := Members(items)
	for _, team := range teams {
		for _, i := range team {
			size := items[i].Size
			fits := size >= len(team) && size <= items[i].MaxSize && size == items[team[0]].Size
			if !fits || exact && size != len(team) {
				return &LayoutError{Rule: "a sub-group has the wrong size", Item: i}
			}
		}
	}
	return err
}

// Nowhere is the address of a byte that is not moved.
const Nowhere = -1

// Access is a load or a store in which each sub-group moves one block of a work-group's memory.
type Access struct {
	Placement     Placement
	Size, PerLane int // an element's bytes, and the elements that each lane holds
	// The first block starts at Offset. The distance between blocks is MaxSize*PerLane*Size + Gap bytes, rounded up to
	// a multiple of Unit.
	Offset, Gap, Unit int
	// WholeOnly leaves out a short sub-group, for which block functions are undefined.
	WholeOnly bool
}

// Address is where a work-item's element i starts, or Nowhere.
func (a Access) Address(it Item, i int) int {
	if a.WholeOnly && it.Size != it.MaxSize {
		return Nowhere
	}
	stride := (it.MaxSize*a.PerLane*a.Size + a.Gap + a.Unit - 1) / a.Unit * a.Unit
	return a.Offset + it.SubGroup*stride + a.Size*a.Placement.Index(it.Lane, i, it.Size, a.PerLane)
}

// Image is a 2D image as the block functions of cl_intel_subgroups see it: rows of bytes, with no conversion.
type Image struct {
	Width, Height int // the width is in bytes
	Pitch         int
}

// Address is the byte at (x, y). Outside the image, which is defined only for texels of four bytes, a read takes the
// nearest texel and a write goes Nowhere.
func (m Image) Address(x, y int, write bool) int {
	nearX, nearY := min(max(x&^3, 0), (m.Width-1)&^3)+x&3, min(max(y, 0), m.Height-1)
	if write && (nearX != x || nearY != y) {
		return Nowhere
	}
	return nearY*m.Pitch + nearX
}
