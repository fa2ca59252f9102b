package worker

import (
	"cmp"
	"encoding/gob"
	"fmt"
	"os"
	"runtime"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/repro"
	"clconform/internal/selftest/faults"
	"clconform/internal/spirv"
	"clconform/internal/sycl"
)

// builtInDrivers are drivers in Go, by the name that stands for their library.
var builtInDrivers = map[string]func() cl.Driver{}

// Register makes workers use a driver that is written in Go, if their library has this name. Tests use it.
func Register(library string, open func() cl.Driver) { builtInDrivers[library] = open }

// Main runs cases for a supervisor (the parent process) and exits, if this process was started as a worker. Otherwise
// it returns at once. A test may pass decorators, which wrap the driver.
func Main(suite harness.Suite, decorate ...func(cl.Driver) cl.Driver) {
	w, err := connect()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	if w == nil {
		return
	}
	w.decorate = decorate
	// The driver sees its calls come from one thread, as it does in a reproducer. Go would move them between threads.
	runtime.LockOSThread()
	defer runtime.KeepAlive(make([]byte, ballast))
	if err := w.serve(suite); err != nil {
		panic(err) // the supervisor reads the panic from the status file, and reports a fault of the suite
	}
	select {} // the supervisor ends this process
}

// worker is the state of this process. It is the [harness.Observer] of its cases.
type worker struct {
	requests *gob.Decoder
	replies  *gob.Encoder
	decorate []func(cl.Driver) cl.Driver // each wraps the driver in another
	status   statusPage                  // shared memory in which the supervisor sees what the worker is doing
	hung     map[string]string           // the job's HungBuilds
	fault    *faults.Fault               // injected by the selftest, or nil
	recorder *repro.Recorder             // writes the calls down for a reproducer, or nil
}

func (w *worker) Entered(subcase string) { w.status.setSubcase(subcase) }

func (w *worker) Refused(check harness.Check) {
	w.status.setFailedCheck(check.Cause)
	if w.recorder != nil {
		w.recorder.Conclude(check)
	}
}

// Build tells the supervisor which program is being built, unless the driver is known to hang in that.
func (w *worker) Build(id string, build func()) (hang string) {
	if hang := w.hung[id]; hang != "" {
		return hang
	}
	w.status.setBuild(id)
	defer w.status.setBuild("")
	build()
	return ""
}

// Translate lets an injected fault change the source that the host's OpenCL C to SPIR-V compiler reads, and gives the
// recorder that source.
func (w *worker) Translate(job spirv.Job, compile func(spirv.Job) ([]byte, error)) ([]byte, error) {
	if w.fault != nil {
		job.Source, job.Options = w.fault.Changed(job.Source, job.Options)
	}
	w.status.setCall(InFrontEnd)
	module, err := compile(job)
	w.status.setCall("")
	if err == nil && w.recorder != nil {
		w.recorder.Module(module, job.Source, job.Arguments())
	}
	return module, err
}

// AwaitHost stops the case's timeout while a tool of the host runs.
func (w *worker) AwaitHost(work func()) {
	w.status.setCall(InFrontEnd)
	defer w.status.setCall("")
	work()
}

// AwaitProcess gives the recorder the reproducer of a hang in another process.
func (w *worker) AwaitProcess(hang func() *harness.Export, wait func()) {
	if w.recorder != nil {
		w.recorder.Await(hang(), wait)
	} else {
		wait()
	}
}

// askHost has the supervisor run one of its compilers.
func (w *worker) askHost(q spirv.Question) spirv.Answer {
	var job Job
	if w.replies.Encode(Reply{Question: &q}) != nil || w.requests.Decode(&job) != nil || job.Answer == nil {
		return spirv.Answer{Problem: "the host does not answer"}
	}
	return *job.Answer
}

func (w *worker) serve(suite harness.Suite) error {
	// An error in decoding or encoding means that the supervisor has gone, or has refused our greeting.
	var start Start
	if w.requests.Decode(new(Greeting)) != nil || w.replies.Encode(OurGreeting) != nil {
		return nil
	}
	if w.requests.Decode(&start) != nil {
		return nil
	}
	if start.Remote {
		spirv.Delegate = w.askHost
	}
	var ready Ready
	open := w.openOpenCL
	if start.SYCL != nil {
		open = w.openSYCL
	}
	session, err := open(start, &ready)
	if err != nil {
		ready.Problem = err.Error()
	}
	cl.FlushStdio()
	if w.replies.Encode(ready) != nil || err != nil || start.List {
		return nil
	}
	find := append(harness.Suite{trial}, suite...).Finder()
	growth := watchGrowth()
	for {
		var job Job
		if w.requests.Decode(&job) != nil {
			return nil
		}
		if job.End {
			w.exit(session)
		}
		c, ok := find(cmp.Or(job.Test, job.Name))
		if !ok {
			return fmt.Errorf("the worker has no case %s", job.Name)
		}
		if job.Test != "" {
			c.Name, c.Rule = job.Name, job.Rule
		}
		w.status.setFailedCheck("")
		w.hung = job.HungBuilds
		outcome := session.Run(c, job.Settings)
		cl.FlushStdio() // what the driver has printed belongs to this case
		if !job.Settings.Bench && growth.excessive() {
			outcome.Spoiled = true // asks for a new worker process
		}
		if w.recorder != nil && w.recorder.Err() != nil {
			return w.recorder.Err()
		}
		if w.replies.Encode(Reply{Outcome: outcome}) != nil {
			return nil
		}
	}
}

// exit ends the process as an application would, with all its objects released and the exit handlers run.
func (w *worker) exit(session *harness.Session) {
	w.status.setFailedCheck("")
	_ = session.Close() // the cases of commands/lifetime judge what these calls return
	w.status.setCall(InExit)
	cl.Exit(0)
}

// openOpenCL gives no session when there is nothing more to do.
func (w *worker) openOpenCL(start Start, ready *Ready) (*harness.Session, error) {
	driver, err := load(start)
	if err != nil {
		ready.NoLoader = true
		return nil, err
	}
	for _, decorate := range w.decorate {
		driver = decorate(driver)
	}
	// The chain reads the variable driver at each call, so it includes the injector and the recorder once they are
	// added.
	chain := w.status.record(cl.DriverFunc(func(c *cl.Call) { driver.Do(c) }))
	devices, err := list(chain, start.Library, ready)
	if err != nil || start.List {
		return nil, err
	}
	if start.Device >= len(devices) {
		return nil, fmt.Errorf("the driver no longer lists device %d", start.Device)
	}
	device := devices[start.Device]
	if fault, ok := faults.Find(start.Fault); ok {
		for _, need := range fault.Needs {
			if !need.Met(device) {
				ready.Unmet = need.Feature
			}
		}
		// A fault may change what the device claims, so the device is described anew.
		driver, w.fault = fault.Wrap(driver), &fault
		sycl.Worker.Fault = fault.SYCL
		if devices, err = list(chain, start.Library, new(Ready)); err != nil {
			return nil, err
		}
		device = devices[start.Device]
	} else if start.Fault != "" {
		return nil, fmt.Errorf("there is no fault %s", start.Fault)
	}
	context, err := device.Open()
	if err != nil {
		return nil, err
	}
	cl.TraceCrashes(w.status[traceAt:])
	if start.Record != "" {
		w.recorder = repro.NewRecorder(start.Record, context, driver)
		driver = w.recorder
	}
	return harness.NewSession(context, w), nil
}

func load(start Start) (cl.Driver, error) {
	if open, ok := builtInDrivers[start.Library]; ok {
		return open(), nil
	}
	if start.Direct {
		return cl.LoadDirectly(start.Library)
	}
	return cl.Load()
}

func list(driver cl.Driver, library string, ready *Ready) (devices []*cl.Device, err error) {
	platforms, err := cl.Platforms(driver)
	if err == nil && len(platforms) == 0 {
		note := "it offers no platform"
		if why := cl.Probe(library); why != nil {
			note = "it does not load: " + why.Error()
		}
		ready.Notes = append(ready.Notes, note)
	}
	for _, platform := range platforms {
		if len(platform.Devices) == 0 {
			ready.Notes = append(ready.Notes, fmt.Sprintf("its platform %s has no device", platform.Name))
		}
		devices = append(devices, platform.Devices...)
	}
	for _, d := range devices {
		ready.Devices = append(ready.Devices, Listing{
			Name: d.Name, Platform: d.Platform, Driver: d.DriverVersion, Kind: d.Kind, Version: d.Version,
			Memory: d.Int(cl.DeviceGlobalMemSize), Images: d.Images, Extensions: d.Extensions,
		})
	}
	return devices, err
}
