package reports

import (
	"iter"
	"slices"
)

// FindEquivalent finds the earlier outcome to compare a result with when none has the result's own name. The name that
// it returns is empty if there is no such outcome.
//
// A finding is a fault that the fuzzer has found. For a finding, the equivalent is the longest earlier name that it
// [Extends]. If there is none, it is the similar finding that occurred most often, so that a new fault can still be
// detected as a higher rate.
//
// A batch is a kernel that several cases share. For a batch, the equivalent is one of those cases, if that had the same
// status and is [Outcome.Outdated]. The releases that wrote such outcomes did not write results for batches.
func FindEquivalent(now Result, earlier iter.Seq2[string, Outcome]) (name string, old Outcome) {
	if !now.Status.Faulty() {
		return "", Outcome{}
	}
	extended := false
	for other, o := range earlier {
		if o.Status != now.Status {
			continue
		}
		switch {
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
