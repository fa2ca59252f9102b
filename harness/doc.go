// Package harness declares conformance tests and runs them on a device.
//
// # Declaring a test
//
// A [Test] has a name, the [Rule] of the specification that it checks, parameters and a function. It expands into one
// [Case] for each combination of its [Params]. A [Suite] is a list of tests.
//
// The list of cases never depends on the device. A case states what it requires as a list of [Need] values, and is
// skipped on a device that lacks one of them.
//
// # Running a case
//
// The function gets a [T], through which it builds programs ([T.Kernel]), makes buffers ([T.Buffer]) and reaches the
// OpenCL context ([T.CL]). [Do] and [Must] fail the case if the driver refuses a valid call. Random data comes from
// [T.Rand] and [T.Random], and depends only on the run's seed and the names of the case and the subcase.
//
// The function then compares what the driver returned with what is acceptable: bytes with [T.Equal], an error code with
// [T.Code], and anything else with [T.Check]. A [Check] is data, from which both the failure's message and its
// reproducer in C are made. A case that checks nothing and does not skip is an error in the suite.
//
// A [Session] runs cases in the calling process. To run a suite with each driver in a child process, pass it to
// cli.Main or to the package spec.
package harness
