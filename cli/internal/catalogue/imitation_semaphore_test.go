package catalogue

import (
	"slices"

	"clconform/harness/cl"
	"clconform/internal/api/constants"
	"clconform/internal/api/prototype"
)

// semaphores imitates cl_khr_semaphore for one device. A signal is a marker, and a wait is a marker that waits for it.
// So a signal must be enqueued before its wait, and a command takes one semaphore.
type semaphores struct {
	next         cl.Driver
	all          map[cl.Handle]*semaphore
	commandTypes map[uint64]cl.CommandType // of the markers' events
}

type semaphore struct {
	context    cl.Handle
	device     []byte
	properties []byte
	references uint32
	signal     cl.Handle // the event of a signal that nothing waits for yet, or 0
}

func imitateSemaphores(next cl.Driver) cl.Driver {
	return semaphores{next, map[cl.Handle]*semaphore{}, map[uint64]cl.CommandType{}}
}

func (d semaphores) Do(c *cl.Call) {
	var name cl.Param
	if arg := c.Arg("param_name"); arg != nil {
		name = cl.Param(arg.Value)
	}
	switch {
	case c.Func == "clGetDeviceInfo" && name == cl.DeviceSemaphoreTypesKHR,
		c.Func == "clGetPlatformInfo" && name == cl.PlatformSemaphoreTypesKHR:
		prototype.Answer(c, cl.Bytes([]uint32{constants.SemaphoreTypeBinaryKHR}))
	case c.Func == "clGetEventInfo" && name == cl.EventCommandType && d.commandTypes[c.Arg("event").Value] != 0:
		prototype.Answer(c, cl.Bytes([]uint32{uint32(d.commandTypes[c.Arg("event").Value])}))
	case c.Func == "clCreateSemaphoreWithPropertiesKHR":
		c.Code = d.create(c)
	case c.Func == "clEnqueueSignalSemaphoresKHR" || c.Func == "clEnqueueWaitSemaphoresKHR":
		c.Code = d.enqueue(c)
	case c.Arg("sema_object") != nil:
		d.useObject(c, name)
	default:
		d.next.Do(c)
		// The driver may use the handle of a deleted event again.
		delete(d.commandTypes, uint64(c.Result))
		if event := c.Arg("event"); event != nil && event.Kind == cl.EventArg {
			delete(d.commandTypes, event.Value)
		}
	}
}

// wordsOf gives the words that an argument points to, with the handles among them. It gives nil for NULL.
func wordsOf(pointer *cl.Arg) []uint64 {
	if pointer.Block == nil {
		return nil
	}
	words := slices.Clone(cl.View[uint64](pointer.Block.Bytes))
	for _, link := range pointer.Block.Links {
		words[link.Offset/8] = uint64(link.Handle)
	}
	return words
}

func (d semaphores) create(c *cl.Call) cl.Code {
	device := ask(d.next, "clGetContextInfo", *c.Arg("context"), cl.ContextDevices)
	properties := wordsOf(c.Arg("sema_props"))
	switch {
	case len(device) == 0:
		return cl.InvalidContext
	case len(properties) < 2:
		return cl.InvalidValue
	case properties[0] != constants.SemaphoreTypeKHR || properties[1] != constants.SemaphoreTypeBinaryKHR:
		return cl.InvalidProperty
	case properties[2] == constants.SemaphoreDeviceHandleListKHR:
		if !slices.Equal(properties[3:], []uint64{cl.Uint(device), 0, 0}) {
			return cl.InvalidDevice
		}
	case properties[2] != 0:
		return cl.InvalidProperty
	}
	c.Result = cl.Handle(len(d.all) + 1)
	d.all[c.Result] = &semaphore{cl.Handle(c.Arg("context").Value), device, cl.Bytes(properties), 1, 0}
	return cl.Success
}

func (d semaphores) enqueue(c *cl.Call) cl.Code {
	command := prototype.CommandOf(c)
	context := ask(d.next, "clGetCommandQueueInfo", *command.Queue, cl.QueueContext)
	s := d.all[cl.Handle(wordsOf(c.Arg("sema_objects"))[0])]
	waits := wordsOf(command.EventWaitList)
	switch {
	case len(context) == 0:
		return cl.InvalidCommandQueue
	case c.Arg("num_sema_objects").Value != 1:
		return cl.InvalidValue
	case s == nil:
		return cl.InvalidSemaphoreKHR
	case cl.Handle(cl.Uint(context)) != s.context:
		return cl.InvalidContext
	case uint64(len(waits)) != command.NumEventsInWaitList.Value:
		return cl.InvalidEventWaitList
	}
	isWait, commandType := c.Func == "clEnqueueWaitSemaphoresKHR", cl.CommandSemaphoreSignalKHR
	if isWait {
		waits, commandType = append(waits, uint64(s.signal)), cl.CommandSemaphoreWaitKHR
	}
	list := cl.Pointer(nil)
	if len(waits) > 0 {
		list = cl.Data(waits)
	}
	marker := &cl.Call{
		Func: "clEnqueueMarkerWithWaitList",
		Args: []cl.Arg{*command.Queue, cl.Int(len(waits)), list, {Kind: cl.EventArg}},
	}
	if d.next.Do(marker); marker.Code != cl.Success {
		return marker.Code
	}
	event := marker.Arg("event").Value
	d.commandTypes[event] = commandType
	if command.Event.Kind == cl.EventArg {
		command.Event.Value = event
		d.onEvent("clRetainEvent", cl.Handle(event))
	}
	d.replaceSignal(s, cl.Handle(event))
	if isWait {
		d.replaceSignal(s, 0)
	}
	return cl.Success
}

func (d semaphores) onEvent(f cl.Func, event cl.Handle) {
	d.next.Do(&cl.Call{Func: f, Args: []cl.Arg{cl.Object(event)}})
}

func (d semaphores) replaceSignal(s *semaphore, event cl.Handle) {
	if s.signal != 0 {
		d.onEvent("clReleaseEvent", s.signal)
	}
	s.signal = event
}

// useObject retains, releases or queries a semaphore.
func (d semaphores) useObject(c *cl.Call, name cl.Param) {
	switch s := d.all[cl.Handle(c.Arg("sema_object").Value)]; {
	case s == nil || s.references == 0:
		c.Code = cl.InvalidSemaphoreKHR
	case c.Func == "clRetainSemaphoreKHR":
		s.references++
	case c.Func == "clReleaseSemaphoreKHR":
		if s.references--; s.references == 0 {
			d.replaceSignal(s, 0)
		}
	case d.answers(s)[name] == nil:
		c.Code = cl.InvalidValue
	default:
		prototype.Answer(c, d.answers(s)[name])
	}
}

func (d semaphores) answers(s *semaphore) map[cl.Param][]byte {
	var payload uint64
	if s.signal != 0 {
		status := ask(d.next, "clGetEventInfo", cl.Object(s.signal), cl.EventCommandExecutionStatus)
		if cl.Uint(status) == uint64(cl.Complete) {
			payload = 1
		}
	}
	return map[cl.Param][]byte{
		constants.SemaphoreContextKHR:          cl.Bytes([]uint64{uint64(s.context)}),
		constants.SemaphoreReferenceCountKHR:   cl.Bytes([]uint32{s.references}),
		constants.SemaphoreTypeKHR:             cl.Bytes([]uint32{constants.SemaphoreTypeBinaryKHR}),
		constants.SemaphorePayloadKHR:          cl.Bytes([]uint64{payload}),
		constants.SemaphorePropertiesKHR:       s.properties,
		constants.SemaphoreDeviceHandleListKHR: s.device,
		constants.SemaphoreExportableKHR:       cl.Bytes([]uint32{constants.False}),
	}
}
