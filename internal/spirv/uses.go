package spirv

import (
	"cmp"
	"slices"
)

// Uses is what a kernel can reach of the operations in which correct devices may differ.
type Uses struct {
	SubGroups bool
	// AtomicOrder means that the kernel can tell in which order its atomic operations happen.
	AtomicOrder bool
	// Approximations are the native_ functions and linear filters, on whose error OpenCL puts no limit.
	Approximations bool
	// FloatWidth is the width in bits of the narrowest floating-point type that it computes with, or 0. The half_ and
	// fast_ functions count as 16.
	FloatWidth int
}

// More numbers from the SPIR-V specification, and from that of the instruction set OpenCL.std.
const (
	opExtInst, opTypeVector, opConstantSampler, opFunctionCall = 12, 23, 45, 57
	opLine, opLoad, opStore, opCopyMemorySized                 = 8, 61, 62, 64
	opVectorShuffle, opCompositeExtract, opCompositeInsert     = 79, 81, 82
	opLifetimeStart, opLifetimeStop                            = 256, 257
	opImageSampleExplicitLod, opImageRead                      = 88, 98
	opConvertSToF, opFConvert                                  = 111, 115
	opFAdd, opDot                                              = 129, 148 // the first and the last of arithmetic
	opAtomicLoad, opAtomicCompareExchangeWeak                  = 227, 231
	opGroupAll, opGroupSMax                                    = 261, 271
	opGroupNonUniformElect, opGroupNonUniformQuadSwap          = 333, 366
	opSubgroupShuffleINTEL, opSubgroupImageBlockWriteINTEL     = 5571, 5578

	builtInDecoration, scopeSubgroup, filterLinear = 11, 3, 1
	subgroupSize, subgroupLocalInvocationID        = 36, 41
	halfCos, halfTan, nativeCos, nativeTan         = 67, 80, 81, 94
	fastDistance, fastNormalize                    = 108, 110
)

func between(n, first, last uint32) bool { return first <= n && n <= last }

// UsesOf looks at a kernel of a module. It reports false if the module cannot be read, or has no such kernel.
func UsesOf(binary []byte, kernel string) (u Uses, ok bool) {
	m, err := parse(binary)
	code := m.reachable(kernel)
	if err != nil || code == nil {
		return u, false
	}
	mentions := map[uint32]int{}
	for _, in := range code {
		for _, id := range in.ids() {
			mentions[id]++
		}
	}
	widths, constants := map[uint32]int{}, map[uint32]uint32{}
	for _, in := range m.instructions {
		switch id := in.operand(0); in.opcode {
		case opTypeFloat:
			widths[id] = int(in.operand(1))
		case opTypeVector:
			widths[id] = widths[in.operand(1)]
		case opConstant:
			constants[in.operand(1)] = in.operand(2)
		case opConstantSampler:
			u.Approximations = u.Approximations || in.operand(4) == filterLinear && mentions[in.operand(1)] > 0
		case opDecorate:
			isOfSubGroup := between(in.operand(2), subgroupSize, subgroupLocalInvocationID)
			u.SubGroups = u.SubGroups || in.operand(1) == builtInDecoration && isOfSubGroup && mentions[id] > 0
		}
	}
	for _, in := range code {
		switch op, function := in.opcode, in.operand(3); {
		case between(op, opAtomicLoad, opAtomicCompareExchangeWeak):
			u.AtomicOrder = true
		case between(op, opAtomicLoad, opAtomicXor):
			u.AtomicOrder = u.AtomicOrder || mentions[in.operand(1)] > 1 // its result is used
		case between(op, opGroupNonUniformElect, opGroupNonUniformQuadSwap),
			between(op, opSubgroupShuffleINTEL, opSubgroupImageBlockWriteINTEL),
			between(op, opGroupAll, opGroupSMax) && constants[in.operand(2)] == scopeSubgroup:
			u.SubGroups = true
		case op == opExtInst && between(function, nativeCos, nativeTan):
			u.Approximations = true
		case op == opExtInst && (between(function, halfCos, halfTan) || between(function, fastDistance, fastNormalize)):
			u.FloatWidth = 16
		}
		if width := widths[in.operand(0)]; in.mayRound() && width > 0 && (u.FloatWidth == 0 || width < u.FloatWidth) {
			u.FloatWidth = width
		}
	}
	return u, true
}

// leadingIDs has the number of ids that come before the literals of an instruction, by its opcode.
var leadingIDs = map[uint32]int{
	opLine: 1, opFunction: 2, opVariable: 2, opLoad: 3, opStore: 2, opCopyMemorySized: 3, opVectorShuffle: 4,
	opCompositeExtract: 3, opCompositeInsert: 4, opLoopMerge: 2, opSwitch: 1, opLifetimeStart: 1, opLifetimeStop: 1,
}

// ids returns the operands without the common literals. One that stays can only add a use.
func (in instruction) ids() []uint32 {
	if in.opcode == opExtInst {
		return in.operands[min(4, len(in.operands)):]
	}
	return in.operands[:min(cmp.Or(leadingIDs[in.opcode], len(in.operands)), len(in.operands))]
}

// mayRound reports whether an instruction rounds if its result has a floating-point type.
func (in instruction) mayRound() bool {
	op := in.opcode
	return slices.Contains([]uint32{opExtInst, opImageSampleExplicitLod, opImageRead}, op) ||
		between(op, opConvertSToF, opFConvert) || between(op, opFAdd, opDot) || op >= opGroupAll
}

// reachable returns the instructions of a kernel, and of all the functions that it can call.
func (m module) reachable(kernel string) (code []instruction) {
	var next []uint32
	var function uint32
	bodies := map[uint32][]instruction{}
	for _, in := range m.instructions {
		if in.opcode == opEntryPoint && len(in.operands) > 2 && text(in.operands[2:]) == kernel {
			next = append(next, in.operand(1))
		} else if in.opcode == opFunction {
			function = in.operand(1)
		}
		bodies[function] = append(bodies[function], in)
	}
	for ; len(next) > 0; next = next[1:] {
		for _, in := range bodies[next[0]] {
			if code = append(code, in); in.opcode == opFunctionCall {
				next = append(next, in.operand(2))
			}
		}
		delete(bodies, next[0])
	}
	return code
}
