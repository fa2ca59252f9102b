package calls

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"clconform/harness"
	"clconform/suites/internal/builtin"
)

// This file checks the results of a sweep on all the host's cores. A fast screen clears almost every result, and the
// exact model judges the rest.

const (
	// pieceSize is the number of results that one core takes at a time.
	pieceSize = 1 << 14
	// enoughRefusals is the number of results in a piece that the model must refuse before it is spared the others.
	enoughRefusals = 2
)

// observation is one result of a sweep.
type observation struct {
	argument, seen uint64
	ulps           float64
}

// isWorse orders by the error, and then prefers the lower argument, so that the order of the pieces does not matter.
func (o observation) isWorse(than observation) bool {
	return cmp.Or(cmp.Compare(o.ulps, than.ulps), cmp.Compare(than.argument, o.argument)) > 0
}

// tally is what is known of some results.
type tally struct {
	right    int64
	refused  int64 // by the model
	unjudged int64 // not cleared by the screen, but not shown to the model either
	worst    observation
	// failure and warning are the worst results that the model has refused by a rule, and by the suite's policy.
	failure, warning *observation
}

func worseOf(a, b *observation) *observation {
	if a == nil || b != nil && b.isWorse(*a) {
		return b
	}
	return a
}

func (t *tally) merge(other tally) {
	t.right += other.right
	t.refused += other.refused
	t.unjudged += other.unjudged
	t.worst = *worseOf(&t.worst, &other.worst)
	t.failure, t.warning = worseOf(t.failure, other.failure), worseOf(t.warning, other.warning)
}

// toReport returns the worst failure, or else the worst warning, or nothing.
func (t *tally) toReport() *observation { return cmp.Or(t.failure, t.warning) }

func (t *tally) describeRefused() string {
	switch {
	case t.unjudged > 0:
		return fmt.Sprintf("about %d results are not acceptable", t.refused+t.unjudged)
	case t.refused == 1:
		return "1 result is not acceptable"
	}
	return fmt.Sprintf("%d results are not acceptable", t.refused)
}

// survey checks one result of a function on all its arguments.
type survey struct {
	call   builtin.Call
	device builtin.Device
	result int
	scalar harness.Scalar // the result's type
	screen builtin.Screen
	tally
}

func newSurvey(c builtin.Call, d builtin.Device, result int) *survey {
	scalar := c.Results[result].Of(c).Scalar
	return &survey{call: c, device: d, result: result, scalar: scalar, screen: c.Screen(d, result)}
}

// add checks the results of consecutive arguments.
func (s *survey) add(first uint64, results []byte) {
	pieces := slices.Collect(slices.Chunk(results, pieceSize*s.scalar.Size()))
	tallies := make([]tally, len(pieces))
	var taken atomic.Int64
	var cores sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		cores.Go(func() {
			for i := taken.Add(1) - 1; i < int64(len(pieces)); i = taken.Add(1) - 1 {
				tallies[i] = s.checkPiece(first+uint64(i)*pieceSize, pieces[i])
			}
		})
	}
	cores.Wait()
	for _, t := range tallies {
		s.merge(t)
	}
}

// checkPiece asks the model about the results that the screen does not clear. A faulty function may have billions of
// those, for which the model is too slow. So once it has refused a few in a piece, only the worst of the rest is shown
// to it.
func (s *survey) checkPiece(first uint64, results []byte) (t tally) {
	var accepted, worstUnjudged *observation
	size := s.scalar.Size()
	for i := range len(results) / size {
		argument, seen := first+uint64(i), bitsAt(results, i, size)
		ulps, isClear := s.screen(argument, seen)
		if isClear {
			t.right++
			if ulps > t.worst.ulps {
				t.worst = observation{argument, seen, ulps}
			}
			continue
		}
		o := &observation{argument, seen, ulps}
		switch {
		// Where a function is flat, as exp is near 0, all the neighbours have the same result and the same error.
		case accepted != nil && accepted.seen == seen && accepted.ulps == ulps && !math.IsInf(ulps, 0):
			t.right++
		case t.refused >= enoughRefusals && s.call.Type.Scalar == harness.Float:
			t.unjudged++
			worstUnjudged = worseOf(worstUnjudged, o)
		case s.consultModel(&t, o):
			accepted = o
		}
	}
	if worstUnjudged != nil {
		t.unjudged--
		s.consultModel(&t, worstUnjudged)
	}
	return t
}

// consultModel judges and counts one result, and tells whether it is acceptable.
func (s *survey) consultModel(t *tally, o *observation) bool {
	want := s.call.ExpectOne(s.device, o.argument, s.result)
	acceptable := want.Holds(s.scalar, o.seen)
	switch {
	case acceptable:
		t.right++
	case want.RuleKind == builtin.Policy:
		t.refused, t.warning = t.refused+1, worseOf(t.warning, o)
	default:
		t.refused, t.failure = t.refused+1, worseOf(t.failure, o)
	}
	// An acceptable result far beyond the limit is one for which the estimate does not hold, as after a flush.
	if !acceptable || o.ulps <= s.call.Limit(s.device)+1 {
		t.worst = *worseOf(&t.worst, o)
	}
	return acceptable
}

// bitsAt returns an element of an array.
func bitsAt(data []byte, i, size int) uint64 {
	switch data = data[i*size:]; size {
	case 1:
		return uint64(data[0])
	case 2:
		return uint64(binary.LittleEndian.Uint16(data))
	case 4:
		return uint64(binary.LittleEndian.Uint32(data))
	}
	return binary.LittleEndian.Uint64(data)
}
