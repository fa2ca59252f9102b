package reports

import (
	"fmt"
	"slices"
	"strings"
)

// Verdict is how a result stands to what was expected.
type Verdict uint8

// The verdicts. Those from NewFailure on are unexpected.
const (
	Fine       Verdict = iota // no fault, and none expected
	Known                     // as the baseline says, or a listed flake
	NewFailure                // a fault that is not listed
	Fixed                     // a listed case whose entry is no longer needed
	Changed                   // a case that has got worse in some other way
	Broken                    // the suite's own error
	Untested                  // a case that ran before, and that the host lacks a tool for
)

// Unexpected tells whether the verdict makes a run fail.
func (v Verdict) Unexpected() bool { return v >= NewFailure }

// Judge holds a result against the baseline. The result is taken to be of the baseline's seed: see [Baseline.For].
func (b *Baseline) Judge(r Result) Verdict {
	verdict, _ := b.Compare(r)
	return verdict
}

// Explain is Judge that also says, for the verdicts Changed and Untested, what has changed.
func (b *Baseline) Explain(r Result) (verdict Verdict, change string) {
	verdict, j := b.Compare(r)
	return verdict, j.Detail
}

// Compare gives the verdict, and the judgement of [Compare] that it rests on. The verdict adds one thing: an entry that
// no longer holds is unexpected even if the driver got better, since it would hide the fault's return.
func (b *Baseline) Compare(r Result) (Verdict, Judgement) {
	old, listed := b.outcome(r)
	j := Compare(old, r)
	if j.Change == NewlyRun && b.Record().Len() == 0 {
		j.Change = Broke // without a record, nothing tells that the case did not run
	}
	switch {
	case j.Change == Errored:
		return Broken, j
	case j.Change == HostSkipped:
		return Untested, j
	case j.Change == Deselected:
		return Fine, j
	case listed && r.Status == Skip && old.Status != Skip && !b.record.Outcome(r.Kind, r.Name).Ran():
		return Fixed, j // as where a pattern covers too much
	case j.Change.Worse() && r.Status.Faulty() && !listed:
		return NewFailure, j
	case j.Change.Worse():
		return Changed, j
	case listed && r.Status != old.Status:
		return Fixed, j
	case listed && r.Status != Skip:
		return Known, j
	}
	return Fine, j
}

// outcome gives what the baseline expects of a result, and whether an entry other than Pass says so.
func (b *Baseline) outcome(r Result) (old Outcome, listed bool) {
	if b == nil {
		return Outcome{}, false
	}
	old, listed = b.outcomeOf(r.Name, r)
	if listed || !r.Status.Faulty() || !r.Extra {
		return old, listed
	}
	if name, other := b.StandIn(r); name != "" {
		return other, true
	}
	return old, false
}

// StandIn is [StandIn] among the baseline's entries.
func (b *Baseline) StandIn(r Result) (name string, old Outcome) {
	if b == nil {
		return "", Outcome{}
	}
	return StandIn(r, func(yield func(string, Outcome) bool) {
		for _, name := range slices.Concat(r.Members, b.findings) {
			if o, listed := b.outcomeOf(name, r); listed && !yield(name, o) {
				return
			}
		}
	})
}

// outcomeOf takes the status from the entry for a name, and the rest from the record.
func (b *Baseline) outcomeOf(name string, now Result) (old Outcome, listed bool) {
	old = b.record.Outcome(now.Kind, name)
	e := b.entryFor(name)
	if e != nil && e.status.Faulty() && old.Ran() && !old.Status.Faulty() && b.twinIsFaulty(name, now.Kind) {
		e = nil
	}
	status := old.Status
	switch {
	case e != nil && e.coversCrash && now.Status == Crash:
		status = Crash
	case e != nil:
		status = e.status
	case old.Status.Faulty(): // its entry has been taken out, and only entries make a fault expected
		status = ran
	}
	if status != old.Status {
		old = Outcome{Status: status, Subcases: old.Subcases}
	}
	if status == Skip || b.otherSeed && !isFinding(name) {
		old = Outcome{Status: status}
	}
	return old, e != nil && e.status != Pass
}

// twinIsFaulty tells whether an entry is for the benchmark, or the check, of the same name.
func (b *Baseline) twinIsFaulty(name string, kind Kind) bool {
	twin := KindBench
	if kind == KindBench {
		twin = KindCase
	}
	return b.record.Outcome(twin, name).Status.Faulty()
}

// Fits refuses a run of another build mode than the baseline's. A baseline that records no mode fits any.
func (b *Baseline) Fits(build Build) error {
	if b == nil || b.record.Build == "" {
		return nil
	}
	modes := strings.Split(build.ModeName(), ",")
	for mode := range strings.SplitSeq(b.record.Build, ",") {
		if slices.Contains(modes, mode) {
			return nil
		}
	}
	return fmt.Errorf("%s is the baseline of --build %s, and this is --build %s: keep a baseline for each mode",
		b.file, b.record.Build, strings.Join(modes, ","))
}

// For fits the baseline to a run's seed and device, and says how these differ from the ones that it was made with.
// Subcases and symptoms depend on the data, so under another seed only statuses are compared.
func (b *Baseline) For(seed uint64, device Device) (fitted *Baseline, differences []string) {
	if b == nil {
		return nil, nil
	}
	fitted = new(*b)
	note := func(format string, then, now string) {
		differences = append(differences, fmt.Sprintf("the baseline was made "+format, then, now))
	}
	then := b.record
	if now := device.Platform + " " + device.Driver; differs(then.Driver, now) {
		note("with the driver %s, and this is %s", then.Driver, now)
	}
	if differs(then.Device, device.Name) {
		note("on the device %s, and this is %s", then.Device, device.Name)
	}
	if then.Seed != nil && *then.Seed != seed {
		fitted.otherSeed = true
		note("with seed %s and this is %s, so a new fault inside a listed case goes unseen",
			fmt.Sprint(*then.Seed), fmt.Sprint(seed))
	}
	return fitted, differences
}

// Outdated tells whether the record has symptoms of an older version, which are not compared, or lacks the warnings.
func (b *Baseline) Outdated() bool { return b != nil && b.record.outdated() }

// differs ignores what saving a file may change. What was not recorded does not differ.
func differs(then, now string) bool {
	return then != "" && !strings.EqualFold(then, strings.Join(strings.Fields(now), " "))
}
