// Package commands checks the host API of a device: the limits that it reports, the ways to build a program, the order
// of commands, events, the lifetime of objects, command-buffers, pipes, and the error codes of invalid calls.
//
// Most tests describe a short sequence of commands. The sequence runs on the driver and on the model in
// reference/memory, and the contents of the objects must agree. A "way" is one method to read or write an object, such
// as a copy, a map or a kernel. A command is "held" while it waits for a user event that is not yet set.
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
	harness.Suite{languages, siblings, headers, linking, badSource, damagedBinary},
	harness.Suite{modules, damagedModule, specConstants, badConstant},
	harness.Suite{objects, hostMemory, aliases, ordered, random, regression},
	harness.Suite{eventInfo, profiling, blockingWrite, callbacks, userEvent, failedEvent},
	harness.Suite{releaseMemory, releaseParent, releaseContext, destructors, contextDestructor, usedContext, growth},
	errorCodeTests,
	optionalTests,
	commandBufferTests,
	harness.Suite{pipeContent, pipeOrder, defaultDeviceQueue},
	harness.Suite{programLife, unbuiltProgram, overwrittenBinary, randomOptional},
)

// named is a row of a table. Its name becomes a segment of the case's name.
type named[V any] struct {
	name  string
	value V
}

func (n named[V]) String() string { return n.name }

func rows[V any](table ...named[V]) harness.Params[named[V]] {
	return harness.Each("", table...)
}
