package hostapi

import (
	_ "embed"
	"fmt"

	"clconform/harness"
	"clconform/harness/cl"
)

// This file checks what a driver must keep or set up for a launch: the arguments that were set before an earlier
// launch, the allocations that are listed for the kernel, the content of new buffers, and the buffer of printf.

//go:embed launch.cl
var launchSource string

const launchProgram = "api/launch"

func (s fixture) launchKernel(name string) *cl.Kernel { return s.t.Kernel(launchSource, "", name) }

// combinedCount is the length of the arrays of the kernel "combine". Two fit into the smallest local memory.
const combinedCount = 96

// combining holds the arguments of the kernel "combine".
type combining struct {
	out, in *cl.Mem
	first   uint32 // the first element of in
	value   uint32
}

func (s fixture) newCombining(first, value uint32) combining {
	out, in := s.words(make([]uint32, combinedCount)...), s.words(counted(first, combinedCount)...)
	return combining{out: out, in: in, first: first, value: value}
}

func (m combining) arguments() []cl.KernelArg {
	scratch := cl.Local(4 * combinedCount)
	return []cl.KernelArg{m.out, m.in, scratch, scratch, uintArg(combinedCount), uintArg(m.value)}
}

// check checks the result of a launch, and clears it for the next.
func (m combining) check(s fixture, cause string) {
	s.checkWords(cause, m.out, counted(m.first+1000*m.value, combinedCount)...)
	harness.Do(m.out.Fill([]byte{0}, 0, 4*combinedCount))
}

// keepingTheOthers sets one argument at a time between launches. next gives the kernel for the next launch.
func keepingTheOthers(name string, features []harness.Need, next func(fixture, *cl.Kernel) *cl.Kernel) scenario {
	return scenario{name, features, func(s fixture) {
		kernel, m, other := s.launchKernel("combine"), s.newCombining(1, 2), s.newCombining(200, 3)
		harness.Do(kernel.Launch(items(1), m.arguments()...))
		m.check(s, wrongLaunch)
		for index := range m.arguments() {
			switch index {
			case 0:
				m.out = other.out
			case 1:
				m.in, m.first = other.in, other.first
			case 5:
				m.value = other.value
			}
			kernel = next(s, kernel)
			harness.Do(kernel.SetArg(index, m.arguments()[index]))
			harness.Do(kernel.Launch(items(1)))
			m.check(s, "a kernel loses an argument when another is set")
		}
	}}
}

func cloneOf(s fixture, kernel *cl.Kernel) *cl.Kernel {
	return s.call("clCloneKernel", args{"source_kernel": cl.Object(kernel.Handle)}).object.Kernel()
}

var keptArguments = scenariosOf(launchProgram, "argument/kept", harness.API("Setting Kernel Arguments"),
	keepingTheOthers("between_launches", nil, func(_ fixture, kernel *cl.Kernel) *cl.Kernel { return kernel }),
	keepingTheOthers("in_a_clone", needs(harness.OpenCL(210)), cloneOf),
	scenario{"many_svm_pointers", needs(hasSVM, has64BitAddresses), func(s fixture) {
		const count = bufferSize / 8
		var targets [][]byte
		for range count {
			targets = append(targets, s.svm())
		}
		holder, kernel := s.svm(), s.launchKernel("store_through_each")
		for i, target := range targets {
			harness.Do(s.CopySVM(holder[8*i:][:8], s.AddressBytes(target)))
		}
		setSVM(s, kernel, 0, cl.Data(holder))
		list := parameterValue(cl.KernelExecInfoSVMPtrs, pointers(targets...))
		s.call("clSetKernelExecInfo", list.and(args{"kernel": cl.Object(kernel.Handle)}))
		for range 2 { // the list must outlast a launch
			for _, target := range targets {
				harness.Do(s.FillSVM(target, []byte{0}))
			}
			harness.Do(kernel.Launch(items(count)))
			for i, target := range targets {
				s.checkSVM("a kernel does not reach the SVM that clSetKernelExecInfo lists", target, uint32(1+i))
			}
		}
	}},
)

var newBuffers = scenariosOf(launchProgram, "argument/new_buffer", harness.API("Creating Buffer Objects"),
	// A driver may give each buffer the memory of the one before, whose content is still in the device's cache.
	scenario{"after_a_release", nil, func(s fixture) {
		kernel := s.launchKernel("combine")
		for round := range uint32(4) {
			m := s.newCombining(100*round, 1)
			harness.Do(kernel.Launch(items(1), m.arguments()...))
			m.check(s, "a kernel does not see the content of a new buffer")
			harness.Do(m.in.Release())
		}
	}},
)

var printingFunctions = scenariosOf(launchProgram, "call/printf", harness.OpenCLC("printf"),
	scenario{"in_a_function", nil, func(s fixture) {
		kernel := s.launchKernel("print_in_a_function")
		const value = 57
		output := s.t.Stdout(func() {
			harness.Do(kernel.Launch(items(1), uintArg(value)))
			harness.Do(s.Finish())
		})
		want := []string{fmt.Sprint("value ", value)}
		s.t.Check(harness.Check{Cause: "wrong printed text", Got: harness.Printed{Output: output, Want: want}})
	}},
)
