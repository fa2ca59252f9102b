package memory

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"clconform/reference/lifecycle"
)

// This file computes what each step of a sequence must return. A step is a command, or something that the host does. A
// root is an object with memory of its own, which sub-buffers and images may alias. A Hold step makes a user event, and
// a Set step completes it.

// Blank is what host memory holds before a read.
const Blank = 0xa5

// Result holds the data that the host gives to a step, and the data that it must get back.
type Result struct {
	// Give is the host memory of a write or a read, or the pattern of a fill. For a map, it is divided equally among
	// the rows, and the host stores each part at the start of its row.
	Give []byte
	// Want is the host memory of a read, or the rows of a mapping, once the command has ended.
	Want []byte
	// Ended lists the commands that the host knows to be complete from this step on.
	Ended []StepID
	// Twins lists the mappings that may have the address of an Unmap, including its own. The driver may end any of
	// them, so the host must have finished using all of them.
	Twins []StepID
	// Held lists the commands that cannot have begun before this step, which is a Set.
	Held []StepID
	// Semaphore is the number, from 0, of the semaphore that a Signal or a WaitSemaphore uses.
	Semaphore int
	// Call is what the call of a ProgramCall step must do.
	Call lifecycle.Result
	// DefaultQueue is the CreateDeviceQueue step that first returned the default queue on the device, or 0 if the host
	// holds none. It is set after each step that creates, replaces or releases a queue on the device.
	DefaultQueue StepID
}

// Model checks a sequence and computes its results, one step at a time.
type Model struct {
	Sequence // the objects and steps that have been added
	Results  []Result

	stores   []store // by ObjectID; only a root has one
	released []bool  // by ObjectID
	moved    int     // the bytes counted so far towards MostMoved

	edit   func([]byte)        // nil unless the model comes from RunEdited
	edited map[ObjectID][]byte // the initial content of root objects, after the edit

	positions   map[StepID]int // the index of each step in Steps
	records     []stepRecord
	queueStates []queueState
	ended       stepSet // the steps that the host knows to be complete

	packets        map[ObjectID][]byte // the content of each pipe, oldest first
	semaphores     []int               // for each semaphore, the position of the latest step that uses it
	commandBuffers map[StepID]*commandBuffer
	deviceQueues   deviceQueues

	programs lifecycle.Model
	launches map[lifecycle.ID]Step // for each kernel object, the launch that last set its memory arguments
}

// store is the memory of an object and its aliases.
type store struct {
	bytes []byte
	unset []byte // 1 for each byte that may hold anything
}

// New starts a sequence.
func New(queues ...Queue) (*Model, error) {
	if len(queues) < 1 || len(queues) > MostQueues {
		return nil, invalid("a sequence has 1 to %d queues", MostQueues)
	}
	return &Model{
		Sequence: Sequence{Queues: queues}, stores: make([]store, 1), released: make([]bool, 1),
		positions: map[StepID]int{}, queueStates: make([]queueState, len(queues)),
		packets: map[ObjectID][]byte{}, commandBuffers: map[StepID]*commandBuffer{}, launches: map[lifecycle.ID]Step{},
		deviceQueues: deviceQueues{of: map[StepID]StepID{}},
	}, nil
}

// Create adds the next object, or refuses it as [Model.Add] does a step.
func (m *Model) Create(o Object) (ObjectID, error) {
	id := ObjectID(len(m.Objects) + 1)
	if err := m.checkObject(o); err != nil {
		return 0, fmt.Errorf("object %d: %w", id, err)
	}
	m.Objects, m.stores, m.released = append(m.Objects, o), append(m.stores, store{}), append(m.released, false)
	if o.Parent != 0 {
		return id, nil
	}
	m.moved += o.Bytes()
	m.stores[id] = store{m.makeContent(id), make([]byte, o.Bytes())}
	if o.Source == Unset {
		m.discard(id)
	}
	return id, nil
}

func (m *Model) checkObject(o Object) error {
	if len(m.Objects) == MostObjects {
		return invalid("a sequence has at most %d objects", MostObjects)
	}
	if o.Parent != 0 && (m.Object(o.Parent).Kind == "" || m.released[o.Parent]) {
		return invalid("its parent must come before it")
	}
	if err := o.check(m.Object(o.Parent)); err != nil {
		return err
	}
	root, _ := m.Root(o.Parent)
	if under := m.Object(root); o.Kind.IsImage() && under.Source == Used && under.Placement != Aligned {
		return unspecified("the memory under an image must have the device's alignment")
	}
	if !m.programs.HasContext() && o.needsContext() {
		return errNeedsContext
	}
	if m.moved+o.Bytes() > MostMoved {
		return errTooManyBytes
	}
	return nil
}

var errTooManyBytes = invalid("the sequence passes the limit of %d bytes in all", MostMoved)

// Run adds all the objects and steps of a sequence.
func Run(s Sequence) (*Model, error) { return RunEdited(s, nil) }

// RunEdited is [Run] with other data: edit may change the bytes that each object starts with and that each step gives.
func RunEdited(s Sequence, edit func([]byte)) (*Model, error) {
	m, err := New(s.Queues...)
	if err != nil {
		return nil, err
	}
	m.edit, m.edited = edit, map[ObjectID][]byte{}
	for _, o := range s.Objects {
		if _, err := m.Create(o); err != nil {
			return nil, err
		}
	}
	for _, step := range s.Steps {
		if err := m.Add(step); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// Content is [Object.Content], with the changes of [RunEdited].
func (m *Model) Content(id ObjectID) []byte {
	if content, ok := m.edited[id]; ok {
		return slices.Clone(content)
	}
	return m.Object(id).Content(id)
}

func (m *Model) makeContent(id ObjectID) []byte {
	content := m.Object(id).Content(id)
	if m.edit != nil {
		m.edit(content)
		m.edited[id] = slices.Clone(content)
	}
	return content
}

func (m *Model) makeHostData(step Step, size int) []byte {
	data := randomBytes(int(step.ID), size)
	if m.edit != nil {
		m.edit(data)
	}
	return data
}

// Step gives the zero Step for an ID that names none.
func (m *Model) Step(id StepID) Step {
	if position, known := m.positions[id]; known {
		return m.Steps[position]
	}
	return Step{}
}

// Result gives the result of a step that has been added.
func (m *Model) Result(id StepID) Result { return m.Results[m.positions[id]] }

// IsReleased tells whether a step has released or freed an object.
func (m *Model) IsReleased(id ObjectID) bool { return m.released[id] }

// NextID gives an ID that is higher than that of every step so far.
func (m *Model) NextID() StepID {
	var highest StepID
	for i := range m.Steps {
		highest = max(highest, m.Steps[i].ID)
	}
	return highest + 1
}

// Add adds the next step, or refuses it with [ErrInvalid] or [ErrOpen] and stays as it was.
func (m *Model) Add(step Step) error {
	checks := []func(Step) error{
		m.checkID, m.checkForm, m.checkReferences, m.checkCommandBuffers, m.checkDeviceQueues, m.checkPrograms,
		m.checkMemory, m.checkOrder,
	}
	for _, check := range checks {
		if err := check(step); err != nil {
			return fmt.Errorf("step %d (%.20q): %w", step.ID, step.Op, err)
		}
	}
	result := m.apply(step)
	m.moved += m.cost(step)
	m.order(step, &result)
	m.Results = append(m.Results, result)
	return nil
}

// Conclude adds the steps after which nothing is held or mapped, and the host knows that every command has ended.
func (m *Model) Conclude() (err error) {
	add := func(step Step) {
		step.ID = m.NextID()
		err = cmp.Or(err, m.Add(step))
	}
	finish := func() {
		for queue, q := range m.queueStates {
			if m.commands(func(position int) bool { return q.all.has(position) && !m.ended.has(position) }) != nil {
				add(Step{Op: Finish, Queue: queue})
			}
		}
	}
	maps, holds := m.Pending()
	for _, id := range holds {
		add(Step{Op: Set, Of: id})
	}
	finish()
	for _, id := range maps {
		add(Step{Op: Unmap, Of: id, Queue: m.Step(id).Queue})
	}
	finish()
	return err
}

func (m *Model) checkID(step Step) error {
	const maxID = 1 << 30
	if _, used := m.positions[step.ID]; used || step.ID < 1 || step.ID > maxID {
		return invalid("its ID is out of range, or is another step's")
	}
	if len(m.Steps) == MostSteps || len(step.After) > MostSteps {
		return invalid("a sequence has at most %d steps", MostSteps)
	}
	return nil
}

// cost is what a step counts towards [MostMoved].
func (m *Model) cost(step Step) int {
	const minRowCost = 16
	if step.Op == EnqueueCommandBuffer {
		total := 0
		for _, command := range m.commandBuffers[step.Of].commands {
			total += m.cost(command.step)
		}
		return total
	}
	if !ops[step.Op].moves {
		return m.Object(step.To.Object).Bytes()
	}
	from, to := m.Layout(step, step.From), m.Layout(step, step.To)
	return max(from.End()-from.Start, to.End()-to.Start, minRowCost*to.Rows*to.Slices)
}

func (m *Model) checkMemory(step Step) error {
	if m.released[step.From.Object] || m.released[step.To.Object] {
		return invalid("its object has been released")
	}
	if step.Op != Release && (m.hasReleasedParent(step.From.Object) || m.hasReleasedParent(step.To.Object)) {
		return unspecified("no rule makes an image keep its parent alive")
	}
	if m.moved+m.cost(step) > MostMoved {
		return errTooManyBytes
	}
	switch {
	case step.Op == EnqueueCommandBuffer:
		return m.checkRecordedMemory(step)
	case step.Op == WritePipe && len(m.packets[step.To.Object])+step.Extent[0] > m.Object(step.To.Object).Bytes():
		return unspecified("a pipe may hold more packets than were asked for")
	case step.Into != 0 || step.Op == Update || step.Op == ReadPipe:
		return nil // these read no bytes of an object now
	}
	read := step.From
	if step.Op == MapRead || step.Op == MapWrite {
		read = step.To
	}
	if read.Object != 0 && slices.Contains(m.Layout(step, read).gather(m.memory(read.Object).unset), 1) {
		return unspecified("it reads bytes that nothing has set")
	}
	return nil
}

// hasReleasedParent tells whether an image is made from an object that has been released, directly or not.
func (m *Model) hasReleasedParent(id ObjectID) bool {
	o := m.Object(id)
	return o.Kind.IsImage() && (m.released[o.Parent] || m.hasReleasedParent(o.Parent))
}

// memory returns the bytes that an object covers in the store of its root, the object that owns the memory.
func (m *Model) memory(id ObjectID) store {
	root, start := m.Root(id)
	end := start + m.Object(id).Bytes()
	return store{m.stores[root].bytes[start:end], m.stores[root].unset[start:end]}
}

func (m *Model) discard(id ObjectID) {
	unset := m.memory(id).unset
	for i := range unset {
		unset[i] = 1
	}
}

func (m *Model) load(step Step, p Place) []byte {
	return m.Layout(step, p).gather(m.memory(p.Object).bytes)
}

func (m *Model) store(id ObjectID, l Layout, packed []byte) {
	l.scatter(m.memory(id).bytes, packed)
	l.scatter(m.memory(id).unset, make([]byte, len(packed)))
}

// apply changes the model's memory as the step does. A write through a mapping is applied at the map, because no
// command can read that memory before the unmap.
func (m *Model) apply(step Step) (r Result) {
	if step.Into != 0 {
		return m.record(step)
	}
	from, to, target := m.Layout(step, step.From), m.Layout(step, step.To), step.To.Object
	switch step.Op {
	case Read:
		r.Give = bytes.Repeat([]byte{Blank}, to.End())
		r.Want = slices.Clone(r.Give)
		to.scatter(r.Want, m.load(step, step.From))
	case HostRead:
		r.Want = m.load(step, step.From)
	case Write, HostWrite:
		r.Give = m.makeHostData(step, from.End())
		m.store(target, to, from.gather(r.Give))
	case Copy:
		m.store(target, to, m.load(step, step.From))
	case Kernel:
		m.store(target, to, m.mixed(step))
		if step.Using != 0 {
			m.launches[lifecycle.ID(step.Using)] = step
		}
		if step.Children != NoChildren {
			m.useDeviceQueue(step)
		}
	case Fill:
		r.Give = m.makePattern(step)
		m.fill(step, r.Give)
	case MapRead:
		r.Want = m.load(step, step.To)
	case MapWrite:
		r.Want, to.Width = m.load(step, step.To), (to.Width+1)/2
		fallthrough
	case MapInvalidate:
		r.Give = m.makeHostData(step, to.Bytes())
		m.store(target, to, r.Give)
	case Discard:
		m.discard(target)
	case Release, Free:
		m.released[target] = true
	case WritePipe:
		m.packets[target] = append(m.packets[target], m.load(step, step.From)...)
	case ReadPipe:
		packets := m.packets[step.From.Object]
		to.Width = min(to.Width, len(packets))
		m.store(target, to, packets[:to.Width])
		m.packets[step.From.Object] = packets[to.Width:]
	case CreateCommandBuffer:
		m.commandBuffers[step.ID] = new(commandBuffer)
	case EnqueueCommandBuffer:
		m.runCommandBuffer(step.Of)
	case Update:
		m.update(step)
	case CreateDeviceQueue, ReleaseDeviceQueue, SetDefaultQueue:
		r.DefaultQueue = m.useDeviceQueue(step)
	case ProgramCall:
		r.Call = m.call(step)
	}
	return r
}

func (m *Model) makePattern(fill Step) []byte {
	return m.makeHostData(fill, cmp.Or(texelSizes[m.Object(fill.To.Object).Format], fill.Pattern))
}

func (m *Model) fill(step Step, pattern []byte) {
	to := m.Layout(step, step.To)
	m.store(step.To.Object, to, bytes.Repeat(pattern, to.Bytes()/len(pattern)))
}

// Packets is the number of packets that a pipe holds after the steps so far.
func (m *Model) Packets(pipe ObjectID) int { return len(m.packets[pipe]) }

// mixed returns what a Kernel step writes: [Mix] of each source byte.
func (m *Model) mixed(step Step) []byte {
	key := step.Key()
	if step.Using != 0 {
		kernel, _ := m.programs.Kernel(lifecycle.ID(step.Using))
		key = byte(kernel.Argument) + kernel.Addend
	}
	for _, o := range []Object{m.Object(step.From.Object), m.Object(step.To.Object)} {
		if o.Kind.IsImage() {
			key += byte(o.Size[0] + 3*o.Size[1] + 7*o.Size[2])
		}
	}
	data := m.load(step, step.From)
	for i, b := range data {
		data[i] = Mix(b, key)
	}
	return data
}
