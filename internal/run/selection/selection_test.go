package selection

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"clconform/harness"
	"clconform/reports"
)

var catalogue = []harness.Case{
	{Name: "a/x/n=1", Quick: true, Labels: []harness.Label{"a"}},
	{Name: "a/x/n=2", Labels: []harness.Label{"a", "rare"}},
	{Name: "a/y/n=1", Labels: []harness.Label{"a"}},
	{Name: "b/x/n=1", Quick: true, Labels: []harness.Label{"b"}},
}

func TestACaseOnRequestNeedsAPatternWithItsGroup(t *testing.T) {
	g, list := NewWithT(t), filepath.Join(t.TempDir(), "cases.txt")
	const name = "a/slow/n=1"
	all := append(slices.Clone(catalogue), harness.Case{Name: name, OnRequest: true})
	g.Expect(os.WriteFile(list, []byte(name), 0o600)).To(Succeed())
	isSelected := func(q Query) bool {
		selected, err := q.Select(all)
		g.Expect(err).To(Succeed())
		return slices.Contains(Names(selected.Cases), name)
	}
	g.Expect(isSelected(Query{Cases: list})).To(BeTrue())
	for _, profile := range []Profile{Quick, Full} {
		g.Expect(isSelected(Query{Profile: profile})).To(BeFalse())
		for text, want := range map[string]bool{
			"a": false, "a/*": false, "*/n=1": false, "a/slow": true, "a/slow/*=1": true, name: true,
		} {
			g.Expect(isSelected(Query{Patterns: []string{text}, Profile: profile})).To(Equal(want), text)
		}
	}
}

func TestOnlyBenchSelectsEveryDefaultBenchmark(t *testing.T) {
	const slow = "a/b/slow=true"
	suite := harness.Suite{harness.Test[bool]{
		Name: "a/b", Params: harness.Each("slow", false, true), QuickOnlyInBench: func(slow bool) bool { return slow },
	}}
	g, cases, recorded := NewWithT(t), suite.Cases(), Recorded(suite)
	for _, bench := range []bool{true, false} {
		selected, err := Query{Bench: bench}.Select(cases)
		g.Expect(err).To(Succeed())
		g.Expect(slices.Contains(Names(selected.Cases), slow)).To(Equal(bench))
		g.Expect(recorded(reports.Run{Bench: bench, Selection: &selected.Record}, slow)).To(Equal(bench))
	}
}

func TestSelect(t *testing.T) {
	g, list := NewWithT(t), filepath.Join(t.TempDir(), "cases.txt")
	g.Expect(os.WriteFile(list, []byte("\ufeffName\r\nB/X/N=1;\r\n\r\n a/y/n=1 # why\r\ngone\r\nb/x/n=1\r\n"), 0o600)).
		To(Succeed())
	for _, c := range []struct {
		query Query
		want  []int
	}{
		{Query{}, []int{0, 3}},
		{Query{Patterns: []string{"a/x/n=2", "b/"}}, []int{1, 3}},
		{Query{Patterns: []string{"*/n=1", "a/y"}, Profile: Full}, []int{0, 2, 3}},
		{Query{Label: "a && !rare", Profile: Full}, []int{0, 2}},
		{Query{Shard: Shard{1, 2}, Profile: Full}, []int{0, 1}},
		{Query{Shard: Shard{2, 2}, Profile: Full}, []int{2, 3}},
		{Query{Cases: list}, []int{3, 2}},
	} {
		selected, err := c.query.Select(catalogue)
		cases, warnings := selected.Cases, selected.Warnings
		g.Expect(err).To(Succeed())
		g.Expect(cases).To(HaveLen(len(c.want)), "%+v", c.query)
		for i, want := range c.want {
			g.Expect(cases[i].Name).To(Equal(catalogue[want].Name))
		}
		if c.query.Cases != "" {
			g.Expect(warnings).To(ConsistOf(HaveSuffix("cases.txt:5: gone is not the name of a case")))
		}
	}
	for want, query := range map[string]Query{
		"no case matches":    {Patterns: []string{"a", "a/x/n"}},
		"add --profile full": {Patterns: []string{"a/y"}},
		"not a label filter": {Label: "a &&"},
		"has the labels":     {Label: "none"},
		"use fewer shards":   {Shard: Shard{3, 3}},
	} {
		_, err := query.Select(catalogue)
		g.Expect(err).To(MatchError(ContainSubstring(want)))
	}
}

func TestShardsHoldEachCaseOnceAndKeepBuildsTogether(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var cases []harness.Case
		sizes := rapid.SliceOfN(rapid.IntRange(1, buildWeight), 1, 12).Draw(t, "batches")
		for program, size := range sizes {
			for i := range size {
				cases = append(cases, harness.Case{Name: fmt.Sprint(program, "/", i), Program: fmt.Sprint(program)})
			}
		}
		count := rapid.IntRange(1, min(len(cases), 16)).Draw(t, "shards")
		var all []string
		builds := 0
		for index := 1; index <= count; index++ {
			part, err := Shard{Index: index, Count: count}.pick(cases)
			if err != nil || len(part) == 0 {
				t.Fatalf("shard %d is empty: %v", index, err)
			}
			all, builds = append(all, Names(part)...), builds+len(ByProgram(part))
		}
		if !slices.Equal(slices.Sorted(slices.Values(all)), slices.Sorted(slices.Values(Names(cases)))) {
			t.Fatal("the shards are not the whole")
		}
		if builds != max(len(sizes), count) {
			t.Fatalf("%d builds in all", builds)
		}
	})
}

func TestAResumedShardKeepsCasesThatLeftTheQuickProfile(t *testing.T) {
	g := NewWithT(t)
	selected, err := Query{Profile: Quick, Shard: Shard{1, 2}}.Select(catalogue)
	g.Expect(err).To(Succeed())
	saved := []string{"a/x/n=2", "b/x/n=1"}
	g.Expect(Names(selected.Among(saved))).To(Equal(saved))
}
