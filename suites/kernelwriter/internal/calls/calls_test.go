package calls

import (
	"math/rand/v2"
	"testing"

	"clconform/reference/tile"
)

// BenchmarkQuickExpectations is the Go side of the quick profile.
func BenchmarkQuickExpectations(b *testing.B) {
	for b.Loop() {
		r := rand.New(rand.NewPCG(1, 1))
		for c := range quickCalls() {
			for _, args := range c.Inputs(r) {
				c.Expect(tile.Device{}, args)
			}
		}
	}
}
