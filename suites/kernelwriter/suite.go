// Package kernelwriter tests a driver's compiler with kernels written by package
// ckw: single operations, casts, control flow, barriers, loads and stores, printf,
// whole operators and random programs.
package kernelwriter

import (
	"clconform/harness"
)

// Suite holds the tests.
var Suite = harness.Suite{
	elementwise, broadcast, constant, divisor, matMul, cast,
	branch, flow, barrier, access, printing, operator, random, regression,
}

// patience allows for the large build that the first case of a family pays for.
const patience = 3

// quickOnly makes the quick profile exactly the combinations that in accepts. Builds
// set its time, so it takes whole programs in place of a cover of the parameters.
func quickOnly[P any](params harness.Params[P], in func(P) bool) harness.Params[P] {
	return params.QuickAmong(in).QuickAlso(in)
}
