package sequences

import (
	"fmt"
	"testing"

	"clconform/internal/isolate/testdriver"
	"clconform/internal/spirv"
)

func TestTheModuleIsValid(t *testing.T) {
	for _, bits := range []int{32, 64} {
		for minor, specialisable := range []bool{false, true} {
			version := spirv.NewVersion(1, minor)
			t.Run(fmt.Sprintf("%v, %d bits", version, bits), func(t *testing.T) {
				target := spirv.Target{Versions: []spirv.Version{version}, AddressBits: bits}
				testdriver.CheckModule(t, moduleSource(target, specialisable))
			})
		}
	}
}
