package harness

import (
	"errors"

	"clconform/harness/cl"
	"clconform/internal/claims"
)

// A claim is the device's answer to a clGetDeviceInfo query. This file checks the claims that a case relies on.

var claimRule = API("Querying Devices")

// ended is the panic value that leaves a case or subcase whose verdict is already recorded.
type ended struct{}

// onClaimUsed is called before the case uses the answer to a device query. An unusable answer fails the case at once,
// so that it cannot lead to a skip. A limit that is only too low is remembered, as the likely cause if the case cannot
// finish.
func (t *T) onClaimUsed(p cl.Param) {
	switch t.session.validity(p) {
	case claims.Unusable:
		if !t.CheckClaim(p) {
			panic(ended{})
		}
		// The query has failed before and has succeeded now. Spoil asks for a new process after this case.
		t.Spoil()
		got := Finding{Seen: "two different answers", Acceptable: "the same answer each time"}
		t.Check(Check{Cause: "a device query fails only sometimes", Rule: claimRule, Got: got})
		panic(ended{})
	case claims.Low:
		t.lowClaim = p
	case claims.Valid:
	}
}

func (s *Session) validity(p cl.Param) claims.Validity {
	validity, known := s.claims[p]
	if q, hasRule := claims.Find(p); hasRule && !known {
		defer s.context.Device.Watch(nil)() // Judge reads claims too, and must not call onClaimUsed
		validity = q.Judge(s.context.Device)
	}
	s.claims[p] = validity
	return validity
}

// CheckClaim makes a device query, and compares the answer with the specification's minimum, if there is one.
func (t *T) CheckClaim(p cl.Param) bool {
	d := t.Device()
	// Turn off onClaimUsed until this function returns. A wrong claim is never only a warning.
	defer d.Watch(nil)()
	defer func(outer bool) { t.advisory = outer }(t.advisory)
	t.advisory = false
	q, _ := claims.Find(p)
	least := q.Minimum(d)
	answer, err := d.Info(p)
	if refused, ok := errors.AsType[*cl.Error](err); ok {
		got := Status{Err: refused, Want: []cl.Code{cl.Success}}
		return t.Check(Check{Cause: "the query of " + q.CName() + " fails", Rule: claimRule, Got: got})
	}
	Do(err)
	t.Right(1)
	for _, number := range q.Numbers(answer) {
		got := Values{Scalar: Int64, Seen: number, Want: [][]Range{{Between(float64(least), claims.Largest)}}}
		if len(number) == Uint32.Size() {
			got.Scalar = Uint32
		}
		cause := q.CName() + " is below the specification's minimum"
		if !t.Check(Check{Cause: cause, Where: q.Explanation(d), Rule: claimRule, Got: got}) {
			return false
		}
	}
	return true
}
