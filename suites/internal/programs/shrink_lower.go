package programs

import (
	"slices"

	"clconform/internal/launch"
	"clconform/reference/tile"
	"clconform/suites/internal/tiledata"
)

// The functions in this file return copies of a job (a program with its range and its data) that do the same, or nearly
// the same, with fewer language features. Some copies are invalid or undefined, and the shrinker skips those.

// simplerStatements returns the jobs in which a statement is replaced with something simpler.
func simplerStatements(j launch.Job, index int, s *tile.Stmt) (candidates []launch.Job) {
	by := func(block ...tile.Stmt) { candidates = append(candidates, replace(j, index, block...)) }
	switch s.Op {
	case tile.If:
		for _, block := range [][]tile.Stmt{s.Body, s.Else} {
			if len(block) > 0 {
				by(block...)
			}
		}
	case tile.For, tile.While, tile.Do:
		by(withoutJumps(s.Body)...)
	case tile.Switch:
		for _, arm := range s.Body {
			by(withoutJumps(arm.Body)...)
		}
		by(asBranches(s.Args[0], s.Body)...)
	case tile.Goto, tile.Break, tile.Continue:
		by(tile.Stmt{Op: tile.Return})
	case tile.Atomic:
		place := s.Args[:1+len(s.Indices())]
		by(tile.Stmt{Op: tile.Write, Path: s.Path, Args: append(slices.Clone(place), s.Args[len(s.Args)-1])})
		if hasDst(s) {
			by(tile.Stmt{Op: tile.Read, Path: s.Path, Args: place, Dst: s.Dst})
		}
	case tile.Call:
		candidates = append(candidates, inline(j, index, s))
	case tile.Address:
		candidates = append(candidates, withoutPointer(replace(j, index), s))
	}
	return candidates
}

// withoutJumps returns the body of a loop or a case without the jumps that leave it.
func withoutJumps(block []tile.Stmt) (statements []tile.Stmt) {
	for _, s := range block {
		if s.Op == tile.If {
			s.Body, s.Else = withoutJumps(s.Body), withoutJumps(s.Else)
		}
		if s.Op != tile.Break && s.Op != tile.Continue {
			statements = append(statements, s)
		}
	}
	return statements
}

// asBranches returns a chain of ifs for the cases of a switch, none of which falls through.
func asBranches(selector tile.View, cases []tile.Stmt) (chain []tile.Stmt) {
	for _, arm := range cases {
		if len(arm.Args) == 0 {
			chain = withoutJumps(arm.Body)
		}
	}
	for _, arm := range slices.Backward(cases) {
		if len(arm.Args) > 0 {
			chain = []tile.Stmt{{
				Op: tile.If, Compare: tile.Equal, Args: []tile.View{selector, arm.Args[0]},
				Body: withoutJumps(arm.Body), Else: chain,
			}}
		}
	}
	return chain
}

// inline puts a function's body in the place of its only call.
func inline(j launch.Job, index int, call *tile.Stmt) launch.Job {
	j = clone(j)
	p, f := j.Program, j.Program.Functions[call.Target]
	end := 0
	for s := range p.Statements() {
		end = max(end, s.Target+1)
	}
	for s := range tile.Within(f.Body) {
		if s.Op == tile.Return {
			*s = tile.Stmt{Op: tile.Goto, Target: end}
		}
	}
	var block []tile.Stmt
	for i, parameter := range f.Parameters {
		block = append(block, copying(p, parameter, call.Args[i]))
	}
	block = append(append(block, f.Body...), tile.Stmt{Op: tile.Label, Target: end})
	if hasDst(call) {
		block = append(block, copying(p, call.Dst, f.Result))
	}
	return replace(j, index, block...)
}

// copying returns the statement that sets a row, an aggregate or a pointer to another.
func copying(p *tile.Program, to, from tile.View) tile.Stmt {
	s := tile.Stmt{Op: tile.Assign, Dst: to, Args: []tile.View{from}}
	switch p.Tiles[to.Tile].Kind {
	case tile.Object:
		s.Op = tile.Read
	case tile.Pointer:
		s.Op = tile.Address
	}
	return s
}

// withoutPointer replaces each use of a pointer with the place that the pointer was set to.
func withoutPointer(j launch.Job, address *tile.Stmt) launch.Job {
	for s := range j.Program.Statements() {
		// Op.Placed is true for the operations whose first operand is a place in memory.
		if !s.Op.Placed() || s.Args[0].Tile != address.Dst.Tile {
			continue
		}
		path, args := address.Path, address.Args
		last := len(path) - 1
		pointsToElement := last >= 0 && path[last] == tile.Indexed
		if pointsToElement && len(s.Path) > 0 && s.Path[0] == tile.Indexed {
			path, args = path[:last], args[:len(args)-1] // index the array itself
		}
		s.Path, s.Args = slices.Concat(path, s.Path), slices.Concat(args, s.Args[1:])
	}
	return j
}

// withoutParameter drops a parameter of a function, and the argument from each call.
func withoutParameter(j launch.Job, function, number int) launch.Job {
	j = clone(j)
	f := &j.Program.Functions[function]
	f.Parameters = slices.Delete(f.Parameters, number, number+1)
	for s := range j.Program.Statements() {
		if s.Op == tile.Call && s.Target == function {
			s.Args = slices.Delete(s.Args, number, number+1)
		}
	}
	return j
}

// withoutTrait drops the statements that use a language feature, such as "loop". Their blocks stay, and their results
// become 1.
func withoutTrait(j launch.Job, trait string) launch.Job {
	j = clone(j)
	p := j.Program
	ones := map[tile.Type]tile.View{}
	for _, t := range tile.Types() {
		ones[t] = declare(p, tile.Tile{Kind: tile.Constant, Type: t, Height: 1, Width: 1, Bits: []uint64{one(t)}})
	}
	return edit(j, func(_ int, s tile.Stmt) []tile.Stmt {
		switch {
		case !slices.Contains(traitsOf(p, &s), trait):
			return []tile.Stmt{s}
		case s.Op == tile.Switch:
			return asBranches(s.Args[0], s.Body)
		case hasResult(p, &s):
			return []tile.Stmt{{Op: tile.Assign, Dst: s.Dst, Args: []tile.View{ones[p.TypeOf(s.Dst)]}}}
		case s.Op.Loops():
			return withoutJumps(s.Body)
		}
		return slices.Concat(s.Body, s.Else)
	})
}

func one(t tile.Type) uint64 {
	if t.IsFloat() {
		return t.Bits(tiledata.Nearest(t, 1))
	}
	return 1
}

// smallerRanges returns copies of a job with no offset, one row of work-items, smaller groups and one group.
func smallerRanges(j launch.Job) (candidates []launch.Job) {
	add := func(global, local, offset [3]int) {
		if global != j.Global || local != j.Local || offset != j.Program.Offset {
			smaller := clone(j)
			smaller.Global, smaller.Local, smaller.Program.Offset = global, local, offset
			candidates = append(candidates, smaller)
		}
	}
	groups := j.Global[0] / j.Local[0]
	add(j.Global, j.Local, [3]int{})
	for _, size := range []int{1, 2, 4, 8, 16, j.Local[0]} {
		if size <= j.Local[0] {
			add([3]int{groups * size, 1, 1}, [3]int{size, 1, 1}, j.Program.Offset)
		}
	}
	add(j.Local, j.Local, j.Program.Offset)
	return candidates
}
