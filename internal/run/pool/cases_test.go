package pool

import (
	"strconv"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"clconform/harness"
	"clconform/internal/run/selection"
)

func casesOf(programs []int) (cases []harness.Case) {
	for i, program := range programs {
		cases = append(cases, harness.Case{Name: strconv.Itoa(i), Program: strconv.Itoa(program)})
	}
	return cases
}

func TestEachCaseIsHandedOutOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cases := casesOf(rapid.SliceOfN(rapid.IntRange(0, 20), 1, 200).Draw(t, "programs"))
		jobs := rapid.IntRange(1, 5).Draw(t, "jobs")
		q := newQueue(cases, jobs)
		var handedOut []harness.Case
		for range cases {
			if c, ok := q.next(rapid.IntRange(0, jobs-1).Draw(t, "worker")); ok {
				handedOut = append(handedOut, c)
			}
		}
		for worker := range jobs {
			for c, ok := q.next(worker); ok; c, ok = q.next(worker) {
				handedOut = append(handedOut, c)
			}
		}
		NewWithT(t).Expect(selection.Names(handedOut)).To(ConsistOf(selection.Names(cases)))
	})
}

func TestAWorkerBeginsInItsOwnPartAndThenHelpsOthers(t *testing.T) {
	q := newQueue(casesOf([]int{0, 1, 2, 3, 4, 5, 6, 7}), 2)
	var order []string
	for c, ok := q.next(1); ok; c, ok = q.next(1) {
		order = append(order, c.Name)
	}
	NewWithT(t).Expect(order).To(Equal([]string{"4", "5", "6", "7", "2", "3", "1", "0"}))
}
