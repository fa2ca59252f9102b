package tensorext

import (
	"errors"
	"fmt"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/tensor"
)

// sweep puts one demand to the driver over many descriptors, and shrinks the first that fails.
type sweep struct {
	tries int
	next  func() tensor.Descriptor
	about func(tensor.Descriptor) bool // the descriptors that the demand is about; nil means the valid ones
	// try makes the calls and gives their check, without counting it.
	try    func(tensor.Descriptor) harness.Check
	advice bool // a failure is only a warning
}

func (s sweep) run(t *harness.T) {
	if s.about == nil {
		s.about = func(d tensor.Descriptor) bool { return d.Validate() == nil }
	}
	shrunk := false
	for _, d := range several(s.tries, s.about, s.next) {
		t.Sub(d.String(), func() {
			check := s.try(d)
			if !check.Got.Holds() && !shrunk {
				shrunk = true
				smallest := s.try(shrink(d, func(c tensor.Descriptor) bool { return s.about(c) && !s.try(c).Got.Holds() }))
				if !smallest.Got.Holds() {
					check = smallest
				}
			}
			if s.advice {
				t.Advise(func() { t.Check(check) })
			} else {
				t.Check(check)
			}
		})
	}
}

// outcome is the check of a creation's status. With no codes, any error is acceptable.
func outcome(cause, where string, err error, want ...cl.Code) harness.Check {
	refused, ok := errors.AsType[*cl.Error](err)
	if !ok {
		harness.Do(err)
	}
	return harness.Check{Cause: cause, Where: where, Got: harness.Status{Err: refused, Want: want}}
}

// accepted demands that a tensor of size bytes is made, with room for its elements.
func accepted(t *harness.T, cause string, size func(tensor.Geometry) uint64) func(tensor.Descriptor) harness.Check {
	return func(d tensor.Descriptor) harness.Check {
		bytes := size(geometry(d))
		mem, err := create(t, d, bytes)
		if err != nil {
			return outcome(cause, fmt.Sprintf("%v, size %d", d, bytes), err, cl.Success)
		}
		return covers(mem, d)
	}
}

func exactly(g tensor.Geometry) uint64 { return g.Size }

// either notes what the driver does where no text decides. It must still answer in good form.
func either(t *harness.T, what string, err error) {
	verdict := "accepted"
	if err != nil {
		verdict = "refused"
		t.Code("an error is not given in good form", what, err)
	} else {
		t.Code("", what, err, cl.Success)
	}
	t.Note("tensor where "+what, verdict)
}
