package tile

import (
	"slices"
	"strings"
	"testing"
)

// Programs that were marshalled with encoding/json hold the numbers, and saved programs the names.
func TestOperationsKeepTheirNumbersAndNames(t *testing.T) {
	released := strings.Fields(`assign cast not complement exp tanh sqrt erf fabs log round floor add sub mul div mod
		equal not_equal less less_equal greater greater_equal and or bit_and bit_or xor shift_left shift_right min max
		select clamp matmul if for return global_id local_id group_id barrier load store load_local store_local
		print comment raw`)
	for number, name := range released {
		if got := Op(number).String(); got != name {
			t.Errorf("operation %d is %s, and was released as %s: add a new one at the end", number, got, name)
		}
	}
}

func TestAnAppendedOperationNeedsOnlyItsRow(t *testing.T) {
	all := Ops()
	double := all[len(all)-1] + 1
	ops[double] = definition{
		name: "double", operands: 1, takes: floats, traits: formula,
		function: func(x float64) float64 { return 2 * x },
	}
	t.Cleanup(func() { ops[double] = definition{} })

	v := View{Height: 1, Width: 1}
	p := Program{
		Name:  "p",
		Tiles: []Tile{{Name: "v", Type: Float, Height: 1, Width: 1}},
		Body:  []Stmt{{Op: double, Dst: v, Args: []View{v}}},
	}
	if err := p.Validate(); err != nil || !double.Elementwise() || !slices.Contains(Ops(), double) {
		t.Errorf("it is not taken for an element-wise operation: %v", err)
	}
	const three = 0x40400000
	got, err := Device{}.Evaluate(Operation{Op: double, From: Float, To: Float}, Float.Value(three))
	if err != nil || got.Float.Lo != 6 || got.Float.Hi != 6 {
		t.Errorf("twice 3 is %v, %v", got.Float, err)
	}
}
