package kernelwriter

import (
	"slices"
	"testing"

	"clconform/harness"
	"clconform/reference/tile"
)

// If a member lay at the same offset with half its alignment, a compiler with that mistake would pass.
func TestHalfTheAlignmentWouldMoveEachMember(t *testing.T) {
	for _, c := range compounds {
		sizes, whole := harness.Must(tile.SizesOf(c.parts)), tile.Form{Aggregate: len(c.parts)}
		if c.parts[len(c.parts)-1].Packed {
			continue
		}
		end := 0
		for number, member := range sizes.Members(whole) {
			_, offset := sizes.Member(whole, number)
			if half := sizes.Alignment(member) / 2; offset-end < half {
				t.Errorf("%v: member %d follows byte %d, and lies at %d with an alignment of %d too",
					c, number, end, offset, half)
			}
			end = offset + sizes.Size(member)
		}
	}
}

func TestTheQuickLayoutsHaveEveryTypeAndLocation(t *testing.T) {
	var types []tile.Type
	for _, c := range compounds {
		if !slices.ContainsFunc(locations, func(l location) bool {
			return placement{c, l, harness.Optimised}.quick() || placement{c, l, harness.Unoptimised}.quick()
		}) {
			t.Error("there is no quick case of", c)
		}
		for _, part := range c.parts {
			for _, member := range part.Members {
				types = append(types, member.Type)
			}
		}
	}
	for _, typ := range numberTypes {
		if !slices.Contains(types, typ) {
			t.Error("no member has the type", typ)
		}
	}
	for _, l := range locations {
		if !slices.ContainsFunc(compounds, func(c compound) bool { return quickLocations[c.name] == l.name }) &&
			l.name != "argument" {
			t.Error("there is no quick case in", l)
		}
	}
}
