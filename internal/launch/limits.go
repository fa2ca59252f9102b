package launch

import (
	"fmt"
	"slices"

	"clconform/ckw"
	"clconform/harness"
	"clconform/harness/cl"
	"clconform/reference/tile"
)

// This file lists the features and limits that a device needs for a generated kernel. In a program, Tiles are the
// variables, Tensors the buffer and image arguments, and Aggregates the structs and unions.

// TypesOf lists the element types of a program, some of them several times.
func TypesOf(p *tile.Program) (types []tile.Type) {
	for _, t := range p.Tiles {
		types = append(types, t.Type, t.Form.Type)
	}
	for _, a := range p.Aggregates {
		for _, member := range a.Members {
			types = append(types, member.Type)
		}
	}
	return types
}

// languageNeeds is what a device must claim for a program's features and types.
func languageNeeds(p *tile.Program) []harness.Need {
	needs := NeedsOf(p.Features())
	for _, t := range TypesOf(p) {
		needs = append(needs, Needs(t)...)
	}
	return needs
}

// needs is what a device must claim for a job's features, types and tensors.
func (j Job) needs() []harness.Need {
	needs := languageNeeds(j.Program)
	for i, a := range j.Program.Tensors {
		if a.Image {
			needs = append(needs, harness.Images(), imageOf(imageBox(j.Tensors[i])))
		}
		needs = append(needs, bytesOf("memory in one object", cl.DeviceMaxMemAllocSize, len(j.Tensors[i].Data)))
	}
	return append(needs,
		imageArguments(j.Program, tile.Load, "read", cl.DeviceMaxReadImageArgs),
		imageArguments(j.Program, tile.Store, "write", cl.DeviceMaxWriteImageArgs))
}

// imageArguments needs a device that allows as many image arguments as the kernel loads from, or stores to.
func imageArguments(p *tile.Program, access tile.Op, verb string, limit cl.Param) harness.Need {
	images := map[int]bool{}
	for s := range p.Statements() {
		if s.Op == access && p.Tensors[s.Tensor].Image {
			images[s.Tensor] = true
		}
	}
	return harness.Need{
		Feature: fmt.Sprintf("%d images to %s in one kernel", len(images), verb),
		Met:     func(d *cl.Device) bool { return len(images) == 0 || d.Int(limit) >= len(images) },
	}
}

func imageOf(box cl.Box) harness.Need {
	width, height := box.Region[0], box.Region[1]
	return harness.Need{
		Feature: fmt.Sprintf("an image of %d by %d texels", width, height),
		Met: func(d *cl.Device) bool {
			return width <= d.Int(cl.DeviceImage2DMaxWidth) && height <= d.Int(cl.DeviceImage2DMaxHeight)
		},
	}
}

// Demands are the bytes that a kernel takes of each limited resource.
type Demands struct {
	Local     int // of the variables in local memory
	Constant  int // of the largest object in constant memory
	Arguments int
}

// DemandsOf measures the kernel of a program. An argument that is a memory object takes objectSize bytes.
func DemandsOf(p *tile.Program, k *ckw.Kernel, objectSize int) (d Demands) {
	sizes := harness.Must(tile.SizesOf(p.Aggregates))
	for _, t := range p.Tiles {
		switch {
		case t.Kind == tile.Local:
			d.Local += sizes.Size(tile.Vector(t.Type, t.Width).Array(t.Height))
		case t.Kind == tile.Pointer:
		case t.Space == tile.LocalSpace:
			d.Local += sizes.Size(t.Form)
		case t.Space == tile.ConstantSpace:
			d.Constant = max(d.Constant, sizes.Size(t.Form))
		}
	}
	for _, a := range k.Arguments {
		switch passed := p.PassedAs(a.Tensor); {
		case !a.Memory:
			d.Arguments += tile.Int32.Size()
		case passed != nil && passed.Space == tile.PrivateSpace:
			d.Arguments += sizes.Size(passed.Form) + sizes.Alignment(passed.Form) - 1
		default:
			d.Arguments += objectSize
		}
	}
	return d
}

// buildNeeds lists the limits that a device must reach to build a kernel. The embedded profile may have only 1 KB of
// local memory and 256 bytes of arguments.
func buildNeeds(p *tile.Program, k *ckw.Kernel) []harness.Need {
	demands := DemandsOf(p, k, pointerSize)
	needs := []harness.Need{
		bytesOf("local memory", cl.DeviceLocalMemSize, demands.Local),
		bytesOf("kernel arguments", cl.DeviceMaxParameterSize, demands.Arguments),
	}
	constants := constantCount(p)
	if constants == 0 {
		return needs
	}
	needs = append(needs, bytesOf("constant memory", cl.DeviceMaxConstantBufferSize, demands.Constant))
	return append(needs, harness.Need{
		Feature: fmt.Sprintf("%d constant arguments", constants),
		Met:     func(d *cl.Device) bool { return d.Int(cl.DeviceMaxConstantArgs) >= constants },
	})
}

// constantCount counts a program's constant arguments. It includes objects in constant memory, because OpenCL C,
// "Address Space Qualifiers", lets each count as an argument.
func constantCount(p *tile.Program) (count int) {
	for _, t := range p.Tiles {
		if t.Space == tile.ConstantSpace && t.Kind != tile.Pointer {
			count++
		}
	}
	return count
}

// pointerSize is the largest size of an argument that is a memory object.
const pointerSize = 8

func bytesOf(what string, limit cl.Param, size int) harness.Need {
	return harness.Need{
		Feature: fmt.Sprintf("%d bytes of %s", size, what),
		Met:     func(d *cl.Device) bool { return d.Int(limit) >= size },
	}
}

func meets(d *cl.Device, needs []harness.Need) bool {
	return !slices.ContainsFunc(needs, func(n harness.Need) bool { return !n.Met(d) })
}
