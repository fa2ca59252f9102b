// Package hostapi checks the host API function by function: valid calls, the listed errors, queries and flags.
//
// Its tables follow the specification's own list. A test compares them with the table of the API, and fails for a
// function, an error code or a constant that has neither a row nor a stated reason.
package hostapi

import (
	"slices"

	"clconform/harness"
)

// functions is the table of functions.
var functions = slices.Concat(
	bufferFunctions,
)

// Suite lists the tests.
var Suite = slices.Concat(
	functionTests(),
)

func functionTests() (tests harness.Suite) {
	for _, f := range functions {
		tests = append(tests, validCallTest(f))
		if len(f.allErrors()) > 0 {
			tests = append(tests, badCallTest(f))
		}
	}
	return tests
}
