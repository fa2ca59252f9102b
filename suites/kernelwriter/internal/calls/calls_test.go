package calls

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness/cl"
	"clconform/reference/numeric"
	"clconform/reference/tile"
	"clconform/suites/internal/builtin"
)

// BenchmarkQuickExpectations is the Go side of the quick profile.
func BenchmarkQuickExpectations(b *testing.B) {
	for b.Loop() {
		r := rand.New(rand.NewPCG(1, 1))
		for c := range quickCalls() {
			for _, args := range c.Inputs(r) {
				c.Expect(builtin.Device{}, args)
			}
		}
	}
}

func TestTheQuickProfileHasEveryTypeWidthAndFormOfEachFunction(t *testing.T) {
	aspects := func(c call) []string {
		name, vector := fmt.Sprint(c.Title(), " of ", c.Section), c.Type.Count > 1
		return []string{
			fmt.Sprint(name, " on ", c.Type.Scalar, " vector=", vector),
			fmt.Sprint(name, " at width ", c.Type.Count),
			fmt.Sprint(name, " in form ", c.Form),
		}
	}
	var quick []string
	for c := range quickCalls() {
		quick = append(quick, aspects(c)...)
		if c.Type.Count > 1 && c.needsOneWidthOnly() {
			for _, c.Type.Count = range c.Widths {
				quick = append(quick, aspects(c)...)
			}
		}
	}
	slices.Sort(quick)
	for _, c := range builtinCalls() {
		for _, aspect := range aspects(c) {
			if _, found := slices.BinarySearch(quick, aspect); !found {
				t.Fatal("there is no quick case of", aspect)
			}
		}
	}
}

// A case whose results are all unspecified would check nothing.
func TestEveryFoldingCaseJudgesSomeResult(t *testing.T) {
	poor := tile.Arithmetic{Flush: true, Finite: true, Rounding: numeric.TowardZero}
	devices := []builtin.Device{{}, {Device: tile.Device{Embedded: true, Float: poor, Half: poor}}}
	for i, c := range foldingCalls() {
		if testing.Short() && i%5 != 0 {
			continue
		}
		for _, d := range devices {
			r := rand.New(rand.NewPCG(uint64(i), 1))
			judges := func(site builtin.Site) bool { return column{site, c.SiteSamples(d, site, r)}.judges() }
			if !slices.ContainsFunc(c.Sites(d, c.known, r), judges) {
				t.Errorf("%s on %+v", c.name(), d)
			}
		}
	}
}

func TestASurveyFindsTheWorstErrorAndEachWrongResult(t *testing.T) {
	at := slices.IndexFunc(sweepCalls(), func(c call) bool { return c.name() == "sqrt/type=float/width=1/form=plain" })
	const first, count = 0x40000000, 3 * pieceSize
	for _, c := range []struct {
		errors       map[int]uint32 // in ULP, by the argument's index
		worst        int
		isRefused    bool
		unacceptable int64
	}{
		{errors: map[int]uint32{5: 1, pieceSize + 7: 2}, worst: pieceSize + 7},
		{errors: map[int]uint32{5: 4, count - 1: 5}, worst: count - 1, isRefused: true, unacceptable: 2},
		{errors: map[int]uint32{1: 4, 2: 4, 3: 4, 4: 9, 5: 4}, worst: 4, isRefused: true, unacceptable: 5},
	} {
		results := make([]uint32, count)
		for i := range results {
			x := math.Float32frombits(first + uint32(i))
			results[i] = math.Float32bits(float32(math.Sqrt(float64(x)))) + c.errors[i]
		}
		s := newSurvey(sweepCalls()[at].Call, builtin.Device{}, 0)
		s.add(first, cl.Bytes(results))
		g := NewWithT(t)
		g.Expect(s.worst.argument).To(BeEquivalentTo(first + c.worst))
		g.Expect(s.worst.ulps).To(BeNumerically("~", c.errors[c.worst], 0.5))
		g.Expect(s.toReport() != nil).To(Equal(c.isRefused))
		g.Expect([]int64{s.right, s.refused + s.unjudged}).To(Equal([]int64{count - c.unacceptable, c.unacceptable}))
	}
}
