package commands

import (
	"clconform/harness"
	"clconform/internal/fuzz"
	"clconform/suites/internal/sequences"
)

// FuzzTarget gives package cli the random sequences that `clconform fuzz` runs. Its type is internal, and other
// modules have no use for it.
func FuzzTarget() fuzz.Target { return sequences.Target{} }

const (
	batches   = 64
	batchSize = 32
)

// random draws from generator 1. Baselines list its cases, so a newer one needs a test of its own.
var random = harness.Test[int]{
	Name:   "commands/random",
	Rule:   harness.API("Execution Model"),
	Params: harness.Each("batch", fuzz.BatchNumbers(batches)...).QuickAmong(func(batch int) bool { return batch < 2 }),
	Run: func(t *harness.T, batch int) {
		first := (t.Settings().Seed*batches + uint64(batch)) * batchSize // `fuzz` can replay each by its seed
		sequences.Target{}.CheckSeeds(t, fuzz.Batch{Generator: 1, First: first, Count: batchSize, Mode: t.Settings().Build})
		if t.Failed() {
			t.Spoil() // nobody knows what else the fault has written to
		}
	},
}
