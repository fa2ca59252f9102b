// Package commands checks the host's side of a device: what it claims of itself, the ways to make a program, and
// commands, events and memory objects in motion.
package commands

import (
	"slices"

	"clconform/harness"
	"clconform/internal/claims"
	"clconform/suites/internal/sharedtests"
)

// Suite lists the tests.
var Suite = slices.Concat(
	sharedtests.Claims("commands/device", claims.General),
	harness.Suite{languages, siblings, headers, linking, badSource, damagedBinary, modules, damagedModule, constants, badConstant},
	harness.Suite{objects, hostMemory, aliases, ordered, random, regression},
	harness.Suite{eventInfo, profiling, blockingWrite, callbacks, userEvent, failedEvent},
	harness.Suite{releaseMemory, orphans, releaseContext, destructors, contextDestructor, growth},
	rejections,
)

// named is a row of a table, and a segment of its case's name.
type named[V any] struct {
	name  string
	value V
}

func (n named[V]) String() string { return n.name }

func rows[V any](table ...named[V]) harness.Params[named[V]] {
	return harness.Each("", table...)
}
