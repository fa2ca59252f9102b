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
	var steps, want []step
	for line := range strings.Lines(calls) {
		call, goes := strings.CutPrefix(strings.TrimSpace(line), "-")
		result, function, _ := strings.Cut(call, " = ")
		function, _, _ = strings.Cut(function, "(")
		s := step{Func: cl.Func(function), Call: call, Result: strings.TrimPrefix(result, "status")}
		if steps = append(steps, s); !goes {
			want = append(want, s)
		}
	}
	g, check := NewWithT(t), finalCheck{Statements: []string{"return judge_values(host8);"}}
	g.Expect(prune(steps, check)).To(Equal(want))
	watched := append(slices.Clone(steps), step{Func: "clSetMemObjectDestructorCallback"})
	g.Expect(prune(watched, check)).To(Equal(watched))
	steps = append(steps, step{Call: "status = clWaitForEvents(1, &event9)"})
	g.Expect(prune(steps, check)).To(Equal(steps), "an event may order anything")
}
