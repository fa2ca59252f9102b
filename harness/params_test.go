package harness_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"clconform/harness"
)

func ExampleTest() {
	type size struct{ width, height int }
	suite := harness.Suite{harness.Test[size]{
		Name: "mine/area",
		Rule: harness.API("Creating Image Objects"),
		Params: harness.Cross(
			harness.Over("width", func(p *size) *int { return &p.width }, 1, 2),
			harness.Over("height", func(p *size) *int { return &p.height }, 1, 2),
		).Where(func(p size) bool { return p.width >= p.height }),
		Run: func(*harness.T, size) {},
	}}
	for _, c := range suite.Cases() {
		fmt.Println(c.Name)
	}
	// Output:
	// mine/area/width=1/height=1
	// mine/area/width=2/height=1
	// mine/area/width=2/height=2
}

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
		test, hole := grid(rapid.SliceOfN(rapid.IntRange(1, 5), 0, 4).Draw(t, "axes")...), rapid.IntRange(1, 6).Draw(t, "hole")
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
