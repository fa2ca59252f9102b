package hostapi

import (
	"fmt"
	"math"

	"clconform/harness"
	"clconform/harness/cl"
)

// checkRange checks that an unsigned number of 4 or 8 bytes lies between least and most, both included.
func checkRange(t *harness.T, cause string, seen []byte, least, most uint64) bool {
	return checkAmong(t, cause, seen, harness.Integers(least, most))
}

// checkAmong checks that an unsigned number of 4 or 8 bytes fits one of the alternatives.
func checkAmong(t *harness.T, cause string, seen []byte, alternatives ...harness.Range) bool {
	got := harness.Values{Scalar: harness.Uint64, Seen: seen}
	if len(seen) == 4 {
		got.Scalar = harness.Uint32
	}
	for _, r := range alternatives {
		got.Want = append(got.Want, []harness.Range{r})
	}
	return t.Check(harness.Check{Cause: cause, Got: got})
}

// checkNull checks that a call has returned NULL.
func checkNull(t *harness.T, cause string, result cl.Handle) bool {
	return checkRange(t, cause, t.CL().HandleBytes(result), 0, 0)
}

func checkNotNull(t *harness.T, cause string, result cl.Handle) bool {
	return checkRange(t, cause, t.CL().HandleBytes(result), 1, math.MaxUint64)
}

func checkBytes(t *harness.T, cause string, seen, want []byte) bool {
	return t.Equal(cause, harness.Uint8, seen, want, func(i int) string { return fmt.Sprint("byte ", i) })
}
