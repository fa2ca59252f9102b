package bandwidth

import (
	"time"

	"clconform/harness"
	"clconform/harness/bench"
	"clconform/harness/cl"
)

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

// touch gives a function that queues the smallest kernel on a buffer. A driver may put a transfer off until a kernel
// needs the data, or keep a host copy until a kernel could have changed it.
func touch(t *harness.T, buffer *cl.Mem) func() error {
	kernel := t.Kernel(scrambleSource+bufferSource, bufferOptions(t, 4), "touch")
	return func() error { return kernel.Launch(cl.Range{Global: []int{1}}, buffer, cl.Value[uint32](0)) }
}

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
		size, data := transferSize(t), newNoise(t)
		device := data.upload(t, size)
		use := touch(t, device)
		work := bench.Work{Bytes: size, Clock: bench.Host, Floor: transferFloor(t, device, size)}
		var host []byte
		switch p.host {
		case mapped:
			mappedTransfer(t, p.direction, work, device, data, use)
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
			work = sending(t, work, device, data, host)
			work.Run = func(bench.Launch) error {
				harness.Do(device.Write(0, host))
				return use()
			}
		} else {
			work.Scrub = func() {
				uncache(t, device, host)
				data = renew(t, device, size)
			}
			work.Verify = func(bench.Launch) { compare(t, 0, host, data.stream) }
			work.Prepare, work.Run = func() { harness.Do(use()) }, func(bench.Launch) error { return device.Read(0, host) }
		}
		bench.Measure(t, work)
	},
}

func transferSize(t *harness.T) int { return min(share(t, footprint(t), 2), 256<<20, largestPinned(t)) }

// transferFloor is an eighth of the time to read and write the bytes on the device. To move them once takes longer.
func transferFloor(t *harness.T, device *cl.Mem, size int) time.Duration {
	if !t.Settings().Bench {
		return 0
	}
	other := newBuffer(t, size)
	defer func() { harness.Do(other.Release()) }()
	return bench.Fastest(t, func() error { return device.CopyTo(other, 0, 0, size) }) / 8
}

// renew puts new data on the device, which outdates any copy on the host: ours, or one that the driver keeps.
func renew(t *harness.T, device *cl.Mem, size int) noise {
	data := newNoise(t)
	data.store(device, size)
	return data
}

// uncache has a device overwrite host memory. The last check left that in the host's caches, where it slows a transfer.
func uncache(t *harness.T, device *cl.Mem, host []byte) {
	if t.Settings().Bench && !onCPU(t) {
		harness.Do(device.Read(0, host))
	}
}

// mappedTransfer times the map that brings data to the host, or the unmap that takes it to the device.
func mappedTransfer(t *harness.T, d direction, work bench.Work, device *cl.Mem, data noise, use func() error) {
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
		work = sending(t, work, device, data, nil)
		work.Prepare = func() {
			mapping = harness.Must(device.Map(cl.MapWriteInvalidateRegion, 0, size))
			data.fill(mapping.Bytes)
		}
		work.Run = func(bench.Launch) error {
			unmap()
			return use()
		}
	} else {
		work.Scrub = func() {
			unmap()
			data = renew(t, device, size)
		}
		work.Verify = func(bench.Launch) { compare(t, 0, mapping.Bytes, data.stream) }
		work.Prepare = func() { harness.Do(use()) }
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
		size, data := share(t, footprint(t), 2), newNoise(t)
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
		bench.Measure(t, writing(t, work, out, size, data.stream))
	},
}
