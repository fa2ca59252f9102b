package ckw

import (
	"slices"

	"clconform/reference/tile"
)

// This file has the spellings that join, split or wrap the statements of a block.

// leading writes the first of some statements, perhaps with the second, and returns how many it has written. They are
// the rest of a block.
func (e *emitter) leading(rest []tile.Stmt) int {
	s := &rest[0]
	defer e.atStatement(s)()
	if e.isPlain() || !isAssignment(s) {
		e.wrapped(s)
		return 1
	}
	next := &tile.Stmt{Op: tile.Comment}
	if len(rest) > 1 {
		next = &rest[1]
	}
	switch {
	case next.Op == tile.For && next.Dst == s.Dst && e.spells(ForClause):
		clause := e.declaration(rest[:2])
		if clause == "" {
			clause = e.assignment(s)
		}
		defer e.atStatement(next)()
		e.forLoop(next, clause)
		return 2
	case e.nest(s, next):
		return 1
	}
	switch declaration := e.declaration(rest); {
	case declaration != "":
		e.line("%s;", declaration)
	case isAssignment(next) && e.spells(CommaOperator):
		e.line("%s, %s;", e.assignment(s), e.assignment(next))
		return 2
	default:
		e.wrapped(s)
	}
	return 1
}

// wrapped writes a statement, perhaps in a block of its own.
func (e *emitter) wrapped(s *tile.Stmt) {
	// Op.Steers is true for control flow, whose break or continue a do would capture.
	if s.Op.Steers() && s.Op != tile.Barrier && s.Op != tile.Call || !e.spells(ExtraBlock) {
		e.statement(s)
		return
	}
	opening, closing := "{", "}"
	if e.choose(ExtraBlock, 2) == 2 {
		opening, closing = "do {", "} while (0);"
	}
	e.line("%s", opening)
	e.indented(func() { e.statement(s) })
	e.line("%s", closing)
}

// isAssignment tells whether a statement assigns one expression that has no side effect and reads no memory.
func isAssignment(s *tile.Stmt) bool {
	isID := slices.Contains([]tile.Op{tile.GlobalID, tile.LocalID, tile.GroupID, tile.GlobalOffset}, s.Op)
	return isID || s.Op.Elementwise() && s.Dst.Height == 1
}

// value returns the right side of a statement for which isAssignment is true.
func (e *emitter) value(s *tile.Stmt) string {
	if s.Op.Elementwise() {
		return e.expression(s, 0)
	}
	return e.language.workItem(s)
}

// assignment returns such a statement as an expression.
func (e *emitter) assignment(s *tile.Stmt) string {
	defer e.atStatement(s)()
	return e.place(s.Dst, 0) + " = " + e.value(s)
}

// declaration returns the first of some statements as the declaration of its destination, or an empty string.
func (e *emitter) declaration(scope []tile.Stmt) string {
	if !e.spells(LateDeclaration) || !e.canDeclare(scope) {
		return ""
	}
	i := scope[0].Dst.Tile
	value := e.value(&scope[0])
	e.declared[i] = true
	defer e.atTile(i)()
	return e.rowVariables(i, e.private(false), e.optional(Const, "const", e.uses[i].sets == 1)) + " = " + value
}

// nestedValue is the expression that stands for a variable.
type nestedValue struct {
	text  string
	depth int
}

// nest puts a statement's value in the place of its variable, if only the next statement reads that, and before it
// changes any variable.
func (e *emitter) nest(s, next *tile.Stmt) bool {
	const deepest = 4 // C99 5.2.4.1 promises only 63 levels of parentheses
	i, t := s.Dst.Tile, e.TypeOf(s.Dst)
	readsFirst := isAssignment(next) ||
		slices.Contains([]tile.Op{tile.If, tile.Switch, tile.Call, tile.Store, tile.StoreLocal, tile.Write}, next.Op)
	isTemporary := e.setsWholeRow(s) && t != tile.Bool && e.uses[i].mentions == 2 && mentions(next.Args, i) == 1
	depth := 1
	for _, a := range s.Args {
		depth = max(depth, 1+e.nested[a.Tile].depth)
	}
	if !readsFirst || !isTemporary || depth > deepest || !e.spells(NestedExpression) {
		return false
	}
	text := "(" + e.value(s) + ")"
	if s.Dst.Width == 1 { // the cast does what the assignment did
		text = "((" + e.spelledType(t, 1) + ")" + text + ")"
	}
	e.nested[i] = nestedValue{text, depth}
	return true
}

// elementwise writes row r of an element-wise operation.
func (e *emitter) elementwise(s *tile.Stmt, r int) {
	target := e.place(s.Dst, r)
	switch {
	case s.Op == tile.Select && s.Args[0].Width == 1 && e.spells(SelectAsIf):
		e.line("if (%s)", e.row(s.Args[0], r))
		e.indented(func() { e.line("%s = %s;", target, e.operand(s, 1, r)) })
		e.line("else")
		e.indented(func() { e.line("%s = %s;", target, e.operand(s, 2, r)) })
	case !e.update(s, r):
		e.line("%s = %s;", target, e.expression(s, r))
	}
}

// update writes row r of an operation with an operator such as += or ++, or returns false.
func (e *emitter) update(s *tile.Stmt, r int) bool {
	if e.isPlain() || len(s.Args) != 2 || operators[s.Op] == "" || s.Op.Tests() || e.TypeOf(s.Dst) == tile.Bool {
		return false
	}
	// A nested operand may read the destination.
	_, isNested := e.nested[s.Args[1].Tile]
	target, isInPlace := e.place(s.Dst, r), s.Args[0] == s.Dst
	if !isInPlace && (isNested || s.Args[1].Tile == s.Dst.Tile) {
		return false
	}
	text, ok := e.increment(target, s.Op, s.Args[1])
	if !ok && !e.spells(CompoundAssignment) {
		return false
	}
	if !ok {
		text = target + " " + operators[s.Op] + "= " + e.operand(s, 1, r)
	}
	if !isInPlace {
		e.line("%s = %s;", target, e.operand(s, 0, r))
	}
	e.line("%s;", text)
	return true
}
