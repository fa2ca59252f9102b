package hostapi

import (
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/suites/internal/hostcheck"
)

// All functions may be called from several threads at once, except those that set the arguments of one kernel. Each
// test here has one result whatever the order of the threads' calls, so a correct driver always passes. A driver with
// a race may pass too, by chance.

const threadCount = 4

// A step is one call that a thread makes.
type step struct {
	function cl.Func
	args     args
}

// inThreads makes the steps of each thread repeats times, and checks that every call succeeds.
func (s fixture) inThreads(repeats int, stepsOf func(thread int) []step) bool {
	threads := make([][]*cl.Call, threadCount)
	for i := range threads {
		for _, st := range stepsOf(i) {
			threads[i] = append(threads[i], s.prepare(st.function, st.args))
			s.keepAlive(threads[i][len(threads[i])-1])
		}
	}
	statuses := harness.Must(s.RunThreads(repeats, threads...))
	failedCall := func(thread int) string {
		i := slices.IndexFunc(threads[thread], func(c *cl.Call) bool { return c.Code != cl.Success })
		return fmt.Sprintf("%s in thread %d", threads[thread][max(i, 0)].Func, thread)
	}
	const cause = "a valid call fails while other threads make calls"
	return s.t.Equal(cause, harness.Int32, cl.Bytes(statuses), make([]byte, 4*threadCount), failedCall)
}

// addOne is the steps that add 1 to the first element of a buffer, with a kernel of the thread's own.
func (s fixture) addOne(queue cl.Arg, sums *cl.Mem) []step {
	kernel := cl.Object(s.kernel("add").Handle)
	return []step{
		{"clSetKernelArg", args{"kernel": kernel, "arg_size": cl.Int(8), "arg_value": handles(sums.Handle)}},
		{
			"clSetKernelArg", args{
				"kernel": kernel, "arg_index": cl.Int(1), "arg_size": cl.Int(4), "arg_value": cl.Data([]uint32{1}),
			},
		},
		{"clEnqueueNDRangeKernel", args{
			"command_queue": queue, "kernel": kernel, "work_dim": cl.Int(1), "global_work_size": sizes(1),
			"event": wantEvent,
		}},
		{"clReleaseEvent", args{"event": cl.Created}},
	}
}

// creating is the steps that make an object and release it.
func creating(create cl.Func, given args) []step {
	release := objectKinds[prototypeOf(create).Returns].release
	return []step{{create, given}, {release, args{prototypeOf(release).Parameters[0].Name: cl.Created}}}
}

const (
	threadRepeats = 200
	lostCommands  = "commands from several threads are lost or run twice"
)

var hostThreads = scenarios("thread", harness.API("Multiple Host Threads"),
	scenario{"own_queues", nil, func(s fixture) {
		var sums []*cl.Mem
		if !s.inThreads(threadRepeats, func(i int) []step {
			queue := s.queue()
			sums = append(sums, s.words(0))
			return append(s.addOne(queue, sums[i]), step{"clFinish", args{"command_queue": queue}})
		}) {
			return
		}
		for _, sum := range sums {
			s.checkWords(lostCommands, sum, threadRepeats)
		}
	}},
	scenario{"one_queue", nil, func(s fixture) {
		sum := s.words(0)
		if s.inThreads(threadRepeats, func(i int) []step {
			wait := []cl.Func{"clFlush", "clFinish"}[i%2]
			return append(s.addOne(cl.Object(s.Queue), sum), step{wait, nil})
		}) {
			s.checkWords(lostCommands, sum, threadCount*threadRepeats)
		}
	}},
	// Each launch waits for a user event of its own, so one thread starts commands while others add to the same queue.
	scenario{"held_commands", nil, func(s fixture) {
		const launches = 25
		sum := s.words(0)
		if s.inThreads(1, func(int) (steps []step) {
			kernel := cl.Object(s.kernel("add", sum, uintArg(1)).Handle)
			for range launches {
				hold := s.create("clCreateUserEvent", nil)
				launch := args{"kernel": kernel, "work_dim": cl.Int(1), "global_work_size": sizes(1)}
				steps = append(steps,
					step{"clEnqueueNDRangeKernel", launch.and(waitingFor(handleOf(hold)))},
					step{"clSetUserEventStatus", args{"event": hold}},
					step{"clFlush", nil})
			}
			return steps
		}) {
			s.checkWords(lostCommands, sum, threadCount*launches)
		}
	}},
	scenario{"readers_of_one_buffer", nil, func(s fixture) {
		content := s.t.Random(bufferSize)
		buffer := cl.Object(s.t.Buffer(content).Handle)
		var copies [threadCount][bufferSize]byte
		if !s.inThreads(threadRepeats, func(i int) []step {
			queue := args{"command_queue": s.queue()}
			return []step{
				{"clEnqueueMapBuffer", queue.and(mapping(buffer, cl.MapRead)).and(args{"offset": cl.Int(8 * i)})},
				{
					"clEnqueueReadBuffer",
					queue.and(args{"buffer": buffer, "size": cl.Int(bufferSize), "ptr": cl.Data(copies[i][:])}),
				},
				{"clEnqueueUnmapMemObject", queue.and(args{"memobj": buffer, "mapped_ptr": cl.Created})},
				{"clFinish", queue},
			}
		}) {
			return
		}
		for i := range copies {
			checkBytes(s.t, "a read gives the wrong bytes", copies[i][:], content)
		}
	}},
	scenario{"reference_counts", nil, func(s fixture) {
		buffer := s.words(5)
		destructor := harness.Must(buffer.SetDestructorCallback())
		var steps []step
		for _, o := range []struct {
			retain cl.Func
			object cl.Handle
		}{
			{"clRetainMemObject", buffer.Handle},
			{"clRetainContext", s.Handle},
			{"clRetainCommandQueue", s.Queue},
			{"clRetainEvent", s.completeEvent()},
			{"clRetainKernel", s.kernel("add").Handle},
			{"clRetainProgram", s.program().Handle},
		} {
			parameter := prototypeOf(o.retain).Parameters[0]
			only := args{parameter.Name: cl.Object(o.object)}
			steps = append(steps, step{o.retain, only}, step{objectKinds[parameter.Type].release, only})
		}
		if !s.inThreads(25*threadRepeats, func(int) []step { return steps }) {
			return
		}
		hostcheck.NotCalled(s.t, "an object is deleted while it has a reference", destructor)
		references(1).judge(s, "CL_MEM_REFERENCE_COUNT", harness.Must(buffer.Info(cl.MemReferenceCount)))
		s.checkWords("an object is damaged by retaining and releasing it", buffer, 5)
	}},
	scenario{"new_objects", nil, func(s fixture) {
		parent, program := s.words(5), cl.Object(s.program().Handle)
		if s.inThreads(threadRepeats, func(int) []step {
			return slices.Concat(
				creating("clCreateBuffer", args{"size": cl.Int(bufferSize)}),
				creating("clCreateSubBuffer", regionOf(cl.Object(parent.Handle), 0, 4)),
				creating("clCreateKernel", args{"program": program, "kernel_name": text("add")}),
				creating("clCreateCommandQueue", nil),
				slices.Insert(creating("clCreateUserEvent", nil), 1,
					step{"clSetUserEventStatus", args{"event": cl.Created}}),
			)
		}) {
			s.checkWords("a buffer is damaged by its sub-buffers", parent, 5)
		}
	}},
	scenario{"builds", needs(hasCompiler), func(s fixture) {
		var programs []*cl.Program
		if !s.inThreads(1, func(i int) []step {
			programs = append(programs, s.source("kernel void k(global uint *out) { *out = VALUE; }"))
			// Two threads have the same options, so they meet in the driver's cache.
			options := fmt.Sprint("-D VALUE=", 10+i%(threadCount-1))
			return []step{{"clBuildProgram", args{"program": cl.Object(programs[i].Handle), "options": text(options)}}}
		}) {
			return
		}
		for i, program := range programs {
			out := s.words(0)
			harness.Do(harness.Must(program.Kernel("k")).Launch(items(1), out))
			s.checkWords("builds in several threads are mixed up", out, uint32(10+i%(threadCount-1)))
		}
	}},
	// Each thread but the first waits until the thread before it sets a user event. A driver that holds a lock while it
	// waits never ends this.
	scenario{"waits", nil, func(s fixture) {
		var events []cl.Arg
		for range threadCount {
			events = append(events, s.create("clCreateUserEvent", nil))
		}
		s.inThreads(1, func(i int) []step {
			set := step{"clSetUserEventStatus", args{"event": events[i]}}
			if i == 0 {
				busy := slices.Repeat(creating("clCreateBuffer", args{"size": cl.Int(bufferSize)}), 20)
				return append(busy, set)
			}
			before, queue := handleOf(events[i-1]), args{"command_queue": s.queue()}
			after := queue.and(waitingFor(before))
			return append([][]step{
				{{"clWaitForEvents", args{"num_events": cl.Int(1), "event_list": handles(before)}}},
				{{"clEnqueueMarkerWithWaitList", after}, {"clFinish", queue}},
				{{"clEnqueueReadBuffer", after.and(hostTransfer(s))}},
			}[i-1], set)
		})
	}},
)
