package kernelwriter

import (
	"clconform/ckw"
	"clconform/harness"
	"clconform/reference/tile"
)

func (s scene) publish() { s.StoreLocal(s.shared, s.state, s.local) }

// peek mixes in what another work-item has published.
func (s scene) peek(item ckw.Tile) {
	v := s.Tile("other", tile.Uint32, 1, 1)
	s.LoadLocal(v, s.shared, item)
	s.mix(v)
}

// mirror is a work-item far away, so that lanes running in step do not hide a lost barrier.
func (s scene) mirror() ckw.Tile { return apply(s.Writer, tile.Sub, s.Int(s.size-1), s.local) }

func (s scene) exchange() {
	s.publish()
	s.Barrier()
	s.peek(s.mirror())
	s.Barrier()
}

// overwrite replaces what others may have read of local memory, and reads theirs. The new value owes nothing to the
// reads before, so only the barrier keeps those in place.
func (s scene) overwrite() {
	s.Barrier()
	s.StoreLocal(s.shared, s.fresh(), s.local)
	s.Barrier()
	s.peek(s.mirror())
}

// holdRead reads local memory before some code, and uses the value only once that memory has been overwritten.
func (s scene) holdRead(between func()) {
	held := s.Tile("held", tile.Uint32, 1, 1)
	s.StoreLocal(s.shared, s.fresh(), s.local)
	s.Barrier()
	s.LoadLocal(held, s.shared, s.mirror())
	between()
	s.overwrite()
	s.mix(held)
}

func (s scene) diverge() {
	s.If(s.own(3), tile.Equal, s.Int(0), s.mark(1)).ElseIf(s.local, tile.Less, s.Int(s.size/2), s.mark(2))
}

// rounds is a loop whose length differs between groups, and is 0 in the first.
func (s scene) rounds(body func(ckw.Tile)) { count(s.Writer, s.group, 1, body) }

var barriers = []scenario{
	{"straight", func(s scene) { s.exchange(); s.exchange() }},
	{"loop", func(s scene) {
		count(s.Writer, s.Int(3), 1, func(i ckw.Tile) { s.exchange(); s.mix(i) })
	}},
	{"nested_loops", func(s scene) {
		count(s.Writer, s.Int(2), 1, func(i ckw.Tile) {
			s.rounds(func(j ckw.Tile) { s.mix(j); s.exchange() })
			s.mix(i)
		})
	}},
	{"uniform_branch", func(s scene) {
		s.If(s.group, tile.Equal, s.Int(0), s.exchange).
			ElseIf(s.group, tile.Equal, s.Int(1), s.mark(3)).
			Else(func() { s.mark(4)(); s.exchange(); s.mark(5)() })
		s.diverge()
	}},
	{"branch_in_loop", func(s scene) {
		count(s.Writer, s.Int(4), 1, func(i ckw.Tile) {
			s.If(i, tile.Greater, s.group, s.exchange).Else(s.diverge)
			s.diverge()
		})
	}},
	{"loop_in_branch", func(s scene) {
		s.If(s.group, tile.NotEqual, s.Int(1), func() {
			s.rounds(func(ckw.Tile) { s.diverge(); s.exchange() })
			s.diverge()
		})
	}},
	{"successive_branches", func(s scene) {
		count(s.Writer, s.Int(2), 1, func(ckw.Tile) {
			count(s.Writer, s.Int(2), 1, func(ckw.Tile) {
				s.mark(7)()
				s.If(s.group, tile.Greater, s.Int(0), s.exchange)
				s.If(s.group, tile.Less, s.Int(2), s.exchange)
				s.save()
			})
		})
		s.If(s.group, tile.Less, s.Int(2), s.Barrier)
	}},
	{"first_item_alone", func(s scene) {
		s.rounds(func(ckw.Tile) {
			s.If(s.local, tile.Equal, s.Int(0), s.publish)
			s.Barrier()
			s.peek(s.Int(0))
			s.Barrier()
		})
		s.If(s.local, tile.NotEqual, s.Int(0), s.Return)
	}},
	{"beside_divergent_loop", func(s scene) {
		s.rounds(func(ckw.Tile) {
			count(s.Writer, s.own(4), 1, s.mix)
			s.exchange()
			count(s.Writer, s.own(3), 1, s.mix)
		})
	}},
	{"uniform_return", func(s scene) {
		count(s.Writer, s.Int(2), 1, func(i ckw.Tile) {
			s.If(i, tile.Equal, s.group, s.Return)
			s.exchange()
			s.save()
		})
		s.If(s.own(2), tile.Equal, s.Int(0), s.Return)
		s.mark(6)()
	}},
	{"live_vectors", func(s scene) {
		wide := load(s.Writer, s.in, tile.Uint32, 1, 16, ckw.At{Y: s.global})
		odd := converted(s.Writer, wide.View(0, 5, 1, 3), tile.Uint8)
		shared := s.Local("odd", tile.Uint8, s.size, 3)
		s.rounds(func(ckw.Tile) {
			s.StoreLocal(shared, odd, s.local)
			s.Barrier()
			s.LoadLocal(odd, shared, s.mirror())
			s.Apply(wide, tile.Add, wide, converted(s.Writer, odd.At(0, 2), tile.Uint32))
			s.Barrier()
		})
		store(s.Writer, s.out, wide, ckw.At{Y: s.global})
		s.mix(odd.At(0, 1))
	}},
	{"reduction", func(s scene) {
		s.publish()
		stride := apply(s.Writer, tile.Assign, s.Int(1))
		s.For(ckw.Loop{Counter: stride, Compare: tile.Less, Limit: s.Int(s.size), Step: tile.Add, By: stride}, func() {
			s.Barrier()
			other := apply(s.Writer, tile.Add, s.local, stride)
			s.If(apply(s.Writer, tile.Mod, s.local, s.do(tile.Mul, stride, 2)), tile.Equal, s.Int(0), func() {
				s.If(other, tile.Less, s.Int(s.size), func() { s.peek(other); s.publish() })
			})
		})
		s.Barrier()
		s.peek(s.Int(0))
	}},
	{"read_then_overwrite", func(s scene) { s.holdRead(func() {}) }},
	{"global_memory", func(s scene) {
		other := apply(s.Writer, tile.Add, s.do(tile.Mul, s.group, s.size), s.mirror())
		count(s.Writer, s.Int(2), 1, func(ckw.Tile) {
			s.save()
			s.Barrier()
			s.mix(load(s.Writer, s.out, tile.Uint32, 1, 1, ckw.At{Y: other}))
			s.Barrier()
		})
	}},
}

var barrier = harness.Test[staging]{
	Name: "kernelwriter/control/barrier",
	Rule: harness.OpenCLC("Synchronization Functions"),
	Params: stagings(barriers,
		[]harness.BuildMode{harness.Optimised, harness.Unoptimised, harness.Reloaded},
		group{1, 1, 1}, group{2, 1, 1}, group{37, 1, 1}, group{128, 1, 1}, group{8, 5, 3},
	).QuickOnly(func(s staging) bool {
		if s.build == harness.Optimised {
			return s.group[2] > 1
		}
		return s.group[0] <= 2 // small enough for any device, even unoptimised
	}),
	Program: staging.program,
	Run:     func(t *harness.T, s staging) { s.run(t) },
}
