package record

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"clconform/internal/text/pattern"
	"clconform/internal/text/said"
	"clconform/reports"
)

// Flake is a case whose outcome varies on an unchanged driver.
type Flake struct {
	Name   string
	Varies string // how, as in "crash or pass"
}

// FindFlakes returns the cases that differ between runs of one driver, or between the tries of one run.
func FindFlakes(columns []*Column) (flakes []Flake, err error) {
	type key struct {
		kind reports.Kind
		name string
	}
	rows := map[key][]*Row{}
	for _, c := range columns {
		if first := columns[0]; !c.Device.Same(first.Device) || c.Build != first.Build || c.Seed() != first.Seed() {
			return nil, errors.New("to find flakes, give only runs of one device, driver, build and seed")
		}
		for _, r := range c.Rows {
			if r.Outcome().Ran() && !c.IsCampaign() {
				rows[key{r.Kind, r.Name}] = append(rows[key{r.Kind, r.Name}], r)
			}
		}
	}
	corrupting := corruptingCauses(columns)
	for key, results := range rows {
		varies := variation(results, columns)
		if varies == "" && slices.ContainsFunc(results, func(r *Row) bool { return corruptsMemory(r, corrupting) }) {
			varies = "memory corruption, which can cause a failure, a crash or a hang"
		}
		if varies != "" {
			flakes = append(flakes, Flake{key.name, varies})
		}
	}
	slices.SortFunc(flakes, func(a, b Flake) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Varies, b.Varies))
	})
	return slices.CompactFunc(flakes, func(a, b Flake) bool { return a.Name == b.Name }), nil
}

// groupCause is a cause of failure in one suite and group.
type groupCause struct{ group, cause string }

// corruptingCauses finds the causes of failure after which the driver has crashed or hung. Row.After holds such a
// cause.
func corruptingCauses(columns []*Column) map[groupCause]bool {
	causes := map[groupCause]bool{}
	for _, c := range columns {
		for _, r := range c.Rows {
			if r.After != "" && r.Status.Faulty() {
				causes[groupCause{pattern.Group(r.Name), r.After}] = true
			}
		}
	}
	return causes
}

// corruptsMemory reports whether a fault corrupts memory. Its outcome then depends on the layout of the heap, so it is
// a flake even if a few runs agree.
func corruptsMemory(r *Row, corrupting map[groupCause]bool) bool {
	if !r.Status.Faulty() {
		return false
	}
	_, cause, _ := causeOf(r)
	return corrupting[groupCause{pattern.Group(r.Name), cause}] || strings.HasPrefix(r.Said, said.HeapDamage)
}

// variation describes how the results of one case vary. It returns "" if they do not.
func variation(results []*Row, columns []*Column) string {
	var statuses []string
	symptomsVary := false
	for _, r := range results {
		statuses = append(statuses, string(r.Status))
		if r.Flaky {
			statuses = append(statuses, string(cmp.Or(r.SecondTry, reports.Pass)))
			symptomsVary = true
		}
		for _, other := range results {
			j := reports.Compare(other.Outcome(), r.Result)
			symptomsVary = symptomsVary || j.Change.Worse() && j.MayBeFlake(r.Result)
		}
	}
	// An extra result belongs to no case, and exists only for a fault. A run that could have had one, and has none,
	// counts as a pass.
	if results[0].Extra && len(results) < countCovering(results[0].Name, columns) {
		statuses = append(statuses, string(reports.Pass))
	}
	slices.Sort(statuses)
	statuses = slices.Compact(statuses)
	switch {
	case len(statuses) > 1:
		return strings.Join(statuses, " or ")
	case symptomsVary:
		return statuses[0] + ", in varying ways"
	}
	return ""
}

// countCovering counts the runs that could have had an extra result. These are the runs with the largest number of the
// cases that it may depend on.
func countCovering(extra string, columns []*Column) (runs int) {
	prefix, _ := scopeOf(extra)
	most := 0
	for _, c := range columns {
		cases := 0
		for _, r := range c.Rows {
			if !r.Extra && strings.HasPrefix(r.Name, prefix) {
				cases++
			}
		}
		if cases > most {
			most, runs = cases, 0
		}
		if cases == most {
			runs++
		}
	}
	return runs
}
