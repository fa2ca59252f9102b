package hostapi

import (
	"cmp"
	"errors"
	"time"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/suites/internal/hostcheck"
)

// This file makes the valid call of each function, in each of the forms that the function's parameters allow.

func validCallTest(f function) harness.Declaration {
	return harness.Test[struct{}]{
		Name:    "api/call/" + f.String(),
		Rule:    f.rule,
		Needs:   func(struct{}) []harness.Need { return f.allNeeds() },
		Program: func(struct{}) string { return f.program() },
		Run: func(t *harness.T, _ struct{}) {
			s := newFixture(t)
			t.Sub("plain", func() { f.checkAccepted(s, nil) })
			if f.has("errcode_ret") {
				t.Sub("without errcode_ret", func() { f.checkWithoutStatus(s) })
			}
			if f.has("param_value_size_ret") {
				// The size must be ignored if there is no memory.
				t.Sub("without param_value", func() {
					f.checkAccepted(s, args{"param_value": null, "param_value_size": cl.Int(1)})
				})
			}
			for _, parameter := range f.optional {
				t.Sub("without "+parameter, func() { f.checkAccepted(s, args{parameter: null}) })
			}
			if f.command != 0 {
				t.Sub("with an event", func() { f.checkEvent(s) })
			}
			if f.command != 0 && f.has("event_wait_list") && !f.mayBlock {
				t.Sub("after a user event", func() { f.checkWaitList(s) })
			}
		},
	}
}

func (f function) checkAccepted(s fixture, changes args) result {
	r, err := f.try(s, changes)
	if _, refused := errors.AsType[*cl.Error](err); !refused || !f.mayRefuse {
		harness.Do(err)
	}
	s.t.Right(1)
	f.finish(s, r)
	return r
}

func (f function) checkWithoutStatus(s fixture) {
	r := harness.Must(f.try(s, args{"errcode_ret": null}))
	if checkNotNull(s.t, "a valid call returns NULL if errcode_ret is NULL", r.Result) {
		f.finish(s, r)
	}
}

func (f function) checkEvent(s fixture) {
	f.checkCompleted(s, f.checkAccepted(s, args{"event": wantEvent}).event)
}

// checkCompleted checks the queries of a command's event, once its queue has finished.
func (f function) checkCompleted(s fixture, e *cl.Event) {
	checkAmong(s.t, "wrong CL_EVENT_COMMAND_TYPE", harness.Must(e.Info(cl.EventCommandType, 4)),
		harness.Bits(uint64(f.command)), harness.Bits(uint64(cmp.Or(f.otherCommand, f.command))))
	hostcheck.Handle(s.t, "wrong CL_EVENT_COMMAND_QUEUE", harness.Must(e.Info(cl.EventCommandQueue, 8)), s.Queue)
	hostcheck.Handle(s.t, "wrong CL_EVENT_CONTEXT", harness.Must(e.Info(cl.EventContext, 8)), s.Handle)
	hostcheck.Is(s.t, "a command is not complete after clFinish", statusOf(e), cl.Complete)
}

func statusOf(e *cl.Event) []byte { return harness.Must(e.Info(cl.EventCommandExecutionStatus, 4)) }

// checkWaitList checks that a command does not start before the events in its wait list are complete.
func (f function) checkWaitList(s fixture) {
	given := f.validArgs(s)
	userEvent := harness.Must(s.NewUserEvent())
	given = given.and(waitingFor(s.completeEvent(), userEvent.Handle)).and(args{"event": wantEvent})
	if blocking := prototypeOf(f.name).BlockingParameter(); blocking != "" {
		given[blocking] = cl.Int(0)
	}
	r := s.call(f.name, given)
	s.call("clFlush", nil)
	s.Pause(time.Millisecond)
	hostcheck.Between(s.t, "a command does not wait for its wait list", statusOf(r.event), cl.Submitted, cl.Queued)
	harness.Do(userEvent.Set(cl.Complete))
	f.finish(s, r)
	f.checkCompleted(s, r.event)
}
