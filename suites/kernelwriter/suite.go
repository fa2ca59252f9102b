// Package kernelwriter tests a driver's OpenCL C compiler. The package ckw generates the kernels, and the interpreter
// in package tile computes the expected results.
//
// The tests cover single operations, casts, control flow, barriers, helper functions, structs and pointers, atomics,
// loads and stores, printf, whole neural-network operators and random programs. They also call every built-in function,
// and compare the results with its accuracy requirements.
package kernelwriter

import (
	"slices"

	"clconform/harness"
	"clconform/suites/kernelwriter/internal/calls"
	"clconform/suites/kernelwriter/internal/source"
)

// Suite holds the tests.
var Suite = slices.Concat(harness.Suite{
	elementwise, broadcast, constant, divisor, matMul, cast,
	branch, flow, barrier, access, printing, operator, random, regression,
	nesting, nestingInSPIRV, helper, layouts, byValue, pointers, atomics, copies, randomLanguage, randomSpelling,
}, calls.Tests(timeFactor), source.Tests(timeFactor))

// timeFactor multiplies the time limit of a case, because the first of the cases that share a large kernel has to build
// it.
const timeFactor = 3
