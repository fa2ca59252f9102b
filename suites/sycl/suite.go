// Package sycl checks the group functions and the built-in functions of SYCL 2020, in programs that use no extension.
// The cases of sycl/image are in the package images, whose data and checks they share. Likewise, those of
// sycl/kernel are in the package kernelwriter.
package sycl

import (
	"slices"

	"clconform/harness"
)

// Suite lists the tests of the groups sycl/group and sycl/builtin.
var Suite = slices.Concat(groupTests(), harness.Suite{moveTest}, builtinTests())
