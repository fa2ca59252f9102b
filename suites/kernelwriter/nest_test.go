package kernelwriter

import (
	"math/rand/v2"
	"testing"

	"clconform/reference/tile"
)

// A nest that is left out must be no C, a repetition or undefined, and one that is kept must be defined.
func TestTheNestsAreAllThatAreDefined(t *testing.T) {
	input := make([]byte, 64*oddGroup.items())
	_, _ = rand.NewChaCha8([32]byte{}).Read(input)
	for _, outer := range levels[1:] {
		for _, inner := range levels {
			for _, leaf := range leaves {
				if !outer.loop && !inner.loop && (leaf == breakLeaf || leaf == continueLeaf) {
					continue
				}
				for _, guard := range guards {
					for _, around := range surrounds {
						n := nest{outer: outer, inner: inner, leaf: leaf, guard: guard, around: around}
						job := n.scenario().job(input, rand.New(rand.NewPCG(1, 2)), oddGroup)
						if _, err := (tile.Device{}).Run(job.Program, job.Launch); n.valid() != (err == nil) {
							t.Errorf("%v: valid is %v, and the interpreter says: %v", n, n.valid(), err)
						}
					}
				}
			}
		}
	}
}
