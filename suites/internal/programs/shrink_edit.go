package programs

import (
	"slices"

	"clconform/internal/launch"
	"clconform/reference/tile"
)

// The functions in this file return a changed copy of a job (a program with its range and its data), for the shrinker
// to try. They number its statements in source order, from 0. A tile is a variable or a constant of the program.

func statementCount(p *tile.Program) (n int) {
	for range p.Statements() {
		n++
	}
	return n
}

func hasDst(s *tile.Stmt) bool { return s.Dst != tile.View{} }

// writesOutput reports whether a statement changes what the host reads back.
func writesOutput(p *tile.Program, s *tile.Stmt) bool {
	changes := s.Op == tile.Write || s.Op == tile.Atomic || s.Op == tile.AsyncCopy
	return s.Op == tile.Store || changes && p.Tiles[s.Args[0].Tile].Space == tile.GlobalSpace
}

// kernelSize is the number of the kernel's own statements, which come before those of its helpers.
func kernelSize(p *tile.Program) int { return len(slices.Collect(tile.Within(p.Body))) }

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
	p.Functions = slices.Clone(p.Functions)
	p.Body = editBlock(p.Body)
	for i := range p.Functions {
		f := &p.Functions[i]
		f.Parameters, f.Body = slices.Clone(f.Parameters), editBlock(f.Body)
	}
	j.Program = &p
	j.Tensors = slices.Clone(j.Tensors)
	return j
}

// clone shares only what no edit changes: the tensors' data, the tiles' bits, the paths and the aggregates.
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

// renamed replaces every use of the tile old with the tile other.
func renamed(j launch.Job, old, other int) launch.Job {
	j = clone(j)
	for s := range j.Program.Statements() {
		for i := range s.Args {
			if s.Args[i].Tile == old {
				s.Args[i].Tile = other
			}
		}
		if hasDst(s) && s.Dst.Tile == old {
			s.Dst.Tile = other
		}
	}
	return j
}

// singleWorkItem launches only the work-item of a global id, and turns its ids into constants.
func singleWorkItem(j launch.Job, id [3]int) launch.Job {
	j = clone(j)
	for s := range j.Program.Statements() {
		switch s.Op {
		case tile.GlobalID:
			*s = assign(j.Program, s.Dst, j.Program.Offset[s.Dim]+id[s.Dim])
		case tile.LocalID:
			*s = assign(j.Program, s.Dst, id[s.Dim]%j.Local[s.Dim])
		case tile.GroupID:
			*s = assign(j.Program, s.Dst, id[s.Dim]/j.Local[s.Dim])
		}
	}
	j.Global, j.Local = [3]int{1, 1, 1}, [3]int{1, 1, 1}
	return j
}

// hasResult reports whether a statement sets rows that a tensor or a constant can hold.
func hasResult(p *tile.Program, s *tile.Stmt) bool {
	return hasDst(s) && s.Op != tile.For && p.TypeOf(s.Dst) != tile.Bool
}

// canProbe reports whether the result of a statement can be stored by the work-item's id.
func canProbe(p *tile.Program, index int, s *tile.Stmt) bool {
	return hasResult(p, s) && index < kernelSize(p) && p.Offset == [3]int{}
}

// probe makes a job that stores the result of one statement to a new last tensor, and has no other outputs.
func probe(j launch.Job, index int, result tile.View) launch.Job {
	j = clone(j)
	scratch := addScratchTensor(&j, tile.Store, result)
	store := tile.Stmt{Op: tile.Store, Tensor: scratch.tensor, Args: append(scratch.at, result)}
	return edit(j, func(i int, s tile.Stmt) []tile.Stmt {
		switch {
		case i == index+scratch.shift:
			return []tile.Stmt{s, store}
		case writesOutput(j.Program, &s):
			return nil
		}
		return []tile.Stmt{s}
	})
}

// asLoad replaces a statement by a load of the values that the job from probe has stored.
func asLoad(j launch.Job, index int, result tile.View, values []tile.Value) launch.Job {
	j = clone(j)
	scratch := addScratchTensor(&j, tile.Load, result)
	for i, v := range values {
		j.Program.TypeOf(result).Put(j.Tensors[scratch.tensor].Data, i, v)
	}
	load := tile.Stmt{Op: tile.Load, Tensor: scratch.tensor, Args: scratch.at, Dst: result}
	return replace(j, index+scratch.shift, load)
}

// asConstant turns the tile of a result into a constant, and drops the statements that set it. The constant has the
// values that the probe stored for the first work-item.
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
