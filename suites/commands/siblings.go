package commands

import (
	_ "embed"
	"fmt"
	"strings"

	"clconform/harness"
	"clconform/harness/cl"
)

//go:embed siblings.cl
var siblingsSource string

// siblings checks that the samplers or local arrays of one kernel do not affect another kernel of the same program.
var siblings = harness.Test[named[harness.Need]]{
	Name: "commands/build/siblings",
	Rule: harness.API("Executing Kernels"),
	Params: harness.Each("with",
		named[harness.Need]{"samplers", harness.Images()},
		named[harness.Need]{"local_arrays", harness.Compiler()},
	),
	Needs: func(feature named[harness.Need]) []harness.Need { return []harness.Need{feature.value} },
	Run: func(t *harness.T, feature named[harness.Need]) {
		// With local arrays, each of the two kernels takes just over half of local memory (counted up to 256 KiB), so
		// they fit only one at a time.
		words := min(t.Device().Int(cl.DeviceLocalMemSize), 256<<10)/8 + 4
		kernel := t.Kernel(siblingsSource, fmt.Sprintf("-D %s -D WORDS=%du", strings.ToUpper(feature.name), words), "k")
		x := t.Rand().Uint32()
		out := t.Buffer(cl.Bytes([]uint32{^x}))
		harness.Do(kernel.Launch(cl.Range{Global: []int{1}}, out, cl.Value(x)))
		t.Equal("a kernel is disturbed by another of its program", harness.Uint32, t.Read(out, 4),
			cl.Bytes([]uint32{x}), func(int) string { return "the stored word" })
	},
}
