// Package functions calls every sub-group and work-group function, with every type that it takes and in several
// settings, such as in a loop or in a branch.
//
// A family is the functions of one section of a specification. Each function is a row in families.go, with its model
// from the package lanes and the inputs that suit it. A lane is one work-item. A team is the work-items that call a
// function together: a sub-group, or for the work-group functions a work-group.
package functions

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"clconform/harness"
	"clconform/suites/internal/subgroups"
)

// setting is what surrounds a function's call.
type setting string

const (
	plainSetting  setting = "plain"
	someLanes     setting = "some_lanes"      // a branch that only some lanes take
	someSubGroups setting = "some_sub_groups" // a branch that only some sub-groups take
	someGroups    setting = "some_groups"     // a branch that only some work-groups take
	inLoop        setting = "loop"
	inHelper      setting = "helper"         // a helper function that is marked as not to be inlined
	inLongHelper  setting = "long_helper"    // a helper function that is too long to be inlined
	uniform       setting = "uniform"        // the compiler can tell that all lanes have the same arguments
	uniformIndex  setting = "uniform_index"  // only the index, mask or delta is known to be uniform
	constantIndex setting = "constant_index" // the index, mask or delta is a literal
	unoptimised   setting = "unoptimised"
	smallest      setting = "smallest" // the smallest sub-group size that the device offers
	largest       setting = "largest"
)

// unoptimisedSizes are the sub-group sizes at which a call is also built unoptimised, if the device offers them.
var unoptimisedSizes = []subgroups.Size{1, 2, 4, 8, 16, 32, 64, maxLanes}

var settings = func() []setting {
	all := []setting{
		plainSetting, someLanes, someSubGroups, someGroups, inLoop, inHelper, inLongHelper,
		uniform, uniformIndex, constantIndex, unoptimised, smallest, largest,
	}
	for _, size := range unoptimisedSizes {
		all = append(all, unoptimised+"_"+setting(size.String()))
	}
	return all
}()

// unoptimisedSize returns the size in a setting such as "unoptimised_16". For the others it returns AnySize.
func (s setting) unoptimisedSize() subgroups.Size {
	digits, found := strings.CutPrefix(string(s), string(unoptimised)+"_")
	if !found {
		return subgroups.AnySize
	}
	return subgroups.Size(harness.Must(strconv.Atoi(digits)))
}

func (s setting) isUnoptimisedAtSize() bool { return s.unoptimisedSize() != subgroups.AnySize }

func (s setting) sharesIndex() bool { return s == uniformIndex || s == constantIndex }

func (s setting) sized() bool { return s == smallest || s == largest || s.isUnoptimisedAtSize() }

// maxLanes is the largest work-group for the sub-group functions. It is the number of bits in a ballot.
const maxLanes = 128

// largeGroup is a work-group with more sub-groups than a sub-group has lanes. Like every work-group, it is halved until
// the kernel accepts it.
var largeGroup = group{1023}

// A callSite is one call in function.cl: a function with one type in one setting.
type callSite struct {
	family   *family
	function *function
	element  element
	setting  setting
}

// A call is one case: a call site and a work-group size.
type call struct {
	callSite
	group group
}

// Tests returns a test for each function.
func Tests() harness.Suite {
	var suite harness.Suite
	for i := range families {
		family := &families[i]
		for j := range family.functions {
			suite = append(suite, test(family, &family.functions[j]))
		}
	}
	return suite
}

func test(family *family, f *function) harness.Test[call] {
	return harness.Test[call]{
		Name: path.Join(functionGroup, family.name, f.name, f.overload),
		Rule: family.rule,
		// QuickOnly selects the cases of the quick profile.
		Params: harness.Combine(func(c *call) harness.Fields {
			return harness.Fields{
				harness.Vary("type", &c.element, f.types...),
				harness.Vary("setting", &c.setting, settings...),
				harness.Vary("group", &c.group, family.groups(f)...),
			}
		}).
			Derive(func(c *call) { c.family, c.function = family, f }).
			Where(call.exists).
			QuickOnly(call.quick),
		Needs:   call.needs,
		Program: func(c call) string { return c.batchKey().program() },
		// Several cases share one kernel, to save build time.
		Batched: true,
		Run:     func(t *harness.T, c call) { c.run(t) },
	}
}

// groups lists the work-group sizes. The first ends in a partial sub-group, whatever the sub-group size is.
func (family *family) groups(f *function) []group {
	switch {
	case f.form == at2D:
		return []group{{5, 7}, {16, 8}}
	case f.form == at3D:
		return []group{{5, 7, 3}, {8, 4, 4}}
	case family.workGroup && f.form == indexed:
		return []group{{101}, {128}, largeGroup}
	case family.workGroup:
		return []group{{5, 7, 3}, {101}, {128}, {1}, largeGroup}
	}
	return []group{{101}, {128}}
}

// settingTypes are the types with which a function is tested in every setting.
var settingTypes = elements(harness.Int8, harness.Int32, harness.Uint64, harness.Float)

func (c call) exists() bool {
	isFirstGroup := c.group == c.family.groups(c.function)[0]
	return c.defined() && (c.group != largeGroup || c.setting == plainSetting) &&
		(isFirstGroup || !c.setting.isUnoptimisedAtSize())
}

// defined reports whether the call site exists: the call must be legal. To limit the number of builds, most settings
// use only a few types.
func (p callSite) defined() bool {
	switch {
	case p.setting == someLanes:
		return p.family.activity != allMustCall
	case p.setting == someSubGroups && (p.family.activity != allMustCall || p.family.workGroup):
		return false
	case p.setting.sharesIndex() && (p.function.argument == nil || p.function.form.fence()):
		return false
	case p.setting == uniform && (p.function.form == noArguments || p.function.form.fence()):
		return false
	case p.setting.sized() && p.family.workGroup:
		return false
	case p.setting.isUnoptimisedAtSize():
		return p.element == p.function.types[0]
	case p.setting == largest && slices.Contains(p.function.types, u16): // wide sub-groups take seconds to build
		return p.element == u16
	}
	return p.setting == plainSetting || len(p.function.types) == 1 || slices.Contains(settingTypes, p.element)
}

func (p callSite) needs() []harness.Need {
	var needs []harness.Need
	if !p.family.workGroup {
		needs = p.route().Needs(p.setting.unoptimisedSize(), 4)
	}
	if p.family.needs != nil {
		needs = append(needs, p.family.needs(p.element)...)
	}
	if p.setting.sized() {
		needs = append(needs, harness.Extension("cl_intel_required_subgroup_size"))
	}
	return slices.Concat(needs, p.function.needs, p.element.Needs())
}
