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

func checkBytes(t *harness.T, cause string, seen, want []byte) {
	t.Equal(cause, harness.Uint8, seen, want, func(i int) string { return fmt.Sprint("byte ", i) })
}

// A judge is the C function with which a reproducer repeats a check.
var (
	//go:embed unchanged.c.txt
	unchangedJudge string
	//go:embed unchanged_names.c.txt
	unchangedNamesJudge string
	//go:embed terminated.c.txt
	terminatedJudge string
)

// countJudgement counts a check that the caller has judged. It reports the failure unless the answer is right.
func countJudgement(t *harness.T, right bool, failure harness.Check) bool {
	if right {
		t.Right(1)
		return true
	}
	return t.Check(failure)
}

// checkUnchanged counts a judgement of an answer that C code cannot easily repeat. A reproducer then reports a fault
// for as long as the driver gives the same answer.
func checkUnchanged(t *harness.T, right bool, cause string, seen []byte, finding harness.Finding) {
	countJudgement(t, right, untilChanged(unchangedJudge, cause, seen, finding))
}

// untilChanged is a failure whose judge compares a new answer with the one that was seen.
func untilChanged(judge, cause string, seen []byte, finding harness.Finding) harness.Check {
	data := [][]byte{seen, slices.Clone(seen), []byte(finding.Acceptable)}
	return harness.Check{Cause: cause, Got: finding, Export: &harness.Export{Judge: judge, Data: data}}
}

// checkLength checks the size of an answer. A reproducer finds that number in the latest param_value_size_ret.
func checkLength(t *harness.T, cause string, seen []byte, want int) bool {
	size := harness.Values{
		Scalar: harness.Uint64, Seen: cl.Bytes([]int{len(seen)}), Want: [][]harness.Range{{harness.Bits(uint64(want))}},
	}
	return t.Check(harness.Check{Cause: cause, Where: fmt.Sprintf("the size of the answer [%.64x]", seen), Got: size})
}

// checkTerminated checks that a text has a terminator within the size that the driver gave for it.
func checkTerminated(t *harness.T, cause string, memory, sizeRet []byte) bool {
	answer := memory[:min(cl.Uint(sizeRet), uint64(len(memory)))]
	return countJudgement(t, slices.Contains(answer, 0), harness.Check{
		Cause:  cause,
		Got:    harness.Finding{Seen: fmt.Sprintf("%.200q", answer), Acceptable: "a text with a terminator"},
		Export: &harness.Export{Judge: terminatedJudge, Data: [][]byte{memory, sizeRet}},
	})
}
