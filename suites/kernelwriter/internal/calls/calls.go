// Package calls runs each built-in function of the package builtin on a device, and checks its results. Calls are
// batched into shared kernels, because builds take most of the time.
package calls

import (
	"fmt"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/suites/internal/batch"
	"clconform/suites/internal/ctype"
	"clconform/suites/kernelwriter/internal/builtin"
)

const group = "kernelwriter/builtin"

// call is one case: a function with one type, width and form (overload).
type call struct{ builtin.Call }

// String is the part of the case's name after the function's name.
func (c call) String() string {
	return fmt.Sprintf("type=%v/width=%d/form=%s", c.Type.Scalar, c.Type.Count, c.Form)
}

// name is the last part of the case's name: the function and its type.
func (c call) name() string { return strings.ToLower(c.Title() + "/" + c.String()) }

func callsOf(f *builtin.Function) (calls []call) {
	for _, scalar := range f.Types {
		for _, width := range f.Widths {
			calls = append(calls, call{builtin.Call{Function: f, Type: ctype.Vector(scalar, width)}})
		}
	}
	return calls
}

func everyCall() (calls []call) {
	functions := builtin.All()
	for i := range functions {
		calls = append(calls, callsOf(&functions[i])...)
	}
	return calls
}

// Tests returns a test for each function name. timeFactor multiplies their time limit, to allow for long builds.
func Tests(timeFactor int) (suite harness.Suite) {
	var titles []string
	byTitle := map[string][]call{}
	for _, c := range everyCall() {
		if byTitle[c.Title()] == nil {
			titles = append(titles, c.Title())
		}
		byTitle[c.Title()] = append(byTitle[c.Title()], c)
	}
	for _, title := range titles {
		suite = append(suite, harness.Test[call]{
			Name: group + "/" + title,
			Rule: harness.OpenCLC(string(byTitle[title][0].Section)),
			// QuickOnly selects the cases of the quick profile.
			Params:  harness.Each("", byTitle[title]...).QuickOnly(call.quick),
			Needs:   call.needs,
			Program: func(c call) string { return batches()[c].name },
			Batched: true,
			Limits:  timeFactor,
			Run:     func(t *harness.T, c call) { c.run(t) },
		})
	}
	return suite
}

func (c call) needs() []harness.Need {
	needs := slices.Concat(c.Needs, c.Type.Needs())
	if result := c.Results[0].Of(c.Call); !result.Floating() {
		needs = append(needs, result.Needs()...)
	}
	return needs
}

// run checks the call in its batch's kernel and, if it fails there, in a kernel of its own.
func (c call) run(t *harness.T) {
	// harness.Inputs lets a reproducer drop the inputs that a fault does not need.
	inputs := harness.Inputs(t, c.Inputs(t.Rand()))
	kernel := func(calls ...call) (*cl.Kernel, error) {
		p, err := program(t, calls)
		if err != nil {
			return nil, err
		}
		return p.Kernel("test")
	}
	supported := slices.DeleteFunc(slices.Clone(batches()[c].calls), func(other call) bool {
		return slices.ContainsFunc(other.needs(), func(need harness.Need) bool { return !need.Met(t.Device()) })
	})
	check := c.checker(t.Device(), inputs)
	// Shared builds a kernel of several calls, and Own builds one of c alone. Try launches call number which in a
	// kernel, and checks its results.
	batch.Member[call]{
		Self:   c,
		All:    supported,
		Name:   func(other call) string { return group + "/" + other.name() },
		Shared: func(calls []call) (*cl.Kernel, error) { return kernel(calls...) },
		Own:    func() *cl.Kernel { return harness.Must(kernel(c)) },
		Try:    func(k *cl.Kernel, which int) batch.Findings { return check(c.launch(t, k, which, inputs)) },
	}.Run(t)
}
