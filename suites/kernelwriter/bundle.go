package kernelwriter

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"clconform/harness"
	"clconform/internal/launch"
	"clconform/reference/tile"
)

// A bundle is some cases that each have a small kernel, and share one build. It lets the quick profile try every type.
// The members of a [family] cannot differ in their type, because they share a kernel and its arguments.
type bundle[P comparable] []P

func (b bundle[P]) has(p P) bool { return slices.Contains(b, p) }

// share writes the kernels of the members. kernelOf must give the same kernel in each of their cases.
func share[P any](t *harness.T, members []P, kernelOf func(P) *tile.Program) *launch.Shared {
	kernels := make([]*tile.Program, len(members))
	for i, m := range members {
		kernels[i] = kernelOf(m)
		kernels[i].Name += strconv.Itoa(i)
	}
	return launch.Share(t.Device(), kernels)
}

// runner returns a function that runs a job of one member.
func (b bundle[P]) runner(
	t *harness.T, member P, build harness.BuildMode, kernelOf func(P) *tile.Program,
) func(launch.Job) [][]byte {
	return share(t, b, kernelOf).Runner(t, slices.Index(b, member), build)
}

// check runs one member in the run's build mode, and compares its output with the interpreter's.
func (b bundle[P]) check(t *harness.T, member P, kernelOf func(P) *tile.Program, j launch.Job) {
	share(t, b, kernelOf).Check(t, slices.Index(b, member), j, t.Settings().Build)
}

// writtenBundles saves writing the kernels of a bundle again for each case. It maps a [familyKey] to a [launch.Shared].
var writtenBundles sync.Map

// bundled completes a test whose cases each run a scenario. The quick cases of each build mode become a bundle. That is
// also a batch, because these kernels are the ones that crash compilers. A Run of the test is called afterwards.
func bundled[P any](test harness.Test[P], scenarioOf func(P) scenarioCase) harness.Test[P] {
	test.QuickBatch = func(p P) string { return "build=" + scenarioOf(p).build.String() }
	batches, afterwards := sync.OnceValue(test.QuickBatches), test.Run
	test.Run = func(t *harness.T, p P) {
		own := scenarioOf(p)
		check := func() { own.scenario.check(t, own.group, own.build) }
		if members := batches()[t.Name()]; members != nil {
			check = func() { checkInBundle(t, members, scenarioOf) }
		}
		if own.onlyWarns {
			t.Advise(check)
		} else {
			check()
		}
		if afterwards != nil {
			afterwards(t, p)
		}
	}
	return test
}

// checkInBundle runs the current case, which is one of the members, from the program that they share.
func checkInBundle[P any](t *harness.T, members []harness.Named[P], scenarioOf func(P) scenarioCase) {
	var names []string
	var scenarios []scenarioCase
	for _, m := range members {
		if sharesWith(t, m.Name) {
			names, scenarios = append(names, m.Name), append(scenarios, scenarioOf(m.Params))
		}
	}
	key := familyKey{device: t.Device(), seed: t.Settings().Seed, name: strings.Join(names, " ")}
	written, found := writtenBundles.Load(key)
	if !found {
		written = share(t, scenarios, func(s scenarioCase) *tile.Program {
			return s.scenario.sharedJob(t, nil, s.group).Program
		})
		writtenBundles.Store(key, written)
	}
	number := slices.Index(names, t.Name())
	own := scenarios[number]
	job := own.scenario.sharedJob(t, t.Random(64*own.group.items()), own.group)
	written.(*launch.Shared).Check(t, number, job, own.build)
}

// sharesWith reports whether the settings let the current case's program have the kernel of this member of its batch.
func sharesWith(t *harness.T, member string) bool {
	switch settings := t.Settings(); {
	case member == t.Name():
		return true
	case settings.Alone:
		return false
	case settings.Together != nil:
		return slices.Contains(settings.Together, member)
	}
	return true
}

// numberTypes lists the types other than bool.
var numberTypes = tile.Types()[tile.Int8:]
