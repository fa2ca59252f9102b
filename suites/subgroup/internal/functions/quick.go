package functions

import (
	"slices"
	"sync"

	"clconform/harness"
)

func (c call) quick() bool {
	groups := c.family.groups(c.function)
	if c.setting.sharesIndex() { // a short sub-group would keep the index low
		groups = groups[1:]
	}
	return quickProbes()[c.probe] && (c.group == groups[0] || c.group == crowd)
}

// usualSetting is the one in which the quick profile has all of a family's types.
func (family *family) usualSetting() setting {
	if family.activity == heeded {
		return someLanes // in some of its sub-groups all lanes are active
	}
	return plainly
}

// quickProbes has, of each family: every function on a type that needs nothing more, also with some lanes inactive and
// with a constant index where it can have those; every scalar type; two vectors; and every setting. A kernel that
// requires a size is slow to build, so two families stand for all there.
var quickProbes = sync.OnceValue(func() map[probe]bool {
	quick := map[probe]bool{}
	for i := range families {
		family, turn := &families[i], 0
		all := family.probes()
		// take goes round the candidates, so that one function or type does not get all the turns.
		take := func(wanted func(probe) bool) {
			candidates := slices.DeleteFunc(slices.Clone(all), func(p probe) bool { return !wanted(p) })
			if len(candidates) > 0 && !slices.ContainsFunc(candidates, func(p probe) bool { return quick[p] }) {
				turn++
				quick[candidates[(7*turn+i)%len(candidates)]] = true
			}
		}
		usual := func(p probe) bool { return p.setting == family.usualSetting() }
		for _, s := range []setting{family.usualSetting(), someLanes, constantIndex} {
			for j := range family.functions {
				take(func(p probe) bool { return p.setting == s && p.function == &family.functions[j] && p.common() })
			}
		}
		for _, e := range anyScalar {
			take(func(p probe) bool { return usual(p) && p.element == e })
		}
		for _, width := range []int{3, 16} {
			take(func(p probe) bool { return usual(p) && p.element.Count == width && p.element.Needs() == nil })
		}
		take(func(p probe) bool { return p.setting == inHelper && p.function.form == alone }) // it needs the caller's ids
		for _, s := range settings {
			if !s.sized() || family.name == "core" || family.name == "shuffle" {
				take(func(p probe) bool { return p.setting == s && (p.common() || s == largest) })
			}
		}
	}
	return quick
})

// common tells whether a device of the full profile that has the function at all has it for this type.
func (p probe) common() bool {
	if p.element.Count > 1 {
		return len(p.function.types) == 1
	}
	optional := p.element.Scalar == harness.Half || p.element.Scalar == harness.Double
	narrow := slices.Contains(narrowInts, p.element)
	return !optional && !(narrow && (p.family.name == "core" || p.family.name == "intel_shuffle"))
}
