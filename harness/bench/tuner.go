package bench

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"clconform/harness"
)

// The tuner searches for the launch (work-group size and items per work-item) with which a benchmark is fastest.

const (
	tuningBudget = 150 * time.Millisecond
	maxFinalists = 4
	finalRounds  = 5
	// A launch that takes more than promisingRatio times the best time is dropped after one timing.
	promisingRatio = 1.04
	// If a checked repeat takes more than confirmRatio times the unchecked ones, its time replaces theirs.
	confirmRatio = 1.25
)

// tune gives the launch to time, and a function that saves it in the cache. Call that only if the measurement is
// accepted.
func tune(t *harness.T, w Work, start Launch) (launch Launch, remember func()) {
	file := t.Settings().TunerCache
	if file == "" || start.Local == nil || w.Space.Fixed {
		return start, func() {}
	}
	device, driver := w.queue(t).Identity()
	legal := w.Space.allows
	hash := sha256.Sum256([]byte(w.Space.Key + buildKey(t.Settings())))
	key := cacheKey{
		Device: device,
		Driver: driver,
		Case:   t.Name(),
		Kernel: fmt.Sprintf("%.8x", hash),
		Shape:  fmt.Sprint(w.Space.Extent),
	}
	if cached, ok := lookUp(file, key); ok && legal(cached) {
		return cached, func() {}
	}
	w.repeat(t, start) // the first touch of the memory is slow
	deadline := time.Now().Add(tuningBudget)
	launch = w.Space.search(start, legal, launchTimer{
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

// buildKey is empty for the default build mode and options. Stored caches depend on that.
func buildKey(s harness.Settings) string {
	if s.Build == harness.Optimised && s.BuildOptions == "" {
		return ""
	}
	return fmt.Sprintln(s.Build, s.BuildOptions, s.SPIRVCompiler)
}

// launchTimer times launches for a search.
type launchTimer struct {
	unchecked func(Launch) time.Duration // does not check the output, so it can only rule a launch out
	checked   func(Launch) time.Duration // also checks the output
	late      func() bool                // tells whether the time for tuning is over
}

type trial struct {
	launch   Launch
	times    []time.Duration
	expanded bool // its neighbours have been tried
	checked  bool // it has been timed with its output checked
}

func (t *trial) time() time.Duration { return summarize(t.times).median }

// search is a best-first search. It tries the neighbours of the fastest launch that is not yet expanded, as long as
// that launch is close to the best. It then times the fastest few again in turn, so that one lucky timing does not win.
func (s Space) search(start Launch, legal func(Launch) bool, timer launchTimer) Launch {
	var trials []*trial
	seen := map[string]bool{}
	try := func(l Launch) {
		if name := fmt.Sprint(l.Local, l.Items); !seen[name] && legal(l) {
			seen[name] = true
			trials = append(trials, &trial{launch: l, times: []time.Duration{timer.unchecked(l)}})
		}
	}
	isNearBest := func(t *trial) bool { return float64(t.time()) <= promisingRatio*float64(trials[0].time()) }
	for try(start); !timer.late(); rank(trials) {
		i := slices.IndexFunc(trials, func(t *trial) bool { return !t.expanded })
		if i < 0 || !isNearBest(trials[i]) {
			break
		}
		trials[i].expanded = true
		for _, l := range s.neighbours(trials[i].launch) {
			if !timer.late() {
				try(l)
			}
		}
	}
	finalists := 1
	for finalists < min(len(trials), maxFinalists) && isNearBest(trials[finalists]) {
		finalists++
	}
	var spent time.Duration
	for round := 0; round < finalRounds && finalists > 1 && spent < tuningBudget/4; round++ {
		for _, t := range trials[:finalists] {
			took := timer.unchecked(t.launch)
			t.times = append(t.times, took)
			spent += took
		}
	}
	rank(trials[:finalists])
	return confirm(trials, timer)
}

func rank(trials []*trial) {
	slices.SortStableFunc(trials, func(a, b *trial) int { return cmp.Compare(a.time(), b.time()) })
}

// confirm gives the fastest trial whose time is confirmed by a repeat with checked output.
func confirm(trials []*trial, timer launchTimer) Launch {
	for len(trials) > 1 && !trials[0].checked {
		leader := trials[0]
		leader.checked = true
		if took := timer.checked(leader.launch); float64(took) > confirmRatio*float64(leader.time()) {
			leader.times = []time.Duration{took}
			rank(trials)
		}
	}
	return trials[0].launch
}
