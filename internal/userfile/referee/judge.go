package referee

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/userfile"
	"clconform/internal/userfile/piglit"
	"clconform/reports"
)

// glance limits Oclgrind's time on a launch whose results are as expected. Most mistakes show in the first work-groups.
const glance = 5 * time.Second

// The causes of the referee's warnings.
const (
	notJudged   = "the result is not judged, because the reference gives none"
	varies      = "the result varies from run to run"
	oddOneOut   = "the reference may be wrong"
	bothTimeOut = "the kernel does not end on the reference either"
)

// Judgement is the outcome of a case, with the case that gives it.
type Judgement struct {
	harness.Outcome
	// Case has the expected values that the reference gave, so it fails without a referee too.
	Case         harness.Case
	IsComparison bool     // the expected values are those of a trusted run, so a warning is no fault
	Evidence     []string // the last lines of a fault's message, which say why it is the driver's
}

func (r *Referee) newTrial(c harness.Case, j userfile.Job, s harness.Settings) *trial {
	return &trial{Referee: r, c: c, job: j, settings: s, varying: map[string]string{}}
}

// Judge runs a case on a worker for a device. If the case is a launch from a user's file, it also finds out whose fault
// a failure is, and takes the expected values from the reference if the file has none. r may be nil.
func (r *Referee) Judge(ctx context.Context, w *isolate.Worker, c harness.Case, s harness.Settings) (Judgement, error) {
	var j userfile.Job
	if r != nil && c.File != nil {
		j = userfile.Decode(c.File.Input())
	}
	if j.Test == nil {
		outcome, err := w.Run(ctx, c, s)
		return Judgement{Outcome: outcome, Case: c}, err
	}
	t := r.newTrial(c, j, s)
	needsReference := len(j.Test.Out) == 0 && r.HasReference()
	judged := Judgement{Case: c, IsComparison: needsReference || len(j.Test.Out) > 0 && !j.Test.HasAuthorsValues()}
	var err error
	if needsReference {
		judged.Outcome, err = t.judgeByReference(ctx, w)
		judged.Case = t.expecting().In(c)
	} else {
		judged.Outcome, err = t.judgeByFile(ctx, w)
	}
	if judged.Result.Status.Faulty() {
		judged.Evidence = t.evidence
		judged.Result.Message = strings.Join(append([]string{judged.Result.Message}, t.evidence...), "\n")
	}
	return judged, err
}

// judgeByFile lets the test's own expected values decide, unless the kernel is at fault.
func (t *trial) judgeByFile(ctx context.Context, w *isolate.Worker) (harness.Outcome, error) {
	outcome, err := w.Run(ctx, t.c, t.settings)
	if status := outcome.Result.Status; err != nil || !status.Faulty() && status != reports.Warn {
		return outcome, err
	}
	outcome, _, err = t.checkKernel(ctx, outcome)
	return outcome, err
}

// checkKernel asks Oclgrind about the kernel, and turns the outcome into that of a bad file if it has a mistake.
func (t *trial) checkKernel(ctx context.Context, outcome harness.Outcome) (harness.Outcome, Simulation, error) {
	result, limit := &outcome.Result, glance
	switch {
	case result.Status == reports.Skip || result.Status == reports.Error || result.Harm == reports.Refusal:
		return outcome, Simulation{}, nil // nothing has run
	case result.Status.Faulty():
		limit = t.Oclgrind.timeout
	}
	found, err := t.Oclgrind.Simulate(ctx, t.c, t.job, t.settings, limit)
	if t.evidence = append(t.evidence, found.Summary()); found.Mistake != "" {
		outcome = blameKernel(outcome, found.Mistake)
	}
	return outcome, found, err
}

func (t *trial) judgeByReference(ctx context.Context, w *isolate.Worker) (harness.Outcome, error) {
	err := t.trust(ctx)
	if errors.Is(err, errNoResult) {
		return t.judgeWithoutResult(ctx, w)
	} else if err != nil {
		return harness.Outcome{}, err
	}
	seen, err := Observe(ctx, w, t.c, t.expecting(), t.settings)
	if err != nil {
		return seen.Outcome, err
	}
	outcome, simulated, err := t.checkKernel(ctx, seen.Outcome)
	if err != nil || outcome.Result.Cause != userfile.WrongResult {
		return outcome, err
	}
	seen.Outcome = outcome
	return t.explainDifference(ctx, w, seen, simulated)
}

func (t *trial) judgeWithoutResult(ctx context.Context, w *isolate.Worker) (harness.Outcome, error) {
	outcome, err := w.Run(ctx, t.c, t.settings)
	if err == nil {
		outcome, _, err = t.checkKernel(ctx, outcome)
	}
	onReference := fmt.Sprintf("reference: %s, %s", t.Name(), t.trusted.why())
	t.evidence = append(t.evidence, onReference)
	switch status := outcome.Result.Status; {
	case status == reports.Pass:
		outcome = excuse(outcome, notJudged, onReference)
	case status == reports.Timeout && t.trusted.Result.Status == reports.Timeout && t.isAnotherDriver(w):
		outcome = excuse(outcome, bothTimeOut, onReference)
	}
	return outcome, err
}

// isAnotherDriver is false if the reference is the driver under test, which cannot excuse a fault by repeating it.
func (t *trial) isAnotherDriver(w *isolate.Worker) bool {
	return t.reference.Device.Library != w.Device().Library
}

// explainDifference looks for an innocent reason why the device's results differ from the reference's.
func (t *trial) explainDifference(
	ctx context.Context, w *isolate.Worker, seen Launch, simulated Simulation,
) (harness.Outcome, error) {
	if t.trusted.UsesSubGroups && (seen.SubGroupSize != t.trusted.SubGroupSize || seen.SubGroupSize == 0) {
		return excuse(seen.Outcome, varies, "it may depend on the size of a sub-group, which the device chooses"), nil
	}
	if t.trusted.HidesOrder {
		return excuse(seen.Outcome, varies, "it may depend on the order of atomic operations"), nil
	}
	if err := t.tryVariants(ctx); err != nil {
		return seen.Outcome, err
	}
	if t.agree(t.trusted, seen) {
		return t.judgeWhatIsLeft(ctx, w, seen)
	}
	if t.agree(simulated.Launch, seen) {
		return excuse(seen.Outcome, oddOneOut, "Oclgrind gives the same result as the device"), nil
	}
	if t.isAnotherDriver(w) && t.agree(t.optimised, seen) && !t.agree(simulated.Launch, t.trusted) {
		return excuse(seen.Outcome, oddOneOut, "with its optimiser, it gives the same result as the device"), nil
	}
	return t.blameDriver(ctx, w, seen)
}

// judgeWhatIsLeft is for results that differ only where rounding or a variant makes them differ.
func (t *trial) judgeWhatIsLeft(ctx context.Context, w *isolate.Worker, seen Launch) (harness.Outcome, error) {
	if len(t.varying) > 0 {
		return excuse(seen.Outcome, varies, t.whatVaries()), nil
	}
	return w.Run(ctx, t.expecting().In(t.c), t.settings)
}

func (t *trial) whatVaries() string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(t.varying)) {
		lines = append(lines, fmt.Sprintf("argument %s: %s", name, t.varying[name]))
	}
	return strings.Join(lines, "\n")
}

// blameDriver gives a failure the evidence against the driver.
func (t *trial) blameDriver(ctx context.Context, w *isolate.Worker, seen Launch) (harness.Outcome, error) {
	// The first message may be about a result that is no longer expected.
	outcome, err := w.Run(ctx, t.expecting().In(t.c), t.settings)
	if outcome.Result.Cause != userfile.WrongResult {
		outcome = seen.Outcome
	}
	t.evidence = append(t.evidence, "reference: "+t.Name())
	var right []string
	for _, mode := range harness.BuildModes() {
		if s := t.settings; err == nil && mode != s.Build && t.job.Binary == nil {
			var other Launch
			s.Build = mode
			if other, err = Observe(ctx, w, t.c, t.job, s); t.agree(t.trusted, other) {
				right = append(right, mode.String())
			}
		}
	}
	if len(right) > 0 {
		t.evidence = append(t.evidence, "right with --build "+strings.Join(right, ", "))
	}
	return outcome, err
}

// Unfit says why a test cannot take expected values from a trusted run.
type Unfit string

func (u Unfit) Error() string { return string(u) }

// Expect returns the arg_out lines that a correct device must meet, according to the reference, and a note on the
// results that have none. If there is no such line, the error is an [Unfit].
func (r *Referee) Expect(
	ctx context.Context, c harness.Case, j userfile.Job, s harness.Settings,
) (expected []piglit.Argument, note string, err error) {
	if slices.ContainsFunc(j.Test.In, func(a piglit.Argument) bool { return a.Fill == piglit.Random }) {
		return nil, "", Unfit("it has a random input, which changes with --seed")
	}
	t := r.newTrial(c, j, s)
	if err := t.trust(ctx); errors.Is(err, errNoResult) {
		return nil, "", Unfit(t.trusted.why())
	} else if err != nil {
		return nil, "", err
	}
	if t.trusted.UsesSubGroups {
		return nil, "", Unfit("its result may depend on the size of a sub-group")
	}
	if t.trusted.HidesOrder {
		return nil, "", Unfit("its result may depend on the order of atomic operations")
	}
	simulated, err := r.Oclgrind.Simulate(ctx, c, j, s, glance)
	if err != nil {
		return nil, "", err
	} else if simulated.Mistake != "" {
		return nil, "", Unfit(simulated.Mistake)
	}
	if err := t.tryVariants(ctx); err != nil {
		return nil, "", err
	}
	t.dropDiffering(t.optimised, "it changes with the optimiser")
	t.dropUncheckable()
	if len(t.expected) == 0 {
		err = Unfit(cmp.Or(t.whatVaries(), "it has no buffer or image"))
	}
	return t.expected, t.whatVaries(), err
}
