// Package catalogue gathers the suites.
package catalogue

import (
	"slices"

	"clconform/harness"
	"clconform/internal/fuzz"
	"clconform/suites/bandwidth"
	"clconform/suites/commands"
	"clconform/suites/files"
	"clconform/suites/images"
	"clconform/suites/kernelwriter"
	"clconform/suites/subgroup"
	tensorext "clconform/suites/tensor_ext"
)

// Listed is every test that `list` shows and `run` runs.
func Listed() harness.Suite {
	return slices.Concat(
		images.Suite,
		tensorext.Suite,
		subgroup.Suite,
		bandwidth.Suite,
		kernelwriter.Suite,
		commands.Suite,
	)
}

// Served is what a worker can run: the listed tests, and those that only a command of their own drives.
func Served() harness.Suite {
	served := append(Listed(), files.Served)
	for _, target := range Targets() {
		served = append(served, fuzz.Served(target))
	}
	return served
}

// Targets lists what `fuzz` can generate, in the order that [fuzz.Load] needs.
func Targets() []fuzz.Target { return []fuzz.Target{commands.FuzzTarget(), Kernels()} }

// Kernels is the target whose programs the cases of the kernel writer are too.
func Kernels() fuzz.Target { return kernelwriter.FuzzTarget() }
