package ckw

import (
	"slices"

	"clconform/reference/tile"
)

// This file has the Writer's control flow and helper functions. A [Tile] is a variable or a constant of the kernel.

// Branch is an if statement that can still take an else.
type Branch struct {
	writer *Writer
	// blockID and index locate the first if of the chain. depth counts the else-ifs between that and this branch.
	blockID, index, depth int
}

// If writes a block that runs when the comparison of two scalars holds.
func (w *Writer) If(a Tile, compare tile.Op, b Tile, body func()) Branch {
	w.add(tile.Stmt{Op: tile.If, Compare: compare, Body: w.nested(body)}, Tile{}, a, b)
	return Branch{w, w.blockID, len(w.block) - 1, 0}
}

// ElseIf continues the branch with another condition.
func (b Branch) ElseIf(x Tile, compare tile.Op, y Tile, body func()) Branch {
	b.Else(func() { b.writer.If(x, compare, y, body) })
	b.depth++
	return b
}

// Else ends the branch with a block that runs when no condition held.
func (b Branch) Else(body func()) {
	w := b.writer
	if w == nil || w.err != nil {
		return
	}
	if b.blockID != w.blockID || b.index != len(w.block)-1 {
		w.fail("else: it must directly follow its if")
		return
	}
	s := &w.block[b.index]
	for range b.depth {
		s.Else = slices.Clone(s.Else) // a program returned earlier keeps its own
		s = &s.Else[0]
	}
	if s.Else != nil {
		w.fail("else: %s already has one", w.program.Describe(s))
	}
	s.Else = w.nested(body)
}

// Loop is the head of a for statement, made of scalars:
// for (; Counter Compare Limit; Update Step= By).
type Loop struct {
	Counter Tile
	Compare tile.Op
	Limit   Tile
	Update  Tile    // Counter if left out
	Step    tile.Op // tile.Add or tile.Sub
	By      Tile
}

// For writes a loop. The counter must have been set before it.
func (w *Writer) For(l Loop, body func()) {
	if l.Update == (Tile{}) {
		l.Update = l.Counter
	}
	loop := tile.Stmt{Op: tile.For, Compare: l.Compare, Step: l.Step, Body: w.nested(body)}
	w.add(loop, l.Update, l.Counter, l.Limit, l.By)
}

// Return ends the function, which in the kernel ends the work-item.
func (w *Writer) Return() { w.add(tile.Stmt{Op: tile.Return}, Tile{}) }

// While writes a loop that runs while the comparison of two scalars holds.
func (w *Writer) While(a Tile, compare tile.Op, b Tile, body func()) {
	w.add(tile.Stmt{Op: tile.While, Compare: compare, Body: w.nested(body)}, Tile{}, a, b)
}

// Do is While with the comparison after each iteration.
func (w *Writer) Do(body func(), a Tile, compare tile.Op, b Tile) {
	w.add(tile.Stmt{Op: tile.Do, Compare: compare, Body: w.nested(body)}, Tile{}, a, b)
}

// Case is one case of a switch. It falls through to the next, unless its body breaks.
type Case struct {
	Label Tile // a constant, or left out for the default
	Body  func()
}

// Switch writes a switch on an integer scalar.
func (w *Writer) Switch(selector Tile, cases ...Case) {
	arms := w.nested(func() {
		for _, c := range cases {
			w.add(tile.Stmt{Op: tile.Case, Body: w.nested(c.Body)}, Tile{}, listOf(c.Label)...)
		}
	})
	w.add(tile.Stmt{Op: tile.Switch, Body: arms}, Tile{}, selector)
}

// listOf returns a list with the tile, or no list for the zero Tile.
func listOf(t Tile) []Tile {
	if t == (Tile{}) {
		return nil
	}
	return []Tile{t}
}

// Break leaves the innermost loop or switch.
func (w *Writer) Break() { w.add(tile.Stmt{Op: tile.Break}, Tile{}) }

// Continue ends the iteration of the innermost loop.
func (w *Writer) Continue() { w.add(tile.Stmt{Op: tile.Continue}, Tile{}) }

// Label is the target of gotos.
type Label struct {
	writer *Writer
	number int // identifies the label within its Writer, from 1
}

// Label declares a label, for [Label.Here] to place after the gotos that lead to it.
func (w *Writer) Label() Label {
	w.labels++
	return Label{w, w.labels}
}

// Goto writes a jump to the label. It may lead out of any block and into an if, but into no loop or switch.
func (l Label) Goto() { l.write(tile.Goto) }

// Here places the label.
func (l Label) Here() { l.write(tile.Label) }

func (l Label) write(op tile.Op) {
	if l.writer != nil {
		l.writer.add(tile.Stmt{Op: op, Target: l.number}, Tile{})
	}
}

// Signature is the head of a helper function. Its tiles are declared for that function alone.
type Signature struct {
	Inlining   tile.Inlining
	Parameters []Operand // rows, private aggregates and pointers
	Result     Operand   // the row or private aggregate whose value it returns, or nil
}

// Function is a helper function.
type Function struct {
	writer *Writer
	index  int // in the program's Functions
}

// Function writes a helper function, wherever in the kernel it is called from. The body can name constants, its
// signature and variables of its own.
func (w *Writer) Function(s Signature, body func()) Function {
	head := w.statement(tile.Stmt{Op: tile.Call}, w.operandTile(s.Result), w.operandTiles(s.Parameters)...)
	f := tile.Function{Inlining: s.Inlining, Parameters: head.Args, Result: head.Dst, Body: w.nested(body)}
	w.program.Functions = append(w.program.Functions, f)
	return Function{w, len(w.program.Functions) - 1}
}

// Call writes dst = f(arguments...). dst is nil for a function without a result.
func (w *Writer) Call(dst Operand, f Function, arguments ...Operand) {
	if f.writer != w {
		w.fail("call: the function was not written by this writer")
	}
	w.add(tile.Stmt{Op: tile.Call, Target: f.index}, w.operandTile(dst), w.operandTiles(arguments)...)
}
