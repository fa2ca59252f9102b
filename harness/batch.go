package harness

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"clconform/harness/cl"
	"clconform/internal/text/digest"
	"clconform/internal/text/pattern"
	"clconform/internal/text/plain"
	"clconform/reports"
)

// Batched cases share one kernel, which saves builds. Such a group of cases is a batch, and the cases are its members.

// Batch returns the name under which a failure of the shared kernel is reported. It returns "" unless [Case.Batched] is
// set.
//
// [Case.Program] is a text that is the same for all members. If that text has the form SUITE/GROUP/batch/..., it is the
// batch's name. Otherwise the name is SUITE/GROUP/batch/ and a hash of the text.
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

// Named is the parameters of a case, with the case's name.
type Named[P any] struct {
	Name   string
	Params P
}

// QuickBatches maps the name of each quick case to the cases of its batch; see [Test.QuickBatch].
func (t Test[P]) QuickBatches() map[string][]Named[P] {
	byBatch := map[string][]Named[P]{}
	for _, c := range t.Params.combinations(t.Name, true) {
		if c.quick {
			batch := t.QuickBatch(c.value)
			byBatch[batch] = append(byBatch[batch], Named[P]{c.name, c.value})
		}
	}
	byCase := map[string][]Named[P]{}
	for _, members := range byBatch {
		for _, member := range members {
			byCase[member.Name] = members
		}
	}
	return byCase
}

// quickBatchName gives a name such as kernelwriter/control/batch/barrier/TEXT.
func (t Test[P]) quickBatchName(p P) string {
	group := pattern.Group(t.Name)
	return path.Join(group, reports.BatchSegment, strings.TrimPrefix(t.Name, group), t.QuickBatch(p))
}

// Members gives the cases of the batch with this name.
func (s Suite) Members(batch string) []Case {
	group, _, isBatch := strings.Cut(batch, reports.BatchSegment)
	if !isBatch {
		return nil
	}
	return slices.DeleteFunc(s.Under(group).Cases(), func(c Case) bool { return c.Batch() != batch })
}

// FailBatch records that the driver does not build the shared kernel, although it builds the code of each case alone.
// The failure is reported for the batch, and not for the case. buildErr is the error of the failed build.
func (t *T) FailBatch(buildErr error) {
	if t.outcome.Batch != nil {
		return
	}
	refused, _ := errors.AsType[*cl.Error](buildErr)
	message := fmt.Sprintf("%s\nseen: %s\nrule: %v", doesNotBuild, indented(buildErr.Error()), t.c.Rule)
	t.outcome.Batch = &reports.Result{
		Status:  reports.Fail,
		Cause:   doesNotBuild,
		Message: plain.Text(message),
		Checks:  1,
		Wrong:   1,
		Symptom: reports.Symptom(), // no subcase has failed, so a baseline gets an empty list of failures
		Harm:    reports.Refusal,   // the effect on an application: a valid program is rejected
		// Said is the driver's own message.
		Said: firstBuildError(Status{refused, []cl.Code{cl.Success}}),
	}
}
