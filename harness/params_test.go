package harness_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"clconform/harness"
)

// grid has an axis of each length.
func grid(lengths ...int) harness.Test[[8]int] {
	axes := make([]harness.Axis[[8]int], len(lengths))
	for i, n := range lengths {
		values := make([]int, n)
		for v := range values {
			values[v] = v
		}
		axes[i] = harness.Over(string(rune('a'+i)), func(p *[8]int) *int { return &p[i] }, values...)
	}
	return harness.Test[[8]int]{Name: "s/grid", Rule: harness.API("any"), Params: harness.Cross(axes...)}
}

func TestQuickCoversEveryPair(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		test := grid(rapid.SliceOfN(rapid.IntRange(1, 5), 0, 4).Draw(t, "axes")...)
		hole := rapid.IntRange(1, 6).Draw(t, "hole")
		test.Params = test.Params.Where(func(p [8]int) bool { return p[0]+p[1]+p[2] != hole })
		covered := map[[2]string]bool{}
		for _, c := range (harness.Suite{test}).Cases() {
			for _, a := range strings.Split(c.Name, "/") {
				for _, b := range strings.Split(c.Name, "/") {
					covered[[2]string{a, b}] = covered[[2]string{a, b}] || c.Quick
				}
			}
		}
		for pair, ok := range covered {
			if !ok {
				t.Fatalf("no quick case has %v", pair)
			}
		}
	})
}

func TestQuickIsFarSmallerThanFull(t *testing.T) {
	quick := 0
	for _, c := range (harness.Suite{grid(10, 10, 10, 10)}).Cases() {
		if c.Quick {
			quick++
		}
	}
	NewWithT(t).Expect(quick).To(BeNumerically("<", 160)) // no cover has fewer than 100
}

func TestExpandGivesTheCasesAndTheCoverOfAFilter(t *testing.T) {
	filtered := grid(5, 5, 3)
	filtered.Params = filtered.Params.Where(func(p [8]int) bool { return p[1] <= p[0] })
	expanded, numbers := filtered, []int{0, 1, 2, 3, 4}
	expanded.Params = harness.Combine(func(p *[8]int) harness.Fields {
		return harness.Fields{
			harness.Vary("a", &p[0], numbers...),
			harness.Expand("b", &p[1], func() []int { return numbers[:p[0]+1] }),
			harness.Vary("c", &p[2], 0, 1, 2),
		}
	})
	g := NewWithT(t)
	g.Expect(quickByName(expanded)).To(HaveLen(45))
	g.Expect(quickByName(expanded)).To(Equal(quickByName(filtered)))
}

func quickByName(test harness.Declaration) map[string]bool {
	quick := map[string]bool{}
	for _, c := range (harness.Suite{test}).Cases() {
		quick[c.Name] = c.Quick
	}
	return quick
}

func TestDerivedFieldsAreSetAnewBeforeTheFilters(t *testing.T) {
	test := grid(4)
	test.Params = test.Params.
		Where(func(p [8]int) bool { return p[7] != 10 }).
		QuickOnly(func(p [8]int) bool { return p[7] == 20 }).
		Derive(func(p *[8]int) { p[7] += 10 * p[0] })
	NewWithT(t).Expect(quickByName(test)).To(Equal(map[string]bool{
		"s/grid/a=0": false,
		"s/grid/a=2": true,
		"s/grid/a=3": false,
	}))
}

func TestValidate(t *testing.T) {
	named := func(name string) harness.Test[int] { return harness.Test[int]{Name: name, Rule: harness.API("any")} }
	for want, suite := range map[string]harness.Suite{
		"lower-case":    {named("s/Bad name")},
		"two cases":     {named("s/a"), named("s/a")},
		"also selects":  {named("s/a"), named("s/a/b")},
		"cites no rule": {harness.Test[int]{Name: "s/a"}},
		"quick profile": {grid(0)},
	} {
		NewWithT(t).Expect(suite.Validate()).To(MatchError(ContainSubstring(want)))
	}
}
