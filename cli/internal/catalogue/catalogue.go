// Package catalogue gathers the suites and the targets of the fuzzer, and tells which cases check each extension.
package catalogue

import (
	"slices"

	"clconform/harness"
	"clconform/internal/fuzz"
	hostapi "clconform/suites/api"
	"clconform/suites/bandwidth"
	"clconform/suites/commands"
	"clconform/suites/files"
	"clconform/suites/images"
	"clconform/suites/kernelwriter"
	"clconform/suites/subgroup"
	"clconform/suites/sycl"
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
		hostapi.Suite,
		images.SYCLSuite,
		sycl.Suite,
		kernelwriter.SYCLSuite,
	)
}

// Served is every test that a worker can run: the listed tests, and those that are run only by a command such as
// `fuzz`.
func Served() harness.Suite {
	served := append(Listed(), files.Served)
	for _, target := range Targets() {
		served = append(served, fuzz.Served(target))
	}
	return served
}

// Targets lists what `fuzz` can generate, in the order that [fuzz.Load] needs.
func Targets() []fuzz.Target { return []fuzz.Target{commands.FuzzTarget(), SYCL(), Kernels()} }

// SYCL is the fuzzer's target for SYCL kernels. The cases of sycl/kernel are programs of this target too.
func SYCL() fuzz.Target { return kernelwriter.SYCLFuzzTarget() }

// Kernels is the fuzzer's target for kernels. The cases of the kernelwriter suite are programs of this target too.
func Kernels() fuzz.Target { return kernelwriter.FuzzTarget() }
