package spirv

import "slices"

// fix corrects the invalid control flow that llvm-spirv emits for optimised code. It does not change any result.
// llvm-spirv puts blocks before their dominators, names a block twice in a phi, and gives two loops the same merge
// block.
func (m *module) fix() {
	var fixed []instruction
	var blocks []block // the blocks of the current function
	for _, in := range m.instructions {
		if in.opcode == opPhi {
			in.operands = eachParentOnce(in.operands)
		}
		switch {
		case in.opcode == opLoopMerge: // drop it: in a kernel it is only a hint
		case in.opcode == opLabel:
			blocks = append(blocks, block{in})
		case in.opcode == opFunctionEnd:
			body := slices.Concat(ordered(blocks)...)
			fixed = slices.Concat(fixed, body, block{in})
			blocks = nil
		case blocks != nil:
			blocks[len(blocks)-1] = append(blocks[len(blocks)-1], in)
		default:
			fixed = append(fixed, in)
		}
	}
	m.instructions = fixed
	if m.version() >= NewVersion(1, 4) {
		m.listConstants()
	}
}

// listConstants adds every constant variable to the interface of each entry point. From SPIR-V 1.4 on, the interface
// must list all the variables that the kernel uses, and may list more. llvm-spirv omits the ones that initialise
// private arrays.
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
		// The interface follows the name, whose last word ends in a zero byte.
		rest := in.operands[2:]
		nameEnd := slices.IndexFunc(rest, func(word uint32) bool { return word>>24 == 0 })
		listed := rest[nameEnd+1:]
		isListed := func(id uint32) bool { return slices.Contains(listed, id) }
		missing := slices.DeleteFunc(slices.Clone(constants), isListed)
		m.instructions[i].operands = slices.Concat(in.operands, missing)
	}
}

// eachParentOnce removes repeated parent blocks from the operands of a phi. The operands are its type and id, followed
// by pairs of a value and a block.
func eachParentOnce(operands []uint32) (unique []uint32) {
	seen := map[uint32]bool{}
	for pair := range slices.Chunk(operands, 2) {
		if parent := pair[len(pair)-1]; !seen[parent] {
			unique = append(unique, pair...)
			seen[parent] = true
		}
	}
	return unique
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
			allAreLabels := !slices.ContainsFunc(labels, func(id uint32) bool { return !isLabel(id) })
			if (len(last.operands)-2)%step == 0 && allAreLabels {
				return labels
			}
		}
	}
	return nil
}

// ordered sorts a function's blocks in reverse postorder, which puts each block after its dominators. Unreachable
// blocks go last.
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
