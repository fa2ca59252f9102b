package faults

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/prototype"
)

// clearingParents clears a buffer as it is released, if a sub-buffer was made of it.
func clearingParents() injection {
	var queue prototype.CreateCommandQueueWithProperties
	var parent prototype.CreateBuffer
	return func(x *Injector, call *cl.Call) {
		if c, ok := prototype.As[prototype.CreateCommandQueueWithProperties](call); ok {
			queue = c
		}
		if c, ok := prototype.As[prototype.CreateSubBuffer](call); ok {
			parent, _ = prototype.As[prototype.CreateBuffer](x.Origin(c.Buffer))
		}
		c, ok := prototype.As[prototype.ReleaseMemObject](call)
		releasesParent := ok && parent.Call != nil && x.Origin(c.Memobj) == parent.Call
		if releasesParent && queue.Call != nil && *queue.Context == *parent.Context {
			x.runImmediately(queue, zeroFill(prototype.WithoutEvents(c.Memobj), *c.Memobj, parent.Size.Value))
		}
		x.Do(call)
	}
}

// swappingDestructors registers each pair of destructor callbacks in the opposite order.
func swappingDestructors() injection {
	var first *cl.Call
	return func(x *Injector, call *cl.Call) {
		c, ok := prototype.As[prototype.SetMemObjectDestructorCallback](call)
		if ok && first == nil && c.PfnNotify.Kind == cl.CallbackArg {
			first = call
			return
		}
		x.Do(call)
		if first != nil {
			x.Do(first)
			first = nil
		}
	}
}

// lifetimes lists the injected faults in the deletion of objects. x.Origin gives the call that created an object, and
// x.call makes an extra call to the real driver.
var lifetimes = needing([]Fault{
	{Name: "commands/parent-is-cleared-under-its-sub-buffer", Inject: clearingParents()},
	{Name: "commands/destructors-run-in-the-order-of-setting", Inject: swappingDestructors()},
	{
		Name:   "commands/context-destructor-never-runs",
		Needs:  []harness.Need{harness.OpenCL(300)},
		Inject: dropping("clSetContextDestructorCallback"),
	},
	{
		Name: "commands/destructor-runs-at-once",
		Inject: func(x *Injector, call *cl.Call) {
			if c, ok := prototype.As[prototype.SetMemObjectDestructorCallback](call); ok {
				if made, ok := prototype.As[prototype.CreateBuffer](x.Origin(c.Memobj)); ok {
					*c.Memobj = x.call(made.Func, made.Args...)
					defer x.call("clReleaseMemObject", *c.Memobj)
				}
			}
			x.Do(call)
		},
	},
	{
		Name: "commands/image-is-never-deleted", Needs: withImages,
		Inject: after(func(x *Injector, c prototype.CreateImage) {
			if c.Result != 0 {
				x.call("clRetainMemObject", cl.Object(c.Result))
			}
		}),
	},
	{
		Name: "commands/each-small-buffer-leaks-a-twin",
		Inject: before(func(x *Injector, c prototype.CreateBuffer) {
			if c.Size.Value <= 16<<10 {
				x.call(c.Func, slices.Clone(c.Args)...)
			}
		}),
	},
}, withQueueProperties...)
