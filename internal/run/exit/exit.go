// Package exit defines clconform's exit statuses, which scripts rely on, and attaches them to errors.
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
	Usage       Status = 2 // a wrong command line or input file
	CannotRun   Status = 3 // no usable device, nothing but skips, or a bug in the suite
	Interrupted Status = 130

	// The statuses that `git bisect run` expects, for --bisect.
	CannotTell Status = 125
	Abort      Status = 128
)

func (Status) Error() string { return "" }

// Wrap attaches the status to an error, unless the error is nil or already has a status.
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

// Of returns an error's exit status. An error without one, such as an error of the flag parser, is a usage error.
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

// ForBisect converts the status for --bisect. A usage error aborts the search, because git would otherwise mark the
// commit as bad.
func (s Status) ForBisect() Status {
	switch s {
	case CannotRun:
		return CannotTell
	case Usage:
		return Abort
	}
	return s
}
