package lifecycle

import "slices"

// This file has the state of one program, and the rules by which a build, a compilation or a link changes it.

// Status is a program's CL_PROGRAM_BUILD_STATUS. The empty Status is unspecified.
type Status string

// The statuses.
const (
	NotBuilt  Status = "none"
	Succeeded Status = "success"
	Failed    Status = "error"
)

// Binary is the type of a program's binary. The empty Binary is unspecified.
type Binary string

// The types of binary.
const (
	NoBinary   Binary = "none"
	Object     Binary = "compiled_object"
	Library    Binary = "library"
	Executable Binary = "executable"
)

// Program is the state of a program object.
type Program struct {
	Origin Op     // the call that created it
	Source Source // if it was created from source
	Status Status
	Binary Binary

	code           code
	optionsUnknown bool // the specification does not say which options a query returns
	canRun         bool // kernels can be created
	hadExecutable  bool // it has or has had an executable, built or not
	specialised    bool
	constant       int // the value of its specialisation constant
	references     int
}

// code describes what a binary contains.
type code struct {
	hasKernels, hasFunction        bool
	kernelVariant, functionVariant int
	fromIL                         bool
}

func (c code) kernels() []string {
	switch {
	case !c.hasKernels:
		return nil
	case c.fromIL:
		return []string{First}
	case c.kernelVariant%2 == 1:
		return []string{First, Second, Odd}
	}
	return []string{First, Second}
}

// addend is the number that a kernel adds to each result. It differs for each kernel and each pair of variants.
func (c code) addend(kernel string) byte {
	return byte(c.kernelVariant + Variants*c.functionVariant + Variants*Variants*slices.Index(KernelNames, kernel))
}

// Kernels lists the kernels in the program's executable.
func (p Program) Kernels() []string { return p.code.kernels() }

// compiled gives the code that the program's source or IL is compiled to.
func (p Program) compiled(variant int) code {
	if p.Origin == FromIL {
		return code{hasKernels: true, hasFunction: true, kernelVariant: p.constant, fromIL: true}
	}
	var c code
	if p.Source != Function {
		c.hasKernels, c.kernelVariant = true, variant
	}
	if p.Source != Kernels {
		c.hasFunction, c.functionVariant = true, variant
	}
	return c
}

// checkBuild checks a Build or a Compile.
func (p Program) checkBuild(c Call) error {
	switch {
	case p.Origin == Link || p.Origin == LinkLibrary:
		return invalid("a linked program cannot be built")
	case p.Origin == FromBinary && (c.Op == Compile || p.Binary != Executable):
		return invalid("a program from a binary can only be built, and only if the binary is an executable")
	case p.Origin != FromSource && (c.Variant != 0 || c.Broken):
		return invalid("macros affect only a program from source")
	case c.Op == Build && p.Source == Kernels && !c.Broken:
		return unspecified("the kernels call a function that is not defined")
	case c.Op == Compile && p.specialised:
		return unspecified("only clBuildProgram is said to use specialisation constants")
	}
	return nil
}

// build applies a Build or a Compile to a program that has no kernel objects.
func (p *Program) build(c Call) {
	// A program from a binary is built with NULL for its options, which stands for the binary's original options.
	p.optionsUnknown = p.Origin == FromBinary
	if c.Broken {
		p.Status, p.canRun = Failed, false
		if p.Binary != NoBinary {
			p.Binary = "" // no rule says whether the earlier binary remains
		}
		return
	}
	if p.Origin != FromBinary {
		p.code = p.compiled(c.Variant)
	}
	p.Status, p.Binary, p.canRun = Succeeded, Object, false
	if c.Op == Build {
		p.Binary, p.canRun, p.hadExecutable = Executable, true, true
	}
}

// link gives the program that a Link or a LinkLibrary makes.
func link(op Op, inputs []Program) (Program, error) {
	p := Program{Origin: op, Status: Succeeded, Binary: Library, references: 1}
	for _, input := range inputs {
		c := input.code
		switch {
		case input.Binary != Object && input.Binary != Library:
			return p, invalid("an input is neither a compiled object nor a library")
		case c.hasKernels && p.code.hasKernels || c.hasFunction && p.code.hasFunction:
			return p, invalid("two inputs define the same function")
		case input.Origin == FromBinary && op == LinkLibrary:
			return p, unspecified("an input from a binary is linked with other options than its original ones")
		}
		// At most one input has the kernels, and at most one has the function. The others have 0 for that variant.
		p.code = code{
			hasKernels:      p.code.hasKernels || c.hasKernels,
			hasFunction:     p.code.hasFunction || c.hasFunction,
			kernelVariant:   p.code.kernelVariant + c.kernelVariant,
			functionVariant: p.code.functionVariant + c.functionVariant,
			fromIL:          p.code.fromIL || c.fromIL,
		}
		p.optionsUnknown = p.optionsUnknown || input.Origin == FromBinary
	}
	if op == LinkLibrary {
		return p, nil
	}
	if !p.code.hasFunction {
		return p, unspecified("the kernels call a function that is not defined")
	}
	p.Binary, p.canRun, p.hadExecutable = Executable, true, true
	return p, nil
}

// reloaded gives the program that is made from p's binary.
func (p Program) reloaded() (Program, error) {
	if p.Binary == NoBinary || p.Binary == "" {
		return p, invalid("the program is not known to have a binary")
	}
	return Program{
		Origin: FromBinary, Status: NotBuilt, Binary: p.Binary,
		code: p.code, hadExecutable: p.Binary == Executable, references: 1,
	}, nil
}

// useExecutable gives the error code of a call that needs the program's executable.
func (p Program) useExecutable() (Code, error) {
	switch {
	case p.canRun:
		return Success, nil
	case p.hadExecutable:
		return "", unspecified("the program has had an executable, but not from its latest build")
	}
	return InvalidProgramExecutable, nil
}

// query gives the error code of a query, and refuses one whose answer is unspecified.
func (p Program) query(q Query) (Code, error) {
	isSpecified := true
	switch q {
	case KernelCount, Names:
		return p.useExecutable()
	case BuildStatus:
		isSpecified = p.Status != ""
	case BuildOptions:
		isSpecified = !p.optionsUnknown
	case BuildLog:
		isSpecified = p.Status == NotBuilt
	case BinaryType: // the table of types does not cover an executable that has been loaded but not built
		isSpecified = p.Binary != "" && (p.Binary != Executable || p.canRun)
	case BinarySize:
		isSpecified = p.Binary != ""
	case SourceText:
		isSpecified = p.Origin == FromSource
	case IL:
		isSpecified = p.Origin != Link && p.Origin != LinkLibrary
	}
	if !isSpecified {
		return "", unspecified("the query may have any answer in this state")
	}
	return Success, nil
}
