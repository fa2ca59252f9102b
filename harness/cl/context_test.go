package cl_test

import (
	"errors"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/prototype"
	"clconform/internal/fakedriver"
)

// observed is a context on the fake driver that keeps the calls which are made after it was opened.
type observed struct {
	*cl.Context
	driver *fakedriver.Driver
	calls  []*cl.Call
	after  func(*cl.Call) // if set, it may change the results of each call
}

func observe(t *testing.T, driver *fakedriver.Driver) *observed {
	o := &observed{driver: driver}
	var err error
	o.Context, err = fakedriver.Open(cl.DriverFunc(func(c *cl.Call) {
		driver.Do(c)
		o.calls = append(o.calls, c)
		if o.after != nil {
			o.after(c)
		}
	}))
	NewWithT(t).Expect(err).To(Succeed())
	o.calls = nil
	return o
}

func (o *observed) functions() (names []cl.Func) {
	for _, c := range o.calls {
		names = append(names, c.Func)
	}
	return names
}

func (o *observed) last() *cl.Call { return o.calls[len(o.calls)-1] }

func withVersion(version string) *fakedriver.Driver {
	d := fakedriver.New()
	d.Info[cl.DeviceVersion] = []byte(version + "\x00")
	return d
}

func TestADeviceDescribesItself(t *testing.T) {
	g, d := NewWithT(t), observe(t, fakedriver.New("cl_khr_fp64", "__opencl_c_images")).Device
	g.Expect(d).To(And(HaveField("Name", "Fake device"), HaveField("Version", cl.Version(300))))
	g.Expect([]bool{d.Images, d.Doubles(), d.Has("__opencl_c_images"), d.Int64()}).To(HaveEach(true))
	g.Expect(d.Has("cl_khr_fp16")).To(BeFalse())
	g.Expect(d.Language()).To(Equal("-cl-std=CL3.0"))
}

func TestAQueryIsMadeOnceAndKeepsItsError(t *testing.T) {
	g, o := NewWithT(t), observe(t, fakedriver.New())
	for range 2 {
		g.Expect(o.Device.Int(cl.DeviceAddressBits)).To(Equal(64))
		g.Expect(o.Device.Claim(cl.DeviceWarpSizeNV)).Error().To(MatchError(ContainSubstring("CL_INVALID_VALUE")))
	}
	g.Expect(o.calls).To(HaveLen(3), "the size and the value of one, and the size of the other")
}

func TestTheVersionOfTheDeviceChoosesTheFunctions(t *testing.T) {
	for version, want := range map[string][]cl.Func{
		"OpenCL 1.2": {"clCreateCommandQueue", "clCreateProgramWithILKHR"},
		"OpenCL 2.0": {"clCreateCommandQueueWithProperties", "clCreateProgramWithILKHR"},
		"OpenCL 2.1": {"clCreateCommandQueueWithProperties", "clCreateProgramWithIL"},
	} {
		o := observe(t, withVersion(version))
		harness.Must(o.NewQueue(0))
		harness.Must(o.IL([]byte{1}))
		NewWithT(t).Expect(o.functions()).To(Equal(want), version)
	}
	_, err := fakedriver.Open(withVersion("OpenCL 1.1"))
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("1.2 or later")))
}

func TestACallWithTooFewArgumentsNeverReachesTheDriver(t *testing.T) {
	g, o := NewWithT(t), observe(t, fakedriver.New())
	g.Expect(o.Do(&cl.Call{Func: "clFlush"})).To(MatchError(ContainSubstring("has 1 parameters")))
	g.Expect(o.calls).To(BeEmpty())
}

func TestAScopeEndsItsCommandsAndThenReleasesTheNewestFirst(t *testing.T) {
	g, o := NewWithT(t), observe(t, fakedriver.New())
	before, release := o.driver.LiveObjects(), o.Scope()
	buffer, kept := harness.Must(o.NewBuffer(0, 4, nil)), harness.Must(o.NewBuffer(0, 4, nil))
	kept.Keep()
	gate, queue := harness.Must(o.NewUserEvent()), harness.Must(o.NewQueue(0))
	harness.Must(queue.Submit(cl.Way{After: []*cl.Event{gate}}, func() error { return buffer.Write(0, []byte{1}) }))
	o.calls = nil
	g.Expect(release()).To(Succeed())
	g.Expect(o.functions()).To(Equal([]cl.Func{
		"clSetUserEventStatus", "clFinish", "clReleaseCommandQueue", "clReleaseEvent", "clReleaseMemObject",
	}))
	g.Expect(o.driver.LiveObjects()).To(Equal(before + 1))
}

func TestSubmitChangesHowACommandIsQueued(t *testing.T) {
	g, o := NewWithT(t), observe(t, fakedriver.New())
	buffer, queue := harness.Must(o.NewBuffer(0, 4, nil)), harness.Must(o.NewQueue(0))
	gate := harness.Must(o.NewUserEvent())
	read := func() error { return buffer.Read(0, make([]byte, 4)) }

	g.Expect(read()).To(Succeed())
	g.Expect(o.last().Blocks()).To(BeTrue())
	g.Expect(o.last().Arg("command_queue").Value).To(BeEquivalentTo(o.Queue))

	event := harness.Must(queue.Submit(cl.Way{After: []*cl.Event{gate}, Event: true}, read))
	g.Expect(o.last().Blocks()).To(BeFalse())
	g.Expect(o.last().Arg("command_queue").Value).To(BeEquivalentTo(queue.Handle))
	g.Expect(o.last().Arg("event_wait_list").Block.Links).To(ConsistOf(HaveField("Handle", gate.Handle)))
	g.Expect(o.last().Arg("event").Value).To(BeEquivalentTo(event.Handle))
}

func isBreach(err error) bool {
	_, ok := errors.AsType[*cl.Breach](err)
	return ok
}

func TestACommandWithoutItsEventIsABreach(t *testing.T) {
	o := observe(t, fakedriver.New())
	queue := harness.Must(o.NewQueue(0))
	o.after = func(c *cl.Call) { c.Arg("event").Value = 0 }
	_, err := queue.Submit(cl.Way{Event: true}, o.Marker)
	NewWithT(t).Expect(err).To(MatchError(isBreach, "isBreach"))
}

func TestAFailedBuildCarriesItsLog(t *testing.T) {
	o := observe(t, fakedriver.New())
	o.after = func(c *cl.Call) {
		if c.Func == "clBuildProgram" {
			c.Code = cl.BuildProgramFailure
		} else if c.Func == "clGetProgramBuildInfo" {
			prototype.Answer(c, []byte("error: no\x00"))
		}
	}
	_, err := o.Build("kernel void k() {}", "")
	NewWithT(t).Expect(err).To(MatchError("clBuildProgram: CL_BUILD_PROGRAM_FAILURE (-11)\nerror: no"))
}
