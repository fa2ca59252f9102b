package hostapi

import (
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api"
)

// A badCall is a function's valid call, changed so that it breaks one rule.
type badCall struct {
	name string
	// change gives the arguments that replace those of the valid call. It may skip a device on which they are valid.
	change func(fixture) args
	// want has several codes if the call cannot break one rule without breaking another.
	want []cl.Code
	// undefined is set if the specification lists the error, but does not demand that a driver detects it.
	undefined bool
}

func (b badCall) String() string { return b.name }

func bad(name string, change func(fixture) args, want ...cl.Code) badCall {
	return badCall{name: name, change: change, want: want}
}

// with is the change of one argument to a value that needs no object.
func with(parameter string, value cl.Arg) func(fixture) args {
	return func(fixture) args { return args{parameter: value} }
}

// withInt is the change of one integer argument.
func withInt[T cl.Integer](parameter string, value T) func(fixture) args {
	return with(parameter, cl.Int(value))
}

// nulls lists calls that have NULL for one parameter each, and must give CL_INVALID_VALUE.
func nulls(parameters ...string) (calls []badCall) {
	for _, p := range parameters {
		calls = append(calls, bad("null_"+p, with(p, null), cl.InvalidValue))
	}
	return calls
}

// unknownBit is a flag that no version or extension defines, and unknownValue is such a query, property or enumerant.
const (
	unknownBit   = 1 << 55
	unknownValue = 0x7ffe
)

// allErrors lists the function's own invalid calls, and those that follow from the types of its parameters.
func (f function) allErrors() []badCall {
	calls := slices.Clone(f.errors)
	for _, p := range prototypeOf(f.name).Parameters {
		for _, derived := range f.errorsOf(p) {
			// A row can replace a derived call by using its name.
			if !slices.ContainsFunc(f.errors, func(own badCall) bool { return own.name == derived.name }) {
				calls = append(calls, derived)
			}
		}
	}
	return calls
}

func (f function) errorsOf(p api.Parameter) []badCall {
	kind, isObject := objectKinds[p.Type]
	switch {
	case isObject:
		return f.objectErrors(p, kind.invalid)
	case p.Name == "event_wait_list":
		return waitListErrors
	case p.Name == "param_name":
		return []badCall{bad("unknown_param_name", withInt(p.Name, unknownValue), cl.InvalidValue)}
	case p.Type.IsBitfield() || p.Type == "cl_svm_mem_flags":
		return []badCall{bad("unknown_"+p.Name, withInt(p.Name, unknownBit), cl.InvalidValue)}
	}
	return nil
}

func (f function) objectErrors(p api.Parameter, invalid cl.Code) (calls []badCall) {
	if !slices.Contains(f.optional, p.Name) {
		calls = append(calls, bad("null_"+p.Name, with(p.Name, null), invalid))
	}
	// The entry "Valid Object" in the specification's glossary demands a check only for NULL.
	wrongKind := bad("wrong_kind_of_"+p.Name, func(s fixture) args {
		if p.Type == "cl_event" {
			return args{p.Name: s.buffer()}
		}
		return args{p.Name: cl.Object(s.completeEvent())}
	}, invalid)
	wrongKind.undefined = true
	calls = append(calls, wrongKind)

	if p.Type == "cl_mem" && f.has("command_queue") {
		calls = append(calls, bad(p.Name+"_of_another_context", func(s fixture) args {
			return args{p.Name: f.validArgs(s.otherContext())[p.Name]}
		}, cl.InvalidContext))
	}
	return calls
}

// queueOfAnotherContext is for a command whose other objects are not memory objects.
var queueOfAnotherContext = bad("queue_of_another_context", func(s fixture) args {
	return args{"command_queue": cl.Object(s.otherContext().Queue)}
}, cl.InvalidContext)

var waitListErrors = []badCall{
	bad("wait_list_without_events", withInt("num_events_in_wait_list", 1), cl.InvalidEventWaitList),
	bad("wait_list_without_count", func(s fixture) args {
		return args{"event_wait_list": handles(s.completeEvent())}
	}, cl.InvalidEventWaitList),
	bad("wait_list_with_null", func(s fixture) args {
		return waitingFor(s.completeEvent(), 0)
	}, cl.InvalidEventWaitList),
	bad("wait_list_of_another_context", func(s fixture) args {
		return waitingFor(s.otherContext().completeEvent())
	}, cl.InvalidContext),
}

func badCallTest(f function) harness.Declaration {
	return harness.Test[badCall]{
		Name: "api/error/" + f.String(),
		Rule: f.rule,
		Params: harness.Combine(func(b *badCall) harness.Fields {
			return harness.Fields{harness.Vary("", b, f.allErrors()...)}
		}).QuickOnly(func(b badCall) bool { return !b.undefined }),
		Needs:                 func(badCall) []harness.Need { return f.allNeeds() },
		Program:               func(badCall) string { return f.program() },
		ImplementationDefined: func(b badCall) bool { return b.undefined },
		Run:                   func(t *harness.T, b badCall) { f.checkRefused(newFixture(t), b) },
	}
}

func (f function) checkRefused(s fixture, b badCall) {
	cause := "an invalid call does not return the specified error code"
	if strings.HasPrefix(b.name, "wrong_kind_of_") {
		cause = "an object of the wrong kind is not refused as invalid"
	}
	given := f.validArgs(s).and(b.change(s))
	_, err := s.try(f.name, given)
	if !s.t.Code(cause, "", err, b.want...) && err == nil {
		s.t.Spoil() // use a new process: the accepted call may have damaged this one
	}
}
