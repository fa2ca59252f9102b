package ckw

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"clconform/reference/tile"
)

// Style says how a program is spelled. A kernel has the same name, arguments and results in every style. The zero Style
// is the plain one, which [Emit] writes.
type Style struct {
	Spellings []Spelling
	// Seed chooses where each spelling applies, which is at about two thirds of the places that allow it. The choice
	// depends on the operation and the types at a place, and not on its position or on the other spellings. So it stays
	// the same when statements or spellings are removed.
	Seed uint32
}

// Emit turns a program into OpenCL C in this style, or says why it is not valid. Only the plain style can write a
// program that has [Writer.Raw] code.
func (s Style) Emit(p *tile.Program) (*Kernel, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	if err := s.check(p); err != nil {
		return nil, err
	}
	e := openCL{newEmitter(p, s)}
	e.language = e
	return e.kernel(), nil
}

func (s Style) check(p *tile.Program) error {
	for _, spelling := range s.Spellings {
		if !spelling.known() {
			return fmt.Errorf("%v is unknown", spelling)
		}
	}
	if len(s.Spellings) > 0 && contains(p.Statements(), tile.Raw) {
		return errors.New("raw code may depend on the plain spelling of the code around it")
	}
	return nil
}

// speller makes the choices of a style.
type speller struct {
	Style
	site string // describes the statement or the declaration that is being written
}

func (s *speller) isPlain() bool { return len(s.Spellings) == 0 }

func (s *speller) has(spelling Spelling) bool { return slices.Contains(s.Spellings, spelling) }

// choose returns 0 if the current site is to be plain, and otherwise one of a spelling's variants, counted from 1. The
// details tell apart several choices at one site.
func (s *speller) choose(spelling Spelling, variants int, details ...uint64) int {
	if !s.has(spelling) {
		return 0
	}
	hash := sha256.Sum256(fmt.Appendln(nil, s.Seed, spelling, s.site, details))
	n := binary.LittleEndian.Uint32(hash[:])
	if n%3 == 0 {
		return 0
	}
	return 1 + int(n/3)%variants
}

// spells tells whether a spelling applies at the current site.
func (s *speller) spells(spelling Spelling, details ...uint64) bool {
	return s.choose(spelling, 1, details...) != 0
}

// either returns the plain text or one of a spelling's variants.
func (s *speller) either(spelling Spelling, plain string, variants ...string) string {
	if n := s.choose(spelling, len(variants)); n > 0 {
		return variants[n-1]
	}
	return plain
}

// enter makes a site the current one, until leave is called.
func (s *speller) enter(site string) (leave func()) {
	outer := s.site
	s.site = site
	return func() { s.site = outer }
}

// atStatement enters the site of a statement. It leaves out what shrinking changes: the numbers of tiles, whether an
// operand is a constant, and the arguments of a call.
func (e *emitter) atStatement(s *tile.Stmt) (leave func()) {
	if e.isPlain() {
		return func() {}
	}
	site := fmt.Sprintln(s.Op, s.Compare, s.Step, e.siteOfView(s.Dst))
	if len(s.Args) > 0 && s.Op != tile.Call {
		site += e.siteOfView(s.Args[len(s.Args)-1])
	}
	return e.enter(site)
}

// atTile enters the site of a tile's declaration.
func (e *emitter) atTile(i int) (leave func()) {
	if e.isPlain() {
		return func() {}
	}
	t := &e.Tiles[i]
	return e.enter(fmt.Sprintln(t.Name, t.Space, e.siteOfView(tile.View{Tile: i, Height: t.Height, Width: t.Width})))
}

func (e *emitter) siteOfView(v tile.View) string {
	if v == (tile.View{}) {
		return ""
	}
	form := e.FormOf(v)
	form.Aggregate = min(form.Aggregate, 1)
	return form.String()
}
