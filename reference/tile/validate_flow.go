package tile

import (
	"errors"
	"fmt"
	"slices"
)

// This file validates switches, functions and calls, and the scopes of variables and labels.

func (p *Program) checkSwitch(s *Stmt) error {
	if !p.isInteger(s.Args[0]) {
		return errors.New("it chooses by an integer scalar")
	}
	type label struct {
		isDefault bool
		value     uint64
	}
	seen := map[label]bool{}
	for _, c := range s.Body {
		if c.Op != Case || len(c.Args) > 1 {
			return errors.New("it holds only cases, with one label or none")
		}
		l := label{isDefault: len(c.Args) == 0}
		for _, v := range c.Args {
			// A view is a rectangle of a tile. holds tells whether it is a value of the given form (C type).
			if p.checkView(v, false) != nil || p.Tiles[v.Tile].Kind != Constant || !p.holds(v, p.FormOf(s.Args[0])) {
				return errors.New("a label must be a constant of the type that it chooses by")
			}
			l.value = p.label(&c).Int
		}
		if seen[l] {
			return errors.New("two cases have one label")
		}
		seen[l] = true
	}
	return nil
}

// label returns the constant of a Case that is not the default.
func (p *Program) label(c *Stmt) Value {
	v := c.Args[0]
	t := &p.Tiles[v.Tile]
	return t.Type.Value(t.Bits[v.Row*t.Width+v.Column])
}

// signature returns a function's parameters, and then its result if it has one.
func (f *Function) signature() []View { return (&Stmt{Args: f.Parameters, Dst: f.Result}).Views() }

func (p *Program) checkSignature(f Function) error {
	for i, v := range f.signature() {
		if err := p.checkView(v, false); err != nil {
			return err
		}
		t, isParameter := &p.Tiles[v.Tile], i < len(f.Parameters)
		isValue := p.holds(v, p.FormOf(v)) && t.Type != Bool || t.Kind == Object && p.holds(v, t.Form)
		switch {
		case !p.isVariable(v) || !p.isWhole(v) || !isValue && (t.Kind != Pointer || !isParameter):
			return errors.New("it takes and returns whole rows of numbers and private aggregates, and takes pointers")
		case isParameter && (len(t.Bits) > 0 || slices.Contains(f.Parameters[:i], v)):
			return errors.New("a parameter has an initialiser, or comes twice")
		}
	}
	return require(f.Inlining <= NoInline, "unknown inlining")
}

func (p *Program) checkCall(s *Stmt) error {
	if s.Target < 0 || s.Target >= len(p.Functions) {
		return errors.New("the function is missing")
	}
	f := &p.Functions[s.Target]
	if len(s.Args) != len(f.Parameters) || (s.Dst == View{}) != (f.Result == View{}) {
		return fmt.Errorf("it takes %d arguments, and a destination just if it has a result", len(f.Parameters))
	}
	given := s.Views()
	for i, v := range f.signature() {
		formal, actual := &p.Tiles[v.Tile], &p.Tiles[given[i].Tile]
		fits := p.holds(given[i], p.FormOf(v))
		if formal.Kind == Pointer {
			widens := formal.Space == GenericSpace && actual.Space != ConstantSpace
			fits = actual.Kind == Pointer && actual.Form == formal.Form && (actual.Space == formal.Space || widens)
		}
		if !fits {
			return fmt.Errorf("%s does not suit %s", p.describeView(given[i]), p.describeView(v))
		}
	}
	return nil
}

// scope follows the statements of one function, in source order.
type scope struct {
	*Program
	function int         // its index; the kernel comes after them all
	owners   map[int]int // the function of each variable

	enclosing []*Stmt           // the loops and switches around the current statement
	pending   map[int][][]*Stmt // for each label not yet seen, the value of enclosing at each goto to it
	placed    map[int]bool      // the labels that have been seen so far
}

// checkScopes checks that no variable, jump or call leaves its scope.
func (p *Program) checkScopes() error {
	owners := map[int]int{}
	for i, f := range append(slices.Clip(p.Functions), Function{Body: p.Body}) {
		c := scope{Program: p, function: i, owners: owners, pending: map[int][][]*Stmt{}, placed: map[int]bool{}}
		if err := c.checkOwner(f.signature()); err != nil {
			return fmt.Errorf("function %d: %w", i, err)
		}
		if err := c.block(f.Body, nil); err != nil {
			return err
		}
		if len(c.pending) > 0 {
			return errors.New("goto: its label must come later in the same function")
		}
	}
	return nil
}

func (c *scope) checkOwner(views []View) error {
	for _, v := range views {
		t := &c.Tiles[v.Tile]
		if t.Kind == Constant || t.Kind == Object && t.Space == ConstantSpace {
			continue
		}
		isLocal := t.Kind == Local || t.Kind == Object && t.Space == LocalSpace
		onlyInKernel := t.Kind == Parameter || t.Kind == Passed || isLocal
		owner, owned := c.owners[v.Tile]
		if owned && owner != c.function || onlyInKernel && c.function < len(c.Functions) {
			return fmt.Errorf("%s belongs to another function", c.describeView(v))
		}
		c.owners[v.Tile] = c.function
	}
	return nil
}

func (c *scope) block(body []Stmt, parent *Stmt) error {
	for i := range body {
		s, outside := &body[i], c.enclosing
		if err := c.statement(s, parent); err != nil {
			return c.errorIn(s, err)
		}
		if s.Op.Loops() || s.Op == Switch {
			c.enclosing = append(slices.Clip(outside), s)
		}
		for _, inner := range [][]Stmt{s.Body, s.Else} {
			if err := c.block(inner, s); err != nil {
				return err
			}
		}
		c.enclosing = outside
	}
	return nil
}

func (c *scope) statement(s, parent *Stmt) error {
	if err := c.checkOwner(s.Views()); err != nil {
		return err
	}
	switch s.Op {
	case Case:
		return require(parent != nil && parent.Op == Switch, "it is outside a switch")
	case Break:
		return require(len(c.enclosing) > 0, "it is outside a loop or a switch")
	case Continue:
		isLoop := func(s *Stmt) bool { return s.Op.Loops() }
		return require(slices.ContainsFunc(c.enclosing, isLoop), "it is outside a loop")
	case Call:
		return require(s.Target < c.function, "a function may call only those before it")
	case Goto:
		c.pending[s.Target] = append(c.pending[s.Target], c.enclosing)
	case Label:
		return c.place(s.Target)
	}
	return require(!s.Op.has(ofKernel) || c.function == len(c.Functions), "only the kernel can reach a tensor")
}

// place records that a label has been reached, and checks the gotos that lead to it.
func (c *scope) place(label int) error {
	for _, enclosingGoto := range c.pending[label] {
		if len(c.enclosing) > 0 && !slices.Contains(enclosingGoto, c.enclosing[len(c.enclosing)-1]) {
			return errors.New("a goto leads into a loop or a switch")
		}
	}
	delete(c.pending, label)
	if c.placed[label] || label < 0 {
		return errors.New("its number is negative, or comes twice")
	}
	c.placed[label] = true
	return nil
}
