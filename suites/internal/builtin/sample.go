package builtin

import (
	"slices"

	"clconform/reference/lanes"
)

// Sample is the arguments of a call, and what each component of each of its results may be.
type Sample struct {
	Args []lanes.Value
	Want [][]Acceptable
}

// Samples computes the acceptable results of calls. It avoids the calls that are [Undefined], because those may spoil
// other components and work-items too.
func (c Call) Samples(d Device, inputs [][]lanes.Value) []Sample {
	if d.assumesFinite() && c.inputs == nil {
		inputs = append(inputs, c.probes()...) // in case nothing else is defined in some component
	}
	samples := make([]Sample, len(inputs))
	for i, args := range inputs {
		samples[i] = Sample{args, c.Expect(d, args)}
	}
	return c.defined(samples)
}

// defined replaces each undefined component with the same component of another sample. Where components depend on each
// other, it drops the sample.
func (c Call) defined(samples []Sample) []Sample {
	hasScalars := slices.ContainsFunc(c.Arguments, func(o Operand) bool { return o.Of(c).Count != c.Type.Count })
	if c.Type.Count > 1 && c.byComponents() && !hasScalars {
		for component := range c.Type.Count {
			replaceUndefined(samples, component)
		}
	}
	return slices.DeleteFunc(samples, Sample.hasUndefined)
}

func replaceUndefined(samples []Sample, component int) {
	isUndefined := func(s Sample) bool {
		return slices.ContainsFunc(s.Want, func(want []Acceptable) bool {
			return want[component].RuleKind == Undefined
		})
	}
	donors := slices.DeleteFunc(slices.Clone(samples), isUndefined)
	for i, s := range samples {
		if len(donors) == 0 || !isUndefined(s) {
			continue
		}
		donor := donors[i%len(donors)]
		for arg := range s.Args {
			s.Args[arg][component] = donor.Args[arg][component]
		}
		for result := range s.Want {
			s.Want[result][component] = donor.Want[result][component]
		}
	}
}

func (s Sample) hasUndefined() bool {
	return slices.ContainsFunc(slices.Concat(s.Want...), func(a Acceptable) bool { return a.RuleKind == Undefined })
}
