package functions

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/lanes"
	"clconform/reference/numeric"
	"clconform/suites/internal/batch"
	"clconform/suites/internal/subgroups"
)

// This file runs one case. A team is the work-items that call a function together, and a lane is one of them. The
// layout is the sub-group ids that the work-items report. Each work-group gets one pattern, which is a kind of input.
// "which" is the number of the call in a kernel that several cases share.

const (
	// idsSize is the size of the word in which a work-item reports its ids: 10 bits for its lane, 8 for its sub-group,
	// and the rest for the maximum sub-group size.
	idsSize = 4
	// loopRounds is the number of iterations in the setting inLoop. It must divide the number of patterns.
	loopRounds = 3
	// noCall is not the number of any call site, so a shared kernel that is given it only reports its ids.
	noCall = -1
	// untouched fills the results before a launch.
	untouched = 0xa5
)

// placedTeam is a team with the positions of its lanes' inputs and results in the buffers.
type placedTeam struct {
	lanes.Team
	group int   // the index of its work-group
	items []int // the lanes' linear local ids
}

// run checks the function in the shared kernel and, if it fails there, in a kernel of its own.
func (c call) run(t *harness.T) {
	seed, callSites := t.Rand().Uint64(), c.batchKey().claimed(t.Device())
	batch.Member[callSite]{
		Self:   c.callSite,
		All:    callSites,
		Name:   func(p callSite) string { return functionGroup + "/" + p.name() },
		Shared: func(callSites []callSite) (*cl.Kernel, error) { return c.shared(t, callSites) },
		Symbol: func(p callSite) string { return p.function.name },
		Own:    func() *cl.Kernel { return c.kernel(t) },
		Try:    func(k *cl.Kernel, which int) batch.Findings { return c.try(t, k, which, seed) },
	}.Run(t)
}

// try launches a kernel twice: to learn how the device forms its sub-groups, and then with inputs made for those.
func (c call) try(t *harness.T, k *cl.Kernel, which int, seed uint64) (found batch.Findings) {
	c.group = c.fittingGroup(t, k)
	layout, _ := c.launch(t, k, noCall, c.blankArguments(len(patterns)))
	teams := c.teams(&found, layout)
	if teams == nil {
		ran := bytes.Count(layout, []byte{untouched}) < len(layout)
		if ran {
			t.Spoil() // use a new process: a function that used such ids may have written anywhere
		}
		return found
	}
	if size := c.setting.unoptimisedSize(); size != subgroups.AnySize && teams[0].MaxSize != int(size) {
		found.Wrong(otherSize, func() harness.Check { return explainSize(layout, size) })
		return found
	}
	c.assignInputs(t.Device(), rand.New(rand.NewPCG(seed, 0)), teams)
	teams, layout = c.inputs(t, teams, layout)
	ids, results := c.launch(t, k, which, c.arguments(teams))
	if !bytes.Equal(ids, layout) {
		found.Wrong(changedLayout, func() harness.Check { return explainChange(ids, layout) })
		return found
	}
	for _, team := range teams {
		c.checkResults(t.Device(), &found, team, ids, results)
	}
	return found
}

// fittingGroup halves the case's work-group until the kernel takes it, and the device has the memory for its launch.
func (c call) fittingGroup(t *harness.T, k *cl.Kernel) group {
	// The kernel's own local memory may include what its work-group functions take.
	kernelLocal := harness.Must(k.WorkGroupInfo(cl.KernelLocalMemSize))
	local := func() harness.Need { return harness.LocalMemory(kernelLocal + c.localBytes()) }
	global := func() harness.Need { return harness.GlobalMemory(c.globalBytes()) }
	fits := func() bool {
		return harness.Must(k.Fits(c.group.Local()...)) && local().Met(t.Device()) && global().Met(t.Device())
	}
	for c.group[0] > 1 && !fits() {
		c.group[0] = (c.group[0] + 1) / 2
	}
	t.RequireGroup(k, c.group.Local()...)
	t.Require(local(), global())
	return c.group
}

// globalBytes is the size of all the buffers of a launch.
func (c call) globalBytes() int {
	const words = 4 // the ids, an index, a cluster's size and whether the work-item is active
	return len(patterns) * c.group.Items() * (words*u32.Size() + 2*c.element.Size() + c.resultType().Size())
}

// localBytes is the size of the kernel's local argument. Only the sub-group barriers use it, a word in each work-item.
func (c call) localBytes() int {
	if c.family.workGroup {
		return u32.Size()
	}
	return c.group.Items() * u32.Size()
}

// rounds is the number of input patterns that each work-group processes, one after the other.
func (c call) rounds() int {
	if c.setting == inLoop {
		return loopRounds
	}
	return 1
}

// inputs returns all the work-groups or, while a reproducer is made, only those that the fault needs, renumbered.
func (c call) inputs(t *harness.T, teams []placedTeam, layout []byte) (selected []placedTeam, selectedLayout []byte) {
	rounds := c.rounds()
	positions := harness.Positions(t, len(patterns)/rounds)
	if rounds*len(positions) == len(patterns) {
		return teams, layout
	}
	for round := range rounds {
		for i, position := range positions {
			group := round*len(patterns)/rounds + position
			selectedLayout = append(selectedLayout, c.idsOf(layout, group)...)
			for _, team := range teams {
				if team.group == group {
					team.group = round*len(positions) + i
					selected = append(selected, team)
				}
			}
		}
	}
	return selected, selectedLayout
}

func (c call) idsOf(ids []byte, group int) []byte {
	size := c.group.Items() * idsSize
	return ids[group*size:][:size]
}

// teams reads the layout, and returns nil if it is impossible. All lanes start active, with values of 0.
func (c call) teams(found *batch.Findings, ids []byte) (teams []placedTeam) {
	items := make([]lanes.Item, c.group.Items())
	for g := range patterns {
		for i, word := range cl.View[uint32](c.idsOf(ids, g)) {
			items[i] = lanes.Item{Lane: int(word & 0x3ff), SubGroup: int(word >> 10 & 0xff), MaxSize: int(word >> 18)}
		}
		members, err := lanes.Members(items)
		if wrong, ok := errors.AsType[*lanes.LayoutError](err); ok {
			found.Wrong(wrong.Rule, func() harness.Check { return explainLayout(wrong, items, c.idsOf(ids, g), g) })
			return nil
		}
		for _, list := range members {
			team := lanes.Team{Lanes: c.blankLanes(len(list)), MaxSize: items[0].MaxSize, Type: c.element.Number()}
			teams = append(teams, placedTeam{team, g, list})
		}
	}
	return teams
}

func (c call) blankLanes(n int) []lanes.Lane {
	width := c.element.Count
	all, storage := make([]lanes.Lane, n), make(lanes.Value, 2*n*width)
	for id := range all {
		all[id] = lanes.Lane{Active: true, X: storage[2*id*width:][:width], Y: storage[(2*id+1)*width:][:width]}
	}
	return all
}

// arguments are a launch's inputs, with an entry for each work-item.
type arguments struct {
	xs, ys               []byte   // the values: X and Y of lanes.Lane
	ns, clusters, active []uint32 // lanes.Lane.N, the cluster size, and whether the work-item makes the call
}

// blankArguments returns placeholder inputs that are valid however the driver forms its sub-groups.
func (c call) blankArguments(groups int) arguments {
	n := groups * c.group.Items()
	a := arguments{
		xs: make([]byte, n*c.element.Size()), ys: make([]byte, n*c.element.Size()),
		ns: make([]uint32, n), clusters: slices.Repeat([]uint32{1}, n), active: make([]uint32, n),
	}
	// For a barrier, n is the work-item whose value is read after it.
	if c.function.form.fence() {
		for i := range a.ns {
			a.ns[i] = uint32(i % c.group.Items())
		}
	}
	return a
}

func (c call) arguments(teams []placedTeam) arguments {
	a := c.blankArguments(teams[len(teams)-1].group + 1)
	for _, team := range teams {
		for id, l := range team.Lanes {
			at := team.group*c.group.Items() + team.items[id]
			c.element.Store(a.xs[at*c.element.Size():], l.X)
			c.element.Store(a.ys[at*c.element.Size():], l.Y)
			a.ns[at], a.clusters[at], a.active[at] = l.N, uint32(team.Cluster), numeric.FromBool[uint32](l.Active)
			if c.function.form.fence() {
				a.ns[at] = uint32(team.items[l.N])
			}
		}
	}
	return a
}

func (c call) launch(t *harness.T, k *cl.Kernel, which int, a arguments) (ids, results []byte) {
	defer func(release func() error) { harness.Do(release()) }(t.CL().Scope())
	n, global := len(a.ns), c.group.Local()
	global[len(global)-1] *= n / c.group.Items() / c.rounds()
	idBytes, resultBytes := n*idsSize, n*c.resultType().Size()
	idsBuffer := t.Buffer(bytes.Repeat([]byte{untouched}, idBytes))
	resultsBuffer := t.Buffer(bytes.Repeat([]byte{untouched}, resultBytes))
	harness.Do(k.Launch(cl.Range{Global: global, Local: c.group.Local()},
		idsBuffer, resultsBuffer, t.Buffer(a.xs), t.Buffer(a.ys),
		t.Buffer(cl.Bytes(a.ns)), t.Buffer(cl.Bytes(a.clusters)), t.Buffer(cl.Bytes(a.active)),
		cl.Local(c.localBytes()), cl.Value(uint32(n)), cl.Value(uint32(which))))
	return t.Read(idsBuffer, idBytes), t.Read(resultsBuffer, resultBytes)
}
