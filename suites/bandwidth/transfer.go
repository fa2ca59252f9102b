package bandwidth

import (
	"time"

	"clconform/harness"
	"clconform/harness/bench"
	"clconform/harness/cl"
)

// This file measures transfers. In a bench.Work, Run is what is timed, and Prepare runs untimed before it. Scrub makes
// the destination wrong before a run, and Verify checks it afterwards. useBuffer enqueues a tiny kernel, which forces
// the transfer.

var transferRule = harness.API("Reading, Writing and Copying Buffer Objects")

type (
	direction  string
	hostMemory string
	transfer   struct {
		direction direction
		host      hostMemory
	}
)

const (
	toDevice direction = "to_device"
	toHost   direction = "to_host"

	pageable   hostMemory = "pageable"
	unaligned  hostMemory = "unaligned" // pageable, at an odd address
	pinnedHost hostMemory = "pinned"
	mapped     hostMemory = "mapped"
)

// touch returns a function that enqueues a tiny kernel on a buffer. This forces the transfer: a driver may delay it
// until a kernel needs the data, or keep a host copy until a kernel could have changed the buffer.
func touch(t *harness.T, buffer *cl.Mem) func() error {
	kernel := t.Kernel(scrambleSource+bufferSource, bufferOptions(t, 4), "touch")
	return func() error { return kernel.Launch(cl.Range{Global: []int{1}}, buffer, cl.Value[uint32](0)) }
}

// hostTransfer measures blocking transfers between the host and a buffer, for each kind of host memory.
var hostTransfer = harness.Test[transfer]{
	Name: "bandwidth/transfer",
	Rule: transferRule,
	Params: harness.Combine(func(p *transfer) harness.Fields {
		return harness.Fields{
			harness.Vary("", &p.direction, toDevice, toHost),
			harness.Vary("host", &p.host, pageable, unaligned, pinnedHost, mapped),
		}
	}),
	Program: func(transfer) string { return buffer.Name },
	Run: func(t *harness.T, p transfer) {
		size, data := transferSize(t), newRandomData(t)
		device := data.upload(t, size)
		useBuffer := touch(t, device)
		work := bench.Work{Bytes: size, Clock: bench.Host, Floor: transferFloor(t, device, size)}
		var host []byte
		switch p.host {
		case mapped:
			mappedTransfer(t, p.direction, work, device, data, useBuffer)
			return
		case pinnedHost:
			host = harness.Must(t.CL().PinnedMemory(size))
		case pageable:
			host = t.CL().HostMemory(size, 0)
		case unaligned:
			host = t.CL().HostMemory(size, 1)
		}
		if p.direction == toDevice {
			data.fill(host)
			work = withUploadCheck(t, work, device, data, host)
			work.Run = func(bench.Launch) error {
				harness.Do(device.Write(0, host))
				return useBuffer()
			}
		} else {
			work.Scrub = func() {
				evictHostCache(t, device, host)
				data = refreshData(t, device, size)
			}
			work.Verify = func(bench.Launch) { compare(t, 0, host, data.stream) }
			work.Prepare = func() { harness.Do(useBuffer()) }
			work.Run = func(bench.Launch) error { return device.Read(0, host) }
		}
		bench.Measure(t, work)
	},
}

func transferSize(t *harness.T) int {
	return min(bufferSize(t, footprint(t), 2), 256<<20, largestPinned(t))
}

// transferFloor is the shortest believable time for a transfer: an eighth of the time of a copy within the device.
func transferFloor(t *harness.T, device *cl.Mem, size int) time.Duration {
	if !t.Settings().Bench {
		return 0
	}
	other := newBuffer(t, size)
	defer func() { harness.Do(other.Release()) }()
	return bench.Fastest(t, func() error { return device.CopyTo(other, 0, 0, size) }) / 8
}

// refreshData puts new data on the device, so that any copy on the host, ours or the driver's, is out of date.
func refreshData(t *harness.T, device *cl.Mem, size int) randomData {
	data := newRandomData(t)
	data.store(device, size)
	return data
}

// evictHostCache lets the device overwrite host memory. The previous check left that memory in the host's caches, which
// slows a transfer into it.
func evictHostCache(t *harness.T, device *cl.Mem, host []byte) {
	if t.Settings().Bench && !onCPU(t) {
		harness.Do(device.Read(0, host))
	}
}

// mappedTransfer times the map that brings data to the host, or the unmap that takes it to the device.
func mappedTransfer(
	t *harness.T, d direction, work bench.Work, device *cl.Mem, data randomData, useBuffer func() error,
) {
	var mapping *cl.Mapping
	unmap := func() {
		if mapping != nil {
			harness.Do(mapping.Unmap())
			mapping = nil
		}
	}
	defer unmap()
	size := work.Bytes
	if d == toDevice {
		work = withUploadCheck(t, work, device, data, nil)
		work.Prepare = func() {
			mapping = harness.Must(device.Map(cl.MapWriteInvalidateRegion, 0, size))
			data.fill(mapping.Bytes)
		}
		work.Run = func(bench.Launch) error {
			unmap()
			return useBuffer()
		}
	} else {
		work.Scrub = func() {
			unmap()
			data = refreshData(t, device, size)
		}
		work.Verify = func(bench.Launch) { compare(t, 0, mapping.Bytes, data.stream) }
		work.Prepare = func() { harness.Do(useBuffer()) }
		work.Run = func(bench.Launch) (err error) {
			mapping, err = device.Map(cl.MapRead, 0, size)
			return err
		}
	}
	bench.Measure(t, work)
}

const (
	opFill    operation = "fill"
	opLatency operation = "latency"
)

// deviceTransfer measures clEnqueueCopyBuffer, clEnqueueFillBuffer and the latency of a launch.
var deviceTransfer = harness.Test[operation]{
	Name:    "bandwidth/transfer",
	Rule:    transferRule,
	Params:  harness.Each("", opCopy, opFill, opLatency),
	Program: func(operation) string { return buffer.Name },
	Run: func(t *harness.T, op operation) {
		if op == opLatency {
			bench.Measure(t, smallestLaunch(t, bench.Latency))
			return
		}
		size, data := bufferSize(t, footprint(t), 2), newRandomData(t)
		var work bench.Work
		var out *cl.Mem
		if op == opCopy {
			in := data.upload(t, size)
			work = bench.Work{Bytes: 2 * size, Run: func(bench.Launch) error { return in.CopyTo(out, 0, 0, size) }}
		} else {
			pattern := t.Random(16)
			for at := 0; at < len(data); at += len(pattern) {
				copy(data[at:], pattern)
			}
			work = bench.Work{Bytes: size, Run: func(bench.Launch) error { return out.Fill(pattern, 0, size) }}
		}
		out = newBuffer(t, size)
		bench.Measure(t, withOutputCheck(t, work, out, size, data.stream))
	},
}
