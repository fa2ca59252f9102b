package programs

import (
	"slices"

	"clconform/internal/launch"
	"clconform/reference/tile"
	"clconform/suites/internal/tiledata"
)

// The functions in this file add variables (tiles) and tensors to a program that is being shrunk. They change it in
// place, so they must be given a clone.

func declare(p *tile.Program, t tile.Tile) tile.View {
	p.Tiles = append(p.Tiles, t)
	return tile.View{Tile: len(p.Tiles) - 1, Height: t.Height, Width: t.Width}
}

func scalar(p *tile.Program, t tile.Type, n int) tile.View {
	return declare(p, tile.Tile{Kind: tile.Constant, Type: t, Height: 1, Width: 1, Bits: []uint64{uint64(n)}})
}

func assign(p *tile.Program, dst tile.View, n int) tile.Stmt {
	return tile.Stmt{Op: tile.Assign, Dst: dst, Args: []tile.View{scalar(p, p.TypeOf(dst), n)}}
}

// globalID returns a tile that holds the global id from the start of the program. It may insert a statement there.
func globalID(j *launch.Job, dim int) tile.View {
	p := j.Program
	if j.Global[dim] == 1 {
		return scalar(p, tile.Int32, 0)
	}
	for _, s := range p.Body {
		if s.Op != tile.GlobalID {
			break
		}
		if s.Dim == dim && p.TypeOf(s.Dst) == tile.Int32 {
			return s.Dst
		}
	}
	id := declare(p, tile.Tile{Name: "id", Type: tile.Int32, Height: 1, Width: 1})
	p.Body = slices.Insert(p.Body, 0, tile.Stmt{Op: tile.GlobalID, Dst: id, Dim: dim})
	return id
}

// scratchTensor is a tensor that holds each work-item's copy of a view, which is a part of a tile.
type scratchTensor struct {
	tensor int         // its index in the program's Tensors
	at     []tile.View // the operands by which a load or a store finds its work-item's copy
	shift  int         // how many statements were put at the program's start to compute them
}

// addScratchTensor appends a tensor, named after the access that it is for.
func addScratchTensor(j *launch.Job, access tile.Op, v tile.View) scratchTensor {
	p, t := j.Program, j.Program.TypeOf(v)
	before := len(p.Body)
	p.Tensors = append(p.Tensors, tile.Argument{Name: access.String(), Type: t})
	j.Tensors = append(j.Tensors, tiledata.Blank(t, v.Width, v.Height, j.Global[0], j.Global[1]))
	zero := scalar(p, tile.Int32, 0)
	z, batch := globalID(j, 0), globalID(j, 1)
	dilation := scalar(p, tile.Int32, 1)
	return scratchTensor{
		tensor: len(p.Tensors) - 1,
		at:     []tile.View{zero, zero, z, batch, dilation},
		shift:  len(p.Body) - before,
	}
}
