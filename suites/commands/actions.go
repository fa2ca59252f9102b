package commands

import (
	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/memory"
	"clconform/suites/internal/sequences"
)

// This file lists the commands that the event tests run on. A sequences.Composer builds a sequence of steps (commands
// and host operations), which then runs on the device and on the model in reference/memory.

// commandKinds are the kinds of object that have commands of their own.
var commandKinds = []memory.Kind{memory.Buffer, memory.Image2D, memory.SVM}

// An action is one clEnqueue function. The event tests run once for each action.
type action struct {
	command cl.CommandType
	kind    memory.Kind // the kind of memory object that the command works on
	// step adds any steps that must come before the command, and returns the command.
	step func(c *sequences.Composer, id memory.ObjectID) memory.Step
}

var actions = []named[action]{
	{"kernel", action{cl.CommandNDRangeKernel, memory.Buffer, accessBy("kernel_store")}},
	{"read_buffer", action{cl.CommandReadBuffer, memory.Buffer, accessBy("read")}},
	{"write_buffer", action{cl.CommandWriteBuffer, memory.Buffer, accessBy("write")}},
	{"copy_buffer", action{cl.CommandCopyBuffer, memory.Buffer, accessBy("copy_in")}},
	{"read_rect", action{cl.CommandReadBufferRect, memory.Buffer, accessBy("read_rect")}},
	{"write_rect", action{cl.CommandWriteBufferRect, memory.Buffer, accessBy("write_rect")}},
	{"copy_rect", action{cl.CommandCopyBufferRect, memory.Buffer, accessBy("copy_rect_in")}},
	{"fill_buffer", action{cl.CommandFillBuffer, memory.Buffer, accessBy("fill")}},
	{"map_buffer", action{cl.CommandMapBuffer, memory.Buffer, accessBy("map_read")}},
	{"unmap", action{cl.CommandUnmapMemObject, memory.Buffer, unmap}},
	{"migrate", action{cl.CommandMigrateMemObjects, memory.Buffer, onObject(memory.Migrate)}},
	{"marker", action{cl.CommandMarker, memory.Buffer, bare(memory.Marker)}},
	{"barrier", action{cl.CommandBarrier, memory.Buffer, bare(memory.Barrier)}},
	{"read_image", action{cl.CommandReadImage, memory.Image2D, accessBy("read")}},
	{"write_image", action{cl.CommandWriteImage, memory.Image2D, accessBy("write")}},
	{"copy_image", action{cl.CommandCopyImage, memory.Image2D, accessBy("copy_from_image")}},
	{"image_to_buffer", action{cl.CommandCopyImageToBuffer, memory.Image2D, accessBy("copy_out")}},
	{"buffer_to_image", action{cl.CommandCopyBufferToImage, memory.Image2D, accessBy("copy_in")}},
	{"fill_image", action{cl.CommandFillImage, memory.Image2D, accessBy("fill")}},
	{"map_image", action{cl.CommandMapImage, memory.Image2D, accessBy("map_read")}},
	{"svm_copy", action{cl.CommandSVMMemcpy, memory.SVM, accessBy("copy_in")}},
	{"svm_fill", action{cl.CommandSVMMemfill, memory.SVM, accessBy("fill")}},
	{"svm_map", action{cl.CommandSVMMap, memory.SVM, accessBy("map_read")}},
	{"svm_unmap", action{cl.CommandSVMUnmap, memory.SVM, unmap}},
	{"svm_free", action{cl.CommandSVMFree, memory.SVM, onObject(memory.Free)}},
}

// accessBy returns a step that reads or writes the middle of the object. way is a name from sequences.Ways.
func accessBy(way string) func(*sequences.Composer, memory.ObjectID) memory.Step {
	w := sequences.Named(way)
	return func(c *sequences.Composer, id memory.ObjectID) memory.Step { return c.Use(w, id, sequences.Inner) }
}

func unmap(c *sequences.Composer, id memory.ObjectID) memory.Step {
	step := c.Use(sequences.Plain(memory.MapWrite), id, sequences.Inner)
	step.Blocking = true
	return memory.Step{Op: memory.Unmap, Of: c.Do(step)}
}

func onObject(op memory.Op) func(*sequences.Composer, memory.ObjectID) memory.Step {
	return func(_ *sequences.Composer, id memory.ObjectID) memory.Step {
		return memory.Step{Op: op, To: memory.Place{Object: id}}
	}
}

func bare(op memory.Op) func(*sequences.Composer, memory.ObjectID) memory.Step {
	return func(*sequences.Composer, memory.ObjectID) memory.Step { return memory.Step{Op: op} }
}

// start begins a sequence in a queue with profiling. It returns the command, which the caller must add to the sequence.
func (a action) start(t *harness.T) (*sequences.Composer, memory.Step) {
	c := sequences.Compose(t.Rand(), sequences.Survey(t, false), memory.Queue{Profiling: true})
	step := a.step(c, c.Ready(c.Shape(a.kind, small)))
	step.Event = true
	return c, step
}

func programOfAction(a named[action]) string { return programOf(a.value.kind) }
