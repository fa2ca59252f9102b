package hostapi

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
)

// This file checks the pipe functions of OpenCL C.

//go:embed extension_pipes.cl
var pipesSource string

const (
	pipeCapacity   = 96
	pipePacketSize = 12
	pipeReserved   = 4 // the packets in a work-item's reservation
	pipeGroupSize  = 12
)

// sharingABuild is like [scenarios], for rows that have common needs and one program. The rows that fullOnly names are
// not in the quick profile.
func sharingABuild(
	name string, rule harness.Rule, common []harness.Need, fullOnly []string, rows ...scenario,
) harness.Declaration {
	return harness.Test[scenario]{
		Name: "api/" + name, Rule: rule,
		Params: harness.Each("", rows...).QuickOnly(func(sc scenario) bool {
			return !slices.Contains(fullOnly, sc.name)
		}),
		Needs: func(sc scenario) []harness.Need { return slices.Concat(common, sc.needs) },
		Run:   func(t *harness.T, sc scenario) { sc.run(newFixture(t)) },
	}
}

// pipeKernel builds the kernels for sub-groups apart, so that a driver which lacks their functions still runs the rest.
func (s fixture) pipeKernel(name string) *cl.Kernel {
	options := fmt.Sprintf("%s -D COUNT=%d -D RESERVED=%d", s.Device.Language(), pipeCapacity, pipeReserved)
	return s.t.Kernel(pipesSource, options+harness.DefineIf(strings.HasSuffix(name, "_sub_group"), "SUB_GROUPS"), name)
}

func (s fixture) packetPipe() *cl.Mem {
	given := args{"pipe_packet_size": cl.Int(pipePacketSize), "pipe_max_packets": cl.Int(pipeCapacity)}
	return s.call("clCreatePipe", given).object.Mem()
}

func (s fixture) randomWords(count int) []uint32 { return cl.View[uint32](s.t.Random(4 * count)) }

func (s fixture) zeros(count int) *cl.Mem { return s.words(make([]uint32, count)...) }

// statuses gives what write_in_order and read_in_order store for some successes and then some refusals.
func statuses(successes, refusals int) []uint32 {
	return slices.Concat(slices.Repeat([]uint32{1}, successes), slices.Repeat([]uint32{2}, refusals))
}

// A fifo is a pipe that one work-item uses at a time, together with the model of its content.
type fifo struct {
	fixture
	pipe    *cl.Mem
	content []uint32
}

func (f *fifo) write(count int) {
	values, status := f.randomWords(count), f.zeros(count)
	writer := f.pipeKernel("write_in_order")
	harness.Do(writer.Launch(items(1), f.pipe, f.words(values...), status, uintArg(uint32(count))))
	taken := min(count, pipeCapacity-len(f.content))
	f.checkWords("write_pipe returns the wrong status", status, statuses(taken, count-taken)...)
	f.content = append(f.content, values[:taken]...)
}

func (f *fifo) read(count int) {
	out, status := f.zeros(pipeCapacity), f.zeros(count)
	harness.Do(f.pipeKernel("read_in_order").Launch(items(1), f.pipe, out, status, uintArg(uint32(count))))
	given := min(count, len(f.content))
	f.checkWords("read_pipe returns the wrong status", status, statuses(given, count-given)...)
	if given > 0 {
		f.checkWords("a pipe does not give its packets in order", out, f.content[:given]...)
	}
	f.content = f.content[given:]
}

// query checks the number of packets, which cannot be stale because no other kernel runs.
func (f *fifo) query() {
	for _, kernel := range []string{"query_reader", "query_writer"} {
		out := f.zeros(2)
		harness.Do(f.pipeKernel(kernel).Launch(items(1), f.pipe, out))
		f.checkWords("get_pipe_num_packets or get_pipe_max_packets is wrong", out, uint32(len(f.content)), pipeCapacity)
	}
}

// send passes fewer packets than the pipe can take from the kernel write_NAME to the kernel read_NAME.
func (s fixture) send(pipe *cl.Mem, name string) {
	const count = pipeCapacity - pipeGroupSize
	writer, reader := s.pipeKernel("write_"+name), s.pipeKernel("read_"+name)
	r := items(count / pipeReserved)
	if name != "work_item" {
		r = cl.Range{Global: []int{count}, Local: []int{pipeGroupSize}}
		s.t.RequireGroup(writer, pipeGroupSize)
		s.t.RequireGroup(reader, pipeGroupSize)
	}
	values, out := s.randomWords(count), s.zeros(pipeCapacity)
	harness.Do(writer.Launch(r, pipe, s.words(values...)))
	harness.Do(reader.Launch(r, pipe, out))
	s.checkWords("a packet is lost, changed, or out of place in its reservation", out, values...)
}

func sending(name string, features ...harness.Need) scenario {
	return scenario{name, features, func(s fixture) { s.send(s.packetPipe(), name) }}
}

func onFifo(name string, steps func(*fifo)) scenario {
	return scenario{name, nil, func(s fixture) { steps(&fifo{fixture: s, pipe: s.packetPipe()}) }}
}

var pipeFunctions = sharingABuild("language/pipe", harness.OpenCLC("Pipe Functions"),
	needs(hasPipes, harness.LanguageFeature("__opencl_c_pipes")), []string{"sub_group", "wrap_around"},
	onFifo("in_order", func(f *fifo) {
		f.query()
		f.write(50)
		f.query()
		f.read(30)
		f.write(40)
		f.query()
		f.read(60)
	}),
	onFifo("empty", func(f *fifo) {
		f.read(1)
		f.write(3)
		f.read(4)
	}),
	onFifo("full", func(f *fifo) {
		f.write(pipeCapacity + 2)
		f.read(pipeCapacity)
	}),
	scenario{"refused_reservation", nil, func(s fixture) {
		for _, kernel := range []string{"overfill", "overdraw"} {
			isValid := s.words(2)
			harness.Do(s.pipeKernel(kernel).Launch(items(1), s.packetPipe(), isValid))
			s.checkWords("a reservation of more packets than the pipe can give is valid", isValid, 0)
		}
	}},
	sending("plain"),
	sending("work_item"),
	sending("work_group"),
	sending("sub_group", hasSubGroupFunctions),
	// More packets pass through the pipe than it can take at once, so a driver's ring buffer wraps around.
	onFifo("wrap_around", func(f *fifo) {
		f.t.Spoil() // a driver that misses the end of its ring buffer writes outside it
		f.write(70)
		f.read(50)
		f.write(60)
		f.query()
		f.read(80)
		for _, name := range []string{"plain", "work_item", "work_group"} {
			f.send(f.pipe, name)
		}
	}),
)
