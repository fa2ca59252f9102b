package agreement_test

import (
	"os"
	"slices"
	"syscall"

	"clconform/harness"
)

// behaviour is what a scripted case does. It does not depend on the driver.
type behaviour string

const (
	passes    behaviour = "pass"
	shrinks   behaviour = "fewer_subcases"
	warns     behaviour = "warn"
	warnsOnce behaviour = "warn_once"
	failsA    behaviour = "fail_a"
	failsB    behaviour = "fail_b"
	failsBoth behaviour = "fail_both"
	races     behaviour = "fail_a_on_second_try"
	crashes   behaviour = "crash"
	skips     behaviour = "skip"
	lacksTool behaviour = "no_tool"
)

var (
	before = []behaviour{passes, warns, failsA, failsBoth, crashes, skips}
	after  = []behaviour{passes, shrinks, warns, warnsOnce, failsA, failsB, failsBoth, races, crashes, skips, lacksTool}
)

// pair is a case that behaves in one way in the old run, and in another in the new.
type pair struct{ old, now behaviour }

// A fault that does not appear on the first try is found only if the baseline lists it.
func (p pair) exists() bool { return p.now != races || p.old == failsA }

func pairs() (all []pair) {
	for _, old := range before {
		for _, now := range after {
			all = append(all, pair{old, now})
		}
	}
	return slices.DeleteFunc(all, func(p pair) bool { return !p.exists() })
}

type expectation int

const (
	fine     expectation = iota
	fixed                // better, but the baseline must be renewed
	worse                // exit status 1
	untested             // exit status 3
)

// expected states the rule as the manual does.
func (p pair) expected() expectation {
	isFault := func(b behaviour) bool { return slices.Contains([]behaviour{failsA, failsB, failsBoth, crashes}, b) }
	switch {
	case p.old == p.now, p.now == races, p.old == failsBoth && (p.now == failsA || p.now == failsB):
		return fine
	case isFault(p.now):
		return worse
	case p.old == skips:
		return fine
	case p.now == lacksTool:
		return untested
	case p.now == skips, p.now == shrinks && p.old != crashes, p.old == passes && p.now == warns:
		return worse
	case isFault(p.old):
		return fixed
	}
	return fine
}

var scripted = harness.Suite{harness.Test[pair]{
	Name: "scripted/pair",
	Rule: harness.API("any"),
	Params: harness.Cross(
		harness.Over("old", func(p *pair) *behaviour { return &p.old }, before...),
		harness.Over("new", func(p *pair) *behaviour { return &p.now }, after...),
	).Where(pair.exists),
	Run: func(t *harness.T, p pair) {
		if os.Getenv(sideVariable) == "old" {
			behave(t, p.old)
		} else {
			behave(t, p.now)
		}
	},
}}

// tries counts how often this worker has run each case.
var tries = map[string]int{}

func behave(t *harness.T, b behaviour) {
	tries[t.Name()]++
	isFirst := tries[t.Name()] == 1
	check := func(wrong bool) {
		t.Right(1)
		if wrong { // the message differs between the runs, which must not matter
			t.Check(harness.Check{Cause: "wrong on the side " + os.Getenv(sideVariable), Got: harness.Finding{}})
		}
	}
	switch b {
	case crashes:
		harness.Do(syscall.Kill(os.Getpid(), syscall.SIGKILL))
	case skips:
		t.Skip("a feature")
	case lacksTool:
		t.SkipWithout("tool")
	}
	t.Sub("a", func() { check(b == failsA || b == failsBoth || b == races && !isFirst) })
	if b != shrinks {
		t.Sub("b", func() { check(b == failsB || b == failsBoth) })
	}
	t.Advise(func() { check(b == warns || b == warnsOnce && isFirst) })
}
