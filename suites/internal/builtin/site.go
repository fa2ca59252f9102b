package builtin

import (
	"math"
	"math/rand/v2"
	"slices"

	"clconform/reference/lanes"
	"clconform/reference/numeric"
	"clconform/suites/internal/ctype"
)

// This file chooses calls of which a compiler knows something: that an operand is a constant, or lies in a range. A
// compiler folds such calls, or replaces them with cheaper code.

// Knowledge is what the compiler knows of a call's operands.
type Knowledge string

// The kinds of knowledge.
const (
	AllConstant  Knowledge = "constant"
	SomeConstant Knowledge = "partly_constant"
	InRange      Knowledge = "ranged"
)

// Site is one place in a kernel where a function is called. It has a term for each argument.
type Site []term

// term is the way in which an argument is written. The zero value is a plain variable.
type term struct {
	constant lanes.Value // if set, the argument is this literal
	within   *valueRange // if set, the variable is brought into this range
	repeats  bool        // it is the same variable as the first argument
}

// Arguments returns the code of the site's arguments, given that of the variables.
func (s Site) Arguments(c Call, variables []string) []string {
	code := slices.Clone(variables)
	for i, t := range s {
		switch typ := c.Arguments[i].Of(c); {
		case t.constant != nil:
			code[i] = literal(typ, t.constant)
		case t.within != nil:
			code[i] = t.within.code(typ, variables[i])
		case t.repeats:
			code[i] = variables[0]
		}
	}
	return code
}

// SiteSample is a sample of a site, with the values of the variables from which its arguments come.
type SiteSample struct {
	Variables []lanes.Value
	Sample
}

// SiteSamples returns calls of a site that are not [Undefined].
func (c Call) SiteSamples(d Device, s Site, r *rand.Rand) []SiteSample {
	if !slices.ContainsFunc(s, func(t term) bool { return t.constant == nil }) {
		return c.samplesAt(d, s, c.probes()[:1])
	}
	return c.samplesAt(d, s, append(append(c.fewInputs(r), c.ordinaryInput()), c.probes()...))
}

func (c Call) samplesAt(d Device, s Site, inputs [][]lanes.Value) (samples []SiteSample) {
	// The variables follow the arguments, so that a replaced component is replaced in both.
	both := make([]Sample, len(inputs))
	for i, variables := range inputs {
		args := s.apply(c, variables)
		both[i] = Sample{slices.Concat(args, variables), c.Expect(d, args)}
		if c.dependsOnBits() {
			c.excludeInexactTerms(s, args, both[i].Want[0])
		}
		if d.Embedded {
			c.excludeNegatedZeros(s, args, both[i].Want)
		}
	}
	for _, sample := range c.defined(both) {
		samples = append(samples, SiteSample{sample.Args[len(s):], Sample{sample.Args[:len(s)], sample.Want}})
	}
	return samples
}

// apply returns the arguments that the function gets.
func (s Site) apply(c Call, variables []lanes.Value) []lanes.Value {
	args := make([]lanes.Value, len(s))
	for i, t := range s {
		args[i] = slices.Clone(variables[i])
		switch {
		case t.constant != nil:
			copy(args[i], t.constant)
		case t.within != nil:
			n := c.Arguments[i].Of(c).Number()
			for j, bits := range args[i] {
				args[i][j] = t.within.value(n, bits) & n.Mask()
			}
		case t.repeats:
			copy(args[i], variables[0])
		}
	}
	return args
}

// dependsOnBits tells whether the function's model takes no account of a flushed operand, or looks at a NaN's bits.
func (c Call) dependsOnBits() bool {
	names := []string{"signbit", "copysign", "bitselect", "select", "operator_select", "shuffle", "shuffle2"}
	return c.Type.Floating() && slices.Contains(names, c.Name)
}

// excludeInexactTerms marks the components that come from a term such as fabs(x) with a subnormal or non-finite value,
// whose bits a device need not keep.
func (c Call) excludeInexactTerms(s Site, args []lanes.Value, want []Acceptable) {
	f := formats[c.Type.Scalar]
	for i, t := range s {
		if t.constant == nil && t.within == nil || !c.Arguments[i].Of(c).Floating() {
			continue
		}
		for j, bits := range args[i] {
			if x := f.Float(bits); !finite(x) || f.subnormal(x) {
				want[j%len(want)] = undefined
			}
		}
	}
}

// excludeNegatedZeros leaves a call unjudged if a term computes a -0 for it. In the embedded profile that may be +0.
func (c Call) excludeNegatedZeros(s Site, args []lanes.Value, want [][]Acceptable) {
	for i, t := range s {
		typ := c.Arguments[i].Of(c)
		if t.within != nil && typ.Floating() && slices.Contains(args[i], typ.Number().SignBit()) {
			for _, components := range want {
				for j := range components {
					components[j] = components[j].or(anything)
				}
			}
		}
	}
}

// probes are inputs for one of which almost every site is defined.
func (c Call) probes() (inputs [][]lanes.Value) {
	for _, value := range []int64{1, 0, 2} {
		tuple := make([]uint64, len(c.Arguments))
		for i, operand := range c.Arguments {
			tuple[i] = operand.Of(c).Number().FromInt(value)
		}
		inputs = append(inputs, c.assemble(func(int) []uint64 { return tuple }))
	}
	return inputs
}

// fewInputs has every edge value of each argument, but not every combination, and some random values.
func (c Call) fewInputs(r *rand.Rand) (inputs [][]lanes.Value) {
	const random, adjusted = 16, 4
	edges, longest := make([][]uint64, len(c.Arguments)), 0
	for i, operand := range c.Arguments {
		edges[i] = c.edgesOf(operand)
		r.Shuffle(len(edges[i]), func(j, k int) { edges[i][j], edges[i][k] = edges[i][k], edges[i][j] })
		longest = max(longest, len(edges[i]))
	}
	for first := 0; first < longest+random; first += c.Type.Count {
		inputs = append(inputs, c.assemble(func(component int) []uint64 {
			tuple := c.randomTuple(r)
			for i := range tuple {
				if first+component < len(edges[i]) {
					tuple[i] = edges[i][first+component]
				}
			}
			return tuple
		}))
	}
	for i := 0; c.adjustArguments != nil && i < adjusted; i++ {
		args := c.assemble(func(int) []uint64 { return c.randomTuple(r) })
		c.adjustArguments(r, c, args)
		inputs = append(inputs, args)
	}
	return inputs
}

// Sites returns the sites at which the compiler has that knowledge. Each has at least one sample.
func (c Call) Sites(d Device, known Knowledge, r *rand.Rand) []Site {
	var sites []Site
	switch known {
	case AllConstant:
		sites = c.constantSites(d, r)
	case SomeConstant:
		sites = c.partlyConstantSites(r)
	case InRange:
		sites = c.rangedSites()
	}
	if !c.mayBeUndefined(d) {
		return sites
	}
	return slices.DeleteFunc(sites, func(s Site) bool { return c.samplesAt(d, s, c.probes()) == nil })
}

// mayBeUndefined is false if no call is [Undefined]. That saves computing the models that are slow.
func (c Call) mayBeUndefined(d Device) bool {
	return c.Section == Operators || c.Section == Conversions || c.dependsOnBits() || d.assumesFinite()
}

func (c Call) constantSites(d Device, r *rand.Rand) (sites []Site) {
	const scalars, vectors = 16, 4
	inputs := c.fewInputs(r)
	if c.mayBeUndefined(d) {
		samples := c.samplesAt(d, make(Site, len(c.Arguments)), append(inputs, c.probes()...))
		inputs = nil
		for _, sample := range samples {
			inputs = append(inputs, sample.Args)
		}
	}
	count := max(scalars/c.Type.Count, vectors)
	r.Shuffle(len(inputs), func(i, j int) { inputs[i], inputs[j] = inputs[j], inputs[i] })
	// Constant folding most often goes wrong at the special values, so those come first.
	rank := func(args []lanes.Value) int {
		return numeric.FromBool[int](!isSpecial(c.Arguments[0].Of(c), args[0][0]))
	}
	slices.SortStableFunc(inputs, func(a, b []lanes.Value) int { return rank(a) - rank(b) })
	for _, args := range append(inputs[:min(count-1, len(inputs))], c.ordinaryInput()) {
		var site Site
		for _, arg := range args {
			site = append(site, term{constant: arg})
		}
		sites = append(sites, site)
	}
	return sites
}

// isSpecial tells whether a value is 0, a limit of its type, an infinity, a NaN, or a tie that round and rint break
// differently.
func isSpecial(typ ctype.Type, bits uint64) bool {
	n := typ.Number()
	if typ.Floating() {
		x := math.Abs(n.Float(bits))
		return x <= formats[typ.Scalar].smallest() || x == 2.5 || !(x < n.Format().Max())
	}
	return bits == 0 || bits == n.Least() || bits == n.Greatest()
}

// ordinaryInput has small positive arguments. Even a function whose accuracy is hardly specified, such as smoothstep,
// has a result there that can be wrong.
func (c Call) ordinaryInput() []lanes.Value {
	reals, integers := []float64{0.5, 1.5, 0.75}, []int64{5, 2, 3, 1}
	tuple := make([]uint64, len(c.Arguments))
	for i, operand := range c.Arguments {
		if typ := operand.Of(c); typ.Floating() {
			tuple[i] = typ.Number().FromFloat(reals[i])
		} else {
			tuple[i] = typ.Number().FromInt(integers[i])
		}
	}
	return c.assemble(func(int) []uint64 { return tuple })
}

// realConstants are the operands for which compilers have rules, as in pow(x, 0.5), x * 1 and x / 4.
var realConstants = []float64{0, negativeZero, 1, -1, 2, 0.5, 3, 10, -2, -0.5, 4, 1.0 / 3, inf, nan}

// constantsOf returns the constants to try as an operand.
func (c Call) constantsOf(o Operand) (constants []uint64) {
	typ := o.Of(c)
	n := typ.Number()
	switch {
	case typ.Floating():
		for _, x := range realConstants {
			constants = append(constants, n.FromFloat(x))
		}
		return constants
	case o.values != nil:
		return c.edgesOf(o)
	}
	bits, top := int64(n.Bits), int64(n.SignBit())
	for _, i := range []int64{0, 1, -1, 2, top, top - 1, 3, bits - 1, bits, 7, 10, 1 << (bits / 2), -8, math.MaxInt8} {
		if !slices.Contains(constants, n.FromInt(i)) {
			constants = append(constants, n.FromInt(i))
		}
	}
	return constants
}

func (c Call) partlyConstantSites(r *rand.Rand) (sites []Site) {
	count := len(c.Arguments)
	splat := func(i int, bits uint64) term {
		return term{constant: slices.Repeat(lanes.Value{bits}, c.Arguments[i].Of(c).Count)}
	}
	add := func(i int, terms ...term) {
		site := make(Site, count)
		copy(site[i:], terms)
		sites = append(sites, site)
	}
	for i, operand := range c.Arguments {
		constants := c.constantsOf(operand)
		if count > 2 {
			constants = constants[:min(len(constants), 6)]
		}
		for _, bits := range constants {
			add(i, splat(i, bits))
		}
		// A vector of different constants, such as the mask of a shuffle, has rules of its own.
		for n := 0; operand.Of(c).Count > 1 && n < 3; n++ {
			mixed := make(lanes.Value, operand.Of(c).Count)
			for j := range mixed {
				mixed[j] = constants[r.IntN(len(constants))]
				if n > 0 {
					mixed[j] = c.random(r, operand)
				}
			}
			add(i, term{constant: mixed})
		}
	}
	// Two neighbouring constants, as in clamp(x, 0, 1), select(0, 1, x) and the position of a bit field.
	for i := 0; count > 2 && i+1 < count; i++ {
		first, second := c.Arguments[i].Of(c).Number(), c.Arguments[i+1].Of(c).Number()
		for _, pair := range [][2]int64{{0, 1}, {1, 0}, {-1, 1}, {0, -1}, {0, 127}, {2, 5}} {
			add(i, splat(i, first.FromInt(pair[0])), splat(i+1, second.FromInt(pair[1])))
		}
	}
	return sites
}

// rangedSites puts all the arguments into the same range, and then into different ones. It also passes one variable
// twice.
func (c Call) rangedSites() (sites []Site) {
	for step := range min(len(c.Arguments), 2) {
		for n := range rangesOf(c.Arguments[0].Of(c)) {
			site := make(Site, len(c.Arguments))
			for i, operand := range c.Arguments {
				ranges := rangesOf(operand.Of(c))
				site[i].within = &ranges[(n+i*step)%len(ranges)]
			}
			sites = append(sites, site)
		}
	}
	typeOf := func(i int) ctype.Type { return c.Arguments[i].Of(c) }
	if len(c.Arguments) > 1 && typeOf(0) == typeOf(1) {
		site := make(Site, len(c.Arguments))
		site[1].repeats = true
		sites = append(sites, site)
	}
	return sites
}
