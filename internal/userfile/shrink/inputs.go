package shrink

import (
	"fmt"
	"slices"
	"strconv"

	"clconform/internal/userfile"
	"clconform/internal/userfile/piglit"
)

// This file makes the range and the arguments of a launch smaller.

func withTest(j userfile.Job, change func(*piglit.Test)) userfile.Job {
	j.Test = j.Test.Clone()
	change(j.Test)
	return j
}

func groupSide(t *piglit.Test, axis int) int {
	if t.Range.Local == nil {
		return 1
	}
	return t.Range.Local[axis]
}

// growingRanges lists a job with one work-group, then with more along each axis, and last with its own range.
func growingRanges(j userfile.Job) (jobs []userfile.Job) {
	for groups := 1; ; groups *= 4 {
		smaller := withTest(j, func(t *piglit.Test) {
			for axis, side := range t.Range.Global {
				t.Range.Global[axis] = min(side, groups*groupSide(t, axis))
			}
		})
		if jobs = append(jobs, smaller); slices.Equal(smaller.Test.Range.Global, j.Test.Range.Global) {
			return jobs
		}
	}
}

// A step changes a test a little, or reports that it cannot.
type step func(*piglit.Test) bool

func (s *shrinker) shrinkInputs() {
	test := s.current().Test
	if test == nil {
		return
	}
	var steps []step
	for axis := range test.Range.Global {
		steps = append(steps, fewerGroups(axis), smallerGroups(axis))
	}
	for i := range test.In {
		steps = append(steps, halfOfBuffer(i), zeroed(i))
	}
	for _, step := range steps {
		for applies := true; applies; {
			smaller := withTest(s.current(), func(t *piglit.Test) { applies = step(t) })
			applies = applies && s.try(smaller)
		}
	}
}

func fewerGroups(axis int) step {
	return func(t *piglit.Test) bool {
		side := groupSide(t, axis)
		t.Range.Global[axis] = t.Range.Global[axis] / side / 2 * side
		return t.Range.Global[axis] > 0
	}
}

func smallerGroups(axis int) step {
	return func(t *piglit.Test) bool {
		side := groupSide(t, axis)
		if side == 1 {
			return false
		}
		t.Range.Local[axis], t.Range.Global[axis] = side/2, max(1, t.Range.Global[axis]/side)*(side/2)
		return true
	}
}

func isAliased(t *piglit.Test, a piglit.Argument) bool {
	_, found := t.AliasOf(a.Name)
	return found
}

func halfOfBuffer(i int) step {
	return func(t *piglit.Test) bool {
		const word = 8
		a := t.In[i]
		if a.Kind != piglit.Buffer || !a.IsMemory() || isAliased(t, a) || a.Bytes() < 2*word {
			return false
		}
		t.In[i] = a.WithData(a.Content(nil)[:a.Bytes()/2/word*word])
		return true
	}
}

func zeroed(i int) step {
	return func(t *piglit.Test) bool {
		a := t.In[i]
		if !a.IsMemory() || !slices.ContainsFunc(a.Content(nil), func(b byte) bool { return b != 0 }) {
			return false
		}
		t.In[i] = a.WithData(make([]byte, a.Bytes()))
		return true
	}
}

// rebound returns the test for a kernel that has only some of the parameters, or false if it has a new one. Memory that
// loses its parameter stays only if an alias or a pointer may reach it.
func rebound(test *piglit.Test, before, after []string) (*piglit.Test, bool) {
	if slices.ContainsFunc(after, func(name string) bool { return !slices.Contains(before, name) }) {
		return nil, false
	}
	t := test.Clone()
	for i, a := range t.In {
		if a.Index != piglit.NoParameter {
			t.In[i].Index = slices.Index(after, before[a.Index])
		}
	}
	t.In = slices.DeleteFunc(t.In, func(a piglit.Argument) bool {
		return a.Index == piglit.NoParameter && !a.IsMemory()
	})
	aliases := t.Clone()
	t.In = slices.DeleteFunc(t.In, func(a piglit.Argument) bool {
		return a.Index == piglit.NoParameter && a.Kind != piglit.SVM && !isAliased(aliases, a)
	})
	return t, true
}

// renumbered names each argument after its index again, as a file must.
func renumbered(test *piglit.Test) *piglit.Test {
	t, names := test.Clone(), map[string]string{}
	for i, a := range t.In {
		if names[a.Name] = strconv.Itoa(a.Index); a.Index == piglit.NoParameter {
			names[a.Name] = fmt.Sprint("memory", i)
		}
	}
	for i, a := range t.In {
		t.In[i].Name, t.In[i].Part.Of = names[a.Name], names[a.Part.Of]
	}
	return t
}
