package sequences

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/reference/memory"
)

// injectedFaults selects, for each fault, the steps that a driver would lose. A fault shows if a later read differs.
var injectedFaults = map[string]func(s memory.Sequence, step memory.Step) bool{
	"a fill is lost": func(_ memory.Sequence, step memory.Step) bool { return step.Op == memory.Fill },
	"a kernel on a sub-buffer is lost": func(s memory.Sequence, step memory.Step) bool {
		return step.Op == memory.Kernel && s.Object(step.To.Object).Kind == memory.SubBuffer
	},
	"a copy behind an event of another queue is lost": func(s memory.Sequence, step memory.Step) bool {
		return step.Op == memory.Copy && slices.ContainsFunc(s.Steps, func(other memory.Step) bool {
			return other.Op.IsCommand() && other.Queue != step.Queue && slices.Contains(step.After, other.ID)
		})
	},
	"a write to an image over a buffer is lost": func(s memory.Sequence, step memory.Step) bool {
		to := s.Object(step.To.Object)
		return step.Op == memory.Write && to.Kind.IsImage() && to.Parent != 0
	},
}

func failsWith(isLost func(memory.Sequence, memory.Step) bool) func(memory.Sequence) bool {
	return func(s memory.Sequence) bool {
		wrong := s
		wrong.Steps = slices.Clone(s.Steps)
		for i, step := range s.Steps {
			if isLost(s, step) { // a migration keeps its place in the order, and moves nothing
				wrong.Steps[i] = memory.Step{
					ID: step.ID, Op: memory.Migrate, Queue: step.Queue,
					To: memory.Place{Object: step.To.Object}, After: step.After,
				}
			}
		}
		want, err := memory.Run(s)
		if err != nil {
			panic(err)
		}
		seen, err := memory.Run(wrong)
		sameData := func(a, b memory.Result) bool { return slices.Equal(a.Want, b.Want) }
		return err == nil && !slices.EqualFunc(want.Results, seen.Results, sameData)
	}
}

func TestTwoHundredCommandsShrinkToFive(t *testing.T) {
	for name, isLost := range injectedFaults {
		t.Run(name, func(t *testing.T) {
			g, fails := NewWithT(t), failsWith(isLost)
			for seed, found := uint64(1), 0; found < 5; seed++ {
				g.Expect(seed).To(BeNumerically("<", 500), "too few sequences show the fault")
				model, err := generate(fullDevices(), 1, seed, 208)
				g.Expect(err).To(Succeed())
				if commandsIn(model.Sequence) < 200 || !fails(model.Sequence) {
					continue
				}
				found++
				shrunk := shrink(model.Sequence, fails, func(memory.Sequence) bool { return false })
				g.Expect(fails(shrunk)).To(BeTrue())
				g.Expect(commandsIn(shrunk)).To(BeNumerically("<=", 5), listing(shrunk))
			}
		})
	}
}
