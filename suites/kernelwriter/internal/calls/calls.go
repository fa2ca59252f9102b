// Package calls runs each built-in function of the package builtin on a device, and checks its results. Calls are
// batched into shared kernels, because builds take most of the time.
package calls

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/launch"
	"clconform/reference/numeric"
	"clconform/suites/internal/batch"
	"clconform/suites/internal/builtin"
)

// call is one case: a function with one type, width and form (overload).
type call struct {
	builtin.Call
	variant
	quick bool // it is in the quick profile, the small selection that runs by default
}

// String is the part of the case's name after the function's name.
func (c call) String() string {
	return fmt.Sprintf("%stype=%v/width=%d/form=%s", c.parameter(), c.Type.Scalar, c.Type.Count, c.Form)
}

// name is the part of the case's name after the group: the function and its type.
func (c call) name() string { return strings.ToLower(c.Title() + "/" + c.String()) }

func callsOf(f *builtin.Function) (calls []call) {
	for _, scalar := range f.Types {
		for _, width := range f.Widths {
			calls = append(calls, callAt(f, variant{}, scalar, width))
		}
	}
	return calls
}

// builtinCalls has every function with each of its types and widths.
var builtinCalls = sync.OnceValue(func() (calls []call) {
	functions := builtin.All()
	for i := range functions {
		for _, c := range callsOf(&functions[i]) {
			c.quick = quickCalls()[c]
			calls = append(calls, c)
		}
	}
	return calls
})

// Tests returns a test for each function name, one for each kind of variant, and the sweeps. timeFactor multiplies
// their time limit, to allow for long builds.
func Tests(timeFactor int) (suite harness.Suite) {
	add := func(name string, rule harness.Rule, params harness.Params[call]) {
		suite = append(suite, harness.Test[call]{
			Name: name,
			Rule: rule,
			// QuickOnly selects the cases of the quick profile.
			Params:  params.QuickOnly(func(c call) bool { return c.quick }),
			Needs:   call.needs,
			Program: func(c call) string { return c.batch().name },
			Batched: true,
			Limits:  timeFactor,
			Run:     func(t *harness.T, c call) { t.DespiteRelaxations(func() { c.run(t) }) },
		})
	}
	// Every worker comes here at its start, so the calls are listed only when they are needed.
	functions, added := builtin.All(), map[string]bool{}
	for i := range functions {
		if title := functions[i].Title(); !added[title] {
			added[title] = true
			add(builtinGroup+"/"+title, harness.OpenCLC(string(functions[i].Section)), builtinsTitled(title))
		}
	}
	add(relaxedGroup, harness.API("Optimization Options; Math Intrinsics Options"), titled(relaxedCalls))
	add(versionGroup, harness.API("Options Controlling the OpenCL C Version"), titled(versionCalls))
	add(foldingGroup, harness.OpenCLC("Operators; Built-in Functions"), titled(foldingCalls))
	return append(suite, sweeps)
}

func groupByTitle(calls []call) (titles []string, byTitle map[string][]call) {
	byTitle = map[string][]call{}
	for _, c := range calls {
		if byTitle[c.Title()] == nil {
			titles = append(titles, c.Title())
		}
		byTitle[c.Title()] = append(byTitle[c.Title()], c)
	}
	return titles, byTitle
}

var builtinCallsByTitle = sync.OnceValue(func() map[string][]call {
	_, byTitle := groupByTitle(builtinCalls())
	return byTitle
})

// builtinsTitled gives the parameters of the test of one function.
func builtinsTitled(title string) harness.Params[call] {
	return harness.Combine(func(c *call) harness.Fields {
		return harness.Fields{harness.Expand("", c, func() []call { return builtinCallsByTitle()[title] })}
	})
}

// titled gives the parameters of a test that has calls of many functions. It lists the calls only when they are needed.
func titled(calls func() []call) harness.Params[call] {
	return harness.Combine(func(c *call) harness.Fields {
		var title string
		titles, byTitle := groupByTitle(calls())
		return harness.Fields{
			harness.Vary("", &title, titles...),
			harness.Expand("", c, func() []call { return byTitle[title] }),
		}
	})
}

func (c call) needs() []harness.Need {
	needs := slices.Concat(c.Needs, c.Type.Needs(), c.variant.needs())
	// A store of halves needs no arithmetic on them.
	if result := c.Results[0].Of(c.Call); !result.Floating() || c.Section == builtin.Conversions {
		needs = append(needs, result.Needs()...)
	}
	return needs
}

// model describes the device, with what the call's own option and the run's options allow it.
func (c call) model(t *harness.T) builtin.Device {
	d := builtin.Device{Device: launch.Model(t.Device()), MaySaturateNaNFreely: t.Device().Version < 310}
	options := t.BuildOptions(c.options(t.Device()))
	d.Relaxed = numeric.RelaxationsOf(options)
	d.LacksUnsafeLimits = !sinceOpenCLC2.MatchString(options) || oldOpenCLC.MatchString(options) ||
		c.mayBeRewritten(d.Relaxed)
	return d
}

// column is the calls that the work-items make at one site, one each.
type column struct {
	site    builtin.Site // nil if the operands are plain variables
	samples []builtin.SiteSample
}

// columns chooses the call's inputs. harness.Inputs lets a reproducer drop those that a fault does not need.
func (c call) columns(t *harness.T) (columns []column) {
	model := c.model(t)
	if c.known == "" {
		var samples []builtin.SiteSample
		for _, s := range c.Samples(model, c.Inputs(t.Rand())) {
			samples = append(samples, builtin.SiteSample{Variables: s.Args, Sample: s})
		}
		columns = []column{{samples: samples}}
	}
	for _, site := range c.sites(t) {
		columns = append(columns, column{site, c.SiteSamples(model, site, t.Rand())})
	}
	if !slices.ContainsFunc(columns, column.judges) && model.Relaxed != 0 {
		t.Skip("a result of this call with these build options")
	}
	for i := range columns {
		columns[i].samples = harness.Inputs(t, columns[i].samples)
	}
	if c.known == "" {
		return columns
	}
	return harness.Inputs(t, columns)
}

// judges tells whether some result of the column could be wrong.
func (c column) judges() bool {
	return slices.ContainsFunc(c.samples, func(s builtin.SiteSample) bool {
		return slices.ContainsFunc(slices.Concat(s.Want...), builtin.Acceptable.Judges)
	})
}

// run checks the call in its batch's kernel and, if it fails there, in a kernel of its own.
func (c call) run(t *harness.T) {
	columns := c.columns(t)
	sitesOf := func(other call) (sites []builtin.Site) {
		if other != c || c.known == "" {
			return other.sites(t)
		}
		for _, column := range columns {
			sites = append(sites, column.site)
		}
		return sites
	}
	kernel := func(calls ...call) (*cl.Kernel, error) {
		p, err := program(t, calls, sitesOf)
		if err != nil {
			return nil, err
		}
		return p.Kernel("test")
	}
	supported := slices.DeleteFunc(slices.Clone(c.batch().calls), func(other call) bool {
		return slices.ContainsFunc(other.needs(), func(need harness.Need) bool { return !need.Met(t.Device()) })
	})
	// Shared builds a kernel of several calls, and Own builds one of c alone. Try launches call number which in a
	// kernel, and checks its results.
	batch.Member[call]{
		Self:   c,
		All:    supported,
		Name:   func(other call) string { return c.group() + "/" + other.name() },
		Shared: func(calls []call) (*cl.Kernel, error) { return kernel(calls...) },
		Own:    func() *cl.Kernel { return harness.Must(kernel(c)) },
		Try: func(k *cl.Kernel, which int) batch.Findings {
			return c.check(c.model(t), columns, c.launch(t, k, which, columns))
		},
	}.Run(t)
}
