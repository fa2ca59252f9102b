package tensorext

import (
	"fmt"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/tensor"
	"clconform/suites/internal/tensors"
)

// This file checks what clGetMemObjectInfo reports for a tensor. CL_MEM_SIZE only has to cover the tensor's elements,
// so its value is noted in the results.

var querySize = harness.Test[struct{}]{
	Name: "tensor_ext/query/size", Rule: queriesRule, Needs: needs[struct{}],
	Run: func(t *harness.T, _ struct{}) {
		d := tensor.New(supportedTypes(t, tensor.FP32, tensor.Int8)[0], 3, 5)
		mem := harness.Must(create(t, d, 1000))
		t.Check(coversElements(mem, d))
		question := fmt.Sprintf("tensor CL_MEM_SIZE, asked for 1000 bytes of which %d are needed", geometry(d).Size)
		t.Note(question, fmt.Sprint(cl.Uint(harness.Must(mem.Info(cl.MemSize)))))
		flags := harness.Must(mem.Info(cl.MemObjectFlags))
		t.Check(harness.Check{
			Cause: "CL_MEM_FLAGS is not what was passed", Where: d.String(),
			Got: number(flags, harness.Bits(uint64(cl.MemReadWrite))),
		})
	},
}

// answerSize is the check of how many bytes CL_MEM_PROPERTIES has.
func answerSize(t *harness.T, mem *cl.Mem, cause string, want int) harness.Check {
	size := make([]byte, 8)
	harness.Do(t.CL().Do(&cl.Call{Func: "clGetMemObjectInfo", Args: []cl.Arg{
		cl.Object(mem.Handle), cl.Int(cl.MemProperties), cl.Int(0), cl.Pointer(nil), cl.Data(size),
	}}))
	return harness.Check{
		Cause: cause, Where: "the size of CL_MEM_PROPERTIES",
		Got: number(size, harness.Between(float64(want), float64(want))),
	}
}

var queryProperties = harness.Test[struct{}]{
	Name: "tensor_ext/query/properties", Rule: queriesRule, Needs: needs[struct{}],
	Run: func(t *harness.T, _ struct{}) {
		const cause = "CL_MEM_PROPERTIES is not the list that was passed"
		list := tensors.PropertyList(tensors.Block(tensor.New(supportedTypes(t, tensor.DTypes()...)[0], 2)))
		mem := harness.Must(t.CL().NewBufferWithProperties(list, cl.MemReadWrite, 4096, nil))
		if t.Check(answerSize(t, mem, cause, len(list.Bytes))) {
			seen := harness.Must(mem.Info(cl.MemProperties))
			t.Equal(cause, harness.Uint64, seen, list.Bytes, func(i int) string { return fmt.Sprint("entry ", i) })
		}
	},
}
