package builtin

import (
	"math"
	"slices"

	"clconform/harness"
	"clconform/reference/lanes"
	"clconform/reference/numeric"
)

// This file widens the acceptable results of a call by what its build options allow, such as -cl-no-signed-zeros.

// expectRelaxed is [Call.Expect] for a device whose build options relax the arithmetic.
func (c Call) expectRelaxed(d Device, args []lanes.Value) [][]Acceptable {
	d = d.flushingIfAllowed()
	results := c.evaluate(d, args)
	if d.Relaxed.Allow(numeric.NoSignedZeros) {
		for _, other := range c.withOtherZeros(args) {
			for i, components := range c.evaluate(d, other) {
				for j, want := range components {
					results[i][j] = results[i][j].or(want)
				}
			}
		}
	}
	for i, components := range results {
		e := evaluation{Call: c, device: d, result: c.Results[i].Of(c)}
		for j, want := range components {
			components[j] = e.relax(want, c.realOperands(args, j))
		}
	}
	return results
}

// assumesFinite tells whether the options let the compiler assume that no operand or result is an infinity or a NaN.
func (d Device) assumesFinite() bool {
	return d.Relaxed.Allow(numeric.FiniteMathOnly | numeric.UnsafeMath)
}

// flushingIfAllowed applies -cl-denorms-are-zero, which does not cover half.
func (d Device) flushingIfAllowed() Device {
	if d.Relaxed.Allow(numeric.DenormsAreZero) {
		d.Float.Flush, d.Double.Flush = true, true
	}
	return d
}

// withOtherZeros returns the arguments with each other choice of signs for their zeros. The zeros of one argument
// change together.
func (c Call) withOtherZeros(args []lanes.Value) [][]lanes.Value {
	choices := [][]lanes.Value{args}
	for i, operand := range c.Arguments {
		typ, flipped := operand.Of(c), slices.Clone(args[i])
		for j, bits := range flipped {
			if typ.Floating() && typ.Number().Float(bits) == 0 {
				flipped[j] ^= typ.Number().SignBit()
			}
		}
		if slices.Equal(flipped, args[i]) {
			continue
		}
		for _, choice := range choices {
			other := slices.Clone(choice)
			other[i] = flipped
			choices = append(choices, other)
		}
	}
	return choices[1:]
}

// realOperands returns the floating-point operands that one component of a result depends on.
func (c Call) realOperands(args []lanes.Value, component int) (x []float64) {
	for i, arg := range args {
		if c.byComponents() {
			arg = arg[component%len(arg):][:1]
		}
		if typ := c.Arguments[i].Of(c); typ.Floating() {
			for _, bits := range arg {
				x = append(x, typ.Number().Float(bits))
			}
		}
	}
	return x
}

// byComponents tells whether each component of a result depends only on the same component of the arguments.
func (c Call) byComponents() bool {
	return c.Shape != Load && c.Shape != Store && c.Section != Geometric && c.Section != Vectors &&
		c.Results[0].Of(c).Count == c.Type.Count
}

// relax adapts what one component may be.
func (e evaluation) relax(want Acceptable, operands []float64) Acceptable {
	relaxed := e.device.Relaxed
	if want.RuleKind == Undefined || operands == nil && !e.result.Floating() {
		return want
	}
	if relaxed.Allow(numeric.NoSignedZeros) && e.result.Floating() {
		want = formats[e.result.Scalar].ignoringSignOfZero(want)
	}
	if !e.device.assumesFinite() {
		return want
	}
	isTest := !e.result.Floating() && (e.Section == Relational || e.Section == Operators)
	// The specification has limits with unsafe optimizations only for float.
	hasLimits := !e.device.LacksUnsafeLimits && e.Type.Scalar != harness.Double && e.Type.Scalar != harness.Half
	switch {
	case !allFinite(operands...) && isTest && !relaxed.Allow(numeric.FiniteMathOnly):
		return want.as(Policy) // unsafe optimizations assume "valid" operands, which may or may not mean finite ones
	case !allFinite(operands...) || e.mayBeNonFinite(want):
		return undefined
	case want.RuleKind == Prescribed || e.isIntegerAtZero(operands): // both options "may violate edge case behavior"
		return want.as(Policy)
	case want.RuleKind == Approximate && !relaxed.Allow(numeric.UnsafeMath):
		// -cl-finite-math-only "may violate the OpenCL numerical compliance requirements", and has no table of its own.
		return want.as(Policy)
	case relaxed.Allow(numeric.UnsafeMath) && !hasLimits && e.Results[0].Of(e.Call).Floating():
		return want.as(Policy)
	}
	return want
}

// isIntegerAtZero tells whether this is an integer that a maths function gives for 0, or for an operand that may be
// flushed to 0. An example is ilogb(0), which is an edge case as logb(0) is.
func (e evaluation) isIntegerAtZero(operands []float64) bool {
	if e.Section != Maths || e.result.Floating() {
		return false
	}
	a := e.arithmetic()
	return slices.ContainsFunc(operands, func(x float64) bool { return x == 0 || a.Flush && a.subnormal(x) })
}

// mayBeNonFinite tells whether an infinity or a NaN is among the acceptable results.
func (e evaluation) mayBeNonFinite(want Acceptable) bool {
	if !e.result.Floating() {
		return false
	}
	if want.RuleKind == Unspecified {
		return e.Shape != Store // there it is padding
	}
	return slices.ContainsFunc(want.Ranges, func(r harness.Range) bool {
		if r.Mask != 0 {
			return !finite(e.result.Number().Float(r.Bits))
		}
		return r.NaN || !allFinite(r.Lo, r.Hi)
	})
}

// ignoringSignOfZero accepts both zeros if want accepts one.
func (f format) ignoringSignOfZero(want Acceptable) Acceptable {
	isZero := func(r harness.Range) bool { return r.Mask == math.MaxUint64 && f.Float(r.Bits) == 0 }
	if slices.ContainsFunc(want.Ranges, isZero) {
		return want.or(eitherZero)
	}
	return want
}
