package hostapi

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api"
	"clconform/internal/api/constants"
)

// This file has the launches in a command-buffer, and the functions and queries that change them after recording.

// Version 0.9.2 changed the prototype of clUpdateMutableCommandsKHR.
var mutableNeeds = append(needs(fromVersion(mutableDispatch, 0, 9, 2)), commandBufferNeeds...)

func canUpdate(what string, field int) harness.Need {
	return extensionBits("updates of a recorded launch's "+what, mutableDispatch,
		constants.DeviceMutableDispatchCapabilitiesKHR, field)
}

var (
	updatesOffset     = canUpdate("offset", constants.MutableDispatchGlobalOffsetKHR)
	updatesGlobalSize = canUpdate("global size", constants.MutableDispatchGlobalSizeKHR)
	updatesLocalSize  = canUpdate("local size", constants.MutableDispatchLocalSizeKHR)
	updatesArguments  = canUpdate("arguments", constants.MutableDispatchArgumentsKHR)
	updatesExecInfo   = canUpdate("execution information", constants.MutableDispatchExecInfoKHR)
)

func updatable(fields int) args {
	return args{"properties": sizes(constants.MutableDispatchUpdatableFieldsKHR, fields, 0)}
}

func recordedLaunch() function {
	row := recorded("clCommandNDRangeKernelKHR", rowOf(kernelFunctions, "clEnqueueNDRangeKernel"))
	hasMutableDispatch := harness.Extension(mutableDispatch)
	row.errors = append(row.errorsExcept("mutable_handle", unsetArguments.name),
		bad("mutable_handle", with("mutable_handle", hostBytes(8)),
			cl.InvalidValue).needing(without(hasMutableDispatch)),
		// Since version 0.9.5 a launch whose arguments can be updated needs none yet.
		unsetArguments.needing(without(fromVersion(mutableDispatch, 0, 9, 5))),
		bad("kernel_of_another_context", func(s fixture) args {
			return args{"kernel": newKernel(s.otherContext().built(emptyKernel, ""), "k")}
		}, cl.InvalidContext),
		bad(notBuiltForTheDevice.name, func(s fixture) args {
			own, peer := s.t.Pair()
			kernel := newKernel(fixture{own, s.t}.built(emptyKernel, ""), "k")
			return recordingInto(fixture{peer, s.t}.commandBuffer()).and(args{"kernel": kernel})
		}, cl.InvalidProgramExecutable).needing(harness.Peer(), harness.Need{
			Feature: "command-buffers on its second device",
			Met:     func(d *cl.Device) bool { return d.Peer() != nil && d.Peer().Has(commandBuffers) },
		}),
		bad("unclaimed_field", func(s fixture) args {
			return recordingInto(s.mutableBuffer()).and(updatable(constants.MutableDispatchExecInfoKHR))
		}, cl.InvalidOperation).needing(mutableNeeds...).needing(without(updatesExecInfo)),
		bad("assertion_without_local_size", func(s fixture) args {
			const assertion = constants.MutableDispatchAssertNoAdditionalWorkGroupsKHR
			list := sizes(constants.MutableDispatchAssertsKHR, assertion, 0)
			return recordingInto(s.mutableBuffer()).and(args{"properties": list})
		}, cl.InvalidValue).needing(mutableNeeds...),
	)
	return row
}

func (s fixture) mutableBuffer() cl.Arg {
	return s.commandBufferWith(bufferFlags(constants.CommandBufferMutableKHR))
}

// A mutableLaunch is a recorded launch of the kernel "store".
type mutableLaunch struct {
	buffer, kernel cl.Arg
	command        cl.Handle
}

// recordLaunch records the launch of [launch] with some arguments changed. It does not finalize the command-buffer.
func (s fixture) recordLaunch(buffer cl.Arg, changes args) mutableLaunch {
	handle := make([]uint64, 1)
	given := launch(s).and(recordingInto(buffer)).and(args{"mutable_handle": cl.Data(handle)}).and(changes)
	s.call("clCommandNDRangeKernelKHR", given)
	return mutableLaunch{buffer, given["kernel"], cl.Handle(handle[0])}
}

// finalizedLaunch is ready for updates.
func (s fixture) finalizedLaunch(changes args) mutableLaunch {
	m := s.recordLaunch(s.mutableBuffer(), changes)
	s.finalize(m.buffer)
	return m
}

// structOf lays out a C struct. A field that is not listed is 0.
func structOf(name api.Type, fields args) cl.Arg {
	layout := api.StructNamed(name)
	block := &cl.Block{Bytes: make([]byte, layout.Size)}
	for _, f := range layout.Fields {
		switch value := fields[f.Name]; value.Kind {
		case cl.ObjectArg, cl.PointerArg:
			block.Links = append(block.Links, cl.Link{Offset: f.Offset, Block: value.Block, Handle: handleOf(value)})
		default:
			copy(block.Bytes[f.Offset:][:f.Size], cl.Bytes([]uint64{value.Value}))
		}
	}
	return cl.Pointer(block)
}

// update gives the arguments of clUpdateMutableCommandsKHR, with these fields of a cl_mutable_dispatch_config_khr.
func (m mutableLaunch) update(fields args) args {
	config := structOf("cl_mutable_dispatch_config_khr", args{"command": cl.Object(m.command)}.and(fields))
	return args{
		"command_buffer": m.buffer, "num_configs": cl.Int(1),
		"config_types": cl.Data([]uint32{constants.StructureTypeMutableDispatchConfigKHR}),
		"configs":      cl.Pointer(cl.Pointers(cl.Link{Block: config.Block})),
	}
}

// newArgument gives the fields that set an argument to some bytes.
func newArgument(index, size int) args {
	return args{"num_args": cl.Int(1), "arg_list": structOf("cl_mutable_dispatch_arg_khr", args{
		"arg_index": cl.Int(index), "arg_size": cl.Int(size), "arg_value": hostBytes(size),
	})}
}

// badUpdate is an update of a launch that was recorded with some arguments changed.
func badUpdate(name string, recording, fields args, want ...cl.Code) badCall {
	return bad(name, func(s fixture) args { return s.finalizedLaunch(recording).update(fields) }, want...)
}

func newRange(field string, size int) args { return args{"work_dim": cl.Int(1), field: sizes(size)} }

var mutableFunctions = section(commandBufferRule, needingAll(mutableNeeds,
	function{
		name:  "clUpdateMutableCommandsKHR",
		valid: func(s fixture) args { return s.finalizedLaunch(nil).update(args{"work_dim": cl.Int(1)}) },
		undo:  func(s fixture, r result) { s.execute(*r.Arg("command_buffer")) },
		errors: append(nulls("config_types", "configs"),
			bad("no_configs", withInt("num_configs", 0), cl.InvalidValue),
			bad("unknown_type", with("config_types", cl.Data([]uint32{unknownValue})), cl.InvalidValue),
			bad("null_config", with("configs", handles(0)), cl.InvalidValue),
			bad("not_finalized", func(s fixture) args {
				return s.recordLaunch(s.mutableBuffer(), nil).update(args{"work_dim": cl.Int(1)})
			}, cl.InvalidOperation),
			// The command is not of this command-buffer either.
			bad("not_mutable", on("command_buffer", fixture.finalizedBuffer),
				cl.InvalidOperation, constants.InvalidMutableCommandKHR),
			badUpdate("null_command", nil, args{"command": null}, constants.InvalidMutableCommandKHR),
			bad("command_of_another_buffer", func(s fixture) args {
				return args{"command_buffer": s.finalizedLaunch(nil).buffer}
			}, constants.InvalidMutableCommandKHR),
			badUpdate("other_dimensions", nil, args{"work_dim": cl.Int(2)}, cl.InvalidOperation),
			group("field_not_updatable",
				badUpdate("offset", updatable(0), newRange("global_work_offset", 1), cl.InvalidOperation),
				badUpdate("global_size", updatable(0), newRange("global_work_size", 2), cl.InvalidOperation),
				badUpdate("local_size", updatable(0), newRange("local_work_size", 1), cl.InvalidOperation),
				badUpdate("argument", updatable(0), newArgument(1, 4), cl.InvalidOperation)),
			group("argument_list",
				badUpdate("without_list", nil, args{"num_args": cl.Int(1)}, cl.InvalidValue),
				badUpdate("without_count", nil, newArgument(1, 4).and(args{"num_args": cl.Int(0)}), cl.InvalidValue),
				badUpdate("without_svm_list", nil, args{"num_svm_args": cl.Int(1)}, cl.InvalidValue),
			).needing(updatesArguments),
			badUpdate("index_past_the_last", nil, newArgument(2, 4), cl.InvalidArgIndex).needing(updatesArguments),
			badUpdate("long_scalar", nil, newArgument(1, 8), cl.InvalidArgSize).needing(updatesArguments),
			badUpdate("exec_info_without_list", nil, args{"num_exec_infos": cl.Int(1)},
				cl.InvalidValue).needing(updatesExecInfo),
		),
	},
	function{
		name: "clGetMutableCommandInfoKHR",
		valid: asking(constants.MutableDispatchDimensionsKHR, func(s fixture) args {
			return args{"command": cl.Object(s.finalizedLaunch(nil).command)}
		}),
		errors: []badCall{bad("null_command", with("command", null), constants.InvalidMutableCommandKHR)},
	},
)...)

var mutableCommandQueries = queryTable{"clGetMutableCommandInfoKHR", commandBufferRule, slices.Concat(
	each(uintType, constants.MutableCommandCommandTypeKHR, constants.MutableDispatchDimensionsKHR),
	each(ulongType, constants.MutableCommandCommandQueueKHR, constants.MutableCommandCommandBufferKHR,
		constants.MutableDispatchKernelKHR),
	each(wordsType, constants.MutableCommandPropertiesArrayKHR, constants.MutableDispatchGlobalWorkOffsetKHR,
		constants.MutableDispatchGlobalWorkSizeKHR, constants.MutableDispatchLocalWorkSizeKHR),
)}

// launchAnswers gives the answers of a launch that was recorded without changes.
func (s fixture) launchAnswers(m mutableLaunch) answers {
	return answers{
		constants.MutableCommandCommandQueueKHR:      isObject(s.Queue),
		constants.MutableCommandCommandBufferKHR:     isObject(handleOf(m.buffer)),
		constants.MutableCommandCommandTypeKHR:       is(cl.CommandNDRangeKernel),
		constants.MutableCommandPropertiesArrayKHR:   isEmpty,
		constants.MutableDispatchKernelKHR:           isObject(handleOf(m.kernel)),
		constants.MutableDispatchDimensionsKHR:       is(1),
		constants.MutableDispatchGlobalWorkOffsetKHR: isList(0),
		constants.MutableDispatchGlobalWorkSizeKHR:   isList(4),
		constants.MutableDispatchLocalWorkSizeKHR:    isList(0),
	}
}

// updated is a launch in groups of one work-item, of which one field is then updated.
func updated(name string, feature harness.Need, field string, value int, changed cl.Param) state {
	return state{name: name, needs: append(needs(feature), mutableNeeds...), run: func(s fixture, ask asker) {
		kernel := s.kernel("nothing")
		s.t.RequireGroup(kernel, 2)
		m := s.finalizedLaunch(args{"kernel": cl.Object(kernel.Handle), "local_work_size": sizes(1)})
		s.call("clUpdateMutableCommandsKHR", m.update(newRange(field, value)))
		want := s.launchAnswers(m).and(answers{constants.MutableDispatchLocalWorkSizeKHR: isList(1)})
		ask("", cl.Object(m.command), want.and(answers{changed: isList(value)}))
	}}
}

var mutableCommandStates = []state{
	{name: "plain", needs: mutableNeeds, run: func(s fixture, ask asker) {
		m := s.recordLaunch(s.mutableBuffer(), nil)
		ask("", cl.Object(m.command), s.launchAnswers(m))
	}},
	{name: "with_all_arguments", needs: mutableNeeds, run: func(s fixture, ask asker) {
		m := s.finalizedLaunch(updatable(0).and(args{
			"work_dim": cl.Int(2), "global_work_offset": sizes(5, 6), "global_work_size": sizes(3, 2),
			"local_work_size": sizes(1, 1),
		}))
		ask("", cl.Object(m.command), s.launchAnswers(m).and(answers{
			constants.MutableCommandPropertiesArrayKHR:   isList(constants.MutableDispatchUpdatableFieldsKHR, 0, 0),
			constants.MutableDispatchDimensionsKHR:       is(2),
			constants.MutableDispatchGlobalWorkOffsetKHR: isList(5, 6),
			constants.MutableDispatchGlobalWorkSizeKHR:   isList(3, 2),
			constants.MutableDispatchLocalWorkSizeKHR:    isList(1, 1),
		}))
	}},
	updated("new_offset", updatesOffset, "global_work_offset", 3, constants.MutableDispatchGlobalWorkOffsetKHR),
	updated("new_global_size", updatesGlobalSize, "global_work_size", 6, constants.MutableDispatchGlobalWorkSizeKHR),
	updated("new_local_size", updatesLocalSize, "local_work_size", 2, constants.MutableDispatchLocalWorkSizeKHR),
}
