// Package commands checks the host's side of a device. So far that is what the device claims of itself.
package commands

import (
	"slices"

	"clconform/internal/claims"
	"clconform/suites/internal/claimtest"
)

// Suite lists the tests.
var Suite = slices.Concat(
	claimtest.Tests("commands/device", claims.General),
)
