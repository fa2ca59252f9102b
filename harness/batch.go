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

// Batch names the result that reports a fault of the kernel which a [Case.Batched] case shares. It is empty for any
// other case. The name is the case's Program if that has the form SUITE/GROUP/batch/..., and otherwise ends in a digest
// of the Program.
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

// FailBatch records that the driver does not build the shared kernel, although it builds the code of each case alone.
// That is a fault of the batch, and not of the case.
func (t *T) FailBatch(refusal error) {
	if t.outcome.Batch != nil {
		return
	}
	refused, _ := errors.AsType[*cl.Error](refusal)
	message := fmt.Sprintf("%s\nseen: %s\nrule: %v", doesNotBuild, indented(refusal.Error()), t.c.Rule)
	t.outcome.Batch = &reports.Result{
		Status:  reports.Fail,
		Cause:   doesNotBuild,
		Message: plain.Text(message),
		Checks:  1,
		Wrong:   1,
		Symptom: reports.Symptom(),
		Harm:    reports.Refusal,
		Said:    firstBuildError(Status{refused, []cl.Code{cl.Success}}),
	}
}
