package hostapi

import (
	_ "embed"

	"clconform/harness"
	"clconform/harness/cl"
)

// This file lets kernels reach an allocation that is none of their arguments, in the ways of indirect.cl.

//go:embed indirect.cl
var indirectSource string

// An indirectMemory is a kind of memory that has addresses, with the calls that give it to a kernel.
type indirectMemory struct {
	name     string
	need     harness.Need
	allocate func(s fixture) cl.Handle
	copy     cl.Func
	setArg   cl.Func
	// allow gives the parameter of clSetKernelExecInfo that lets a kernel use an allocation.
	allow func(target cl.Handle) args
}

func (m indirectMemory) String() string { return m.name }

var indirectMemories = []indirectMemory{
	{
		name: "svm", need: hasSVM, copy: "clEnqueueSVMMemcpy", setArg: "clSetKernelArgSVMPointer",
		allocate: func(s fixture) cl.Handle { return harness.Must(s.NewSVM(bufferSize)).Handle },
		allow:    func(target cl.Handle) args { return parameterValue(cl.KernelExecInfoSVMPtrs, handles(target)) },
	},
	{
		name: "usm", need: deviceUSM.need, copy: "clEnqueueMemcpyINTEL", setArg: "clSetKernelArgMemPointerINTEL",
		allocate: func(s fixture) cl.Handle { return handleOf(s.usm(deviceUSM)) },
		allow:    func(cl.Handle) args { return parameterValue(deviceUSM.indirect, cl.Data([]uint32{1})) },
	},
}

type indirectStore struct {
	memory indirectMemory
	kernel string
}

var indirectStores = harness.Test[indirectStore]{
	Name: "api/argument/indirect",
	Rule: harness.API("Setting Kernel Arguments"),
	Params: harness.Combine(func(p *indirectStore) harness.Fields {
		return harness.Fields{
			harness.Vary("", &p.memory, indirectMemories...),
			harness.Vary("", &p.kernel, "in_a_function", "through_two_pointers", "by_an_atomic_function"),
		}
	}),
	Needs: func(p indirectStore) []harness.Need {
		return needs(harness.OpenCL(200), has64BitAddresses, p.memory.need)
	},
	Run: func(t *harness.T, p indirectStore) {
		const count = 4
		s, seen := newFixture(t), make([]byte, 4*count)
		move := func(to, from cl.Arg, size int) {
			s.call(p.memory.copy, args{"dst_ptr": to, "src_ptr": from, "size": cl.Int(size)})
		}
		holder, target := p.memory.allocate(s), p.memory.allocate(s)
		move(cl.Object(target), hostBytes(len(seen)), len(seen))
		move(cl.Object(holder), handles(target, holder), 16)

		kernel := t.Kernel(indirectSource, "", p.kernel)
		ofKernel := args{"kernel": cl.Object(kernel.Handle)}
		s.call(p.memory.setArg, ofKernel.and(args{"arg_value": cl.Object(holder)}))
		harness.Do(kernel.SetArg(1, uintArg(9)))
		s.call("clSetKernelExecInfo", ofKernel.and(p.memory.allow(target)))
		harness.Do(kernel.Launch(items(count)))
		move(cl.Data(seen), cl.Object(target), len(seen))
		checkBytes(t, "a kernel's store through a pointer in memory is lost", seen, cl.Bytes(counted(9, count)))
	},
}
