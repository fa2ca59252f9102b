// Package kernelwriter tests a driver's compiler with kernels written by package
// ckw: single operations, casts, control flow, barriers, helpers, objects, atomics,
// loads and stores, printf, whole operators and random programs. It also calls every built-in function.
package kernelwriter

import (
	"clconform/harness"
	"clconform/suites/kernelwriter/internal/calls"
)

// Suite holds the tests.
var Suite = append(harness.Suite{
	elementwise, broadcast, constant, divisor, matMul, cast,
	branch, flow, barrier, access, printing, operator, random, regression,
	nesting, helper, layouts, byValue, pointers, atomics, copies, randomLanguage,
}, calls.Tests(limits)...)

// limits allows for the large builds that the first case of a family pays for.
const limits = 3
