package fuzz

import (
	"slices"

	"clconform/internal/launch"
	"clconform/reference/tile"
)

// edit returns a copy of a job in which change has replaced each statement. It is
// given the statement's number in source order, and its blocks already edited.
func edit(j launch.Job, change func(i int, s tile.Stmt) []tile.Stmt) launch.Job {
	next := 0
	var walk func([]tile.Stmt) []tile.Stmt
	walk = func(block []tile.Stmt) (edited []tile.Stmt) {
		for _, s := range block {
			i := next
			next++
			s.Args, s.Body = slices.Clone(s.Args), walk(s.Body)
			s.Else = walk(s.Else)
			edited = append(edited, change(i, s)...)
		}
		return edited
	}
	p := *j.Program
	p.Tiles, p.Tensors, p.Body = slices.Clone(p.Tiles), slices.Clone(p.Tensors), walk(p.Body)
	j.Program, j.Tensors = &p, slices.Clone(j.Tensors)
	return j
}

func replace(j launch.Job, index int, by ...tile.Stmt) launch.Job {
	return edit(j, func(i int, s tile.Stmt) []tile.Stmt {
		if i == index {
			return by
		}
		return []tile.Stmt{s}
	})
}

// prune drops the statements that set only tiles that nothing reads, and empty branches.
func prune(j launch.Job) launch.Job {
	for before := -1; before != Operations(j.Program); {
		before = Operations(j.Program)
		read := map[int]bool{}
		for s := range j.Program.Statements() {
			for i, a := range s.Args {
				itself := s.Dst.Height > 0 && a.Tile == s.Dst.Tile && s.Op != tile.For || s.Op == tile.StoreLocal && i == 0
				read[a.Tile] = read[a.Tile] || !itself
			}
		}
		j = edit(j, func(_ int, s tile.Stmt) []tile.Stmt {
			if s.Dst.Height > 0 && s.Op != tile.For && !read[s.Dst.Tile] || s.Op == tile.StoreLocal && !read[s.Args[0].Tile] ||
				s.Op == tile.If && len(s.Body)+len(s.Else) == 0 {
				return nil
			}
			return []tile.Stmt{s}
		})
	}
	return j
}

func declare(p *tile.Program, t tile.Tile) tile.View {
	p.Tiles = append(p.Tiles, t)
	return tile.View{Tile: len(p.Tiles) - 1, Height: t.Height, Width: t.Width}
}

func scalar(p *tile.Program, t tile.Type, bits uint64) tile.View {
	return declare(p, tile.Tile{Kind: tile.Constant, Type: t, Height: 1, Width: 1, Bits: []uint64{bits}})
}

func assign(p *tile.Program, dst tile.View, bits uint64) tile.Stmt {
	return tile.Stmt{Op: tile.Assign, Dst: dst, Args: []tile.View{scalar(p, p.TypeOf(dst), bits)}}
}

// globalID returns a tile that holds the id from the start, adding one if need be.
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

// transfer adds a tensor with room for each work-item's copy of a view, and returns
// the load or store of it. It may add statements at the start of the program.
func transfer(j *launch.Job, op tile.Op, v tile.View) tile.Stmt {
	p, t := j.Program, j.Program.TypeOf(v)
	p.Tensors = append(p.Tensors, tile.Argument{Name: op.String(), Type: t})
	j.Tensors = append(j.Tensors, Blank(t, v.Width, v.Height, j.Global[0], j.Global[1]))
	zero := scalar(p, tile.Int32, 0)
	s := tile.Stmt{Op: op, Tensor: len(p.Tensors) - 1, Args: []tile.View{zero, zero, globalID(j, 0), globalID(j, 1), scalar(p, tile.Int32, 1)}}
	if op == tile.Load {
		s.Dst = v
	} else {
		s.Args = append(s.Args, v)
	}
	return s
}

// probe returns a job whose only store, to a new last tensor, follows statement
// index and takes its result.
func probe(j launch.Job, index int, st *tile.Stmt) (launch.Job, bool) {
	if st.Dst.Height == 0 || st.Op == tile.For || j.Program.TypeOf(st.Dst) == tile.Bool {
		return j, false
	}
	before := Operations(j.Program)
	j = edit(j, keep)
	store := transfer(&j, tile.Store, st.Dst)
	index += Operations(j.Program) - before
	return edit(j, func(i int, s tile.Stmt) []tile.Stmt {
		if i == index {
			return []tile.Stmt{s, store}
		} else if s.Op == tile.Store {
			return nil
		}
		return []tile.Stmt{s}
	}), true
}

// asConstant turns the tile of a view into a constant that holds the first of the
// values there, and drops the statements that set it.
func asConstant(j launch.Job, v tile.View, values []tile.Value) launch.Job {
	j = edit(j, func(_ int, s tile.Stmt) []tile.Stmt {
		if s.Dst.Height > 0 && s.Dst.Tile == v.Tile {
			return nil
		}
		return []tile.Stmt{s}
	})
	t := &j.Program.Tiles[v.Tile]
	t.Kind, t.Bits = tile.Constant, make([]uint64, t.Height*t.Width)
	for i, value := range values[:v.Height*v.Width] {
		t.Bits[(v.Row+i/v.Width)*t.Width+v.Column+i%v.Width] = t.Type.Bits(value)
	}
	return j
}

// compact drops the tiles and tensors that no statement names.
func compact(j launch.Job) launch.Job {
	old := j
	j = edit(j, keep)
	p := j.Program
	p.Tiles, p.Tensors, j.Tensors = nil, nil, nil
	tiles, tensors := map[int]int{}, map[int]int{}
	moveTensor := func(i *int) {
		if _, moved := tensors[*i]; !moved {
			tensors[*i] = len(p.Tensors)
			p.Tensors, j.Tensors = append(p.Tensors, old.Program.Tensors[*i]), append(j.Tensors, old.Tensors[*i])
		}
		*i = tensors[*i]
	}
	moveTile := func(v *tile.View) {
		if _, moved := tiles[v.Tile]; !moved {
			t := old.Program.Tiles[v.Tile]
			if t.Kind == tile.Parameter {
				moveTensor(&t.Tensor)
			}
			tiles[v.Tile] = declare(p, t).Tile
		}
		v.Tile = tiles[v.Tile]
	}
	for s := range p.Statements() {
		for i := range s.Args {
			moveTile(&s.Args[i])
		}
		if s.Dst.Height > 0 {
			moveTile(&s.Dst)
		}
		if s.Op == tile.Load || s.Op == tile.Store {
			moveTensor(&s.Tensor)
		}
	}
	return j
}
