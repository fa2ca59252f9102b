package programs

import (
	"cmp"
	"maps"
	"slices"

	"clconform/internal/launch"
	"clconform/reference/tile"
)

// shrink returns the smallest job it can find that still fails. Each candidate that fails is given is valid, within
// the limits of a saved program, and has a defined result under the model.
func shrink(model tile.Device, job launch.Job, fails func(launch.Job) bool) launch.Job {
	s := &shrinker{model: model, best: compact(job), fails: fails}
	for {
		before := s.size()
		s.removeStores()
		s.exposeResult()
		s.flattenBlocks()
		s.isolateWorkItem()
		s.cutComputations()
		s.bypassOperations()
		s.removeStatements()
		if s.size() == before {
			break
		}
	}
	s.clearInputs()
	return s.best
}

// shrinker holds the smallest failing job so far. Each try that succeeds replaces it, and so renumbers the statements.
type shrinker struct {
	model tile.Device
	best  launch.Job
	fails func(launch.Job) bool
}

func (s *shrinker) statements() []*tile.Stmt { return slices.Collect(s.best.Program.Statements()) }

func (s *shrinker) size() int { return statementCount(s.best.Program) }

// try keeps a candidate that is defined and still fails.
func (s *shrinker) try(j launch.Job) bool {
	j = compact(j)
	if _, err := runLimited(s.model, j); err != nil || !s.fails(j) {
		return false
	}
	s.best = j
	return true
}

// trySmaller drops a candidate's dead code, and tries it if it has fewer statements, or as many and less data.
func (s *shrinker) trySmaller(j launch.Job) bool {
	j = compact(prune(j))
	growth := cmp.Or(statementCount(j.Program)-s.size(), dataSize(j)-dataSize(s.best))
	return growth < 0 && s.try(j)
}

func dataSize(j launch.Job) (size int) {
	for _, t := range j.Tensors {
		size += len(t.Data)
	}
	return size
}

// removeStores deletes stores, and with them the code that only fed them.
func (s *shrinker) removeStores() { s.removeRuns(isStore, s.trySmaller) }

// removeStatements leaves dead code where it is, since that may be what crashes a compiler.
func (s *shrinker) removeStatements() { s.removeRuns(func(tile.Stmt) bool { return true }, s.try) }

// removeRuns deletes the removable statements from runs of statements, long runs first.
func (s *shrinker) removeRuns(removable func(tile.Stmt) bool, try func(launch.Job) bool) {
	for length := s.size(); length > 0; length /= 2 {
		for start := 0; start < s.size(); {
			candidate := without(s.best, func(i int, st tile.Stmt) bool {
				return start <= i && i < start+length && removable(st)
			})
			if !try(candidate) {
				start += length
			}
		}
	}
}

// exposeResult stores the result of an early statement in place of all the other stores.
func (s *shrinker) exposeResult() {
	for i, st := range s.statements() {
		if canProbe(s.best.Program, st) && s.trySmaller(probe(s.best, i, st.Dst)) {
			return
		}
	}
}

// flattenBlocks replaces branches and loops by one of their blocks.
func (s *shrinker) flattenBlocks() {
	for i := 0; i < s.size(); {
		if s.flatten(i) {
			i = 0 // an earlier one may give way now
		} else {
			i++
		}
	}
}

func (s *shrinker) flatten(index int) bool {
	st := s.statements()[index]
	for _, block := range [][]tile.Stmt{st.Body, st.Else} {
		if len(block) > 0 && s.trySmaller(replace(s.best, index, block...)) {
			return true
		}
	}
	return false
}

// isolateWorkItem looks for a work-item that fails when it is launched alone.
func (s *shrinker) isolateWorkItem() {
	size := s.best.Global
	items := size[0] * size[1] * size[2]
	if items == 1 {
		return
	}
	for n := range items {
		id := [3]int{n % size[0], n / size[0] % size[1], n / size[0] / size[1]}
		if s.try(alone(s.best, id)) {
			return
		}
	}
}

// cutComputations replaces computed values by what the interpreter says they are, the last first.
func (s *shrinker) cutComputations() {
	for i := s.size() - 1; i >= 0; i = min(i, s.size()) - 1 {
		s.cut(i)
	}
}

// cut replaces a statement by constants if the failure survives their folding, else by a load.
func (s *shrinker) cut(index int) {
	st := s.statements()[index]
	if !canProbe(s.best.Program, st) {
		return
	}
	result, err := runLimited(s.model, probe(s.best, index, st.Dst))
	if err != nil {
		return
	}
	values := result.Tensors[len(result.Tensors)-1]
	if !s.trySmaller(asConstant(s.best, st.Dst, values)) {
		s.trySmaller(asLoad(s.best, index, st.Dst, values))
	}
}

// bypassOperations drops operations, the last first, in favour of one of their operands.
func (s *shrinker) bypassOperations() {
	for i := s.size() - 1; i >= 0; i = min(i, s.size()) - 1 {
		s.bypass(i)
	}
}

func (s *shrinker) bypass(index int) {
	st, tiles := s.statements()[index], s.best.Program.Tiles
	if !st.Op.Elementwise() {
		return
	}
	for _, a := range st.Args {
		result, operand := tiles[st.Dst.Tile], tiles[a.Tile]
		fits := operand.Type == result.Type && operand.Height >= result.Height && operand.Width >= result.Width
		if fits && s.trySmaller(readInstead(replace(s.best, index), st.Dst.Tile, a.Tile)) {
			return
		}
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
	for _, tensor := range slices.Sorted(maps.Keys(loaded)) {
		s.clearInput(tensor)
	}
}

// clearInput tries the whole of a tensor, then its halves, and so on down to about a sixteenth.
func (s *shrinker) clearInput(tensor int) {
	size := s.best.Program.Tensors[tensor].Type.Size()
	count := len(s.best.Tensors[tensor].Data) / size
	for length := count; length > count/16; length /= 2 {
		for start := 0; start < count; start += length {
			data := slices.Clone(s.best.Tensors[tensor].Data)
			part := data[start*size : min(start+length, count)*size]
			if slices.Max(part) == 0 {
				continue
			}
			clear(part)
			candidate := clone(s.best)
			candidate.Tensors[tensor].Data = data
			s.try(candidate)
		}
	}
}
