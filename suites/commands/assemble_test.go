package commands

import (
	"bytes"
	"os/exec"
	"testing"

	"clconform/internal/isolate/testdriver"
	"clconform/internal/spirv"
)

func TestAssembledModulesAreValid(t *testing.T) {
	testdriver.FrontEnd(t)
	modules := map[string][]byte{
		"1.0, 32 bits": assemble(spirv.Target{AddressBits: 32}, spirv.NewVersion(1, 0), uintConstant, false),
		"1.4":          assemble(spirv.Target{AddressBits: 64}, spirv.NewVersion(1, 4), uintConstant, false),
	}
	for _, c := range constantTypes {
		modules[c.name] = assemble(spirv.Target{AddressBits: 64}, spirv.NewVersion(1, 1), c, true)
	}
	for name, module := range modules {
		validate := exec.Command("spirv-val", "-")
		validate.Stdin = bytes.NewReader(module)
		if out, err := validate.CombinedOutput(); err != nil {
			t.Errorf("%s: %v: %s", name, err, out)
		}
	}
}
