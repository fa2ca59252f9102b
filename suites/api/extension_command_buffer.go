package hostapi

import (
	"bytes"
	"fmt"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
)

// This file has the functions and queries of command-buffers. The cases commands/* check what their commands do.

const (
	commandBuffers  = "cl_khr_command_buffer"
	multiDevice     = "cl_khr_command_buffer_multi_device"
	mutableDispatch = "cl_khr_command_buffer_mutable_dispatch"
)

var commandBufferRule = harness.API("Command-Buffers")

var (
	// Version 0.9.5 gave every recording function a list of properties. The table of the API has those prototypes.
	commandBufferNeeds = needs(fromVersion(commandBuffers, 0, 9, 5), harness.Need{
		Feature: "command-buffers on an in-order queue",
		Met: func(d *cl.Device) bool {
			required := cl.QueueFlags(d.Int(constants.DeviceCommandBufferRequiredQueuePropertiesKHR))
			return required&^cl.QueueProfilingEnable == 0
		},
	})
	hasMultiDevice     = harness.Extension(multiDevice)
	hasSimultaneousUse = extensionBits("simultaneous use of a command-buffer", commandBuffers,
		constants.DeviceCommandBufferCapabilitiesKHR, constants.CommandBufferCapabilitySimultaneousUseKHR)
	hasSeveralQueues = extensionBits("command-buffers with several queues", multiDevice,
		constants.DeviceCommandBufferCapabilitiesKHR, constants.CommandBufferCapabilityMultipleQueueKHR)
	canRemap              = remapping("remapping of command-buffers", constants.CommandBufferPlatformRemapQueuesKHR)
	canRemapAutomatically = remapping("automatic remapping", constants.CommandBufferPlatformAutomaticRemapKHR)
)

func withCommandBuffers(more ...harness.Need) []harness.Need {
	return slices.Concat(commandBufferNeeds, more)
}

func remapping(feature string, bit uint64) harness.Need {
	return harness.Need{Feature: feature, Met: func(d *cl.Device) bool {
		if !d.Has(multiDevice) {
			return false
		}
		capabilities, err := d.PlatformInfo(constants.PlatformCommandBufferCapabilitiesKHR)
		return err != nil || cl.Uint(capabilities)&bit != 0 // a failed query must not turn into a skip
	}}
}

// needingAll adds several needs to each of the rows, before the rows' own.
func needingAll(features []harness.Need, rows ...function) []function {
	for i := range rows {
		rows[i].needs = slices.Concat(features, rows[i].needs)
	}
	return rows
}

var commandBufferFunctions = section(commandBufferRule, needingAll(commandBufferNeeds, append(
	counting("clRetainCommandBufferKHR", "clReleaseCommandBufferKHR", fixture.commandBuffer),
	function{
		name: "clCreateCommandBufferKHR", valid: func(s fixture) args { return onQueues(s.Queue) },
		errors: append(nulls("queues"),
			bad("no_queues", withInt("num_queues", 0), cl.InvalidValue),
			bad("null_queue", fixed(onQueues(0)), cl.InvalidCommandQueue),
			bad("two_queues", fixture.twoQueues, cl.InvalidValue).needing(without(hasMultiDevice)),
			bad("unclaimed_queues", fixture.twoQueues,
				constants.IncompatibleCommandQueueKHR).needing(hasMultiDevice, without(hasSeveralQueues)),
			bad("queues_of_two_contexts", func(s fixture) args {
				return onQueues(s.Queue, s.otherContext().Queue)
			}, cl.InvalidContext).needing(hasSeveralQueues),
			bad("unknown_property", with("properties", sizes(unknownValue, 1, 0)), cl.InvalidValue),
			bad("unknown_flag", fixed(bufferFlags(unknownBit)), cl.InvalidValue),
			bad("repeated_property", fixed(bufferFlags(0, constants.CommandBufferFlagsKHR, 0)), cl.InvalidValue),
			// Since version 0.9.8 only the extension for mutable dispatch defines the flag.
			bad("unclaimed_simultaneous_use", fixed(bufferFlags(constants.CommandBufferSimultaneousUseKHR)),
				cl.InvalidProperty, cl.InvalidValue).needing(without(hasSimultaneousUse)),
		),
	},
	function{
		name: "clFinalizeCommandBufferKHR", valid: on("command_buffer", fixture.commandBuffer),
		errors: []badCall{alreadyFinalized},
	},
	function{
		name: "clEnqueueCommandBufferKHR", command: constants.CommandCommandBufferKHR,
		valid: on("command_buffer", fixture.finalizedBuffer),
		errors: []badCall{
			bad("not_finalized", on("command_buffer", fixture.commandBuffer), cl.InvalidOperation),
			group("queues",
				bad("without_list", withInt("num_queues", 1), cl.InvalidValue),
				bad("without_count", func(s fixture) args { return args{"queues": handles(s.Queue)} }, cl.InvalidValue),
				bad("too_many", fixture.twoQueues, cl.InvalidValue)),
			bad("null_queue", fixed(onQueues(0)), cl.InvalidCommandQueue),
			// Before version 0.9.7 such a queue was also not "compatible".
			bad("queue_of_another_context", func(s fixture) args {
				return onQueues(s.otherContext().Queue)
			}, cl.InvalidContext, constants.IncompatibleCommandQueueKHR),
			bad("queue_of_another_device", func(s fixture) args {
				own, peer := s.t.Pair()
				return onQueues(peer.Queue).and(args{"command_buffer": fixture{own, s.t}.finalizedBuffer()})
			}, cl.InvalidDevice, constants.IncompatibleCommandQueueKHR).needing(harness.Peer()),
			bad("unsupported_queue", func(s fixture) args {
				outOfOrder := args{"properties": cl.Int(profiledOutOfOrder)}
				return onQueues(handleOf(s.create("clCreateCommandQueue", outOfOrder)))
			}, constants.IncompatibleCommandQueueKHR).needing(
				fromVersion(commandBuffers, 0, 9, 6), hasOutOfOrderQueues, without(recordsOutOfOrder)),
		},
	},
	function{
		name:  "clGetCommandBufferInfoKHR",
		valid: asking(constants.CommandBufferNumQueuesKHR, on("command_buffer", fixture.commandBuffer)),
	},
	function{
		name: "clRemapCommandBufferKHR", needs: needs(canRemap), valid: remapToNewQueue,
		errors: append(nulls("queues"),
			bad("no_queues", withInt("num_queues", 0), cl.InvalidValue),
			bad("too_many_queues", fixture.twoQueues, cl.InvalidValue),
			bad("null_queue", fixed(onQueues(0)), cl.InvalidCommandQueue),
			bad("queue_of_another_context", func(s fixture) args {
				return onQueues(s.otherContext().Queue)
			}, cl.InvalidContext),
			bad("handles_without_lists", withInt("num_handles", 1), cl.InvalidValue),
			bad("unclaimed_automatic", withInt("automatic", 1),
				cl.InvalidOperation).needing(without(canRemapAutomatically)),
			lacking(canRemap, remapToNewQueue, cl.InvalidOperation).needing(commandBufferNeeds...),
		),
	},
	recorded("clCommandBarrierWithWaitListKHR", function{}),
	recorded("clCommandCopyBufferKHR", rowOf(bufferFunctions, "clEnqueueCopyBuffer")),
	recorded("clCommandCopyBufferRectKHR", rowOf(bufferFunctions, "clEnqueueCopyBufferRect")),
	recorded("clCommandFillBufferKHR", rowOf(bufferFunctions, "clEnqueueFillBuffer")),
	recorded("clCommandCopyBufferToImageKHR", rowOf(imageFunctions, "clEnqueueCopyBufferToImage")),
	recorded("clCommandCopyImageKHR", copyOfImages()),
	recorded("clCommandCopyImageToBufferKHR", rowOf(imageFunctions, "clEnqueueCopyImageToBuffer")),
	recorded("clCommandFillImageKHR", rowOf(imageFunctions, "clEnqueueFillImage")),
	recorded("clCommandSVMMemFillKHR", rowOf(svmFunctions, "clEnqueueSVMMemFill")),
	recorded("clCommandSVMMemcpyKHR", copyWithinSVM()),
	recordedLaunch(),
)...)...)

var recordsOutOfOrder = extensionBits("command-buffers on an out-of-order queue", commandBuffers,
	constants.DeviceCommandBufferSupportedQueuePropertiesKHR, int(cl.QueueOutOfOrderExecModeEnable))

func onQueues(queues ...cl.Handle) args {
	return args{"num_queues": cl.Int(len(queues)), "queues": handles(queues...)}
}

// profiledQueue is a new queue with the same properties as the fixture's own.
func (s fixture) profiledQueue() cl.Handle {
	return handleOf(s.create("clCreateCommandQueue", args{"properties": cl.Int(cl.QueueProfilingEnable)}))
}

func (s fixture) twoQueues() args { return onQueues(s.Queue, s.profiledQueue()) }

// bufferFlags is a list with CL_COMMAND_BUFFER_FLAGS_KHR, and then more names and values.
func bufferFlags(flags int, more ...int) args {
	return args{"properties": sizes(slices.Concat([]int{constants.CommandBufferFlagsKHR, flags}, more, []int{0})...)}
}

func (s fixture) commandBuffer() cl.Arg { return s.commandBufferWith(nil) }

func (s fixture) commandBufferWith(changes args) cl.Arg {
	return s.create("clCreateCommandBufferKHR", onQueues(s.Queue).and(changes))
}

// recordingInto gives the arguments that record a command for the only queue of a command-buffer.
func recordingInto(buffer cl.Arg) args { return args{"command_buffer": buffer, "command_queue": null} }

func (s fixture) finalize(buffer cl.Arg) {
	s.call("clFinalizeCommandBufferKHR", args{"command_buffer": buffer})
}

// execute enqueues a finalized command-buffer, and waits for it.
func (s fixture) execute(buffer cl.Arg) {
	s.call("clEnqueueCommandBufferKHR", args{"command_buffer": buffer})
	harness.Do(s.Finish())
}

// finalizedBuffer has one command, which fills a buffer.
func (s fixture) finalizedBuffer() cl.Arg {
	buffer := s.commandBuffer()
	s.call("clCommandFillBufferKHR", recordingInto(buffer).and(filling).and(args{"buffer": s.buffer()}))
	s.finalize(buffer)
	return buffer
}

func remapToNewQueue(s fixture) args {
	return onQueues(s.profiledQueue()).and(args{"command_buffer": s.finalizedBuffer()})
}

var alreadyFinalized = bad("already_finalized", on("command_buffer", fixture.finalizedBuffer), cl.InvalidOperation)

// recorded makes the row of a recording function. The specification gives it the arguments and the errors of the
// function that enqueues the same command.
func recorded(name cl.Func, enqueued function) function {
	return function{
		name: name, needs: enqueued.needs, optional: []string{"command_queue"},
		valid: func(s fixture) args { return enqueued.validArgs(s).and(recordingInto(s.commandBuffer())) },
		undo: func(s fixture, r result) {
			s.finalize(*r.Arg("command_buffer"))
			s.execute(*r.Arg("command_buffer"))
		},
		errors: slices.Concat(
			harmless(enqueued.errorsExcept("not_supported", queueOfAnotherContext.name, notBuiltForTheDevice.name)),
			badRecordings,
		),
	}
}

// harmless is for calls that only record a command. Nothing runs it, so it can write nowhere.
func harmless(calls []badCall) []badCall {
	calls = slices.Clone(calls)
	for i := range calls {
		calls[i].harmful, calls[i].parts = false, harmless(calls[i].parts)
	}
	return calls
}

var badRecordings = []badCall{
	alreadyFinalized,
	bad("unknown_property", with("properties", sizes(unknownValue, 1, 0)), cl.InvalidValue),
	bad("mutable_handle", with("mutable_handle", hostBytes(8)), cl.InvalidValue),
	bad("own_queue", func(s fixture) args {
		return args{"command_queue": cl.Object(s.Queue)}
	}, cl.InvalidCommandQueue).needing(without(hasMultiDevice)),
	bad("unlisted_queue", on("command_queue", fixture.queue), cl.InvalidCommandQueue),
	bad(queueOfAnotherContext.name, queueOfAnotherContext.change, cl.InvalidContext, cl.InvalidCommandQueue),
	bad("no_choice_among_queues", func(s fixture) args {
		return recordingInto(s.commandBufferWith(s.twoQueues()))
	}, cl.InvalidCommandQueue).needing(hasSeveralQueues),
	group("sync_points",
		badSyncPoints("without_list", 1, null),
		badSyncPoints("without_count", 0, cl.Data([]uint32{1})),
		// The command-buffer is empty, so no number is a valid sync-point.
		badSyncPoints("unknown", 1, cl.Data([]uint32{unknownValue}))),
}

func badSyncPoints(name string, count int, list cl.Arg) badCall {
	given := args{"num_sync_points_in_wait_list": cl.Int(count), "sync_point_wait_list": list}
	return bad(name, fixed(given), constants.InvalidSyncPointWaitListKHR)
}

// copyOfImages is the row of clEnqueueCopyImage, with the errors that the suite images checks for that function.
func copyOfImages() function {
	row := rowOf(imageFunctions, "clEnqueueCopyImage")
	row.errors = append(slices.Clip(row.errors),
		bad("onto_itself", func(s fixture) args {
			image := s.image()
			return args{"src_image": image, "dst_image": image}
		}, cl.MemCopyOverlap),
		bad("other_format", func(s fixture) args {
			signed := cl.Format{Order: constants.Rgba, Type: constants.SignedInt8}
			return args{"dst_image": s.create("clCreateImage", imageOf(signed, squareImage()))}
		}, cl.ImageFormatMismatch),
	)
	return row
}

// copyWithinSVM is the row of clEnqueueSVMMemcpy without host memory, which a command-buffer takes only as system SVM.
func copyWithinSVM() function {
	row := rowOf(svmFunctions, "clEnqueueSVMMemcpy")
	row.valid = func(s fixture) args {
		return args{"dst_ptr": cl.Data(s.svm()), "src_ptr": cl.Data(s.svm()), "size": cl.Int(8)}
	}
	return row
}

var commandBufferQueries = queryTable{"clGetCommandBufferInfoKHR", commandBufferRule, slices.Concat(
	each(uintType, constants.CommandBufferNumQueuesKHR, constants.CommandBufferReferenceCountKHR,
		constants.CommandBufferStateKHR),
	each(ulongType, constants.CommandBufferContextKHR),
	each(wordsType, constants.CommandBufferQueuesKHR, constants.CommandBufferPropertiesArrayKHR),
)}

// recording gives the answers of a new command-buffer that was made with one queue and no list of properties.
func (s fixture) recording(queue cl.Handle) answers {
	return answers{
		constants.CommandBufferNumQueuesKHR:      is(1),
		constants.CommandBufferQueuesKHR:         isObject(queue),
		constants.CommandBufferContextKHR:        isObject(s.Handle),
		constants.CommandBufferReferenceCountKHR: references(1),
		constants.CommandBufferStateKHR:          is(constants.CommandBufferStateRecordingKHR),
		constants.CommandBufferPropertiesArrayKHR: checking(func(s fixture, cause string, seen []byte) {
			if len(seen) > 0 { // the list may be absent, or have only its terminator
				isList(0).check(s, cause, seen)
			}
		}),
	}
}

var isExecutable = answers{constants.CommandBufferStateKHR: is(constants.CommandBufferStateExecutableKHR)}

// hasProperties accepts a list with these pairs of a name and a value, in any order.
func hasProperties(want []byte) answer {
	pairs := func(list []byte) [][]byte { return slices.SortedFunc(slices.Chunk(list, 2*8), bytes.Compare) }
	return checking(func(s fixture, cause string, seen []byte) {
		finding := harness.Finding{
			Seen:       fmt.Sprintf("%#x", cl.View[uint64](seen)),
			Acceptable: fmt.Sprintf("the pairs of %#x in any order", cl.View[uint64](want)),
		}
		checkUnchanged(s.t, slices.EqualFunc(pairs(seen), pairs(want), bytes.Equal), cause, seen, finding)
	})
}

// withProperties is a command-buffer that was made with a list of properties.
func withProperties(name string, features []harness.Need, flags int, more ...int) state {
	return state{name: name, needs: withCommandBuffers(features...), run: func(s fixture, ask asker) {
		given := bufferFlags(flags, more...)
		buffer := s.commandBufferWith(given)
		want := s.recording(s.Queue).and(answers{
			constants.CommandBufferPropertiesArrayKHR: hasProperties(given["properties"].Block.Bytes),
		})
		ask("recording", buffer, want)
		s.finalize(buffer)
		ask("finalized", buffer, want.and(isExecutable))
	}}
}

var commandBufferStates = []state{
	{name: "plain", needs: commandBufferNeeds, run: func(s fixture, ask asker) {
		buffer, want := s.commandBuffer(), s.recording(s.Queue)
		ask("empty", buffer, want)
		s.call("clCommandFillBufferKHR", recordingInto(buffer).and(filling).and(args{"buffer": s.buffer()}))
		ask("recording", buffer, want)
		s.finalize(buffer)
		ask("finalized", buffer, want.and(isExecutable))
		s.execute(buffer)
		s.retain("clRetainCommandBufferKHR", buffer)
		ask("executed and retained", buffer,
			want.and(isExecutable).and(answers{constants.CommandBufferReferenceCountKHR: references(2)}))
	}},
	withProperties("without_flags", nil, 0),
	withProperties("simultaneous_use", needs(hasSimultaneousUse), constants.CommandBufferSimultaneousUseKHR),
	withProperties("mutable", mutableNeeds, constants.CommandBufferMutableKHR),
	withProperties("with_assertion", mutableNeeds, constants.CommandBufferMutableKHR,
		constants.CommandBufferMutableDispatchAssertsKHR, constants.MutableDispatchAssertNoAdditionalWorkGroupsKHR),
	{name: "two_queues", needs: withCommandBuffers(hasSeveralQueues), run: func(s fixture, ask asker) {
		second := s.profiledQueue()
		ask("", s.commandBufferWith(onQueues(s.Queue, second)), s.recording(s.Queue).and(answers{
			constants.CommandBufferNumQueuesKHR: is(2),
			constants.CommandBufferQueuesKHR: checking(func(s fixture, cause string, seen []byte) {
				if checkLength(s.t, cause, seen, 2*8) {
					isObject(s.Queue).check(s, cause, seen[:8])
					isObject(second).check(s, cause, seen[8:])
				}
			}),
		}))
	}},
	{name: "remapped", needs: remapNeeds, run: askRemapped},
}

// askRemapped checks that the copy of a command-buffer has the new queue, and the state and commands of the original.
func askRemapped(s fixture, ask asker) {
	original, queue, target := s.commandBuffer(), s.profiledQueue(), s.words(1, 2, 3)
	remap := onQueues(queue).and(args{"command_buffer": original})
	s.call("clCommandFillBufferKHR", recordingInto(original).and(filling).and(args{
		"buffer": cl.Object(target.Handle), "pattern": cl.Data([]uint32{7}),
	}))
	ask("recording", s.create("clRemapCommandBufferKHR", remap), s.recording(queue))
	s.finalize(original)
	copied := s.create("clRemapCommandBufferKHR", remap)
	ask("finalized", copied, s.recording(queue).and(isExecutable))
	s.call("clEnqueueCommandBufferKHR", args{"command_buffer": copied})
	s.call("clFinish", args{"command_queue": cl.Object(queue)})
	s.checkWords("a remapped command-buffer does not run the commands of the original", target, 7, 7, 3)
}
