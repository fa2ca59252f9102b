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
	// before, if set, precedes the valid call, and no invalid one.
	before func(fixture, args)
	// undo, if set, follows a successful call. For example, it unmaps what the call has mapped.
	undo func(fixture, result)
	// command is the CL_EVENT_COMMAND_TYPE, if the function makes a command with an event.
	command cl.CommandType
	// otherCommand, if set, is a second type that the specification allows.
	otherCommand cl.CommandType
	// mayRefuse is set if a driver may return any error for the valid call. It must only not crash.
	mayRefuse bool
	// mayBlock is set if the call may wait for its command to start, although it has no parameter that says so.
	mayBlock bool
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

// needing adds a need to each of the rows.
func needing(feature harness.Need, rows ...function) []function {
	for i := range rows {
		rows[i].needs = slices.Concat(needs(feature), rows[i].needs)
	}
	return rows
}

func needs(list ...harness.Need) []harness.Need { return list }

var (
	wordStart  = regexp.MustCompile(`([a-z])([A-Z0-9])`)
	acronymEnd = regexp.MustCompile(`([A-Z])([A-Z][a-z]{2})`)
	// oddWords respells the words whose capitals do not show where they end.
	oddWords = strings.NewReplacer("PoCL", "Pocl", "ILKHR", "IlKHR")
)

// String gives the function's segment of a case's name: enqueue_read_buffer for clEnqueueReadBuffer.
func (f function) String() string {
	name := oddWords.Replace(strings.TrimPrefix(string(f.name), "cl"))
	words := wordStart.ReplaceAllString(name, "${1}_$2")
	return strings.ToLower(acronymEnd.ReplaceAllString(words, "${1}_$2"))
}

// offered is the need for the version or extension that defines the function.
func offered(f cl.Func) harness.Need {
	origin := prototypeOf(f).Origin
	if origin.Extension != "" {
		return hasExtension(origin.Extension)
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
	valid := f.validArgs(s)
	if f.before != nil {
		f.before(s, valid)
	}
	return s.try(f.name, valid.and(changes))
}

// finish ends the work that a successful call has begun.
func (f function) finish(s fixture, r result) {
	if f.undo != nil {
		f.undo(s, r)
	}
	harness.Do(s.Finish())
}

// fixed is a valid call, or a change, that needs no object.
func fixed(a args) func(fixture) args { return func(fixture) args { return a } }

// on is the valid call whose only argument is an object.
func on(parameter string, object func(fixture) cl.Arg) func(fixture) args {
	return func(s fixture) args { return args{parameter: object(s)} }
}

// asking is the valid call of a clGet*Info function. object may be nil if the default arguments name the object.
func asking(p cl.Param, object func(fixture) args) func(fixture) args {
	return func(s fixture) args {
		query := args{
			"param_name": cl.Int(p), "param_value_size": cl.Int(bufferSize), "param_value": hostBytes(bufferSize),
		}
		if object == nil {
			return query
		}
		return query.and(object(s))
	}
}

// counting gives the rows of a pair such as clRetainKernel and clReleaseKernel.
func counting(retain, release cl.Func, object func(fixture) cl.Arg) []function {
	parameter := prototypeOf(retain).Parameters[0].Name
	return []function{
		{
			name: retain, valid: on(parameter, object),
			undo: func(s fixture, r result) { s.call(release, args{parameter: *r.Arg(parameter)}) },
		},
		{
			name: release, valid: on(parameter, object),
			before: func(s fixture, valid args) { s.call(retain, valid) },
		},
	}
}

// notifying gives the arguments pfn_notify and user_data.
func notifying(callback *cl.Callback) args {
	return args{"pfn_notify": callback.Function, "user_data": callback.UserData}
}

var userDataAlone = bad("user_data_without_callback", with("user_data", hostBytes(8)), cl.InvalidValue)
