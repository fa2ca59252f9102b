package harness

import (
	"cmp"
	"slices"
	"strings"

	"clconform/harness/cl"
	"clconform/internal/text/said"
	"clconform/reports"
)

// harmOf tells what a failed check means for an application, by its evidence and by the rule that it breaks.
func harmOf(check Check, ofCase Rule) reports.Harm {
	switch got := check.Got.(type) {
	case Status:
		if slices.Contains(got.Want, cl.Success) {
			return reports.Refusal
		}
		return reports.WrongAnswer
	case Printed:
		return reports.WrongText
	}
	// The specification has "Queries" or "Querying" in the title of most sections on them. A check of any other query
	// names its parameter.
	if strings.Contains(cmp.Or(check.Rule, ofCase).Section, "Quer") || strings.Contains(check.Cause, "CL_") {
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
