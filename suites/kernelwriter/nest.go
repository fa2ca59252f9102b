package kernelwriter

import (
	"clconform/ckw"
	"clconform/harness"
	"clconform/reference/tile"
)

// This file tests a jump or a barrier inside two levels of branches and loops. Each kernel is a [hashKernel], whose
// work-items fold their path (s.mark) and what they read from local memory into a hash. The hashes are compared with
// those of the interpreter in package tile. s.overwrite passes a value through local memory, with a barrier before and
// after the store.

// A level is a branch or a loop of a nest. If uneven is set, its condition differs between the work-items of a group.
// Otherwise it differs only between groups.
type level struct {
	name                  string
	loop, uneven, barrier bool // barrier puts a barrier at the start of the block
}

func (l level) String() string { return l.name }

var (
	noLevel     = level{name: "none"}
	evenIf      = level{name: "if"}
	unevenIf    = level{name: "uneven_if", uneven: true}
	barrierIf   = level{name: "barrier_if", barrier: true}
	evenLoop    = level{name: "loop", loop: true}
	unevenLoop  = level{name: "uneven_loop", loop: true, uneven: true}
	barrierLoop = level{name: "barrier_loop", loop: true, barrier: true}

	levels = []level{noLevel, evenIf, unevenIf, barrierIf, evenLoop, unevenLoop, barrierLoop}
)

func (l level) write(s hashKernel, body func()) {
	block := func() {
		if l.barrier {
			s.overwrite()
		}
		s.mark(1)()
		body()
		s.mark(2)()
		s.save()
	}
	switch {
	case l == noLevel:
		body()
	case l.loop && l.uneven:
		forLoop(s.Writer, s.applyInt(tile.Mod, s.local, 4), 1, func(ckw.Tile) { block() })
	case l.loop:
		forLoop(s.Writer, s.applyInt(tile.Add, s.group, 1), 1, func(ckw.Tile) { block() })
	case l.uneven:
		s.If(s.local, tile.Less, s.Int(s.size/2), block)
	default:
		s.If(s.group, tile.Greater, s.Int(0), block)
	}
}

// leaf is the jump or barrier in the innermost block.
type leaf string

const (
	barrierLeaf  leaf = "barrier"
	returnLeaf   leaf = "return"
	breakLeaf    leaf = "break"
	continueLeaf leaf = "continue"
	gotoLeaf     leaf = "goto" // to the end of the nest
)

var leaves = []leaf{barrierLeaf, returnLeaf, breakLeaf, continueLeaf, gotoLeaf}

// guard is the condition of the if around the leaf. It says which work-items reach the leaf.
type guard string

const (
	neverTaken guard = "never"
	// No work-item reaches the leaf, but the compiler must assume that the condition differs between them.
	neverTakenByItem guard = "never_by_item"
	someGroups       guard = "some_groups"
	someItems        guard = "some_items"
)

var guards = []guard{neverTaken, neverTakenByItem, someGroups, someItems}

func (g guard) write(s hashKernel, body func()) {
	switch g {
	case neverTaken:
		s.If(s.opaqueZero(), tile.NotEqual, s.Int(0), body)
	case neverTakenByItem:
		s.If(s.local, tile.Less, s.opaqueZero(), body)
	case someGroups:
		s.If(s.group, tile.Equal, s.Int(1), body)
	case someItems:
		s.If(s.randomBelow(3), tile.Equal, s.Int(0), body)
	}
}

// surround is the code before and after a nest.
type surround string

const (
	nothingAround   surround = "nothing"
	betweenBarriers surround = "barriers"
	withHeldRead    surround = "held_read" // barriers, with a value that is read before and used after them
)

var surrounds = []surround{betweenBarriers, withHeldRead, nothingAround}

// A nest is two nested levels of control flow around a jump or a barrier.
type nest struct {
	outer, inner level
	leaf         leaf
	guard        guard
	around       surround
	build        harness.BuildMode
}

// diverges reports whether only some work-items of a group may take the leaf.
func (n nest) diverges() bool {
	return n.guard == someItems || n.guard == someGroups && (n.outer.uneven || n.inner.uneven)
}

// valid reports whether the nest is legal C, and whether each barrier is reached by all work-items of a group or by
// none.
func (n nest) valid() bool {
	hasLoop := n.outer.loop || n.inner.loop
	innerRepeatsBarrier := n.inner.loop && n.inner.barrier
	outerRepeatsBarrier := n.outer.loop && (n.outer.barrier || n.inner.barrier)
	switch {
	case n.outer == noLevel && n.inner != noLevel: // the same as the other way round
		return false
	case n.outer.uneven && n.inner.barrier:
		return false
	case !hasLoop && (n.leaf == breakLeaf || n.leaf == continueLeaf):
		return false
	case !n.diverges() || n.leaf == continueLeaf:
		return true
	case n.leaf == barrierLeaf || n.leaf == returnLeaf && n.around != nothingAround:
		return false
	case n.leaf == breakLeaf && n.inner.loop:
		return !innerRepeatsBarrier
	}
	return !innerRepeatsBarrier && !outerRepeatsBarrier
}

func (n nest) write(s hashKernel) {
	switch n.around {
	case nothingAround:
		n.writeBlocks(s)
	case betweenBarriers:
		s.overwrite()
		n.writeBlocks(s)
		s.overwrite()
	case withHeldRead:
		s.readAndUseLater(func() { n.writeBlocks(s) })
	}
}

func (n nest) writeBlocks(s hashKernel) {
	end := s.Label()
	jumps := map[leaf]func(){
		barrierLeaf: s.overwrite, returnLeaf: s.Return, breakLeaf: s.Break, continueLeaf: s.Continue,
		gotoLeaf: end.Goto,
	}
	n.outer.write(s, func() {
		n.inner.write(s, func() { n.guard.write(s, jumps[n.leaf]) })
	})
	if n.leaf == gotoLeaf {
		s.mark(3)()
		end.Here()
	}
}

func (n nest) scenario() scenario { return scenario{"nest", n.write} }

// isUntaken selects the nests with a jump or barrier that no work-item takes, in an uneven block between barriers.
// Compilers that turn a work-group into a loop over its work-items fail there most often.
func (n nest) isUntaken() bool {
	return n.outer.uneven && n.inner == noLevel && n.guard == neverTakenByItem &&
		n.around == betweenBarriers && n.build == harness.Optimised
}

// nests returns every valid nest in each of the builds.
func nests(builds ...harness.BuildMode) harness.Params[nest] {
	return harness.Combine(func(n *nest) harness.Fields {
		return harness.Fields{
			harness.Vary("outer", &n.outer, levels...),
			harness.Vary("inner", &n.inner, levels...),
			harness.Vary("leaf", &n.leaf, leaves...),
			harness.Vary("guard", &n.guard, guards...),
			harness.Vary("around", &n.around, surrounds...),
			harness.Vary("build", &n.build, builds...),
		}
	}).Where(nest.valid)
}

var nestRule = harness.OpenCLC("The OpenCL C Programming Language (statements of C99); Synchronization Functions")

var nesting = bundled(harness.Test[nest]{
	Name: "kernelwriter/control/nest",
	Rule: nestRule,
	// QuickAlso adds cases to the quick profile.
	Params:  nests(optimisedAndNot...).QuickAlso(nest.isUntaken),
	Program: ownProgram[nest],
}, func(n nest) scenarioCase { return n.scenario().inUnevenGroup(n.build) })
