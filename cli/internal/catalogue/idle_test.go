package catalogue

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/prototype"
	"clconform/internal/isolate"
	"clconform/internal/isolate/testdriver"
	"clconform/internal/run/pool"
	"clconform/internal/run/selection"
	"clconform/reports"
)

// ignoredCalls lists the calls that succeed and do nothing.
type ignoredCalls []cl.Func

// idled tells whether the worker's current case has made such a call.
var idled bool

func (calls ignoredCalls) decorate(next cl.Driver) cl.Driver {
	return cl.DriverFunc(func(c *cl.Call) {
		if !slices.Contains(calls, c.Func) {
			next.Do(c)
			return
		}
		idled = true
		marker := prototype.CommandOf(c).Call("clEnqueueMarkerWithWaitList")
		next.Do(marker)
		c.Code = marker.Code
		*c.Arg("event") = *marker.Arg("event")
	})
}

const idledFact = "idled"

var findListed = Listed().Finder()

// watched runs the case that its input names, and notes whether that met an idle call.
var watched = harness.Test[struct{}]{
	Name: "test/watched",
	Run: func(t *harness.T, _ struct{}) {
		c, _ := findListed(string(t.Settings().Input))
		idled = false
		defer func() {
			if idled {
				t.Note(idledFact, "yes")
			}
		}()
		t.Require(c.Needs...)
		c.Run(t)
	},
}

// notAboutResults are the cases whose verdict is not about what their kernels compute.
var notAboutResults = []string{
	"bandwidth/timer",                        // it checks the clock
	"bandwidth/transfer/to_host/host=mapped", // it maps what was written, and its kernel changes nothing
	"commands/lifetime/growth/buffer",        // it checks the size of the process
	// The marker that stands for an idle call has the same errors as the call.
	"api/error/enqueue_nd_range_kernel/null_command_queue", "api/error/enqueue_nd_range_kernel/wait_list",
	"api/error/enqueue_read_buffer/null_command_queue", "api/error/enqueue_read_buffer/wait_list",
	"api/error/enqueue_read_image/null_command_queue", "api/error/enqueue_read_image/wait_list",
	// These only have to be accepted, and read nothing back.
	"commands/random/regression/buffer_argument_after_svm",
	"commands/random/regression/release_of_image_over_buffer_behind_kernel",
	"kernelwriter/random/regression/barriers_in_nested_uniform_branches",
	"kernelwriter/random/regression/struct_through_helper_with_barrier",
}

// firstFunctionOfEachKernel keeps one case of each batch, and all the cases that are not batched. A function that fails
// in a shared kernel builds its own kernel, so running them all would take minutes.
func firstFunctionOfEachKernel(cases []harness.Case) (first []harness.Case) {
	for _, batch := range selection.ByProgram(cases) {
		if batch[0].Batched {
			batch = batch[:1]
		}
		first = append(first, batch...)
	}
	return first
}

func TestNoCasePassesOnADriverThatDoesNothing(t *testing.T) {
	launches := ignoredCalls{"clEnqueueNDRangeKernel"}
	everything := ignoredCalls{"clEnqueueNDRangeKernel", "clEnqueueReadBuffer", "clEnqueueReadImage"}
	for name, c := range map[string]struct {
		driver testdriver.Name
		under  string
		idle   ignoredCalls
	}{
		"launches and reads":            {testdriver.Intel, "", everything},
		"launches and reads of tensors": {testdriver.PoCL7, "tensor_ext/", everything},
		// What a kernel's buffer was filled with is then read back, in place of zeros.
		"launches of sub-groups": {testdriver.Intel, "subgroup/layout/", launches},
		"launches of tensors":    {testdriver.PoCL7, "tensor_ext/", launches},
	} {
		t.Run(name, func(t *testing.T) {
			override{Idle: c.idle, EmptyKernels: true}.apply(t)
			config := testdriver.Config(t, c.driver)
			cases := slices.DeleteFunc(Listed().Cases(), func(listed harness.Case) bool {
				selected := listed.Quick && strings.HasPrefix(listed.Name, c.under)
				return !selected || slices.Contains(notAboutResults, listed.Name)
			})
			if testing.Short() {
				sample, err := selection.Query{Fraction: 4}.Select(firstFunctionOfEachKernel(cases))
				NewWithT(t).Expect(err).To(Succeed())
				cases = sample.Cases
			}
			var met atomic.Int64
			visit := func(ctx context.Context, w *isolate.Worker, listed harness.Case) error {
				wrapper := harness.Case{Name: watched.Name, Patience: listed.Patience, Limits: listed.Limits}
				outcome, err := w.Run(ctx, wrapper, harness.Settings{Seed: 1, Input: []byte(listed.Name)})
				result := outcome.Result
				if result.Facts[idledFact] == "" {
					return err
				}
				met.Add(1)
				if result.Status != reports.Fail && result.Status != reports.Warn {
					t.Errorf("%s: %s %s", listed.Name, result.Status, result.Message)
				}
				return err
			}
			_, err := pool.Cases(t.Context(), config, 2, cases, visit)
			if err != nil || met.Load() == 0 {
				t.Errorf("%d cases met an idle call: %v", met.Load(), err)
			}
			t.Logf("%d of %d cases met an idle call", met.Load(), len(cases))
		})
	}
}
