package kernelwriter

import (
	"clconform/ckw"
	"clconform/harness"
	"clconform/reference/tile"
)

// This file tests work-group barriers. Each scenario writes the body of a [hashKernel], whose work-items fold the
// values that they see into a hash, s.state. The hashes are compared with those of the interpreter in package tile.
// s.local and s.group are linear ids, s.shared is a local array with a slot for each work-item, and s.mark(n) hashes n
// to record that a path was taken.

// storeState writes the work-item's state to its slot in local memory.
func (s hashKernel) storeState() { s.StoreLocal(s.shared, s.state, s.local) }

// hashStateOf hashes what another work-item has stored in local memory.
func (s hashKernel) hashStateOf(item ckw.Tile) {
	v := s.Tile("other", tile.Uint32, 1, 1)
	s.LoadLocal(v, s.shared, item)
	s.hash(v)
}

// oppositeItem is a work-item far from this one, so that work-items that run in lockstep do not hide a missing barrier.
func (s hashKernel) oppositeItem() ckw.Tile {
	return apply(s.Writer, tile.Sub, s.Int(s.size-1), s.local)
}

// exchange passes each work-item's state to the opposite work-item through local memory.
func (s hashKernel) exchange() {
	s.storeState()
	s.Barrier()
	s.hashStateOf(s.oppositeItem())
	s.Barrier()
}

// overwrite stores a new value in the work-item's slot, which others may just have read, and then reads another slot.
// The new value does not depend on the earlier reads, so only the barrier keeps them in order.
func (s hashKernel) overwrite() {
	s.Barrier()
	s.StoreLocal(s.shared, s.uniquePerItem(), s.local)
	s.Barrier()
	s.hashStateOf(s.oppositeItem())
}

// readAndUseLater reads local memory before some code, and uses the value only once that memory has been overwritten.
func (s hashKernel) readAndUseLater(between func()) {
	earlyValue := s.Tile("held", tile.Uint32, 1, 1)
	s.StoreLocal(s.shared, s.uniquePerItem(), s.local)
	s.Barrier()
	s.LoadLocal(earlyValue, s.shared, s.oppositeItem())
	between()
	s.overwrite()
	s.hash(earlyValue)
}

// diverge writes a branch that the work-items of a group take differently.
func (s hashKernel) diverge() {
	s.If(s.randomBelow(3), tile.Equal, s.Int(0), s.mark(1)).ElseIf(s.local, tile.Less, s.Int(s.size/2), s.mark(2))
}

// loopPerGroup is a loop whose length differs between groups, and is 0 in the first.
func (s hashKernel) loopPerGroup(body func(ckw.Tile)) { forLoop(s.Writer, s.group, 1, body) }

var barriers = []scenario{
	{"straight", func(s hashKernel) { s.exchange(); s.exchange() }},
	{"loop", func(s hashKernel) {
		forLoop(s.Writer, s.Int(3), 1, func(i ckw.Tile) { s.exchange(); s.hash(i) })
	}},
	{"nested_loops", func(s hashKernel) {
		forLoop(s.Writer, s.Int(2), 1, func(i ckw.Tile) {
			s.loopPerGroup(func(j ckw.Tile) { s.hash(j); s.exchange() })
			s.hash(i)
		})
	}},
	{"uniform_branch", func(s hashKernel) {
		s.If(s.group, tile.Equal, s.Int(0), s.exchange).
			ElseIf(s.group, tile.Equal, s.Int(1), s.mark(3)).
			Else(func() { s.mark(4)(); s.exchange(); s.mark(5)() })
		s.diverge()
	}},
	{"branch_in_loop", func(s hashKernel) {
		forLoop(s.Writer, s.Int(4), 1, func(i ckw.Tile) {
			s.If(i, tile.Greater, s.group, s.exchange).Else(s.diverge)
			s.diverge()
		})
	}},
	{"loop_in_branch", func(s hashKernel) {
		s.If(s.group, tile.NotEqual, s.Int(1), func() {
			s.loopPerGroup(func(ckw.Tile) { s.diverge(); s.exchange() })
			s.diverge()
		})
	}},
	{"successive_branches", func(s hashKernel) {
		forLoop(s.Writer, s.Int(2), 1, func(ckw.Tile) {
			forLoop(s.Writer, s.Int(2), 1, func(ckw.Tile) {
				s.mark(7)()
				s.If(s.group, tile.Greater, s.Int(0), s.exchange)
				s.If(s.group, tile.Less, s.Int(2), s.exchange)
				s.save()
			})
		})
		s.If(s.group, tile.Less, s.Int(2), s.Barrier)
	}},
	{"first_item_alone", func(s hashKernel) {
		s.loopPerGroup(func(ckw.Tile) {
			s.If(s.local, tile.Equal, s.Int(0), s.storeState)
			s.Barrier()
			s.hashStateOf(s.Int(0))
			s.Barrier()
		})
		s.If(s.local, tile.NotEqual, s.Int(0), s.Return)
	}},
	{"beside_divergent_loop", func(s hashKernel) {
		s.loopPerGroup(func(ckw.Tile) {
			forLoop(s.Writer, s.randomBelow(4), 1, s.hash)
			s.exchange()
			forLoop(s.Writer, s.randomBelow(3), 1, s.hash)
		})
	}},
	{"uniform_return", func(s hashKernel) {
		forLoop(s.Writer, s.Int(2), 1, func(i ckw.Tile) {
			s.If(i, tile.Equal, s.group, s.Return)
			s.exchange()
			s.save()
		})
		s.If(s.randomBelow(2), tile.Equal, s.Int(0), s.Return)
		s.mark(6)()
	}},
	{"live_vectors", func(s hashKernel) {
		wide := load(s.Writer, s.in, tile.Uint32, 1, 16, ckw.At{Y: s.global})
		threeBytes := converted(s.Writer, wide.View(0, 5, 1, 3), tile.Uint8)
		shared := s.Local("odd", tile.Uint8, s.size, 3)
		s.loopPerGroup(func(ckw.Tile) {
			s.StoreLocal(shared, threeBytes, s.local)
			s.Barrier()
			s.LoadLocal(threeBytes, shared, s.oppositeItem())
			s.Apply(wide, tile.Add, wide, converted(s.Writer, threeBytes.At(0, 2), tile.Uint32))
			s.Barrier()
		})
		store(s.Writer, s.out, wide, ckw.At{Y: s.global})
		s.hash(threeBytes.At(0, 1))
	}},
	{"reduction", func(s hashKernel) {
		s.storeState()
		stride := apply(s.Writer, tile.Assign, s.Int(1))
		s.For(ckw.Loop{Counter: stride, Compare: tile.Less, Limit: s.Int(s.size), Step: tile.Add, By: stride}, func() {
			s.Barrier()
			other := apply(s.Writer, tile.Add, s.local, stride)
			s.If(apply(s.Writer, tile.Mod, s.local, s.applyInt(tile.Mul, stride, 2)), tile.Equal, s.Int(0), func() {
				s.If(other, tile.Less, s.Int(s.size), func() { s.hashStateOf(other); s.storeState() })
			})
		})
		s.Barrier()
		s.hashStateOf(s.Int(0))
	}},
	{"read_then_overwrite", func(s hashKernel) { s.readAndUseLater(func() {}) }},
	{"global_memory", func(s hashKernel) {
		other := apply(s.Writer, tile.Add, s.applyInt(tile.Mul, s.group, s.size), s.oppositeItem())
		forLoop(s.Writer, s.Int(2), 1, func(ckw.Tile) {
			s.save()
			s.Barrier()
			s.hash(load(s.Writer, s.out, tile.Uint32, 1, 1, ckw.At{Y: other}))
			s.Barrier()
		})
	}},
}

// barrier checks barriers inside and between loops and branches.
var barrier = bundled(harness.Test[scenarioCase]{
	Name: "kernelwriter/control/barrier",
	Rule: harness.OpenCLC("Synchronization Functions"),
	// QuickOnly selects the cases of the quick profile.
	Params: scenarioCases(barriers,
		[]harness.BuildMode{harness.Optimised, harness.Unoptimised, harness.Reloaded},
		group{1, 1, 1}, group{2, 1, 1}, group{37, 1, 1}, group{128, 1, 1}, group{8, 5, 3},
	).QuickOnly(func(s scenarioCase) bool {
		if s.build == harness.Optimised {
			return s.group[2] > 1
		}
		return s.group[0] <= 2 // small enough for any device, even unoptimised
	}),
	Program: scenarioCase.program,
}, scenarioCase.itself)
