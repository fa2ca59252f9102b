package spirv

import (
	"fmt"
	"slices"
)

// conform rewrites the constructs that llvm-spirv emits although OpenCL's SPIR-V environment forbids them. It does not
// change any result. A user's own compiler may use llvm-spirv too, so every module goes through it.
func (t Target) conform(m *module) {
	m.decorateOnce()
	switch {
	case t.WeakFences: // acquire-release is all that OpenCL C asks of a barrier
		m.changeConstants(m.fenceOrders(), func(semantics uint32) uint32 {
			if semantics&sequentiallyConsistent == 0 {
				return semantics
			}
			return semantics&^anyOrder | acquireRelease
		})
	case t.OpenCL < 200: // before OpenCL 2.0, a module may use no other order
		m.changeConstants(m.fenceOrders(), func(semantics uint32) uint32 {
			return semantics&^anyOrder | sequentiallyConsistent
		})
	}
	// llvm-spirv gives the atomic functions of OpenCL C 1.2 work-group scope. Before OpenCL 2.0, a module may use only
	// device scope. In later versions, device scope is the safe choice for global memory, which work-groups share.
	if t.DeviceScope {
		m.changeConstants(m.atomicScopes(t.OpenCL < 200), func(scope uint32) uint32 {
			if scope == scopeWorkgroup {
				return scopeDevice
			}
			return scope
		})
	}
}

// decorateOnce drops each decoration that repeats another. llvm-spirv 15 repeats NoSignedWrap and NoUnsignedWrap.
func (m *module) decorateOnce() {
	seen := map[string]bool{}
	m.instructions = slices.DeleteFunc(m.instructions, func(in instruction) bool {
		if in.opcode != opDecorate {
			return false
		}
		key := fmt.Sprint(in.operands)
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

// fenceOrders returns the operands that hold the barriers' memory semantics.
func (m *module) fenceOrders() (operands []*uint32) {
	for _, in := range m.instructions {
		if (in.opcode == opControlBarrier || in.opcode == opMemoryBarrier) && len(in.operands) > 0 {
			operands = append(operands, &in.operands[len(in.operands)-1])
		}
	}
	return operands
}

// atomicScopes returns the scope operands of the atomic updates in global memory, or of all of them if anyMemory is
// set.
func (m *module) atomicScopes(anyMemory bool) (operands []*uint32) {
	const pointer, scope = 2, 3 // after the result's type and id
	globalTypes, global := map[uint32]bool{}, map[uint32]bool{}
	for _, in := range m.instructions {
		isUpdate := in.opcode >= opAtomicExchange && in.opcode <= opAtomicXor && len(in.operands) > scope
		switch {
		case in.opcode == opTypePointer:
			globalTypes[in.operand(0)] = in.operand(1) == crossWorkgroup
		case globalTypes[in.operand(0)]:
			global[in.operand(1)] = true
		case isUpdate && (anyMemory || global[in.operand(pointer)]):
			operands = append(operands, &in.operands[scope])
		}
	}
	return operands
}

// changeConstants changes the values of constant operands. Other instructions may use the same constants, so it adds a
// new constant for each new value.
func (m *module) changeConstants(operands []*uint32, change func(uint32) uint32) {
	var all []instruction
	for _, in := range m.instructions {
		all = append(all, in)
		kind, id, value := in.operand(0), in.operand(1), in.operand(2)
		if in.opcode != opConstant || change(value) == value {
			continue
		}
		if !slices.ContainsFunc(operands, func(operand *uint32) bool { return *operand == id }) {
			continue
		}
		changed := m.header[boundWord]
		m.header[boundWord]++
		all = append(all, instruction{opConstant, []uint32{kind, changed, change(value)}})
		for _, operand := range operands {
			if *operand == id {
				*operand = changed
			}
		}
	}
	m.instructions = all
}
