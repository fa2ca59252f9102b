// Package reports reads the files that clconform writes, and decides whether a result is expected. It needs no device.
//
// # Results
//
// A run saves its results in a file named [FileName], with one JSON value on each line. The first line is a [Run], and
// every other line is a [Result]. [NewReader] reads such a file from this release or any earlier one.
//
// A result whose status is [Fail], [Crash] or [Timeout] is a fault of the driver. Its symptom is a short text that says
// which subcases failed and in which way.
//
// # Baselines
//
// A [Baseline] lists the known faults of a driver, as lines of "name,Status". [ReadBaseline] reads one, and
// [Baseline.Judge] returns the [Verdict] on a result: a known fault, a new failure, a fix, and so on.
//
// A baseline can also have a [Record] of every case that ran when it was made. With a record, a case that no longer
// runs and a known failure that has a new symptom are unexpected too.
//
// # Comparing two results
//
// [Compare] classifies a result against an earlier [Outcome] of the same case. Every verdict is based on it.
package reports
