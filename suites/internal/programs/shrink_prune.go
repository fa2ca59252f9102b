package programs

import (
	"clconform/internal/launch"
	"clconform/reference/tile"
)

// prune returns a job without its dead code: empty branches, and statements that set a tile which nothing reads.
func prune(j launch.Job) launch.Job {
	for {
		before := statementCount(j.Program)
		read := tilesRead(j.Program)
		j = without(j, func(_ int, s tile.Stmt) bool {
			if s.Op == tile.If {
				return len(s.Body) == 0 && len(s.Else) == 0
			}
			set, ok := tileSet(&s)
			return ok && !read[set]
		})
		if statementCount(j.Program) == before {
			return j
		}
	}
}

// tileSet returns the tile that a statement is there to set. A loop is there for its block.
func tileSet(s *tile.Stmt) (index int, ok bool) {
	if s.Op == tile.StoreLocal {
		return s.Args[0].Tile, true
	}
	return s.Dst.Tile, hasDst(s) && s.Op != tile.For
}

// tilesRead leaves out a tile that is read only to set that tile again.
func tilesRead(p *tile.Program) map[int]bool {
	read := map[int]bool{}
	for s := range p.Statements() {
		set, sets := tileSet(s)
		for _, a := range s.Args {
			if !sets || a.Tile != set {
				read[a.Tile] = true
			}
		}
	}
	return read
}

// compact returns a job without the tiles and tensors that no statement names. The rest go in the order of their use.
func compact(j launch.Job) launch.Job {
	m := mover{from: j, to: clone(j), tiles: map[int]int{}, tensors: map[int]int{}}
	m.to.Program.Tiles, m.to.Program.Tensors, m.to.Tensors = nil, nil, nil
	for s := range m.to.Program.Statements() {
		for i, a := range s.Args {
			s.Args[i].Tile = m.tile(a.Tile)
		}
		if hasDst(s) {
			s.Dst.Tile = m.tile(s.Dst.Tile)
		}
		if s.Op == tile.Load || s.Op == tile.Store {
			s.Tensor = m.tensor(s.Tensor)
		}
	}
	return m.to
}

// mover copies a tile or a tensor from one job to another when it is first asked for its new index.
type mover struct {
	from, to       launch.Job
	tiles, tensors map[int]int // the new index for the old
}

func (m *mover) tile(old int) int {
	if _, moved := m.tiles[old]; !moved {
		t := m.from.Program.Tiles[old]
		if t.Kind == tile.Parameter {
			t.Tensor = m.tensor(t.Tensor)
		}
		m.tiles[old] = declare(m.to.Program, t).Tile
	}
	return m.tiles[old]
}

func (m *mover) tensor(old int) int {
	if _, moved := m.tensors[old]; !moved {
		m.tensors[old] = len(m.to.Tensors)
		m.to.Program.Tensors = append(m.to.Program.Tensors, m.from.Program.Tensors[old])
		m.to.Tensors = append(m.to.Tensors, m.from.Tensors[old])
	}
	return m.tensors[old]
}
