package spirv

// This file has the part of SPIR-V's grammar that our hand-written modules use. The names and numbers are from the
// SPIR-V specification's chapter "Binary Form", and from the extensions.

// operandKind says how an operand is written.
type operandKind string

const (
	resultID     operandKind = "result"   // the id that stands before the = sign
	idOperand    operandKind = "an id"    // such as %sum
	moreIDs      operandKind = "more ids" // any number of ids, up to the end of the line
	wordOperand  operandKind = "a number" // of 32 bits
	valueOperand operandKind = "a value"  // a number of the instruction's result type
	textOperand  operandKind = "a string" // in double quotes

	// The remaining kinds are enumerations.
	addressingModel operandKind = "an addressing model"
	builtIn         operandKind = "a built-in"
	capabilityName  operandKind = "a capability"
	decoration      operandKind = "a decoration"
	executionModel  operandKind = "an execution model"
	functionControl operandKind = "a function control"
	linkageType     operandKind = "a linkage type"
	memoryModel     operandKind = "a memory model"
	memoryOperand   operandKind = "a memory operand" // it may be left out
	storageClass    operandKind = "a storage class"
)

// syntax is an instruction's opcode or an enumerant's value, and the operands that follow it.
type syntax struct {
	number   uint32
	operands []operandKind
}

func numbered(number uint32, operands ...operandKind) syntax { return syntax{number, operands} }

// declaring is an instruction that has a result without a type.
func declaring(opcode uint32, operands ...operandKind) syntax {
	return syntax{opcode, append([]operandKind{resultID}, operands...)}
}

// computing is an instruction whose first operand is the type of its result.
func computing(opcode uint32, operands ...operandKind) syntax {
	return syntax{opcode, append([]operandKind{idOperand, resultID}, operands...)}
}

var instructions = map[string]syntax{
	"OpExtension":   numbered(10, textOperand),
	"OpMemoryModel": numbered(14, addressingModel, memoryModel),
	"OpEntryPoint":  numbered(15, executionModel, idOperand, textOperand, moreIDs),
	"OpCapability":  numbered(17, capabilityName),
	"OpDecorate":    numbered(71, idOperand, decoration),

	"OpTypeVoid":     declaring(19),
	"OpTypeBool":     declaring(20),
	"OpTypeInt":      declaring(21, wordOperand, wordOperand),
	"OpTypeFloat":    declaring(22, wordOperand),
	"OpTypeVector":   declaring(23, idOperand, wordOperand),
	"OpTypePointer":  declaring(32, storageClass, idOperand),
	"OpTypeFunction": declaring(33, idOperand, moreIDs),

	"OpConstant":          computing(43, valueOperand),
	"OpConstantNull":      computing(46),
	"OpSpecConstantTrue":  computing(48),
	"OpSpecConstantFalse": computing(49),
	"OpSpecConstant":      computing(50, valueOperand),

	"OpFunction":          computing(54, functionControl, idOperand),
	"OpFunctionParameter": computing(55),
	"OpFunctionEnd":       numbered(56),
	"OpFunctionCall":      computing(57, idOperand, moreIDs),

	"OpVariable":               computing(59, storageClass),
	"OpLoad":                   computing(61, idOperand, memoryOperand),
	"OpStore":                  numbered(62, idOperand, idOperand, memoryOperand),
	"OpPtrAccessChain":         computing(67, idOperand, idOperand),
	"OpInBoundsPtrAccessChain": computing(70, idOperand, idOperand),

	"OpCompositeExtract": computing(81, idOperand, wordOperand),
	"OpUConvert":         computing(113, idOperand),
	"OpIAdd":             computing(128, idOperand, idOperand),
	"OpISub":             computing(130, idOperand, idOperand),
	"OpIMul":             computing(132, idOperand, idOperand),
	"OpUMod":             computing(137, idOperand, idOperand),
	"OpSelect":           computing(169, idOperand, idOperand, idOperand),
	"OpIEqual":           computing(170, idOperand, idOperand),
	"OpUGreaterThan":     computing(172, idOperand, idOperand),

	"OpLabel":             declaring(248),
	"OpBranch":            numbered(249, idOperand),
	"OpBranchConditional": numbered(250, idOperand, idOperand, idOperand),
	"OpReturn":            numbered(253),
	"OpReturnValue":       numbered(254, idOperand),

	"OpSubgroupShuffleINTEL": computing(5571, idOperand, idOperand),
	"OpAssumeTrueKHR":        numbered(5630, idOperand),
	"OpExpectKHR":            computing(5631, idOperand, idOperand),
}

var enumerations = map[operandKind]map[string]syntax{
	addressingModel: {"Physical32": numbered(physical32), "Physical64": numbered(physical64)},
	builtIn: {
		"GlobalInvocationId": numbered(28), "SubgroupSize": numbered(36), "SubgroupLocalInvocationId": numbered(41),
	},
	capabilityName: capabilityNames(),
	decoration: {
		"SpecId":            numbered(1, wordOperand),
		"BuiltIn":           numbered(11, builtIn),
		"LinkageAttributes": numbered(linkageAttributes, textOperand, linkageType),
		"NoSignedWrap":      numbered(4469),
		"NoUnsignedWrap":    numbered(4470),
	},
	executionModel:  {"Kernel": numbered(executionModelKernel)},
	functionControl: {"None": numbered(0)},
	linkageType:     {"Export": numbered(0), "Import": numbered(linkageImport), "LinkOnceODR": numbered(2)},
	memoryModel:     {"OpenCL": numbered(memoryModelOpenCL)},
	memoryOperand:   {"Aligned": numbered(2, wordOperand)},
	storageClass:    {"Input": numbered(1), "CrossWorkgroup": numbered(crossWorkgroup), "Generic": numbered(8)},
}

func capabilityNames() map[string]syntax {
	names := map[string]syntax{"SubgroupShuffleINTEL": numbered(5568), "ExpectAssumeKHR": numbered(5629)}
	for _, c := range capabilities {
		names[c.name] = numbered(c.number)
	}
	return names
}
