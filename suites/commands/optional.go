package commands

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
	"clconform/reference/memory"
	"clconform/suites/internal/sequences"
)

// This file applies the tests of objects, host memory, aliases, order and events to optional features: fine-grained
// SVM, Intel's unified shared memory (USM), device addresses, immutable objects, command-buffers and semaphores. Each
// subcase builds a sequence of commands, which runs on the device and on the model in reference/memory, and the data
// must agree. A way is one method to read or write an object, such as a copy, a map or a kernel.
//
// The cases are declared apart from those of the core API, so that they do not change which of those are in the quick
// profile. QuickOnly lists the quick cases, and QuickSingles takes one for each value of each parameter.

var optionalTests = harness.Suite{
	optionalObjects, pointerHostMemory(), optionalAliases(), optionalOrder, semaphoreOrder(),
	withOptionalActions(eventInfo), withOptionalActions(profiling), optionalCallbacks(),
}

// pointerKinds are the kinds of SVM and USM, apart from coarse-grained SVM.
var pointerKinds = []memory.Kind{memory.FineSVM, memory.SystemSVM, memory.HostUSM, memory.DeviceUSM, memory.SharedUSM}

// objectForm is an object that needs an optional feature.
type objectForm struct {
	object memory.Object // only its kind and its flags are set
	child  memory.Kind   // if set, the test accesses an object of this kind that is created from the first
	// indirect selects the kernels that get the object's address as an integer, in place of all other ways.
	indirect bool
}

func objectForms() (forms []named[objectForm]) {
	for _, kind := range pointerKinds {
		o := memory.Object{Kind: kind}
		forms = append(forms,
			named[objectForm]{string(kind), objectForm{object: o}},
			named[objectForm]{"indirect_" + string(kind), objectForm{object: o, indirect: true}},
		)
	}
	addressed := memory.Object{Kind: memory.Buffer, Addressed: true}
	immutable := func(kind memory.Kind) memory.Object { return memory.Object{Kind: kind, Immutable: true} }
	return append(forms, []named[objectForm]{
		{"indirect_svm", objectForm{object: memory.Object{Kind: memory.SVM}, indirect: true}},
		{"addressed_buffer", objectForm{object: addressed}},
		{"indirect_addressed_buffer", objectForm{object: addressed, indirect: true}},
		{"immutable_buffer", objectForm{object: immutable(memory.Buffer)}},
		{"immutable_sub_buffer", objectForm{object: immutable(memory.Buffer), child: memory.SubBuffer}},
		{"immutable_image_1d_buffer", objectForm{object: immutable(memory.Buffer), child: memory.Image1DBuffer}},
		{"immutable_image_2d", objectForm{object: immutable(memory.Image2D)}},
		{"immutable_image_3d", objectForm{object: immutable(memory.Image3D)}},
	}...)
}

func (f objectForm) ways() []sequences.Way {
	o := f.object
	if f.child != "" {
		o.Kind = f.child
	}
	o.Format = exampleObject(o.Kind).Format
	if f.indirect {
		return sequences.IndirectWays
	}
	return sequences.Suitable(o, sequences.Ways, sequences.HostWays)
}

type optionalOrigin struct {
	form   named[objectForm]
	source named[memory.Source]

	way    sequences.Way // how the subcase accesses the object
	claims sequences.Claims
}

func (p optionalOrigin) isDefined() bool {
	o, hasSource := p.form.value.object, p.source.value != memory.Unset
	return o.Addressed || hasSource == o.Immutable
}

var optionalObjects = harness.Test[optionalOrigin]{
	Name: objects.Name,
	Rule: objects.Rule,
	Params: harness.Combine(func(p *optionalOrigin) harness.Fields {
		return harness.Fields{
			harness.Vary("", &p.form, objectForms()...),
			harness.Vary("source", &p.source, sources...),
		}
	}).Where(optionalOrigin.isDefined).QuickSingles(),
	Subcases: harness.Combine(func(p *optionalOrigin) harness.Fields {
		return harness.Fields{harness.Vary("", &p.way, p.form.value.ways()...)}
	}),
	Covers:  func(p optionalOrigin) []string { return sequences.Extensions(p.form.value.object) },
	Program: func(optionalOrigin) string { return programOf(memory.Buffer) },
	Setup:   func(t *harness.T, p *optionalOrigin) { p.claims = sequences.Survey(t, false) },
	Run: func(t *harness.T, p optionalOrigin) {
		c, form := sequences.Compose(t.Rand(), p.claims, memory.Queue{}), p.form.value
		size := small
		if form.child != "" {
			size = c.ParentSize()
		}
		o := c.Shape(form.object.Kind, size)
		o.Immutable, o.Addressed, o.Source = form.object.Immutable, form.object.Addressed, p.source.value
		id := c.Make(o)
		if o.Source == memory.Unset {
			c.Do(c.Use(sequences.Plain(memory.Write), id, sequences.Whole))
		}
		if form.child != "" {
			id = c.Make(c.Over(form.child, id))
		}
		c.Follow(c.Use(p.way, id, sequences.Inner), 0)
		c.Check(t)
	},
}

func pointerHostMemory() harness.Test[hostTransfer] {
	test := hostMemory
	test.Params = hostTransfers(pointerKinds).QuickSingles()
	test.Covers = func(p hostTransfer) []string { return sequences.Extensions(memory.Object{Kind: p.kind}) }
	return test
}

func optionalAliases() harness.Test[aliasing] {
	subBuffer := []memory.Kind{memory.Buffer, memory.SubBuffer}
	image := []memory.Kind{memory.Buffer, memory.Image1DBuffer}
	test := aliases
	test.Params = aliasings([]aliasChain{
		{name: "addressed_sub_buffer", kinds: subBuffer, addressed: true},
		{name: "addressed_1d_over_buffer", kinds: image, addressed: true},
		{name: "recorded_sub_buffer", kinds: subBuffer, recorded: true},
		{name: "recorded_1d_over_buffer", kinds: image, recorded: true},
	}, oneDevice).QuickOnly(func(p aliasing) bool {
		return p.chain.top() == memory.SubBuffer && p.primed && p.source.value == memory.Copied
	})
	test.Covers = func(p aliasing) []string {
		if p.chain.recorded {
			return []string{sequences.CommandBufferExtension}
		}
		return []string{sequences.AddressExtension}
	}
	return test
}

// orderSubject is the memory that two ordered commands use.
type orderSubject struct {
	kind     memory.Kind
	recorded bool // at least one of the two commands is in a command-buffer
}

func orderSubjects() (subjects []named[orderSubject]) {
	for _, kind := range pointerKinds {
		subjects = append(subjects, named[orderSubject]{string(kind), orderSubject{kind: kind}})
	}
	for _, kind := range commandKinds {
		subjects = append(subjects, named[orderSubject]{"recorded_" + string(kind), orderSubject{kind, true}})
	}
	return subjects
}

type optionalOrdering struct {
	ordering
	subject named[orderSubject]
}

func (p *optionalOrdering) ways() []sequences.Way {
	more := sequences.HostWays
	if p.subject.value.recorded {
		more = sequences.RecordedWays
	}
	return sequences.Suitable(exampleObject(p.subject.value.kind), sequences.Ways, more)
}

// isDefined selects the subcases. The host itself can access memory only after it has waited for the first command.
func (p optionalOrdering) isDefined() bool {
	hostWaits := slices.Contains([]string{"wait", "finish", "blocking_read"}, p.method.name)
	isRecorded := p.first.Recorded || p.second.Recorded
	conflict := p.first.Writes || p.second.Writes
	return conflict && isRecorded == p.subject.value.recorded && (p.second.Op.IsCommand() || hostWaits)
}

// isCommon selects the quick profile.
func (p optionalOrdering) isCommon() bool {
	isFill := p.first.Op == memory.Fill && p.first.Recorded == p.subject.value.recorded
	methods := []string{"in_order_held", "wait_list", "barrier", "two_queues"}
	if kind := p.subject.value.kind; kind == memory.FineSVM || kind == memory.SharedUSM {
		methods = append(methods, "wait") // it is slow, but lets the host access the memory
	}
	return isFill && !p.subject.value.kind.IsImage() && slices.Contains(methods, p.method.name)
}

var optionalOrder = harness.Test[optionalOrdering]{
	Name: ordered.Name,
	Rule: ordered.Rule,
	Params: harness.Combine(func(p *optionalOrdering) harness.Fields {
		return harness.Fields{
			harness.Vary("", &p.method, orderingMethods...),
			harness.Vary("", &p.subject, orderSubjects()...),
			harness.Expand("first", &p.first, p.ways),
		}
	}).Where(func(p optionalOrdering) bool {
		return p.first.Op.IsCommand() && p.method.name != "two_devices"
	}).QuickOnly(optionalOrdering.isCommon),
	Subcases: harness.Combine(func(p *optionalOrdering) harness.Fields {
		return harness.Fields{harness.Expand("", &p.second, p.ways)}
	}).Where(optionalOrdering.isDefined),
	Covers: func(p optionalOrdering) []string {
		if p.subject.value.recorded {
			return []string{sequences.CommandBufferExtension}
		}
		return sequences.Extensions(memory.Object{Kind: p.subject.value.kind})
	},
	Program: func(p optionalOrdering) string { return programOf(p.subject.value.kind) },
	Setup: func(t *harness.T, p *optionalOrdering) {
		p.kind, p.claims = p.subject.value.kind, sequences.Survey(t, false)
	},
	Run: func(t *harness.T, p optionalOrdering) { ordered.Run(t, p.ordering) },
}

// semaphoreOrder orders two commands by a semaphore. A driver may block in the calls for a semaphore, so the first
// command cannot wait for a user event.
func semaphoreOrder() harness.Test[ordering] {
	test := ordered
	test.Params = orderings([]orderingMethod{
		{name: "semaphore", queues: twoQueues, join: bySemaphore},
		{name: "semaphore_out_of_order", queues: outOfOrder, join: bySemaphore},
	}).QuickOnly(func(p ordering) bool { return p.kind == memory.Buffer && p.first.Op == memory.Fill })
	test.Needs = harness.Always[ordering](harness.Extension(sequences.SemaphoreExtension))
	return test
}

func bySemaphore(c *sequences.Composer, first memory.StepID) []memory.StepID {
	signal, wait := memory.Step{Op: memory.Signal}, memory.Step{Op: memory.WaitSemaphore, Queue: len(c.Queues) - 1}
	if !c.Queues[0].OutOfOrder {
		wait.Of = c.Do(signal)
		c.Do(wait)
		return nil
	}
	signal.After = []memory.StepID{first}
	wait.Of = c.Do(signal)
	return []memory.StepID{c.Do(wait)}
}

// optionalActions are the clEnqueue functions of extensions.
var optionalActions = []named[action]{
	{"usm_copy", action{cl.CommandMemcpyIntel, memory.DeviceUSM, accessBy("copy_in")}},
	{"usm_fill", action{cl.CommandMemfillIntel, memory.DeviceUSM, accessBy("fill")}},
	{"usm_migrate", action{cl.CommandMigratememIntel, memory.SharedUSM, onObject(memory.MigrateToHost)}},
	{"command_buffer", action{constants.CommandCommandBufferKHR, memory.Buffer, accessBy("recorded_copy_in")}},
	{"signal_semaphore", action{cl.CommandSemaphoreSignalKHR, memory.Buffer, bare(memory.Signal)}},
	{"wait_semaphore", action{cl.CommandSemaphoreWaitKHR, memory.Buffer, waitForSemaphore}},
}

func waitForSemaphore(c *sequences.Composer, _ memory.ObjectID) memory.Step {
	return memory.Step{Op: memory.WaitSemaphore, Of: c.Do(memory.Step{Op: memory.Signal})}
}

func (a action) extension() string {
	switch {
	case a.kind.IsUSM():
		return sequences.USMExtension
	case a.command == constants.CommandCommandBufferKHR:
		return sequences.CommandBufferExtension
	}
	return sequences.SemaphoreExtension
}

func withOptionalActions(test harness.Test[named[action]]) harness.Test[named[action]] {
	test.Params = rows(optionalActions...)
	test.Needs = func(a named[action]) []harness.Need { return []harness.Need{harness.Extension(a.value.extension())} }
	return test
}

// optionalCallbacks leaves out semaphores, because the command must wait for a user event.
func optionalCallbacks() harness.Test[callback] {
	test := callbacks
	test.Params = callbacksOn(optionalActions).Where(func(p callback) bool {
		return p.action.value.extension() != sequences.SemaphoreExtension
	}).QuickSingles()
	test.Covers = func(p callback) []string { return []string{p.action.value.extension()} }
	return test
}
