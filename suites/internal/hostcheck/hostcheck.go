// Package hostcheck has the checks of values that the host gets from a driver: handles, times, numbers and callbacks.
package hostcheck

import (
	"bytes"
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"clconform/harness"
	"clconform/harness/cl"
)

// A judge is the C function with which a reproducer repeats a check whose expected value comes from the driver, such as
// a handle or a time.
var (
	//go:embed same.c.txt
	sameJudge string
	//go:embed ascending.c.txt
	ascendingJudge string
	//go:embed text_among.c.txt
	textAmongJudge string
)

// Handle checks that a query returned the given handle.
func Handle(t *harness.T, cause string, seen []byte, handle cl.Handle) {
	Same(t, cause, seen, t.CL().HandleBytes(handle))
}

// Same checks that two pieces of memory have the same content, where the expected content also comes from the driver.
func Same(t *harness.T, cause string, seen, want []byte) {
	if bytes.Equal(seen, want) {
		t.Right(1)
		return
	}
	t.Check(harness.Check{
		Cause:  cause,
		Got:    harness.Finding{Seen: describe(seen), Acceptable: describe(want)},
		Export: &harness.Export{Judge: sameJudge, Data: [][]byte{seen, want}},
	})
}

func describe(value []byte) string {
	if len(value) == 4 || len(value) == 8 {
		return fmt.Sprintf("%#x", cl.Uint(value))
	}
	return fmt.Sprintf("%q", value)
}

// TextAmong tells whether an answer is one of some texts. It also gives the check to report if it is not.
func TextAmong(cause string, seen []byte, choices []string) (failure harness.Check, right bool) {
	text, _, _ := strings.Cut(string(seen), "\x00")
	list := []byte(strings.Join(choices, "\x00") + "\x00")
	return harness.Check{
		Cause:  cause,
		Got:    harness.Finding{Seen: strconv.Quote(text), Acceptable: fmt.Sprintf("one of %q", choices)},
		Export: &harness.Export{Judge: textAmongJudge, Data: [][]byte{seen, list}},
	}, slices.Contains(choices, text)
}

// Number is an unsigned number from the driver, with its name for a message.
type Number struct {
	Name  string
	Bytes []byte
}

// Ascending checks that one number, such as a time, is not greater than another.
func Ascending(t *harness.T, cause string, earlier, later Number) {
	if cl.Uint(earlier.Bytes) <= cl.Uint(later.Bytes) {
		t.Right(1)
		return
	}
	t.Check(harness.Check{
		Cause: cause,
		Got: harness.Finding{
			Seen: fmt.Sprintf("%v at %d, and %v at %d",
				earlier.Name, cl.Uint(earlier.Bytes), later.Name, cl.Uint(later.Bytes)),
			Acceptable: fmt.Sprintf("%v no later than %v", earlier.Name, later.Name),
		},
		Export: &harness.Export{Judge: ascendingJudge, Data: [][]byte{earlier.Bytes, later.Bytes}},
	})
}

// Between checks that a cl_int lies in a range.
func Between[T cl.Integer](t *harness.T, cause string, seen []byte, least, most T) bool {
	want := harness.Between(float64(least), float64(most))
	got := harness.Values{Scalar: harness.Int32, Seen: seen, Want: [][]harness.Range{{want}}}
	return t.Check(harness.Check{Cause: cause, Got: got})
}

// Is checks that a cl_int has a value.
func Is[T cl.Integer](t *harness.T, cause string, seen []byte, want T) bool {
	return Between(t, cause, seen, want, want)
}

// No rule says how soon a callback comes. A test waits a long time for one that must come, and a short time for one
// that must not.
const (
	CallbackTimeout   = 5 * time.Second
	earlyCallbackWait = time.Millisecond
)

// Called checks that a callback is called exactly once, with its own object.
func Called(t *harness.T, callback *cl.Callback) (notes cl.Notes, called bool) {
	if !Between(t, "a callback is not called", callback.Await(CallbackTimeout).Calls, 1, math.MaxInt32) {
		return notes, false
	}
	t.CL().Pause(earlyCallbackWait)
	notes = callback.Await(0)
	Is(t, "a callback is called more than once", notes.Calls, 1)
	Is(t, "a callback is given another object", notes.Strangers, 0)
	return notes, true
}

// NotCalled checks that a callback has not been called yet.
func NotCalled(t *harness.T, cause string, callback *cl.Callback) {
	Is(t, cause, callback.Await(earlyCallbackWait).Calls, 0)
}
