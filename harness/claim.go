package harness

import (
	"errors"

	"clconform/harness/cl"
	"clconform/internal/claims"
)

var claimRule = API("Querying Devices")

// ended leaves a case or subcase whose verdict has been recorded.
type ended struct{}

// uses is told of each claim that the case is about to use. One that is unusable fails the case at once, so that it
// cannot become a skip. One that is only too low is remembered, as the likely cause should the case break down.
func (t *T) uses(p cl.Param) {
	switch t.session.soundness(p) {
	case claims.Unusable:
		if !t.CheckClaim(p) {
			panic(ended{})
		}
		t.Spoil()
		t.Check(Check{Cause: "a device query fails only sometimes", Rule: claimRule, Got: Finding{"two answers", "one"}})
		panic(ended{})
	case claims.Low:
		t.lowClaim = p
	case claims.Sound:
	}
}

func (s *Session) soundness(p cl.Param) claims.Soundness {
	soundness, known := s.claims[p]
	if q, hasRule := claims.Find(p); hasRule && !known {
		defer s.context.Device.Watch(nil)()
		soundness = q.Judge(s.context.Device)
	}
	s.claims[p] = soundness
	return soundness
}

// CheckClaim makes a device query, and holds its answer against the specification's minimum, if there is one.
func (t *T) CheckClaim(p cl.Param) bool {
	d := t.Device()
	defer d.Watch(nil)()
	defer func(outer bool) { t.advisory = outer }(t.advisory)
	t.advisory = false
	q, _ := claims.Find(p)
	least := q.Minimum(d)
	answer, err := d.Info(p)
	if refused, ok := errors.AsType[*cl.Error](err); ok {
		return t.Check(Check{Cause: "the query of " + q.CName() + " fails", Rule: claimRule, Got: Status{refused, []cl.Code{cl.Success}}})
	}
	Do(err)
	t.Right(1)
	for _, number := range q.Numbers(answer) {
		got := Values{Scalar: Int64, Seen: number, Want: [][]Range{{Between(float64(least), claims.Largest)}}}
		if len(number) == Uint32.Size() {
			got.Scalar = Uint32
		}
		cause := q.CName() + " is below the specification's minimum"
		if !t.Check(Check{Cause: cause, Where: q.Grounds(d), Rule: claimRule, Got: got}) {
			return false
		}
	}
	return true
}
