package functions

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"clconform/harness/cl"
	"clconform/reference/lanes"
	"clconform/reference/numeric"
)

// This file chooses the inputs of a launch. A team is the work-items that call a function together, and a lane is one
// of them. Each work-group has a pattern, which is a kind of input, such as oddOneOut, in which one lane differs from
// the others. The setting is the code around the call.

// assignInputs gives each team its values, its indices and its active lanes.
func (c call) assignInputs(d *cl.Device, r *rand.Rand, teams []placedTeam) {
	hasInfAndNaN := c.element.HasSpecials(d)
	teamsSeen := map[int]int{} // by the team's size
	for i := range teams {
		team := &teams[i]
		team.Cluster = clusterSize(team.group, team.MaxSize)
		size := len(team.Lanes)
		inputs := teamInputs{
			Team: team.Team, Rand: r, pattern: patterns[team.group], chosen: r.IntN(size), hasInfAndNaN: hasInfAndNaN,
		}
		if inputs.pattern == oddOneOut {
			inputs.chosen = fromBothEnds(teamsSeen[size], size)
			teamsSeen[size]++
		}
		switch c.setting {
		case uniform:
			inputs.pattern = same
		case someLanes:
			inputs.deactivateSome()
		case someSubGroups:
			inputs.activate(r.IntN(3) != 0)
		case someGroups:
			inputs.activate(team.group%5 != 0)
		}
		c.function.values(inputs)
		if c.function.argument != nil {
			c.function.argument(inputs)
		}
	}
	if c.setting == uniform || c.setting.sharesIndex() {
		c.unify(teams)
	}
}

// clusterSize returns a work-group's cluster size. The work-groups of one pattern take the powers of two in turn.
func clusterSize(group, maxSize int) int {
	n := int(patterns[group])
	for _, earlier := range patterns[:group] {
		n += numeric.FromBool[int](earlier == patterns[group])
	}
	return 1 << (n % bits.Len(uint(min(maxSize, maxLanes))))
}

// fromBothEnds counts 0, size-1, 1, size-2 and so on.
func fromBothEnds(n, size int) int {
	n %= size
	if n%2 == 0 {
		return n / 2
	}
	return size - 1 - n/2
}

// constants are the indices that function.cl passes as literals in the setting constantIndex.
var constants = []uint32{0, 1, 2, 4, 7, 16}

// unify gives all lanes of each work-group the same index, which is valid even in the smallest team. In the setting
// uniform it also gives them the same values.
func (c call) unify(teams []placedTeam) {
	smallestTeam := slices.MinFunc(teams, func(a, b placedTeam) int { return len(a.Lanes) - len(b.Lanes) })
	shortest := uint32(len(smallestTeam.Lanes))
	literals := slices.DeleteFunc(slices.Clone(constants), func(n uint32) bool { return n >= shortest })
	var firstLane lanes.Lane
	for i, team := range teams {
		if i == 0 || team.group != teams[i-1].group {
			firstLane = team.Lanes[0]
			// N is the lane's index argument.
			firstLane.N %= shortest
			if c.setting == constantIndex {
				firstLane.N = literals[team.group%len(literals)]
			}
		}
		for id := range team.Lanes {
			team.Lanes[id].N = firstLane.N
			if c.setting == uniform {
				team.Lanes[id] = firstLane
			}
		}
	}
}
