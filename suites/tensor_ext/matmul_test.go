package tensorext

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/internal/api/prototype"
	"clconform/internal/isolate/testdriver"
	"clconform/reports"
)

// None of the drivers that we test on has matmul or gemm. These tests put an emulation in front of PoCL's tensors, to
// show that the cases pass on a correct kernel and fail on a wrong one. The emulation reads the C structs by their
// offsets. This environment variable selects its flaw.
const emulation = "CLCONFORM_TEST_EMULATION"

type emulated struct {
	dtype   uint64
	shape   []uint64
	steps   []uint64
	mutable uint64
	bytes   int
}

func parseDescriptor(desc, layout []byte) (e emulated) {
	rank := int(cl.Uint(desc[:4]))
	e.dtype, e.mutable = cl.Uint(desc[4:8]), cl.Uint(desc[8:16])
	e.shape = cl.View[uint64](bytes.Clone(desc[136:]))[:rank]
	e.steps = make([]uint64, rank)
	step, last := uint64(1), rank*(rank-1)/2
	for k, dim := range cl.View[uint32](layout)[:rank-1] {
		e.steps[dim], last = step, last-int(dim)
		step *= e.shape[dim]
		if len(layout) > 80 {
			step = cl.View[uint64](layout[80:])[k]
		}
	}
	e.steps[last] = step
	e.bytes = int(step*e.shape[last]) * map[uint64]int{14: 4, 15: 8}[e.dtype]
	return e
}

type emulator struct {
	next     cl.Driver
	flaw     string
	tensors  map[cl.Handle]emulated
	expected []emulated
	tail     []byte // the attributes after the descriptors
	args     [4]cl.Handle
}

func emulateProducts(next cl.Driver) cl.Driver {
	if os.Getenv(emulation) == "" {
		return next
	}
	return &emulator{next: next, flaw: os.Getenv(emulation), tensors: map[cl.Handle]emulated{}}
}

func (e *emulator) Do(c *cl.Call) {
	const fake, names = 1, "matmul_exp;gemm_exp\x00"
	switch {
	case c.Func == "clGetDeviceInfo" && cl.Param(c.Arg("param_name").Value) == cl.DeviceBuiltInKernels:
		prototype.Answer(c, []byte(names))
	case c.Func == "clCreateProgramWithDefinedBuiltInKernelsEXP":
		attributes := c.Arg("kernel_attributes").Block.Links[0].Block
		c.Result, e.expected, e.tail = fake, nil, attributes.Bytes[312*len(attributes.Links):]
		for i, link := range attributes.Links {
			e.expected = append(e.expected, parseDescriptor(attributes.Bytes[312*i:], link.Block.Bytes))
		}
		if len(attributes.Bytes) != map[uint64]int{38: 1400, 39: 1072}[cl.Uint(c.Arg("kernel_ids").Block.Bytes)] {
			c.Result, c.Code = 0, cl.InvalidValue
		}
	case c.Func == "clCreateKernel":
		c.Result = fake
	case c.Func == "clSetKernelArg":
		c.Code = e.setArg(int(c.Arg("arg_index").Value), c.Arg("arg_value").Block)
	case c.Func == "clEnqueueNDRangeKernel":
		e.multiply(*c.Arg("command_queue"))
	case !slices.Contains(c.Args, cl.Object(fake)):
		e.next.Do(c)
		if c.Func == "clCreateBufferWithProperties" {
			desc := c.Arg("properties").Block.Links[0].Block
			e.tensors[c.Result] = parseDescriptor(desc.Bytes, desc.Links[0].Block.Bytes)
		}
	}
}

func (e *emulator) setArg(i int, value *cl.Block) cl.Code {
	if i >= len(e.expected) {
		return cl.InvalidArgIndex
	}
	e.args[i] = value.Links[0].Handle
	got, want := e.tensors[e.args[i]], e.expected[i]
	alike := got.dtype == want.dtype && got.shape[0] == want.shape[0] && got.steps[0] == want.steps[0]
	if !alike && want.mutable == 0 && e.flaw != "takes-anything" {
		return cl.InvalidArgValue
	}
	return cl.Success
}

func (e *emulator) multiply(queue cl.Arg) {
	out := len(e.expected) - 1
	data := make([][]byte, out+1)
	move := func(f cl.Func, i int) {
		null := cl.Pointer(nil)
		e.next.Do(&cl.Call{Func: f, Args: []cl.Arg{
			queue, cl.Object(e.args[i]), cl.Int(1), cl.Int(0), cl.Int(len(data[i])), cl.Data(data[i]),
			cl.Int(0), null, null,
		}})
	}
	operands := make([]emulated, out+1)
	for i := range operands {
		operands[i] = e.tensors[e.args[i]]
		data[i] = make([]byte, operands[i].bytes)
		move("clEnqueueReadBuffer", i)
		if e.flaw == "goes-by-attributes" {
			operands[i] = e.expected[i]
		}
	}
	flip := [4]bool{e.tail[0] != 0, e.tail[4] != 0 && e.flaw != "ignores-trans-b"}
	place := func(i int, batch, row, column uint64) uint64 {
		if flip[i] {
			row, column = column, row
		}
		s := append([]uint64{0}, operands[i].steps...)
		s = s[len(s)-3:]
		return (batch*s[0] + row*s[1] + column*s[2]) % uint64(len(data[i])/4)
	}
	get := func(i int, batch, row, column uint64) float64 {
		if operands[i].dtype == 15 {
			return cl.View[float64](data[i])[place(i, batch, row, column)]
		}
		return float64(cl.View[float32](data[i])[place(i, batch, row, column)])
	}
	scale, carry := 1.0, 0.0
	if out == 3 {
		scale, carry = float64(cl.View[float32](e.tail)[2]), float64(cl.View[float32](e.tail)[4])
	}
	shape := append([]uint64{1}, operands[out].shape...)
	shape = shape[len(shape)-3:]
	depth := operands[0].shape[len(operands[0].shape)-1-int(e.tail[0])]
	for i := range shape[0] * shape[1] * shape[2] {
		batch, row, column, sum := i/shape[2]/shape[1], i/shape[2]%shape[1], i%shape[2], 0.0
		for k := range depth {
			sum += get(0, batch, row, k) * get(1, batch, k, column)
		}
		v := scale*sum + carry*get(2, batch, row, column)
		if operands[out].dtype == 15 {
			cl.View[float64](data[out])[place(out, batch, row, column)] = v
		} else {
			cl.View[float32](data[out])[place(out, batch, row, column)] = float32(v)
		}
	}
	move("clEnqueueWriteBuffer", out)
}

func TestProductsOnAnEmulation(t *testing.T) {
	for flaw, noticedBy := range map[string][]string{
		"none":               nil,
		"ignores-trans-b":    {"transpose=b/", "transpose=both/"},
		"goes-by-attributes": {"allowed=true"},
		"takes-anything":     {"allowed=false"},
	} {
		t.Setenv(emulation, flaw)
		w := testdriver.Worker(t, testdriver.PoCL7)
		for _, c := range (harness.Suite{multiply, mutable}).Cases() {
			ran, err := w.Run(t.Context(), c, harness.Settings{Seed: 1})
			should := false
			for _, part := range noticedBy {
				should = should || strings.Contains(c.Name, part)
			}
			status := ran.Result.Status
			noticed := status == reports.Fail || status == reports.Warn
			if err != nil || noticed != should || !should && status != reports.Pass {
				t.Errorf("with the flaw %s, %s: %v %s %s", flaw, c.Name, err, status, ran.Result.Message)
			}
		}
	}
}
