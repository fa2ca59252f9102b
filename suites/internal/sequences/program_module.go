package sequences

import (
	_ "embed"

	"clconform/internal/spirv"
)

// This file has the SPIR-V module of a sequence's programs from IL. It is hand-written, so that no compiler is needed
// on the host.

//go:embed program_module.spvasm
var moduleText string

// variantSpecID is the id of the specialisation constant that holds the module's variant.
const variantSpecID = 1

func moduleSource(target spirv.Target, specialisable bool) spirv.Source {
	version, _ := target.SpecialisableVersion()
	data := struct {
		Specialisable bool
		SpecID        int
	}{specialisable, variantSpecID}
	return spirv.Source{Text: moduleText, Version: version, AddressBits: target.AddressBits, Data: data}
}
