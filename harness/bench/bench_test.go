package bench

import (
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestSummary(t *testing.T) {
	g := NewWithT(t)
	s := summarize([]time.Duration{1000, 90, 100, 110, 80})
	g.Expect(s.median).To(BeEquivalentTo(100))
	g.Expect(s.spread).To(BeNumerically("~", 0.2))
	g.Expect(s.steady()).To(BeFalse())
	g.Expect(summarize([]time.Duration{1000, 1001, 1002, 1003, 9000}).steady()).To(BeTrue())
}

func exactTimer(measure func(Launch) time.Duration) launchTimer {
	return launchTimer{unchecked: measure, checked: measure, late: func() bool { return false }}
}

func TestAnUncheckedTimeDoesNotWin(t *testing.T) {
	timer := exactTimer(func(l Launch) time.Duration { return time.Duration(1000 * l.Size()) })
	timer.unchecked = func(l Launch) time.Duration { return time.Duration(1000 / l.Size()) }
	got := Space{}.search(Launch{Local: []int{1}}, func(l Launch) bool { return l.Size() == 1 || l.Size() == 2 }, timer)
	NewWithT(t).Expect(got.Local).To(Equal([]int{1}))
}

func TestSearchFindsTheBestLegalLaunchInFewTrials(t *testing.T) {
	g, space, trials := NewWithT(t), Space{Items: []int{1, 2, 4, 8}}, map[string]bool{}
	legal := func(l Launch) bool { return l.Size() >= 1 && l.Size() <= 256 }
	distance := func(n, best int) float64 { return math.Abs(math.Log2(float64(n) / float64(best))) }
	got := space.search(Launch{[]int{8, 4, 8}, 1}, legal, exactTimer(func(l Launch) time.Duration {
		g.Expect(legal(l)).To(BeTrue())
		trials[l.String()] = true
		steps := distance(l.Local[0], 1) + distance(l.Local[1], 64) + distance(l.Local[2], 2) + distance(l.Items, 4)
		return time.Duration(1000 + 100*steps)
	}))
	g.Expect(got).To(Equal(Launch{[]int{1, 64, 2}, 4}))
	g.Expect(len(trials)).To(BeNumerically("<", 100)) // of 660
}

func TestOneLuckyTimingDoesNotWin(t *testing.T) {
	lucky := true
	legal := func(l Launch) bool { return l.Size() == 1 || l.Size() == 2 }
	got := Space{}.search(Launch{Local: []int{1}}, legal, exactTimer(func(l Launch) time.Duration {
		if l.Size() == 1 {
			return 1000
		} else if lucky {
			lucky = false
			return 990
		}
		return 1100
	}))
	NewWithT(t).Expect(got.Local).To(Equal([]int{1}))
}

var fixtureKey = cacheKey{
	Device: "Example GPU",
	Driver: "Example 1.0",
	Case:   "bandwidth/image/copy/format=rgba_float",
	Kernel: "0123456789abcdef",
	Shape:  "[8192 8192]",
}

func TestCacheFormat1OpensWhole(t *testing.T) {
	launch, _ := lookUp("testdata/tuner-1.json", fixtureKey)
	NewWithT(t).Expect(launch).To(Equal(Launch{[]int{2, 128}, 2}))
}

func TestCacheSurvivesDamageAndKeepsANewerFile(t *testing.T) {
	g, file, launch := NewWithT(t), filepath.Join(t.TempDir(), "tuner.json"), Launch{Local: []int{64}}
	g.Expect(os.WriteFile(file, []byte(`{"format":1,"winn`), 0o600)).To(Succeed())
	_, warnings := PrepareCache(file)
	g.Expect(warnings).To(ConsistOf(ContainSubstring("damaged")))
	g.Expect(store(file, fixtureKey, launch)).To(Succeed())
	g.Expect(store(file, cacheKey{Device: "another"}, Launch{Local: []int{1}})).To(Succeed())
	got, _ := lookUp(file, fixtureKey)
	g.Expect(got).To(Equal(launch))

	newer := []byte(`{"format":2,"winners":{}}`)
	g.Expect(os.WriteFile(file, newer, 0o600)).To(Succeed())
	g.Expect(store(file, fixtureKey, launch)).To(MatchError(errNewerFormat))
	g.Expect(os.ReadFile(file)).To(Equal(newer))
}
