package tile

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"clconform/reference/numeric"
)

// This file computes the acceptable results of floating-point operations, as intervals. A binade is the range between
// two powers of two.

// Device holds the properties of a device that widen the set of acceptable results. The zero value is a full
// profile device with subnormals, infinities and rounding to nearest, which every device has for Double.
type Device struct {
	Embedded    bool // the embedded profile's ULP limits apply, and the sign of a zero may be lost
	Float, Half Arithmetic
	Double      Arithmetic // only a build option can make it differ from the zero value
	// Relaxed is what the build options allow. It widens no result, but those that it may change assume
	// [StrictArithmetic].
	Relaxed numeric.Relaxations
}

// Arithmetic describes a device's arithmetic for one floating-point format.
type Arithmetic struct {
	Flush    bool             // it lacks CL_FP_DENORM
	Finite   bool             // it lacks CL_FP_INF_NAN
	Rounding numeric.Rounding // its default mode
	// Unbounded is set if OpenCL's limits in ULP do not bind the device, as on most back ends of SYCL. It widens no
	// result, but those that have such a limit assume [OpenCLAccuracy].
	Unbounded bool `json:",omitzero"`
}

func (d Device) arithmetic(t Type) Arithmetic {
	switch t {
	case Half:
		return d.Half
	case Float:
		return d.Float
	case Double:
		return d.Double
	}
	return Arithmetic{}
}

func (d Device) ulps(op Op, t Type) float64 {
	limit := ops[op].ulps
	switch {
	case t == Double && d.Embedded && limit.embeddedFloat > 0:
		return limit.embeddedFloat + 0.5 // as for float, from a result that a float64 has already rounded
	case t == Double:
		return 0
	case d.Embedded && t == Half:
		return limit.embeddedHalf
	case d.Embedded:
		return limit.embeddedFloat
	case t == Half:
		return limit.half
	}
	return limit.float
}

var (
	minusZero = math.Copysign(0, -1)
	// zeros is the interval from -0 to +0.
	zeros = numeric.Interval{Lo: minusZero}
)

// extremeValues appends the values of in at which a result can be extreme. Every operation here is monotonic in each
// operand on either side of zero.
func (d Device) extremeValues(t Type, in numeric.Interval, list []float64) []float64 {
	if d.arithmetic(t).Flush {
		in = flushed(t, in)
	}
	if in.NaN {
		list = append(list, math.NaN())
	}
	switch {
	case in.Lo > in.Hi:
		return list
	case math.Signbit(in.Lo) != math.Signbit(in.Hi):
		return append(list, in.Lo, minusZero, 0, in.Hi)
	case in.Lo == in.Hi:
		return append(list, in.Lo)
	}
	return append(list, in.Lo, in.Hi)
}

// flushed adds both zeros to an interval that holds a subnormal, because the sign of a flushed zero is undefined.
func flushed(t Type, in numeric.Interval) numeric.Interval {
	if normal := t.Format().MinNormal(); in.Lo < normal && in.Hi > -normal && (in.Lo != 0 || in.Hi != 0) {
		return in.Hull(zeros)
	}
	return in
}

// sum returns a + b rounded to odd: an inexact result gets the neighbour whose last bit is 1. Rounding that again to a
// narrower format gives the correctly rounded result in every mode.
func sum(a, b float64) float64 {
	s := a + b
	bPart := s - a
	lost := (a - (s - bPart)) + (b - bPart)
	if lost != 0 && !math.IsNaN(lost) && math.Float64bits(s)&1 == 0 {
		return math.Nextafter(s, math.Copysign(math.Inf(1), lost))
	}
	return s
}

// precise returns an operation's result before it is rounded to t, or for Double rounded to nearest.
// MatMul stands for fma. The product of two floats is exact in a float64.
func precise(op Op, t Type, a, b, c float64) float64 {
	if t == Double {
		switch op {
		case Add:
			return a + b
		case Sub:
			return a - b
		case MatMul:
			return math.FMA(a, b, c)
		}
	}
	switch op {
	case Add:
		return sum(a, b)
	case Sub:
		return sum(a, -b)
	case Mul:
		return a * b
	case Div:
		return a / b
	case MatMul:
		return sum(float64(a*b), c)
	case Min, Max:
		if math.IsNaN(a) || !math.IsNaN(b) && (b < a) == (op == Min) {
			return b
		}
		return a
	}
	return ops[op].function(a)
}

// prescribed reports whether C99 Annex F fixes the result for this operand: it does at zero and infinity, and for
// log(1).
func prescribed(op Op, x numeric.Interval) bool {
	return x.Lo == x.Hi && (x.Lo == 0 || math.IsInf(x.Lo, 0) || op == Log && x.Lo == 1)
}

// float evaluates an operation at every combination of its operands' extreme values, and returns the interval that
// covers all the results.
func (d Device) float(op Op, t Type, args []Value) (Value, error) {
	if op == Clamp {
		return d.clampFloat(t, args[0], args[1], args[2])
	}
	var storage [3][5]float64
	extremeValues := [3][]float64{nil, {1}, {1}}
	for i, a := range args {
		extremeValues[i] = d.extremeValues(t, a.Float, storage[i][:0])
	}
	ulps := d.ulps(op, t)
	exact := ulps == 0 || slices.ContainsFunc(args, func(a Value) bool { return prescribed(op, a.Float) })
	out, unrounded, mode := numeric.Empty(), numeric.Empty(), d.arithmetic(t).Rounding
	for _, a := range extremeValues[0] {
		for _, b := range extremeValues[1] {
			for _, c := range extremeValues[2] {
				x := precise(op, t, a, b, c)
				unrounded = unrounded.Hull(numeric.Exactly(x))
				switch {
				case (op == Min || op == Max) && a == 0 && b == 0 && math.Signbit(a) != math.Signbit(b):
					out = out.Hull(zeros)
				case exact:
					out = out.Hull(numeric.Exactly(t.Format().Round(x, mode)))
				default:
					out = out.Hull(within(t, x, ulps))
				}
			}
		}
	}
	if !exact && unrounded.Lo < unrounded.Hi {
		out = out.Hull(acrossBinades(t, unrounded, ulps))
	}
	if d.finiteOnly(op, t) && slices.ContainsFunc(args, func(a Value) bool { return !finite(a.Float) }) {
		out = numeric.Any()
	}
	// API, "OpenCL Embedded Profile": a zero from a float operator may always be +0.
	if d.Embedded && t == Float && op.has(basicOperator) && out.Contains(0) {
		out = out.Hull(numeric.Exactly(0))
	}
	return d.finish(op, t, out, unrounded), nil
}

// finiteOnly tells whether an operation may give any result if an infinity or a NaN is involved. For float functions
// and conversions, the embedded profile requires the same edge cases as the full profile.
func (d Device) finiteOnly(op Op, t Type) bool {
	return d.arithmetic(t).Finite && (t == Half || op.has(basicOperator))
}

func finite(i numeric.Interval) bool { return !i.NaN && !math.IsInf(i.Lo, 0) && !math.IsInf(i.Hi, 0) }

// within is Format.Within with either zero allowed, as an error in ULPs has no sign.
func within(t Type, x, ulps float64) numeric.Interval {
	i := t.Format().Within(x, ulps)
	if i.Contains(0) {
		return i.Hull(zeros)
	}
	return i
}

// acrossBinades covers the inside of a range of results. The ULP doubles above a power of two, so the error of a result
// there may reach further toward zero than the error at the end of the range.
func acrossBinades(t Type, results numeric.Interval, ulps float64) numeric.Interval {
	near := results.Lo
	if results.Hi < 0 {
		near = results.Hi
	}
	fraction, exponent := math.Frexp(near)
	if math.Abs(fraction) == 0.5 {
		exponent--
	}
	if x := math.Copysign(math.Ldexp(1+0x1p-52, exponent), near); results.Contains(x) {
		return within(t, x, ulps)
	}
	return numeric.Empty()
}

// finish widens a result for a device that flushes subnormals or has no infinities.
func (d Device) finish(op Op, t Type, out, unrounded numeric.Interval) Value {
	if d.arithmetic(t).Flush {
		if out = flushed(t, out); !identical(flushed(t, unrounded), unrounded) {
			out = out.Hull(zeros)
		}
	}
	if d.finiteOnly(op, t) && (!finite(out) || max(-unrounded.Lo, unrounded.Hi) > t.Format().Max()) {
		out = numeric.Any()
	}
	return Value{Float: out}
}

func (d Device) clampFloat(t Type, x, lo, hi Value) (Value, error) {
	if lo.Float.NaN || hi.Float.NaN || lo.Float.Hi > hi.Float.Lo {
		return Value{}, fmt.Errorf("%w: the limits %v and %v are not in order", ErrUndefined, lo.Float, hi.Float)
	}
	raised, err := d.float(Max, t, []Value{x, lo})
	if err != nil {
		return Value{}, err
	}
	return d.float(Min, t, []Value{raised, hi})
}

func (d Device) compareFloats(op Op, t Type, a, b numeric.Interval) (bool, error) {
	var storage [2][5]float64
	var yes, no bool
	for _, x := range d.extremeValues(t, a, storage[0][:0]) {
		for _, y := range d.extremeValues(t, b, storage[1][:0]) {
			h := holds(op, x, y)
			yes, no = yes || h, no || !h
		}
	}
	// Equality is not monotonic: ranges that overlap may be equal between their ends.
	overlapping := max(a.Lo, b.Lo) <= min(a.Hi, b.Hi) && (a.Lo < a.Hi || b.Lo < b.Hi)
	lacksInfinity := d.arithmetic(t).Finite && (!finite(a) || !finite(b))
	if yes && no || overlapping && (op == Equal || op == NotEqual) || lacksInfinity {
		return false, fmt.Errorf("%w: comparing %v with %v", ErrOpen, a, b)
	}
	return yes, nil
}

func (d Device) castToFloat(o Operation, v Value) Value {
	mode := d.arithmetic(o.To).Rounding
	if o.Conversion.Rounded {
		mode = o.Conversion.Mode
	}
	unrounded := numeric.Empty()
	switch {
	case o.From.IsFloat():
		for _, x := range d.extremeValues(o.From, v.Float, nil) {
			unrounded = unrounded.Hull(numeric.Exactly(x))
		}
	case o.To == Double:
		unrounded = numeric.Exactly(toDouble(o.From, v.Int, mode))
	case o.From.IsSigned() && int64(v.Int) < 0:
		unrounded = numeric.Exactly(-toOdd(-v.Int))
	default:
		unrounded = numeric.Exactly(toOdd(v.Int))
	}
	if o.From.IsFloat() && d.finiteOnly(Cast, o.From) && !finite(v.Float) {
		return Value{Float: numeric.Any()}
	}
	f := o.To.Format()
	out := numeric.Interval{Lo: f.Round(unrounded.Lo, mode), Hi: f.Round(unrounded.Hi, mode), NaN: unrounded.NaN}
	return d.finish(Cast, o.To, out, unrounded)
}

// toOdd converts n to a float64, rounding to odd as sum does.
func toOdd(n uint64) float64 {
	if dropped := uint64(1)<<max(0, bits.Len64(n)-53) - 1; n&dropped != 0 {
		n = n&^dropped | (dropped + 1)
	}
	return float64(n)
}

var bigModes = [...]big.RoundingMode{
	numeric.NearestEven:    big.ToNearestEven,
	numeric.TowardZero:     big.ToZero,
	numeric.TowardPositive: big.ToPositiveInf,
	numeric.TowardNegative: big.ToNegativeInf,
}

func toDouble(from Type, n uint64, mode numeric.Rounding) float64 {
	x := new(big.Float).SetPrec(53).SetMode(bigModes[mode])
	if from.IsSigned() {
		x.SetInt64(int64(n))
	} else {
		x.SetUint64(n)
	}
	rounded, _ := x.Float64()
	return rounded
}
