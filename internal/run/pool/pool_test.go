package pool_test

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/isolate"
	"clconform/internal/isolate/testdriver"
	"clconform/internal/isolate/worker"
	"clconform/internal/run/pool"
	"clconform/reports"
)

const hangs = 10

// Each case makes a call that blocks until a number of cases have started. The case's input is that number.
var suite = harness.Suite{harness.Test[int]{
	Name: "pool/wait", Rule: harness.API("any"), Params: harness.Each("n", 0, 1, 2, 3, 4, 5, 6, 7, 8, 9),
	Run: func(t *harness.T, n int) {
		harness.Do(os.WriteFile(filepath.Join(os.Getenv("ARRIVALS"), strconv.Itoa(n)), nil, 0o600))
		harness.Do(t.CL().Do(&cl.Call{Func: "wait", Args: []cl.Arg{cl.Int(int(t.Settings().Input[0]))}}))
		t.Right(1)
	},
}}

func waiting(next cl.Driver) cl.Driver {
	return cl.DriverFunc(func(c *cl.Call) {
		if c.Func != "wait" {
			next.Do(c)
			return
		}
		for _, awaited := range c.Args {
			for !haveArrived(int(awaited.Value)) {
				time.Sleep(50 * time.Millisecond)
			}
		}
	})
}

func haveArrived(cases int) bool {
	arrived, _ := os.ReadDir(os.Getenv("ARRIVALS"))
	return len(arrived) >= cases
}

func TestMain(m *testing.M) {
	worker.Main(suite, waiting)
	os.Exit(m.Run())
}

func statuses(t testing.TB, timeout time.Duration, jobs int, awaited byte) (all []reports.Status) {
	t.Setenv("ARRIVALS", t.TempDir())
	config := testdriver.Config(t, testdriver.Fake)
	config.Timeout = timeout
	var mu sync.Mutex
	visit := func(ctx context.Context, w *isolate.Worker, c harness.Case) error {
		outcome, err := w.Run(ctx, c, harness.Settings{Input: []byte{awaited}})
		mu.Lock()
		defer mu.Unlock()
		all = append(all, outcome.Result.Status)
		return err
	}
	_, err := pool.Cases(t.Context(), config, jobs, suite.Cases(), visit)
	NewWithT(t).Expect(err).To(Succeed())
	return all
}

func TestBlockedWorkersDoNotDelayOtherCases(t *testing.T) {
	NewWithT(t).Expect(statuses(t, 20*time.Second, 2, hangs)).To(And(HaveLen(hangs), HaveEach(reports.Pass)))
}

// The goal is that ten hangs take at most two timeouts.
func BenchmarkTenHangs(b *testing.B) {
	const timeout = 5 * time.Second
	for b.Loop() {
		NewWithT(b).Expect(statuses(b, timeout, 2, hangs+1)).To(HaveEach(reports.Timeout))
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(timeout), "limits")
}
