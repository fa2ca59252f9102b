package kernelwriter

import (
	"fmt"
	"slices"
	"strconv"

	"clconform/harness"
	"clconform/internal/fuzz"
	"clconform/suites/internal/programs"
)

const (
	batches   = 32
	batchSize = 8
)

// FuzzTarget returns the generator of the random kernels that `clconform fuzz` runs. It is exported for package cli.
// Its type is internal, and other modules have no use for it.
func FuzzTarget() fuzz.Target { return programs.Kernels{} }

// seedRange is one case: batchSize random programs, in one build mode. The interpreter in package tile computes their
// expected results.
type seedRange struct {
	number int
	build  harness.BuildMode
}

// randomTest runs batches of random programs from one version of the generator. Baselines list its cases, so a newer
// generator needs a test of its own.
func randomTest(name string, generator int, isQuick func(seedRange) bool) harness.Test[seedRange] {
	return harness.Test[seedRange]{
		Name: name,
		Rule: harness.OpenCLC("The OpenCL C Programming Language"),
		Params: harness.Combine(func(b *seedRange) harness.Fields {
			return harness.Fields{
				harness.Vary("batch", &b.number, fuzz.BatchNumbers(batches)...),
				harness.Vary("build", &b.build, harness.BuildModes()...),
			}
		}).QuickOnly(isQuick),
		Program: func(b seedRange) string { return fmt.Sprint(name, b.number) },
		Limits:  timeFactor,
		Run: func(t *harness.T, b seedRange) {
			// All the builds get the same programs, each of which `fuzz` can replay by its generator and seed.
			first := (t.Settings().Seed*batches + uint64(b.number)) * batchSize
			seeds := fuzz.Batch{Generator: generator, First: first, Count: batchSize, Mode: b.build}
			programs.Kernels{}.CheckSeeds(t, seeds)
			if t.Failed() {
				t.Note("generator of the random programs", strconv.Itoa(generator))
			}
		},
	}
}

var (
	random = randomTest("kernelwriter/random/programs", 1, isFirstInQuickModes)
	// The quick profile runs the first generator in several build modes, so one mode is enough here.
	randomLanguage = randomTest("kernelwriter/random/language", 2, isFirstOptimised)
	// These are the programs of randomLanguage, written in other ways.
	randomSpelling = randomTest("kernelwriter/random/spelling", 3, isFirstOptimised)
)

// quickModes are the build modes in which a compiler does different work on a kernel. The modes linked and reloaded
// have shown only the faults that optimised shows.
var quickModes = []harness.BuildMode{harness.Optimised, harness.Unoptimised, harness.SPIRV}

func isFirstInQuickModes(b seedRange) bool {
	return b.number == 0 && slices.Contains(quickModes, b.build)
}

func isFirstOptimised(b seedRange) bool { return b.number == 0 && b.build == harness.Optimised }
