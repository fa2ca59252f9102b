package programs

import (
	"slices"

	"clconform/internal/launch"
	"clconform/reference/tile"
)

// This file removes what a shrunk program no longer needs. A job is a program with its range and its data, and a tile
// is one of its variables or constants.

// prune returns a job without its dead code: empty blocks, labels that no goto names, and statements that set a tile
// which nothing reads.
func prune(j launch.Job) launch.Job {
	for {
		j = compact(j)
		p, before := j.Program, statementCount(j.Program)
		read, labels := tilesRead(p), labelsNamed(p)
		j = without(j, func(_ int, s tile.Stmt) bool {
			switch s.Op {
			case tile.If, tile.Switch, tile.For, tile.While, tile.Do:
				return len(s.Body) == 0 && len(s.Else) == 0
			case tile.Label:
				return !labels[s.Target]
			}
			set, ok := tileSet(p, &s)
			return ok && !read[set]
		})
		if statementCount(j.Program) == before {
			return j
		}
	}
}

// tileSet returns the tile that a statement sets, if setting it is the statement's only effect.
func tileSet(p *tile.Program, s *tile.Stmt) (index int, ok bool) {
	switch s.Op {
	case tile.StoreLocal:
		return s.Args[0].Tile, true
	case tile.Write:
		return s.Args[0].Tile, p.Tiles[s.Args[0].Tile].Kind != tile.Pointer && !writesOutput(p, s)
	case tile.For, tile.Call, tile.Atomic:
		return 0, false
	}
	return s.Dst.Tile, hasDst(s)
}

// tilesRead returns the tiles that the program reads. It leaves out a tile that is read only to update itself.
func tilesRead(p *tile.Program) map[int]bool {
	read := map[int]bool{}
	for s := range p.Statements() {
		set, sets := tileSet(p, s)
		for _, a := range s.Args {
			if !sets || a.Tile != set {
				read[a.Tile] = true
			}
		}
	}
	for _, f := range p.Functions {
		if f.Result != (tile.View{}) {
			read[f.Result.Tile] = true
		}
	}
	return read
}

func labelsNamed(p *tile.Program) map[int]bool {
	named := map[int]bool{}
	for s := range p.Statements() {
		if s.Op == tile.Goto {
			named[s.Target] = true
		}
	}
	return named
}

// compact returns a job with only the functions, tiles, tensors and aggregates that its kernel uses, in the order of
// their first use.
func compact(j launch.Job) launch.Job {
	m := compactor{
		from: clone(j), to: j,
		functions: map[int]int{}, tiles: map[int]int{}, tensors: map[int]int{}, aggregates: map[int]int{},
	}
	m.to.Program, m.to.Tensors = &tile.Program{Name: j.Program.Name, Offset: j.Program.Offset}, nil
	m.to.Program.Body = m.block(m.from.Program.Body)
	return m.to
}

// compactor copies each part of one job to another when its new index is first asked for.
type compactor struct {
	from, to                              launch.Job
	functions, tiles, tensors, aggregates map[int]int // map an old index to the new one
}

func (m *compactor) block(body []tile.Stmt) []tile.Stmt {
	for s := range tile.Within(body) {
		for i, a := range s.Args {
			s.Args[i] = m.view(a)
		}
		s.Dst = m.view(s.Dst)
		switch s.Op {
		case tile.Load, tile.Store:
			s.Tensor = m.tensor(s.Tensor)
		case tile.Call:
			s.Target = m.function(s.Target)
		}
	}
	return body
}

func (m *compactor) function(old int) int {
	if _, moved := m.functions[old]; !moved {
		f := m.from.Program.Functions[old]
		f.Parameters, f.Body, f.Result = convert(f.Parameters, m.view), m.block(f.Body), m.view(f.Result)
		m.functions[old] = len(m.to.Program.Functions)
		m.to.Program.Functions = append(m.to.Program.Functions, f)
	}
	return m.functions[old]
}

func (m *compactor) view(v tile.View) tile.View {
	if v != (tile.View{}) {
		v.Tile = m.tile(v.Tile)
	}
	return v
}

func (m *compactor) tile(old int) int {
	if _, moved := m.tiles[old]; !moved {
		t := m.from.Program.Tiles[old]
		if t.Kind == tile.Parameter || t.Kind == tile.Passed {
			t.Tensor = m.tensor(t.Tensor)
		}
		t.Form = m.form(t.Form)
		m.tiles[old] = declare(m.to.Program, t).Tile
	}
	return m.tiles[old]
}

func (m *compactor) form(f tile.Form) tile.Form {
	if _, moved := m.aggregates[f.Aggregate]; !moved && f.Aggregate != 0 {
		a := m.from.Program.Aggregates[f.Aggregate-1]
		a.Members = convert(a.Members, m.form)
		m.to.Program.Aggregates = append(slices.Clip(m.to.Program.Aggregates), a)
		m.aggregates[f.Aggregate] = len(m.to.Program.Aggregates)
	}
	f.Aggregate = m.aggregates[f.Aggregate]
	return f
}

func (m *compactor) tensor(old int) int {
	if _, moved := m.tensors[old]; !moved {
		m.tensors[old] = len(m.to.Tensors)
		m.to.Program.Tensors = append(m.to.Program.Tensors, m.from.Program.Tensors[old])
		m.to.Tensors = append(m.to.Tensors, m.from.Tensors[old])
	}
	return m.tensors[old]
}
