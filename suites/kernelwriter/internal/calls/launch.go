package calls

import (
	"bytes"
	"slices"

	"clconform/harness"
	"clconform/harness/cl"
	"clconform/suites/internal/builtin"
)

// This file launches the kernel that calls a built-in function. A call is one case: the function with one type.

const (
	// largestGroup is enough for a compiler to vectorise across work-items.
	largestGroup = 16
	// untouched fills the results before a launch.
	untouched = 0xa5
)

// pointeeSize is the size in bytes of the memory that a work-item's pointer argument points to. It is 1 for a function
// without such an argument, because a buffer cannot be empty.
func (c call) pointeeSize() int {
	switch c.Shape {
	case builtin.ByValue:
		return 1
	case builtin.WithOutput:
		return c.Results[1].Of(c.Call).Size()
	}
	return c.Arguments[0].Of(c.Call).Size()
}

// launch makes one call in each work-item for each column, and returns the bytes of each column's results. It makes
// fewer calls than there are samples if those do not fit in the device's constant memory. which is the call's number in
// the kernel, which may contain other calls too.
func (c call) launch(t *harness.T, k *cl.Kernel, which int, columns []column) (results [][][]byte) {
	pointeeBytes, group, longest := c.pointeeSize(), largestGroup, 1
	for _, column := range columns {
		longest = max(longest, len(column.samples))
	}
	for group/2 >= longest { // a reproducer has only a few inputs
		group /= 2
	}
	for group > 1 && (2*group*pointeeBytes > t.Device().Int(cl.DeviceLocalMemSize) || !harness.Must(k.Fits(group))) {
		group /= 2
	}
	items := (longest + group - 1) / group * group
	if c.Form == builtin.Constant {
		most := t.Device().Int(cl.DeviceMaxConstantBufferSize) / 2 / pointeeBytes // the compiler may have tables there
		group = min(group, max(most, 1))
		items = max(min(items, most)/group, 1) * group
	}

	blank := func(size int) *cl.Mem { return t.Buffer(bytes.Repeat([]byte{untouched}, size)) }
	resultSize, unused := c.Results[0].Of(c.Call).Size(), blank(1)
	calls := items * len(columns)
	returned, outputs := blank(calls*resultSize), blank(calls*pointeeBytes)
	scratch := cl.Local(max(group*pointeeBytes, 128))
	numbers := t.Buffer(cl.Bytes(slices.Repeat([]uint32{uint32(which)}, items)))
	// These are the parameters of the kernel in call.cl: results, outputs, a, b, c, d, constants, scratch and which.
	args := []cl.KernelArg{returned, outputs, unused, unused, unused, unused, unused, scratch, numbers}
	const firstArgument, constants = 2, 6
	for i, operand := range c.Arguments {
		typ := operand.Of(c.Call)
		data := make([]byte, calls*typ.Size())
		for n := range calls {
			samples := columns[n/items].samples
			typ.Store(data[n*typ.Size():], samples[n%items%len(samples)].Variables[i])
		}
		args[firstArgument+i] = t.Buffer(data)
	}
	if c.Form == builtin.Constant {
		args[constants] = args[firstArgument]
	}
	harness.Do(k.Launch(cl.Range{Global: []int{items}, Local: []int{group}}, args...))

	results = make([][][]byte, len(columns))
	read := func(buffer *cl.Mem, size int) {
		all := t.Read(buffer, (calls-items+min(items, longest))*size)
		for i, column := range columns {
			results[i] = append(results[i], all[i*items*size:][:min(items, len(column.samples))*size])
		}
	}
	read(returned, resultSize)
	if c.Shape == builtin.WithOutput {
		read(outputs, pointeeBytes)
	}
	return results
}
