package commands

import (
	"clconform/harness"
	"clconform/internal/fuzz"
	"clconform/suites/internal/sequences"
)

// FuzzTarget returns the generator of the random command sequences that `clconform fuzz` runs. It is exported for
// package cli. Its type is internal, and other modules have no use for it.
func FuzzTarget() fuzz.Target { return sequences.Target{} }

const (
	batches   = 64
	batchSize = 32
)

// random runs batches of random command sequences, and compares their data with the model in reference/memory. It
// always uses version 1 of the generator, because baselines list its cases. A newer generator needs a test of its own.
var random = harness.Test[int]{
	Name: "commands/random",
	Rule: harness.API("Execution Model"),
	// QuickAmong limits the cases from which the quick profile is drawn.
	Params: harness.Each("batch", fuzz.BatchNumbers(batches)...).QuickAmong(func(batch int) bool { return batch < 2 }),
	Run: func(t *harness.T, batch int) {
		first := (t.Settings().Seed*batches + uint64(batch)) * batchSize // `fuzz` can replay each by its seed
		seeds := fuzz.Batch{Generator: 1, First: first, Count: batchSize, Mode: t.Settings().Build}
		sequences.Target{}.CheckSeeds(t, seeds)
		if t.Failed() {
			t.Spoil() // use a new process: the fault may have overwritten other memory
		}
	},
}
