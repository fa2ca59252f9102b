package ckw

import (
	"iter"

	"clconform/reference/tile"
)

// This file finds out how a program uses its variables, which decides where a spelling keeps the program's meaning.

// usage is how one tile is used.
type usage struct {
	mentions  int  // as an operand, as a destination, or in the head of a function
	sets      int  // as a destination
	addressed bool // the source may take its address
}

func usageOf(p *tile.Program) []usage {
	uses := make([]usage, len(p.Tiles))
	for s := range p.Statements() {
		for _, v := range s.Views() {
			uses[v.Tile].mentions++
		}
		if s.Dst != (tile.View{}) {
			u := &uses[s.Dst.Tile]
			u.sets++
			u.addressed = u.addressed || s.Op == tile.Atomic
		}
	}
	for _, f := range p.Functions {
		for _, v := range f.Parameters {
			uses[v.Tile].mentions++
		}
		if f.Result != (tile.View{}) {
			uses[f.Result.Tile].mentions++
		}
	}
	return uses
}

// mentions counts the views that are of a tile.
func mentions(views []tile.View, i int) (count int) {
	for _, v := range views {
		if v.Tile == i {
			count++
		}
	}
	return count
}

// contains tells whether any of the statements has an operation.
func contains(statements iter.Seq[*tile.Stmt], op tile.Op) bool {
	for s := range statements {
		if s.Op == op {
			return true
		}
	}
	return false
}

// setsWholeRow tells whether a statement sets all of a variable that has one row.
func (e *emitter) setsWholeRow(s *tile.Stmt) bool {
	if s.Dst == (tile.View{}) {
		return false
	}
	t := &e.Tiles[s.Dst.Tile]
	return t.Kind == tile.Private && t.Height == 1 && t.Width == s.Dst.Width
}

// canDeclare tells whether the first of some statements can declare its destination, with them as the scope. A label
// among them would let a goto skip the declaration, and then read the value from an earlier iteration of a loop.
func (e *emitter) canDeclare(scope []tile.Stmt) bool {
	first := &scope[0]
	if !e.setsWholeRow(first) || mentions(first.Args, first.Dst.Tile) > 0 {
		return false
	}
	count := 0
	for s := range tile.Within(scope) {
		count += mentions(s.Views(), first.Dst.Tile)
	}
	return count == e.uses[first.Dst.Tile].mentions && !contains(tile.Within(scope), tile.Label)
}

// canRestrict tells whether the pointer to a tensor can be restrict. It cannot if work-items may communicate through
// the tensor, because each of them has a pointer of its own.
func (e *emitter) canRestrict(tensor int) bool {
	if passed := e.PassedAs(tensor); passed != nil {
		return passed.Space == tile.ConstantSpace
	}
	return !e.stored[tensor] || !contains(e.Statements(), tile.Barrier)
}
