package hostapi

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
)

// This file has the functions and queries of semaphores. The cases commands/* check the order that they impose.

var semaphoreRule = harness.API("Semaphores")

// The constant for the list of devices got its value in version 0.9.1.
var semaphoreNeeds = needs(fromVersion("cl_khr_semaphore", 0, 9, 1), harness.Need{
	Feature: "binary semaphores",
	Met:     func(d *cl.Device) bool { return lists(d, cl.DeviceSemaphoreTypesKHR, constants.SemaphoreTypeBinaryKHR) },
})

var exportsSemaphores = harness.Need{
	Feature: "the export of a semaphore as a file descriptor",
	Met: func(d *cl.Device) bool {
		return d.Has("cl_khr_external_semaphore") &&
			lists(d, cl.DeviceSemaphoreExportHandleTypesKHR, constants.SemaphoreHandleOpaqueFdKHR)
	},
}

// lists tells whether an array of cl_uint has a value. A failed query must not turn into a skip, so it gives true.
func lists(d *cl.Device, p cl.Param, value uint32) bool {
	list, err := d.Claim(p)
	return err != nil || slices.Contains(cl.View[uint32](list), value)
}

// binaryWith lists the properties of a binary semaphore, and then more.
func binaryWith(more ...int) cl.Arg {
	return sizes(slices.Concat([]int{constants.SemaphoreTypeKHR, constants.SemaphoreTypeBinaryKHR}, more, []int{0})...)
}

// binaryOn lists the properties of a binary semaphore with a list of devices.
func binaryOn(devices ...cl.Handle) cl.Arg {
	list := binaryWith(append([]int{constants.SemaphoreDeviceHandleListKHR}, make([]int, len(devices)+1)...)...)
	const firstDevice = 3
	for i, device := range devices {
		list.Block.Links = append(list.Block.Links, cl.Link{Offset: 8 * (firstDevice + i), Handle: device})
	}
	return list
}

func (s fixture) semaphoreWith(properties cl.Arg) cl.Arg {
	return s.create("clCreateSemaphoreWithPropertiesKHR", args{"sema_props": properties})
}

func (s fixture) semaphore() cl.Arg { return s.semaphoreWith(binaryWith()) }

func (s fixture) exportableSemaphore() cl.Arg {
	return s.semaphoreWith(binaryWith(constants.SemaphoreExportHandleTypesKHR, constants.SemaphoreHandleOpaqueFdKHR,
		constants.SemaphoreExportHandleTypesListEndKHR))
}

func listing(semaphore cl.Arg) args {
	return args{"num_sema_objects": cl.Int(1), "sema_objects": handles(handleOf(semaphore))}
}

// signalled lists a semaphore that is already signalled, so that waiting for it cannot hang.
func (s fixture) signalled() args {
	given := listing(s.semaphore())
	s.call("clEnqueueSignalSemaphoresKHR", given)
	harness.Do(s.Finish())
	return given
}

var badSemaphoreLists = []badCall{
	bad("no_semaphores", withInt("num_sema_objects", 0), cl.InvalidValue),
	bad("null_semaphore", with("sema_objects", handles(0)), cl.InvalidSemaphoreKHR),
	queueOfAnotherContext,
}

func badSemaphore(name string, properties cl.Arg, want ...cl.Code) badCall {
	return bad(name, with("sema_props", properties), want...)
}

var semaphoreFunctions = section(semaphoreRule, needingAll(semaphoreNeeds, append(
	counting("clRetainSemaphoreKHR", "clReleaseSemaphoreKHR", fixture.semaphore),
	function{
		name: "clCreateSemaphoreWithPropertiesKHR", valid: with("sema_props", binaryWith()),
		errors: append(nulls("sema_props"),
			badSemaphore("no_type", sizes(0), cl.InvalidValue),
			badSemaphore("unknown_type", sizes(constants.SemaphoreTypeKHR, unknownValue, 0), cl.InvalidProperty),
			badSemaphore("unknown_property", binaryWith(unknownValue, 1), cl.InvalidProperty),
			badSemaphore("repeated_property", binaryWith(constants.SemaphoreTypeKHR, constants.SemaphoreTypeBinaryKHR),
				cl.InvalidProperty),
			badSemaphore("no_device", binaryOn(), cl.InvalidDevice),
			bad("device_of_another_context", func(s fixture) args {
				return args{"sema_props": binaryOn(s.foreignDevice())}
			}, cl.InvalidDevice),
			bad("no_choice_among_devices", func(s fixture) args {
				pair, _ := s.t.Pair()
				return args{"context": cl.Object(pair.Handle)}
			}, cl.InvalidProperty).needing(harness.Peer(), fromVersion("cl_khr_semaphore", 1, 0, 0)),
		),
	},
	function{
		name: "clEnqueueSignalSemaphoresKHR", command: cl.CommandSemaphoreSignalKHR, mayBlock: true,
		valid: func(s fixture) args { return listing(s.semaphore()) }, errors: badSemaphoreLists,
	},
	function{
		name: "clEnqueueWaitSemaphoresKHR", command: cl.CommandSemaphoreWaitKHR, mayBlock: true,
		valid: fixture.signalled, errors: badSemaphoreLists,
	},
	function{
		name: "clGetSemaphoreInfoKHR", valid: asking(constants.SemaphoreTypeKHR, on("sema_object", fixture.semaphore)),
	},
	function{
		name: "clGetSemaphoreHandleForTypeKHR", needs: needs(exportsSemaphores),
		// The call asks only for the size, so that there is no file descriptor to close.
		valid: func(s fixture) args {
			return args{
				"sema_object": s.exportableSemaphore(), "handle_type": cl.Int(constants.SemaphoreHandleOpaqueFdKHR),
				"handle_size_ret": hostBytes(8),
			}
		},
		errors: []badCall{
			bad("other_type", withInt("handle_type", constants.SemaphoreHandleSyncFdKHR), cl.InvalidValue),
			bad("short_handle", fixed(args{"handle_size": cl.Int(1), "handle_ptr": hostBytes(8)}), cl.InvalidValue),
		},
	},
)...)...)

var semaphoreQueries = queryTable{"clGetSemaphoreInfoKHR", semaphoreRule, slices.Concat(
	each(uintType, constants.SemaphoreReferenceCountKHR, constants.SemaphoreTypeKHR, constants.SemaphoreExportableKHR),
	each(ulongType, constants.SemaphoreContextKHR, constants.SemaphorePayloadKHR),
	each(wordsType, constants.SemaphorePropertiesKHR, constants.SemaphoreDeviceHandleListKHR),
)}

// unsignalled gives the answers of a new semaphore, apart from its properties.
func (s fixture) unsignalled() answers {
	return answers{
		constants.SemaphoreContextKHR:          isObject(s.Handle),
		constants.SemaphoreReferenceCountKHR:   references(1),
		constants.SemaphoreTypeKHR:             is(constants.SemaphoreTypeBinaryKHR),
		constants.SemaphorePayloadKHR:          is(0),
		constants.SemaphoreDeviceHandleListKHR: isObject(s.Device.Handle),
		constants.SemaphoreExportableKHR:       is(constants.False),
	}
}

var semaphoreStates = []state{
	{name: "plain", needs: semaphoreNeeds, run: func(s fixture, ask asker) {
		semaphore := s.semaphore()
		want := s.unsignalled().and(answers{constants.SemaphorePropertiesKHR: isBytes(binaryWith().Block.Bytes)})
		ask("new", semaphore, want)
		s.call("clEnqueueSignalSemaphoresKHR", listing(semaphore))
		harness.Do(s.Finish())
		ask("signalled", semaphore, want.and(answers{constants.SemaphorePayloadKHR: is(1)}))
		s.call("clEnqueueWaitSemaphoresKHR", listing(semaphore))
		harness.Do(s.Finish())
		s.retain("clRetainSemaphoreKHR", semaphore)
		ask("awaited and retained", semaphore, want.and(answers{constants.SemaphoreReferenceCountKHR: references(2)}))
	}},
	{name: "with_a_device", needs: semaphoreNeeds, run: func(s fixture, ask asker) {
		ask("", s.semaphoreWith(binaryOn(s.Device.Handle)), s.unsignalled())
	}},
	{name: "exportable", needs: append(needs(exportsSemaphores), semaphoreNeeds...), run: func(s fixture, ask asker) {
		want := s.unsignalled().and(answers{constants.SemaphoreExportableKHR: is(constants.True)})
		ask("", s.exportableSemaphore(), want)
	}},
}
