package harness

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"clconform/reports"
)

// failures maps each way in which a case has failed to a word for what was checked, such as "value". A baseline (the
// file of a driver's known faults) records them, so that a known failure cannot hide a new one in the same case.
type failures map[failure]string

type failure struct{ subcase, cause string }

// kindOf gives the word for what a check has compared. It uses no text of a message, so that messages can be reworded.
func kindOf(got Evidence) string {
	switch got := got.(type) {
	case Values:
		return "value"
	case Printed:
		return "output"
	case Breached:
		return string(got.Func) + "=breach"
	case Status:
		if got.Err == nil {
			return "no_error"
		}
		return fmt.Sprintf("%s=%v", got.Err.Func, got.Err.Code)
	}
	return "other"
}

// symptom lists the failures as the one line of text that a baseline stores. It leaves out their causes, which are text
// for people.
func (f failures) symptom() string {
	var list []reports.Failure
	for one, kind := range f {
		list = append(list, reports.Failure{Subcase: one.subcase, Kind: kind})
	}
	return reports.Symptom(list...)
}

// subcases names the subcases that failed, if there is more than one.
func (f failures) subcases() string {
	const shown = 12
	set := map[string]bool{}
	for one := range f {
		set[one.subcase] = true
	}
	delete(set, "")
	switch names := slices.Sorted(maps.Keys(set)); {
	case len(names) < 2:
		return ""
	case len(names) > shown:
		return fmt.Sprintf("%s; and %d more", strings.Join(names[:shown], "; "), len(names)-shown)
	default:
		return strings.Join(names, "; ")
	}
}
