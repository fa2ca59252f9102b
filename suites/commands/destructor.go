package commands

import (
	"math"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/memory"
	"clconform/suites/internal/hostcheck"
	"clconform/suites/internal/sequences"
)

// destructible lists every kind of memory object, together with the objects that it is created from.
func destructible() (all []aliasChain) {
	for _, kind := range rootKinds {
		if kind != memory.SVM {
			all = append(all, aliasChain{name: string(kind), kinds: []memory.Kind{kind}})
		}
	}
	return append(all, slices.DeleteFunc(slices.Clone(aliasChains), func(s aliasChain) bool { return s.twice })...)
}

// destructors sets two destructor callbacks on each object of a chain (a root, and objects that are each created from
// the one before), and releases the objects starting with the root. No callback may come while its object is still
// needed, and the two must come in reverse order.
var destructors = harness.Test[aliasChain]{
	Name:   "commands/lifetime/destructor",
	Rule:   releaseRule,
	Params: harness.Each("", destructible()...),
	Run: func(t *harness.T, s aliasChain) {
		c := sequences.Compose(t.Rand(), sequences.Survey(t, false), memory.Queue{})
		s.make(c, memory.Copied)
		mems := c.MakeAll(t)
		var set [][2]*cl.Callback
		for _, mem := range mems {
			first := harness.Must(mem.SetDestructorCallback())
			second := harness.Must(mem.SetDestructorCallback())
			set = append(set, [2]*cl.Callback{first, second})
		}
		for i, mem := range mems {
			hostcheck.NotCalled(t, "a destructor callback comes before its object is released", set[i][1])
			harness.Do(mem.Release())
			if i+1 < len(mems) {
				checkKeptAlive(t, s.kinds[i+1], set[i][1])
			}
		}
		harness.Do(t.CL().Finish())
		for _, pair := range slices.Backward(set) {
			if !checkReversed(t, pair) {
				return
			}
		}
	},
}

// checkKeptAlive checks that a released parent is not deleted while its child exists. If the child is an image this is
// only a warning, because no rule says that an image retains its parent.
func checkKeptAlive(t *harness.T, child memory.Kind, parent *cl.Callback) {
	check := func() {
		const cause = "a destructor callback comes while an object created from its object still exists"
		hostcheck.NotCalled(t, cause, parent)
	}
	if child.IsImage() {
		t.Advise(check)
		return
	}
	check()
}

// checkReversed checks that two callbacks came in the reverse order of their registration, and reports whether they
// came. A missing callback is only a warning, because a driver may keep references of its own.
func checkReversed(t *harness.T, pair [2]*cl.Callback) (called bool) {
	for _, callback := range pair {
		t.Advise(func() {
			calls := callback.Await(hostcheck.CallbackTimeout).Calls
			called = hostcheck.Between(t, "a released object is not deleted", calls, 1, math.MaxInt32)
		})
		if !called {
			return false
		}
	}
	first, _ := hostcheck.Called(t, pair[0])
	second, _ := hostcheck.Called(t, pair[1])
	// Turn numbers the calls of all callbacks in the order in which they came.
	hostcheck.Ascending(t, "destructor callbacks are not called in reverse order",
		hostcheck.Number{Name: "the second", Bytes: second.Turn},
		hostcheck.Number{Name: "the first", Bytes: first.Turn})
	return true
}

var contextDestructor = harness.Test[struct{}]{
	Name:  "commands/lifetime/context_destructor",
	Rule:  harness.API("Contexts"),
	Needs: harness.Always[struct{}](harness.OpenCL(300)),
	Run: func(t *harness.T, _ struct{}) {
		c := harness.Must(t.CL().NewContext(t.Device()))[0]
		pair := [2]*cl.Callback{harness.Must(c.SetDestructorCallback()), harness.Must(c.SetDestructorCallback())}
		buffer := harness.Must(c.NewBuffer(cl.MemReadWrite, small, nil))
		harness.Do(c.Release())
		hostcheck.NotCalled(t, "a destructor callback comes while its context has a buffer", pair[1])
		harness.Do(buffer.Release())
		checkReversed(t, pair)
	},
}
