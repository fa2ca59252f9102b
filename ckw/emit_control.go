package ckw

import (
	"fmt"
	"slices"

	"clconform/reference/tile"
)

// This file emits branches, switches and loops, in all their spellings. No spelling adds a way into a loop, since
// OpenCL C need not support irreducible control flow.

// label is a target of the gotos that a spelling writes.
type label struct {
	name string
	used bool
}

// jumps says where break and continue lead. A nil label means that the keyword itself does.
type jumps struct{ breakTo, continueTo *label }

func (e *emitter) newLabel(name string) *label {
	e.labels++
	return &label{name: fmt.Sprint(name, e.labels)}
}

// goTo returns the statement that jumps to the label.
func (l *label) goTo() string {
	l.used = true
	return "goto " + l.name + ";"
}

// mark places a label, if a goto before it leads there.
func (e *emitter) mark(l *label) {
	if l != nil && l.used {
		e.line("%s:;", l.name)
	}
}

func (e *emitter) jump(keyword string, to *label) {
	if to == nil {
		e.line("%s;", keyword)
	} else {
		e.line("%s", to.goTo())
	}
}

// blockWith writes a block in which break and continue have other targets.
func (e *emitter) blockWith(inner jumps, body []tile.Stmt) {
	outer := e.jumps
	e.jumps = inner
	e.block(body)
	e.jumps = outer
}

// braced writes a block in braces, which end the scope of its declarations.
func (e *emitter) braced(inner jumps, body []tile.Stmt) {
	e.line("{")
	e.blockWith(inner, body)
	e.line("}")
}

// condition returns the test of a branch or a loop. Its value is 0 or 1, unless ImplicitTest applies.
func (e *emitter) condition(s *tile.Stmt) string {
	defer e.atStatement(s)()
	if e.isInteger(s.Args[1], 0) && e.spells(ImplicitTest) {
		switch s.Compare {
		case tile.NotEqual:
			return e.row(s.Args[0], 0)
		case tile.Equal:
			return "!" + e.row(s.Args[0], 0)
		}
	}
	return e.comparison(s)
}

func (e *emitter) comparison(s *tile.Stmt) string {
	return e.binary(e.row(s.Args[0], 0), s.Compare, e.row(s.Args[1], 0))
}

func (e *emitter) branch(s *tile.Stmt) {
	breaks := contains(tile.Within(s.Body), tile.Break) || contains(tile.Within(s.Else), tile.Break)
	switch {
	case len(s.Else) == 0 && len(s.Body) == 1 && isJump(&s.Body[0]) && e.spells(OmittedBraces):
		e.line("if (%s)", e.condition(s))
		e.indented(func() { e.statement(&s.Body[0]) })
	case !breaks && e.spells(IfAsSwitch):
		e.ifAsSwitch(s)
	case e.spells(IfAsGoto):
		e.ifAsGoto(s)
	case e.spells(NegatedIf):
		e.line("if (!(%s)) {", e.condition(s))
		e.block(s.Else)
		e.line("} else {")
		e.block(s.Body)
		e.line("}")
	default:
		e.ifChain(s)
	}
}

func isJump(s *tile.Stmt) bool {
	return slices.Contains([]tile.Op{tile.Break, tile.Continue, tile.Goto, tile.Return}, s.Op)
}

func (e *emitter) ifChain(s *tile.Stmt) {
	e.line("if (%s) {", e.condition(s))
	e.block(s.Body)
	for len(s.Else) == 1 && s.Else[0].Op == tile.If {
		s = &s.Else[0]
		e.line("} else if (%s) {", e.condition(s))
		e.block(s.Body)
	}
	if len(s.Else) > 0 {
		e.line("} else {")
		e.block(s.Else)
	}
	e.line("}")
}

func (e *emitter) ifAsSwitch(s *tile.Stmt) {
	e.line("switch ((int)(%s)) {", e.comparison(s))
	e.line("case 1:")
	e.braced(e.jumps, s.Body)
	if len(s.Else) > 0 {
		e.line("break;")
		e.line("default:")
		e.braced(e.jumps, s.Else)
	}
	e.line("}")
}

func (e *emitter) ifAsGoto(s *tile.Stmt) {
	skip, end := e.newLabel("skip"), e.newLabel("end")
	e.line("if (!(%s)) %s", e.condition(s), skip.goTo())
	e.braced(e.jumps, s.Body)
	if len(s.Else) == 0 {
		e.mark(skip)
		return
	}
	e.line("%s", end.goTo())
	e.mark(skip)
	e.braced(e.jumps, s.Else)
	e.mark(end)
}

func (e *emitter) switchStatement(s *tile.Stmt) {
	if e.spells(SwitchAsGoto) {
		e.switchAsGoto(s)
		return
	}
	e.line("switch (%s) {", e.row(s.Args[0], 0))
	for _, arm := range s.Body {
		label := "default:"
		if len(arm.Args) > 0 {
			label = "case " + e.row(arm.Args[0], 0) + ":"
		}
		if len(arm.Body) == 0 || e.has(LateDeclaration) { // only a statement can have a label
			label += ";"
		}
		e.line("%s", label)
		e.blockWith(jumps{continueTo: e.jumps.continueTo}, arm.Body)
	}
	e.line("}")
}

func (e *emitter) switchAsGoto(s *tile.Stmt) {
	end, arms := e.newLabel("end"), make([]*label, len(s.Body))
	otherwise := end
	for i, arm := range s.Body {
		arms[i] = e.newLabel("arm")
		if len(arm.Args) == 0 {
			otherwise = arms[i]
		} else {
			e.line("if (%s == %s) %s", e.row(s.Args[0], 0), e.row(arm.Args[0], 0), arms[i].goTo())
		}
	}
	e.line("%s", otherwise.goTo())
	for i, arm := range s.Body {
		e.mark(arms[i])
		e.braced(jumps{end, e.jumps.continueTo}, arm.Body)
	}
	e.mark(end)
}

// loop writes a For, a While or a Do.
func (e *emitter) loop(s *tile.Stmt) {
	switch {
	case e.spells(LoopAsGoto):
		e.loopAsGoto(s)
	case e.spells(EndlessLoop):
		e.endlessLoop(s)
	case s.Op == tile.Do:
		e.doLoop(s)
	case e.spells(GuardedDo):
		e.line("if (%s) {", e.condition(s))
		e.indented(func() { e.doLoop(s) })
		e.line("}")
	case (s.Op == tile.For) != e.spells(OtherLoop):
		e.forLoop(s, "")
	default:
		e.loopHead("while (" + e.condition(s) + ") {")
		e.iteration(s)
		e.line("}")
	}
}

// loopHead writes the first line of a loop.
func (e *emitter) loopHead(line string) {
	hint := e.either(UnrollHint, "", "opencl_unroll_hint", "opencl_unroll_hint(1)", "opencl_unroll_hint(2)")
	if hint != "" {
		e.verbatim("#if __OPENCL_C_VERSION__ >= 200")
		e.line("__attribute__((%s))", hint)
		e.verbatim("#endif")
	}
	e.line("%s", line)
}

// step returns the update of a For as an expression, and an empty string for another loop.
func (e *emitter) step(s *tile.Stmt) string {
	if s.Op != tile.For {
		return ""
	}
	target := e.place(s.Dst, 0)
	if text, ok := e.increment(target, s.Step, s.Args[2]); ok {
		return text
	}
	return target + " " + operators[s.Step] + "= " + e.row(s.Args[2], 0)
}

// iteration writes the body of a loop, and then the update if it is a For.
func (e *emitter) iteration(s *tile.Stmt) {
	if s.Op != tile.For {
		e.blockWith(jumps{}, s.Body)
		return
	}
	e.iterationWith(s, nil)
}

// iterationWith is like iteration, but continue always leads to the end of the body, and break may lead to a label.
func (e *emitter) iterationWith(s *tile.Stmt, breakTo *label) {
	next := e.newLabel("next")
	e.blockWith(jumps{breakTo, next}, s.Body)
	e.indented(func() {
		e.mark(next)
		if s.Op == tile.For {
			e.line("%s;", e.step(s))
		}
	})
}

func (e *emitter) forLoop(s *tile.Stmt, clause string) {
	e.loopHead("for (" + clause + "; " + e.condition(s) + "; " + e.step(s) + ") {")
	e.blockWith(jumps{}, s.Body)
	e.line("}")
}

func (e *emitter) doLoop(s *tile.Stmt) {
	e.loopHead("do {")
	e.iteration(s)
	e.line("} while (%s);", e.condition(s))
}

func (e *emitter) endlessLoop(s *tile.Stmt) {
	test := func() { e.line("if (!(%s)) break;", e.condition(s)) }
	e.loopHead(e.either(EndlessLoop, "", "for (;;) {", "while (1) {", "while (true) {"))
	if s.Op == tile.Do {
		e.iterationWith(s, nil)
		e.indented(test)
	} else {
		e.indented(test)
		e.iteration(s)
	}
	e.line("}")
}

func (e *emitter) loopAsGoto(s *tile.Stmt) {
	top, end := e.newLabel("top"), e.newLabel("end")
	again := top.goTo()
	e.mark(top)
	if s.Op == tile.Do {
		again = "if (" + e.condition(s) + ") " + again
	} else {
		e.line("if (!(%s)) %s", e.condition(s), end.goTo())
	}
	e.line("{")
	e.iterationWith(s, end)
	e.line("}")
	e.line("%s", again)
	e.mark(end)
}
