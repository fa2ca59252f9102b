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

// FindFlakes gives the cases that differ between runs of one driver, or between the tries of one run.
func FindFlakes(columns []*Column) (flakes []Flake, err error) {
	type key struct {
		kind reports.Kind
		name string
	}
	rows := map[key][]*Row{}
	for _, c := range columns {
		if first := columns[0]; !c.Device.Same(first.Device) || c.Build != first.Build || c.Seed() != first.Seed() {
			return nil, errors.New("flakes show only in runs of one device, driver, build and seed: give only such runs")
		}
		for _, r := range c.Rows {
			if r.Outcome().Ran() && !c.IsCampaign() {
				rows[key{r.Kind, r.Name}] = append(rows[key{r.Kind, r.Name}], r)
			}
		}
	}
	damaging := damagingCauses(columns)
	for key, results := range rows {
		varies := variation(results, columns)
		if varies == "" && slices.ContainsFunc(results, func(r *Row) bool { return damagesMemory(r, damaging) }) {
			varies = "damage to memory, which shows as a failure, a crash or a hang"
		}
		if varies != "" {
			flakes = append(flakes, Flake{key.name, varies})
		}
	}
	slices.SortFunc(flakes, func(a, b Flake) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Varies, b.Varies)) })
	return slices.CompactFunc(flakes, func(a, b Flake) bool { return a.Name == b.Name }), nil
}

// groupCause is a cause of failure in one suite and group.
type groupCause struct{ group, cause string }

// damagingCauses finds the failures that the driver has been seen to die after.
func damagingCauses(columns []*Column) map[groupCause]bool {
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

// damagesMemory tells whether a fault is of a kind that varies with how the heap lies, even if a few runs agree.
func damagesMemory(r *Row, damaging map[groupCause]bool) bool {
	_, cause, _ := causeOf(r)
	return r.Status.Faulty() && (damaging[groupCause{pattern.Group(r.Name), cause}] || strings.HasPrefix(r.Said, said.HeapDamage))
}

// variation says how the results of one case vary, or gives "".
func variation(results []*Row, columns []*Column) string {
	var statuses []string
	symptoms := false
	for _, r := range results {
		statuses = append(statuses, string(r.Status))
		if r.Flaky {
			statuses, symptoms = append(statuses, string(cmp.Or(r.SecondTry, reports.Pass))), true
		}
		for _, other := range results {
			j := reports.Compare(other.Outcome(), r.Result)
			symptoms = symptoms || j.Change.Worse() && j.MayBeChance(r.Result)
		}
	}
	if results[0].Extra && len(results) < countCovering(results[0].Name, columns) {
		statuses = append(statuses, string(reports.Pass))
	}
	slices.Sort(statuses)
	switch statuses = slices.Compact(statuses); {
	case len(statuses) > 1:
		return strings.Join(statuses, " or ")
	case symptoms:
		return statuses[0] + ", in varying ways"
	}
	return ""
}

// countCovering counts the runs that had as many of the cases that an extra result may depend on as any run had.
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
