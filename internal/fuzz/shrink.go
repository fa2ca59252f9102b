package fuzz

import (
	"cmp"
	"maps"
	"slices"

	"clconform/internal/launch"
	"clconform/reference/tile"
)

// Shrink returns the smallest job it can find that still fails. Each candidate that
// fails is given is valid, within the limits of a saved program, and has a defined
// result under the model.
func Shrink(model tile.Device, job launch.Job, fails func(launch.Job) bool) launch.Job {
	s := &shrinker{model: model, best: compact(job), fails: fails}
	for before := -1; before != Operations(s.best.Program); {
		before = Operations(s.best.Program)
		s.remove(true)
		s.expose()
		s.flatten()
		s.isolate()
		s.cut()
		s.bypass()
		s.remove(false)
	}
	s.clearInputs()
	return s.best
}

// Operations counts the statements of a program.
func Operations(p *tile.Program) int { return len(slices.Collect(p.Statements())) }

type shrinker struct {
	model tile.Device
	best  launch.Job
	fails func(launch.Job) bool
}

func (s *shrinker) statements() []*tile.Stmt { return slices.Collect(s.best.Program.Statements()) }

// try keeps a candidate that is defined and still fails.
func (s *shrinker) try(j launch.Job) bool {
	j = compact(j)
	if _, err := runLimited(s.model, j); err != nil || !s.fails(j) {
		return false
	}
	s.best = j
	return true
}

// trySmaller drops a candidate's dead code, and tries it if it has fewer statements,
// or as many and less data.
func (s *shrinker) trySmaller(j launch.Job) bool {
	j = compact(prune(j))
	return cmp.Or(Operations(j.Program)-Operations(s.best.Program), dataSize(j)-dataSize(s.best)) < 0 && s.try(j)
}

func dataSize(j launch.Job) (size int) {
	for _, t := range j.Tensors {
		size += len(t.Data)
	}
	return size
}

// remove deletes runs of statements, or only the stores in them, long runs first.
// Dead code may be what crashes a compiler, so only the stores take theirs along.
func (s *shrinker) remove(storesOnly bool) {
	try := s.try
	if storesOnly {
		try = s.trySmaller
	}
	for length := len(s.statements()); length > 0; length /= 2 {
		for start := 0; start < len(s.statements()); {
			if !try(edit(s.best, func(i int, st tile.Stmt) []tile.Stmt {
				if start <= i && i < start+length && (!storesOnly || st.Op == tile.Store) {
					return nil
				}
				return []tile.Stmt{st}
			})) {
				start += length
			}
		}
	}
}

// bypass uses one of an operation's operands wherever its result was read.
func (s *shrinker) bypass() {
	for i := len(s.statements()) - 1; i >= 0; i = min(i, len(s.statements())) - 1 {
		st, tiles := s.statements()[i], s.best.Program.Tiles
		for _, a := range st.Args {
			from, to := tiles[st.Dst.Tile], tiles[a.Tile]
			if !st.Op.Elementwise() || from.Type != to.Type || from.Height > to.Height || from.Width > to.Width {
				continue
			}
			j := replace(s.best, i)
			for reader := range j.Program.Statements() {
				for k := range reader.Args {
					if reader.Args[k].Tile == st.Dst.Tile {
						reader.Args[k].Tile = a.Tile
					}
				}
			}
			if s.trySmaller(j) {
				break
			}
		}
	}
}

// flatten replaces a branch or a loop by one of its blocks.
func (s *shrinker) flatten() {
	for i := 0; i < len(s.statements()); i++ {
		st := s.statements()[i]
		for _, block := range [][]tile.Stmt{st.Body, st.Else} {
			if len(block) > 0 && s.trySmaller(replace(s.best, i, block...)) {
				i = -1
				break
			}
		}
	}
}

// isolate tries to launch one work-item alone, its ids turned into constants.
func (s *shrinker) isolate() {
	l := s.best.Launch
	items := l.Global[0] * l.Global[1] * l.Global[2]
	for n := 0; n < items && items > 1; n++ {
		id := [3]int{n % l.Global[0], n / l.Global[0] % l.Global[1], n / l.Global[0] / l.Global[1]}
		j := edit(s.best, keep)
		for st := range j.Program.Statements() {
			value, isID := map[tile.Op]int{
				tile.GlobalID: id[st.Dim], tile.LocalID: id[st.Dim] % l.Local[st.Dim], tile.GroupID: id[st.Dim] / l.Local[st.Dim],
			}[st.Op]
			if isID {
				*st = assign(j.Program, st.Dst, uint64(value))
			}
		}
		j.Global, j.Local = [3]int{1, 1, 1}, [3]int{1, 1, 1}
		if s.try(j) {
			return
		}
	}
}

func keep(_ int, s tile.Stmt) []tile.Stmt { return []tile.Stmt{s} }

// expose stores the result of an early statement in place of all the other stores.
func (s *shrinker) expose() {
	for i, st := range s.statements() {
		if j, ok := probe(s.best, i, st); ok && s.trySmaller(j) {
			return
		}
	}
}

// cut replaces a computed value by what the interpreter says it is: by constants if
// the failure survives their folding, else by a load.
func (s *shrinker) cut() {
	for i := len(s.statements()) - 1; i >= 0; i-- {
		all := s.statements()
		if i >= len(all) {
			continue
		}
		st := all[i]
		probed, ok := probe(s.best, i, st)
		if !ok {
			continue
		}
		result, err := runLimited(s.model, probed)
		if err != nil {
			continue
		}
		values, t := result.Tensors[len(result.Tensors)-1], s.best.Program.TypeOf(st.Dst)
		if s.trySmaller(asConstant(s.best, st.Dst, values)) {
			continue
		}
		j := edit(s.best, keep)
		load := transfer(&j, tile.Load, st.Dst)
		for k, v := range values {
			t.Put(j.Tensors[load.Tensor].Data, k, v)
		}
		s.trySmaller(replace(j, i+Operations(j.Program)-len(all), load))
	}
}

// clearInputs zeroes the data that the failure does not need.
func (s *shrinker) clearInputs() {
	loaded := map[int]bool{}
	for st := range s.best.Program.Statements() {
		if st.Op == tile.Load {
			loaded[st.Tensor] = true
		}
	}
	for _, i := range slices.Sorted(maps.Keys(loaded)) {
		size := s.best.Program.Tensors[i].Type.Size()
		count := len(s.best.Tensors[i].Data) / size
		for length := count; length > count/16; length /= 2 {
			for start := 0; start < count; start += length {
				j := edit(s.best, keep)
				j.Tensors[i].Data = slices.Clone(j.Tensors[i].Data)
				if part := j.Tensors[i].Data[start*size : min(start+length, count)*size]; slices.Max(part) != 0 {
					clear(part)
					s.try(j)
				}
			}
		}
	}
}
