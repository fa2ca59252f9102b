package selection

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness"
)

var catalogue = []harness.Case{
	{Name: "a/x/n=1", Quick: true, Labels: []harness.Label{"a"}},
	{Name: "a/x/n=2", Labels: []harness.Label{"a", "rare"}},
	{Name: "a/y/n=1", Labels: []harness.Label{"a"}},
	{Name: "b/x/n=1", Quick: true, Labels: []harness.Label{"b"}},
}

func TestSelect(t *testing.T) {
	g, list := NewWithT(t), filepath.Join(t.TempDir(), "cases.txt")
	g.Expect(os.WriteFile(list, []byte("\ufeffName\r\nB/X/N=1;\r\n\r\n a/y/n=1 # why\r\ngone\r\nb/x/n=1\r\n"), 0o600)).To(Succeed())
	for _, c := range []struct {
		query Query
		want  []int
	}{
		{Query{}, []int{0, 3}},
		{Query{Patterns: []string{"a/x/n=2", "b/"}}, []int{1, 3}},
		{Query{Patterns: []string{"*/n=1", "a/y"}, Profile: Full}, []int{0, 2, 3}},
		{Query{Label: "a && !rare", Profile: Full}, []int{0, 2}},
		{Query{Shard: Shard{1, 3}, Profile: Full}, []int{0, 3}},
		{Query{Shard: Shard{2, 3}, Profile: Full}, []int{1}},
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
