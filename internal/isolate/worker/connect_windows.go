package worker

import (
	"encoding/gob"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"

	"clconform/harness/cl"
	"clconform/internal/isolate/system"
)

// HandlesEnv lists the handles that a worker inherits: those for requests, for replies and of its StatusFile.
const HandlesEnv = "CLCONFORM_HANDLES"

// OtherDriversEnv lists the installed drivers that a worker must not load.
const OtherDriversEnv = "CLCONFORM_OTHER_DRIVERS"

// connect is the worker's end of transport.Local. It gives nil if this process is no worker.
func connect() (*worker, error) {
	if os.Getenv(Env) == "" {
		return nil, nil
	}
	var requests, replies, statusHandle int
	var status statusPage
	_, err := fmt.Sscan(os.Getenv(HandlesEnv), &requests, &replies, &statusHandle)
	if err == nil {
		status, err = openStatus(system.Inherited(statusHandle, "status"))
	}
	if err != nil {
		return nil, fmt.Errorf("%s is set, but no supervisor started this process: unset it", Env)
	}
	// Ctrl-C reaches all processes of a console, and is meant for the supervisor.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	// The supervisor may die before it has put this process in a job.
	go func() {
		system.AwaitExit(os.Getppid())
		os.Exit(0)
	}()
	cl.HideDrivers(filepath.SplitList(os.Getenv(OtherDriversEnv)))
	return &worker{
		requests: gob.NewDecoder(system.Inherited(requests, "requests")),
		replies:  gob.NewEncoder(system.Inherited(replies, "replies")),
		status:   status,
	}, nil
}
