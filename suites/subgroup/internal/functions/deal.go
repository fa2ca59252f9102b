package functions

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"clconform/harness/cl"
	"clconform/reference/lanes"
)

// deal gives the teams their inputs.
func (c call) deal(d *cl.Device, r *rand.Rand, teams []seated) {
	specials := c.element.HasSpecials(d)
	turns := map[int]int{} // by the team's size
	for i := range teams {
		team := &teams[i]
		clusterSizes := bits.Len(uint(min(team.MaxSize, largestGroup)))
		team.Cluster = 1 << (team.group % clusterSizes)
		size := len(team.Lanes)
		h := hand{Team: team.Team, Rand: r, pattern: patterns[team.group], chosen: r.IntN(size), specials: specials}
		if h.pattern == oddOneOut {
			h.chosen = fromBothEnds(turns[size], size)
			turns[size]++
		}
		switch c.setting {
		case uniform:
			h.pattern = same
		case someLanes:
			h.thin()
		case someGroups:
			for id := range team.Lanes {
				team.Lanes[id].Active = team.group%5 != 0
			}
		}
		c.function.values(h)
		if c.function.argument != nil {
			c.function.argument(h)
		}
	}
	if c.setting == uniform {
		unify(teams)
	}
}

// fromBothEnds counts 0, size-1, 1, size-2 and so on.
func fromBothEnds(turn, size int) int {
	turn %= size
	if turn%2 == 0 {
		return turn / 2
	}
	return size - 1 - turn/2
}

// unify gives all the lanes of each work-group the same arguments, with an index that even the shortest team has.
func unify(teams []seated) {
	shortest := slices.MinFunc(teams, func(a, b seated) int { return len(a.Lanes) - len(b.Lanes) })
	var model lanes.Lane
	for i, team := range teams {
		if i == 0 || team.group != teams[i-1].group {
			model = team.Lanes[0]
			model.N %= uint32(len(shortest.Lanes))
		}
		for id := range team.Lanes {
			team.Lanes[id] = model
		}
	}
}
