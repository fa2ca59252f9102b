// Package exit gives errors the exit statuses that scripts rely on.
package exit

import (
	"context"
	"errors"
)

// Status is an exit status. As an error by itself, it ends a command without a message.
type Status int

// The exit statuses.
const (
	OK          Status = 0
	Unexpected  Status = 1 // a result is not what was expected
	Usage       Status = 2 // a wrong call or input file
	CannotRun   Status = 3 // no usable device, nothing but skips, or the suite's own fault
	Interrupted Status = 130

	// Those of --bisect, as `git bisect run` takes them.
	CannotTell Status = 125
	Abort      Status = 128
)

func (Status) Error() string { return "" }

// Wrap gives an error this status, unless it is nil or has one.
func (s Status) Wrap(err error) error {
	if _, has := errors.AsType[Status](err); has || err == nil {
		return err
	}
	return wrapped{err, s}
}

type wrapped struct {
	error
	status Status
}

func (w wrapped) Unwrap() []error { return []error{w.error, w.status} }

// Of gives an error's status. One that was given none is the caller's mistake, as the flag parser's are.
func Of(err error) Status {
	status, has := errors.AsType[Status](err)
	switch {
	case err == nil:
		return OK
	case errors.Is(err, context.Canceled):
		return Interrupted
	case has:
		return status
	}
	return Usage
}

// ForBisect gives the status under --bisect. git would take a wrong call for a bad commit, so that ends the search.
func (s Status) ForBisect() Status {
	switch s {
	case CannotRun:
		return CannotTell
	case Usage:
		return Abort
	}
	return s
}
