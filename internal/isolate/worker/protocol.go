// Package worker is the child process that holds a driver and runs cases for a supervisor.
package worker

import (
	"clconform/harness"
	"clconform/harness/cl"
)

// Env is set in a worker's environment, to its Home.
const Env = "CLCONFORM_WORKER"

// WrappedEnv is set for a worker under a debugger or the like, which should see it end in good order.
const WrappedEnv = "CLCONFORM_WRAPPED"

// Home is a temporary folder that belongs to one worker.
type Home string

// Vendors is the worker's OCL_ICD_VENDORS, which lists one driver.
func (h Home) Vendors() string { return string(h) + "/vendors/" }

// Work is the worker's current folder, into which drivers drop their dumps.
func (h Home) Work() string { return string(h) + "/work" }

// The files that a worker inherits. Standard output and error belong to the driver.
const (
	requestFD  = 3 + iota // one Start, then Jobs, in gob
	replyFD               // one Ready, then an Outcome for each Job
	lifelineFD            // never written; it closes when the supervisor ends
	blackBoxFD            // see BlackBox
)

// Start is the first request.
type Start struct {
	Library string
	List    bool   // describe the devices, and open none
	Device  int    // counted through the driver's platforms
	Fault   string // to inject
	Record  string // a folder to record the calls in
}

// Ready answers Start.
type Ready struct {
	Devices  []Listing
	Notes    []string // platforms without devices, or why there is no platform
	Problem  string   // why the worker cannot go on
	NoLoader bool
	Unmet    string // what the fault needs and the device lacks
}

// Listing is what a listing shows of a device.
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
	// End has the worker release its context and exit as an application does. There is no reply.
	End bool

	Name     string
	Settings harness.Settings
	// For a case from a file, Test is the one to run under its name and Rule.
	Test string
	Rule harness.Rule
	// HungBuilds has the cause of each build that is known to hang, and so is not to be tried again.
	HungBuilds map[string]string
}
