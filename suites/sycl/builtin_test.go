package sycl

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness"
	"clconform/reference/lanes"
	"clconform/suites/internal/builtin"
)

func TestEachQuickCallHasAResultToJudge(t *testing.T) {
	judges := func(s builtin.Sample) bool { return slices.ContainsFunc(s.Want[0], builtin.Acceptable.Judges) }
	for _, c := range allCalls() {
		if c.quick && !slices.ContainsFunc(c.Samples(builtin.Device{}, c.Inputs(rand.New(rand.NewPCG(1, 1)))), judges) {
			t.Error(c)
		}
	}
}

func callNamed(name string) call {
	return allCalls()[slices.IndexFunc(allCalls(), func(c call) bool { return c.String() == name })]
}

func TestNoCallBreaksAPreconditionOfSYCL(t *testing.T) {
	float := harness.Float.Number().FromFloat
	for name, args := range map[string][]lanes.Value{
		"abs/type=char/in=scalar":      {{0x80}},
		"abs_diff/type=char/in=scalar": {{0x7f}, {0xff}},
		"clamp/type=int/in=scalar":     {{0}, {2}, {1}},
		"clamp/type=float/in=scalar":   {{0}, {float(math.NaN())}, {float(1)}},
		"max/type=float/in=scalar":     {{0}, {float(math.Inf(1))}},
		"mix/type=float/in=scalar":     {{0}, {0}, {float(2)}},
		"mul24/type=uint/in=scalar":    {{1 << 24}, {1}},
	} {
		NewWithT(t).Expect(callNamed(name).Samples(builtin.Device{}, [][]lanes.Value{args})).To(BeEmpty(), name)
	}
}
