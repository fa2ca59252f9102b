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

var (
	indirectSVM = indirectMemory{
		name: "svm", need: hasSVM, copy: "clEnqueueSVMMemcpy", setArg: "clSetKernelArgSVMPointer",
		allocate: func(s fixture) cl.Handle { return harness.Must(s.NewSVM(bufferSize)).Handle },
		allow:    func(target cl.Handle) args { return parameterValue(cl.KernelExecInfoSVMPtrs, handles(target)) },
	}
	indirectUSM = indirectMemory{
		name: "usm", need: deviceUSM.need, copy: "clEnqueueMemcpyINTEL", setArg: "clSetKernelArgMemPointerINTEL",
		allocate: func(s fixture) cl.Handle { return handleOf(s.usm(deviceUSM)) },
		allow:    func(cl.Handle) args { return parameterValue(deviceUSM.indirect, cl.Data([]uint32{1})) },
	}
)

type indirectStore struct {
	memory indirectMemory
	kernel string
}

var indirectStores = harness.Test[indirectStore]{
	Name: "api/argument/indirect",
	Rule: harness.API("Setting Kernel Arguments"),
	Params: harness.Combine(func(p *indirectStore) harness.Fields {
		return harness.Fields{
			harness.Vary("", &p.memory, indirectSVM, indirectUSM),
			harness.Vary("", &p.kernel, "in_a_function", "through_two_pointers", "by_an_atomic_function"),
		}
	}),
	Needs: func(p indirectStore) []harness.Need {
		return needs(harness.OpenCL(200), has64BitAddresses, p.memory.need)
	},
	Run: func(t *harness.T, p indirectStore) {
		s := newFixture(t)
		target := p.memory.allocate(s)
		p.memory.checkStore(s, t.Kernel(indirectSource, "", p.kernel), cl.Object(target), p.memory.allow(target))
	},
}

// checkStore launches a kernel that finds the address of target in an allocation of m, and stores through it. Each
// permission gives the parameter of one call to clSetKernelExecInfo.
func (m indirectMemory) checkStore(s fixture, kernel *cl.Kernel, target cl.Arg, permissions ...args) {
	const count = 4
	seen, holder := make([]byte, 4*count), m.allocate(s)
	move := func(to, from cl.Arg, size int) {
		s.call(m.copy, args{"dst_ptr": to, "src_ptr": from, "size": cl.Int(size)})
	}
	addresses := cl.Pointers(cl.Link{Handle: handleOf(target), Block: target.Block}, cl.Link{Handle: holder})
	move(target, hostBytes(len(seen)), len(seen))
	move(cl.Object(holder), cl.Pointer(addresses), len(addresses.Bytes))

	ofKernel := args{"kernel": cl.Object(kernel.Handle)}
	s.call(m.setArg, ofKernel.and(args{"arg_value": cl.Object(holder)}))
	harness.Do(kernel.SetArg(1, uintArg(9)))
	for _, permission := range permissions {
		s.call("clSetKernelExecInfo", permission.and(ofKernel))
	}
	harness.Do(kernel.Launch(items(count)))
	move(cl.Data(seen), target, len(seen))
	checkBytes(s.t, "a kernel's store through a pointer in memory is lost", seen, cl.Bytes(counted(9, count)))
}
