package launch

import (
	"testing"

	"clconform/reference/tile"
)

func TestWhichLayoutsAreLegal(t *testing.T) {
	char, word := tile.Vector(tile.Int8, 1), tile.Vector(tile.Int32, 1)
	plain := tile.Aggregate{Members: []tile.Form{char, word, char}}
	union := tile.Aggregate{Members: plain.Members, Union: true}
	packed := tile.Aggregate{Members: []tile.Form{char, tile.Vector(tile.Int16, 3), char}, Packed: true}
	for name, c := range map[string]struct {
		aggregate tile.Aggregate
		layout    layout
		legal     bool
	}{
		"the least padding":        {plain, layout{12, []int{0, 4, 8}}, true},
		"more between and after":   {plain, layout{32, []int{0, 8, 16}}, true},
		"padding in front":         {plain, layout{16, []int{4, 8, 12}}, false},
		"a misaligned member":      {plain, layout{8, []int{0, 1, 5}}, false},
		"members out of order":     {plain, layout{8, []int{0, 4, 1}}, false},
		"a size that misaligns":    {plain, layout{9, []int{0, 4, 8}}, false},
		"a member past the end":    {plain, layout{8, []int{0, 4, 8}}, false},
		"a union with padding":     {union, layout{8, []int{0, 0, 0}}, true},
		"a union's member apart":   {union, layout{8, []int{0, 4, 0}}, false},
		"a packed 3-vector":        {packed, layout{10, []int{0, 1, 9}}, true},
		"a packed 3-vector, cut":   {packed, layout{8, []int{0, 1, 7}}, false},
		"a packed struct's filler": {packed, layout{12, []int{0, 1, 9}}, false},
	} {
		if got := legal([]tile.Aggregate{c.aggregate}, []layout{c.layout}); got != c.legal {
			t.Errorf("%s: legal is %v", name, got)
		}
	}
}
