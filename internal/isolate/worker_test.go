package isolate

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/fakedriver"
	"clconform/internal/isolate/worker"
	"clconform/reports"
)

const fakeLibrary = "fake-driver"

// Each case builds one program. In a batch, that program also has the text "shared".
var suite = harness.Suite{
	harness.Test[string]{
		Name: "test/build", Rule: harness.API("any"), Params: harness.Each("text", "good", "bad"),
		Run: func(t *harness.T, text string) {
			if !t.Settings().Alone {
				text += " shared"
			}
			t.Sub("building", func() { harness.Must(t.CL().Build(text, "")) })
			t.Right(1)
		},
	},
	harness.Test[struct{}]{
		Name: "test/panic", Rule: harness.API("any"),
		Run: func(*harness.T, struct{}) {
			go panic("a mistake of ours")
			select {}
		},
	},
}

var (
	good     = harness.Case{Name: "test/build/text=good"}
	bad      = harness.Case{Name: "test/build/text=bad"}
	noOption = harness.Settings{}
)

const (
	protocolVariable = "TEST_OTHER_PROTOCOL"
	bannerVariable   = "TEST_BANNER"
)

func TestMain(m *testing.M) {
	worker.Register(fakeLibrary, fakedriver.FromEnvironment)
	if os.Getenv(protocolVariable) != "" {
		worker.OurGreeting.Protocol++
	}
	fmt.Fprint(os.Stderr, os.Getenv(bannerVariable))
	worker.Main(suite)
	os.Exit(m.Run())
}

func newWorker(t *testing.T, m fakedriver.Misbehaviour) *Worker {
	t.Setenv(m.Variable())
	inventory, err := Survey(t.Context(), fakeLibrary, DefaultTimeout)
	NewWithT(t).Expect(err).To(Succeed())
	w := NewWorker(inventory.Config(inventory.Devices[0], DefaultTimeout).Shared())
	t.Cleanup(w.Close)
	return w
}

func inBuildOf(source string, does fakedriver.Action) fakedriver.Misbehaviour {
	return fakedriver.Misbehaviour{At: "clBuildProgram", Source: source, Does: does}
}

func hasStatus(status reports.Status) OmegaMatcher { return HaveField("Result.Status", status) }

func TestADeathCostsOneCaseAndTellsItsCause(t *testing.T) {
	for _, c := range []struct {
		does   fakedriver.Action
		status reports.Status
		cause  string
	}{
		{fakedriver.Segfault, reports.Crash, "the worker died of SIGSEGV in clBuildProgram"},
		{fakedriver.Abort, reports.Crash, "the worker died of SIGABRT in clBuildProgram"},
		{fakedriver.Exit, reports.Crash, "the driver called exit(0) in clBuildProgram"},
		{fakedriver.Flood, reports.Crash, "the driver printed over 64 MiB in clBuildProgram"},
	} {
		t.Run(string(c.does), func(t *testing.T) {
			g, w := NewWithT(t), newWorker(t, inBuildOf("bad", c.does))
			outcome, err := w.Run(t.Context(), bad, noOption)
			g.Expect(err).To(Succeed())
			g.Expect(outcome).To(And(hasStatus(c.status), HaveField("Result.Cause", c.cause)))
			g.Expect(outcome.Subcase).To(Equal("building"))
			g.Expect(outcome.Result.Message).To(And(ContainSubstring("last words"), Not(ContainSubstring("\x1b"))))
			g.Expect(w.Run(t.Context(), good, noOption)).To(hasStatus(reports.Pass))
			g.Expect(w.History()).To(Equal([]string{good.Name}))
		})
	}
}

func TestAHangEndsAtTheTimeout(t *testing.T) {
	w := newWorker(t, inBuildOf("bad", fakedriver.Hang))
	w.SetTimeout(200 * time.Millisecond)
	NewWithT(t).Expect(w.Run(t.Context(), bad, noOption)).To(hasStatus(reports.Timeout))
}

func TestAPanicIsTheSuitesErrorAndNoCrash(t *testing.T) {
	g, w := NewWithT(t), newWorker(t, fakedriver.Misbehaviour{})
	outcome, err := w.Run(t.Context(), harness.Case{Name: "test/panic"}, noOption)
	g.Expect(err).To(Succeed())
	g.Expect(outcome).To(And(hasStatus(reports.Error), HaveField("Result.Message", ContainSubstring("a mistake of"))))
}

func TestACrashOfASharedKernelIsTheBatchs(t *testing.T) {
	g, w := NewWithT(t), newWorker(t, inBuildOf("shared", fakedriver.Abort))
	member := harness.Case{Name: good.Name, Batched: true, Program: "batch"}
	outcome, err := w.Run(t.Context(), member, noOption)
	g.Expect(err).To(Succeed())
	g.Expect(outcome).To(And(hasStatus(reports.Pass), HaveField("Batch.Status", reports.Crash)))
}

func TestADumpStaysWithItsCrash(t *testing.T) {
	w := newWorker(t, inBuildOf("bad", fakedriver.Dump))
	hasDump := HaveField("Files", ConsistOf(HaveField("Name", "driver.dump")))
	NewWithT(t).Expect(w.Run(t.Context(), bad, noOption)).To(hasDump)
}

func TestACrashWhileAWorkerEndsIsJudged(t *testing.T) {
	for at, judged := range map[cl.Func]OmegaMatcher{"": BeNil(), "clReleaseContext": hasStatus(reports.Crash)} {
		g, w := NewWithT(t), newWorker(t, fakedriver.Misbehaviour{At: at, Does: fakedriver.Abort})
		g.Expect(w.Run(t.Context(), good, noOption)).To(hasStatus(reports.Pass))
		g.Expect(w.End(t.Context())).To(And(HaveField("Judged", true), HaveField("Bad", judged)))
	}
}

func TestCancellingIsNoCrashAndLeavesNoFiles(t *testing.T) {
	g, hang, temporary := NewWithT(t), inBuildOf("bad", fakedriver.Hang), t.TempDir()
	hang.Mark = filepath.Join(t.TempDir(), "mark")
	t.Setenv("TMPDIR", temporary)
	w := newWorker(t, hang)
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		_, err := w.Run(ctx, bad, noOption)
		ended <- err
	}()
	g.Eventually(hang.Mark, "60s").Should(BeARegularFile())
	cancel()
	g.Expect(<-ended).To(MatchError(context.Canceled))
	g.Expect(os.ReadDir(temporary)).To(BeEmpty())
}

func TestADriverThatDiesWhileListingIsNamed(t *testing.T) {
	g := NewWithT(t)
	t.Setenv(fakedriver.Misbehaviour{At: "clGetDeviceIDs", Does: fakedriver.Segfault}.Variable())
	inventory, err := Survey(t.Context(), fakeLibrary, DefaultTimeout)
	g.Expect(err).To(MatchError(ContainSubstring("no OpenCL device")))
	g.Expect(inventory.Broken).To(ConsistOf(ContainSubstring("died of SIGSEGV in clGetDeviceIDs")))
}

func TestWhatAWorkerPrintsBeforeItsGreetingIsKept(t *testing.T) {
	g := NewWithT(t)
	t.Setenv(bannerVariable, "a preloaded library is broken")
	inventory, err := Survey(t.Context(), fakeLibrary, DefaultTimeout)
	g.Expect(err).To(Succeed())
	g.Expect(inventory.Devices[0].Startup).To(Equal("a preloaded library is broken"))
}

func TestAWorkerOfAnotherVersionIsRefused(t *testing.T) {
	w := newWorker(t, fakedriver.Misbehaviour{})
	t.Setenv(protocolVariable, "1")
	NewWithT(t).Expect(w.Start(t.Context())).To(MatchError(ContainSubstring("another version of clconform")))
}

func TestSelectingADevice(t *testing.T) {
	var inventory Inventory
	for id, d := range []worker.Listing{
		{Name: "Old GPU", Kind: cl.DeviceTypeGPU, Version: 110},
		{Name: "Simulator", Kind: cl.DeviceTypeGPU | cl.DeviceTypeCPU, Version: 120},
		{Name: "Processor", Platform: "Acme", Kind: cl.DeviceTypeCPU, Version: 300},
	} {
		inventory.Devices = append(inventory.Devices, Target{Listing: d, ID: id})
	}
	g := NewWithT(t)
	for selector, id := range map[string]int{"": 1, "gpu": 0, "CPU": 1, "2": 2, "acme": 2, "simul": 1} {
		g.Expect(inventory.Select(selector)).To(ConsistOf(HaveField("ID", id)), selector)
	}
	g.Expect(inventory.Select("all")).To(HaveLen(3))
	g.Expect(inventory.Select("3")).Error().To(MatchError(ContainSubstring("no device matches")))
}
