package reports

import (
	"fmt"
	"slices"
	"strings"
)

// Verdict says whether a result is what the baseline, the list of a driver's known faults, expects.
type Verdict uint8

// The verdicts. Those from NewFailure on are unexpected.
const (
	Fine       Verdict = iota // no fault, and none expected
	Known                     // as the baseline says, or a listed flake
	NewFailure                // a fault that is not listed
	Fixed                     // a listed case whose entry is no longer needed
	Changed                   // a case that has got worse in some other way
	Broken                    // an error in the suite
	Untested                  // a case that ran before, and that the host lacks a tool for
)

// Unexpected reports whether the verdict makes a run fail.
func (v Verdict) Unexpected() bool { return v >= NewFailure }

// Judge compares a result with the baseline. It assumes that the result has the baseline's seed: see [Baseline.For].
func (b *Baseline) Judge(r Result) Verdict {
	verdict, _ := b.Compare(r)
	return verdict
}

// Explain is like [Baseline.Judge], but for the verdicts Changed and Untested it also says what has changed.
func (b *Baseline) Explain(r Result) (verdict Verdict, change string) {
	verdict, j := b.Compare(r)
	return verdict, j.Detail
}

// Compare returns the verdict, and the judgement of [Compare] that it is based on. The verdict adds one rule: an entry
// that is no longer true is unexpected even if the driver improved, because the entry would hide the fault if it came
// back.
func (b *Baseline) Compare(r Result) (Verdict, Judgement) {
	old, listed := b.outcome(r)
	j := Compare(old, r)
	if j.Change == NewlyRun && b.Record().Len() == 0 {
		j.Change = Broke // without a record, we cannot know that the case did not run before
	}
	switch {
	case j.Change == Errored:
		return Broken, j
	case j.Change == HostSkipped:
		return Untested, j
	case j.Change == Deselected:
		return Fine, j
	case listed && r.Status == Skip && old.Status != Skip && !b.record.Outcome(r.Kind, r.Name).Ran():
		return Fixed, j // for example, a pattern matches too many cases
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

// outcome returns what the baseline expects of a result, and whether that comes from an entry other than Pass.
func (b *Baseline) outcome(r Result) (old Outcome, listed bool) {
	if b == nil {
		return Outcome{}, false
	}
	old, listed = b.outcomeOf(r.Name, r)
	if listed || !r.Status.Faulty() || !r.Extra {
		return old, listed
	}
	if name, other := b.FindEquivalent(r); name != "" {
		return other, true
	}
	return old, false
}

// FindEquivalent calls [FindEquivalent] with the baseline's entries.
func (b *Baseline) FindEquivalent(r Result) (name string, old Outcome) {
	if b == nil {
		return "", Outcome{}
	}
	return FindEquivalent(r, func(yield func(string, Outcome) bool) {
		for _, name := range slices.Concat(r.Members, b.findings) {
			if o, listed := b.outcomeOf(name, r); listed && !yield(name, o) {
				return
			}
		}
	})
}

// outcomeOf takes the status from the entry for a name, and the rest from the record. The record holds the outcome of
// every case that ran when the baseline was made.
func (b *Baseline) outcomeOf(name string, now Result) (old Outcome, listed bool) {
	old = b.record.Outcome(now.Kind, name)
	e := b.entryFor(name)
	ranWithoutFault := old.Ran() && !old.Status.Faulty()
	if e != nil && e.status.Faulty() && ranWithoutFault && b.otherKindIsFaulty(name, now.Kind) {
		e = nil // the entry is for the benchmark and now is the case, or the reverse
	}
	status := old.Status
	switch {
	case e != nil && e.coversCrash && now.Status == Crash:
		status = Crash
	case e != nil:
		status = e.status
	case old.Status.Faulty(): // its entry was removed, and only an entry makes a fault expected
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

// otherKindIsFaulty reports whether the record has a fault for the benchmark with a case's name, or for the case with a
// benchmark's name. One entry serves both.
func (b *Baseline) otherKindIsFaulty(name string, kind Kind) bool {
	other := KindBench
	if kind == KindBench {
		other = KindCase
	}
	return b.record.Outcome(other, name).Status.Faulty()
}

// CheckBuild returns an error if a run has a different build mode from the baseline. A baseline that records no mode
// accepts any.
func (b *Baseline) CheckBuild(build Build) error {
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

// For returns the baseline adapted to a run's seed and device, and describes how they differ from those that the
// baseline was made with. Which subcases run and fail depends on the data, so with a different seed only statuses are
// compared.
func (b *Baseline) For(seed uint64, device Device) (adapted *Baseline, differences []string) {
	if b == nil {
		return nil, nil
	}
	adapted = new(*b)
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
		adapted.otherSeed = true
		note("with seed %s and this is %s, so a new fault inside a listed case is not detected",
			fmt.Sprint(*then.Seed), fmt.Sprint(seed))
	}
	return adapted, differences
}

// Outdated reports whether the record has symptoms of an older version, which are not compared, or lacks the warnings.
func (b *Baseline) Outdated() bool { return b != nil && b.record.outdated() }

// differs compares a recorded value with the current one. It ignores letter case and spacing, which an editor may
// change. A value that was not recorded never differs.
func differs(then, now string) bool {
	return then != "" && !strings.EqualFold(then, strings.Join(strings.Fields(now), " "))
}
