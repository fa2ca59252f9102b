package calls

import (
	"fmt"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/launch"
	"clconform/reference/lanes"
	"clconform/reference/tile"
	"clconform/suites/internal/batch"
	"clconform/suites/kernelwriter/internal/builtin"
)

// This file compares the results of a built-in function with those that package builtin accepts. inputs has the
// arguments of each work-item's call. A batch.Findings collects the passes, failures and warnings.

// checker computes the acceptable results, and returns a function that compares a launch's results with them.
func (c call) checker(d *cl.Device, inputs [][]lanes.Value) func(results [][]byte) batch.Findings {
	model, expected := launch.Model(d), make([][][]builtin.Acceptable, len(inputs))
	for item, args := range inputs {
		expected[item] = c.Expect(model, args)
	}
	return func(results [][]byte) (found batch.Findings) {
		for result, all := range results {
			typ := c.Results[result].Of(c.Call)
			for item := range len(all) / typ.Size() {
				for component, want := range expected[item][result] {
					seen := all[item*typ.Size()+component*typ.Scalar.Size():][:typ.Scalar.Size()]
					where := func() string {
						return c.describe(inputs[item], result, component) + c.describeLimit(model, want)
					}
					c.compare(&found, want, harness.Values{Scalar: typ.Scalar, Seen: seen}, where)
				}
			}
		}
		return found
	}
}

func (c call) compare(found *batch.Findings, want builtin.Acceptable, got harness.Values, where func() string) {
	if want.RuleKind == builtin.Unspecified {
		return
	}
	for i := range want.Ranges {
		got.Want = append(got.Want, want.Ranges[i:i+1])
	}
	if got.Holds() {
		found.Right()
		return
	}
	cause, count := "wrong result from "+c.Title(), found.Wrong
	rule := harness.OpenCLC(string(c.Section))
	switch want.RuleKind {
	case builtin.Prescribed:
		cause, rule = c.Title()+" does not give a prescribed result", harness.OpenCLC("Edge Case Behavior")
	case builtin.Approximate:
		cause, rule = c.Title()+" exceeds the limit on its error", harness.OpenCLC("Relative Error as ULPs")
	case builtin.Policy:
		cause, count = c.Title()+" gives an unusual result where the specification defines none", found.Warn
	}
	count(cause, func() harness.Check {
		return harness.Check{Cause: cause, Rule: rule, Where: where(), Got: got}
	})
}

// describeLimit is a further line for a result that may have an error.
func (c call) describeLimit(d tile.Device, want builtin.Acceptable) string {
	if limit := c.Limit(d); limit > 0 && want.RuleKind == builtin.Approximate {
		return fmt.Sprintf("\nthe limit is %v ULP", limit)
	}
	return ""
}

// describe formats the call for a message. For a function that works per component it shows only the wrong component.
func (c call) describe(args []lanes.Value, result, component int) string {
	wholeVectors := c.Section == builtin.Geometric || c.Section == builtin.Vectors
	byComponents := !wholeVectors && c.Results[result].Of(c.Call).Count == c.Type.Count
	texts := make([]string, len(args))
	for i, arg := range args {
		if byComponents && c.Section != builtin.Memory {
			arg = arg[component%len(arg):][:1]
		}
		texts[i] = c.Arguments[i].Of(c.Call).Format(arg)
		if len(arg) > 1 {
			texts[i] = "{" + texts[i] + "}"
		}
	}
	switch c.Shape {
	case builtin.Load:
		return fmt.Sprintf("component %d of %s(%s, p + %s)\np: %s", component, c.Callee(), texts[2], texts[1], texts[0])
	case builtin.Store:
		return fmt.Sprintf("p[%d] after %s(%s, %s, p + %s)", component, c.Callee(), texts[3], texts[2], texts[1])
	}
	text := fmt.Sprintf("%s(%s)", c.Callee(), strings.Join(texts, ", "))
	if result == 1 {
		text = "what " + text + " stores"
	}
	if c.Results[result].Of(c.Call).Count > 1 {
		text += fmt.Sprint(", in component ", component)
	}
	return text
}
