// Package remote runs workers (the processes that load a driver) on another machine, the target.
//
// The user gives a command such as `ssh board`. [Target] runs it to copy clconform to the target, and to start it there
// as the agent. The agent starts the workers with [transport.Local]. All of them share one link, which is the standard
// input and output of the user's command.
package remote

import (
	"errors"
	"time"

	"clconform/harness"
	"clconform/internal/isolate/transport"
	"clconform/internal/isolate/worker"
)

// The target first prints lines of text, in which ours end in one of the markers. All that follows agentMarker is
// encoded with gob:
//
//	host        agent
//	            greeting
//	setup       Machine
//	request     event      (any number of each)
const (
	copyMarker  = "clconform: send the executable" // start.sh prints it
	agentMarker = "clconform: the agent is running"
)

// agentFlag is the only argument of the agent.
const agentFlag = "--remote-agent"

// protocol is the version of the messages in this file.
const protocol = 2

// greeting never changes, so that any two versions can read it.
type greeting struct {
	Version        string
	Link, Protocol int // the versions of this package's messages, and of the workers'
}

func greetingOf(version string) greeting {
	return greeting{Version: version, Link: protocol, Protocol: worker.OurGreeting.Protocol}
}

type setup struct {
	Variables []string // each as NAME=VALUE
	Session   string   // names the folder of shared files, and is the same on each link to a target
}

// Machine describes a target.
type Machine struct {
	Processor   string
	Cores       int
	Environment []string // of its workers
	Shared      string   // the folder with its copies of the host's files
}

// request is a message to the agent. One field besides the ID is set.
type request struct {
	ID int // of a worker, or of a request that has one answer

	Drivers *driversRequest
	Script  *script
	Open    *openRequest
	Input   []byte // for the worker
	Kill    bool
	Close   bool
	File    *file
}

type driversRequest struct{ File string }

type openRequest struct {
	Library    string
	KeepOutput bool
}

// event is a message from the agent. One with no ID and no file only shows that the target is alive.
type event struct {
	ID int

	Drivers transport.Drivers
	Status  int      // the exit status of a script
	Failure *failure // of a request for drivers, a script or a worker

	Sample *sample
	Reply  []byte // one whole message of the worker
	End    *end
	// With a reply or an end come the results of the worker's Output.Tail and Output.Take.
	Tail    string
	Printed []byte

	File *file
}

// sample is what the watchdog needs to know of a busy worker.
type sample struct {
	Activity      worker.Activity
	ProcessorTime time.Duration
	IsRunnable    bool
}

// end is the last event of a worker.
type end struct {
	Exit     transport.Exit
	Activity worker.Activity
	Flooded  bool
	Dumps    []harness.File
	TooLarge []string
}

const (
	samplePeriod    = 50 * time.Millisecond
	heartbeatPeriod = 250 * time.Millisecond
)

// failure is an error on the target.
type failure struct {
	Text string
	Is   []bool // for each of the markedErrors
}

// markedErrors are those that the supervisor looks for.
var markedErrors = []error{transport.ErrDriverFile, transport.ErrTemporaryFolder}

func failureOf(err error) *failure {
	if err == nil {
		return nil
	}
	f := &failure{Text: err.Error()}
	for _, marked := range markedErrors {
		f.Is = append(f.Is, errors.Is(err, marked))
	}
	return f
}

func (f *failure) Error() string { return "on the target: " + f.Text }

func (f *failure) Unwrap() (marks []error) {
	for i, marked := range markedErrors {
		if i < len(f.Is) && f.Is[i] {
			marks = append(marks, marked)
		}
	}
	return marks
}
