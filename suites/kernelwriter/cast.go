package kernelwriter

import (
	"fmt"
	"math"
	"math/rand/v2"

	"clconform/ckw"
	"clconform/harness"
	"clconform/internal/launch"
	"clconform/reference/numeric"
	"clconform/reference/tile"
	"clconform/suites/internal/tiledata"
)

// This file tests conversions. The kernel writer (package ckw) generates the kernels, and the interpreter in package
// tile computes the acceptable results.

// rounding is a numeric.Rounding, or noRounding.
type rounding int

const noRounding rounding = -1

var roundings = []rounding{noRounding, 0, 1, 2, 3}

func (r rounding) String() string {
	if r == noRounding {
		return "default"
	}
	return numeric.Rounding(r).String()
}

// conversion is one case.
type conversion struct {
	from, to tile.Type
	saturate bool
	rounding rounding
	width    int
}

// exists leaves out the rounding modes between integers, which change nothing.
func (c conversion) exists() bool {
	if c.saturate && !c.to.IsInteger() {
		return false
	}
	if c.rounding == noRounding {
		return true
	}
	return c.from != tile.Bool && c.to != tile.Bool && (c.from.IsFloat() || c.to.IsFloat())
}

// quick selects the cases of the quick profile: one width for each conversion, in rotation, so that a pair of types
// with rounding modes still covers most widths.
func (c conversion) quick() bool {
	rotation := int(c.from) + int(c.to) + int(c.rounding+1)
	if c.saturate {
		rotation += len(roundings)
	}
	return c.width == tile.Widths()[rotation%len(tile.Widths())]
}

func (c conversion) modifiers() tile.Conversion {
	return tile.Conversion{
		Saturate: c.saturate,
		Rounded:  c.rounding != noRounding,
		Mode:     numeric.Rounding(max(c.rounding, 0)),
	}
}

// critical returns the edge values of the source type, and values near the points where the conversion changes its
// behaviour: powers of two, limits and ties.
func (c conversion) critical(r *rand.Rand) (tuples [][]tile.Value) {
	around := func(v tile.Value) {
		for _, step := range []uint64{math.MaxUint64, 0, 1} {
			if near := c.from.Value(c.from.Bits(v) + step); !near.Float.NaN {
				tuples = append(tuples, []tile.Value{near})
			}
		}
	}
	for _, v := range tiledata.Edges(c.from) {
		tuples = append(tuples, []tile.Value{v})
	}
	for _, bits := range []int{7, 8, 15, 16, 31, 32, 63, 64} {
		if x := math.Ldexp(1, bits); c.from.IsFloat() {
			for _, x := range []float64{x, x - 0.5, x - 1, -x, -x - 0.5, -x - 1} {
				around(tiledata.Nearest(c.from, x))
			}
		} else if c.from.IsInteger() {
			around(c.from.Value(1 << bits))
			around(c.from.Value(-(1 << bits)))
		}
	}
	for i := 0; i < 100 && c.from != tile.Bool; i++ {
		around(c.tie(r))
	}
	return tuples
}

// tie returns a source value halfway between two values of the destination type, if the source type has one.
func (c conversion) tie(r *rand.Rand) tile.Value {
	sign := 1 - 2*r.IntN(2)
	if !c.from.IsFloat() {
		digits := 24
		if c.to == tile.Half {
			digits = 11
		}
		odd := uint64(1)<<digits | r.Uint64N(1<<digits) | 1
		// odd has one bit more than the destination's significand. Shift it by any amount that both types can hold.
		return c.from.Value(uint64(sign) * odd << r.IntN(max(1, min(8*c.from.Size(), 4*digits-27)-digits)))
	}
	if c.to == tile.Half {
		below := numeric.Half(r.IntN(0x7c00) >> (6 * r.IntN(2))).Float64()
		ulp := numeric.Binary16.ULP(math.Nextafter(below, math.Inf(1)))
		return tiledata.Nearest(c.from, float64(sign)*(below+ulp/2))
	}
	return tiledata.Nearest(c.from, float64(sign)*(float64(r.IntN(1<<r.IntN(12)))+0.5))
}

// conversionsFrom lists the conversions from a type to the supported ones, either inside or outside the quick profile.
func conversionsFrom(from tile.Type, quick bool, supports func(tile.Type) bool) (list []conversion) {
	for _, width := range tile.Widths() {
		for _, to := range tile.Types() {
			for i := range 2 * len(roundings) {
				m := conversion{from, to, i%2 == 1, roundings[i/2], width}
				if m.exists() && m.quick() == quick && supports(to) {
					list = append(list, m)
				}
			}
		}
	}
	return list
}

// family returns the conversions that share c's kernel, in which an argument selects one of them: those from the same
// source type that are, like c, inside or outside the quick profile. Tensor 0 is the source, and the others are
// numbered by the type that they receive.
func (c conversion) family(supports func(tile.Type) bool) family[conversion] {
	f := family[conversion]{name: c.program(), tensors: []tile.Argument{{Name: "source", Type: stored(c.from)}}}
	for _, to := range tile.Types() {
		if to != tile.Bool {
			f.tensors = append(f.tensors, tile.Argument{Name: to.String(), Type: to})
		}
	}
	f.members = conversionsFrom(c.from, c.quick(), supports)
	f.write = func(w *ckw.Writer, tensors []ckw.Tensor, members choice[conversion]) {
		item := id(w, w.GlobalID, 0)
		sameWidth := func(a, b conversion) bool { return a.width == b.width }
		sameTarget := func(a, b conversion) bool { return a.to == b.to }
		members.eachGroup(sameWidth, func(m conversion, members choice[conversion]) {
			at := ckw.At{X: apply(w, tile.Mul, item, w.Int(m.width))}
			source := load(w, tensors[0], m.from, 1, m.width, at)
			members.eachGroup(sameTarget, func(m conversion, members choice[conversion]) {
				dst := w.Tile("result", m.to, 1, m.width)
				members.each(func(m conversion) { w.Cast(dst, source, m.modifiers()) })
				store(w, tensors[stored(m.to)], dst, at)
			})
		})
	}
	return f
}

func (c conversion) program() string { return fmt.Sprint("kernelwriter cast ", c.from, c.quick()) }

// cast checks the convert_ functions, for every pair of types, with saturation and each rounding mode.
var cast = harness.Test[conversion]{
	Name: "kernelwriter/cast/convert",
	Rule: harness.OpenCLC("Explicit Conversions"),
	Params: harness.Combine(func(c *conversion) harness.Fields {
		return harness.Fields{
			harness.Vary("from", &c.from, tile.Types()...),
			harness.Vary("to", &c.to, tile.Types()...),
			harness.Vary("saturate", &c.saturate, false, true),
			harness.Vary("rounding", &c.rounding, roundings...),
			harness.Vary("width", &c.width, tile.Widths()...),
		}
	}).Where(conversion.exists).QuickOnly(conversion.quick),
	Needs:   func(c conversion) []harness.Need { return launch.Needs(c.from, c.to) },
	Limits:  timeFactor,
	Program: conversion.program,
	Run: func(t *harness.T, c conversion) {
		f := c.family(func(typ tile.Type) bool { return launch.Supports(t.Device(), typ) })
		f.check(t, c, c.job(t.Rand(), launch.Model(t.Device())))
	},
}

// job has the tensors of c's family.
func (c conversion) job(r *rand.Rand, model tile.Device) launch.Job {
	// A domain draws operands for which the operation is defined. A tuple is one value for each operand.
	cast := tile.Operation{Op: tile.Cast, From: c.from, To: c.to, Conversion: c.modifiers()}
	d := domain{cast, model, []tile.Type{c.from}}
	const critical = 500 // enough for all the critical values
	tuples := append(d.shuffled(r, critical, c.critical(r)),
		d.random(samples-critical, func(typ tile.Type) tile.Value { return tiledata.AnyValue(r, typ) })...)
	// The work-group size 26 divides samples/c.width for every width.
	job := linearJob(samples/c.width, 26, tensorOf(c.from, column(tuples, 0), samples))
	for _, typ := range numberTypes {
		job.Tensors = append(job.Tensors, tiledata.Blank(typ))
	}
	job.Tensors[stored(c.to)] = tiledata.Blank(c.to, samples)
	job.Explain = func(_, i int) string {
		return fmt.Sprintf("%s in element %d", d.describe(tuples[i]), i%c.width)
	}
	return job
}
