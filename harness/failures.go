package harness

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"clconform/reports"
)

// failures is the ways in which a case has failed, each with the kind of its evidence. A baseline records them, so that
// a known failure cannot hide a new one in the same case.
type failures map[failure]string

type failure struct{ subcase, cause string }

// kindOf identifies evidence without any words of a message.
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

// symptom leaves the causes out. Only their number in each subcase shows.
func (f failures) symptom() string {
	var list []reports.Failure
	for one, kind := range f {
		list = append(list, reports.Failure{Subcase: one.subcase, Kind: kind})
	}
	return reports.Symptom(list...)
}

// subcases names them, if more than one has failed.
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
