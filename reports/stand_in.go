package reports

import (
	"iter"
	"slices"
)

// StandIn finds, among earlier outcomes by name, the one to judge a result against that has none of its own. It gives ""
// if there is none.
//
// For a finding of the fuzzer that is the longest cause that it [Extends]. Failing that, it is the most frequent cause
// that it resembles and whose rate is known, so that a new fault can still show in the rate.
//
// For a batch it is a member that had the same fault with an outdated symptom. The releases that wrote those had no
// results for batches.
func StandIn(now Result, earlier iter.Seq2[string, Outcome]) (name string, old Outcome) {
	extended := false
	for other, o := range earlier {
		switch {
		case !now.Status.Faulty() || o.Status != now.Status:
		case o.Outdated() && slices.Contains(now.Members, other):
			return other, Outcome{Status: o.Status}
		case Extends(now.Name, other):
			if !extended || len(other) > len(name) {
				name, old, extended = other, o, true
			}
		case !extended && o.Findings > old.Findings && resembles(now, other):
			name, old = other, o
		}
	}
	return name, old
}
