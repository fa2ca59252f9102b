package memory

import "slices"

// This file models queues on the device. A Kernel step with Children is a parent, which leaves some of its work to
// kernels that it enqueues there. A parent is complete only when its children are (API, "Device-Side Enqueue"), so it
// has the effect and the place in the order of any other Kernel step.
//
// Each CreateDeviceQueue step gives the host one reference. A queue is named by the first step that returned it.

// MostDeviceQueues is the maximum number of different queues on the device in a sequence, released ones included.
const MostDeviceQueues = 4

// Children says how a parent divides its work.
type Children string

// The ways to divide the work.
const (
	NoChildren  Children = ""
	OneChild    Children = "one"          // a child does it all, and does not wait for the parent
	AfterParent Children = "after_parent" // the parent begins it, and a child that waits for the parent ends it
	Chained     Children = "chained"      // a child begins it, and another that waits for its event ends it
	Nested      Children = "nested"       // a child begins it, and the child's own child ends it
)

// KindsOfChildren lists the values of [Children] for a parent.
var KindsOfChildren = []Children{OneChild, AfterParent, Chained, Nested}

type deviceQueues struct {
	of           map[StepID]StepID // the queue that a CreateDeviceQueue step returns, or that a parent uses
	count        int
	defaultQueue StepID // 0 if there is none, or if the host has released it
	replaced     bool   // there has been a SetDefaultQueue step
}

// DeviceQueues lists the CreateDeviceQueue steps whose references the host has not released.
func (m *Model) DeviceQueues() (ids []StepID) {
	for _, step := range m.Steps {
		if m.isPending(step.ID, CreateDeviceQueue) {
			ids = append(ids, step.ID)
		}
	}
	return ids
}

// isLastReference tells whether the host holds no other reference to the queue of a CreateDeviceQueue step.
func (m *Model) isLastReference(id StepID) bool {
	return !slices.ContainsFunc(m.DeviceQueues(), func(other StepID) bool {
		return other != id && m.deviceQueues.of[other] == m.deviceQueues.of[id]
	})
}

// returnsExistingQueue tells whether a CreateDeviceQueue step only adds a reference to the default queue.
func (q *deviceQueues) returnsExistingQueue(step Step) bool {
	return step.Default && q.defaultQueue != 0
}

func (m *Model) checkDeviceQueues(step Step) error {
	q, creates, isParent := &m.deviceQueues, step.Op == CreateDeviceQueue, step.Children != NoChildren
	switch {
	case creates && step.Default && q.replaced:
		return unspecified("no rule says which queue a request for the default returns after a replacement")
	case creates && !q.returnsExistingQueue(step) && q.count == MostDeviceQueues:
		return invalid("a sequence has at most %d queues on the device", MostDeviceQueues)
	case step.Op == SetDefaultQueue && q.defaultQueue == 0:
		return unspecified("there is no default queue to replace")
	case (creates || step.Op == SetDefaultQueue) && !m.programs.HasContext():
		return errNeedsContext
	case (creates || isParent) && m.Queues[step.Queue].OnPeer:
		return invalid("the model has no queues on the second device")
	case isParent && step.DeviceQueue == 0 && q.defaultQueue == 0:
		return unspecified("the host holds no default queue on the device")
	case step.DeviceQueue != 0 && !m.isPending(step.DeviceQueue, CreateDeviceQueue):
		return invalid("there is no queue %d on the device", step.DeviceQueue)
	}
	return nil
}

// blocksDeviceQueue tells whether an earlier command must be complete before a step releases or replaces a queue on
// the device. A parent that has not begun has no commands in its queue yet, so nothing keeps that queue alive. And no
// rule says whether a parent gets the default queue of the time when it is enqueued, or of the time when it runs.
func (m *Model) blocksDeviceQueue(earlier, step Step) bool {
	if earlier.Children == NoChildren {
		return false
	}
	if step.Op == SetDefaultQueue {
		return earlier.DeviceQueue == 0
	}
	return m.deviceQueues.of[earlier.ID] == m.deviceQueues.of[step.Of] && m.isLastReference(step.Of)
}

// useDeviceQueue applies a step that creates, replaces, releases or uses a queue on the device. It returns the
// default queue after the step.
func (m *Model) useDeviceQueue(step Step) StepID {
	q := &m.deviceQueues
	switch {
	case step.Op == CreateDeviceQueue && q.returnsExistingQueue(step), step.Op == Kernel && step.DeviceQueue == 0:
		q.of[step.ID] = q.defaultQueue
	case step.Op == Kernel:
		q.of[step.ID] = q.of[step.DeviceQueue]
	case step.Op == CreateDeviceQueue:
		q.of[step.ID] = step.ID
		q.count++
		if step.Default {
			q.defaultQueue = step.ID
		}
	case step.Op == SetDefaultQueue:
		q.defaultQueue, q.replaced = q.of[step.Of], true
	case q.of[step.Of] == q.defaultQueue && m.isLastReference(step.Of): // a release
		q.defaultQueue = 0
	}
	return q.defaultQueue
}
