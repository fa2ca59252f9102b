package calls

import (
	"fmt"

	"clconform/harness"
	"clconform/reference/lanes"
	"clconform/suites/internal/batch"
	"clconform/suites/internal/builtin"
)

// This file compares the results of a built-in function with those that package builtin accepts. A batch.Findings
// collects the passes, failures and warnings.

// check judges the results of a launch.
func (c call) check(model builtin.Device, columns []column, results [][][]byte) (found batch.Findings) {
	for i, column := range columns {
		for result, all := range results[i] {
			typ := c.Results[result].Of(c.Call)
			for item, sample := range column.samples[:len(all)/typ.Size()] {
				for component, want := range sample.Want[result] {
					seen := all[item*typ.Size()+component*typ.Scalar.Size():][:typ.Scalar.Size()]
					where := func() string {
						return c.describe(sample.Args, result, component) + c.describeSite(column.site) +
							c.describeLimit(model, want)
					}
					c.compare(&found, want, want.Evidence(typ.Scalar, seen), where)
				}
			}
		}
	}
	return found
}

func (c call) compare(found *batch.Findings, want builtin.Acceptable, got harness.Values, where func() string) {
	if !want.Judges() {
		return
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

// describeSite is a further line for a call of whose operands the compiler knows something.
func (c call) describeSite(site builtin.Site) string {
	if site == nil {
		return ""
	}
	return "\nwritten as " + c.Code(site.Arguments(c.Call, argumentNames[:len(site)])...)
}

// describeLimit is a further line for a result that may have an error.
func (c call) describeLimit(d builtin.Device, want builtin.Acceptable) string {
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
		if byComponents && c.Shape != builtin.Load && c.Shape != builtin.Store {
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
	text := c.Code(texts...)
	if result == 1 {
		text = "what " + text + " stores"
	}
	if c.Results[result].Of(c.Call).Count > 1 {
		text += fmt.Sprint(", in component ", component)
	}
	return text
}
