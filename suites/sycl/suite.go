// Package sycl checks the group functions and algorithms of SYCL 2020, in programs that use no extension. The cases of
// sycl/image are in the package images, whose data and checks they share.
package sycl

// Suite lists the tests of the group sycl/group.
var Suite = groupTests()
