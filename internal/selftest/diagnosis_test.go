package selftest_test

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/isolate/testdriver"
	"clconform/internal/record"
	"clconform/internal/run/pool"
	"clconform/suites/images"
)

func TestTheConditionsOfInjectedFaultsAreFound(t *testing.T) {
	for _, c := range []struct{ fault, under, want string }{
		{"images/int16-zero-extended", "images/read/2d/", "type=signed_int16"},
		{"images/unorm8-write-truncates", "images/write/2d/", "order=rgba and type=unorm_int8 and color=natural"},
		{"images/fill-ignores-bgra", "images/transfer/fill/2d", "order=bgra"},
		{"images/linear-mirror-repeats", "images/sample/2d/order=rgba/", "filter=linear and address=mirrored_repeat"},
	} {
		t.Run(c.fault, func(t *testing.T) {
			config := testdriver.Config(t, testdriver.Intel)
			config.Fault = c.fault
			cases := slices.DeleteFunc(images.Suite.Cases(),
				func(listed harness.Case) bool { return !strings.HasPrefix(listed.Name, c.under) })
			var mu sync.Mutex
			column := new(record.Column)
			visit := func(ctx context.Context, w *isolate.Worker, listed harness.Case) error {
				outcome, err := w.Run(ctx, listed, harness.Settings{Seed: 1})
				mu.Lock()
				defer mu.Unlock()
				column.Rows = append(column.Rows, &record.Row{Result: outcome.Result})
				return err
			}
			_, err := pool.Cases(t.Context(), config, 2, cases, visit)
			NewWithT(t).Expect(err).To(Succeed())
			var diagnoses []string
			for _, f := range column.Faults(record.Troubled) {
				diagnoses = append(diagnoses, f.Diagnosis())
			}
			NewWithT(t).Expect(diagnoses).To(ContainElement(ContainSubstring(" when " + c.want + ":")))
		})
	}
}
