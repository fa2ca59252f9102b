package spirv

import "slices"

// mend puts right what llvm-spirv gets wrong about optimised control flow, none of which changes a result. It leaves
// blocks before their dominators, names a block twice in a phi, and gives two loops one merge block.
func (m *module) mend() {
	var mended []instruction
	var blocks []block // of the function so far
	for _, in := range m.instructions {
		if in.opcode == opPhi {
			in.operands = eachParentOnce(in.operands)
		}
		switch {
		case in.opcode == opLoopMerge: // in a kernel it is only a hint
		case in.opcode == opLabel:
			blocks = append(blocks, block{in})
		case in.opcode == opFunctionEnd:
			mended, blocks = slices.Concat(mended, slices.Concat(ordered(blocks)...), block{in}), nil
		case blocks != nil:
			blocks[len(blocks)-1] = append(blocks[len(blocks)-1], in)
		default:
			mended = append(mended, in)
		}
	}
	m.instructions = mended
	if m.version() >= NewVersion(1, 4) {
		m.listConstants()
	}
}

// listConstants adds every constant variable to each entry point's interface. From SPIR-V 1.4 on that must hold all that
// the kernel uses, and may hold more; llvm-spirv leaves out those that initialise private arrays.
func (m *module) listConstants() {
	var constants []uint32
	for _, in := range m.instructions {
		if in.opcode == opVariable && in.operand(2) == uniformConstant {
			constants = append(constants, in.operand(1))
		}
	}
	for i, in := range m.instructions {
		if in.opcode != opEntryPoint || len(in.operands) < 3 {
			continue
		}
		name := in.operands[2:] // and then the interface
		listed := name[1+slices.IndexFunc(name, func(word uint32) bool { return word>>24 == 0 }):]
		missing := slices.DeleteFunc(slices.Clone(constants), func(id uint32) bool { return slices.Contains(listed, id) })
		m.instructions[i].operands = slices.Concat(in.operands, missing)
	}
}

// eachParentOnce takes a phi's type and id, and then its pairs of a value and a block.
func eachParentOnce(operands []uint32) (kept []uint32) {
	seen := map[uint32]bool{}
	for pair := range slices.Chunk(operands, 2) {
		if parent := pair[len(pair)-1]; !seen[parent] {
			kept, seen[parent] = append(kept, pair...), true
		}
	}
	return kept
}

// block runs from a label to a branch or a return.
type block []instruction

func (b block) label() uint32 { return b[0].operand(0) }

func (b block) successors(isLabel func(uint32) bool) []uint32 {
	switch last := b[len(b)-1]; last.opcode {
	case opBranch:
		return last.operands
	case opBranchConditional:
		return []uint32{last.operand(1), last.operand(2)}
	case opSwitch: // after the selector and the default, each label follows a literal of one word or two
		for _, step := range []int{2, 3} {
			var labels []uint32
			for i := 1; i < len(last.operands); i += step {
				labels = append(labels, last.operands[i])
			}
			if (len(last.operands)-2)%step == 0 && !slices.ContainsFunc(labels, func(id uint32) bool { return !isLabel(id) }) {
				return labels
			}
		}
	}
	return nil
}

// ordered sorts a function's blocks in reverse postorder, which has each after its dominators. Unreachable ones go last.
func ordered(blocks []block) (order []block) {
	byLabel, visited := map[uint32]block{}, map[uint32]bool{}
	for _, b := range blocks {
		byLabel[b.label()] = b
	}
	isLabel := func(id uint32) bool { return byLabel[id] != nil }
	var visit func(label uint32)
	visit = func(label uint32) {
		if visited[label] || !isLabel(label) {
			return
		}
		visited[label] = true
		for _, next := range slices.Backward(byLabel[label].successors(isLabel)) {
			visit(next)
		}
		order = append(order, byLabel[label])
	}
	if len(blocks) > 0 {
		visit(blocks[0].label())
	}
	slices.Reverse(order)
	return append(order, slices.DeleteFunc(slices.Clone(blocks), func(b block) bool { return visited[b.label()] })...)
}
