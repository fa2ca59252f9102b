package tensorext

import (
	"errors"
	"fmt"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/tensor"
)

// A randomCheck checks one rule on many random descriptors, and shrinks the first that fails to a simpler one.
type randomCheck struct {
	tries   int                          // how many descriptors to draw
	next    func() tensor.Descriptor     // draws a random descriptor
	applies func(tensor.Descriptor) bool // selects the descriptors that the rule is about; nil means the valid ones
	// try makes the calls and returns their check, without recording it.
	try      func(tensor.Descriptor) harness.Check
	warnOnly bool // a failure is only a warning
}

func (s randomCheck) run(t *harness.T) {
	if s.applies == nil {
		s.applies = func(d tensor.Descriptor) bool { return d.Validate() == nil }
	}
	shrunk := false
	for _, d := range distinctDescriptors(s.tries, s.applies, s.next) {
		t.Sub(d.String(), func() {
			check := s.try(d)
			if !check.Got.Holds() && !shrunk {
				shrunk = true
				fails := func(c tensor.Descriptor) bool { return s.applies(c) && !s.try(c).Got.Holds() }
				smallest := s.try(shrink(d, fails))
				if !smallest.Got.Holds() {
					check = smallest
				}
			}
			if s.warnOnly {
				t.Advise(func() { t.Check(check) })
			} else {
				t.Check(check)
			}
		})
	}
}

// statusCheck is the check of a call's error code. If want is empty, any error is acceptable.
func statusCheck(cause, where string, err error, want ...cl.Code) harness.Check {
	refused, ok := errors.AsType[*cl.Error](err)
	if !ok {
		harness.Do(err)
	}
	return harness.Check{Cause: cause, Where: where, Got: harness.Status{Err: refused, Want: want}}
}

// accepted returns a check that a tensor of the given size is created, and is large enough for its elements.
func accepted(t *harness.T, cause string, size func(tensor.Geometry) uint64) func(tensor.Descriptor) harness.Check {
	return func(d tensor.Descriptor) harness.Check {
		bytes := size(geometry(d))
		mem, err := create(t, d, bytes)
		if err != nil {
			return statusCheck(cause, fmt.Sprintf("%v, size %d", d, bytes), err, cl.Success)
		}
		return coversElements(mem, d)
	}
}

// exactSize is the size argument of accepted that passes the tensor's own size.
func exactSize(g tensor.Geometry) uint64 { return g.Size }

// noteUnspecified notes whether the driver accepts a call whose outcome is unspecified. If the driver refuses it, the
// error code must still be valid.
func noteUnspecified(t *harness.T, what string, err error) {
	verdict := "accepted"
	if err != nil {
		verdict = "refused"
		t.Code("a failed call does not return a valid error code", what, err)
	} else {
		t.Code("", what, err, cl.Success)
	}
	t.Note("tensor where "+what, verdict)
}
