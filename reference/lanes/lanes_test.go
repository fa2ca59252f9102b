package lanes_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"clconform/reference/lanes"
)

func ExamplePlacement_Index() {
	for _, p := range []lanes.Placement{lanes.Striped, lanes.Blocked} {
		fmt.Println(p, p.Index(1, 0, 8, 2), p.Index(1, 1, 8, 2))
	}
	// Output:
	// striped 1 9
	// blocked 2 3
}

// layout divides n work-items into sub-groups of a size, in any order.
func layout(t *rapid.T) []lanes.Item {
	n, size := rapid.IntRange(2, 70).Draw(t, "items"), rapid.IntRange(1, 20).Draw(t, "size")
	items, count := make([]lanes.Item, n), (n+size-1)/size
	for i := range items {
		items[i] = lanes.Item{
			SubGroup: i / size,
			Lane:     i % size,
			Size:     min(size, n-i/size*size),
			MaxSize:  size,
			Count:    count,
		}
	}
	return rapid.Permutation(items).Draw(t, "order")
}

func TestLayoutTakesAnyOrderAndNoChangedField(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items := layout(t)
		if err := lanes.CheckLayout([][]lanes.Item{items}); err != nil {
			t.Fatal(err)
		}
		it := &items[rapid.IntRange(0, len(items)-1).Draw(t, "item")]
		fields := []*int{&it.SubGroup, &it.Lane, &it.Size, &it.MaxSize, &it.Count}
		*fields[rapid.IntRange(0, 4).Draw(t, "field")] += rapid.SampledFrom([]int{-1, 1, 64}).Draw(t, "by")
		if _, ok := errors.AsType[*lanes.LayoutError](lanes.CheckLayout([][]lanes.Item{items})); !ok {
			t.Fatalf("accepted %+v", items)
		}
	})
}

func TestAccessesAreAlignedAndDisjoint(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := lanes.Access{
			Placement: rapid.SampledFrom([]lanes.Placement{lanes.Striped, lanes.Blocked}).Draw(t, "placement"),
			Size:      4, PerLane: rapid.IntRange(1, 16).Draw(t, "per lane"), Offset: 16, Gap: 1, Unit: 32,
		}
		taken := map[int]bool{}
		for _, it := range layout(t) {
			if it.Lane == 0 && a.Address(it, 0)%32 != 16 {
				t.Fatalf("the block of %+v starts at %d", it, a.Address(it, 0))
			}
			for i := range a.PerLane {
				if taken[a.Address(it, i)] {
					t.Fatalf("element %d of %+v is taken", i, it)
				}
				taken[a.Address(it, i)] = true
			}
		}
	})
}

func TestImageEdges(t *testing.T) {
	m := lanes.Image{Width: 8, Height: 2, Pitch: 64}
	for _, c := range []struct{ x, y, read, write int }{
		{5, 1, 69, 69}, {-3, 0, 1, lanes.Nowhere}, {14, 0, 6, lanes.Nowhere},
		{2, -9, 2, lanes.Nowhere}, {8, 2, 68, lanes.Nowhere},
	} {
		if read, write := m.Address(c.x, c.y, false), m.Address(c.x, c.y, true); read != c.read || write != c.write {
			t.Errorf("%+v: got %d and %d", c, read, write)
		}
	}
}

func TestStagingNamesTheFailingCondition(t *testing.T) {
	for want, s := range map[string]lanes.Staging{
		"positive":             {M: 256, N: 256, K: 32, Groups: 0, Lanes: 16, VNNI: 1},
		"Groups must divide M": {M: 48, N: 256, K: 32, Groups: 32, Lanes: 16, VNNI: 1},
		"Lanes must divide K":  {M: 256, N: 256, K: 24, Groups: 32, Lanes: 16, VNNI: 1},
		"VNNI must divide K":   {M: 256, N: 256, K: 32, Groups: 32, Lanes: 16, VNNI: 3},
		"must divide N*K":      {M: 256, N: 264, K: 32, Groups: 32, Lanes: 16, VNNI: 1},
		"Runs must divide":     {M: 256, N: 256, K: 32, Groups: 32, Lanes: 16, VNNI: 1, Runs: 3},
		"1, 2 or 4":            {M: 256, N: 256, K: 48, Groups: 32, Lanes: 16, VNNI: 1},
		"8 or 16":              {M: 256, N: 64, K: 32, Groups: 32, Lanes: 16, VNNI: 1},
		"packed row":           {M: 256, N: 128, K: 32, Groups: 16, Lanes: 16, VNNI: 1},
	} {
		if err := s.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", s, err, want)
		}
	}
	for _, upstream := range [][2]int{{32, 16}, {32, 32}, {64, 8}, {64, 16}} {
		s := lanes.Staging{M: 256, N: 256, K: 32, Groups: upstream[0], Lanes: upstream[1], VNNI: 2}
		if err := s.Validate(); err != nil {
			t.Error(err)
		}
	}
}

func TestShapesWithinALimitKeepTheirCounts(t *testing.T) {
	for _, size := range []int{4, 8, 16, 32, 64, 128} {
		for _, counts := range [][3]int{{1, 8, 1}, {1, 16, 4}, {2, 8, 2}, {4, 8, 4}, {4, 16, 1}} {
			s := lanes.Within(256, size, counts[0], counts[1], counts[2])
			if a, b := s.PerLane(); s.Validate() != nil || a != counts[0] || b != counts[1] || s.Groups*size > 256 {
				t.Errorf("%v: %+v moves %d and %d: %v", counts, s, a, b, s.Validate())
			}
		}
	}
}

func TestAMoveNeedsOnlyLanesAndSizes(t *testing.T) {
	// Two sub-groups, of two lanes and of one. The count is wrong throughout.
	for name, c := range map[string]struct {
		last         lanes.Item
		loose, exact bool
	}{
		"right":               {lanes.Item{SubGroup: 1, Size: 1, MaxSize: 2}, true, true},
		"short claims full":   {lanes.Item{SubGroup: 1, Size: 2, MaxSize: 2}, true, false},
		"no room":             {lanes.Item{SubGroup: 1, Size: 0, MaxSize: 2}, false, false},
		"above the maximum":   {lanes.Item{SubGroup: 1, Size: 3, MaxSize: 2}, false, false},
		"a lane out of range": {lanes.Item{SubGroup: 1, Lane: 1, Size: 2, MaxSize: 2}, false, false},
	} {
		items := []lanes.Item{{Size: 2, MaxSize: 2}, {Lane: 1, Size: 2, MaxSize: 2}, c.last}
		loose, exact := lanes.CheckSizes(items, false), lanes.CheckSizes(items, true)
		if (loose == nil) != c.loose || (exact == nil) != c.exact {
			t.Errorf("%s: %v, and when exact %v", name, loose, exact)
		}
	}
}

func TestPackedTilesAndProduct(t *testing.T) {
	s, c := lanes.Staging{M: 1, N: 2, K: 2, VNNI: 2}, lanes.Cut{M: 1, N: 1, ColumnsA: 3, ColumnsB: 4}
	a := []int8{0, 0, 0, 2, 3, 0}
	b := []int8{0, 0, 0, 0, 5, 7, -1, 4} // the rows (0, 0, 5, -1) and (0, 0, 7, 4)
	var tiles []int8
	for i := range s.Len() {
		inA, index, _ := s.Source(c, i)
		tiles = append(tiles, map[bool][]int8{true: a, false: b}[inA][index])
	}
	product := s.Product(c, 1, a, b)
	if !slices.Equal(tiles, []int8{2, 3, 5, 7, -1, 4}) || !slices.Equal(product, []int32{31, 10}) {
		t.Errorf("tiles %v, product %v", tiles, product)
	}
}
