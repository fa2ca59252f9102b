// Package truth turns Go's booleans into C's, for kernels and for the programs that suites export.
package truth

import "clconform/harness/cl"

// Of gives 1 for true and 0 for false.
func Of[T cl.Number](b bool) T {
	if b {
		return 1
	}
	return 0
}
