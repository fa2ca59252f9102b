package harness

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"clconform/harness/cl"
	"clconform/internal/text/digest"
	"clconform/internal/text/pattern"
	"clconform/internal/text/plain"
	"clconform/reports"
)

// Batch is the name of the result for a fault of the kernel that a [Case.Batched] case shares. It is empty for any other
// case. The name is the case's Program if that has the form SUITE/GROUP/batch/..., and else is made from it.
func (c Case) Batch() string {
	if !c.Batched {
		return ""
	}
	prefix := pattern.Group(c.Name) + reports.BatchSegment
	if strings.HasPrefix(c.Program, prefix) {
		return c.Program
	}
	return prefix + digest.Of(c.Program).String()
}

// Members gives the cases that share a batch.
func (s Suite) Members(batch string) []Case {
	group, _, isBatch := strings.Cut(batch, reports.BatchSegment)
	if !isBatch {
		return nil
	}
	return slices.DeleteFunc(s.Under(group).Cases(), func(c Case) bool { return c.Batch() != batch })
}

// FailBatch records that the driver refuses the kernel which the case shares, although it builds the parts of it. That
// is a fault of the batch, and not of the case.
func (t *T) FailBatch(refusal error) {
	if t.outcome.Batch == nil {
		refused, _ := errors.AsType[*cl.Error](refusal)
		t.outcome.Batch = &reports.Result{
			Harm: reports.Refusal, Said: saidIn(Status{refused, []cl.Code{cl.Success}}),
			Status: reports.Fail, Cause: doesNotBuild, Checks: 1, Wrong: 1, Symptom: reports.Symptom(),
			Message: plain.Text(fmt.Sprintf("%s\nseen: %s\nrule: %v", doesNotBuild, field(refusal.Error()), t.c.Rule)),
		}
	}
}
