package selftest

import (
	"context"
	_ "embed"
	"encoding/csv"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"clconform/harness"
	"clconform/internal/selftest/faults"
)

// A fault's catcher is a case that has caught it before. Trying that case first saves a search through the suite.

// catchersTable is written by `make quick-builds`.
//
//go:embed catchers.csv
var catchersTable string

// Catchers maps the name of a fault to the name of its catcher.
func Catchers() map[string]string {
	catchers := map[string]string{}
	for _, row := range harness.Must(csv.NewReader(strings.NewReader(catchersTable)).ReadAll())[1:] {
		catchers[row[0]] = row[1]
	}
	return catchers
}

// TryAll gives the verdicts that [Tester.Try] would give, but sooner. It first tries each fault with only its catcher,
// several faults at once. It calls done with each report, never concurrently.
func (t *Tester) TryAll(ctx context.Context, all []faults.Fault, done func(faults.Fault, Report)) error {
	var (
		mu     sync.Mutex
		caught = map[string]bool{}
	)
	catchers := Catchers()
	tries, triesCtx := errgroup.WithContext(ctx)
	tries.SetLimit(max(t.Jobs, 1))
	for _, fault := range all {
		at := slices.IndexFunc(t.Cases, func(c harness.Case) bool { return c.Name == catchers[fault.Name] })
		// A benchmark must have the device for itself.
		if at < 0 || fault.Benchmarks != nil || !MayCatch(t.Cases[at], fault) {
			continue
		}
		tries.Go(func() error {
			report, err := t.try(triesCtx, fault, t.Cases[at:at+1])
			mu.Lock()
			defer mu.Unlock()
			if report.Verdict == Caught {
				caught[fault.Name] = true
				done(fault, report)
			}
			return err
		})
	}
	if err := tries.Wait(); err != nil {
		return err
	}
	for _, fault := range all {
		if caught[fault.Name] {
			continue
		}
		report, err := t.Try(ctx, fault)
		if err != nil {
			return err
		}
		done(fault, report)
	}
	return nil
}
