package record

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/reports"
)

// grid returns a run of 2 groups of 270 cases, of which it keeps one in every. symptom returns "" for a case that
// passes.
func grid(every int, symptom func(has func(...string) bool) string) *Column {
	names := []string{"images/read", "images/write"}
	for _, axis := range []string{
		"1d 2d 3d", "order=r order=rg order=rgba", "type=a type=b type=c type=d type=half", "x=1 x=2 x=3", "y=0 y=1",
	} {
		var longer []string
		for _, name := range names {
			for segment := range strings.FieldsSeq(axis) {
				longer = append(longer, name+"/"+segment)
			}
		}
		names = longer
	}
	c := new(Column)
	for i := 0; i < len(names); i += every {
		row := &Row{Result: reports.Result{Name: names[i], Status: reports.Pass}}
		row.Cause = symptom(func(segments ...string) bool {
			for _, s := range segments {
				if !strings.Contains(names[i]+"/", "/"+s+"/") {
					return false
				}
			}
			return true
		})
		if row.Cause != "" {
			row.Status = reports.Fail
		}
		c.Rows = append(c.Rows, row)
	}
	return c
}

func diagnoses(c *Column) (lines []string) {
	for _, f := range c.Faults(Troubled) {
		lines = append(lines, f.Symptom()+" "+f.Diagnosis())
	}
	return lines
}

type has = func(...string) bool

func when(holds bool, symptom string) string {
	if holds {
		return symptom
	}
	return ""
}

func TestTheConditionsOfFaultsAreFound(t *testing.T) {
	coin := rand.New(rand.NewPCG(1, 2))
	for name, c := range map[string]struct {
		every   int
		symptom func(has) string
		want    []string
	}{
		"two terms": {1, func(has has) string { return when(has("read", "order=r", "type=half"), "A") },
			[]string{"A in images/read when order=r and type=half: 18 of 18"}},
		"a word that is no parameter": {1, func(has has) string { return when(has("3d", "y=1"), "A") },
			[]string{"A in images/read, images/write when 3d and y=1: 90 of 90"}},
		"several values": {1, func(has has) string { return when(has("read", "type=a") || has("read", "type=c"), "A") },
			[]string{"A in images/read when type=a|c: 108 of 108"}},
		"all values but one": {1, func(has has) string { return when(has("read", "x=2") && !has("type=b"), "A") },
			[]string{"A in images/read when type!=b and x=2: 72 of 72"}},
		"one symptom, two conditions": {1, func(has has) string {
			return when(has("read", "order=r", "type=half") || has("read", "order=rg", "type=a", "y=0"), "A")
		},
			[]string{
				"A in images/read when order=r and type=half: 18 of 18",
				"A in images/read when order=rg and type=a and y=0: 9 of 9",
			}},
		"conditions that overlap": {1, func(has has) string {
			return when(has("read", "order=r") || has("read", "type=a"), "A")
		},
			[]string{"A in images/read when order=r: 90 of 90", "A in images/read when type=a: 54 of 54"}},
		"two symptoms, one condition": {1, func(has has) string {
			return when(has("read", "type=d"), "A") + when(has("write", "type=d"), "B")
		},
			[]string{"A; B in images/read, images/write when type=d: 108 of 108"}},
		"now and then": {1, func(has has) string { return when(has("read", "type=d") && coin.IntN(2) == 0, "A") },
			[]string{`A in images/read when type=d: \d\d of 54`}},
		"at random": {1, func(has has) string { return when(has("read") && coin.IntN(4) == 0, "A") },
			[]string{"A in images/read"}},
		"one case": {1, func(has has) string { return when(has("read/1d/order=r/type=a/x=1/y=0"), "A") },
			[]string{"A in images/read"}},
		"no pass": {1, func(has has) string { return when(has("read"), "A") },
			[]string{"A in images/read"}},
		"a sparse run": {31, func(has has) string { return when(has("y=0"), "A") },
			[]string{"A in images/read, images/write when y=0: 9 of 9"}},
	} {
		got := diagnoses(grid(c.every, c.symptom))
		NewWithT(t).Expect(got).To(HaveLen(len(c.want)), "%s: %q", name, got)
		for i, want := range c.want {
			NewWithT(t).Expect(got[i]).To(MatchRegexp("^"+strings.ReplaceAll(want, "|", `\|`)+"$"), name)
		}
	}
}

func TestAnEquallyGoodConditionIsMentioned(t *testing.T) {
	c := new(Column)
	for i := range 40 {
		status := []reports.Status{reports.Fail, reports.Pass}[i%2]
		name := fmt.Sprintf("a/b/x=%d/y=%d/z=%d", i%2, i%2, i/2%4)
		c.Rows = append(c.Rows, &Row{Result: reports.Result{Name: name, Status: status, Cause: "A"}})
	}
	NewWithT(t).Expect(diagnoses(c)).To(ConsistOf("A in a/b when y=0: 20 of 20 (x=0 fits as well)"))
}
