package spirv

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"clconform/harness/cl"
)

// Source is a hand-written module. Its text has the syntax of spirv-as, with one instruction on each line, and may use
// only the instructions and enumerants of grammar.go.
type Source struct {
	Text        string // a text/template, which can read the fields below
	Version     Version
	AddressBits int
	Data        any
}

// Expand returns the assembly text that the template gives.
func (s Source) Expand() (string, error) {
	t, err := template.New("SPIR-V assembly").Option("missingkey=error").Parse(s.Text)
	if err != nil {
		return "", err
	}
	var expanded strings.Builder
	err = t.Execute(&expanded, s)
	return expanded.String(), err
}

// Assemble returns the binary module. It needs no tool. It checks the syntax, and that each id is defined once, but no
// other rule of SPIR-V.
func (s Source) Assemble() ([]byte, error) {
	expanded, err := s.Expand()
	if err != nil {
		return nil, err
	}
	a := assembler{defined: map[uint32]instruction{}}
	var m module
	for line := range strings.Lines(expanded) {
		if a.tokens = tokensOf(line); len(a.tokens) == 0 {
			continue
		}
		in, err := a.instruction()
		if err != nil {
			return nil, fmt.Errorf("cannot assemble `%s`: %w", strings.TrimSpace(line), err)
		}
		m.instructions = append(m.instructions, in)
	}
	for _, name := range a.names {
		if _, ok := a.defined[a.id(name)]; !ok {
			return nil, fmt.Errorf("cannot assemble a module that never defines %s", name)
		}
	}
	m.header = []uint32{Magic, uint32(s.Version), 0, uint32(len(a.names) + 1), 0}
	return m.bytes(), nil
}

// token matches a string, a comment or a word.
var token = regexp.MustCompile(`"[^"]*"|;.*|[^\s;]+`)

func tokensOf(line string) []string {
	return slices.DeleteFunc(token.FindAllString(line, -1), func(t string) bool { return t[0] == ';' })
}

type assembler struct {
	names   []string // of the ids in the order of their first use, which is how spirv-as numbers them
	defined map[uint32]instruction

	// These are about the current line.
	tokens []string // those that are not yet read
	result string
	words  []uint32
}

func (a *assembler) id(name string) uint32 {
	if !slices.Contains(a.names, name) {
		a.names = append(a.names, name)
	}
	return uint32(slices.Index(a.names, name) + 1)
}

// instruction reads the tokens of one line.
func (a *assembler) instruction() (instruction, error) {
	a.result, a.words = "", nil
	if len(a.tokens) > 2 && a.tokens[1] == "=" {
		a.result, a.tokens = a.tokens[0], a.tokens[2:]
	}
	name := a.next()
	form, known := instructions[name]
	hasResult := slices.Contains(form.operands, resultID)
	switch {
	case !known:
		return instruction{}, fmt.Errorf("the assembler does not know the instruction %s", name)
	case hasResult && a.result == "":
		return instruction{}, errors.New("the result has no id")
	case !hasResult && a.result != "":
		return instruction{}, errors.New("the instruction has no result")
	}
	if err := a.operands(form.operands); err != nil {
		return instruction{}, err
	}
	if len(a.tokens) > 0 {
		return instruction{}, fmt.Errorf("%s is one operand too many", a.tokens[0])
	}
	in := instruction{form.number, a.words}
	if hasResult {
		if _, twice := a.defined[a.id(a.result)]; twice {
			return instruction{}, fmt.Errorf("%s is already defined", a.result)
		}
		a.defined[a.id(a.result)] = in
	}
	return in, nil
}

func (a *assembler) next() string {
	first := a.tokens[0]
	a.tokens = a.tokens[1:]
	return first
}

func (a *assembler) operands(kinds []operandKind) error {
	for _, kind := range kinds {
		var err error
		switch {
		case kind == resultID:
			err = a.operand(idOperand, a.result)
		case kind == moreIDs:
			err = a.operands(slices.Repeat([]operandKind{idOperand}, len(a.tokens)))
		case len(a.tokens) > 0:
			err = a.operand(kind, a.next())
		case kind != memoryOperand:
			err = fmt.Errorf("%s is missing", kind)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *assembler) operand(kind operandKind, written string) error {
	switch {
	case kind == idOperand && strings.HasPrefix(written, "%"):
		a.words = append(a.words, a.id(written))
		return nil
	case kind == textOperand && isQuoted(written):
		content := written[1 : len(written)-1]
		padded := make([]uint32, len(content)/4+1) // with at least one byte of 0
		copy(cl.Bytes(padded), content)
		a.words = append(a.words, padded...)
		return nil
	case kind == wordOperand:
		return a.integer(written, 32)
	case kind == valueOperand:
		return a.value(written)
	}
	enumerant, known := enumerations[kind][written]
	if !known {
		return fmt.Errorf("the assembler does not know %s as %s", written, kind)
	}
	a.words = append(a.words, enumerant.number)
	return a.operands(enumerant.operands)
}

// isQuoted reports whether a token is a string without escapes.
func isQuoted(written string) bool {
	return len(written) >= 2 && written[0] == '"' && written[len(written)-1] == '"' && !strings.Contains(written, `\`)
}

// value adds a number of the instruction's result type, which is its first operand.
func (a *assembler) value(written string) error {
	typ := a.defined[a.words[0]]
	width := int(typ.operand(1))
	switch {
	case typ.opcode == opTypeInt:
		return a.integer(written, width)
	case typ.opcode == opTypeFloat && width == 32:
		number, err := strconv.ParseFloat(written, 32)
		if err != nil {
			return fmt.Errorf("%s is not a float", written)
		}
		a.words = append(a.words, math.Float32bits(float32(number)))
		return nil
	}
	return errors.New("the type is not declared above as an integer or a float of 32 bits")
}

func (a *assembler) integer(written string, width int) error {
	number, err := strconv.ParseUint(written, 0, width)
	if err != nil {
		return fmt.Errorf("%s is not an unsigned integer of %d bits", written, width)
	}
	a.words = append(a.words, uint32(number))
	if width > 32 {
		a.words = append(a.words, uint32(number>>32))
	}
	return nil
}
