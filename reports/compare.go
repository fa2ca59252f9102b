package reports

import (
	"fmt"
)

// Outcome is the part of a result that a later result is compared with. The zero value means that the case has not been
// run.
type Outcome struct {
	Status             Status
	Subcases           int    // how many ran
	Wrong              int64  // how many checks failed
	Symptom            string // which subcases failed, and in which way
	Findings, Programs int    // for the fuzzer: how many programs had this fault, and how many ran
}

// ran is the status of a case that either passed or warned, in a record that does not say which.
const ran Status = "ran"

// Outcome returns the part of the result that is stored with a baseline, the file of a driver's known faults.
func (r Result) Outcome() Outcome {
	return Outcome{
		Status: r.Status, Subcases: r.Subcases, Wrong: r.Wrong, Symptom: r.Symptom,
		Findings: r.Findings, Programs: r.Programs,
	}
}

// Ran reports whether the case ran, so that the outcome says something about the driver.
func (o Outcome) Ran() bool { return o.Status != "" && o.Status != Skip && o.Status != Error }

// Outdated reports whether the outcome is a fault whose symptom is missing or has a different version from the current
// one.
func (o Outcome) Outdated() bool {
	_, current := failuresOf(o.Symptom)
	return o.Status.Faulty() && !current
}

// Change is how a result differs from an earlier outcome of its case.
type Change uint8

// The changes.
const (
	Same       Change = iota
	Added             // it did not run before, and has no fault
	Improved          // a fault or a warning has gone
	Other             // neither better nor worse, such as a warning that a retry did not confirm
	Deselected        // the user excluded it with --skips

	Broke        // a fault where there was a pass or a warning
	Differs      // a fault that changed its status, has more failures, or is found more often
	Warns        // a warning where there was a pass, confirmed by a retry
	Lost         // the device no longer runs the case, or some of its subcases
	NewlyClaimed // a fault in a feature that the device did not claim before
	NewlyRun     // a fault in a case that did not run before for another reason, such as being new in the suite

	HostSkipped // it ran before, and the host lacks a tool to run it now
	Errored     // an error in the suite or in a user's file
)

// Worse reports whether the change is a regression of the driver.
func (c Change) Worse() bool { return Broke <= c && c <= NewlyRun }

// Judgement is a change and, for some changes, a sentence with the details.
type Judgement struct {
	Change Change
	Detail string
}

// Compare classifies a result against an earlier outcome of the same case. Baselines, comparisons of runs, JUnit
// reports, Ginkgo and the fuzzer all use it, so they agree with each other.
func Compare(old Outcome, now Result) Judgement {
	fewerSubcases := now.Subcases > 0 && now.Subcases < old.Subcases
	switch {
	case now.Status == Error && old.Status != Error:
		return Judgement{Change: Errored}
	case now.Deselected():
		return Judgement{Change: Deselected}
	case now.Status == Skip:
		return compareSkip(old, now)
	}
	j := compareStatus(old, now)
	switch {
	case j.Change.Worse() || !fewerSubcases:
		return j
	case now.HostLacks != "":
		return Judgement{HostSkipped, now.HostLacks}
	}
	return Judgement{Lost, fmt.Sprintf("%d of its subcases ran, and %d did before", now.Subcases, old.Subcases)}
}

func compareSkip(old Outcome, now Result) Judgement {
	switch {
	case old.Status == Skip:
		return Judgement{Change: Same}
	case old.Status == "":
		return Judgement{Change: Added}
	case !old.Ran() || now.Outgrown():
		return Judgement{Change: Other}
	case now.HostLacks != "":
		return Judgement{HostSkipped, now.HostLacks}
	}
	return Judgement{Lost, "it ran before, and now " + now.Cause}
}

func compareStatus(old Outcome, now Result) Judgement {
	switch {
	case now.Status.Faulty():
		return compareFault(old, now)
	case now.Status == old.Status || old.Status == ran:
		return Judgement{Change: Same}
	case !old.Ran():
		return Judgement{Change: Added}
	case old.Status != Pass:
		return Judgement{Change: Improved}
	case now.SecondTry == "" || now.SecondTry == Pass:
		return Judgement{Change: Other}
	}
	return Judgement{Warns, "it passed before, and now warns that " + now.Cause}
}

func compareFault(old Outcome, now Result) Judgement {
	// The number of wrong values can vary between runs, for example when a driver returns uninitialised memory. Only a
	// large increase counts.
	const factor, margin = 2, 16
	switch {
	case old.Status == Skip:
		return Judgement{Change: NewlyClaimed}
	case !old.Ran() && now.Extra:
		return Judgement{Change: Broke} // a result that belongs to no case exists only for a fault
	case !old.Ran():
		return Judgement{Change: NewlyRun}
	case !old.Status.Faulty():
		return Judgement{Change: Broke}
	case old.Status != now.Status:
		detail := fmt.Sprintf("it was a %s before, and is now a %s: %s", old.Status, now.Status, now.Cause)
		return Judgement{Differs, detail}
	case now.Findings > 0:
		return compareFindings(old, now)
	}
	if words := newFailures(old.Symptom, now.Symptom); len(words) > 0 {
		before, _ := failuresOf(old.Symptom)
		return Judgement{Differs, fmt.Sprintf("it fails in other subcases or in other ways: now %s; before, %s",
			describeFailures(words), describeFailures(before))}
	}
	if old.Wrong > 0 && now.Wrong > factor*old.Wrong+margin {
		return Judgement{Differs, fmt.Sprintf("%d values are wrong, and %d were before", now.Wrong, old.Wrong)}
	}
	return Judgement{Change: Same}
}

// MayBeFlake reports whether the change is excused when the case is listed as a flake. A skip or an error is never
// excused.
func (j Judgement) MayBeFlake(now Result) bool {
	isNewSkip := j.Change == Lost && now.Status == Skip
	return j.Change != HostSkipped && j.Change != Errored && !isNewSkip
}
