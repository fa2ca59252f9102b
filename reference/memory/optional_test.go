package memory_test

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/reference/lifecycle"
	. "clconform/reference/memory"
)

// These objects follow those of model_test.go.
const (
	fine ObjectID = shared + 1 + iota
	sharedUSM
	deviceUSM
	frozen // immutable
	frozenPart
	addressed
	pipe
)

var optionalObjects = []Object{
	{Kind: FineSVM, Size: run(64)},
	{Kind: SharedUSM, Size: run(64)},
	{Kind: DeviceUSM, Size: run(64)},
	{Kind: Buffer, Size: run(64), Source: Copied, Immutable: true},
	{Kind: SubBuffer, Size: run(32), Parent: frozen},
	{Kind: Buffer, Size: run(64), Source: Copied, Addressed: true},
	{Kind: Pipe, Size: run(12)},
}

// playOptional numbers the steps from 1.
func playOptional(steps ...Step) (*Model, error) {
	steps = slices.Clone(steps)
	for i := range steps {
		steps[i].ID = StepID(i + 1)
	}
	return Run(Sequence{Queues: queues, Objects: slices.Concat(objects, optionalObjects), Steps: steps})
}

// move makes a step on the first 8 bytes of its objects.
func move(op Op, from, to ObjectID) Step {
	return Step{Op: op, From: Place{Object: from}, To: Place{Object: to}, Extent: run(8)}
}

func (s steps) then(more ...Step) steps { return slices.Concat(s, more) }

type steps []Step

// recorded puts a command into the command-buffer of the first step.
func recorded(step Step, after ...StepID) Step {
	step.Into, step.After = 1, after
	return step
}

func inQueue(queue int, step Step) Step {
	step.Queue = queue
	return step
}

func call(op lifecycle.Op, of lifecycle.ID) Step {
	return Step{Op: ProgramCall, Call: lifecycle.Call{Op: op, Of: of}}
}

func launchOf(kernel StepID) Step {
	step := move(Kernel, other, other)
	step.Using = kernel
	return step
}

var (
	finish  = bare(Finish, first)
	enqueue = ofFirst(EnqueueCommandBuffer)
	copyIn  = move(Copy, other, buffer)
	// withKernel makes the kernel 3 of the program 1.
	withKernel = steps{
		{Op: ProgramCall, Call: lifecycle.Call{Op: lifecycle.FromSource, Source: lifecycle.Whole}},
		{Op: ProgramCall, Call: lifecycle.Call{Op: lifecycle.Build, Of: 1, Variant: 2}},
		{Op: ProgramCall, Call: lifecycle.Call{Op: lifecycle.CreateKernel, Of: 1, Name: lifecycle.Second}},
		call(lifecycle.SetArgument, 3),
	}
)

func TestWhichUsesOfOptionalFeaturesHaveADefinedResult(t *testing.T) {
	inOrder := steps{bare(CreateCommandBuffer, first), recorded(copyIn)}
	unordered := steps{bare(CreateCommandBuffer, free), recorded(copyIn)}
	reusable := steps{{Op: CreateCommandBuffer, Reuse: InOrder}, recorded(copyIn)}
	mutable := steps{{Op: CreateCommandBuffer, Mutable: true}, recorded(move(Kernel, other, low))}
	signalled, wait := steps{move(Write, 0, buffer), bare(Signal, first)}, Step{Op: WaitSemaphore, Of: 2}
	released := withKernel.then(launchOf(3), call(lifecycle.ReleaseKernel, 3))
	for name, c := range map[string]struct {
		steps steps
		want  error // of the last step
	}{
		"the host reads early":      {steps{move(Write, 0, fine), move(HostRead, fine, 0)}, ErrOpen},
		"the host reads late":       {steps{move(Write, 0, fine), finish, move(HostRead, fine, 0)}, nil},
		"the host writes other SVM": {steps{copyIn, move(HostWrite, 0, fine)}, nil},
		"a busy device, shared USM": {steps{copyIn, move(HostWrite, 0, sharedUSM)}, ErrOpen},
		"the host and device USM":   {steps{move(HostWrite, 0, deviceUSM)}, ErrInvalid},
		"a copy from SVM to USM":    {steps{move(Write, 0, fine), move(Copy, fine, deviceUSM)}, ErrInvalid},
		"an early free of USM":      {steps{move(Write, 0, deviceUSM), move(Release, 0, deviceUSM)}, ErrOpen},
		"an early address release":  {steps{move(Write, 0, addressed), move(Release, 0, addressed)}, ErrOpen},
		"a read of immutable":       {steps{move(Kernel, frozenPart, other)}, nil},
		"a write to immutable":      {steps{move(Write, 0, frozenPart)}, ErrInvalid},
		"a pipe overflows":          {steps{move(WritePipe, other, pipe), move(WritePipe, other, pipe)}, ErrOpen},
		"two readers of a pipe": {
			steps{move(ReadPipe, pipe, low), inQueue(second, move(ReadPipe, pipe, high))}, ErrOpen,
		},

		"a signal alone": {signalled.then(on(Read, buffer, second)), ErrOpen},
		"a semaphore":    {signalled.then(inQueue(second, wait), on(Read, buffer, second)), nil},
		"a second wait":  {signalled.then(wait, wait), ErrInvalid},
		"a held signal":  {steps{bare(Hold, first), bare(Signal, first)}, ErrOpen},

		"recording does nothing":    {inOrder.then(on(Write, buffer, second)), nil},
		"a submission races":        {inOrder.then(enqueue, on(Write, buffer, second)), ErrOpen},
		"recorded in order":         {inOrder.then(recorded(copyIn)), nil},
		"recorded out of order":     {unordered.then(recorded(copyIn)), ErrOpen},
		"a sync-point":              {unordered.then(recorded(copyIn, 2)), nil},
		"a recorded barrier":        {unordered.then(recorded(bare(Barrier, first)), recorded(copyIn)), nil},
		"a sync-point is no event":  {inOrder.then(bare(Marker, first, 2)), ErrInvalid},
		"recorded too late":         {inOrder.then(enqueue, recorded(copyIn)), ErrInvalid},
		"another kind of queue":     {unordered.then(enqueue), ErrInvalid},
		"reused while pending":      {inOrder.then(enqueue, enqueue), ErrOpen},
		"reused after completion":   {inOrder.then(enqueue, finish, enqueue), nil},
		"reused in order":           {reusable.then(enqueue, enqueue), nil},
		"reused out of order":       {reusable[:1].then(enqueue, inQueue(second, enqueue)), ErrOpen},
		"a recorded object is gone": {inOrder.then(move(Release, 0, other)), ErrOpen},
		"a recorded unset source":   {inOrder.then(recorded(move(Copy, unset, other)), enqueue), ErrOpen},
		"an update":                 {mutable.then(Step{Op: Update, Of: 2, GlobalOffset: 24}), nil},
		"an update past the end":    {mutable.then(Step{Op: Update, Of: 2, GlobalOffset: 25}), ErrInvalid},
		"an update while pending":   {mutable.then(enqueue, Step{Op: Update, Of: 2}), ErrOpen},

		"a launch with no argument": {withKernel[:3].then(launchOf(3)), ErrInvalid},
		"a build behind a launch":   {released.then(call(lifecycle.Build, 1)), ErrOpen},
		"a build after a launch":    {released.then(finish, call(lifecycle.Build, 1)), nil},
		"a clone of a dead argument": {
			withKernel.then(launchOf(3), move(Release, 0, other), call(lifecycle.Clone, 3)), ErrOpen,
		},
		"SVM needs the context": {steps{call(lifecycle.ReleaseContext, 0)}, ErrInvalid},
	} {
		t.Run(name, func(t *testing.T) { checkLastStep(t, c.steps, c.want) })
	}
}

// checkLastStep checks that every step but the last is valid, and that the last gives the error want, or none.
func checkLastStep(t *testing.T, all steps, want error) {
	g := NewWithT(t)
	g.Expect(playOptional(all[:len(all)-1]...)).Error().To(Succeed())
	if _, err := playOptional(all...); want == nil {
		g.Expect(err).To(Succeed())
	} else {
		g.Expect(err).To(MatchError(want))
	}
}

func TestAPipeIsFirstInFirstOut(t *testing.T) {
	g := NewWithT(t)
	whole := move(ReadPipe, pipe, buffer)
	whole.Extent = run(12)
	m, err := playOptional(move(WritePipe, other, pipe), whole, on(Read, buffer, first))
	g.Expect(err).To(Succeed())
	want := objects[0].Content(buffer)
	copy(want, m.Content(other)[:8]) // the pipe is empty after these
	g.Expect(m.Result(3).Want).To(Equal(want))
}

func TestAnUpdateAffectsOnlyLaterSubmissions(t *testing.T) {
	g := NewWithT(t)
	kernel, update := recorded(move(Kernel, other, other)), move(Update, other, other)
	update.Of, update.Extent, update.GlobalOffset = 2, run(1), 1
	m, err := playOptional(
		Step{Op: CreateCommandBuffer, Mutable: true, Reuse: Simultaneous}, kernel, enqueue, update, enqueue,
		on(Read, other, first))
	g.Expect(err).To(Succeed())
	was, first, second := m.Content(other), m.Step(2).Key(), m.Step(4).Key()
	want := []byte{Mix(was[0], first), Mix(Mix(was[1], first), second), Mix(was[2], first)}
	g.Expect(m.Result(6).Want[:3]).To(Equal(want))
}

func TestACloneKeepsTheArgumentThatItWasMadeWith(t *testing.T) {
	g := NewWithT(t)
	m, err := playOptional(withKernel.then(
		call(lifecycle.Clone, 3), call(lifecycle.SetArgument, 3), launchOf(5), on(Read, other, first))...)
	g.Expect(err).To(Succeed())
	const argument, addend = 4, 2 + 4*2 + 16
	g.Expect(m.Result(8).Want[0]).To(Equal(Mix(m.Content(other)[0], argument+addend)))
}

func TestASemaphoreIsSignalledAgainOnlyAfterItsWait(t *testing.T) {
	g := NewWithT(t)
	m, err := playOptional(
		bare(Signal, first), Step{Op: WaitSemaphore, Of: 1, Queue: second}, bare(Signal, first), bare(Signal, second))
	g.Expect(err).To(Succeed())
	g.Expect([]int{m.Result(3).Semaphore, m.Result(4).Semaphore}).To(Equal([]int{1, 0}))
}
