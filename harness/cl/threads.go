package cl

import (
	"runtime"
	"sync"
)

// runThreads is the name of the C function that repeats [Context.RunThreads] in a reproducer.
const runThreads Func = "run_threads"

// Created stands for the latest object, event or mapped pointer that a call in the same thread has returned. It is an
// argument for the calls of [Context.RunThreads].
var Created = Arg{Kind: CreatedArg}

// RunThreads gives each list of calls to a thread of the host, and starts all the threads together. Each thread makes
// its calls in order, as often as repeats says, and stops at the first that fails. The calls must be to core functions.
//
// The result has a cl_int for each thread, which is CL_SUCCESS or the status of the call that failed. That call's
// [Call.Code] is set too.
func (c *Context) RunThreads(repeats int, threads ...[]*Call) (statuses []Code, err error) {
	statuses = make([]Code, len(threads))
	return statuses, c.Do(&Call{Func: runThreads, Args: []Arg{Int(repeats), Data(statuses)}, Threads: threads})
}

// runThreads makes the calls of all threads in one visit to the driver, because signal handlers belong to the process.
func (l *loader) runThreads(c *Call) {
	var pins runtime.Pinner
	defer pins.Unpin()
	threads := make([][]*boundCall, len(c.Threads))
	for i, calls := range c.Threads {
		for _, call := range calls {
			bound := l.bind(&pins, call)
			if bound == nil {
				c.Func, c.Code = call.Func, codeMissing
				return
			}
			threads[i] = append(threads[i], bound)
		}
	}
	repeats, statuses := int(c.Args[0].Value), View[Code](c.Args[1].Block.Bytes)
	var ready, done sync.WaitGroup
	ready.Add(len(threads))
	l.signals.enterDriver()
	for i, calls := range threads {
		done.Go(func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			ready.Done()
			ready.Wait()
			statuses[i] = repeatCalls(repeats, calls)
		})
	}
	done.Wait()
	l.signals.leaveDriver()
}

func repeatCalls(repeats int, calls []*boundCall) Code {
	var created uintptr
	for range repeats {
		for _, call := range calls {
			for i, arg := range call.Args {
				if arg.Kind == CreatedArg {
					call.words[i] = created
				}
			}
			if call.invoke(); call.Code != Success {
				return call.Code
			}
			if call.Result != 0 {
				created = uintptr(call.Result)
			} else if event := call.Arg("event"); event != nil && event.Kind == EventArg {
				created = uintptr(event.Value)
			}
		}
	}
	return Success
}
