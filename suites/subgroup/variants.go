package subgroup

import (
	"fmt"

	"clconform/harness"
	"clconform/reference/lanes"
	"clconform/suites/internal/subgroups"
)

// blockVariants run the block functions on the other kinds of buffer, and by their other names.
func blockVariants() harness.Suite {
	perLane := harness.Over("per_lane", func(m *move) *int { return &m.perLane }, 1, 2, 4, 8, 16)
	inHomes := harness.Cross(
		harness.Over("", func(m *move) *home { return &m.home }, homes...),
		harness.Over("type", func(m *move) *element { return &m.element }, integers...),
		perLane,
	).QuickAmong(func(m move) bool { return m.perLane < 16 })

	var suite harness.Suite
	for _, d := range []direction{load, store} {
		suite = append(suite,
			blockVariant("block_in", homeRule, d, inHomes, func(*move) {}),
			blockVariant("block_ui", blockRule, d, harness.Cross(perLane), func(m *move) { m.element, m.alias = u32, true }),
		)
	}
	return suite
}

// blockVariant declares the defined cases among params, at the device's own size. fixed sets what no axis does.
func blockVariant(name string, rule harness.Rule, d direction, params harness.Params[move], fixed func(*move)) harness.Test[move] {
	complete := func(m move) move {
		m.direction, m.route, m.memory, m.size = d, subgroups.Block, global, anySize
		m.fit, m.placement, m.alignment = whole, lanes.Striped, least
		fixed(&m)
		return m
	}
	return harness.Test[move]{
		Name:    fmt.Sprintf("subgroup/%s/%s", d, name),
		Rule:    rule,
		Params:  params.Where(func(m move) bool { return complete(m).defined() }),
		Needs:   func(m move) []harness.Need { return complete(m).needs() },
		Program: func(m move) string { return complete(m).program() },
		Run:     func(t *harness.T, m move) { complete(m).run(t) },
	}
}
