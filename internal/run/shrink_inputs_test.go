package run

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness"
)

func TestTheSearchKeepsJustTheItemsThatAFaultNeeds(t *testing.T) {
	g, lists := NewWithT(t), []harness.Span{{List: 0, To: 2240}, {List: 1, To: 9}, {List: 2, To: 1 << 20}}
	needed := []harness.Span{{List: 0, From: 17, To: 18}, {List: 0, From: 2239, To: 2240}, {List: 2, From: 5, To: 6}}
	hasNeeded := func(spans []harness.Span) bool {
		return !slices.ContainsFunc(needed, func(item harness.Span) bool {
			return !slices.ContainsFunc(spans, func(s harness.Span) bool {
				return s.List == item.List && s.From <= item.From && item.To <= s.To
			})
		})
	}
	g.Expect(fewestItems(lists, hasNeeded)).To(Equal(needed))
	g.Expect(fewestItems(lists, func([]harness.Span) bool { return true })).To(BeEmpty())

	tries := 0
	needsAll := fewestItems(lists, func([]harness.Span) bool {
		tries++
		return false
	})
	g.Expect(items(needsAll)).To(Equal(items(lists)))
	g.Expect(tries).To(BeNumerically("<", 100))
}
