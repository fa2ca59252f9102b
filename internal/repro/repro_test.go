package repro

import (
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness/cl"
)

func TestNumbersGetTheirNames(t *testing.T) {
	g := NewWithT(t)
	g.Expect(constantText("cl_mem_flags", 0x24|1<<19)).To(Equal("CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR | 524288"))
	g.Expect(constantText("cl_mem_flags", 0)).To(Equal("0"))
	g.Expect(constantText("cl_channel_order", 0x10b5)).To(Equal("CL_RGBA"))
	g.Expect(constantText("cl_device_info", 0x7777)).To(Equal("0x7777"))
	g.Expect(constantText("size_t", 0x10b5)).To(Equal("4277"))
}

func TestAReproducerDefinesTheConstantsThatOldHeadersLack(t *testing.T) {
	b := &Bundle{Body: []string{"f(CL_DEVICE_NAME, CL_DEVICE_SUB_GROUP_SIZES_INTEL);"}}
	NewWithT(t).Expect(b.Definitions()).To(ConsistOf(ContainSubstring("#define CL_DEVICE_SUB_GROUP_SIZES_INTEL 16648")))
}

// stepsOf reads one call from each line. It also gives the steps whose lines do not begin with a dash.
func stepsOf(calls string) (steps, undashed []step) {
	for line := range strings.Lines(calls) {
		call, dashed := strings.CutPrefix(strings.TrimSpace(line), "-")
		result, function, _ := strings.Cut(call, " = ")
		function, _, _ = strings.Cut(function, "(")
		s := step{Index: len(steps), Func: cl.Func(function), Call: call, Result: strings.TrimPrefix(result, "status")}
		if steps = append(steps, s); !dashed {
			undashed = append(undashed, s)
		}
	}
	return steps, undashed
}

func TestCuttingKeepsWhatTheCheckRestsOn(t *testing.T) {
	// A line that begins with a dash must go.
	const calls = `buffer1 = clCreateBuffer()
		-buffer2 = clCreateBuffer()
		buffer3 = clCreateSubBuffer(buffer1)
		-buffer4 = clCreateSubBuffer(buffer1)
		kernel6 = clCreateKernel("buffer2")
		-status = clSetKernelArg(kernel6, 1, &buffer2)
		-status = clEnqueueNDRangeKernel(kernel6)
		-status = clFinish()
		-status = clReleaseMemObject(buffer4)
		-status = clFinish()
		status = clSetKernelArg(kernel6, 1, &buffer3)
		status = clEnqueueNDRangeKernel(kernel6)
		status = clFinish()
		-status = clEnqueueReadBuffer(buffer1, host7)
		status = clEnqueueReadBuffer(buffer1, host8)`
	steps, want := stepsOf(calls)
	g, check := NewWithT(t), finalCheck{Statements: []string{"return judge_values(host8);"}}
	g.Expect(prune(steps, check)).To(Equal(want))
	watched := append(slices.Clone(steps), step{Func: "clSetMemObjectDestructorCallback"})
	g.Expect(prune(watched, check)).To(Equal(watched))
	steps = append(steps, step{Call: "status = clWaitForEvents(1, &event9)"})
	g.Expect(prune(steps, check)).To(Equal(steps), "an event may order anything")
}

func TestCuttingKeepsTheStateThatTheLastCallDependsOn(t *testing.T) {
	for _, calls := range []string{
		`kernel1 = clCreateKernel(program1, "k")
		-kernel2 = clCreateKernel(program2, "k")
		status = clBuildProgram(program1, 0)`,

		`mapped1 = clEnqueueMapBuffer(buffer1)
		-mapped2 = clEnqueueMapBuffer(buffer2)
		status = clGetMemObjectInfo(buffer1, CL_MEM_MAP_COUNT)`,

		`status = clSetKernelArg(kernel1, 0, 512, NULL)
		-status = clSetKernelArg(kernel2, 0, 512, NULL)
		status = clGetKernelWorkGroupInfo(kernel1, CL_KERNEL_LOCAL_MEM_SIZE)`,

		`status = clSetKernelArg(kernel1, 0, &buffer1)
		status = clEnqueueTask(kernel1)
		status = clEnqueueReadBuffer(buffer1, host1)`,

		`status = clCommandFillBufferKHR(object1, buffer1)
		status = clEnqueueCommandBufferKHR(object1)
		status = clEnqueueReadBuffer(buffer1, host1)`,

		`status = clSetKernelArg(kernel1, 0, &buffer1)
		kernel2 = clCloneKernel(kernel1)
		status = clEnqueueNDRangeKernel(kernel2)
		status = clEnqueueReadBuffer(buffer1, host1)`,

		`status = clSetKernelArgMemPointerINTEL(kernel1, 0, object1)
		status = clEnqueueNDRangeKernel(kernel1)
		status = clEnqueueMemcpyINTEL(host1, object1)`,
	} {
		steps, want := stepsOf(calls)
		NewWithT(t).Expect(prune(steps, finalCheck{LastStatus: true})).To(Equal(want), calls)
	}
}

// record gives the steps for some calls to a driver that returns a new object from each.
func record(t *testing.T, calls ...*cl.Call) []step {
	t.Helper()
	last := cl.Handle(100)
	driver := cl.DriverFunc(func(c *cl.Call) {
		if returnsObject(c) {
			last++
			c.Result = last
		}
	})
	r := &Recorder{next: driver, dir: t.TempDir(), names: map[cl.Handle]string{0: "NULL", 1: "context", 2: "program9"}}
	for _, c := range calls {
		r.Do(c)
	}
	NewWithT(t).Expect(r.Err()).To(Succeed())
	return r.steps
}

var null, statusArg = cl.Pointer(nil), cl.Arg{Kind: cl.StatusArg}

func pointerTo(b *cl.Block) cl.Arg { return cl.Pointer(cl.Pointers(cl.Link{Block: b})) }

func TestNothingIsCutAfterAProgramWithGlobalVariables(t *testing.T) {
	for source, want := range map[string]bool{
		"global uint total = 1;":                           true,
		"void f() {\n\tstatic global int calls;\n}":        true,
		"kernel void k(int n,\nglobal int *p) { *p = n; }": false,
		"kernel void k() {\n\tglobal int *pointer = 0;\n}": false,
	} {
		steps := record(t, &cl.Call{
			Func: "clCreateProgramWithSource",
			Args: []cl.Arg{cl.Object(1), cl.Int(1), pointerTo(cl.Text(source)), null, statusArg},
		})
		NewWithT(t).Expect(prune(steps, finalCheck{}) != nil).To(Equal(want), source)
	}
}

func TestAnInvalidCallKeepsItsMistake(t *testing.T) {
	binary := pointerTo(&cl.Block{Bytes: make([]byte, 64)})
	fromBinary := func(lengths, binaries cl.Arg) *cl.Call {
		args := []cl.Arg{cl.Object(0), cl.Int(1), null, lengths, binaries, null, statusArg}
		return &cl.Call{Func: "clCreateProgramWithBinary", Args: args}
	}
	fetch := []cl.Arg{cl.Object(2), cl.Int(cl.ProgramBinaries), cl.Int(8), binary, null}
	steps := record(t,
		&cl.Call{Func: "clGetProgramInfo", Args: fetch},
		fromBinary(cl.Data([]int{64}), binary),
		fromBinary(null, binary),
		fromBinary(cl.Data([]int{64}), null),
		&cl.Call{Func: "clRetainKernel", Args: []cl.Arg{cl.Object(2)}},
	)
	for i, want := range []string{
		"(NULL, 1, NULL, (size_t[]){binary_size(program9)}, POINTERS(binary_of(program9)), NULL",
		"(NULL, 1, NULL, NULL, POINTERS(binary_of(program9)), NULL",
		"(NULL, 1, NULL, (size_t[]){64}, NULL, NULL",
		"clRetainKernel((void *)program9)",
	} {
		NewWithT(t).Expect(steps[1+i].Call).To(ContainSubstring(want))
	}
}
