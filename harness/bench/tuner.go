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
	tuningBudget = 200 * time.Millisecond
	promising    = 1.04 // a launch slower than this times the best is dropped after one timing
	finalists    = 4
	finalRounds  = 5
)

// tune gives the launch to time, and a function that puts it in the cache once its output has been verified.
func tune(t *harness.T, w Work, start Launch) (launch Launch, remember func()) {
	file := t.Settings().TunerCache
	if file == "" || start.Local == nil || w.Space.Fixed {
		return start, func() {}
	}
	d, legal := t.Device(), w.Space.legality(t)
	key := cacheKey{
		Device: d.Name, Driver: d.Platform + " " + d.DriverVersion, Case: t.Name(),
		Kernel: fmt.Sprintf("%.8x", sha256.Sum256([]byte(w.Space.Key))), Shape: fmt.Sprint(w.Space.Extent),
	}
	if cached, ok := lookUp(file, key); ok && legal(cached) {
		return cached, func() {}
	}
	w.repeat(t, start) // the first touch of the memory is slow
	deadline := time.Now().Add(tuningBudget)
	launch = w.Space.search(start, legal, func(l Launch) time.Duration { return w.repeat(t, l).took }, func() bool { return time.Now().After(deadline) })
	return launch, func() {
		if err := store(file, key, launch); err != nil {
			t.Note("tuner cache", "not saved: "+err.Error())
		}
	}
}

type trial struct {
	launch   Launch
	times    []time.Duration
	expanded bool
}

func (t *trial) time() time.Duration { return summarize(t.times).median }

// search is best-first: it tries the neighbours of the fastest launch not yet expanded, for as long as that launch is
// promising. The fastest few then take turns, so that one lucky timing does not win.
func (s Space) search(start Launch, legal func(Launch) bool, measure func(Launch) time.Duration, late func() bool) Launch {
	var trials []*trial
	seen := map[string]bool{}
	try := func(l Launch) {
		if name := fmt.Sprint(l.Local, l.Items); !seen[name] && legal(l) {
			seen[name], trials = true, append(trials, &trial{launch: l, times: []time.Duration{measure(l)}})
		}
	}
	rank := func() {
		slices.SortStableFunc(trials, func(a, b *trial) int { return cmp.Compare(a.time(), b.time()) })
	}
	near := func(t *trial) bool { return float64(t.time()) <= promising*float64(trials[0].time()) }
	for try(start); !late(); rank() {
		i := slices.IndexFunc(trials, func(t *trial) bool { return !t.expanded })
		if i < 0 || !near(trials[i]) {
			break
		}
		trials[i].expanded = true
		for _, l := range s.neighbours(trials[i].launch) {
			if !late() {
				try(l)
			}
		}
	}
	if dropped := slices.IndexFunc(trials, func(t *trial) bool { return !near(t) }); dropped >= 0 {
		trials = trials[:dropped]
	}
	trials = trials[:min(len(trials), finalists)]
	var spent time.Duration
	for round := 0; round < finalRounds && len(trials) > 1 && spent < tuningBudget/4; round++ {
		for _, t := range trials {
			took := measure(t.launch)
			t.times, spent = append(t.times, took), spent+took
		}
	}
	rank()
	return trials[0].launch
}
