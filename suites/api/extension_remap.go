package hostapi

import (
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api"
)

// This file records each kind of command, and runs the command-buffer or a copy that is remapped to another queue. A
// driver may make that copy by recording every command again, so each kind of command can go wrong by itself.

var remapNeeds = withCommandBuffers(canRemap, hasMultiDevice)

// executeRemapped runs a copy of a finalized command-buffer on a new queue, and waits for it.
func (s fixture) executeRemapped(buffer cl.Arg) {
	harness.Do(s.Finish()) // the objects of the commands were filled in the fixture's own queue
	queue := s.profiledQueue()
	copied := s.create("clRemapCommandBufferKHR", onQueues(queue).and(args{"command_buffer": buffer}))
	s.call("clEnqueueCommandBufferKHR", args{"command_buffer": copied})
	s.call("clFinish", args{"command_queue": cl.Object(queue)})
}

// recordedAs gives the name of the function that records the same command as this one enqueues.
func recordedAs(enqueue cl.Func) cl.Func {
	return "clCommand" + cl.Func(strings.TrimPrefix(string(enqueue), "clEnqueue")) + "KHR"
}

type recordedTransfer struct {
	transfer transfer
	remapped bool
}

var recordedTransfers = harness.Test[recordedTransfer]{
	Name: "api/recorded/transfer",
	Rule: commandBufferRule,
	Params: harness.Combine(func(p *recordedTransfer) harness.Fields {
		return harness.Fields{
			harness.Vary("", &p.transfer, transfers...), harness.Vary("remapped", &p.remapped, false, true),
		}
	}).Where(func(p recordedTransfer) bool {
		_, exists := api.FunctionNamed(string(recordedAs(p.transfer.function)))
		return exists
	}),
	Needs: func(p recordedTransfer) []harness.Need {
		features := functionNamed(recordedAs(p.transfer.function)).allNeeds()
		if p.transfer.copiesHostMemoryAsSVM() {
			features = append(features, hasSystemSVM)
		}
		if p.remapped {
			features = slices.Concat(features, remapNeeds)
		}
		return features
	},
	Run: func(t *harness.T, p recordedTransfer) {
		s := newFixture(t)
		given, checkTarget := p.transfer.prepare(s, area{rowBytes: 20, rows: 3})
		buffer := s.commandBuffer()
		s.call(recordedAs(p.transfer.function), given.and(recordingInto(buffer)))
		s.finalize(buffer)
		if p.remapped {
			s.executeRemapped(buffer)
		} else {
			s.execute(buffer)
		}
		checkTarget()
	},
}

var remappedLaunches = scenarios("recorded/remapped_launch", commandBufferRule,
	// The second launch needs the first one's result, and each keeps the arguments that it was recorded with.
	scenario{"two_with_a_barrier", remapNeeds, func(s fixture) {
		out, buffer := s.words(1, 1, 1, 1, 1), s.commandBuffer()
		record := func(kernel *cl.Kernel, offset, size int) {
			s.call("clCommandNDRangeKernelKHR", recordingInto(buffer).and(args{
				"kernel": cl.Object(kernel.Handle), "work_dim": cl.Int(1),
				"global_work_offset": sizes(offset), "global_work_size": sizes(size),
			}))
		}
		record(s.kernel("store", out, uintArg(10)), 1, 3)
		s.call("clCommandBarrierWithWaitListKHR", recordingInto(buffer))
		add := s.kernel("add", out, uintArg(100))
		record(add, 3, 2)
		harness.Do(add.SetArg(1, uintArg(7)))
		s.finalize(buffer)
		s.executeRemapped(buffer)
		s.checkWords(wrongLaunch, out, 1, 11, 12, 113, 101)
	}},
)
