package memory_test

import (
	"testing"

	. "github.com/onsi/gomega"

	. "clconform/reference/memory"
)

var (
	deviceQueue  = Step{Op: CreateDeviceQueue}
	defaultQueue = Step{Op: CreateDeviceQueue, Default: true}
)

// parentOn takes 0 for the default queue.
func parentOn(queue StepID) Step {
	step := move(Kernel, other, other)
	step.Children, step.DeviceQueue = Nested, queue
	return step
}

func releaseQueue(id StepID) Step { return Step{Op: ReleaseDeviceQueue, Of: id} }
func setDefault(id StepID) Step   { return Step{Op: SetDefaultQueue, Of: id} }

func TestTheRulesOfQueuesOnTheDevice(t *testing.T) {
	replaced := steps{defaultQueue, deviceQueue, setDefault(2)}
	recording := steps{{Op: CreateCommandBuffer}, defaultQueue}
	full := steps{defaultQueue, deviceQueue, deviceQueue, deviceQueue}
	for name, c := range map[string]struct {
		steps steps
		want  error // for the last step
	}{
		"no default":                  {steps{deviceQueue, parentOn(0)}, ErrOpen},
		"a released default":          {steps{defaultQueue, releaseQueue(1), parentOn(0)}, ErrOpen},
		"a default with a reference":  {steps{defaultQueue, defaultQueue, releaseQueue(1), parentOn(0)}, nil},
		"a released queue":            {steps{deviceQueue, releaseQueue(1), parentOn(1)}, ErrInvalid},
		"released twice":              {steps{deviceQueue, releaseQueue(1), releaseQueue(1)}, ErrInvalid},
		"released behind a parent":    {steps{deviceQueue, parentOn(1), releaseQueue(1)}, ErrOpen},
		"released after a parent":     {steps{deviceQueue, parentOn(1), finish, releaseQueue(1)}, nil},
		"another queue is released":   {steps{deviceQueue, deviceQueue, parentOn(1), releaseQueue(2)}, nil},
		"one of two is released":      {steps{defaultQueue, defaultQueue, parentOn(0), releaseQueue(1)}, nil},
		"released during a hold":      {steps{deviceQueue, Step{Op: Hold}, releaseQueue(1)}, ErrOpen},
		"nothing to replace":          {steps{deviceQueue, setDefault(1)}, ErrOpen},
		"replaced behind a parent":    {steps{defaultQueue, deviceQueue, parentOn(0), setDefault(2)}, ErrOpen},
		"the old default is released": {replaced.then(releaseQueue(1), parentOn(0)), nil},
		"the new default is released": {replaced.then(releaseQueue(2), parentOn(0)), ErrOpen},
		"created after a replacement": {replaced.then(defaultQueue), ErrOpen},
		"too many queues":             {full.then(defaultQueue, deviceQueue), ErrInvalid},
		"parents that race":           {steps{defaultQueue, parentOn(0), inQueue(second, parentOn(0))}, ErrOpen},
		"a recorded parent":           {recording.then(recorded(parentOn(0))), ErrInvalid},
		"a parent on the peer":        {steps{defaultQueue, inQueue(peer, parentOn(0))}, ErrInvalid},
		"a marker with children":      {steps{defaultQueue, {Op: Marker, Children: OneChild}}, ErrInvalid},
	} {
		t.Run(name, func(t *testing.T) { checkLastStep(t, c.steps, c.want) })
	}
}

func TestTheDefaultQueueAfterEachStep(t *testing.T) {
	g := NewWithT(t)
	m, err := playOptional(deviceQueue, defaultQueue, defaultQueue, releaseQueue(2), setDefault(1), releaseQueue(1))
	g.Expect(err).To(Succeed())
	var defaults []StepID
	for _, result := range m.Results {
		defaults = append(defaults, result.DefaultQueue)
	}
	g.Expect(defaults).To(Equal([]StepID{0, 2, 2, 2, 1, 0}))
}
