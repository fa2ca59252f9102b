package commands

import (
	"slices"

	"clconform/harness"
	"clconform/internal/fuzz"
	"clconform/reference/memory"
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
	Run:    func(t *harness.T, batch int) { checkRandom(t, batch, fuzz.Batch{Generator: 1, Count: batchSize}) },
}

// checkRandom runs the sequences of the batch with this number. `fuzz` can replay each by its seed.
func checkRandom(t *harness.T, number int, batch fuzz.Batch) {
	batch.First, batch.Mode = (t.Settings().Seed*batches+uint64(number))*batchSize, t.Settings().Build
	sequences.Target{}.CheckSeeds(t, batch)
	if t.Failed() {
		t.Spoil() // use a new process: the fault may have overwritten other memory
	}
}

// randomFocus is the part of generator 2 that a batch of random sequences uses.
type randomFocus struct {
	only      memory.Op // if set, the one feature of slowThemes that every sequence has; otherwise none has those
	sequences int       // in a batch
}

// slowThemes are the features for which a sequence needs builds of its own.
var slowThemes = []memory.Op{memory.ProgramCall, memory.CreateDeviceQueue}

// without lists the features of generator 2 that the batch leaves out.
func (f randomFocus) without() []string {
	return slices.DeleteFunc(sequences.Themes(), func(theme string) bool {
		if f.only != "" {
			return theme == string(f.only)
		}
		return !slices.Contains(slowThemes, memory.Op(theme))
	})
}

type optionalBatch struct {
	focus named[randomFocus]
	batch int
}

// randomOptional is like random, with version 2 of the generator. That adds optional features, such as command-buffers,
// and calls on programs and kernels.
var randomOptional = harness.Test[optionalBatch]{
	Name: "commands/random/generator2",
	Rule: harness.API("Execution Model"),
	// QuickOnly lists the cases of the quick profile.
	Params: harness.Combine(func(p *optionalBatch) harness.Fields {
		return harness.Fields{
			harness.Vary("", &p.focus, []named[randomFocus]{
				{"objects", randomFocus{sequences: 8}},
				{"programs", randomFocus{only: memory.ProgramCall, sequences: 2}},
				{"device_queues", randomFocus{only: memory.CreateDeviceQueue, sequences: 2}},
			}...),
			harness.Vary("batch", &p.batch, fuzz.BatchNumbers(batches)...),
		}
	}).QuickOnly(func(p optionalBatch) bool { return p.batch == 0 && p.focus.value.only != memory.ProgramCall }),
	Run: func(t *harness.T, p optionalBatch) {
		focus := p.focus.value
		if !sequences.Survey(t, false).HasAnyTheme(focus.without()) {
			t.Skip("any of the optional features that these sequences use")
		}
		checkRandom(t, p.batch, fuzz.Batch{Generator: 2, Count: focus.sequences, Without: focus.without()})
	},
}
