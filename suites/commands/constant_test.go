package commands

import (
	"testing"

	"clconform/internal/isolate/testdriver"
	"clconform/internal/spirv"
)

func TestTheModulesAreValid(t *testing.T) {
	narrow, wide := spirv.Target{AddressBits: 32}, spirv.Target{AddressBits: 64}
	sources := map[string]spirv.Source{
		"1.0, 32 bits": uintConstant.source(narrow, spirv.NewVersion(1, 0), false),
		"1.4":          uintConstant.source(wide, spirv.NewVersion(1, 4), false),
	}
	for _, c := range constantTypes {
		sources[c.name] = c.source(wide, spirv.NewVersion(1, 1), true)
	}
	for name, source := range sources {
		t.Run(name, func(t *testing.T) { testdriver.CheckModule(t, source) })
	}
}
