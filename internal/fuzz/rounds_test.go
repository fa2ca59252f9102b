package fuzz

import (
	"fmt"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"clconform/harness"
)

// statements is a program whose shrinker tries to remove each half of them, each quarter, and so on.
type statements []int

func (s statements) Shrink(fails, _ func(Program) bool) Program {
	for size := len(s) / 2; size > 0; size /= 2 {
		for at := 0; at < len(s); at += size {
			if smaller := slices.Delete(slices.Clone(s), at, min(at+size, len(s))); fails(smaller) {
				return smaller.Shrink(fails, nil)
			}
		}
	}
	return s
}

func (statements) Shape() string           { return "" }
func (s statements) Save() ([]byte, error) { return fmt.Append(nil, s), nil }
func (s statements) Listing(harness.BuildMode) (harness.File, error) {
	return harness.File{Content: make([]byte, len(s))}, nil
}

func TestShrinkingInRoundsNeedsFewBuilds(t *testing.T) {
	g, whole := NewWithT(t), statements(BatchNumbers(listSize))
	builds := map[string]bool{}
	fails := func(p Program, build [][]byte) bool {
		g.Expect(build).To(ContainElement(harness.Must(p.Save())))
		g.Expect(len(build)).To(BeNumerically("<=", roundSize))
		builds[fmt.Sprint(build)] = true
		return slices.Contains(p.(statements), 7) && slices.Contains(p.(statements), 40)
	}
	g.Expect(shrinkInRounds(whole, time.Now(), fails, nil)).To(Equal(whole))
	g.Expect(builds).To(BeEmpty())

	g.Expect(shrinkInRounds(whole, time.Now().Add(time.Hour), fails, nil)).To(Equal(statements{7, 40}))
	g.Expect(len(builds)).To(BeNumerically("<=", len(whole)/8))
}
