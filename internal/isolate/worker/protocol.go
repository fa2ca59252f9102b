// Package worker is the child process that holds a driver and runs cases for a supervisor, its parent process.
package worker

import (
	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/spirv"
	"clconform/reports"
)

// The supervisor sends requests, and the worker answers each. Both are encoded with gob:
//
//	Greeting    Greeting
//	Start       Ready
//	Job         Reply      (any number of times)

// Greeting is the first message in each direction. Its fields never change, so that any two versions can read it.
type Greeting struct{ Protocol int }

// OurGreeting has the version of the protocol. Raise it when another message changes.
var OurGreeting = Greeting{Protocol: 4}

// Start tells the worker which device to open.
type Start struct {
	Library string
	List    bool   // describe the devices, and open none
	Device  int    // counted through the driver's platforms
	Fault   string // the name of a fault that the selftest injects
	Record  string // a folder to record the calls in, for a reproducer
	SYCL    *SYCL  // if set, the devices are those of this implementation
	Direct  bool   // call the library itself, and no ICD loader
	Remote  bool   // ask the supervisor to run the SPIR-V front end and clang
}

// SYCL names a SYCL implementation by its compiler.
type SYCL struct {
	Compiler, Flags string
	// Variables replace those with which a worker is shown just one OpenCL driver. An empty one is removed.
	Variables map[string]string
}

// Ready answers Start.
type Ready struct {
	Devices  []Listing
	Notes    []string // platforms without devices, or why there is no platform
	Problem  string   // why the worker cannot go on
	NoLoader bool     // the ICD loader cannot be opened
	Unmet    string   // what the injected fault needs and the device lacks
}

// Listing describes a device.
type Listing struct {
	Name, Platform, Driver string
	Kind                   cl.DeviceKind
	Version                cl.Version
	Memory                 int
	Images                 bool
	Extensions             []string
}

// Job asks for one case, or for the end.
type Job struct {
	// End makes the worker release its context and exit as an application does. There is no reply.
	End bool
	// Answer is set if this is no new job, but answers a [Reply.Question].
	Answer *spirv.Answer
	// Ahead marks a job that was sent to a remote target before its turn. See [Reply.CancelsAhead].
	Ahead bool

	Name     string
	Settings harness.Settings
	// For a case from a file, Test names the test that runs it, and Rule is the rule to report.
	Test string
	Rule harness.Rule
	// HungBuilds has the cause of each build that is known to hang, and so must not be tried again.
	HungBuilds map[string]string
}

// Reply is the outcome of a job, or a question that the worker needs answered before it can go on.
type Reply struct {
	Outcome  harness.Outcome
	Question *spirv.Question
}

// CancelsAhead tells whether the supervisor may have to act on the reply, for example by trying the case again. The
// jobs that it has sent ahead so far are then dropped.
func (r *Reply) CancelsAhead() bool {
	status := r.Outcome.Result.Status
	return r.Question != nil || r.Outcome.Spoiled || r.Outcome.Batch != nil ||
		status != reports.Pass && status != reports.Skip
}
