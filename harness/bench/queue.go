package bench

import (
	_ "embed"
	"time"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/isolate/system"
)

// Queue runs and times the commands of a [Work]. It lets work in another API, such as SYCL, be measured in the same way
// as work in OpenCL.
type Queue interface {
	// Finish waits for all commands.
	Finish() error
	// Time calls enqueue, waits for the commands that it has queued, and returns their times.
	Time(enqueue func() error) ([]cl.Timing, error)
	// Idle returns a function that queues a kernel which does almost nothing.
	Idle() (enqueue func() error)
	// Identity names the device and its driver in the tuner's cache.
	Identity() (device, driver string)
	Timer() Timer
	Memory() Memory
}

// Timer describes the clock of a queue's events.
type Timer struct {
	Tick time.Duration // its resolution
	// Approximate is set if the API lets an event's times differ from the true start and end of its command.
	Approximate      bool
	Rule, FinishRule harness.Rule // the rules for the times, and for waiting
}

// Memory describes a device's global memory.
type Memory struct {
	OfCPU       bool
	Size, Cache int // in bytes, as the device reports them
}

// MemoryOf describes the memory of the case's OpenCL device.
func MemoryOf(t *harness.T) Memory {
	d := t.Device()
	return Memory{
		OfCPU: d.Kind&cl.DeviceTypeCPU != 0,
		Size:  d.Int(cl.DeviceGlobalMemSize), Cache: d.Int(cl.DeviceGlobalMemCacheSize),
	}
}

// PastCache gives a size in bytes that does not fit in the device's caches. A driver may report only an inner cache
// level. So for a CPU the host's last level counts too, and for a GPU the size grows with its memory.
func (m Memory) PastCache() int {
	cache := max(m.Cache, 8<<20)
	if !m.OfCPU {
		return 4 * max(cache, m.Size/1024)
	}
	return 4 * max(cache, system.LastCache())
}

// PastCache is [Memory.PastCache] for the case's OpenCL device.
func PastCache(t *harness.T) int { return MemoryOf(t).PastCache() }

func (w Work) queue(t *harness.T) Queue {
	if w.Queue != nil {
		return w.Queue
	}
	return openCLQueue{t}
}

// openCLQueue is the default queue of a case's context.
type openCLQueue struct{ t *harness.T }

func (q openCLQueue) Finish() error                                  { return q.t.CL().Finish() }
func (q openCLQueue) Time(enqueue func() error) ([]cl.Timing, error) { return q.t.CL().Time(enqueue) }
func (q openCLQueue) Memory() Memory                                 { return MemoryOf(q.t) }

//go:embed idle.cl
var idleSource string

func (q openCLQueue) Idle() func() error {
	kernel, out := q.t.Kernel(idleSource, "", "idle"), q.t.Buffer(make([]byte, 4))
	return func() error { return kernel.Launch(cl.Range{Global: []int{1}}, out) }
}

func (q openCLQueue) Identity() (device, driver string) {
	d := q.t.Device()
	return d.Name, d.Platform + " " + d.DriverVersion
}

func (q openCLQueue) Timer() Timer {
	return Timer{
		Tick:       time.Duration(q.t.Device().Int(cl.DeviceProfilingTimerResolution)),
		Rule:       harness.API("Profiling Operations on Memory Objects and Kernels"),
		FinishRule: harness.API("Flush and Finish"),
	}
}
