// Package spirv turns OpenCL C into SPIR-V with a front end outside the driver, and keeps the modules on disk.
package spirv

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"clconform/harness/cl"
)

// Version is that of SPIR-V, as a module's header holds it.
type Version uint32

// NewVersion gives major.minor.
func NewVersion(major, minor int) Version { return Version(major<<16 | minor<<8) }

func (v Version) String() string { return fmt.Sprintf("%d.%d", v>>16, v>>8&0xff) }

// Magic is a module's first word.
const Magic = 0x07230203

// Numbers from the SPIR-V specification.
const (
	headerWords = 5

	opFunction    = 54
	opFunctionEnd = 56
	opDecorate    = 71

	linkageAttributes = 41
	linkageImport     = 1
)

// fit refuses a module that is not whole, or that the target need not take although a validator would.
func (t Target) fit(module []byte) error {
	words := cl.View[uint32](module)
	if len(words) < headerWords || len(module)%4 != 0 || words[0] != Magic {
		return errors.New("the front end's output is not SPIR-V")
	}
	if v := Version(words[1]); !slices.Contains(t.Versions, v) {
		return fmt.Errorf("the front end made SPIR-V %v, which the device does not take", v)
	}
	imports, last := map[uint32][]byte{}, uint32(0)
	for words = words[headerWords:]; len(words) > 0; {
		length, opcode := int(words[0]>>16), words[0]&0xffff
		if length == 0 || length > len(words) {
			return errors.New("the front end's module is cut short")
		}
		operands := words[1:length]
		switch {
		case opcode == opDecorate && len(operands) > 3 && operands[1] == linkageAttributes && operands[len(operands)-1] == linkageImport:
			imports[operands[0]], _, _ = bytes.Cut(cl.Bytes(operands[2:]), []byte{0})
		case opcode == opFunction && len(operands) > 1 && imports[operands[1]] != nil:
			// A translator leaves a built-in that it does not know as a call to a function from elsewhere.
			return fmt.Errorf("the front end left %s untranslated", imports[operands[1]])
		}
		words, last = words[length:], opcode
	}
	if last != opFunctionEnd {
		return errors.New("the front end's module is cut short")
	}
	return nil
}
