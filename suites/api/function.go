package hostapi

import (
	"regexp"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
)

// A function is a row of the table of functions. It gives a valid call, and the invalid calls that are particular to
// the function. The invalid calls that follow from the types of its parameters are added by [function.allErrors].
type function struct {
	name cl.Func
	// needs is what the device must claim, besides the function's own version or extension.
	needs []harness.Need
	// valid makes the arguments of a valid call. It may be nil if the defaults are enough.
	valid func(fixture) args
	// undo, if set, follows a successful call. For example, it unmaps what the call has mapped.
	undo func(fixture, result)
	// command is the CL_EVENT_COMMAND_TYPE, if the function makes a command with an event.
	command cl.CommandType
	// optional names the object parameters that may be NULL.
	optional []string
	errors   []badCall

	rule harness.Rule // set by section
}

// section gives the rule that defines some functions.
func section(rule harness.Rule, rows ...function) []function {
	for i := range rows {
		rows[i].rule = rule
	}
	return rows
}

func needs(list ...harness.Need) []harness.Need { return list }

var wordStart = regexp.MustCompile(`([a-z])([A-Z0-9])|([A-Z])([A-Z][a-z]{2})`)

// String gives the function's segment of a case's name: enqueue_read_buffer for clEnqueueReadBuffer.
func (f function) String() string {
	return strings.ToLower(wordStart.ReplaceAllString(strings.TrimPrefix(string(f.name), "cl"), "${1}${3}_${2}${4}"))
}

// offered is the need for the version or extension that defines the function.
func offered(f cl.Func) harness.Need {
	origin := prototypeOf(f).Origin
	if origin.Extension != "" {
		return harness.Extension(origin.Extension)
	}
	return harness.OpenCL(cl.Version(origin.Since))
}

func (f function) allNeeds() []harness.Need { return slices.Concat(needs(offered(f.name)), f.needs) }

func (f function) validArgs(s fixture) args {
	if f.valid == nil {
		return nil
	}
	return f.valid(s)
}

func (f function) has(parameter string) bool { return prototypeOf(f.name).Index(parameter) >= 0 }

// program is the function's [harness.Case.Program]. It keeps the cases that need kernels.cl in one worker.
func (f function) program() string {
	if f.has("kernel") || f.has("source_kernel") || f.has("program") {
		return sharedProgram
	}
	return "api/" + f.String()
}

// try makes the valid call with some arguments changed.
func (f function) try(s fixture, changes args) (result, error) {
	return s.try(f.name, f.validArgs(s).and(changes))
}

// finish ends the work that a successful call has begun.
func (f function) finish(s fixture, r result) {
	if f.undo != nil {
		f.undo(s, r)
	}
	harness.Do(s.Finish())
}
