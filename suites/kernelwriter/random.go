package kernelwriter

import (
	"fmt"

	"clconform/harness"
	"clconform/internal/fuzz"
)

const (
	batches   = 32
	batchSize = 8
)

type batch struct {
	number int
	build  harness.BuildMode
}

var random = harness.Test[batch]{
	Name: "kernelwriter/random/programs",
	Rule: harness.OpenCLC("The OpenCL C Programming Language"),
	Params: quickOnly(harness.Cross(
		harness.Over("batch", func(b *batch) *int { return &b.number }, func() (numbers []int) {
			for n := range batches {
				numbers = append(numbers, n)
			}
			return numbers
		}()...),
		harness.Over("build", func(b *batch) *harness.BuildMode { return &b.build }, harness.BuildModes()...),
	), func(b batch) bool { return b.number == 0 }),
	Program:  func(b batch) string { return fmt.Sprint("kernelwriter random ", b.number) },
	Patience: patience,
	Run: func(t *harness.T, b batch) {
		// The three builds get the same programs, each of which `fuzz --seed` can replay.
		first := (t.Settings().Seed*batches + uint64(b.number)) * batchSize
		fuzz.CheckSeeds(t, first, batchSize, b.build)
	},
}
