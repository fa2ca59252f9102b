package sequences

import (
	_ "embed"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/memory"
	"clconform/suites/internal/hostcheck"
)

// This file makes a sequence's calls on queues on the device. A parent is a kernel that enqueues other kernels there.

//go:embed parents.cl
var parentsSource string

// deviceQueueSize is the largest size that every device must allow. A parent has at most two commands in the queue.
const deviceQueueSize = 64 << 10

func (p *executor) createDeviceQueue(step memory.Step, want memory.Result) {
	flags := cl.QueueOnDevice | cl.QueueOutOfOrderExecModeEnable
	if step.Default {
		flags |= cl.QueueOnDeviceDefault
	}
	properties := []uint64{uint64(cl.QueueProperties), uint64(flags), uint64(cl.QueueSize), deviceQueueSize, 0}
	call := &cl.Call{Func: "clCreateCommandQueueWithProperties", Args: []cl.Arg{
		cl.Object(p.context.Handle), cl.Object(p.context.Device.Handle), cl.Data(properties), errcodeRet,
	}}
	harness.Do(p.context.Do(call))
	p.deviceQueues[step.ID] = p.context.Adopt("clReleaseCommandQueue", call.Result)
	if step.Default && want.DefaultQueue != step.ID {
		const cause = "a second request for the default queue on the device returns another queue"
		hostcheck.Handle(p.t, cause, p.context.HandleBytes(call.Result), p.deviceQueues[want.DefaultQueue].Handle)
	}
	p.checkDefaultQueue(want)
}

func (p *executor) setDefaultQueue(step memory.Step, want memory.Result) {
	harness.Do(p.call("clSetDefaultDeviceCommandQueue",
		cl.Object(p.context.Handle), cl.Object(p.context.Device.Handle), cl.Object(p.deviceQueues[step.Of].Handle)))
	p.checkDefaultQueue(want)
}

func (p *executor) releaseDeviceQueue(step memory.Step, want memory.Result) {
	harness.Do(p.deviceQueues[step.Of].Release())
	p.checkDefaultQueue(want)
}

// checkDefaultQueue checks nothing if the host holds no default queue. The driver may still hold a released one.
func (p *executor) checkDefaultQueue(want memory.Result) {
	if want.DefaultQueue == 0 || !p.claims.Has[openCL21] {
		return
	}
	ownQueue := p.queues[slices.IndexFunc(p.Queues, func(q memory.Queue) bool { return !q.OnPeer })]
	seen := harness.Must(p.ask(query{"clGetCommandQueueInfo", cl.QueueDeviceDefault, 8}, ownQueue.Handle))
	hostcheck.Handle(p.t, "wrong CL_QUEUE_DEVICE_DEFAULT", seen, p.deviceQueues[want.DefaultQueue].Handle)
}

func parentFunction(step memory.Step) string {
	if step.DeviceQueue == 0 {
		return "parent_on_default"
	}
	return "parent"
}

// launchParent sets the arguments that a kernel of parents.cl has besides those of "move", and launches it.
func (p *executor) launchParent(step memory.Step) error {
	const childrenArgument, queueArgument = argumentCount, argumentCount + 1
	kernel := p.kernelOf(step)
	children := slices.Index(memory.KindsOfChildren, step.Children) // parents.cl lists them in the same order
	harness.Do(kernel.SetArg(childrenArgument, cl.Value(int32(children))))
	if step.DeviceQueue != 0 {
		queue := cl.Pointers(cl.Link{Handle: p.deviceQueues[step.DeviceQueue].Handle})
		harness.Do(p.call("clSetKernelArg",
			cl.Object(kernel.Handle), cl.Int(queueArgument), cl.Int(len(queue.Bytes)), cl.Pointer(queue)))
	}
	return p.launch(step)
}
