package hostapi

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	. "github.com/onsi/gomega"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api"
	"clconform/internal/fakedriver"
)

// These tests compare the suite with the table of the API. Whatever has no row needs a reason in reasons_test.go, and
// a reason that is no longer needed must go.

// reasons tells why things have no row. It remembers which reasons were needed.
type reasons struct {
	byName map[string]string
	used   map[string]bool
}

func newReasons(core, extensions map[string]string) reasons {
	byName := maps.Clone(core)
	maps.Copy(byName, extensions)
	return reasons{byName, map[string]bool{}}
}

// explain tells whether one of the names has a reason.
func (r reasons) explain(names ...string) bool {
	i := slices.IndexFunc(names, func(name string) bool { return r.byName[name] != "" })
	if i >= 0 {
		r.used[names[i]] = true
	}
	return i >= 0
}

func (r reasons) checkAllUsed(t *testing.T) {
	for name := range r.byName {
		if !r.used[name] {
			t.Errorf("%s needs no reason", name)
		}
	}
}

func hasRow(name string) bool {
	return slices.ContainsFunc(functions, func(f function) bool { return string(f.name) == name })
}

func TestEveryFunctionHasARowOrAReason(t *testing.T) {
	r := newReasons(functionsWithoutRows, extensionFunctionsWithoutRows)
	for _, f := range api.Functions() {
		if !hasRow(f.Name) && untestedExtensions[f.Origin.Extension] == "" && !r.explain(f.Name) {
			t.Errorf("%s has neither a row nor a reason", f.Name)
		}
	}
	r.checkAllUsed(t)
}

// listedErrors has a line for each function, with the error codes that the specification lists for it.
//
//go:embed testdata/listed_errors.txt
var listedErrors string

func wantedCodes(calls []badCall) (codes []cl.Code) {
	for _, b := range calls {
		codes = slices.Concat(codes, b.want, wantedCodes(b.parts))
	}
	return codes
}

func TestEveryListedErrorHasARowOrAReason(t *testing.T) {
	r, listed := newReasons(errorsWithoutRows, extensionErrorsWithoutRows), map[string][]string{}
	for line := range strings.Lines(listedErrors) {
		if words := strings.Fields(line); words[0] != "#" {
			listed[words[0]] = words[1:]
		}
	}
	for _, f := range functions {
		codes, isListed := listed[string(f.name)]
		if !isListed {
			t.Errorf("listed_errors.txt lacks %s", f.name)
		}
		wanted := wantedCodes(f.allErrors())
		for _, code := range codes {
			if !slices.Contains(wanted, cl.Code(api.ValueOf(code))) && !r.explain(string(f.name)+" "+code, code) {
				t.Errorf("%s %s has neither a row nor a reason", f.name, code)
			}
		}
	}
	r.checkAllUsed(t)
}

// passed collects the values that calls give to parameters of each type.
type passed map[api.Type]map[int64]bool

// propertyLists gives the types of the constants that may stand in each type of list.
var propertyLists = map[api.Type][]api.Type{
	"const cl_context_properties *":        {"cl_context_properties"},
	"const cl_device_partition_property *": {"cl_device_partition_property", "cl_device_affinity_domain"},
	"const cl_mem_properties *":            {"cl_mem_properties"},
	"const cl_queue_properties *":          {"cl_queue_properties", "cl_command_queue_properties"},
	"const cl_semaphore_properties_khr *":  {"cl_semaphore_info_khr", "cl_external_semaphore_handle_type_khr"},
	"const cl_sampler_properties *":        {"cl_sampler_properties"},
}

func (p passed) note(t api.Type, value uint64) {
	if t == "cl_svm_mem_flags" { // the headers list its constants as cl_mem_flags
		t = "cl_mem_flags"
	}
	if p[t] == nil {
		p[t] = map[int64]bool{}
	}
	p[t][int64(value)] = true
	for bit := uint64(1); t.IsBitfield() && bit != 0 && value != uint64(cl.DeviceTypeAll); bit <<= 1 {
		p[t][int64(value&bit)] = true
	}
}

func (p passed) noteCall(c *cl.Call) {
	f, _ := api.FunctionNamed(string(c.Func))
	for i, parameter := range f.Parameters {
		switch arg := c.Args[i]; {
		case arg.Kind == cl.IntArg:
			p.note(parameter.Type, arg.Value)
		case arg.Block != nil:
			for _, t := range propertyLists[parameter.Type] {
				for _, word := range cl.View[uint64](arg.Block.Bytes) {
					if !t.IsBitfield() || int64(word) < api.FirstEnumerant {
						p.note(t, word)
					}
				}
			}
		}
	}
}

// runValidCases runs the suite on a fake driver that claims everything, and tells what the calls passed.
func runValidCases(t *testing.T) passed {
	seen, fake := passed{}, fakedriver.ClaimingEverything()
	context, err := fakedriver.Open(cl.DriverFunc(func(c *cl.Call) {
		if c.Func != "clGetDeviceInfo" { // the harness makes these too, so only the table of queries counts
			seen.noteCall(c)
		}
		if c.Func != "await_callback" { // the fake driver never calls back, and the wait polls
			fake.Do(c)
		}
	}))
	NewWithT(t).Expect(err).To(Succeed())
	session := harness.NewSession(context, nil)
	for _, c := range Suite.Cases() {
		if !strings.HasPrefix(c.Name, "api/error/") && !strings.HasSuffix(c.Name, "large") {
			session.Run(c, harness.Settings{Seed: 1})
		}
	}
	return seen
}

func TestEveryQueryAndFlagIsUsedOrHasAReason(t *testing.T) {
	// On a simulated clock, it costs no time to wait for the callbacks that the fake driver never makes.
	synctest.Test(t, func(t *testing.T) {
		seen, r := runValidCases(t), newReasons(constantsWithoutRows, extensionConstantsWithoutRows)
		for _, row := range deviceQueries.rows {
			seen.note("cl_device_info", uint64(row.param))
		}
		isArgument := map[api.Type]bool{}
		for _, f := range api.Functions() {
			for _, p := range f.Parameters {
				isArgument[p.Type] = true
				for _, t := range propertyLists[p.Type] {
					isArgument[t] = true
				}
			}
		}
		for _, c := range api.Constants() {
			untested := untestedExtensions[c.Origin.Extension] != ""
			if isArgument[c.Type] && !seen[c.Type][c.Value] && !untested && !r.explain(c.Name, string(c.Type)) {
				t.Errorf("%s (%s) is never passed, and has no reason", c.Name, c.Origin.Extension)
			}
		}
		r.checkAllUsed(t)
	})
}

func TestAnUntestedExtensionHasNoCase(t *testing.T) {
	for _, f := range functions {
		if extension := prototypeOf(f.name).Origin.Extension; untestedExtensions[extension] != "" {
			t.Errorf("%s has a row, so %s needs no reason", f.name, extension)
		}
	}
}
