package programs

import (
	"slices"

	"clconform/internal/launch"
	"clconform/reference/tile"
)

// The functions in this file return a changed copy of a job. They number its statements in source order, from 0.

func statementCount(p *tile.Program) (n int) {
	for range p.Statements() {
		n++
	}
	return n
}

func hasDst(s *tile.Stmt) bool { return s.Dst != tile.View{} }

func isStore(s tile.Stmt) bool { return s.Op == tile.Store }

// edit replaces each statement by what change makes of it. The statement's blocks have been edited by then.
func edit(j launch.Job, change func(index int, s tile.Stmt) []tile.Stmt) launch.Job {
	next := 0
	var editBlock func([]tile.Stmt) []tile.Stmt
	editBlock = func(block []tile.Stmt) (edited []tile.Stmt) {
		for _, s := range block {
			index := next
			next++
			s.Args = slices.Clone(s.Args)
			s.Body = editBlock(s.Body)
			s.Else = editBlock(s.Else)
			edited = append(edited, change(index, s)...)
		}
		return edited
	}
	p := *j.Program
	p.Tiles = slices.Clone(p.Tiles)
	p.Tensors = slices.Clone(p.Tensors)
	p.Body = editBlock(p.Body)
	j.Program = &p
	j.Tensors = slices.Clone(j.Tensors)
	return j
}

// clone shares only the tensors' data and the constants' bits.
func clone(j launch.Job) launch.Job {
	return edit(j, func(_ int, s tile.Stmt) []tile.Stmt { return []tile.Stmt{s} })
}

func without(j launch.Job, unwanted func(index int, s tile.Stmt) bool) launch.Job {
	return edit(j, func(i int, s tile.Stmt) []tile.Stmt {
		if unwanted(i, s) {
			return nil
		}
		return []tile.Stmt{s}
	})
}

func replace(j launch.Job, index int, by ...tile.Stmt) launch.Job {
	return edit(j, func(i int, s tile.Stmt) []tile.Stmt {
		if i == index {
			return by
		}
		return []tile.Stmt{s}
	})
}

// readInstead makes every reader of one tile read another.
func readInstead(j launch.Job, old, other int) launch.Job {
	j = clone(j)
	for s := range j.Program.Statements() {
		for i := range s.Args {
			if s.Args[i].Tile == old {
				s.Args[i].Tile = other
			}
		}
	}
	return j
}

// alone launches only the work-item of a global id, and turns its ids into constants.
func alone(j launch.Job, id [3]int) launch.Job {
	j = clone(j)
	for s := range j.Program.Statements() {
		switch s.Op {
		case tile.GlobalID:
			*s = assign(j.Program, s.Dst, id[s.Dim])
		case tile.LocalID:
			*s = assign(j.Program, s.Dst, id[s.Dim]%j.Local[s.Dim])
		case tile.GroupID:
			*s = assign(j.Program, s.Dst, id[s.Dim]/j.Local[s.Dim])
		}
	}
	j.Global, j.Local = [3]int{1, 1, 1}, [3]int{1, 1, 1}
	return j
}

// canProbe tells whether a statement has a result that a tensor can hold.
func canProbe(p *tile.Program, s *tile.Stmt) bool {
	return hasDst(s) && s.Op != tile.For && p.TypeOf(s.Dst) != tile.Bool
}

// probe stores the result of a statement to a new last tensor, and drops the other stores.
func probe(j launch.Job, index int, result tile.View) launch.Job {
	j = clone(j)
	spill := addSpill(&j, tile.Store, result)
	store := tile.Stmt{Op: tile.Store, Tensor: spill.tensor, Args: append(spill.at, result)}
	return edit(j, func(i int, s tile.Stmt) []tile.Stmt {
		switch {
		case i == index+spill.shift:
			return []tile.Stmt{s, store}
		case isStore(s):
			return nil
		}
		return []tile.Stmt{s}
	})
}

// asLoad replaces a statement by a load of the values that its probe has given.
func asLoad(j launch.Job, index int, result tile.View, values []tile.Value) launch.Job {
	j = clone(j)
	spill := addSpill(&j, tile.Load, result)
	for i, v := range values {
		j.Program.TypeOf(result).Put(j.Tensors[spill.tensor].Data, i, v)
	}
	load := tile.Stmt{Op: tile.Load, Tensor: spill.tensor, Args: spill.at, Dst: result}
	return replace(j, index+spill.shift, load)
}

// asConstant turns the tile of a result into a constant, and drops the statements that set it. It holds what the first
// work-item has given the probe.
func asConstant(j launch.Job, result tile.View, values []tile.Value) launch.Job {
	j = without(j, func(_ int, s tile.Stmt) bool { return hasDst(&s) && s.Dst.Tile == result.Tile })
	t := &j.Program.Tiles[result.Tile]
	t.Kind = tile.Constant
	t.Bits = make([]uint64, t.Height*t.Width)
	for i, v := range values[:result.Height*result.Width] {
		row, column := result.Row+i/result.Width, result.Column+i%result.Width
		t.Bits[row*t.Width+column] = t.Type.Bits(v)
	}
	return j
}
