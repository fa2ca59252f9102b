package bench

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"clconform/harness"
)

const (
	tuningBudget = 150 * time.Millisecond
	promising    = 1.04 // a launch slower than this times the best is dropped after one timing
	finalists    = 4
	finalRounds  = 5
	confirming   = 1.25 // a checked repeat that takes longer than this times the unchecked ones overrules them
)

// tune gives the launch to time, and a function that puts it in the cache once its figure stands.
func tune(t *harness.T, w Work, start Launch) (launch Launch, remember func()) {
	file := t.Settings().TunerCache
	if file == "" || start.Local == nil || w.Space.Fixed {
		return start, func() {}
	}
	d, legal := t.Device(), w.Space.allows
	key := cacheKey{
		Device: d.Name, Driver: d.Platform + " " + d.DriverVersion, Case: t.Name(),
		Kernel: fmt.Sprintf("%.8x", sha256.Sum256([]byte(w.Space.Key+buildKey(t.Settings())))), Shape: fmt.Sprint(w.Space.Extent),
	}
	if cached, ok := lookUp(file, key); ok && legal(cached) {
		return cached, func() {}
	}
	w.repeat(t, start) // the first touch of the memory is slow
	deadline := time.Now().Add(tuningBudget)
	launch = w.Space.search(start, legal, stopwatch{
		unchecked: func(l Launch) time.Duration { return w.repeat(t, l).took },
		checked:   func(l Launch) time.Duration { return w.checked(t, l).took },
		late:      func() bool { return time.Now().After(deadline) },
	})
	return launch, func() {
		if err := store(file, key, launch); err != nil {
			t.Note("tuner cache", "not saved: "+err.Error())
		}
	}
}

// buildKey is empty for the default build, as it is in caches from before there were others.
func buildKey(s harness.Settings) string {
	if s.Build == harness.Optimised && s.BuildOptions == "" {
		return ""
	}
	return fmt.Sprintln(s.Build, s.BuildOptions, s.SPIRVCompiler)
}

// stopwatch times launches for a search.
type stopwatch struct {
	unchecked func(Launch) time.Duration // enough to rule a launch out, but not to let it win
	checked   func(Launch) time.Duration
	late      func() bool
}

type trial struct {
	launch   Launch
	times    []time.Duration
	expanded bool
	checked  bool
}

func (t *trial) time() time.Duration { return summarize(t.times).median }

// search is best-first: it tries the neighbours of the fastest launch not yet expanded, for as long as that launch is
// promising. The fastest few then take turns, so that one lucky timing does not win.
func (s Space) search(start Launch, legal func(Launch) bool, watch stopwatch) Launch {
	var trials []*trial
	seen := map[string]bool{}
	try := func(l Launch) {
		if name := fmt.Sprint(l.Local, l.Items); !seen[name] && legal(l) {
			seen[name], trials = true, append(trials, &trial{launch: l, times: []time.Duration{watch.unchecked(l)}})
		}
	}
	near := func(t *trial) bool { return float64(t.time()) <= promising*float64(trials[0].time()) }
	for try(start); !watch.late(); rank(trials) {
		i := slices.IndexFunc(trials, func(t *trial) bool { return !t.expanded })
		if i < 0 || !near(trials[i]) {
			break
		}
		trials[i].expanded = true
		for _, l := range s.neighbours(trials[i].launch) {
			if !watch.late() {
				try(l)
			}
		}
	}
	final := 1
	for final < min(len(trials), finalists) && near(trials[final]) {
		final++
	}
	var spent time.Duration
	for round := 0; round < finalRounds && final > 1 && spent < tuningBudget/4; round++ {
		for _, t := range trials[:final] {
			took := watch.unchecked(t.launch)
			t.times, spent = append(t.times, took), spent+took
		}
	}
	rank(trials[:final])
	return confirm(trials, watch)
}

func rank(trials []*trial) {
	slices.SortStableFunc(trials, func(a, b *trial) int { return cmp.Compare(a.time(), b.time()) })
}

// confirm gives the first of the trials whose lead survives a checked repeat.
func confirm(trials []*trial, watch stopwatch) Launch {
	for len(trials) > 1 && !trials[0].checked {
		leader := trials[0]
		leader.checked = true
		if took := watch.checked(leader.launch); float64(took) > confirming*float64(leader.time()) {
			leader.times = []time.Duration{took}
			rank(trials)
		}
	}
	return trials[0].launch
}
