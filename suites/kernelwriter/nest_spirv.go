package kernelwriter

import (
	"fmt"

	"clconform/harness"
	"clconform/internal/launch"
	"clconform/reference/tile"
)

// This file gives the nests to the driver as SPIR-V, where it gets their control flow as a graph of blocks. Making a
// module is slow, so several nests share one.

// quickModules has each level, leaf, guard and surround at least once.
var quickModules = map[harness.BuildMode]bundle[nest]{
	harness.SPIRV: {
		{unevenIf, noLevel, returnLeaf, neverTakenByItem, betweenBarriers, harness.SPIRV},
		{barrierLoop, unevenIf, continueLeaf, someItems, withHeldRead, harness.SPIRV},
		{evenLoop, barrierIf, barrierLeaf, someGroups, betweenBarriers, harness.SPIRV},
		{unevenLoop, evenLoop, gotoLeaf, someItems, nothingAround, harness.SPIRV},
	},
	harness.SPIRVUnoptimised: {
		{evenIf, unevenLoop, breakLeaf, someItems, betweenBarriers, harness.SPIRVUnoptimised},
		{barrierIf, barrierLoop, gotoLeaf, neverTaken, withHeldRead, harness.SPIRVUnoptimised},
		{evenLoop, evenIf, returnLeaf, someGroups, nothingAround, harness.SPIRVUnoptimised},
	},
}

func (n nest) isInQuickModule() bool { return quickModules[n.build].has(n) }

// module returns the nests that share n's module. Outside the quick profile they differ only in the leaf and its guard.
func (n nest) module() (nests bundle[nest]) {
	if n.isInQuickModule() {
		return quickModules[n.build]
	}
	for _, n.leaf = range leaves {
		for _, n.guard = range guards {
			if n.valid() && !n.isInQuickModule() {
				nests = append(nests, n)
			}
		}
	}
	return nests
}

var nestingInSPIRV = harness.Test[nest]{
	Name:    "kernelwriter/control/nest_spirv",
	Rule:    nestRule,
	Params:  nests(harness.SPIRV, harness.SPIRVUnoptimised).QuickOnly(nest.isInQuickModule),
	Limits:  timeFactor,
	Program: func(n nest) string { return fmt.Sprint("kernelwriter module ", n.module()[0]) },
	Run: func(t *harness.T, n nest) {
		kernelOf := func(n nest) *tile.Program { return n.scenario().sharedJob(t, nil, unevenGroup).Program }
		job := n.scenario().sharedJob(t, t.Random(64*unevenGroup.items()), unevenGroup)
		seen := n.module().runner(t, n, n.build, kernelOf)(job)
		launch.Compare(t, job, launch.Expect(t, job), seen)
	},
}
