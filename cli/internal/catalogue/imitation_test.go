package catalogue

import (
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/prototype"
	"clconform/internal/isolate"
	"clconform/internal/isolate/testdriver"
	"clconform/reports"
)

// No test driver claims semaphores or immutable objects. So the tests imitate them on top of a real driver, to see
// their cases pass, and fail with each injected fault.

// imitations adds each extension to a driver.
var imitations = map[string]func(next cl.Driver) cl.Driver{
	"cl_khr_semaphore":                imitateSemaphores,
	"cl_ext_immutable_memory_objects": imitateImmutableObjects,
}

// imitate makes the device claim version 1.0.0 of the extension d.Imitated, and carries out that extension's calls.
func (d override) imitate(next cl.Driver) cl.Driver {
	if d.Imitated == "" {
		return next
	}
	const version100, nameSize = 1 << 22, 64
	nameAndVersion := append(cl.Bytes([]uint32{version100}), make([]byte, nameSize)...)
	copy(nameAndVersion[4:], d.Imitated)
	additions := map[cl.Param][]byte{
		cl.DeviceExtensions: []byte(d.Imitated + " "), cl.DeviceExtensionsWithVersion: nameAndVersion,
	}
	return imitations[d.Imitated](cl.DriverFunc(func(call *cl.Call) {
		if c, ok := prototype.As[prototype.GetDeviceInfo](call); ok {
			name := cl.Param(c.ParamName.Value)
			if addition := additions[name]; addition != nil {
				prototype.Answer(call, slices.Concat(addition, ask(next, call.Func, *c.Device, name)))
				return
			}
		}
		next.Do(call)
	}))
}

// ask gives the answer to a query of an object, or nothing if the driver refuses it.
func ask(driver cl.Driver, f cl.Func, object cl.Arg, name cl.Param) []byte {
	answer, size := make([]byte, 1<<16), []int{0}
	args := []cl.Arg{object, cl.Int(name), cl.Int(len(answer)), cl.Data(answer), cl.Data(size)}
	driver.Do(&cl.Call{Func: f, Args: args})
	return answer[:size[0]]
}

func TestTheCasesOfImitatedExtensions(t *testing.T) {
	for _, c := range []struct {
		extension, word string   // the word is in the names of the extension's cases
		passing         int      // at least this many of them must pass
		faults          []string // each must make a case of its suite fail
	}{
		{"cl_khr_semaphore", "semaphore", 30,
			[]string{"api/semaphore-has-the-wrong-payload", "commands/semaphore-wait-is-a-marker"}},
		{"cl_ext_immutable_memory_objects", "immutable", 20,
			[]string{"api/immutable-buffer-is-filled", "commands/immutable-buffer-loses-its-first-byte"}},
	} {
		t.Run(c.extension, func(t *testing.T) {
			override{Imitated: c.extension}.apply(t)
			g := NewWithT(t)
			cases := slices.DeleteFunc(Listed().Cases(), func(one harness.Case) bool {
				return !one.Quick || !strings.Contains(one.Name, c.word)
			})
			results := resultsWith(t, "", cases)
			g.Expect(len(results[reports.Pass])).To(BeNumerically(">=", c.passing))
			delete(results, reports.Pass)
			delete(results, reports.Skip)
			g.Expect(results).To(BeEmpty())

			for _, fault := range c.faults {
				suite, _, _ := strings.Cut(fault, "/")
				ofSuite := slices.DeleteFunc(slices.Clone(cases), func(one harness.Case) bool {
					return !strings.HasPrefix(one.Name, suite+"/")
				})
				g.Expect(resultsWith(t, fault, ofSuite)).To(HaveKey(reports.Fail), fault)
			}
		})
	}
}

// resultsWith runs cases with an injected fault, or with none for "". It lists their names and messages by status.
func resultsWith(t *testing.T, fault string, cases []harness.Case) map[reports.Status][]string {
	config := testdriver.Config(t, testdriver.Intel)
	config.Fault = fault
	w := isolate.NewWorker(config)
	defer w.Close()
	results := map[reports.Status][]string{}
	for _, one := range cases {
		outcome, err := w.Run(t.Context(), one, harness.Settings{Seed: 1})
		NewWithT(t).Expect(err).To(Succeed())
		results[outcome.Result.Status] = append(results[outcome.Result.Status], one.Name+": "+outcome.Result.Message)
	}
	return results
}
