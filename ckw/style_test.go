package ckw_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	. "clconform/ckw"
	"clconform/reference/tile"
)

// sourcesOf returns a program's source with some spellings, for enough seeds to show each variant.
func sourcesOf(t *testing.T, write func(*Writer), spellings ...Spelling) (sources []string) {
	t.Helper()
	g, w := NewWithT(t), New("k")
	write(w)
	p, err := w.Program()
	g.Expect(err).To(Succeed())
	for seed := range uint32(100) {
		k, err := Style{Spellings: spellings, Seed: seed}.Emit(p)
		g.Expect(err).To(Succeed())
		sources = append(sources, k.Source)
	}
	return sources
}

func integer(w *Writer, name string) Tile { return w.Tile(name, tile.Int32, 1, 1) }

func TestALiteralKeepsItsValueAndType(t *testing.T) {
	for _, c := range []struct {
		spelling Spelling
		t        tile.Type
		value    float64
		want     string
	}{
		{HexLiteral, tile.Int32, -1 << 31, "(-0x7fffffff - 1)"}, // 0x80000000 is unsigned
		{HexLiteral, tile.Int64, -255, "-0xffl"},
		{OctalLiteral, tile.Uint32, 8, "010u"},
		{CharacterLiteral, tile.Int16, -1, `(short)'\xff'`},
		{ConstantExpression, tile.Int32, -5, "(~4)"},
		{ConstantExpression, tile.Uint64, 1 << 63, "(1ul << 63)"},
		{LimitMacro, tile.Int8, -128, "(char)CHAR_MIN"},
		{IntegerAsFloat, tile.Float, -3, "(float)-3"},
	} {
		assign := func(w *Writer) { w.Assign(w.Tile("v", c.t, 1, 1), Scalar(w, c.t, c.value)) }
		NewWithT(t).Expect(sourcesOf(t, assign, c.spelling)).To(ContainElement(ContainSubstring("= " + c.want + ";")))
	}
}

// Each program is written twice: so that a spelling is safe, and with a hazard under which it would change the meaning.
func TestASpellingKeepsAwayFromItsHazard(t *testing.T) {
	for _, c := range []struct {
		spelling Spelling
		text     string
		write    func(w *Writer, hazard bool)
	}{
		{CharacterLiteral, "'", func(w *Writer, isAbove127 bool) {
			n := 127
			if isAbove127 {
				n++
			}
			w.Assign(integer(w, "v"), w.Int(n))
		}},
		{Restrict, "restrict", func(w *Writer, barrier bool) {
			w.Store(w.Buffer("data", tile.Int32), w.Int(1), tile.Sampler{}, At{})
			if barrier {
				w.Barrier()
			}
		}},
		{LateDeclaration, "int t0_v = 1;", func(w *Writer, skipped bool) {
			v, after := integer(w, "v"), w.Label()
			if skipped {
				after.Goto()
			}
			w.Assign(v, w.Int(1))
			if skipped {
				after.Here()
			}
			w.Apply(v, tile.Add, v, v)
		}},
		{NestedExpression, "((int)(", func(w *Writer, readAgain bool) {
			a, b := integer(w, "a"), integer(w, "b")
			w.GlobalID(a, 0)
			w.Assign(b, a)
			if readAgain {
				w.Assign(b, a)
			}
		}},
		{CompoundAssignment, "-=", func(w *Writer, subtractsItself bool) {
			a, b := integer(w, "a"), integer(w, "b")
			if subtractsItself {
				b = a
			}
			w.Apply(a, tile.Sub, w.Int(5), b)
		}},
		{IfAsSwitch, "switch", func(w *Writer, breaks bool) {
			body := w.Return
			if breaks {
				body = w.Break
			}
			w.While(w.Int(0), tile.Less, w.Int(1), func() { w.If(w.Int(0), tile.Less, w.Int(1), body) })
		}},
		{PointerArithmetic, "*(", func(w *Writer, union bool) {
			f := w.Aggregate(tile.Aggregate{Members: []tile.Form{tile.Vector(tile.Int32, 1).Array(2)}, Union: union})
			w.Write(w.Object("o", tile.PrivateSpace, f).Member(0).Index(w.Int(1)), w.Int(2))
		}},
	} {
		g, shows := NewWithT(t), ContainElement(ContainSubstring(c.text))
		g.Expect(sourcesOf(t, func(w *Writer) { c.write(w, false) }, c.spelling)).To(shows, "%v", c.spelling)
		g.Expect(sourcesOf(t, func(w *Writer) { c.write(w, true) }, c.spelling)).NotTo(shows, "%v", c.spelling)
	}
}

func TestAPlaceKeepsItsSpellingWhenOthersAreRemoved(t *testing.T) {
	last := func(w *Writer) {
		v := integer(w, "v")
		w.Apply(v, tile.Xor, v, w.Int(77))
	}
	small := sourcesOf(t, last, CompoundAssignment)
	large := sourcesOf(t, func(w *Writer) {
		u := integer(w, "u")
		w.Apply(u, tile.Add, u, w.Int(3))
		last(w)
	}, HexLiteral, CompoundAssignment)
	for seed := range small {
		NewWithT(t).Expect(strings.Contains(small[seed], "^=")).To(Equal(strings.Contains(large[seed], "^=")))
	}
}

func TestNoSpellingChangesText(t *testing.T) {
	write := func(w *Writer) {
		w.Comment("a [b] {c}")
		w.Print("a [b] {c}")
	}
	NewWithT(t).Expect(sourcesOf(t, write, Spellings()...)).
		To(HaveEach(And(ContainSubstring("/* a [b] {c} */"), ContainSubstring(`printf("a [b] {c}\n");`))))
}

func TestAStyleRefusesWhatItCannotSpell(t *testing.T) {
	g, w := NewWithT(t), New("k")
	w.Raw("return;", nil)
	p, err := w.Program()
	g.Expect(err).To(Succeed())
	g.Expect(Style{Spellings: []Spelling{Const}}.Emit(p)).Error().To(MatchError(ContainSubstring("raw code")))
	g.Expect(Style{Spellings: []Spelling{255}}.Emit(p)).Error().To(MatchError("Spelling(255) is unknown"))
}

func TestASpellingIsReadByItsName(t *testing.T) {
	g := NewWithT(t)
	for _, want := range Spellings() {
		var got Spelling
		g.Expect(want.String()).To(MatchRegexp(`^[a-z_]+$`))
		g.Expect(got.UnmarshalText([]byte(want.String()))).To(Succeed())
		g.Expect(got).To(Equal(want))
	}
}
