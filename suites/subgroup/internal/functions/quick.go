package functions

import (
	"slices"
	"sync"

	"clconform/harness"
	"clconform/suites/internal/subgroups"
)

// This file chooses the cases of the quick profile, the small selection that runs by default. A call site is one
// function with one type in one setting, which is the code around the call. A family is the functions of one section of
// a specification.

func (c call) quick() bool {
	groups := c.family.groups(c.function)
	if c.setting.sharesIndex() { // a short sub-group would keep the index low
		groups = groups[1:]
	}
	return quickCallSites()[c.callSite] && (c.group == groups[0] || c.group == largeGroup)
}

// usualSetting is the one in which the quick profile has all of a family's types.
func (family *family) usualSetting() setting {
	if family.activity == affectsResult {
		return someLanes // in some of its sub-groups all lanes are active
	}
	return plainSetting
}

// quickCallSites selects, from each family:
//   - every function with a type that needs no extension, also with inactive lanes and with a constant index;
//   - every scalar type and two vector types;
//   - every setting.
//
// Kernels that require a sub-group size are slow to build, so only some families have those settings.
var quickCallSites = sync.OnceValue(func() map[callSite]bool {
	quick := map[callSite]bool{}
	for i := range families {
		family, taken := &families[i], 0
		all := family.callSites()
		// take selects one wanted call site, unless one is selected already. It rotates through the candidates, so that
		// the same function or type is not selected every time.
		take := func(wanted func(callSite) bool) {
			candidates := slices.DeleteFunc(slices.Clone(all), func(p callSite) bool { return !wanted(p) })
			if len(candidates) > 0 && !slices.ContainsFunc(candidates, func(p callSite) bool { return quick[p] }) {
				taken++
				quick[candidates[(7*taken+i)%len(candidates)]] = true
			}
		}
		usual := func(p callSite) bool { return p.setting == family.usualSetting() }
		for _, s := range []setting{family.usualSetting(), someLanes, constantIndex} {
			for j := range family.functions {
				take(func(p callSite) bool {
					return p.setting == s && p.function == &family.functions[j] && p.common()
				})
			}
		}
		for _, e := range anyScalar {
			take(func(p callSite) bool { return usual(p) && p.element == e })
		}
		for _, width := range []int{3, 16} {
			take(func(p callSite) bool { return usual(p) && p.element.Count == width && p.element.Needs() == nil })
		}
		// A function without arguments depends only on the work-item's ids, which must reach the helper function.
		take(func(p callSite) bool { return p.setting == inHelper && p.function.form == noArguments })
		for _, s := range settings {
			if family.isQuickIn(s) {
				take(func(p callSite) bool { return p.setting == s && (p.common() || s == largest) })
			}
		}
	}
	return quick
})

// quickUnoptimisedSizes leaves out the sizes that few devices offer.
var quickUnoptimisedSizes = []subgroups.Size{4, 8, 16, 32, 64}

func (family *family) isQuickIn(s setting) bool {
	if s.isUnoptimisedAtSize() {
		return slices.Contains(quickUnoptimisedSizes, s.unoptimisedSize()) &&
			slices.Contains([]string{"core", "arithmetic", "shuffle"}, family.name)
	}
	return !s.sized() || family.name == "core" || family.name == "shuffle"
}

// common reports whether a device of the full profile that has the function at all has it for this type.
func (p callSite) common() bool {
	if p.element.Count > 1 {
		return len(p.function.types) == 1
	}
	optional := p.element.Scalar == harness.Half || p.element.Scalar == harness.Double
	narrow := slices.Contains(narrowInts, p.element)
	return !optional && !(narrow && (p.family.name == "core" || p.family.name == "intel_shuffle"))
}
