package harness

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"clconform/internal/text/digest"
)

// failures is the ways in which a case has failed. A baseline records their digest, so that a known failure cannot
// hide a new one in the same case.
type failures map[failure]bool

type failure struct{ subcase, cause string }

func (f *failures) add(subcase, cause string) {
	if *f == nil {
		*f = failures{}
	}
	(*f)[failure{subcase, cause}] = true
}

func (f failures) symptom() string {
	var parts []string
	for one := range f {
		parts = append(parts, one.subcase+"\n", one.subcase+"\n"+one.cause)
	}
	slices.Sort(parts)
	return digest.Of(slices.Compact(parts)...).String()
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
