package record

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"clconform/reports"
)

// A selection is the options that chose a run's cases. This file compares those of two runs, before one is resumed or
// their shards are merged.

// selectionsDiffer describes how the selections of two runs differ, or returns "". A selection that was not recorded
// matches any other.
func selectionsDiffer(a, b reports.Run) string {
	x, y := a.Selection, b.Selection
	if x == nil || y == nil {
		return ""
	}
	words := func(patterns []string) string { return cmp.Or(strings.Join(patterns, " "), "*") }
	switch {
	case x.Skips != y.Skips:
		return "the --skips files differ"
	case x.SYCL != y.SYCL:
		return "only one has a --sycl-compiler"
	case x.Names == y.Names:
		return ""
	case !slices.Equal(x.Patterns, y.Patterns):
		return fmt.Sprintf("the patterns are %q and %q", words(x.Patterns), words(y.Patterns))
	case x.Fraction != y.Fraction:
		return fmt.Sprintf("--fraction is %d and %d", max(x.Fraction, 1), max(y.Fraction, 1))
	case x.Label != y.Label:
		return fmt.Sprintf("the --label filters are %q and %q", x.Label, y.Label)
	case x.Cases != y.Cases:
		return "the --cases files differ"
	}
	return ""
}

// shardsDiffer is a stricter selectionsDiffer for shards that are to be merged. They must come from exactly the same
// list of cases.
func shardsDiffer(a, b reports.Run) string {
	x, y := a.Selection, b.Selection
	if why := selectionsDiffer(a, b); why != "" {
		return why
	} else if (x == nil) != (y == nil) || x != nil && x.Names != y.Names {
		return fmt.Sprintf("clconform %s and %s divide the cases into shards differently", a.Version, b.Version)
	}
	return ""
}
