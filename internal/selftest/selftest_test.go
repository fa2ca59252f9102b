package selftest_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness"
	"clconform/internal/fakedriver"
	"clconform/internal/isolate/testdriver"
	"clconform/internal/isolate/worker"
	"clconform/internal/selftest"
	"clconform/internal/selftest/faults"
	hostapi "clconform/suites/api"
	"clconform/suites/bandwidth"
	"clconform/suites/commands"
	"clconform/suites/images"
	"clconform/suites/kernelwriter"
	"clconform/suites/subgroup"
	tensorext "clconform/suites/tensor_ext"
)

var suites = slices.Concat(
	images.Suite,
	tensorext.Suite,
	subgroup.Suite,
	bandwidth.Suite,
	kernelwriter.Suite,
	commands.Suite,
	hostapi.Suite,
)

func TestMain(m *testing.M) {
	worker.Main(append(suites, fills))
	os.Exit(m.Run())
}

func try(t *testing.T, driver testdriver.Name, fault faults.Fault, cases []harness.Case) selftest.Report {
	t.Helper()
	tester := selftest.Tester{Worker: testdriver.Config(t, driver), Jobs: 2, Settings: harness.Settings{Seed: 1}}
	tester.Cases = cases
	defer tester.Close()
	report, err := tester.Try(t.Context(), fault)
	NewWithT(t).Expect(err).To(Succeed())
	return report
}

// The sample is the first fault of each suite. `make selftest` runs them all.
func TestASampleOfFaultsIsCaught(t *testing.T) {
	taken, cases := map[string]bool{}, suites.Cases()
	for _, fault := range faults.All() {
		_, isAboutTime := timingFaults[fault.Name]
		needsSYCL := fault.Suite() == "sycl" // `make test-sycl` injects these
		if fault.Legal || isAboutTime || needsSYCL || taken[fault.Suite()] {
			continue
		}
		taken[fault.Suite()] = true
		t.Run(fault.Name, func(t *testing.T) {
			driver := testdriver.Intel
			if fault.Suite() == "tensor_ext" {
				driver = testdriver.PoCL7
			}
			NewWithT(t).Expect(try(t, driver, fault, cases).Verdict).To(Equal(selftest.Caught))
		})
	}
	NewWithT(t).Expect(len(taken)).To(BeNumerically(">=", 5))
}

// fills has a case that fills a buffer with 1, and expects the value that its name gives.
var fills = harness.Test[byte]{
	Name: "bandwidth/test/fill", Rule: harness.API("Filling Buffer Objects"), Params: harness.Each[byte]("want", 1, 2),
	Run: func(t *harness.T, want byte) {
		buffer := t.Buffer(make([]byte, 2))
		harness.Do(buffer.Fill([]byte{1}, 0, 2))
		t.Equal("wrong fill", harness.Uint8, t.Read(buffer, 2), []byte{want, want}, strconv.Itoa)
	},
}

func TestEachVerdict(t *testing.T) {
	cases := harness.Suite{fills}.Cases()
	passing, failing := cases[:1], cases[1:]
	for _, c := range []struct {
		fault string
		legal bool
		cases []harness.Case
		want  selftest.Verdict
	}{
		{"bandwidth/fill-stops-short", false, passing, selftest.Caught},
		{"bandwidth/fill-stops-short", false, failing, selftest.Survived}, // the case fails without the fault too
		{"bandwidth/timer-runs-fast", false, passing, selftest.Survived},
		{"bandwidth/fill-stops-short", true, passing, selftest.FalseAlarm},
		{"bandwidth/timer-with-another-epoch", true, passing, selftest.Accepted},
		{"bandwidth/image-copy-drops-last-group", false, passing, selftest.Inapplicable},
	} {
		fault, _ := faults.Find(c.fault)
		fault.Legal = c.legal
		NewWithT(t).Expect(try(t, testdriver.Fake, fault, c.cases).Verdict).To(Equal(c.want), c.fault)
	}
}

func TestTheDriversOwnCrashCatchesNoFault(t *testing.T) {
	t.Setenv(fakedriver.Misbehaviour{
		At: "clEnqueueFillBuffer", Does: fakedriver.Segfault, Mark: filepath.Join(t.TempDir(), "crashed"), Once: true,
	}.Variable())
	fault, _ := faults.Find("bandwidth/timer-runs-fast") // which the case cannot notice
	passing := harness.Suite{fills}.Cases()[:1]
	NewWithT(t).Expect(try(t, testdriver.Fake, fault, passing).Verdict).To(Equal(selftest.Survived))
}

func TestTheCatcherIsTriedFirstAndThenTheOtherCases(t *testing.T) {
	fault, _ := faults.Find("bandwidth/fill-stops-short")
	catcher, other := selftest.Catchers()[fault.Name], harness.Suite{fills}.Cases()[0]
	cases := slices.DeleteFunc(bandwidth.Suite.Cases(), func(c harness.Case) bool { return c.Name != catcher })
	firstToNotice := func() (names []string) {
		tester := selftest.Tester{Worker: testdriver.Config(t, testdriver.Fake), Jobs: 1}
		tester.Settings.Seed, tester.Cases = 1, append([]harness.Case{other}, cases...)
		defer tester.Close()
		NewWithT(t).Expect(tester.TryAll(t.Context(), []faults.Fault{fault}, func(_ faults.Fault, r selftest.Report) {
			names = append(names, r.Result.Name)
		})).To(Succeed())
		return names
	}
	NewWithT(t).Expect(firstToNotice()).To(Equal([]string{catcher}))

	// Only the catcher makes this call, so it now fails without the fault too.
	t.Setenv(fakedriver.Misbehaviour{At: "clGetEventProfilingInfo", Does: fakedriver.Refuse}.Variable())
	NewWithT(t).Expect(firstToNotice()).To(Equal([]string{other.Name}))
}
