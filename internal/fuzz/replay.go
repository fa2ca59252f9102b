package fuzz

import (
	"context"
	"fmt"
	"slices"
	"time"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/text/lines"
	"clconform/reports"
)

// MaxFileBytes is the largest size of a saved program. Each target also limits the content.
const MaxFileBytes = 4 << 20

// Load reads a saved program from a file; see [Decode].
func Load(file string, targets ...Target) (Target, Program, error) {
	data, err := lines.ReadRegular(file, MaxFileBytes)
	if err != nil {
		return nil, nil, err
	}
	return Decode(file, data, targets...)
}

// Decode reads a file's data as a program of its [Owner].
func Decode(file string, data []byte, targets ...Target) (Target, Program, error) {
	target := Owner(data, targets...)
	p, err := target.Decode(data)
	if err != nil {
		return nil, nil, fmt.Errorf("%s is not a program saved by fuzz: %w", file, err)
	}
	return target, p, nil
}

// Owner returns the first target (kind of random program) that recognises a saved program. The last target must accept
// any data.
func Owner(saved []byte, targets ...Target) Target {
	return targets[slices.IndexFunc(targets, func(t Target) bool { return t.Owns(saved) })]
}

// rerunTime ends the repeats of a slow regression case, such as one that creates a context on a GPU.
const rerunTime = 2 * time.Second

// CheckSavedFile checks a program that the fuzzer once found, and that has become a regression case. It repeats the
// check as often as the target reruns a failure, or until rerunTime has passed.
func CheckSavedFile(t *harness.T, target Target, saved []byte) {
	began := time.Now()
	for run := 0; run < max(target.Reruns(), 1) && !t.Failed() && time.Since(began) < rerunTime; run++ {
		release := t.CL().Scope()
		target.CheckSaved(t, saved, t.Settings().Build)
		harness.Do(release())
	}
}

// Replay checks one program of the campaign's target, as often as that target reruns a failure.
func (c *Campaign) Replay(
	ctx context.Context, w *isolate.Worker, p Program, mode harness.BuildMode,
) (reports.Result, error) {
	result, showed, err := client{c.Target, c.Settings, w}.rerun(ctx, p, mode, max(c.Target.Reruns(), 1))
	if showed.Failures > 0 && showed.Runs > 1 {
		result.Message += "\n" + showed.String()
	}
	return result, err
}
