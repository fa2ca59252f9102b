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

// tune gives the launch to time, and a function that puts it in the cache once its figure stands.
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
	launch = w.Space.search(start, legal, stopwatch{
		glance:  func(l Launch) time.Duration { return w.repeat(t, l).took },
		checked: func(l Launch) time.Duration { return w.checked(t, l).took },
		late:    func() bool { return t.Failed() || time.Now().After(deadline) },
	})
	return launch, func() {
		if err := store(file, key, launch); err != nil {
			t.Note("tuner cache", "not saved: "+err.Error())
		}
	}
}

// stopwatch times launches for a search.
type stopwatch struct {
	glance  func(Launch) time.Duration // with the output unchecked: enough to rule a launch out, but not to let it win
	checked func(Launch) time.Duration
	late    func() bool
}

type trial struct {
	launch   Launch
	times    []time.Duration
	expanded bool
}

func (t *trial) time() time.Duration { return summarize(t.times).median }

// search is best-first: it tries the neighbours of the fastest launch not yet expanded, for as long as that launch is
// promising. The fastest few then take turns, so that one lucky timing does not win.
func (s Space) search(start Launch, legal func(Launch) bool, watch stopwatch) Launch {
	var trials []*trial
	seen := map[string]bool{}
	var best time.Duration
	try := func(l Launch) {
		name := fmt.Sprint(l.Local, l.Items)
		if seen[name] || !legal(l) {
			return
		}
		var took time.Duration
		if trials == nil {
			took = watch.checked(l)
			best = took
		} else if took = watch.glance(l); took < best {
			took = watch.checked(l)
			best = min(best, took)
		}
		seen[name], trials = true, append(trials, &trial{launch: l, times: []time.Duration{took}})
	}
	rank := func() {
		slices.SortStableFunc(trials, func(a, b *trial) int { return cmp.Compare(a.time(), b.time()) })
	}
	near := func(t *trial) bool { return float64(t.time()) <= promising*float64(trials[0].time()) }
	for try(start); !watch.late(); rank() {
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
	if dropped := slices.IndexFunc(trials, func(t *trial) bool { return !near(t) }); dropped >= 0 {
		trials = trials[:dropped]
	}
	trials = trials[:min(len(trials), finalists)]
	began := time.Now()
	for round := 0; round < finalRounds && len(trials) > 1 && time.Since(began) < tuningBudget/4; round++ {
		for _, t := range trials {
			t.times = append(t.times, watch.checked(t.launch))
		}
	}
	rank()
	return trials[0].launch
}
