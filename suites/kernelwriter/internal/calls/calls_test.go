package calls

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"clconform/suites/kernelwriter/internal/builtin"
)

// BenchmarkQuickExpectations is the Go side of the quick profile.
func BenchmarkQuickExpectations(b *testing.B) {
	for b.Loop() {
		r := rand.New(rand.NewPCG(1, 1))
		for c := range quickCalls() {
			for _, args := range c.Inputs(r) {
				c.Expect(builtin.Device{}, args)
			}
		}
	}
}

func TestTheQuickProfileHasEveryTypeWidthAndFormOfEachFunction(t *testing.T) {
	aspects := func(c call) []string {
		name, vector := fmt.Sprint(c.Title(), " of ", c.Section), c.Type.Count > 1
		return []string{
			fmt.Sprint(name, " on ", c.Type.Scalar, " vector=", vector),
			fmt.Sprint(name, " at width ", c.Type.Count),
			fmt.Sprint(name, " in form ", c.Form),
		}
	}
	var quick []string
	for c := range quickCalls() {
		quick = append(quick, aspects(c)...)
	}
	slices.Sort(quick)
	for _, c := range builtinCalls() {
		for _, aspect := range aspects(c) {
			if _, found := slices.BinarySearch(quick, aspect); !found {
				t.Fatal("there is no quick case of", aspect)
			}
		}
	}
}
