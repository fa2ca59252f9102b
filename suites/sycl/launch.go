package sycl

import (
	_ "embed"
	"fmt"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/lanes"
	"clconform/suites/internal/sycl"
)

// This file runs group.cpp.txt, and finds out which work-items formed each group.

//go:embed group.cpp.txt
var groupProgram string

// workGroups is the number of work-groups in a launch.
const workGroups = 4

// The words of the struct Item in group.cpp.txt.
const (
	argumentWord = iota
	groupWord
	laneWord
	sizeWord
	maxSizeWord
	countWord
	returnedWord
	itemWords
)

// launch is one run of a kernel. Once it has run, its slices hold what the kernel left.
type launch struct {
	params
	kernel, function string
	part             string // the Part of group.cpp.txt that has the function
	argument         int

	items           []byte // the struct Item of each work-item
	inputs, outputs []byte // a value for each work-item; one more input is the initial value
	ranges          []byte // see rangeOf
}

// team is a sub-group or a work-group.
type team struct {
	members  []int // the work-items by their linear id in the group, each as its index in the launch
	index    int   // differs between teams, and is below the number of work-items
	siblings int   // the number of teams in its work-group
	name     string
}

func (p params) total() int { return workGroups * p.local.Items() }

// newLaunch fills the memory with random bytes, which show what a kernel has not written.
func (p params) newLaunch(t *harness.T, family, function string) *launch {
	size := p.element.size()
	return &launch{
		params: p, kernel: family + "_" + p.element.name, function: function, part: family,
		items:  t.Random(4 * itemWords * p.total()),
		inputs: t.Random(size * (p.total() + 1)), outputs: t.Random(size * p.total()),
		ranges: t.Random(size * p.total() * (2*p.count + 1)),
	}
}

func (l *launch) word(item, word int) []byte { return l.items[4*(itemWords*item+word):][:4] }

// at gives one value of a slice of values.
func (l *launch) at(values []byte, i int) []byte {
	return values[i*l.element.size():][:l.element.size()]
}

// rangeOf gives the memory of a team's joint algorithm: count inputs, count outputs, and one value that must stay.
func (l *launch) rangeOf(ranges []byte, teamIndex int) []byte {
	size := l.element.size() * (2*l.count + 1)
	return ranges[teamIndex*size:][:size]
}

// run calls check for each team, unless the ids that the work-items report do not form teams.
func (l *launch) run(t *harness.T, check func(team)) {
	program := groupProgram
	if !sycl.Takes(t, program) {
		program = "#define PARTS " + l.part + "_part\n" + program
	}
	l.runProgram(t, program, check)
}

// runProgram is run for another program that takes the same options and blobs.
func (l *launch) runProgram(t *harness.T, program string, check func(team)) {
	options := sycl.Options{
		"kernel": l.kernel, "function": l.function, "scope": l.scope, "argument": l.argument, "count": l.count,
		"init": l.hasInit, "in_place": l.inPlace,
		"work_groups": workGroups, "size0": l.local[0], "size1": l.local[1], "size2": l.local[2],
	}
	sycl.RunWith(t, program, options, [][]byte{l.items, l.inputs, l.outputs, l.ranges}, func(after [][]byte) {
		l.items, l.outputs, l.ranges = after[0], after[2], after[3]
		for group := range workGroups {
			for _, one := range l.teams(t, group) {
				check(one)
			}
		}
	})
}

func (l *launch) teams(t *harness.T, group int) (teams []team) {
	items := make([]lanes.Item, l.local.Items())
	first := group * len(items)
	for i := range items {
		word := func(w int) int { return int(cl.Uint(l.word(first+i, w))) }
		items[i] = lanes.Item{SubGroup: word(groupWord), Lane: word(laneWord), MaxSize: word(maxSizeWord)}
	}
	all, err := lanes.Members(items)
	if err != nil {
		got := harness.Finding{Seen: err.Error(), Acceptable: "an id of its own for each work-item"}
		where := fmt.Sprint("work-group ", group)
		t.Check(harness.Check{Cause: "the ids do not divide a work-group", Where: where, Got: got})
	}
	for _, members := range all {
		id := items[members[0]].SubGroup
		one := team{index: first + id, siblings: len(all), name: fmt.Sprint("work-group ", group)}
		if l.scope == subGroup {
			one.name += fmt.Sprint(", sub-group ", id)
		}
		for _, member := range members {
			one.members = append(one.members, first+member)
		}
		teams = append(teams, one)
	}
	return teams
}

// checkOutput compares the output of the work-item that has this linear id in its team.
func (l *launch) checkOutput(t *harness.T, one team, lane int, want []byte) {
	seen := l.at(l.outputs, one.members[lane])
	t.Equal("wrong result of a group function", l.element.scalar, seen, want, func(component int) string {
		return fmt.Sprintf("%s of %d work-items, linear id %d, component %d",
			one.name, len(one.members), lane, component)
	})
}

// checkWord compares a word of a work-item's struct Item.
func (l *launch) checkWord(t *harness.T, cause string, one team, lane, word, want int) {
	t.Equal(cause, harness.Uint32, l.word(one.members[lane], word), cl.Bytes([]uint32{uint32(want)}), func(int) string {
		return fmt.Sprintf("%s, linear id %d", one.name, lane)
	})
}
