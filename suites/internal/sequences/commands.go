package sequences

import (
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/constants"
	"clconform/reference/memory"
)

// This file makes the OpenCL call for each command of a sequence. A step describes the command, and its From and To are
// the source and the target.

var (
	mapFlags = map[memory.Op]cl.MapFlags{
		memory.MapRead: cl.MapRead, memory.MapWrite: cl.MapWrite, memory.MapInvalidate: cl.MapWriteInvalidateRegion,
	}
	migrationFlags = map[memory.Op]cl.MigrationFlags{
		memory.Migrate:       0,
		memory.MigrateToHost: cl.MigrateMemObjectHost,
		memory.Discard:       cl.MigrateMemObjectContentUndefined,
	}
)

func isMigration(op memory.Op) bool {
	_, is := migrationFlags[op]
	return is
}

// command is a step that has been enqueued or recorded.
type command struct {
	event    *cl.Event
	recorded *cl.Recorded // set if the command is in a command-buffer
	host     []byte       // of a read or write, or a fill's pattern
	mapping  *cl.Mapping
	isUsed   bool // the host is done with the mapping
}

func boxOf(step memory.Step, p memory.Place) cl.Box {
	return cl.Box{Origin: p.Origin, Region: step.Extent}
}

func rectOf(p memory.Place) cl.Rect {
	return cl.Rect{Origin: p.Origin, RowPitch: p.RowPitch, SlicePitch: p.SlicePitch}
}

var (
	null       = cl.Pointer(nil)
	errcodeRet = cl.Arg{Kind: cl.StatusArg}
)

// call makes a call that package cl has no method for.
func (p *executor) call(f cl.Func, args ...cl.Arg) error {
	return p.context.Do(&cl.Call{Func: f, Args: args})
}

// enqueue makes the call of a command.
func (p *executor) enqueue(step memory.Step, c *command) error {
	target := p.objects[step.To.Object]
	switch op := step.Op; {
	case op == memory.Read:
		return p.read(step, c.host)
	case op == memory.Write:
		return p.write(step, c.host)
	case op == memory.Copy:
		return p.copy(step)
	case op == memory.Fill:
		return p.fill(step, c.host)
	case step.Using != 0:
		return p.launchKernelObject(step)
	case step.Indirect:
		return p.launchIndirect(step)
	case step.Children != memory.NoChildren:
		return p.launchParent(step)
	case op == memory.Kernel:
		return p.launch(step)
	case op == memory.WritePipe || op == memory.ReadPipe:
		return p.launchOnPipe(step)
	case op == memory.Signal:
		return p.enqueueOnSemaphore("clEnqueueSignalSemaphoresKHR", step)
	case op == memory.WaitSemaphore:
		return p.enqueueOnSemaphore("clEnqueueWaitSemaphoresKHR", step)
	case op.Maps():
		return p.mapInto(step, c)
	case op == memory.Unmap:
		return p.unmap(p.Step(step.Of))
	case isMigration(op) && target.svm != nil:
		return target.svm.Migrate(migrationFlags[op])
	case isMigration(op) && target.usm != nil:
		return p.migrateUSM(target, migrationFlags[op])
	case isMigration(op):
		return target.mem.Migrate(migrationFlags[op])
	case op == memory.Free:
		return target.svm.Free()
	case op == memory.Marker:
		return p.context.Marker()
	}
	return p.context.Barrier()
}

// enqueueOnSemaphore signals or waits for the step's semaphore, and creates that at its first use.
func (p *executor) enqueueOnSemaphore(f cl.Func, step memory.Step) error {
	number := p.Result(step.ID).Semaphore
	if number == len(p.semaphores) {
		properties := cl.Data([]uint64{constants.SemaphoreTypeKHR, constants.SemaphoreTypeBinaryKHR, 0})
		create := &cl.Call{
			Func: "clCreateSemaphoreWithPropertiesKHR",
			Args: []cl.Arg{cl.Object(p.context.Handle), properties, errcodeRet},
		}
		harness.Do(p.context.Do(create))
		p.semaphores = append(p.semaphores, p.context.Adopt("clReleaseSemaphoreKHR", create.Result))
	}
	list := cl.Pointer(cl.Pointers(cl.Link{Handle: p.semaphores[number].Handle}))
	return p.context.Enqueue(f, cl.Int(1), list, null)
}

func (p *executor) read(step memory.Step, into []byte) error {
	from, host := p.objects[step.From.Object], step.To
	switch {
	case from.pointer != nil:
		return p.copyPointers(step, into, p.bytesAt(step, step.From))
	case p.Object(step.From.Object).Kind.IsImage():
		return from.mem.ReadImage(boxOf(step, step.From), host.RowPitch, host.SlicePitch, into)
	case step.Rect:
		return from.mem.ReadRect(rectOf(step.From), rectOf(host), step.Extent, into)
	}
	return from.mem.Read(step.From.Origin[0], into)
}

func (p *executor) write(step memory.Step, from []byte) error {
	to, host := p.objects[step.To.Object], step.From
	switch {
	case to.pointer != nil:
		return p.copyPointers(step, p.bytesAt(step, step.To), from)
	case p.Object(step.To.Object).Kind.IsImage():
		return to.mem.WriteImage(boxOf(step, step.To), host.RowPitch, host.SlicePitch, from)
	case step.Rect:
		return to.mem.WriteRect(rectOf(step.To), rectOf(host), step.Extent, from)
	}
	return to.mem.Write(step.To.Origin[0], from)
}

func (p *executor) copy(step memory.Step) error {
	from, to := p.objects[step.From.Object], p.objects[step.To.Object]
	fromImage, toImage := p.Object(step.From.Object).Kind.IsImage(), p.Object(step.To.Object).Kind.IsImage()
	switch {
	case from.pointer != nil:
		return p.copyPointers(step, p.bytesAt(step, step.To), p.bytesAt(step, step.From))
	case fromImage && toImage:
		return from.mem.CopyImageTo(to.mem, boxOf(step, step.From), step.To.Origin)
	case fromImage:
		return from.mem.CopyImageToBuffer(to.mem, boxOf(step, step.From), step.To.Origin[0])
	case toImage:
		return from.mem.CopyBufferToImage(to.mem, step.From.Origin[0], boxOf(step, step.To))
	case step.Rect:
		return from.mem.CopyRectTo(to.mem, rectOf(step.From), rectOf(step.To), step.Extent)
	}
	return from.mem.CopyTo(to.mem, step.From.Origin[0], step.To.Origin[0], step.Extent[0])
}

func (p *executor) fill(step memory.Step, pattern []byte) error {
	to := p.objects[step.To.Object]
	switch {
	case to.pointer != nil:
		return p.fillPointer(step, pattern)
	case !p.Object(step.To.Object).Kind.IsImage():
		return to.mem.Fill(pattern, step.To.Origin[0], step.Extent[0])
	}
	var colour [4]uint32
	for i, channel := range slices.Collect(slices.Chunk(pattern, len(pattern)/4)) {
		colour[i] = uint32(cl.Uint(channel))
	}
	return to.mem.FillImage(boxOf(step, step.To), colour)
}

func (p *executor) mapInto(step memory.Step, c *command) (err error) {
	to, o, flags := p.objects[step.To.Object], p.Object(step.To.Object), mapFlags[step.Op]
	switch {
	case to.pointer != nil:
		c.mapping = &cl.Mapping{Bytes: p.bytesAt(step, step.To)}
		err = p.context.MapSVM(flags, c.mapping.Bytes)
	case o.Kind.IsImage():
		c.mapping, err = to.mem.MapImage(flags, boxOf(step, step.To), imageKinds[o.Kind], o.Unit())
	default:
		c.mapping, err = to.mem.Map(flags, step.To.Origin[0], step.Extent[0])
	}
	return err
}

func (p *executor) unmap(mapped memory.Step) error {
	mapping := p.commands[mapped.ID].mapping
	if p.objects[mapped.To.Object].pointer != nil {
		return p.context.UnmapSVM(mapping.Bytes)
	}
	return mapping.Unmap()
}
