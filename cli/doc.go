// Package cli implements the clconform command: devices, list, run, bench, report, compare, coverage, repro, fuzz and
// selftest. Run "clconform help" for their flags.
//
// A vendor can build the same command with suites of their own, by passing them to [Main]:
//
//	func main() { cli.Main(mysuite.Suite) }
//
// The vendor's cases then work like the built-in ones. They run in worker processes, so a crash of the driver affects
// only one case. They can be sharded, listed in baselines, compared between runs and exported as C reproducers.
//
// Package [clconform/harness] describes how to write a suite.
package cli
