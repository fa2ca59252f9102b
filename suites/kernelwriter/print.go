package kernelwriter

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"clconform/ckw"
	"clconform/harness"
	"clconform/internal/fuzz"
	"clconform/internal/launch"
	"clconform/reference/tile"
)

// style is one feature of printf, with a format for each kind of number that has it.
type style struct{ name, signed, unsigned, float string }

func (s style) String() string { return s.name }

var styles = []style{
	{"plain", "%d %i", "%u", "%f"},
	{"field", "[%6d] [%-6d]", "[%6u] [%-6u]", "[%12.2f] [%-12.2f]"},
	{"zero_pad", "%07d", "%07u", "%012.3f"},
	{"sign", "%+d [% d]", "", "%+.1f [% .1f]"},
	{"precision", "%.5d [%8.3d]", "%.5u [%.0u]", "%.0f %.4f"},
	{"base", "", "%x %X %o", ""},
	{"alternative", "", "%#x %#o", "%#.0f"},
	{"exponent", "", "", "%e %.2E"},
	{"general", "", "", "%g %.3G"},
	{"special", "", "", "%f %F %e %g"},
	{"text", `100%% "%d" \ ??/ %%d`, `100%% "%u" \ ??/ %%d`, `100%% "%.1f" \ ??/ %%d`},
	{"tile", "Print", "Print", "Print"},
}

type printout struct {
	style style
	typ   tile.Type
	width int
}

func (p printout) format() string {
	switch {
	case p.typ.IsFloat():
		return p.style.float
	case p.typ.IsSigned():
		return p.style.signed
	}
	return p.style.unsigned
}

// values avoids floats that lie halfway between two outputs, as rounding there is open.
func (p printout) values(r *rand.Rand, n int) []tile.Value {
	fixed := fuzz.Edges(p.typ)
	if p.typ.IsFloat() {
		numbers := []float64{0, math.Copysign(0, -1), 1, -3, 1024, 0x1.004p-14, 9.9921875 - 0x1p-6}
		if p.style.name == "special" {
			numbers = []float64{math.Inf(1), math.Inf(-1), math.NaN()}
		}
		fixed = nil
		for _, x := range numbers {
			fixed = append(fixed, fuzz.Nearest(p.typ, x))
		}
	}
	values := make([]tile.Value, n)
	for i := range values {
		switch {
		case i/16 < len(fixed) && i%16 == 0: // the first column, which scalars print
			values[i] = fixed[i/16]
		case r.IntN(3) == 0 || p.style.name == "special":
			values[i] = fixed[r.IntN(len(fixed))]
		case p.typ.IsFloat(): // an odd last bit makes the decimal expansion long
			values[i] = p.typ.Value(p.typ.Bits(fuzz.Nearest(p.typ, (r.Float64()+0.1)*float64(3-6*r.IntN(2)))) | 1)
		default:
			values[i] = fuzz.Wild(r, p.typ)
		}
	}
	return values
}

func (p printout) write(w *ckw.Writer, item, v ckw.Tile) {
	if v = v.View(0, 0, 2, p.width); p.style.name == "tile" {
		w.Print("100% of a tile", v)
		return
	}
	directives := harness.Must(tile.ParseFormat(p.format()))
	w.Printf("%d: "+p.format()+"\n", append([]ckw.Tile{item}, slices.Repeat([]ckw.Tile{v.Row(0)}, len(directives)-1)...)...)
}

// otherSpellings matches the spellings of infinity and NaN that an implementation may choose.
var otherSpellings = regexp.MustCompile(`(inf)inity|(INF)INITY|-?(nan|NAN)(?:\(\w*\))?`)

func checkPrinted(t *harness.T, output string, want []string) {
	lines := map[string]int{}
	for line := range strings.Lines(otherSpellings.ReplaceAllString(output, "$1$2$3")) {
		lines[line]++
	}
	for line := range strings.Lines(strings.Join(want, "")) {
		if lines[line]--; lines[line] >= 0 {
			t.Right(1)
		} else if got := (harness.Printed{Output: output, Want: []string{strings.TrimSuffix(line, "\n")}}); !got.Holds() {
			t.Check(harness.Check{Cause: "wrong printed text", Got: got})
		}
	}
	for line, excess := range lines {
		if excess != 0 && !t.Failed() {
			t.Check(harness.Check{Cause: "a line is printed too often or too seldom", Got: harness.Finding{
				Seen: fmt.Sprintf("%q, off by %+d times", line, excess), Acceptable: "once for each call",
			}})
		}
	}
}

var printing = harness.Test[printout]{
	Name: "kernelwriter/print",
	Rule: harness.OpenCLC("printf"),
	Params: quickOnly(harness.Cross(
		harness.Over("", func(p *printout) *style { return &p.style }, styles...),
		harness.Over("type", func(p *printout) *tile.Type { return &p.typ }, tile.Types()[1:]...),
		harness.Over("width", func(p *printout) *int { return &p.width }, tile.Widths()...),
	).Where(func(p printout) bool { return p.format() != "" }),
		func(p printout) bool { return p.typ == tile.Uint8 || p.typ == tile.Int64 || p.typ == tile.Float }),
	Needs:    func(p printout) []harness.Need { return launch.Needs(p.typ) },
	Patience: patience,
	Program:  func(p printout) string { return "kernelwriter print " + p.typ.String() },
	Run: func(t *harness.T, p printout) {
		f := family[printout]{
			tensors: []tile.Argument{{Name: "in", Type: p.typ}},
			write: func(w *ckw.Writer, tensors []ckw.Tensor, c choice[printout]) {
				item := id(w, w.GlobalID, 0)
				v := load(w, tensors[0], p.typ, 2, 16, ckw.At{Y: item})
				c.each(func(p printout) { p.write(w, item, v) })
			},
		}
		for _, s := range styles {
			for _, width := range tile.Widths() {
				if m := (printout{s, p.typ, width}); m.format() != "" {
					f.members = append(f.members, m)
				}
			}
		}
		items := 2 * max(1, 14/p.width)
		job := f.alone(p, line(items, 2, tensorOf(p.typ, p.values(t.Rand(), 16*(items+1)), 16, items+1)))
		run := f.runner(t)
		checkPrinted(t, t.Stdout(func() { run(p, job) }), launch.Expect(t, job).Printed)
	},
}
