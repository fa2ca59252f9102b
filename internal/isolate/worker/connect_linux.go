package worker

import (
	"encoding/gob"
	"errors"
	"fmt"
	"os"

	"clconform/internal/isolate/system"
)

// The files that a worker inherits. Standard output and standard error belong to the driver.
const (
	requestFD = 3 + iota
	replyFD
	lifelineFD // never written to; it closes when the supervisor, the parent process, ends
	statusFD   // see StatusFile
)

// connect is the worker's end of transport.Local. It gives nil if this process is no worker.
func connect() (*worker, error) {
	folder, wrapped := Folder(os.Getenv(Env)), os.Getenv(WrappedEnv) != ""
	if folder == "" {
		return nil, nil
	}
	status, err := openStatus(system.Inherited(statusFD, "status"))
	if err != nil || folder.Vendors() != os.Getenv("OCL_ICD_VENDORS") {
		return nil, fmt.Errorf("%s is set, but no supervisor started this process: unset it", Env)
	}
	// The folder "served" exists if a debugger has already run this worker once.
	if wrapped && os.Mkdir(string(folder)+"/served", 0o700) != nil {
		return nil, errors.New("a worker cannot be restarted: leave the debugger, and run the command again")
	}
	lifeline := system.Inherited(lifelineFD, "lifeline")
	go func() {
		_, _ = lifeline.Read(make([]byte, 1))
		_ = os.RemoveAll(string(folder)) // a supervisor that was killed has not removed it
		if !wrapped {
			system.KillGroup(os.Getpid())
		}
		os.Exit(0)
	}()
	return &worker{
		requests: gob.NewDecoder(system.Inherited(requestFD, "requests")),
		replies:  gob.NewEncoder(system.Inherited(replyFD, "replies")),
		status:   status,
	}, nil
}
