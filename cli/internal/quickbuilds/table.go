package main

import (
	"cmp"
	"slices"
	"strconv"

	"clconform/harness"
	"clconform/internal/run/selection"
)

// A build is the quick cases that share a program, and a row of the table.
type build struct {
	cases          []harness.Case
	seconds        []float64 // in each run
	total          float64
	real, injected int // the faults that it catches
	cheapest       int // those of them that no cheaper build is known to catch
}

// builds maps the name of each case, and of each batch, to its build.
type builds map[string]*build

func buildsOf(cases []harness.Case, runs []timing) (inOrder []*build, byName builds) {
	byName = builds{}
	for _, program := range selection.ByProgram(cases) {
		b := &build{cases: program, seconds: make([]float64, len(runs))}
		for _, c := range program {
			byName[c.Name] = b
			if c.Batched {
				byName[c.Batch()] = b
			}
			for i, run := range runs {
				b.seconds[i] += run.seconds[c.Name]
				b.total += run.seconds[c.Name]
			}
		}
		inOrder = append(inOrder, b)
	}
	return inOrder, byName
}

// catching lists the builds that catch a fault, the cheapest first.
func (all builds) catching(f fault) (found []*build) {
	for _, name := range f.catchers {
		if b := all[name]; b != nil && !slices.Contains(found, b) {
			found = append(found, b)
		}
	}
	slices.SortFunc(found, func(a, b *build) int {
		return cmp.Or(cmp.Compare(a.total, b.total), cmp.Compare(a.cases[0].Name, b.cases[0].Name))
	})
	return found
}

func table(cases []harness.Case, runs []timing, real []fault, catchers map[string]string) [][]string {
	inOrder, byName := buildsOf(cases, runs)
	for _, f := range real {
		for i, b := range byName.catching(f) {
			b.real++
			if i == 0 {
				b.cheapest++
			}
		}
	}
	for _, catcher := range catchers {
		if b := byName[catcher]; b != nil {
			b.injected++
			b.cheapest++
		}
	}
	heading := []string{"first case", "cases", "real faults", "injected faults", "faults that no cheaper build catches"}
	for _, run := range runs {
		heading = append(heading, "seconds on "+run.name)
	}
	rows := [][]string{heading}
	for _, b := range inOrder {
		row := []string{b.cases[0].Name}
		for _, count := range []int{len(b.cases), b.real, b.injected, b.cheapest} {
			row = append(row, strconv.Itoa(count))
		}
		for _, seconds := range b.seconds {
			row = append(row, strconv.FormatFloat(seconds, 'f', 2, 64))
		}
		rows = append(rows, row)
	}
	return rows
}
