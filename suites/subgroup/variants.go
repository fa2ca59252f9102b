package subgroup

import (
	"fmt"

	"clconform/harness"
	"clconform/reference/lanes"
	"clconform/suites/internal/subgroups"
)

// This file adds cases to the tests of Intel's block functions. A move is one load or store of a block by each
// sub-group, and every byte that it moves is compared with the model.

// blockVariants runs intel_sub_group_block_read and intel_sub_group_block_write on sub-buffers and host memory, and by
// their names that end in _ui.
func blockVariants() harness.Suite {
	perLane := func(m *move) harness.Field { return harness.Vary("per_lane", &m.perLane, 1, 2, 4, 8, 16) }
	// QuickAmong limits the cases from which the quick profile is drawn.
	byBufferKind := harness.Combine(func(m *move) harness.Fields {
		return harness.Fields{
			harness.Vary("", &m.bufferKind, bufferKinds...),
			harness.Vary("type", &m.element, integers...),
			perLane(m),
		}
	}).QuickAmong(func(m move) bool { return m.perLane < 16 })
	byAlias := harness.Combine(func(m *move) harness.Fields { return harness.Fields{perLane(m)} }).
		Derive(func(m *move) { m.element, m.alias = u32, true })

	var suite harness.Suite
	for _, d := range []direction{load, store} {
		suite = append(suite,
			blockVariant("block_in", bufferKindRule, d, byBufferKind),
			blockVariant("block_ui", blockRule, d, byAlias),
		)
	}
	return suite
}

// blockVariant declares the defined cases among params, at the sub-group size that the device chooses.
func blockVariant(name string, rule harness.Rule, d direction, params harness.Params[move]) harness.Test[move] {
	return harness.Test[move]{
		Name: fmt.Sprintf("subgroup/%s/%s", d, name),
		Rule: rule,
		Params: params.Derive(func(m *move) {
			m.direction, m.route, m.memory, m.size = d, subgroups.Block, global, anySize
			m.fit, m.placement, m.alignment = whole, lanes.Striped, least
		}).Where(move.defined),
		Needs:   move.needs,
		Program: move.program,
		Run:     func(t *harness.T, m move) { m.run(t) },
	}
}
