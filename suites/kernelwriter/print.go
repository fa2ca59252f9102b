package kernelwriter

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"clconform/ckw"
	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/launch"
	"clconform/reference/tile"
	"clconform/suites/internal/tiledata"
)

// This file tests printf. The interpreter in package tile computes the expected text.

// style is one feature of printf, with a format for each kind of number that has it.
type style struct{ name, signed, unsigned, float string }

func (s style) String() string { return s.name }

var plainStyle = style{"plain", "%d %i", "%u", "%f"}

var styles = []style{
	plainStyle,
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
	// "Print" is no format: this style uses ckw.Writer.Print, which prints a small matrix.
	{"tile", "Print", "Print", "Print"},
}

// printout is one case.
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

// values avoids floats that lie halfway between two printed values, because their rounding is unspecified.
func (p printout) values(r *rand.Rand, n int) []tile.Value {
	fixed := tiledata.Edges(p.typ)
	if p.typ.IsFloat() {
		numbers := []float64{0, math.Copysign(0, -1), 1, -3, 1024, 0x1.004p-14, 9.9921875 - 0x1p-6}
		if p.style.name == "special" {
			numbers = []float64{math.Inf(1), math.Inf(-1), math.NaN()}
		}
		fixed = nil
		for _, x := range numbers {
			fixed = append(fixed, tiledata.Nearest(p.typ, x))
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
			values[i] = p.typ.Value(p.typ.Bits(tiledata.Nearest(p.typ, (r.Float64()+0.1)*float64(3-6*r.IntN(2)))) | 1)
		default:
			values[i] = tiledata.AnyValue(r, p.typ)
		}
	}
	return values
}

// write writes the printf call for the values v. label is the number at the start of the line.
func (p printout) write(w *ckw.Writer, label, v ckw.Tile) {
	v = v.View(0, 0, 2, p.width)
	if p.style.name == "tile" {
		w.Print("100% of a tile", v)
		return
	}
	directives := harness.Must(tile.ParseFormat(p.format()))
	operands := slices.Repeat([]ckw.Tile{v.Row(0)}, len(directives)-1)
	w.Printf("%d: "+p.format()+"\n", append([]ckw.Tile{label}, operands...)...)
}

// otherSpellings matches the spellings of infinity and NaN that an implementation may choose.
var otherSpellings = regexp.MustCompile(`(inf)inity|(INF)INITY|-?(nan|NAN)(?:\(\w*\))?`)

// checkText compares what one work-item printed with the exact text.
func checkText(t *harness.T, output, want string) {
	normalised := otherSpellings.ReplaceAllString(output, "$1$2$3")
	if normalised == want {
		t.Right(1)
		return
	}
	var got harness.Evidence = harness.Finding{Seen: strconv.Quote(output), Acceptable: strconv.Quote(want)}
	for line := range strings.Lines(want) { // a reproducer can look for a line that is missing
		missing := harness.Printed{Output: normalised, Want: []string{strings.TrimSuffix(line, "\n")}}
		if !missing.Holds() {
			got = missing
			break
		}
	}
	t.Check(harness.Check{Cause: "wrong printed text", Got: got})
}

// checkIntermixed checks that what several work-items printed at once is an interleaving of their texts.
func checkIntermixed(t *harness.T, output string, texts []string) {
	if intermixes(output, texts) {
		t.Right(1)
		return
	}
	t.Check(harness.Check{
		Cause: "the text of several work-items is lost, repeated or changed",
		Rule:  harness.OpenCLC("printf Output Synchronization"),
		Got:   harness.Finding{Seen: strconv.Quote(output), Acceptable: fmt.Sprintf("any intermixing of %q", texts)},
	})
}

// printGroup is the size of a work-group when several work-items print.
const printGroup = 2

// fitting returns how many work-items, in whole groups, can print their texts into a buffer of that size. A driver may
// store either the text or the call's arguments there, so both are counted.
func (p printout) fitting(texts []string, buffer int) int {
	const mostOperands, elementSize, overhead = 4, 8, 64
	items := 0
	for _, text := range texts {
		buffer -= len(text) + mostOperands*p.width*elementSize + overhead
		if buffer >= 0 {
			items++
		}
	}
	return items - items%printGroup
}

// family returns every printout of p's type. They share one kernel. Work-item i prints row rows[i] of the tensor "in".
func (p printout) family() family[printout] {
	f := family[printout]{
		name:    "print " + p.typ.String(),
		tensors: []tile.Argument{{Name: "in", Type: p.typ}, {Name: "rows", Type: tile.Int32}},
		write: func(w *ckw.Writer, tensors []ckw.Tensor, c choice[printout]) {
			row := load(w, tensors[1], tile.Int32, 1, 1, ckw.At{X: id(w, w.GlobalID, 0)})
			v := load(w, tensors[0], p.typ, 2, 16, ckw.At{Y: row})
			c.each(func(p printout) { p.write(w, row, v) })
		},
	}
	for _, s := range styles {
		for _, width := range tile.Widths() {
			if m := (printout{s, p.typ, width}); m.format() != "" {
				f.members = append(f.members, m)
			}
		}
	}
	return f
}

// The quick profile has every style and width of three types. Of each other type it has a scalar and a vector.
var (
	quickPrintedTypes = []tile.Type{tile.Uint8, tile.Int64, tile.Float}
	quickPrintouts    = bundle[printout]{
		{plainStyle, tile.Int8, 1}, {plainStyle, tile.Int8, 4},
		{plainStyle, tile.Int16, 1}, {plainStyle, tile.Int16, 3},
		{plainStyle, tile.Uint16, 1}, {plainStyle, tile.Uint16, 16},
		{plainStyle, tile.Int32, 1}, {plainStyle, tile.Int32, 2},
		{plainStyle, tile.Uint32, 1}, {plainStyle, tile.Uint32, 8},
		{plainStyle, tile.Uint64, 1}, {plainStyle, tile.Uint64, 4},
		{plainStyle, tile.Half, 1}, {plainStyle, tile.Half, 4},
		{plainStyle, tile.Double, 1}, {plainStyle, tile.Double, 2},
	}
)

func (p printout) quick() bool {
	return slices.Contains(quickPrintedTypes, p.typ) || quickPrintouts.has(p)
}

func (p printout) program() string {
	if quickPrintouts.has(p) {
		return "kernelwriter print bundle"
	}
	return "kernelwriter print " + p.typ.String()
}

// runner returns a function that runs a job in the build that p shares.
func (p printout) runner(t *harness.T) func(launch.Job) [][]byte {
	if quickPrintouts.has(p) {
		kernelOf := func(p printout) *tile.Program { return p.family().ownKernel(p) }
		return quickPrintouts.runner(t, p, t.Settings().Build, kernelOf)
	}
	run := p.family().runner(t)
	return func(j launch.Job) [][]byte { return run(p, j) }
}

// run prints each row in a launch of its own, so that the exact text is known and fits the smallest printf buffer of 1
// KB. It then prints as many rows as fit in one launch.
func (p printout) run(t *harness.T) {
	rows := make([]tile.Value, printGroup*max(1, maxPrintingItems/printGroup/p.width))
	for i := range rows {
		rows[i].Int = uint64(i)
	}
	in := tensorOf(p.typ, p.values(t.Rand(), 16*(len(rows)+1)), 16, len(rows)+1)
	f, run := p.family(), p.runner(t)
	jobOf := func(rows []tile.Value, group int) launch.Job {
		return f.withOwnKernel(p, linearJob(len(rows), group, in, tensorOf(tile.Int32, rows, len(rows))))
	}

	texts := make([]string, len(rows)) // in the driver's spelling of infinity and NaN
	for i := range rows {
		job := jobOf(rows[i:i+1], 1)
		texts[i] = t.Stdout(func() { run(job) })
		checkText(t, texts[i], strings.Join(launch.Expect(t, job).Printed, ""))
		if t.Failed() {
			return
		}
	}
	if items := p.fitting(texts, t.Device().Int(cl.DevicePrintfBufferSize)); items > 0 {
		job := jobOf(rows[:items], printGroup)
		checkIntermixed(t, t.Stdout(func() { run(job) }), texts[:items])
	}
}

var printing = harness.Test[printout]{
	Name: "kernelwriter/print",
	Rule: harness.OpenCLC("printf"),
	// QuickOnly selects the cases of the quick profile.
	Params: harness.Combine(func(p *printout) harness.Fields {
		return harness.Fields{
			harness.Vary("", &p.style, styles...),
			harness.Vary("type", &p.typ, tile.Types()[1:]...),
			harness.Vary("width", &p.width, tile.Widths()...),
		}
	}).Where(func(p printout) bool { return p.format() != "" }).QuickOnly(printout.quick),
	Needs:   func(p printout) []harness.Need { return launch.Needs(p.typ) },
	Limits:  timeFactor,
	Program: printout.program,
	Run:     func(t *harness.T, p printout) { p.run(t) },
}
