package hostapi

import (
	"embed"

	"clconform/harness"
	"clconform/internal/spirv"
)

// The SPIR-V modules are hand-written, so that no compiler is needed on the host.
//
//go:embed modules/*.spvasm
var moduleFiles embed.FS

func moduleSource(name string, version spirv.Version, addressBits int) spirv.Source {
	text := harness.Must(moduleFiles.ReadFile("modules/" + name + ".spvasm"))
	return spirv.Source{Text: string(text), Version: version, AddressBits: addressBits}
}

// module assembles a module in the lowest version of SPIR-V that the device takes.
func (s fixture) module(name string) []byte {
	target := spirv.TargetOf(s.Device)
	return harness.Must(moduleSource(name, target.Versions[0], target.AddressBits).Assemble())
}
