package sycl

import (
	_ "embed"
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/reference/lanes"
	"clconform/suites/internal/sycl"
)

// This file checks striped and blocked moves that use no extension.

//go:embed move.cpp.txt
var moveProgram string

// held is what each work-item holds. move.cpp.txt has a kernel for each.
type held struct {
	scalar  harness.Scalar
	perLane int
}

func (h held) String() string { return fmt.Sprintf("%vx%d", h.scalar, h.perLane) }

// reordering loads a block with one placement, and stores it with the other.
type reordering struct{ load, store lanes.Placement }

func (r reordering) String() string { return fmt.Sprint(r.load, "_to_", r.store) }

type move struct {
	params
	reordering reordering
	held       held
}

var moveTest = harness.Test[move]{
	Name: "sycl/group/move", Rule: sycl.Rule("sub_group class"), Patience: sycl.TimeFactor,
	Params: harness.Combine(func(m *move) harness.Fields {
		return harness.Fields{
			harness.Vary("", &m.reordering,
				reordering{lanes.Striped, lanes.Blocked}, reordering{lanes.Blocked, lanes.Striped}),
			harness.Vary("memory", &m.memory, "global", "local"),
			harness.Vary("values", &m.held,
				held{harness.Uint8, 16}, held{harness.Uint16, 3}, held{harness.Uint32, 8}, held{harness.Uint64, 2}),
			harness.Vary("scope", &m.scope, subGroup, workGroup),
		}
	}).QuickSingles(),
	Subcases: harness.Combine(func(m *move) harness.Fields { return harness.Fields{m.varyLocalSize()} }),
	Setup:    func(t *harness.T, _ *move) { sycl.Compiler(t) },
	Run:      checkMove,
}

func checkMove(t *harness.T, m move) {
	perLane := m.held.perLane
	m.element, m.count = element{m.held.String(), m.held.scalar, 1}, perLane*m.local.Items()
	l := m.newLaunch(t, "move", fmt.Sprint(m.reordering, "_in_", m.memory))
	before := l.ranges
	l.runProgram(t, moveProgram, func(one team) {
		want, size := slices.Clone(l.rangeOf(before, one.index)), len(one.members)
		for lane := range size {
			for i := range perLane {
				from := m.reordering.load.Index(lane, i, size, perLane)
				to := m.reordering.store.Index(lane, i, size, perLane)
				copy(l.at(want, m.count+to), l.at(want, from))
			}
		}
		t.Equal("a group moves the wrong elements", m.held.scalar, l.rangeOf(l.ranges, one.index), want,
			func(i int) string { return fmt.Sprintf("%s of %d work-items, output %d", one.name, size, i-m.count) })
	})
}
