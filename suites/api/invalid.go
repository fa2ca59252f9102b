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
	// want has several codes if the call cannot break one rule without breaking another. If it is empty, any error
	// is acceptable.
	want []cl.Code
	// needs is what the device must claim, besides what the valid call needs.
	needs []harness.Need
	// undefined is set if the specification lists the error, but does not demand that a driver detects it.
	undefined bool
	// absent, if set, is a feature that the device must lack. No call is valid then, so change gives all the arguments.
	absent *harness.Need
	// harmful is set if a driver that accepts the call may write outside an object.
	harmful bool
	// parts, if set, replaces change and want with several calls that break one rule. Each is a subcase.
	parts []badCall
}

func (b badCall) String() string { return b.name }

func bad(name string, change func(fixture) args, want ...cl.Code) badCall {
	return badCall{name: name, change: change, want: want}
}

// group makes one case of several bad calls, so that one missing check in a driver is one failure.
func group(name string, parts ...badCall) badCall { return badCall{name: name, parts: parts} }

// outOfBounds is a group of calls that reach outside an object.
func outOfBounds(parts ...badCall) badCall {
	for i := range parts {
		parts[i].harmful = true
	}
	return group("out_of_bounds", parts...)
}

// lacking is the call that a device without an optional feature must refuse.
func lacking(feature harness.Need, given func(fixture) args, want ...cl.Code) badCall {
	return badCall{name: "not_supported", change: given, want: want, absent: &feature}
}

// newIn30 marks an error that the specification lists only since OpenCL 3.0.
func (b badCall) newIn30() badCall { return b.needing(harness.OpenCL(300)) }

// newIn31 marks an error that the specification lists only since OpenCL 3.1.
func (b badCall) newIn31() badCall { return b.needing(harness.OpenCL(310)) }

// needing limits a bad call to the devices that have some features.
func (b badCall) needing(features ...harness.Need) badCall {
	b.needs = slices.Concat(b.needs, features)
	return b
}

// undetected marks a bad call as undefined: what the driver does with it can only give a warning.
func (b badCall) undetected() badCall {
	b.undefined = true
	return b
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

// nullCoordinates is [nulls] for origins and regions.
func nullCoordinates(parameters ...string) []badCall {
	calls := nulls(parameters...)
	for i := range calls {
		calls[i] = calls[i].newIn30()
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
	case prototypeOf(f.name).Returns == "void": // the function cannot report an error
		return nil
	case isObject:
		return f.objectErrors(p, kind.invalid)
	case p.Name == "event_wait_list" && prototypeOf(f.name).BlockingParameter() != "":
		return []badCall{badWaitLists, afterFailedEvent}
	case p.Name == "event_wait_list":
		return []badCall{badWaitLists}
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
	calls = append(calls, bad("wrong_kind_of_"+p.Name, func(s fixture) args {
		if p.Type == "cl_event" {
			return args{p.Name: s.buffer()}
		}
		return args{p.Name: cl.Object(s.completeEvent())}
	}, invalid).undetected())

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

var badWaitLists = waitListsWith(cl.InvalidContext)

// waitListsWith takes the acceptable codes for an event of another context.
func waitListsWith(otherContext ...cl.Code) badCall {
	return group("wait_list",
		bad("without_events", withInt("num_events_in_wait_list", 1), cl.InvalidEventWaitList),
		bad("without_count", func(s fixture) args {
			return args{"event_wait_list": handles(s.completeEvent())}
		}, cl.InvalidEventWaitList),
		bad("with_null", func(s fixture) args {
			return waitingFor(s.completeEvent(), 0)
		}, cl.InvalidEventWaitList),
		bad("of_another_context", func(s fixture) args {
			return waitingFor(s.otherContext().completeEvent())
		}, otherContext...),
	)
}

// badWaitListsOfFree accepts any error for an event of another context. The text of clEnqueueSVMFree forbids such an
// event, but lists no code for it.
var badWaitListsOfFree = waitListsWith()

const failedEventName = "after_a_failed_event"

// afterFailedEvent can only warn, because the section "Execution Status" makes all that follows a failed event
// implementation-defined.
var afterFailedEvent = bad(failedEventName, func(s fixture) args {
	return waitingFor(s.failedEvent())
}, cl.ExecStatusErrorForEventsInWaitList).undetected()

func badCallTest(f function) harness.Declaration {
	return harness.Test[badCall]{
		Name: "api/error/" + f.String(),
		Rule: f.rule,
		Params: harness.Combine(func(b *badCall) harness.Fields {
			return harness.Fields{harness.Vary("", b, f.allErrors()...)}
		}).QuickOnly(func(b badCall) bool { return !b.undefined }),
		Needs:                 f.needsOf,
		Program:               func(badCall) string { return f.program() },
		ImplementationDefined: func(b badCall) bool { return b.undefined },
		InvalidCall:           true,
		Run:                   func(t *harness.T, b badCall) { f.checkRefused(newFixture(t), b) },
	}
}

func (f function) needsOf(b badCall) []harness.Need {
	if b.absent != nil {
		return slices.Concat(needs(offered(f.name), without(*b.absent)), b.needs)
	}
	return slices.Concat(f.allNeeds(), b.needs)
}

func (f function) checkRefused(s fixture, b badCall) {
	for _, part := range b.parts {
		s.t.Sub(part.name, func() {
			s.t.Require(part.needs...)
			f.checkRefused(s, part)
		})
	}
	if b.parts != nil {
		return
	}
	cause := "an invalid call does not return the specified error code"
	if strings.HasPrefix(b.name, "wrong_kind_of_") {
		cause = "an object of the wrong kind is not refused as invalid"
	}
	if b.name == failedEventName {
		s = s.ownContext() // after an event has failed, the state of its context is implementation-defined
	}
	var given args
	if b.absent == nil {
		given = f.validArgs(s)
	}
	r, err := s.try(f.name, given.and(b.change(s)))
	if r.Returns() == cl.ReturnsPointer { // the function has no error code
		harness.Do(err)
		checkNull(s.t, "an invalid allocation does not return NULL", r.Result)
		return
	}
	if !s.t.Code(cause, "", err, b.want...) && (b.harmful || b.undefined || !s.queueWorks()) {
		s.t.Spoil() // use a new process: the call may have damaged this one
	}
}

// queueWorks tells whether the queue still runs commands. A driver may stop it after a command that it cannot run.
func (s fixture) queueWorks() bool {
	return errorOf(s.try("clEnqueueWriteBuffer", hostTransfer(s))) == nil
}
