package kernelwriter

import (
	"math/rand/v2"
	"testing"

	"clconform/reference/tile"
)

// A nest must be valid exactly if the interpreter finds its behaviour defined.
func TestExactlyTheDefinedNestsAreValid(t *testing.T) {
	input := make([]byte, 64*unevenGroup.items())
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
						job := n.scenario().job(input, rand.New(rand.NewPCG(1, 2)), unevenGroup)
						if _, err := (tile.Device{}).Run(job.Program, job.Launch); n.valid() != (err == nil) {
							t.Errorf("%v: valid is %v, and the interpreter says: %v", n, n.valid(), err)
						}
					}
				}
			}
		}
	}
}

func TestTheQuickModulesHaveEachPartOfANest(t *testing.T) {
	seen := map[any]bool{}
	for build, module := range quickModules {
		for _, n := range module {
			if !n.valid() || n.build != build {
				t.Errorf("%v is no case", n)
			}
			for _, part := range []any{n.outer, n.inner, n.leaf, n.guard, n.around} {
				seen[part] = true
			}
		}
	}
	if want := len(levels) + len(leaves) + len(guards) + len(surrounds); len(seen) != want {
		t.Errorf("they have %d of the %d parts: %v", len(seen), want, seen)
	}
}
