package commands

import (
	"bytes"
	_ "embed"
	"fmt"
	"math"
	"time"

	"clconform/harness"
	"clconform/harness/cl"
)

// This file has the checks that the tests of this suite share. A judge is the C function with which a reproducer
// repeats a check whose expected value comes from the driver, such as a handle or a time.

var (
	//go:embed same.c.txt
	sameJudge string
	//go:embed ascending.c.txt
	ascendingJudge string
)

// checkHandle checks that a query returned the given handle.
func checkHandle(t *harness.T, cause string, seen []byte, handle cl.Handle) {
	want := t.CL().HandleBytes(handle)
	if bytes.Equal(seen, want) {
		t.Right(1)
		return
	}
	t.Check(harness.Check{
		Cause:  cause,
		Got:    harness.Finding{Seen: fmt.Sprintf("%#x", cl.Uint(seen)), Acceptable: fmt.Sprintf("%#x", handle)},
		Export: &harness.Export{Judge: sameJudge, Data: [][]byte{seen, want}},
	})
}

// checkAscending checks that one unsigned number from the driver, such as a time, is not greater than another.
func checkAscending(t *harness.T, cause string, earlier, later named[[]byte]) {
	if cl.Uint(earlier.value) <= cl.Uint(later.value) {
		t.Right(1)
		return
	}
	t.Check(harness.Check{
		Cause: cause,
		Got: harness.Finding{
			Seen: fmt.Sprintf("%v at %d, and %v at %d",
				earlier, cl.Uint(earlier.value), later, cl.Uint(later.value)),
			Acceptable: fmt.Sprintf("%v no later than %v", earlier, later),
		},
		Export: &harness.Export{Judge: ascendingJudge, Data: [][]byte{earlier.value, later.value}},
	})
}

// checkBetween checks that a cl_int lies in a range.
func checkBetween[T cl.Integer](t *harness.T, cause string, seen []byte, least, most T) bool {
	want := harness.Between(float64(least), float64(most))
	got := harness.Values{Scalar: harness.Int32, Seen: seen, Want: [][]harness.Range{{want}}}
	return t.Check(harness.Check{Cause: cause, Got: got})
}

func checkIs[T cl.Integer](t *harness.T, cause string, seen []byte, want T) bool {
	return checkBetween(t, cause, seen, want, want)
}

// No rule says how soon a callback comes. A test waits a long time for one that must come, and a short time for one
// that must not.
const (
	callbackTimeout   = 5 * time.Second
	earlyCallbackWait = time.Millisecond
)

// checkCalled checks that a callback is called exactly once, with its own object.
func checkCalled(t *harness.T, callback *cl.Callback) (notes cl.Notes, called bool) {
	if !checkBetween(t, "a callback is not called", callback.Await(callbackTimeout).Calls, 1, math.MaxInt32) {
		return notes, false
	}
	t.CL().Pause(earlyCallbackWait)
	notes = callback.Await(0)
	checkIs(t, "a callback is called more than once", notes.Calls, 1)
	checkIs(t, "a callback is given another object", notes.Strangers, 0)
	return notes, true
}

func checkNotCalled(t *harness.T, cause string, callback *cl.Callback) {
	checkIs(t, cause, callback.Await(earlyCallbackWait).Calls, 0)
}
