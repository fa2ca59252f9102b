package sequences

import (
	"bytes"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"clconform/reference/lifecycle"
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
				g.Expect(commandsIn(shrunk)).To(BeNumerically("<=", 5), describeSequence(shrunk))
			}
		})
	}
}

// Each of these faults shows in any sequence that has such a step.
func TestOptionalFeaturesShrinkToWhatTheFaultNeeds(t *testing.T) {
	const clonedKernel = "(build, )?clone, (compile, )?create_kernel, from_source(, link)?"
	for want, isFaulty := range map[string]func(s memory.Sequence, step memory.Step) bool{
		"command_buffer, fill": func(_ memory.Sequence, step memory.Step) bool {
			return step.Op == memory.Fill && step.Into != 0 && step.Pattern != 0
		},
		clonedKernel: func(_ memory.Sequence, step memory.Step) bool {
			return step.Call.Op == lifecycle.Clone
		},
		"signal": func(_ memory.Sequence, step memory.Step) bool { return step.Op == memory.WaitSemaphore },
		"host_write, shared_usm": func(s memory.Sequence, step memory.Step) bool {
			return step.Op == memory.HostWrite && s.Object(step.To.Object).Kind == memory.SharedUSM
		},
	} {
		fails := func(s memory.Sequence) bool {
			return slices.ContainsFunc(s.Steps, func(step memory.Step) bool { return isFaulty(s, step) })
		}
		g := NewWithT(t)
		for seed := uint64(1); ; seed++ {
			g.Expect(seed).To(BeNumerically("<", 500), "no sequence shows the fault")
			if model, _ := generate(fullDevices(), 2, seed, usualLength); fails(model.Sequence) {
				shrunk := shrink(model.Sequence, fails, func(memory.Sequence) bool { return false })
				g.Expect(shape(shrunk)).To(MatchRegexp("^"+want+"$"), describeSequence(shrunk))
				break
			}
		}
	}
}

// Enqueuing a command-buffer must have the effect of its commands. The model computes the two in different ways.
func TestACommandBufferEqualsItsCommands(t *testing.T) {
	without := slices.DeleteFunc(Themes(), func(word string) bool { return word == string(memory.CreateCommandBuffer) })
	// The data of a fill or a kernel depends on its ID, which the commands do not keep.
	without = append(without, "fill", "kernel", "update")
	rapid.Check(t, func(t *rapid.T) {
		g, d := NewWithT(t), fullDevices()
		recorded, err := generate(d, 2, rapid.Uint64().Draw(t, "seed"), usualLength, without...)
		g.Expect(err).To(Succeed())
		s := recorded.Sequence
		for _, step := range recorded.Steps {
			if step.Op == memory.CreateCommandBuffer {
				s = withoutCommandBuffer(s, step.ID)
			}
		}
		// One in-order queue keeps the order of the steps without any wait list.
		direct, err := memory.Run(memory.Sequence{Queues: make([]memory.Queue, 1), Objects: s.Objects})
		g.Expect(err).To(Succeed())
		for _, step := range s.Steps {
			switch step.Op {
			case memory.Hold, memory.Set, memory.Wait, memory.ReleaseCommandBuffer:
				continue
			}
			step.Queue, step.After, step.Blocking = 0, nil, step.Op.Maps()
			g.Expect(direct.Add(step)).To(Succeed())
			if step.Op == memory.Read {
				g.Expect(bytes.Equal(direct.Result(step.ID).Want, recorded.Result(step.ID).Want)).To(BeTrue())
			}
		}
	})
}
