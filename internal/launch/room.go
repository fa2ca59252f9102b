package launch

import (
	"fmt"
	"slices"

	"clconform/ckw"
	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/tile"
)

// room is what a kernel needs even to build. The embedded profile may have as little
// as 1 KB of local memory and 256 bytes of arguments.
func room(p *tile.Program, k *ckw.Kernel) []harness.Need {
	var local, arguments int
	for _, t := range p.Tiles {
		if t.Kind == tile.Local {
			local += t.Height * storedWidth(t.Width) * t.Type.Size()
		}
	}
	for _, a := range k.Arguments {
		if a.Memory {
			arguments += pointerSize
		} else {
			arguments += tile.Int32.Size()
		}
	}
	return []harness.Need{
		bytesOf("local memory", cl.DeviceLocalMemSize, local),
		bytesOf("kernel arguments", cl.DeviceMaxParameterSize, arguments),
	}
}

// pointerSize is the most that a memory object takes among the arguments.
const pointerSize = 8

// storedWidth is the number of elements that a vector has room for.
func storedWidth(width int) int {
	if width == 3 {
		return 4
	}
	return width
}

func bytesOf(what string, limit cl.Param, size int) harness.Need {
	return harness.Need{
		Feature: fmt.Sprintf("%d bytes of %s", size, what),
		Met:     func(d *cl.Device) bool { return d.Int(limit) >= size },
	}
}

func meets(d *cl.Device, needs []harness.Need) bool {
	return !slices.ContainsFunc(needs, func(n harness.Need) bool { return !n.Met(d) })
}
