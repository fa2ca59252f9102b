package repro

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"clconform/harness/cl"
)

func TestTheConstantsAreThoseOfTheHeaders(t *testing.T) {
	source := "#define CL_TARGET_OPENCL_VERSION 300\n#include <CL/cl.h>\n#include <stddef.h>\n"
	for _, list := range constants() {
		for _, c := range list {
			if !c.isDraft() {
				source += fmt.Sprintf("_Static_assert(%s == %d, %[1]q);\n", c.name, c.value)
			}
		}
	}
	for _, l := range []layout{imageFormat, imageDesc, bufferRegion} {
		source += fmt.Sprintf("_Static_assert(sizeof(%s) == %d, %[1]q);\n", l.name, l.size)
		for _, f := range l.fields {
			source += fmt.Sprintf("_Static_assert(offsetof(%s, %s) == %d, %[2]q);\n", l.name, f.name, f.offset)
		}
	}
	cc := exec.CommandContext(t.Context(), "cc", "-fsyntax-only", "-xc", "-")
	cc.Stdin = strings.NewReader(source)
	out, err := cc.CombinedOutput()
	NewWithT(t).Expect(err).To(Succeed(), string(out))
}

func TestNumbersGetTheirNames(t *testing.T) {
	g := NewWithT(t)
	g.Expect(memoryFlags.name(0x24 | 1<<19)).To(Equal("CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR | 524288"))
	g.Expect(memoryFlags.name(0)).To(Equal("0"))
	g.Expect(enumerants.name(0x10b5)).To(Equal("CL_RGBA"))
	g.Expect(enumerants.name(0x4108)).To(Equal("0x4108"))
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
	g, check := NewWithT(t), ending{Statements: []string{"return judge_values(host8);"}}
	g.Expect(cut(steps, check)).To(Equal(want))
	watched := append(slices.Clone(steps), step{Func: "clSetMemObjectDestructorCallback"})
	g.Expect(cut(watched, check)).To(Equal(watched))
	steps = append(steps, step{Call: "status = clWaitForEvents(1, &event9)"})
	g.Expect(cut(steps, check)).To(Equal(steps), "an event may order anything")
}
