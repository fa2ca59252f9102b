package hostapi

import (
	_ "embed"
	"fmt"
	"math"
	"slices"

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

//go:embed unchanged.c.txt
var unchangedJudge string

// checkUnchanged counts a judgement of an answer that C code cannot easily repeat. A reproducer then reports a fault
// for as long as the driver gives the same answer.
func checkUnchanged(t *harness.T, right bool, cause string, seen []byte, finding harness.Finding) bool {
	if right {
		t.Right(1)
		return true
	}
	export := &harness.Export{
		Judge: unchangedJudge, Data: [][]byte{seen, slices.Clone(seen), []byte(finding.Acceptable)},
	}
	return t.Check(harness.Check{Cause: cause, Got: finding, Export: export})
}

// checkLength checks the size of an answer.
func checkLength(t *harness.T, cause string, seen []byte, want int) bool {
	finding := harness.Finding{
		Seen: fmt.Sprintf("%d bytes: %x", len(seen), seen), Acceptable: fmt.Sprint(want, " bytes"),
	}
	return checkUnchanged(t, len(seen) == want, cause, seen, finding)
}
