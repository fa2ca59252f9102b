package memory_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	. "clconform/reference/memory"
)

// The objects of every sequence here.
const (
	buffer  ObjectID = iota + 1
	low              // its first 32 bytes
	high             // its last 32
	picture          // 2x2 texels over high, with rows 16 bytes apart
	other
	unset
	shared // SVM
)

var objects = []Object{
	{Kind: Buffer, Size: run(64), Source: Copied},
	{Kind: SubBuffer, Size: run(32), Parent: buffer},
	{Kind: SubBuffer, Size: run(32), Parent: buffer, Offset: 32},
	{Kind: Image2D, Size: [3]int{2, 2, 1}, Format: Uint8, Parent: high, RowPitch: 16},
	{Kind: Buffer, Size: run(64), Source: Copied},
	{Kind: Buffer, Size: run(64)},
	{Kind: SVM, Size: run(64)},
}

// The queues.
const (
	first = iota
	second
	free // out of order
	peer
)

var queues = []Queue{{}, {}, {OutOfOrder: true}, {OnPeer: true}}

func run(bytes int) [3]int { return [3]int{bytes, 1, 1} }

// on makes a step that covers an object.
func on(op Op, id ObjectID, queue int, after ...StepID) Step {
	step := Step{Op: op, Queue: queue, After: after, To: Place{Object: id}, Extent: objects[id-1].Size}
	if op == Read {
		step.From, step.To = step.To, Place{}
	}
	return step
}

func bare(op Op, queue int, after ...StepID) Step { return Step{Op: op, Queue: queue, After: after} }

func ofFirst(op Op) Step { return Step{Op: op, Of: 1} }

func blocking(step Step) Step {
	step.Blocking = true
	return step
}

// play numbers the steps from 1.
func play(steps ...Step) (*Model, error) {
	for i := range steps {
		steps[i].ID = StepID(i + 1)
	}
	return Run(Sequence{Queues: queues, Objects: objects, Steps: steps})
}

func TestWhichSequencesHaveADefinedResult(t *testing.T) {
	write, read := func(q int, after ...StepID) Step { return on(Write, buffer, q, after...) },
		func(q int, after ...StepID) Step { return on(Read, buffer, q, after...) }
	for name, c := range map[string]struct {
		steps []Step
		want  error // of the last step
	}{
		"in order":                    {[]Step{write(first), read(first)}, nil},
		"out of order":                {[]Step{write(free), read(free)}, ErrOpen},
		"two reads":                   {[]Step{read(free), read(free)}, nil},
		"a write after a read":        {[]Step{read(first), write(second)}, ErrOpen},
		"a wait list":                 {[]Step{write(first), read(second, 1)}, nil},
		"a wait for a later command":  {[]Step{write(first), bare(Marker, first), read(second, 2)}, nil},
		"a barrier":                   {[]Step{write(free), bare(Barrier, free), read(free)}, nil},
		"a marker holds nothing back": {[]Step{write(free), bare(Marker, free), read(free)}, ErrOpen},
		"a wait for a marker":         {[]Step{write(free), bare(Marker, free), read(free, 2)}, nil},
		"a barrier for another command": {
			[]Step{write(free), on(Write, other, free), bare(Barrier, free, 2), read(free)}, ErrOpen,
		},
		"a flush":                        {[]Step{write(first), bare(Flush, first), read(second)}, ErrOpen},
		"a finish":                       {[]Step{write(first), bare(Finish, first), read(second)}, nil},
		"a finish of another queue":      {[]Step{write(first), bare(Finish, second), read(second)}, ErrOpen},
		"the host's wait":                {[]Step{write(first), bare(Wait, first, 1), read(peer)}, nil},
		"a blocking read":                {[]Step{write(first), blocking(on(Read, other, first)), read(second)}, nil},
		"a blocking write":               {[]Step{blocking(write(first)), read(second)}, ErrOpen},
		"disjoint sub-buffers":           {[]Step{on(Write, low, first), on(Write, high, second)}, nil},
		"a sub-buffer and its parent":    {[]Step{on(Write, low, first), read(second)}, ErrOpen},
		"an image and its buffer":        {[]Step{on(Write, picture, first), on(Read, high, second)}, ErrOpen},
		"bytes that nothing has set":     {[]Step{on(Read, unset, first)}, ErrOpen},
		"bytes that were discarded":      {[]Step{on(Discard, low, first), read(first)}, ErrOpen},
		"bytes beside the discarded":     {[]Step{on(Discard, low, first), on(Read, high, first)}, nil},
		"a read of what is mapped":       {[]Step{on(MapRead, buffer, first), read(first)}, nil},
		"a write to what is mapped":      {[]Step{on(MapRead, low, first), write(first)}, ErrOpen},
		"a read under a map for writing": {[]Step{on(MapWrite, buffer, first), read(first)}, ErrOpen},
		"an unmap before the map's end":  {[]Step{on(MapRead, buffer, first), ofFirst(Unmap)}, ErrOpen},
		"an unmap before a twin's end": {
			[]Step{blocking(on(MapRead, buffer, first)), on(MapRead, buffer, first), ofFirst(Unmap)}, ErrOpen,
		},
		"a second unmap": {
			[]Step{blocking(on(MapRead, buffer, first)), ofFirst(Unmap), ofFirst(Unmap)}, ErrInvalid,
		},
		"an unmap by another device":    {[]Step{blocking(on(MapRead, buffer, peer)), ofFirst(Unmap)}, ErrOpen},
		"a wait while held":             {[]Step{bare(Hold, first), blocking(read(first))}, ErrOpen},
		"a release while held":          {[]Step{bare(Hold, first), on(Release, other, first)}, ErrOpen},
		"a release while pending":       {[]Step{write(first), on(Release, buffer, first)}, nil},
		"a use after release":           {[]Step{on(Release, buffer, first), read(first)}, ErrInvalid},
		"a released buffer below":       {[]Step{on(Release, buffer, first), on(Read, picture, first)}, nil},
		"a released parent of an image": {[]Step{on(Release, high, first), on(Read, picture, first)}, ErrOpen},
		"a free that races":             {[]Step{on(Write, shared, first), on(Free, shared, second)}, ErrOpen},
		"a wait for a later step":       {[]Step{read(first, 2)}, ErrInvalid},
		"a copy between aliases": {
			[]Step{{Op: Copy, From: Place{Object: low}, To: Place{Object: buffer, Origin: [3]int{32}}, Extent: run(8)}},
			ErrOpen,
		},
		"a read past the end": {
			[]Step{{Op: Read, From: Place{Object: low, Origin: [3]int{1}}, Extent: run(32)}}, ErrInvalid,
		},
		"an uneven fill": {[]Step{{Op: Fill, To: Place{Object: low}, Extent: run(6), Pattern: 4}}, ErrInvalid},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			g.Expect(play(c.steps[:len(c.steps)-1]...)).Error().To(Succeed())
			if _, err := play(c.steps...); c.want == nil {
				g.Expect(err).To(Succeed())
			} else {
				g.Expect(err).To(MatchError(c.want))
			}
		})
	}
}

func TestAnImageWritesItsRowsIntoItsBuffer(t *testing.T) {
	g := NewWithT(t)
	m, err := play(on(Write, picture, first), on(Read, buffer, first))
	g.Expect(err).To(Succeed())
	want, texels := objects[0].Content(buffer), m.Result(1).Give
	copy(want[32:], texels[:8])
	copy(want[48:], texels[8:])
	g.Expect(m.Result(2).Want).To(Equal(want))
}

func TestARectangularReadLeavesThePaddingBlank(t *testing.T) {
	g := NewWithT(t)
	m, err := play(Step{
		Op: Read, Rect: true, Extent: [3]int{2, 2, 1},
		From: Place{Object: buffer, Origin: [3]int{1, 1, 1}, RowPitch: 8, SlicePitch: 32}, To: Place{RowPitch: 3},
	})
	g.Expect(err).To(Succeed())
	c := objects[0].Content(buffer)
	g.Expect(m.Result(1).Want).To(Equal([]byte{c[41], c[42], Blank, c[49], c[50]}))
}

func TestTheHostLearnsWhatHasEndedAndWhatIsHeld(t *testing.T) {
	g := NewWithT(t)
	m, err := play(
		bare(Hold, first), on(Write, buffer, first, 1), on(Read, buffer, first), on(Read, other, second),
		ofFirst(Set), bare(Wait, first, 3), bare(Finish, first), bare(Finish, second))
	g.Expect(err).To(Succeed())
	g.Expect(m.Result(5).Held).To(Equal([]StepID{2, 3}))
	g.Expect(m.Result(6).Ended).To(Equal([]StepID{2, 3}))
	g.Expect(m.Result(7).Ended).To(BeEmpty())
	g.Expect(m.Result(8).Ended).To(Equal([]StepID{4}))
}

// waitsFor is the rule of order once more, for single steps of the kinds that the next test draws.
func waitsFor(later, earlier Step) bool {
	isFence := earlier.Op == Barrier || (later.Op == Barrier || later.Op == Marker) && len(later.After) == 0
	return slices.Contains(later.After, earlier.ID) ||
		later.Queue == earlier.Queue && (isFence || !queues[later.Queue].OutOfOrder)
}

func TestEveryOrderThatADriverMayChooseGivesTheSameReads(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, _ := play()
		for range 40 {
			op := rapid.SampledFrom([]Op{Read, Write, Write, Marker, Barrier}).Draw(t, "op")
			queue := rapid.IntRange(first, free).Draw(t, "queue")
			step := bare(op, queue)
			if op == Read || op == Write {
				step = on(op, rapid.SampledFrom([]ObjectID{buffer, low, high}).Draw(t, "object"), queue)
			}
			step.ID = m.NextID()
			step.After = rapid.SliceOfN(rapid.Map(rapid.IntRange(1, 40), toID), 0, 2).Draw(t, "after")
			_ = m.Add(step) // what it refuses is left out
		}
		content, left := objects[0].Content(buffer), slices.Clone(m.Steps)
		for len(left) > 0 {
			var ready []int
			for i, step := range left {
				if !slices.ContainsFunc(left[:i], func(earlier Step) bool { return waitsFor(step, earlier) }) {
					ready = append(ready, i)
				}
			}
			i := rapid.SampledFrom(ready).Draw(t, "next")
			step, result := left[i], m.Result(left[i].ID)
			left = slices.Delete(left, i, i+1)
			part := content[m.Object(max(step.From.Object, step.To.Object)).Offset:][:step.Extent[0]]
			if step.Op == Write {
				copy(part, result.Give)
			}
			if step.Op == Read && !bytes.Equal(part, result.Want) {
				t.Fatalf("step %d reads something else", step.ID)
			}
		}
	})
}

func toID(n int) StepID { return StepID(n) }

func ExampleModel_Races() {
	m, _ := New(Queue{OutOfOrder: true})
	id, _ := m.Create(Object{Kind: Buffer, Size: [3]int{4, 1, 1}})
	_ = m.Add(Step{ID: 1, Op: Write, To: Place{Object: id}, Extent: [3]int{4, 1, 1}})

	read := Step{ID: 2, Op: Read, From: Place{Object: id}, Extent: [3]int{4, 1, 1}}
	fmt.Println(m.Add(read))
	read.After = m.Races(read)
	fmt.Println(m.Add(read), bytes.Equal(m.Result(2).Want, m.Result(1).Give))
	// Output:
	// step 2 ("read"): the specification leaves the result unspecified: it races with step 1
	// <nil> true
}
