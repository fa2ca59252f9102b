package harness

import (
	"cmp"
	"slices"
	"strings"

	"clconform/harness/cl"
	"clconform/internal/text/said"
	"clconform/reports"
)

// harmOf classifies a failed check by its effect on an application: a valid call is rejected (Refusal), a query or an
// invalid call gets a wrong answer (WrongAnswer), printf prints the wrong text (WrongText), or data is wrong
// (WrongResult).
func harmOf(check Check, caseRule Rule) reports.Harm {
	switch got := check.Got.(type) {
	case Status:
		if slices.Contains(got.Want, cl.Success) {
			return reports.Refusal
		}
		return reports.WrongAnswer
	case Printed:
		return reports.WrongText
	}
	// The specification has "Queries" or "Querying" in the title of most sections on queries. The check of any other
	// query has the CL_ name of the parameter in its cause.
	if strings.Contains(cmp.Or(check.Rule, caseRule).Section, "Quer") || strings.Contains(check.Cause, "CL_") {
		return reports.WrongAnswer
	}
	return reports.WrongResult
}

// firstBuildError gives the first error of a build log, if the evidence has one.
func firstBuildError(got Evidence) string {
	if status, ok := got.(Status); ok && status.Err != nil && slices.Contains(status.Want, cl.Success) {
		return said.InLog(status.Err.Log)
	}
	return ""
}
